#pragma once

#include <cairn/input/controls.hpp>
#include <cairn/schema/codec.hpp>

namespace cairn {

/// One tick's input as data that a game can store, edit and send.
struct InputState {
    std::map<std::string, double> controls;
    std::vector<std::map<std::string, double>> gamepads;
    Vec2 mouse_position{0};
    std::string text;

    static const Record& schema();
};

InputState to_state(const InputRecord& record);

/// The picture's size and scale are those of `picture`.
Result<InputRecord> to_record(const InputState& state, const InputRecord& picture);

/// A button is down at any value but zero. `gamepad` counts from 0, and is plugged in by this.
void set_control(InputRecord& record, Control control, int gamepad, double value);

bool is_on_gamepad(Control control);

} // namespace cairn
