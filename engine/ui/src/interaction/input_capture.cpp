#include "input_capture.hpp"

#include "commands.hpp"
#include "focus.hpp"

namespace cairn::ui {

void InputCapture::remove_from(InputRecord& record) const {
    release_buttons(record, captured);
    record.wheel = wheel ? 0 : record.wheel;
    record.mouse_delta = motion ? Vec2(0) : record.mouse_delta;
    if (text) {
        record.text.clear();
    }
    for (GamepadState& gamepad : left_stick ? record.gamepads : std::span<GamepadState>()) {
        gamepad.axes[std::to_underlying(GamepadAxis::left_x)] = 0;
        gamepad.axes[std::to_underlying(GamepadAxis::left_y)] = 0;
    }
}

InputCapture capture_input(World& world, Side side, const InputRecord& record) {
    const AccessScope scope(world, access_of(side));
    const UiSystem& ui = ui_system_of(world);
    const Interaction& state = ui.state(side);
    const SpecialButtons& special = special_buttons();
    const bool is_modal = static_cast<bool>(active_modal(world, side));

    InputCapture capture{.held = held_buttons(record, state.held)};
    capture.pressed = capture.held & ~state.held;
    const bool can_hit = side == Side::shared || ui.local_widget_count > 0;
    if (can_hit && ((capture.pressed & special.mouse_buttons).any() || record.wheel != 0)) {
        const Hit hit = pointer_hit(world, record);
        const bool is_own = hit.widget ? hit.widget->entity().side() == side : is_modal;
        capture.hit = is_own ? hit : Hit();
    }

    ButtonMask wanted;
    capture.motion = is_modal || state.dragged || state.listening;
    capture.wheel = capture.motion || capture.hit.is_blocked;
    if (capture.wheel) {
        wanted |= special.mouse_buttons;
    }
    // A local Modal with no control still keeps the keys from a shared control under it.
    const Side focus_side = is_modal && !state.focus ? Side::shared : side;
    const bool typing = focused_text_field(world, focus_side) != nullptr;
    capture.text = side == Side::shared || typing || state.listening;
    if (ui.state(focus_side).focus) {
        capture.left_stick = true;
        wanted |= focus_buttons(typing);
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
