#include <cairn/schema/type.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

namespace cairn {
namespace {

std::unexpected<Error> mismatch(std::string_view wanted, const Value& value) {
    return fail("expected {}, got {}", wanted, describe(value));
}

Status check_range(double number, Range range, const Value& whole) {
    if (!std::isfinite(number) && number != range.max) {
        return fail("must be finite, got {}", describe(whole));
    }
    if (number < range.min) {
        return fail("must be at least {}, got {}", range.min, describe(whole));
    }
    if (number > range.max) {
        return fail("must be at most {}, got {}", range.max, describe(whole));
    }
    return {};
}

/// The numbers of a list that holds exactly `Count` of them.
template <std::size_t Count>
std::optional<std::array<double, Count>> numbers_in(const Value& value) {
    const auto* list = value.get_if<List>();
    if (list == nullptr || list->size() != Count) {
        return std::nullopt;
    }
    std::array<double, Count> numbers{};
    for (std::size_t i = 0; i < Count; ++i) {
        const auto* number = (*list)[i].get_if<double>();
        if (number == nullptr) {
            return std::nullopt;
        }
        numbers[i] = *number;
    }
    return numbers;
}

Status conform_number(const Type& type, const Value& value) {
    const auto* number = value.get_if<double>();
    const bool whole = type.kind == Kind::integer;
    if (number == nullptr || (whole && *number != std::floor(*number))) {
        return mismatch(whole ? "a whole number" : "a number", value);
    }
    return check_range(*number, type.range, value);
}

Status conform_choice(const Type& type, const Value& value) {
    const auto* name = value.get_if<std::string>();
    if (name == nullptr) {
        return fail("expected a string, got {}{}", describe(value), suggest("", type.choices));
    }
    if (!std::ranges::contains(type.choices, *name)) {
        return fail("there is no '{}'{}", *name, suggest(*name, type.choices));
    }
    return {};
}

Status conform_pair(const Type& type, const Value& value) {
    const auto numbers = numbers_in<2>(value);
    if (!numbers) {
        return mismatch("a list of two numbers", value);
    }
    for (const double number : *numbers) {
        CAIRN_TRY(check_range(number, type.range, number));
    }
    return {};
}

Status conform_vec3(const Type& type, Value& value) {
    if (const auto numbers = numbers_in<3>(value)) {
        value.data = Vec3((*numbers)[0], (*numbers)[1], (*numbers)[2]);
    }
    const auto* vector = value.get_if<Vec3>();
    if (vector == nullptr) {
        return mismatch("a vec3 or a list of three numbers", value);
    }
    for (int axis = 0; axis < 3; ++axis) {
        CAIRN_TRY(check_range((*vector)[axis], type.range, value));
    }
    return {};
}

Status conform_quat(Value& value) {
    if (const auto numbers = numbers_in<4>(value)) {
        value.data = Quat::wxyz((*numbers)[3], (*numbers)[0], (*numbers)[1], (*numbers)[2]);
    }
    auto* rotation = value.get_if<Quat>();
    if (rotation == nullptr) {
        return mismatch("a quat or a list of its x, y, z and w", value);
    }
    const double squared = glm::dot(*rotation, *rotation);
    if (!std::isfinite(squared) || squared < 1e-12) {
        return fail("must be finite and not zero, got {}", describe(value));
    }
    // A quaternion that is nearly unit stays as it is, so that writing back what was read changes nothing.
    if (std::abs(squared - 1) > 1e-12) {
        *rotation /= std::sqrt(squared);
    }
    return {};
}

std::optional<std::array<double, 4>> parse_hex_color(std::string_view text) {
    if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) {
        return std::nullopt;
    }
    std::array<double, 4> channels{1, 1, 1, 1};
    for (std::size_t i = 0; i < text.size() / 2; ++i) {
        const char* digits = &text[1 + 2 * i];
        unsigned byte = 0;
        if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
            return std::nullopt;
        }
        channels[i] = i < 3 ? srgb_to_linear(byte / 255.0) : byte / 255.0;
    }
    return channels;
}

std::optional<std::array<double, 4>> color_channels(const Value& value) {
    if (const auto* text = value.get_if<std::string>()) {
        return parse_hex_color(*text);
    }
    if (const auto* grey = value.get_if<double>()) {
        return std::array{*grey, *grey, *grey, 1.0};
    }
    if (const auto* vector = value.get_if<Vec3>()) {
        return std::array{vector->x, vector->y, vector->z, 1.0};
    }
    if (const auto rgb = numbers_in<3>(value)) {
        return std::array{(*rgb)[0], (*rgb)[1], (*rgb)[2], 1.0};
    }
    return numbers_in<4>(value);
}

Status conform_color(Value& value) {
    constexpr double brightest = 1e6;
    const auto channels = color_channels(value);
    if (!channels) {
        return mismatch("a colour (three or four linear numbers, or \"#rrggbb\")", value);
    }
    for (std::size_t i = 0; i < 4; ++i) {
        CAIRN_TRY(check_range((*channels)[i], {0, i < 3 ? brightest : 1}, (*channels)[i]));
    }
    value.data = List(channels->begin(), channels->end());
    return {};
}

