#pragma once

#include <cairn/schema/binary.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace cairn {

/// Whether an `Archive` may copy a `T` byte for byte: it has no padding, and every bit pattern is harmless. Specialize
/// it for a struct of floats, which the compiler cannot vouch for.
template <class T>
inline constexpr bool is_bitwise_serializable = std::has_unique_object_representations_v<T> || std::floating_point<T>;
template <glm::length_t Length, class T, glm::qualifier Qualifier>
inline constexpr bool is_bitwise_serializable<glm::vec<Length, T, Qualifier>> = true;
template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Qualifier>
inline constexpr bool is_bitwise_serializable<glm::mat<Columns, Rows, T, Qualifier>> = true;
template <class T, glm::qualifier Qualifier>
inline constexpr bool is_bitwise_serializable<glm::qua<T, Qualifier>> = true;
template <class T, std::size_t Size>
inline constexpr bool is_bitwise_serializable<std::array<T, Size>> =
    is_bitwise_serializable<T> && !std::same_as<T, bool>;
template <>
inline constexpr bool is_bitwise_serializable<Pose> = true;

/// Writes state to bytes or reads it back, so that one list of members serves for both:
///
///     void Route::serialize(Archive& archive) { archive(goal, cells, cost); }
///
/// It takes bitwise serializable types, `bool`, `Value`, `std::optional`, `std::pair`, strings and resizable
/// containers, and any type with a member `serialize(Archive&)` or a free `serialize(Archive&, T&)`. Writing changes
/// nothing that it is given. The bytes that it reads are untrusted: after the first error `ok` is false, and it gives
/// zeros and empty lists.
class Archive {
public:
    /// Stored files depend on each of these, so none may change.
    enum class Layout : std::uint8_t {
        /// For a system's private state. Numbers are copied as they lie in memory, and lengths take 7 bits a byte. A
        /// lone float or `Vec3` that is not finite is an error; `unchecked` takes one that may be infinite.
        state,
        /// For the body of a save. Every number takes the fewest bytes that hold it exactly, and must be finite.
        save,
        /// For imported assets. As `state`, but lengths take 8 bytes and floats are not checked.
        asset,
    };

    /// For writing.
    explicit Archive(Layout layout = Layout::state) : reader_(""), layout_(layout) {}
    /// For reading. The bytes must outlive it.
    explicit Archive(std::string_view bytes, Layout layout = Layout::state)
        : reader_(bytes), layout_(layout), is_reading_(true) {}

    bool is_reading() const { return is_reading_; }
    bool ok() const { return reader_.ok(); }
    /// Whether it has read all of its bytes without an error.
    bool finished() const { return ok() && reader_.left() == 0; }
    std::string take_bytes() { return std::move(writer_.bytes); }

    /// While reading, a false condition is an error. Returns `ok()`.
    bool expect(bool condition) {
        if (is_reading_ && !condition) {
            reader_.refuse();
        }
        return ok();
    }

    /// A const member or a temporary can only be written.
    template <class... T>
    void operator()(T&&... members) {
        (transfer(const_cast<std::remove_cvref_t<T>&>(members)), ...);
    }

    /// For bitwise serializable values that may be infinite.
    template <class... T>
        requires(is_bitwise_serializable<T> && ...)
    void unchecked(T&... members) {
        (raw(&members, sizeof members), ...);
    }

    /// For lists whose lengths are fixed. They stay where they are in memory.
    template <class... T>
    void in_place(std::vector<T>&... lists) {
        const auto transfer_items = [&](auto& list) {
            if (expect(length(list.size()) == list.size())) {
                items(list);
            }
        };
        (transfer_items(lists), ...);
    }

    /// Writes the length of a list, or reads one whose items of `item_size` bytes fit in what is left.
    [[gnu::always_inline]] std::size_t length(std::size_t written, std::size_t item_size = 1) {
        if (layout_ == Layout::asset) {
            std::uint64_t count = written;
            raw(&count, sizeof count);
            return expect(count <= reader_.left() / item_size) ? count : 0;
        }
        if (is_reading_) {
            return reader_.get_length(item_size);
        }
        writer_.put_count(written);
        return written;
    }

