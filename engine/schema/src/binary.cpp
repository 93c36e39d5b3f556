#include <cairn/schema/binary.hpp>

#include <cmath>

namespace cairn {
namespace {

/// The low two bits of a number's first count.
enum NumberForm : std::uint8_t { whole, fraction, single, full };
/// A gamepad's axis is a float, and a whole number of these.
constexpr float axis_steps = 32767;

using Tag = ValueTag;
/// Past the deepest table that a script can hand over.
constexpr int deepest = 256;

void put_signed(ByteWriter& out, double integer, NumberForm form) {
    out.put_count(static_cast<std::uint64_t>(std::abs(integer)) << 3U | (std::signbit(integer) ? 4U : 0U) | form);
}

Value get_value(ByteReader& in, int depth) {
    const auto tag = in.get<Tag>();
    switch (depth > deepest ? static_cast<Tag>(0xFF) : tag) {
    case Tag::nil:
        return {};
    case Tag::no:
    case Tag::yes:
        return tag == Tag::yes;
    case Tag::number:
        return get_number(in);
    case Tag::text:
        return std::string(in.get_text());
    case Tag::vec3:
        return Vec3{get_number(in), get_number(in), get_number(in)};
    case Tag::quat: {
        const std::array parts{get_number(in), get_number(in), get_number(in), get_number(in)};
        return Quat::wxyz(parts[3], parts[0], parts[1], parts[2]);
    }
    case Tag::entity:
        return Entity{static_cast<std::int32_t>(in.get_count()), static_cast<std::uint32_t>(in.get_count())};
    case Tag::list: {
        List list;
        for (std::size_t left = in.get_length(); left > 0 && in.ok(); --left) {
            list.push_back(get_value(in, depth + 1));
        }
        return list;
    }
    case Tag::map: {
        Map map;
        for (std::size_t left = in.get_length(2); left > 0 && in.ok(); --left) {
            map.push_back({get_value(in, depth + 1), get_value(in, depth + 1)});
        }
        return map;
    }
    }
    in.refuse();
    return {};
}

/// Returns how many values it holds, which follow.
std::size_t skip_one(ByteReader& in) {
    const auto skip_numbers = [&](int count) {
        for (; count > 0; --count) {
            get_number(in);
        }
    };
    switch (in.get<Tag>()) {
    case Tag::list:
        return in.get_length();
    case Tag::map:
        return 2 * in.get_length(2);
    case Tag::number:
        skip_numbers(1);
        break;
    case Tag::vec3:
        skip_numbers(3);
        break;
    case Tag::quat:
        skip_numbers(4);
        break;
    case Tag::text:
        in.get_text();
        break;
    case Tag::entity:
        in.get_count();
        in.get_count();
        break;
    default:
        break;
    }
    return 0;
}

} // namespace

void put_number(ByteWriter& out, double number) {
    // A snapshot writes thousands of velocities, so this avoids calls into the C library.
    const double steps = std::abs(number) < 1 ? static_cast<int>(number * axis_steps + std::copysign(0.5, number)) : 0;
    if (std::abs(number) < 0x1p48 && number == static_cast<double>(static_cast<std::int64_t>(number))) {
        put_signed(out, number, whole);
    } else if (steps != 0 && static_cast<float>(steps) / axis_steps == number) {
        put_signed(out, steps, fraction);
    } else if (std::abs(number) < 1e38 && static_cast<float>(number) == number) {
        out.put(single, static_cast<float>(number));
    } else {
        out.put(full, number);
    }
}

double get_number(ByteReader& in) {
    const std::uint64_t first = in.get_count();
    const double integer = std::copysign(static_cast<double>(first >> 3U), (first & 4U) != 0 ? -1.0 : 1.0);
    switch (first & 3U) {
    case whole:
        return integer;
    case fraction:
        return static_cast<float>(integer) / axis_steps;
    case single:
        return in.get<float>();
    default:
        return in.get<double>();
    }
}

void put_value(ByteWriter& out, const Value& value) {
    const auto put_numbers = [&](Tag tag, std::initializer_list<double> numbers) {
        out.put(tag);
        for (const double number : numbers) {
            put_number(out, number);
        }
    };
    if (const auto* boolean = value.get_if<bool>()) {
        out.put(*boolean ? Tag::yes : Tag::no);
    } else if (const auto* number = value.get_if<double>()) {
        put_numbers(Tag::number, {*number});
    } else if (const auto* text = value.get_if<std::string>()) {
        out.put(Tag::text);
        out.put_all(*text);
    } else if (const auto* vector = value.get_if<Vec3>()) {
        put_numbers(Tag::vec3, {vector->x, vector->y, vector->z});
    } else if (const auto* rotation = value.get_if<Quat>()) {
        put_numbers(Tag::quat, {rotation->x, rotation->y, rotation->z, rotation->w});
    } else if (const auto* entity = value.get_if<Entity>()) {
        out.put(Tag::entity);
        out.put_count(static_cast<std::uint32_t>(entity->index));
        out.put_count(entity->generation);
    } else if (const auto* list = value.get_if<List>()) {
        out.put(Tag::list);
        out.put_count(list->size());
        for (const Value& item : *list) {
            put_value(out, item);
        }
    } else if (const auto* map = value.get_if<Map>()) {
        out.put(Tag::map);
        out.put_count(map->size());
        for (const Entry& entry : *map) {
            put_value(out, entry.key);
            put_value(out, entry.value);
        }
    } else {
        out.put(Tag::nil);
    }
}

Value get_value(ByteReader& in) {
    return get_value(in, 0);
}

std::string_view take_value(ByteReader& in) {
    const std::string_view rest = ByteReader(in).take(in.left());
    for (std::size_t values = 1; values > 0 && in.ok(); --values) {
        values += skip_one(in);
    }
    return rest.substr(0, rest.size() - in.left());
}

const ScriptObject* find_script_object(const Value& value) {
    if (const auto* list = value.get_if<List>()) {
        for (const Value& item : *list) {
            if (const ScriptObject* found = find_script_object(item)) {
                return found;
            }
        }
    } else if (const auto* map = value.get_if<Map>()) {
        for (const Entry& entry : *map) {
            if (const ScriptObject* found = find_script_object(entry.value)) {
                return found;
            }
        }
    }
    return value.get_if<ScriptObject>();
}

} // namespace cairn
