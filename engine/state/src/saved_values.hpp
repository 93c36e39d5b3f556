// What becomes of a saved value that its field would refuse from a script.
#pragma once

#include <cairn/schema/type.hpp>

namespace cairn {

/// Removes the keys, at any depth, that the structs in the type no longer have.
void drop_unknown_keys(const Type& type, Value& value);

/// Like `conform`, but it takes any number, vector or colour as it is. A game's own C++ can write those unchecked, and
/// a load must go on from them.
Status conform_shape(const Type& type, Value& value, const EntityLookup& lookup);

} // namespace cairn
