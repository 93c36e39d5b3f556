#include "saved_values.hpp"

#include <algorithm>

namespace cairn {
namespace {

bool is_numbers(const Value& value, std::size_t count) {
    const auto* list = value.get_if<List>();
    return list != nullptr && list->size() == count &&
           std::ranges::all_of(*list, [](const Value& item) { return item.get_if<double>() != nullptr; });
}

/// Calls `visit` with each item of a list, a map or a struct, and its type. Returns false for any other value.
bool each_member(const Type& type, Value& value, const std::function<void(const Type&, Value&)>& visit) {
    if (auto* list = type.kind == Kind::list ? value.get_if<List>() : nullptr) {
        std::ranges::for_each(*list, [&](Value& item) { visit(*type.element, item); });
        return true;
    }
    Map* map = type.kind == Kind::map || type.kind == Kind::record ? value.get_if<Map>() : nullptr;
    for (Entry& entry : map != nullptr ? std::span(*map) : std::span<Entry>()) {
        if (type.kind == Kind::map) {
            visit(*type.element, entry.value);
        } else if (const Result<std::size_t> index = type.record->find(entry.key)) {
            visit(type.record->fields[*index].type, entry.value);
        }
    }
    return map != nullptr;
}

} // namespace

void drop_unknown_keys(const Type& type, Value& value) {
    if (Map* map = type.kind == Kind::record ? value.get_if<Map>() : nullptr) {
        std::erase_if(*map, [&](const Entry& entry) { return !type.record->find(entry.key); });
    }
    each_member(type, value, drop_unknown_keys);
}

Status conform_shape(const Type& type, Value& value, const EntityLookup& lookup) {
    Status status;
    const auto conform_member = [&](const Type& member, Value& item) {
        status = status.and_then([&] { return conform_shape(member, item, lookup); });
    };
    if (each_member(type, value, conform_member)) {
        return status;
    }
    if (type.kind == Kind::integer) {
        constexpr Range ints{std::numeric_limits<int>::min(), std::numeric_limits<int>::max()};
        return conform({.kind = Kind::integer, .optional = type.optional, .range = ints}, value);
    }
    const bool has_shape = (type.kind == Kind::number && value.get_if<double>() != nullptr) ||
                           (type.kind == Kind::vec3 && value.get_if<Vec3>() != nullptr) ||
                           (type.kind == Kind::quat && value.get_if<Quat>() != nullptr) ||
                           (type.kind == Kind::pair && is_numbers(value, 2)) ||
                           (type.kind == Kind::color && is_numbers(value, 4));
    return has_shape ? Status() : conform(type, value, lookup);
}

} // namespace cairn