Status conform_entity(Value& value, const EntityLookup& lookup) {
    if (value.is_nil()) {
        return {};
    }
    if (!lookup || (value.get_if<Entity>() == nullptr && value.get_if<std::string>() == nullptr)) {
        return mismatch(lookup ? "an entity" : "nil", value);
    }
    Result<Entity> entity = lookup(value);
    CAIRN_TRY(entity);
    value.data = Value(*entity).data;
    return {};
}

Status conform_list(const Type& type, Value& value, const EntityLookup& lookup) {
    if (type.element->kind == Kind::entity && value.get_if<Entity>() != nullptr) {
        value.data = List{value};
    }
    auto* list = value.get_if<List>();
    if (list == nullptr) {
        return mismatch("a list", value);
    }
    for (std::size_t i = 0; i < list->size(); ++i) {
        if (Status item = conform(*type.element, (*list)[i], lookup); !item) {
            return in_field(std::move(item.error()), fmt("[{}]", i + 1));
        }
    }
    return {};
}

Status conform_map(const Type& type, Value& value, const EntityLookup& lookup) {
    // In Lua, a map with the keys 1, 2, 3 is a list, and a table of anything may be either.
    if (auto* list = value.get_if<List>(); list != nullptr && (!value.origin.file || type.element->kind == Kind::any)) {
        Map numbered;
        for (Value& item : *list) {
            numbered.push_back({static_cast<double>(numbered.size() + 1), std::move(item)});
        }
        value.data = std::move(numbered);
    }
    if (value.as_table() == nullptr) {
        return mismatch("a table", value);
    }
    for (Entry& entry : *value.as_table()) {
        if (Status item = conform(*type.element, entry.value, lookup); !item) {
            const auto* name = entry.key.get_if<std::string>();
            return in_field(std::move(item.error()), name != nullptr ? *name : fmt("[{}]", describe(entry.key)));
        }
    }
    return {};
}

Status conform_record(const Type& type, Value& value, const EntityLookup& lookup) {
    if (type.or_asset && value.get_if<std::string>() != nullptr) {
        return {};
    }
    if (value.as_table() == nullptr) {
        return mismatch(type.or_asset ? "an asset ID or a table of fields" : "a table of fields", value);
    }
    for (Entry& entry : *value.as_table()) {
        Result<std::size_t> index = type.record->find(entry.key);
        CAIRN_TRY(index);
        const Field& field = type.record->fields[*index];
        if (Status member = conform(field.type, entry.value, lookup); !member) {
            return in_field(std::move(member.error()), field.name);
        }
    }
    return {};
}

Status conform_by_kind(const Type& type, Value& value, const EntityLookup& lookup) {
    switch (type.kind) {
    case Kind::any:
        return {};
    case Kind::boolean:
        return value.get_if<bool>() != nullptr ? Status() : mismatch("true or false", value);
    case Kind::integer:
    case Kind::number:
        return conform_number(type, value);
    case Kind::string:
        return value.get_if<std::string>() != nullptr ? Status() : mismatch("a string", value);
    case Kind::asset:
        return value.get_if<std::string>() != nullptr ? Status() : mismatch("an asset ID such as \"core:box\"", value);
    case Kind::choice:
        return conform_choice(type, value);
    case Kind::pair:
        return conform_pair(type, value);
    case Kind::vec3:
        return conform_vec3(type, value);
    case Kind::quat:
        return conform_quat(value);
    case Kind::color:
        return conform_color(value);
    case Kind::entity:
        return conform_entity(value, lookup);
    case Kind::list:
        return conform_list(type, value, lookup);
    case Kind::map:
        return conform_map(type, value, lookup);
    case Kind::record:
        return conform_record(type, value, lookup);
    }
    return {};
}

} // namespace

Result<std::size_t> Record::find(const Value& key) const {
    const auto* wanted = key.get_if<std::string>();
    if (wanted == nullptr) {
        return at(key, fail("expected named fields, got the key {}", describe(key)));
    }
    if (const auto found = std::ranges::find(fields, *wanted, &Field::name); found != fields.end()) {
        return found - fields.begin();
    }
    if (const auto found = std::ranges::find(fields, *wanted, &Field::renamed_from);
        found != fields.end() && !wanted->empty()) {
        return found - fields.begin();
    }
    std::vector<std::string> names(fields.size());
    std::ranges::transform(fields, names.begin(), &Field::name);
    return at(key, fail("there is no field '{}'{}", *wanted, suggest(*wanted, names)));
}

Status conform(const Type& type, Value& value, const EntityLookup& lookup) {
    if (type.optional && value.is_nil()) {
        return {};
    }
    Status conformed = conform_by_kind(type, value, lookup);
    if (!conformed) {
        return at(value, std::move(conformed.error()));
    }
    return {};
}

} // namespace cairn
