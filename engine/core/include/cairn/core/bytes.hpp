#pragma once

#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// A type that is copied byte for byte, in the processor's little-endian order. It must have no padding, so that equal
/// state gives equal bytes.
template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

class ByteWriter {
public:
    template <Plain... T>
    void put(const T&... values) {
        // The compiler inlines `push_back`, and not `append`.
        ((sizeof values == 1 ? bytes.push_back(*reinterpret_cast<const char*>(&values))
                             : void(bytes.append(reinterpret_cast<const char*>(&values), sizeof values))),
         ...);
    }

    /// A variable-length integer (LEB128): seven bits in each byte, lowest first.
    void put_count(std::uint64_t count) {
        for (; count >= 0x80; count >>= 7) {
            bytes.push_back(static_cast<char>(count | 0x80));
        }
        bytes.push_back(static_cast<char>(count));
    }

    /// A count, then the items of a vector, a span or a string.
    template <std::ranges::contiguous_range Items>
        requires Plain<std::ranges::range_value_t<Items>>
    void put_all(const Items& items) {
        put_count(std::size(items));
        bytes.append(reinterpret_cast<const char*>(std::data(items)), std::size(items) * sizeof *std::data(items));
    }

    std::string bytes;
};

/// Reads untrusted bytes. Past their end it returns zeros and empty lists, and `ok` is false from then on.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    bool ok() const { return ok_; }
    std::size_t left() const { return rest_.size(); }
    void refuse() {
        ok_ = false;
        rest_ = {};
    }

    std::string_view take(std::size_t size) {
        if (size > rest_.size()) {
            refuse();
        }
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <Plain T>
    T get() {
        T value{};
        if (const std::string_view taken = take(sizeof value); !taken.empty()) {
            if constexpr (std::same_as<T, bool>) {
                value = taken[0] != 0;
            } else {
                std::memcpy(static_cast<void*>(&value), taken.data(), sizeof value);
            }
        }
        return value;
    }

    std::uint64_t get_count() {
        std::uint64_t count = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const auto byte = get<std::uint8_t>();
            count |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) {
                return count;
            }
        }
        refuse();
        return 0;
    }

    /// Reads the count of a list whose items take at least `item_size` bytes each. A count that the remaining bytes
    /// cannot hold is an error, so the result is safe to allocate for.
    std::size_t get_length(std::size_t item_size = 1) {
        const std::uint64_t count = get_count();
        if (count > rest_.size() / item_size) {
            refuse();
        }
        return ok_ ? count : 0;
    }

    std::string_view get_text() { return take(get_length()); }

    template <Plain T>
    std::vector<T> get_all() {
        std::vector<T> items(get_length(sizeof(T)));
        if (!items.empty()) {
            std::memcpy(static_cast<void*>(items.data()), take(items.size() * sizeof(T)).data(),
                        items.size() * sizeof(T));
        }
        return items;
    }

private:
    std::string_view rest_;
    bool ok_ = true;
};

} // namespace cairn
