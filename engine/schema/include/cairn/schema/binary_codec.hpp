#pragma once

#include <cairn/schema/binary.hpp>
#include <cairn/schema/codec.hpp>

namespace cairn {

/// Writes a C++ object as `put_value(out, encode(object))` does, and reads those bytes back. Snapshots do both in every
/// tick, so the common types build no `Value` on the way. `get` is only for bytes that `put` wrote in this process.
template <class T>
struct BinaryCodec {
    static void put(ByteWriter& out, const T& object) { put_value(out, Codec<T>::encode(object)); }
    static T get(ByteReader& in) { return Codec<T>::decode(get_value(in)); }
};

namespace detail {

void put_text(ByteWriter& out, std::string_view text);
std::string_view get_text(ByteReader& in);
void put_record(ByteWriter& out, const Record& record, const void* object);
void get_record(ByteReader& in, const Record& record, void* object);

/// The number of items in a list or a map.
inline std::size_t get_size(ByteReader& in) {
    in.get<ValueTag>();
    return in.get_length();
}

} // namespace detail

template <>
struct BinaryCodec<bool> {
    static void put(ByteWriter& out, bool flag) { out.put(flag ? ValueTag::yes : ValueTag::no); }
    static bool get(ByteReader& in) { return in.get<ValueTag>() == ValueTag::yes; }
};

template <class T>
    requires std::same_as<T, double> || std::same_as<T, int>
struct BinaryCodec<T> {
    static void put(ByteWriter& out, T number) {
        out.put(ValueTag::number);
        put_number(out, number);
    }
    static T get(ByteReader& in) {
        in.get<ValueTag>();
        return static_cast<T>(get_number(in));
    }
};

template <>
struct BinaryCodec<std::string> {
    static void put(ByteWriter& out, const std::string& text) { detail::put_text(out, text); }
    static std::string get(ByteReader& in) { return std::string(detail::get_text(in)); }
};

template <>
struct BinaryCodec<Value> {
    static void put(ByteWriter& out, const Value& value) { put_value(out, value); }
    static Value get(ByteReader& in) { return get_value(in); }
};

template <class T>
    requires Codec<T>::is_plain_record
struct BinaryCodec<T> {
    static void put(ByteWriter& out, const T& object) { detail::put_record(out, T::schema(), &object); }
    static T get(ByteReader& in) {
        T object;
        detail::get_record(in, T::schema(), &object);
        return object;
    }
};

template <class T>
struct BinaryCodec<std::vector<T>> {
    static void put(ByteWriter& out, const std::vector<T>& items) {
        out.put(ValueTag::list);
        out.put_count(items.size());
        for (const T& item : items) {
            BinaryCodec<T>::put(out, item);
        }
    }
    static std::vector<T> get(ByteReader& in) {
        std::vector<T> items(detail::get_size(in));
        for (auto&& item : items) {
            item = BinaryCodec<T>::get(in);
        }
        return items;
    }
};

template <class T>
struct BinaryCodec<std::map<std::string, T>> {
    static void put(ByteWriter& out, const std::map<std::string, T>& items) {
        out.put(ValueTag::map);
        out.put_count(items.size());
        for (const auto& [name, item] : items) {
            detail::put_text(out, name);
            BinaryCodec<T>::put(out, item);
        }
    }
    static std::map<std::string, T> get(ByteReader& in) {
        std::map<std::string, T> items;
        for (std::size_t left = detail::get_size(in); left > 0; --left) {
            const std::string_view name = detail::get_text(in);
            items.emplace(name, BinaryCodec<T>::get(in));
        }
        return items;
    }
};

} // namespace cairn
