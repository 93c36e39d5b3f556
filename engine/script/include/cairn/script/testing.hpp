#pragma once

#include <cairn/world/world.hpp>

// The Lua side of `cairn test`. The world must have been given the runner's `runtime.` functions.
namespace cairn {

/// Prepares to run the top level of a test file or, after that, one of the tests that it declared, counted from 1.
Status begin_test(World& world, const std::string& file, std::optional<int> number);

/// Runs the test until it yields, and returns whether it has ended. A `problem` is raised where it last yielded.
Result<bool> resume_test(World& world, const std::optional<std::string>& problem);

/// The size of the Lua heap, garbage included. This also works outside `cairn test`.
std::size_t script_bytes(World& world);
/// Collects all of Lua's garbage, and returns the size of the heap. Call it between ticks, also outside `cairn test`.
std::size_t reachable_script_bytes(World& world);

} // namespace cairn
