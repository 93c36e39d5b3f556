#pragma once

#include <cairn/schema/type.hpp>

#include <concepts>
#include <map>
#include <optional>

namespace cairn {

/// How a C++ type appears in the schema: its `type()`, `encode` to a value and `decode` from a conformed value.
template <class T>
struct Codec;

/// A type that can hold asset references. Its codec also has `load_assets`.
template <class T>
concept MayReferToAssets = requires(T& object, AssetLibrary& library) { Codec<T>::load_assets(object, library); };

template <class T>
Value encode(const T& object) {
    return Codec<T>::encode(object);
}

/// Checks `value` and makes a `T` of it.
template <class T>
Result<T> decode(Value value, const EntityLookup& lookup = {}) {
    static const Type type = Codec<T>::type();
    CAIRN_TRY(conform(type, value, lookup));
    return Codec<T>::decode(value);
}

/// The ID of an asset of any type, such as `core:box`, or empty. Nothing is loaded for it: see `AssetRef`.
struct AssetId {
    std::string text;

    bool operator==(const AssetId&) const = default;
};

/// A length to search along or within, which may be `math.huge`.
struct SearchDistance {
    double metres = 0;
};

namespace detail {

/// For the types that a value holds as they are.
template <class T, Kind TheKind>
struct PlainCodec {
    static Type type() { return {.kind = TheKind}; }
    static Value encode(const T& object) { return object; }
    static T decode(const Value& value) { return value.as<T>(); }
};

Value encode_record(const Record& record, const void* object);
void decode_record(const Record& record, const Value& value, void* object);

} // namespace detail

template <>
struct Codec<bool> : detail::PlainCodec<bool, Kind::boolean> {};
template <>
struct Codec<double> : detail::PlainCodec<double, Kind::number> {};
template <>
struct Codec<std::string> : detail::PlainCodec<std::string, Kind::string> {};
template <>
struct Codec<Vec3> : detail::PlainCodec<Vec3, Kind::vec3> {};
template <>
struct Codec<Quat> : detail::PlainCodec<Quat, Kind::quat> {};

template <>
struct Codec<Value> : detail::PlainCodec<Value, Kind::any> {
    static Value decode(const Value& value) { return value; }
};

template <>
struct Codec<Entity> : detail::PlainCodec<Entity, Kind::entity> {
    static Entity decode(const Value& value) { return value.is_nil() ? Entity() : value.as<Entity>(); }
};

template <>
struct Codec<int> : detail::PlainCodec<int, Kind::integer> {
    static Type type() {
        return {.kind = Kind::integer, .range = {std::numeric_limits<int>::min(), std::numeric_limits<int>::max()}};
    }
    static int decode(const Value& value) { return static_cast<int>(value.as<double>()); }
};

template <>
struct Codec<AssetId> {
    static Type type() { return {.kind = Kind::asset}; }
    static Value encode(const AssetId& id) { return id.text; }
    static AssetId decode(const Value& value) { return {value.as<std::string>()}; }
};

template <>
struct Codec<SearchDistance> {
    static Type type() { return {.kind = Kind::number, .range = {0, std::numeric_limits<double>::infinity()}}; }
    static Value encode(SearchDistance reach) { return reach.metres; }
    static SearchDistance decode(const Value& value) { return {value.as<double>()}; }
};

template <>
struct Codec<Vec2> {
    static Type type() { return {.kind = Kind::pair}; }
    static Value encode(const Vec2& pair);
    static Vec2 decode(const Value& value);
};

template <>
struct Codec<Color> {
    static Type type() { return {.kind = Kind::color}; }
    static Value encode(const Color& color);
    static Color decode(const Value& value);
};

/// An enum is described by a function beside it, `names_of(Enum)`, that lists its values' names in order.
template <class T>
    requires std::is_enum_v<T>
struct Codec<T> {
    static Type type() {
        constexpr auto names = names_of(T());
        return {.kind = Kind::choice, .choices = {names.begin(), names.end()}};
    }
    static Value encode(T choice) { return names_of(T())[static_cast<std::size_t>(choice)]; }
    static T decode(const Value& value) {
        std::size_t index = 0;
        while (value.as<std::string>() != names_of(T())[index]) {
            ++index;
        }
        return static_cast<T>(index);
    }
};

/// A struct is described by its `static const Record& schema()`.
template <class T>
concept Described = requires {
    { T::schema() } -> std::same_as<const Record&>;
};

template <Described T>
struct Codec<T> {
    /// A struct with a codec of its own lacks this.
    static constexpr bool is_plain_record = true;

