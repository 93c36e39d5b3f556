#pragma once

#include <cairn/schema/type.hpp>

#include <functional>

namespace cairn {

/// Takes a value through a patch, which has changed what it starts as from `old` to `fresh`. Where play left `saved` as
/// it started, it gets the new value. Maps are patched key by key, and so are lists of one length that hold maps.
Value patched(const Value& old, const Value& saved, const Value& fresh);

/// Calls `visit` on the value and on everything in it, keys included.
void each_value(Value& value, const std::function<void(Value&)>& visit);

/// Whether it is an entity, or has a member at any depth that is one.
bool may_name_entity(const Type& type);

} // namespace cairn
