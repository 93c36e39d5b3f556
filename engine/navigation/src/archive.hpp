#pragma once

#include <cairn/core/bytes.hpp>
#include <cairn/core/math.hpp>

#include <algorithm>
#include <deque>

namespace cairn::nav {

/// Writes state to bytes or reads it back, so that one list of members serves for both. A struct with padding or
/// containers lists its own in `void keep(Archive&)`.
class Archive {
public:
    /// For writing.
    Archive() : reader_("") {}
    explicit Archive(std::string_view bytes) : reader_(bytes), reads_(true) {}

    bool reads() const { return reads_; }
    std::string take_bytes() { return std::move(writer_.bytes); }

    /// False once it has run out of bytes, or has read something that failed `expect`. It gives zeros from then on.
    bool ok() const { return reader_.ok(); }
    bool expect(bool holds) {
        if (!holds) {
            reader_.refuse();
        }
        return ok();
    }

    void operator()(auto&... members) { (keep(members), ...); }

    /// For lists whose lengths are fixed. They stay where they are in memory.
    template <class... T>
    void in_place(std::vector<T>&... lists) {
        const auto keep_one = [&](auto& list) {
            auto kept = list;
            keep(kept);
            if (expect(kept.size() == list.size())) {
                std::ranges::copy(kept, list.begin());
            }
        };
        (keep_one(lists), ...);
    }

    /// Writes the length of a list, or reads one that is safe to allocate for.
    std::size_t length(std::size_t written) {
        if (reads_) {
            return reader_.get_length();
        }
        writer_.put_count(written);
        return written;
    }

private:
    template <class T>
    static constexpr bool is_plain =
        std::has_unique_object_representations_v<T> || std::floating_point<T> || std::same_as<T, Vec3>;

    void keep(bool& flag) {
        std::uint8_t byte = flag ? 1 : 0;
        keep(byte);
        flag = byte != 0;
    }

    template <class T>
    void keep(T& member) {
        if constexpr (requires { member.keep(*this); }) {
            member.keep(*this);
        } else {
            static_assert(is_plain<T>);
            reads_ ? void(member = reader_.get<T>()) : writer_.put(member);
            if constexpr (std::floating_point<T> || std::same_as<T, Vec3>) {
                expect(std::isfinite(glm::length(member)));
            }
        }
    }

    template <class T>
    void keep(std::vector<T>& items) {
        if constexpr (is_plain<T>) {
            reads_ ? void(items = reader_.get_all<T>()) : writer_.put_all(items);
        } else {
            keep_each(items);
        }
    }

    template <class T>
    void keep(std::deque<T>& items) {
        keep_each(items);
    }

    void keep_each(auto& items) {
        items.resize(length(items.size()));
        for (auto& item : items) {
            keep(item);
        }
    }

    ByteWriter writer_;
    ByteReader reader_;
    bool reads_ = false;
};

} // namespace cairn::nav
