#include "json.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::gltf {

template <class T>
const T& Json::as(std::string_view expected) const {
    if (value_ == nullptr) {
        throw_error("is missing");
    }
    if (value_->get_if<T>() == nullptr) {
        throw_error(fmt("expected {}, got {}", expected, describe(*value_)));
    }
    return value_->as<T>();
}

Json Json::operator[](std::string_view key) const {
    const Value* member = nullptr;
    if (value_ != nullptr) {
        as<Map>("an object");
        member = value_->find(key);
    }
    // Some exporters write null for what they should leave out.
    return {member == nullptr || member->is_nil() ? nullptr : member, *this,
            path_.empty() ? std::string(key) : fmt("{}.{}", path_, key)};
}

std::size_t Json::size() const {
    return value_ == nullptr ? 0 : as<List>("an array").size();
}

Json Json::item(std::size_t index) const {
    return {index < size() ? &value_->as<List>()[index] : nullptr, *this, fmt("{}[{}]", path_, index)};
}

std::vector<Json> Json::items() const {
    std::vector<Json> all;
    all.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) {
        all.push_back(item(index));
    }
    return all;
}

double Json::number(std::optional<double> fallback) const {
    return value_ == nullptr && fallback ? *fallback : as<double>("a number");
}

std::size_t Json::integer(std::optional<std::size_t> fallback) const {
    if (value_ == nullptr && fallback) {
        return *fallback;
    }
    // The bound keeps sums and products with a stride from overflowing.
    const double value = number();
    if (value < 0 || value > 0x1p48 || value != std::floor(value)) {
        throw_error(fmt("expected a whole number from 0 to 2^48, got {}", value));
    }
    return static_cast<std::size_t>(value);
}

std::string Json::text(const char* fallback) const {
    return value_ == nullptr && fallback != nullptr ? fallback : as<std::string>("a string");
}

bool Json::flag() const {
    return value_ != nullptr && as<bool>("true or false");
}

void Json::read_numbers(std::span<double> numbers) const {
    if (value_ != nullptr && size() != numbers.size()) {
        throw_error(fmt("expected {} numbers, got {}", numbers.size(), size()));
    }
    for (std::size_t index = 0; index < size(); ++index) {
        numbers[index] = item(index).number();
    }
}

int Json::index_in(const Json& list) const {
    if (value_ == nullptr) {
        return -1;
    }
    if (integer() >= list.size()) {
        throw_error(fmt("the index {} is out of range: the file has {} {}", integer(), list.size(), list.path_));
    }
    return static_cast<int>(integer());
}

Json Json::lookup(const Json& list) const {
    index_in(list);
    return list.item(integer());
}

std::size_t Json::choice(std::initializer_list<std::string_view> names, const char* fallback) const {
    const std::string name = text(fallback);
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw_error(fmt("expected one of {}, got '{}'", join(names), name));
    }
    return found - names.begin();
}

void Json::throw_error(std::string message) const {
    throw Error{.message = std::move(message), .line = nearest_->origin.line, .field = path_};
}

} // namespace cairn::gltf
