#include "switches.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

constexpr int first_mouse_button = 256;
constexpr int first_gamepad = first_mouse_button + 8;
constexpr int gamepad_buttons = 16;
constexpr int gamepad_axes = 6;
constexpr int per_gamepad = gamepad_buttons + 2 * gamepad_axes;
static_assert(Switches().size() == first_gamepad + max_gamepads * per_gamepad);

constexpr float pushed_from = 0.5F;
constexpr float pushed_until = 0.4F;

/// -1 for motion and the wheel, which cannot be held.
int index_of(Control control, bool negative = false, int gamepad = 0) {
    using enum Control::Kind;
    switch (control.kind) {
    case key:
        return control.code;
    case mouse_button:
        return first_mouse_button + control.code;
    case gamepad_button:
        return first_gamepad + gamepad * per_gamepad + control.code;
    case gamepad_axis:
        return first_gamepad + gamepad * per_gamepad + gamepad_buttons + 2 * control.code + (negative ? 1 : 0);
    default:
        return -1;
    }
}

Switches on_every_gamepad(Control control, bool negative) {
    Switches switches;
    for (int gamepad = 0; gamepad < max_gamepads; ++gamepad) {
        if (const int index = index_of(control, negative, gamepad); index >= 0) {
            switches.set(index);
        }
    }
    return switches;
}

/// Calls `visit(bits, first)` for each of a record's sets of buttons, with the index of its first switch.
void each_button_set(auto& record, const auto& visit) {
    visit(record.keys, 0);
    visit(record.mouse_buttons, first_mouse_button);
    for (int gamepad = 0; gamepad < max_gamepads; ++gamepad) {
        if (record.gamepads[gamepad].connected) {
            visit(record.gamepads[gamepad].buttons, first_gamepad + gamepad * per_gamepad);
        }
    }
}

/// Calls `visit(value, crosswise, forwards, backwards)` for each axis, with the value of its stick's other one and the
/// indices of its two switches.
void each_axis(auto& record, const auto& visit) {
    for (int gamepad = 0; gamepad < max_gamepads; ++gamepad) {
        for (int axis = 0; record.gamepads[gamepad].connected && axis < gamepad_axes; ++axis) {
            const int forwards = index_of({Control::Kind::gamepad_axis, axis}, false, gamepad);
            auto& axes = record.gamepads[gamepad].axes;
            const bool is_stick = axis < static_cast<int>(GamepadAxis::left_trigger);
            visit(axes[axis], is_stick ? axes[axis ^ 1] : 0, forwards, forwards + 1);
        }
    }
}

} // namespace

Switches switches_of(const InputRecord& record, const Switches& before) {
    Switches held;
    each_button_set(record, [&](const auto& bits, int first) {
        for (std::size_t code = 0, end = bits.any() ? bits.size() : 0; code < end; ++code) {
            held[first + code] = bits[code];
        }
    });
    each_axis(record, [&](float value, float crosswise, int forwards, int backwards) {
        // A stick that is pushed askew counts only the way that it mostly goes.
        const float threshold = std::max(pushed_from, std::abs(crosswise));
        held[forwards] = value >= (before[forwards] ? pushed_until : threshold);
        held[backwards] = -value >= (before[backwards] ? pushed_until : threshold);
    });
    return held;
}

void let_go(InputRecord& record, const Switches& switches) {
    if (switches.none()) {
        return;
    }
    each_button_set(record, [&](auto& bits, int first) {
        for (std::size_t code = 0; code < bits.size(); ++code) {
            bits[code] = bits[code] && !switches[first + code];
        }
    });
    each_axis(record, [&](float& value, float /*crosswise*/, int forwards, int backwards) {
        value = switches[value > 0 ? forwards : backwards] ? 0 : value;
    });
}

Switches switches_named(std::string_view names) {
    Switches switches;
    for (const auto word : std::views::split(names, ' ')) {
        const std::string_view name(word);
        const bool negative = name.starts_with('-');
        switches |= on_every_gamepad(controls_by_name().find(name.substr(negative ? 1 : 0))->second, negative);
    }
    return switches;
}

std::optional<std::string> first_name(const Switches& switches) {
    if (switches.none()) {
        return std::nullopt;
    }
    for (const auto& [name, control] : controls_by_name()) {
        for (const bool negative : {false, true}) {
            if ((switches & on_every_gamepad(control, negative)).any()) {
                return negative ? "-" + name : name;
            }
        }
    }
    return std::nullopt;
}

const Switches& keyboard_switches() {
    static const Switches keys = ~Switches() >> (Switches().size() - first_mouse_button);
    return keys;
}

} // namespace cairn::ui