    static Type type() { return {.kind = Kind::record, .record = &T::schema()}; }
    static Value encode(const T& object) { return detail::encode_record(T::schema(), &object); }
    static T decode(const Value& value) {
        T object;
        detail::decode_record(T::schema(), value, &object);
        return object;
    }
    static Status load_assets(T& object, AssetLibrary& library) {
        return cairn::load_assets(T::schema(), &object, library);
    }
};

/// Only the fields that differ from their defaults.
template <Described T>
Map encode_changes(const T& object) {
    Map changes;
    for (const Field& field : T::schema().fields) {
        if (Value value = field.get(&object); value != field.initial) {
            changes.push_back({field.name, std::move(value)});
        }
    }
    return changes;
}

template <class T>
struct Codec<std::optional<T>> {
    static Type type() {
        Type inner = Codec<T>::type();
        inner.optional = true;
        return inner;
    }
    static Value encode(const std::optional<T>& object) { return object ? Codec<T>::encode(*object) : Value(); }
    static std::optional<T> decode(const Value& value) {
        return value.is_nil() ? std::nullopt : std::optional(Codec<T>::decode(value));
    }
    static Status load_assets(std::optional<T>& object, AssetLibrary& library)
        requires MayReferToAssets<T>
    {
        return object ? Codec<T>::load_assets(*object, library) : Status();
    }
};

template <class T>
struct Codec<std::vector<T>> {
    static Type type() { return {.kind = Kind::list, .element = std::make_shared<Type>(Codec<T>::type())}; }
    static Value encode(const std::vector<T>& items) {
        List list;
        list.reserve(items.size());
        for (const T& item : items) {
            list.push_back(Codec<T>::encode(item));
        }
        return list;
    }
    static std::vector<T> decode(const Value& value) {
        std::vector<T> items;
        items.reserve(value.as<List>().size());
        for (const Value& item : value.as<List>()) {
            items.push_back(Codec<T>::decode(item));
        }
        return items;
    }
    static Status load_assets(std::vector<T>& items, AssetLibrary& library)
        requires MayReferToAssets<T>
    {
        for (std::size_t index = 0; index < items.size(); ++index) {
            if (Status loaded = Codec<T>::load_assets(items[index], library); !loaded) {
                return in_field(std::move(loaded.error()), fmt("[{}]", index + 1));
            }
        }
        return {};
    }
};

template <class T>
struct Codec<std::map<std::string, T>> {
    static Type type() { return {.kind = Kind::map, .element = std::make_shared<Type>(Codec<T>::type())}; }
    static Value encode(const std::map<std::string, T>& items) {
        Map map;
        for (const auto& [name, item] : items) {
            map.push_back({name, Codec<T>::encode(item)});
        }
        return map;
    }
    static std::map<std::string, T> decode(const Value& value) {
        std::map<std::string, T> items;
        for (const Entry& entry : value.as<Map>()) {
            const auto* name = entry.key.get_if<std::string>();
            items.emplace(name != nullptr ? *name : describe(entry.key), Codec<T>::decode(entry.value));
        }
        return items;
    }
    static Status load_assets(std::map<std::string, T>& items, AssetLibrary& library)
        requires MayReferToAssets<T>
    {
        for (auto& [name, item] : items) {
            if (Status loaded = Codec<T>::load_assets(item, library); !loaded) {
                return in_field(std::move(loaded.error()), name);
            }
        }
        return {};
    }
};

} // namespace cairn
