#pragma once

#include <cairn/schema/type.hpp>

namespace cairn {

/// Whether there are values on the way to a conformed `goal`. Of a record, only the fields that it names count.
Status check_blendable(const Type& type, const Value& goal);

/// Between two conformed values, and within the type's range. A record's other fields are as in `present`.
Value blend(const Type& type, const Value& from, const Value& to, double along, const Value& present);

} // namespace cairn
