#pragma once

#include <cairn/core/error.hpp>
#include <cairn/schema/field_id.hpp>

#include <optional>

namespace cairn {

/// The field that is being assigned, in a part's `changed`. Empty anywhere else.
using AssignedField = std::optional<FieldId>;

/// Adds a member's field name to an error, unless that field is being assigned: its setter then adds the name.
template <auto Member>
std::unexpected<Error> field_error(Error error, AssignedField assigned) {
    if (assigned && assigned->is<Member>()) {
        return std::unexpected(std::move(error));
    }
    return in_field(std::move(error), FieldId::of<Member>().name());
}

/// An instance of `field_error`, for a field that is chosen at run time.
using FieldErrorFunction = std::unexpected<Error> (*)(Error, AssignedField);

} // namespace cairn
