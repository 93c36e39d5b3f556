#pragma once

#include <cairn/schema/value.hpp>

namespace cairn {

/// Reads JSON, allowing comments and trailing commas. Every value remembers `file` and its line.
Result<Value> parse_json(std::string_view text, std::string_view file);

/// The same for a format that is not Cairn's own: of two members with one key, the later counts.
Result<Value> parse_external_json(std::string_view text);

/// Reads one of Cairn's stored formats: an object whose `version`, 1 if left out, is at most `newest_version`.
/// The version is taken out of the result.
Result<Value> parse_document(std::string_view text, std::string_view file, int newest_version);

/// Indented JSON for a value made of booleans, numbers, strings, vectors, lists and maps with string keys.
std::string to_json(const Value& value);

/// The same on one line, with no line ending.
std::string to_json_line(const Value& value);

} // namespace cairn
