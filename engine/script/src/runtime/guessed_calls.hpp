#pragma once

#include <cairn/world/guessed_writes.hpp>

namespace cairn {

/// A hash of what a script writes, for `GuessedWrites`.
std::uint64_t command_of(const Value& written);

/// Runs a setter or a method that shared code calls on a local entity, online. `part` is null for the entity's own.
Result<Value> call_guessed(GuessedWrites& guessed, TweenTarget target, const Function& function,
                           std::span<const Value> arguments, const std::function<Result<Value>()>& call);

} // namespace cairn
