#include <cairn/scene/spawn_log.hpp>

#include <cairn/core/hash.hpp>

#include <cmath>

namespace cairn {
namespace {

class LikenessHasher {
public:
    void add(const Value& value) {
        if (const auto* list = value.get_if<List>()) {
            for (const Value& item : *list) {
                add(item);
            }
        } else if (const auto* map = value.get_if<Map>()) {
            for (const Entry& entry : *map) {
                add(entry.key);
                add(entry.value);
            }
        } else if (value.get_if<ScriptObject>() == nullptr) {
            add_leaf(value);
        }
    }

    SpawnLog::Likeness likeness;

private:
    void add_leaf(const Value& value) {
        Hasher hasher;
        hash(hasher, value);
        const std::uint64_t own = hasher.finish();
        const auto chain = [&](std::uint64_t& sum) { sum = std::rotl(sum, 7) + own; };
        const auto* number = value.get_if<double>();
        const bool is_text = value.get_if<std::string>() != nullptr;
        const bool is_detail = (number != nullptr && *number == std::floor(*number)) ||
                               value.get_if<Entity>() != nullptr || value.get_if<bool>() != nullptr;
        chain(likeness.exact);
        if (is_text || is_detail) {
            chain(likeness.rough);
        }
        if (is_text) {
            chain(likeness.shape);
        } else if (is_detail && detail_count_ < likeness.details.size()) {
            const bool is_amount = number != nullptr && std::abs(*number) > 8;
            likeness.details[detail_count_++] = {static_cast<std::uint16_t>(own),
                                                 static_cast<std::uint8_t>(is_amount ? 1 : 2)};
        }
    }

    std::size_t detail_count_ = 0;
};

} // namespace

SpawnLog::Likeness SpawnLog::likeness_of(const Value& description) {
    LikenessHasher hasher;
    hasher.add(description);
    return hasher.likeness;
}

} // namespace cairn
