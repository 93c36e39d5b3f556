#include "fbx_document.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>
#include <utility>

namespace cairn::fbx {
namespace {

std::string_view take(std::string_view& rest, std::size_t size) {
    if (size > rest.size()) {
        throw std::runtime_error("a record runs past the end of the file");
    }
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
}

template <class T>
T take(std::string_view& rest) {
    T number{};
    take(rest, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
}

Datum number_of(auto number) {
    return {static_cast<double>(number), std::integral<decltype(number)> ? static_cast<std::int64_t>(number) : 0};
}

Datum parse_number(std::string_view text) {
    Datum datum;
    std::from_chars(text.data(), text.data() + text.size(), datum.number);
    std::from_chars(text.data(), text.data() + text.size(), datum.integer);
    return datum;
}

Datum take_datum(std::string_view& rest, char type) {
    switch (type) {
    case 'C':
    case 'B':
    case 'Z':
        return number_of(take<std::int8_t>(rest));
    case 'Y':
        return number_of(take<std::int16_t>(rest));
    case 'I':
        return number_of(take<std::int32_t>(rest));
    case 'L':
        return number_of(take<std::int64_t>(rest));
    case 'F':
        return number_of(take<float>(rest));
    case 'D':
        return number_of(take<double>(rest));
    case 'S':
    case 'R':
        return {.text = take(rest, take<std::uint32_t>(rest))};
    default:
        // An array: its count, whether it is compressed, and its stored size, then its bytes.
        std::string_view size = rest.substr(8);
        return {.text = take(rest, 12 + std::size_t{take<std::uint32_t>(size)}), .array = type};
    }
}

/// Reads records until `rest` ends or an empty one comes.
template <class Offset>
std::vector<Record> read_binary(std::string_view file, std::string_view rest) {
    std::vector<Record> records;
    while (!rest.empty()) {
        const auto end = take<Offset>(rest);
        if (end == 0) {
            break;
        }
        std::string_view own = take(rest, end - (rest.data() - file.data()));
        const auto count = take<Offset>(own);
        take<Offset>(own);
        Record& record = records.emplace_back(take(own, take<std::uint8_t>(own)));
        while (record.data.size() < count) {
            record.data.push_back(take_datum(own, take<char>(own)));
        }
        record.children = read_binary<Offset>(file, own);
    }
    return records;
}

/// Reads records until `rest` ends or a closing brace comes.
std::vector<Record> read_text(std::string_view& rest) {
    const auto until = [&](std::string_view ends) {
        return take(rest, std::min(rest.find_first_of(ends), rest.size()));
    };
    std::vector<Record> records(1);
    while (!rest.empty()) {
        const char first = rest.front();
        if (first == ';') {
            until("\r\n");
        } else if (std::string_view(" \t\r\n,:{}\"").contains(first)) {
            rest.remove_prefix(1);
            if (first == '}') {
                break;
            }
            if (first == '{') {
                records.back().children = read_text(rest);
            } else if (first == '"') {
                records.back().data.push_back({.text = until("\"")});
                take(rest, 1);
            }
        } else if (first == '*') {
            until(":}");
            records.back().data.push_back({.text = until("}"), .array = '*'});
            take(rest, 1);
        } else if (const std::string_view word = until(" \t\r\n,:{}"); rest.starts_with(':')) {
            records.push_back({word});
        } else {
            records.back().data.push_back(parse_number(word));
        }
    }
    return records;
}

std::vector<Datum> items_of(const Record& record) {
    if (record.data.empty() || record.data[0].array == 0) {
        return {};
    }
    const char type = record.data[0].array;
    std::string_view rest = record.data[0].text;
    std::vector<Datum> items;
    if (type == '*') {
        constexpr std::string_view between = ": \t\r\n,";
        for (std::size_t at = rest.find_first_not_of(between); at < rest.size();
             at = rest.find_first_not_of(between, at)) {
            const std::size_t start = std::exchange(at, rest.find_first_of(between, at));
            items.push_back(parse_number(rest.substr(start, at - start)));
        }
        return items;
    }
    const auto count = take<std::uint32_t>(rest);
    const bool compressed = take<std::uint32_t>(rest) != 0;
    take<std::uint32_t>(rest);
    std::string inflated;
    if (compressed) {
        inflated.resize(std::size_t{count} * sizeof(double));
        uLongf size = inflated.size();
        uncompress(reinterpret_cast<Bytef*>(inflated.data()), &size, reinterpret_cast<const Bytef*>(rest.data()),
                   rest.size());
        rest = std::string_view(inflated).substr(0, size);
    }
    while (items.size() < count) {
        std::string_view pattern = rest;
        items.push_back(take_datum(rest, static_cast<char>(std::toupper(type))));
        items.back().integer = type == 'f' ? take<std::uint32_t>(pattern) : items.back().integer;
    }
    return items;
}

/// A property's record holds its name, three strings about its type, then its values.
const Record* property_of(const Record& object, std::string_view name) {
    const std::vector<Record>& all = object["Properties70"].children;
    const auto found =
        std::ranges::find_if(all, [&](const Record& each) { return !each.data.empty() && each.data[0].text == name; });
    return found == all.end() ? nullptr : &*found;
}

} // namespace

const Record& Record::operator[](std::string_view child) const {
    static const Record nothing;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? nothing : *found;
}

template <class T>
std::vector<T> Record::array() const {
    std::vector<T> numbers;
    for (const Datum& item : items_of(*this)) {
        numbers.push_back(std::integral<T> ? static_cast<T>(item.integer) : static_cast<T>(item.number));
    }
    return numbers;
}

template std::vector<double> Record::array() const;
template std::vector<std::int64_t> Record::array() const;

std::vector<std::uint32_t> Record::bits() const {
    std::vector<std::uint32_t> patterns;
    for (const Datum& item : items_of(*this)) {
        // Older text files write the floats themselves.
        const bool is_float = data[0].array == '*' && static_cast<double>(item.integer) != item.number;
        patterns.push_back(is_float ? std::bit_cast<std::uint32_t>(static_cast<float>(item.number))
                                    : static_cast<std::uint32_t>(item.integer));
    }
    return patterns;
}

std::string Record::label() const {
    // Text files write `Class::name`; binary files write the name first.
    const std::string_view full = data.at(1).text;
    const std::size_t zero = full.find('\0');
    const std::size_t colons = full.find("::");
    return std::string(zero != std::string_view::npos || colons == std::string_view::npos ? full.substr(0, zero)
                                                                                          : full.substr(colons + 2));
}

double Record::number(std::string_view property, double fallback) const {
    const Record* found = property_of(*this, property);
    return found == nullptr || found->data.size() < 5 ? fallback : found->data[4].number;
}

Vec3 Record::vector(std::string_view property, const Vec3& fallback) const {
    const Record* found = property_of(*this, property);
    return found == nullptr || found->data.size() < 7
               ? fallback
               : Vec3(found->data[4].number, found->data[5].number, found->data[6].number);
}

std::string_view Record::text(std::string_view property) const {
    const Record* found = property_of(*this, property);
    return found == nullptr || found->data.size() < 5 ? "" : found->data[4].text;
}

Document::Document(std::string_view bytes) : is_binary(bytes.starts_with("Kaydara FBX Binary")) {
    if (std::string_view rest = bytes; !is_binary) {
        root.children = read_text(rest);
    } else {
        take(rest, 23);
        const bool wide = take<std::uint32_t>(rest) >= 7500;
        root.children = wide ? read_binary<std::uint64_t>(bytes, rest) : read_binary<std::uint32_t>(bytes, rest);
    }
    std::map<std::int64_t, const Record*> objects;
    for (const Record& object : root["Objects"].children) {
        if (object.data.size() >= 3) {
            objects[object.data[0].integer] = &object;
        }
    }
    for (const Record& connection : root["Connections"].children) {
        const std::vector<Datum>& data = connection.data;
        if (data.size() >= 3 && data[0].text.starts_with('O') && objects.contains(data[1].integer)) {
            links_[data[2].integer].push_back({objects[data[1].integer], data.size() > 3 ? data[3].text : ""});
        }
    }
}

std::vector<Document::Link> Document::connected_to(const Record* object, std::string_view name) const {
    const auto found = links_.find(object == nullptr ? 0 : object->data.at(0).integer);
    std::vector<Link> links = found == links_.end() ? std::vector<Link>() : found->second;
    std::erase_if(links, [&](const Link& link) { return link.object->name != name; });
    return links;
}

} // namespace cairn::fbx
