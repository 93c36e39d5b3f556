#pragma once

#include "world_fixture.hpp"

#include <cairn/input/input_queue.hpp>
#include <cairn/ui/painting.hpp>
#include <cairn/ui/ui.hpp>
#include <cairn/ui/widgets.hpp>
#include <cairn/visuals/visuals.hpp>

namespace cairn::ui {

/// Records the messages that it receives.
struct MessageLog {
    std::string received;

    static const Record& schema();
    static std::vector<Function> methods();
};

/// A world with an interface in a picture of 800 x 600, and simulated input.
///
/// Digits in IBM Plex Sans are all 0.6 em wide, on rows 1.3 em apart: 12 and 26 pixels at size 20.
class UiTest : public WorldFixture {
protected:
    UiTest();

    void step(int ticks = 1);
    /// Each of these lasts a tick.
    void hold(const std::string& control, bool down = true);
    void move_to(Vec2 position);
    void type(const std::string& text);
    /// Presses and releases each in turn, or for `left_ctrl+a`, the two together.
    void tap(std::string_view controls);
    void click(Vec2 position);
    void click(const std::string& name);

    Entity named(const std::string& name) const { return world.entities.find(name); }
    template <class Part>
    Part& get(const std::string& name) {
        return part<Part>(named(name));
    }
    /// As `x y width height`, or `hidden`.
    std::string rect(const std::string& name);
    std::vector<DrawItem> painted();

    /// Calls a function or reads a property of `cairn`. Giving a property a value sets it.
    Result<Value> call(std::string_view name, List arguments = {});
    /// The name of the entity that has the focus.
    std::string focus();
    /// The messages that the MessageLogs have recorded since the last call.
    std::string received();
    bool game_has(const std::string& control) const { return ok(world.input.read(control, {})).down; }

    InputQueue queue;
};

} // namespace cairn::ui
