#pragma once

#include <cairn/core/bytes.hpp>
#include <cairn/schema/value.hpp>

// Values as bytes, for saves and recordings. Later versions must read these, so the layout can only be added to.
namespace cairn {

/// Exact, in one to nine bytes: least for whole numbers, gamepads' fractions and floats.
void put_number(ByteWriter& out, double number);
double get_number(ByteReader& in);

/// A `ScriptObject` is written as nil.
void put_value(ByteWriter& out, const Value& value);
Value get_value(ByteReader& in);
/// The bytes of the next value, which is not built.
std::string_view take_value(ByteReader& in);

/// The first byte of a value.
enum class ValueTag : std::uint8_t { nil, no, yes, number, text, vec3, quat, entity, list, map };

/// The first thing in the value that is not data, or null.
const ScriptObject* find_script_object(const Value& value);

} // namespace cairn
