#pragma once

#include <cairn/world/world.hpp>

// The Lua side of `cairn test`. The world must have been given the runner's `runtime.` functions.
namespace cairn {

/// Readies the top level of a test file, or then one of the tests that it has declared, counted from 1.
Status begin_test(World& world, const std::string& file, std::optional<int> number);

/// Runs it until it waits for the runner, and gives whether it has ended. A `problem` is raised where it waited.
Result<bool> resume_test(World& world, const std::optional<std::string>& problem);

/// What Lua holds in any world, garbage included.
std::size_t script_bytes(World& world);
/// Between the ticks of any world: collects all of Lua's garbage, and gives the bytes that are left.
std::size_t live_script_bytes(World& world);

} // namespace cairn
