#include "input_capture.hpp"

#include "commands.hpp"
#include "focus.hpp"

namespace cairn::ui {

void InputCapture::remove_from(InputRecord& record) const {
    release_buttons(record, captured);
    record.wheel = wheel ? 0 : record.wheel;
    record.mouse_delta = motion ? Vec2(0) : record.mouse_delta;
    record.text.clear();
    for (GamepadState& gamepad : left_stick ? record.gamepads : std::span<GamepadState>()) {
        gamepad.axes[std::to_underlying(GamepadAxis::left_x)] = 0;
        gamepad.axes[std::to_underlying(GamepadAxis::left_y)] = 0;
    }
}

InputCapture capture_input(World& world, const InputRecord& record) {
    const Interaction& state = ui_system_of(world).state;
    const SpecialButtons& special = special_buttons();
    const bool is_modal = static_cast<bool>(top_modal(world));

    InputCapture capture{.held = held_buttons(record, state.held)};
    capture.pressed = capture.held & ~state.held;
    if ((capture.pressed & special.mouse_buttons).any() || record.wheel != 0) {
        capture.hit = pointer_hit(world, record);
    }

    ButtonMask wanted;
    capture.motion = is_modal || state.dragged || state.listening;
    capture.wheel = capture.motion || capture.hit.is_blocked;
    if (capture.wheel) {
        wanted |= special.mouse_buttons;
    }
    if (state.focus) {
        capture.left_stick = true;
        wanted |= focus_buttons(focused_text_field(world) != nullptr);
        // While a Modal is shown, Escape goes to the game, for going back. Otherwise it clears the focus.
        wanted |= is_modal ? ButtonMask() : special.escape;
    }
    if (state.listening) {
        wanted.set();
    }
    capture.captured = (state.captured & capture.held) | (capture.pressed & wanted);
    return capture;
}

Hit pointer_hit(World& world, const InputRecord& record) {
    return is_pointer_captured(world) ? Hit() : hit_test(shown_trees(world, record.viewport), record.mouse_position);
}

} // namespace cairn::ui
