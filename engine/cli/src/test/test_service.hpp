#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The second argument of `test`.
struct TestSetUp {
    double seed = 0;
    std::optional<Vec2> size;
    std::string replay;
    bool unchecked = false;

    bool operator==(const TestSetUp&) const = default;
    static const Record& schema();
};

/// What a test file has declared, is holding down, and has asked of the runner. A service of the test's world.
struct TestHands {
    std::vector<std::pair<std::string, TestSetUp>> declared;
    /// For the next tick.
    InputRecord input;
    /// The control and the gamepad that stand for each name that is held.
    std::map<std::string, std::pair<Control, int>> held;
    std::int64_t ticks_wanted = 0;
    std::string screenshot_wanted;
};

/// Adds the service, and the functions that lua/cairn/testing.lua calls.
void add_test_hands(World& world);

} // namespace cairn
