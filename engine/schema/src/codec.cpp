#include <cairn/schema/codec.hpp>

namespace cairn {

Value detail::encode_record(const Record& record, const void* object) {
    Map members;
    members.reserve(record.fields.size());
    for (const Field& field : record.fields) {
        members.push_back({field.name, field.get(object)});
    }
    return members;
}

void detail::decode_record(const Record& record, const Value& value, void* object) {
    for (const Entry& entry : value.as<Map>()) {
        record.fields[*record.find(entry.key)].set(object, entry.value);
    }
}

Status load_assets(const Record& record, void* object, AssetLibrary& library) {
    for (const Field& field : record.fields) {
        if (Status loaded = field.load_assets != nullptr ? field.load_assets(object, library) : Status(); !loaded) {
            return in_field(std::move(loaded.error()), field.name);
        }
    }
    return {};
}

Value Codec<Vec2>::encode(const Vec2& pair) {
    return List{pair.x, pair.y};
}

Vec2 Codec<Vec2>::decode(const Value& value) {
    const List& numbers = value.as<List>();
    return {numbers[0].as<double>(), numbers[1].as<double>()};
}

Value Codec<Color>::encode(const Color& color) {
    return List{color.r, color.g, color.b, color.a};
}

Color Codec<Color>::decode(const Value& value) {
    const List& numbers = value.as<List>();
    return {numbers[0].as<double>(), numbers[1].as<double>(), numbers[2].as<double>(), numbers[3].as<double>()};
}

} // namespace cairn