    /// Copies bytes out of `data`, or into it.
    [[gnu::always_inline]] void raw(void* data, std::size_t size) {
        if (size == 0) {
            return;
        }
        if (!is_reading_) {
            writer_.bytes.append(static_cast<const char*>(data), size);
        } else if (const std::string_view taken = reader_.take(size); ok()) {
            std::memcpy(data, taken.data(), size);
        } else {
            std::memset(data, 0, size);
        }
    }

    /// For what has separate functions to write and to read it.
    ByteWriter& writer() { return writer_; }
    ByteReader& reader() { return reader_; }

private:
    template <class T>
    static constexpr bool has_serialize = requires(Archive& archive, T& object) { object.serialize(archive); } ||
                                          requires(Archive& archive, T& object) { serialize(archive, object); };
    template <class T>
    static constexpr bool is_raw = is_bitwise_serializable<T> && !has_serialize<T> && !std::same_as<T, bool>;

    void transfer(bool& flag);
    void transfer(double& number);
    void transfer(std::string& text);
    void transfer(Value& value);

    template <class First, class Second>
    void transfer(std::pair<First, Second>& pair) {
        (*this)(pair.first, pair.second);
    }

    template <class T>
    void transfer(std::optional<T>& optional) {
        bool is_present = optional.has_value();
        transfer(is_present);
        if (is_reading_) {
            optional = is_present ? std::optional(T()) : std::nullopt;
        }
        if (is_present) {
            transfer(*optional);
        }
    }

    template <class T>
    void transfer(T& member) {
        if constexpr (requires { member.serialize(*this); }) {
            member.serialize(*this);
        } else if constexpr (has_serialize<T>) {
            serialize(*this, member);
        } else if constexpr (requires { member.resize(0); }) {
            list(member);
        } else if constexpr (std::integral<T>) {
            integer(member);
        } else {
            static_assert(is_bitwise_serializable<T>, "give it a `serialize`, or specialize `is_bitwise_serializable`");
            raw(&member, sizeof member);
            if constexpr (std::same_as<T, float> || std::same_as<T, Vec3>) {
                expect(layout_ == Layout::asset || std::isfinite(glm::length(member)));
            }
        }
    }

    template <class T>
    void integer(T& member) {
        if (layout_ != Layout::save) {
            raw(&member, sizeof member);
        } else if (is_reading_) {
            member = static_cast<T>(reader_.get_count());
        } else {
            writer_.put_count(static_cast<std::uint64_t>(member));
        }
    }

    template <class Items>
    static constexpr bool is_block = std::ranges::contiguous_range<Items> && is_raw<typename Items::value_type>;

    template <class Items>
    void list(Items& all) {
        using Item = Items::value_type;
        const bool as_block = is_block<Items> && layout_ != Layout::save;
        const std::size_t count = length(all.size(), as_block ? sizeof(Item) : 1);
        if (!is_reading_) {
            items(all);
        } else if (as_block) {
            read_block(all, count);
        } else {
            // One at a time, so that a forged length cannot allocate more than the bytes can fill.
            all.clear();
            while (all.size() < count && ok()) {
                item(all.emplace_back());
            }
        }
    }

    template <class Items>
    void items(Items& all) {
        using Item = Items::value_type;
        if constexpr (is_block<Items>) {
            if (layout_ != Layout::save) {
                raw(all.data(), all.size() * sizeof(Item));
                return;
            }
        }
        for (auto&& each : all) {
            item(each);
        }
    }

    template <class T>
    void item(T& each) {
        transfer(each);
    }

    void item(std::vector<bool>::reference bit) {
        bool flag = bit;
        transfer(flag);
        if (is_reading_) {
            bit = flag;
        }
    }

    /// In one pass: `resize` would write every item once more. The bytes may not be aligned.
    template <class Items>
    void read_block(Items& all, std::size_t count) {
        using Item = Items::value_type;
        if constexpr (is_block<Items>) {
            const char* bytes = reader_.take(count * sizeof(Item)).data();
            if constexpr (sizeof(Item) == 1) {
                all.assign_range(std::span(reinterpret_cast<const Item*>(bytes), count));
            } else {
                all.assign_range(std::views::iota(0UZ, count) | std::views::transform([bytes](std::size_t index) {
                                     Item item;
                                     std::memcpy(static_cast<void*>(&item), bytes + index * sizeof item, sizeof item);
                                     return item;
                                 }));
            }
        }
    }

    ByteWriter writer_;
    ByteReader reader_;
    Layout layout_;
    bool is_reading_ = false;
};

} // namespace cairn
