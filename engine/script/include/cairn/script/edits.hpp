#pragma once

#include <cairn/world/world.hpp>

// Changes made by hand between ticks, as values that a recording can hold.
namespace cairn {

Value edit_field(Entity entity, const PartStore& part, const std::string& field, Value value);
/// Sets a property of the entity, or with no entity one under `cairn.`.
Value edit_property(Entity entity, const std::string& name, Value value);
/// Calls a method of the entity.
Value edit_call(Entity entity, const std::string& method, List arguments);
/// The line knows the entity as `it`.
Value edit_by_lua(const std::string& line, Entity entity);
Value edit_by_loading(const std::string& slot);
/// Takes back a `cairn.quit`.
Value edit_by_going_on();

struct EditOutcome {
    /// A refused edit ends no game.
    bool refused = false;
    /// Why, or what a line of Lua gave.
    std::string text;
};

/// For untrusted data. It fails only if the game does, in what follows from the edit.
Result<EditOutcome> apply_edit(World& world, const Value& edit);

} // namespace cairn
