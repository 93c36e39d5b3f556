#pragma once

#include <cairn/schema/value.hpp>

#include <optional>

namespace cairn::gltf {

/// A place in a glTF's JSON, where there may be nothing. Whatever reads a wrong value through it throws an `Error` that
/// names the place, which `read_gltf` catches: that keeps the readers as plain as the specification's tables.
class Json {
public:
    explicit Json(const Value& root) : value_(&root), nearest_(&root) {}

    explicit operator bool() const { return value_ != nullptr; }

    /// A member of an object. Under nothing there is nothing.
    Json operator[](std::string_view key) const;
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

    /// This if it is a `T`, and else nothing. For `extras`, which may be any JSON.
    template <class T>
    Json only() const {
        return {value_ != nullptr && value_->get_if<T>() != nullptr ? value_ : nullptr, *this, path_};
    }

    /// Of an array. None if there is nothing.
    std::vector<Json> items() const;
    std::size_t size() const;
    Json item(std::size_t index) const;

    // With no fallback, the value is required.

    double number(std::optional<double> fallback = {}) const;
    /// Not negative.
    std::size_t whole(std::optional<std::size_t> fallback = {}) const;
    std::string text(const char* fallback = nullptr) const;
    bool flag() const;

    /// An array of numbers that is as long as `fallback`.
    template <std::size_t Size>
    std::array<double, Size> numbers(std::array<double, Size> fallback) const {
        read_numbers(fallback);
        return fallback;
    }

    /// This number as a place in `list`; -1 if there is nothing.
    int index_in(const Json& list) const;
    /// The item of `list` that this number names.
    Json lookup(const Json& list) const;
    /// Which of `names` this text is.
    std::size_t choice(std::initializer_list<std::string_view> names, const char* fallback = nullptr) const;

    [[noreturn]] void refuse(std::string message) const;

private:
    Json(const Value* value, const Json& parent, std::string path)
        : value_(value), nearest_(value != nullptr ? value : parent.nearest_), path_(std::move(path)) {}

    template <class T>
    const T& as(std::string_view expected) const;
    void read_numbers(std::span<double> numbers) const;

    const Value* value_;
    /// This value, or the one that lacks it, for its line.
    const Value* nearest_;
    std::string path_;
};

} // namespace cairn::gltf
