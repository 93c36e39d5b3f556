#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

namespace cairn {

/// Pairs the items of an old list with those of a new one, by one kind of evidence after another.
class Pairing {
public:
    /// What is done when several items on a side have the same key.
    enum class Ties { leave, in_order_if_as_many, in_order };

    Pairing(std::size_t old_count, std::size_t fresh_count) : partners_{Partners(old_count), Partners(fresh_count)} {}

    std::optional<std::size_t> partner(bool is_fresh, std::size_t item) const { return partners_[is_fresh][item]; }

    /// Does nothing if either has a partner.
    void pair(std::size_t old, std::size_t fresh) {
        if (!partners_[0][old] && !partners_[1][fresh]) {
            partners_[0][old] = fresh;
            partners_[1][fresh] = old;
        }
    }

    /// Pairs the items that are still single and for which `key(is_fresh, item)` is equal. An empty optional is no key.
    void pair_by(const auto& key, Ties ties) {
        const auto optional_key = [&](bool is_fresh, std::size_t item) { return std::optional(key(is_fresh, item)); };
        std::map<typename decltype(optional_key(false, 0))::value_type, std::array<std::vector<std::size_t>, 2>> groups;
        for (const bool is_fresh : {false, true}) {
            for (std::size_t item = 0; item < partners_[is_fresh].size(); ++item) {
                if (const auto found = partner(is_fresh, item) ? std::nullopt : optional_key(is_fresh, item)) {
                    groups[*found][is_fresh].push_back(item);
                }
            }
        }
        for (const auto& [shared_key, sides] : groups) {
            const auto& [old, fresh] = sides;
            if (ties == Ties::in_order || (old.size() == fresh.size() && (old.size() == 1 || ties != Ties::leave))) {
                for (std::size_t place = 0; place < std::min(old.size(), fresh.size()); ++place) {
                    pair(old[place], fresh[place]);
                }
            }
        }
    }

    /// Each old item with its new one.
    std::vector<std::pair<std::size_t, std::size_t>> pairs() const {
        std::vector<std::pair<std::size_t, std::size_t>> all;
        for (std::size_t old = 0; old < partners_[0].size(); ++old) {
            if (partners_[0][old]) {
                all.emplace_back(old, *partners_[0][old]);
            }
        }
        return all;
    }

private:
    using Partners = std::vector<std::optional<std::size_t>>;

    std::array<Partners, 2> partners_;
};

} // namespace cairn
