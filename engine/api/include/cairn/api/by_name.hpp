#pragma once

#include <cairn/world/world.hpp>

// All that Lua can do, for C++ that knows things only by their names: `position` or `look_at` of an entity,
// `Body.velocity` or `Body.apply_impulse` of one of its parts, and with no entity, `input.down` under `cairn.`.
namespace cairn {

/// A property or a field.
Result<Value> get(World& world, Entity entity, std::string_view name);
Status set(World& world, Entity entity, std::string_view name, Value value);

/// A function or a method. Those of a Lua part give nothing back.
Result<Value> call(World& world, Entity entity, std::string_view name, List arguments = {});

/// Fails if the code that is running may not call the function on that entity, or with none on the world.
Status check_call(const World& world, Entity entity, const Function& function);

} // namespace cairn
