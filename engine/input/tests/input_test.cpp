#include "support.hpp"

#include <cairn/input/input.hpp>
#include <cairn/input/input_queue.hpp>

namespace cairn {
namespace {

class InputTest : public testing::Test {
protected:
    void set(const std::string& control, bool down, int gamepad = 0) {
        queue.push(input_event::Button{controls_by_name().at(control), down, gamepad});
    }
    void step() { input.advance(queue.next_tick()); }
    Input::Reading read(const std::string& name, std::optional<int> player = {}) {
        return ok(input.read(name, player));
    }

    /// Over some ticks: `P` for a press, `R` for a release, `=` for held and `.` for up.
    std::string history(const std::string& name, int ticks) {
        std::string marks;
        for (int tick = 0; tick < ticks; ++tick) {
            step();
            marks += ".PR="[(read(name).down ? 1 : 0) + (read(name).was_down ? 2 : 0)];
        }
        return marks;
    }

    InputQueue queue;
    Input input;
};

TEST_F(InputTest, EachPressAndReleaseOfOneFrameReachesItsOwnTick) {
    for (const bool down : {true, false, true, false, true}) {
        set("space", down);
    }
    EXPECT_EQ(history("space", 7), "PRPRP==");
}

TEST_F(InputTest, APressComesWithTheModifierThatWasHeldForIt) {
    for (const char* pressed : {"x", "mouse_left"}) {
        set("right_ctrl", true);
        step();
        set(pressed, true);
        set("right_ctrl", false);
        step();
        EXPECT_TRUE(read(pressed).down && read("right_ctrl").down) << pressed;
        step();
        EXPECT_FALSE(read("right_ctrl").down) << pressed;
    }
}

TEST_F(InputTest, LosingFocusReleasesWhatWasPressedJustBefore) {
    set("mouse_left", true);
    queue.push(input_event::FocusLost());
    EXPECT_EQ(history("mouse_left", 3), "PR.");
}

TEST_F(InputTest, AClickComesWithItsPlaceAndMotionCountsOnce) {
    queue.push(input_event::MouseMotion{{10, 10}, {1, 2}});
    set("mouse_left", true);
    queue.push(input_event::MouseMotion{{50, 50}, {40, 40}});
    EXPECT_EQ(queue.pending().mouse_delta, Vec2(41, 42));
    step();
    EXPECT_TRUE(read("mouse_left").down);
    EXPECT_EQ(input.records.current.mouse_position, Vec2(10, 10));
    EXPECT_EQ(read("mouse_delta_y").value, 2);
    step();
    EXPECT_EQ(read("mouse_delta_y").value, 40);
    step();
    EXPECT_EQ(read("mouse_delta_y").value, 0);
}

TEST_F(InputTest, TextCountsOnceAndAPressAfterItWaitsForTheNextTick) {
    queue.push(input_event::Text{"a"});
    queue.push(input_event::Text{"b"});
    set("backspace", true);
    EXPECT_EQ(history("backspace", 1), ".");
    EXPECT_EQ(input.records.current.text, "ab");
    EXPECT_EQ(history("backspace", 1), "P");
    EXPECT_EQ(input.records.current.text, "");
}

TEST_F(InputTest, AnActionIsHeldWhileAnyOfItsControlsIs) {
    ok(input.configure({.actions = {{"jump", {"space", "w"}}, {"zoom_out", {"-mouse_wheel"}}}}));
    set("space", true);
    EXPECT_EQ(history("jump", 1), "P");
    set("w", true);
    set("space", false);
    EXPECT_EQ(history("jump", 1), "=");
    set("w", false);
    EXPECT_EQ(history("jump", 2), "R.");
    for (int notch = 0; notch < 2; ++notch) {
        queue.push(input_event::Wheel{-1});
        EXPECT_EQ(history("zoom_out", 1), "P");
    }
}

TEST_F(InputTest, AnAxisAddsKeysAndASticksTravelBeyondItsDeadZone) {
    ok(input.configure({.axes = {{"steer", {"d", "-a", "gamepad_left_x"}}}, .dead_zone = 0.25}));
    queue.push(input_event::GamepadConnection{true});
    const auto steer_with_stick_at = [&](float position) {
        queue.push(input_event::Axis{GamepadAxis::left_x, position});
        step();
        return read("steer").value;
    };
    EXPECT_EQ(steer_with_stick_at(0.2F), 0);
    EXPECT_EQ(steer_with_stick_at(-0.625F), -0.5);
    set("a", true);
    EXPECT_EQ(steer_with_stick_at(-0.625F), -1);
    EXPECT_EQ(steer_with_stick_at(0.625F), -0.5);
}

TEST_F(InputTest, EachPlayerHasOnlyTheirOwnDevicesAndBindings) {
    ok(input.configure({
        .actions = {{"jump", {"space", "gamepad_south"}}},
        .players = {{.devices = {"keyboard"}},
                    {.devices = {"keyboard"}, .actions = {{"jump", {"enter"}}}},
                    {.devices = {"gamepad2"}}},
    }));
    const auto jumpers_with = [&](const std::string& control, int gamepad) {
        set(control, true, gamepad);
        step();
        std::string who = read("jump").down ? "any" : "none";
        for (int player = 1; player <= 3; ++player) {
            who += read("jump", player).down ? fmt(" {}", player) : "";
        }
        set(control, false, gamepad);
        return who;
    };
    EXPECT_FALSE(ok(input.connected(3)));
    queue.push(input_event::GamepadConnection{true, 1});
    EXPECT_EQ(jumpers_with("space", 0), "any 1");
    EXPECT_EQ(jumpers_with("enter", 0), "any 2");
    EXPECT_EQ(jumpers_with("gamepad_south", 1), "any 3");
    EXPECT_TRUE(ok(input.connected(3)));
    EXPECT_EQ(error_of(input.read("jump", 4)), "there is no player 4: they are numbered 1 to 3");
    EXPECT_TRUE(contains(error_of(input.read("jmup", {})), "did you mean 'jump'?"));
}

} // namespace
} // namespace cairn
