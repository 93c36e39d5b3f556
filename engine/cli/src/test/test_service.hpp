#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The options that Lua's `test` takes as its second argument.
struct TestSetUp {
    double seed = 0;
    std::optional<Vec2> size;
    std::string replay;
    bool unchecked = false;

    bool operator==(const TestSetUp&) const = default;
    static const Record& schema();
};

/// The argument of `test.go_online`.
struct TestLink {
    int players = 2;
    double lag = 0;
    double jitter = 0;
    double loss = 0;

    static const Record& schema();
};

struct DeclaredTest {
    std::string name;
    TestSetUp set_up;
};

/// A service of the test's world: the tests that a file has declared, the input that it holds, and its requests to the
/// runner.
struct TestService {
    std::vector<DeclaredTest> declared;
    /// The input of the next tick.
    InputRecord input;
    /// For each action that is held, with its player or zero, the control and the gamepad that are pressed for it.
    std::map<std::pair<std::string, int>, std::pair<Control, int>> held;
    /// The other machines of an online test.
    std::vector<World*> guests;
    std::optional<TestLink> requested_link;
    std::int64_t requested_ticks = 0;
    std::string requested_screenshot;
};

/// Adds the service, and the functions that lua/cairn/tools/testing.lua calls.
void add_test_service(World& world);

} // namespace cairn
