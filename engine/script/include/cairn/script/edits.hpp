#pragma once

#include <cairn/world/world.hpp>

// Changes that tools such as the inspector make between ticks, encoded as values so that a recording can hold them.
namespace cairn {

Value edit_field(Entity entity, const PartStore& part, const std::string& field, Value value);
/// Sets a property of the entity, or with no entity one under `cairn.`.
Value edit_property(Entity entity, const std::string& name, Value value);
/// Calls a method of the entity.
Value edit_call(Entity entity, const std::string& method, List arguments);
/// Runs a line of Lua, in which `it` is the entity.
Value edit_run_lua(const std::string& line, Entity entity);
Value edit_load_save(const std::string& slot);
/// See `go_online`.
Value edit_go_online(int player, std::string state);
/// Cancels a `cairn.quit`.
Value edit_cancel_quit();

struct EditOutcome {
    /// A refused edit does not end the game.
    bool refused = false;
    /// The reason for a refusal, or the result of a line of Lua.
    std::string text;
};

/// `edit` may be untrusted. This fails only if the game itself fails as a consequence of the edit.
Result<EditOutcome> apply_edit(World& world, const Value& edit);

} // namespace cairn
