#include <cairn/input/controls.hpp>

#include <ranges>

namespace cairn {

const std::map<std::string, Control, std::less<>>& controls_by_name() {
    static const auto controls = [] {
        std::map<std::string, Control, std::less<>> named;
        const auto add_run = [&](Control::Kind kind, int code, std::string_view prefix, std::string_view names) {
            for (const auto name : std::views::split(names, ' ')) {
                named[std::string(prefix).append(std::string_view(name))] = {kind, code++};
            }
        };
        using enum Control::Kind;
        // The numbers are from the keyboard page of the USB HID usage tables.
        add_run(key, 4, "", "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0");
        add_run(key, 40, "", "enter escape backspace tab space minus equals left_bracket right_bracket backslash");
        add_run(key, 51, "", "semicolon apostrophe grave comma period slash caps_lock");
        add_run(key, 58, "f", "1 2 3 4 5 6 7 8 9 10 11 12");
        add_run(key, 70, "", "print_screen scroll_lock pause insert home page_up delete end page_down");
        add_run(key, 79, "", "right left down up num_lock");
        add_run(key, 84, "keypad_", "divide multiply minus plus enter 1 2 3 4 5 6 7 8 9 0 period");
        add_run(key, 224, "left_", "ctrl shift alt super");
        add_run(key, 228, "right_", "ctrl shift alt super");
        add_run(mouse_button, 0, "mouse_", "left middle right back forward");
        add_run(mouse_motion, 0, "mouse_delta_", "x y");
        add_run(wheel, 0, "mouse_", "wheel");
        add_run(gamepad_button, 0, "gamepad_",
                "south east west north back guide start left_stick right_stick left_shoulder right_shoulder "
                "up down left right");
        add_run(gamepad_axis, 0, "gamepad_", "left_x left_y right_x right_y left_trigger right_trigger");
        return named;
    }();
    return controls;
}

} // namespace cairn
