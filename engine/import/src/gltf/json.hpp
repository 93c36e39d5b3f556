#pragma once

#include <cairn/schema/value.hpp>

#include <optional>

namespace cairn::gltf {

/// A value in a glTF's JSON, which may be absent, with its path. Reading a wrong value throws an `Error` that names the
/// path, and `read_gltf` catches it, so that the readers need no error handling of their own.
class Json {
public:
    explicit Json(const Value& root) : value_(&root), nearest_(&root) {}

    explicit operator bool() const { return value_ != nullptr; }

    /// A member of an object. Every member of an absent value is absent.
    Json operator[](std::string_view key) const;
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

    /// This value if it is a `T`, else an absent one. For `extras`, which may be any JSON.
    template <class T>
    Json if_type() const {
        return {value_ != nullptr && value_->get_if<T>() != nullptr ? value_ : nullptr, *this, path_};
    }

    /// The items of an array. Empty if the value is absent.
    std::vector<Json> items() const;
    std::size_t size() const;
    Json item(std::size_t index) const;

    // With no fallback, the value is required.

    double number(std::optional<double> fallback = {}) const;
    /// A non-negative integer.
    std::size_t integer(std::optional<std::size_t> fallback = {}) const;
    std::string text(const char* fallback = nullptr) const;
    bool flag() const;

    /// An array of numbers that is as long as `fallback`.
    template <std::size_t Size>
    std::array<double, Size> numbers(std::array<double, Size> fallback) const {
        read_numbers(fallback);
        return fallback;
    }

    /// This number as a checked index into `list`; -1 if the value is absent.
    int index_in(const Json& list) const;
    /// The item of `list` that this number names.
    Json lookup(const Json& list) const;
    /// The index of this string in `names`.
    std::size_t choice(std::initializer_list<std::string_view> names, const char* fallback = nullptr) const;

    [[noreturn]] void throw_error(std::string message) const;

private:
    Json(const Value* value, const Json& parent, std::string path)
        : value_(value), nearest_(value != nullptr ? value : parent.nearest_), path_(std::move(path)) {}

    template <class T>
    const T& as(std::string_view expected) const;
    void read_numbers(std::span<double> numbers) const;

    const Value* value_;
    /// This value, or if it is absent its nearest ancestor, for the line number in errors.
    const Value* nearest_;
    std::string path_;
};

} // namespace cairn::gltf
