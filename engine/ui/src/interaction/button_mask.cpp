#include "button_mask.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

constexpr int first_mouse_button = 256;
constexpr int first_gamepad = first_mouse_button + 8;
constexpr int gamepad_buttons = 16;
constexpr int gamepad_axes = 6;
constexpr int per_gamepad = gamepad_buttons + 2 * gamepad_axes;
static_assert(ButtonMask().size() == first_gamepad + max_gamepads * per_gamepad);

constexpr float press_threshold = 0.5F;
constexpr float release_threshold = 0.4F;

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

ButtonMask on_every_gamepad(Control control, bool negative) {
    ButtonMask mask;
    for (int gamepad = 0; gamepad < max_gamepads; ++gamepad) {
        if (const int index = index_of(control, negative, gamepad); index >= 0) {
            mask.set(index);
        }
    }
    return mask;
}

/// Calls `visit(bits, first)` for each of a record's sets of buttons, with the index of its first bit in a mask.
void each_button_set(auto& record, const auto& visit) {
    visit(record.keys, 0);
    visit(record.mouse_buttons, first_mouse_button);
    for (int gamepad = 0; gamepad < max_gamepads; ++gamepad) {
        if (record.gamepads[gamepad].connected) {
            visit(record.gamepads[gamepad].buttons, first_gamepad + gamepad * per_gamepad);
        }
    }
}

/// Calls `visit(value, other_axis, positive_bit, negative_bit)` for each gamepad axis. `other_axis` is the value of the
/// same stick's other axis.
void each_axis(auto& record, const auto& visit) {
    for (int gamepad = 0; gamepad < max_gamepads; ++gamepad) {
        for (int axis = 0; record.gamepads[gamepad].connected && axis < gamepad_axes; ++axis) {
            const int positive_bit = index_of({Control::Kind::gamepad_axis, axis}, false, gamepad);
            auto& axes = record.gamepads[gamepad].axes;
            const bool is_stick = axis < static_cast<int>(GamepadAxis::left_trigger);
            visit(axes[axis], is_stick ? axes[axis ^ 1] : 0, positive_bit, positive_bit + 1);
        }
    }
}

} // namespace

ButtonMask held_buttons(const InputRecord& record, const ButtonMask& before) {
    ButtonMask held;
    each_button_set(record, [&](const auto& bits, int first) {
        for (std::size_t code = 0, end = bits.any() ? bits.size() : 0; code < end; ++code) {
            held[first + code] = bits[code];
        }
    });
    each_axis(record, [&](float value, float other_axis, int positive_bit, int negative_bit) {
        // A stick that is pushed diagonally counts only along its dominant axis.
        const float threshold = std::max(press_threshold, std::abs(other_axis));
        held[positive_bit] = value >= (before[positive_bit] ? release_threshold : threshold);
        held[negative_bit] = -value >= (before[negative_bit] ? release_threshold : threshold);
    });
    return held;
}

void release_buttons(InputRecord& record, const ButtonMask& mask) {
    if (mask.none()) {
        return;
    }
    each_button_set(record, [&](auto& bits, int first) {
        for (std::size_t code = 0; code < bits.size(); ++code) {
            bits[code] = bits[code] && !mask[first + code];
        }
    });
    each_axis(record, [&](float& value, float /*other_axis*/, int positive_bit, int negative_bit) {
        value = mask[value > 0 ? positive_bit : negative_bit] ? 0 : value;
    });
}

ButtonMask buttons_named(std::string_view names) {
    ButtonMask mask;
    for (const auto word : std::views::split(names, ' ')) {
        const std::string_view name(word);
        const bool negative = name.starts_with('-');
        mask |= on_every_gamepad(controls_by_name().find(name.substr(negative ? 1 : 0))->second, negative);
    }
    return mask;
}

std::optional<std::string> first_button_name(const ButtonMask& mask) {
    if (mask.none()) {
        return std::nullopt;
    }
    for (const auto& [name, control] : controls_by_name()) {
        for (const bool negative : {false, true}) {
            if ((mask & on_every_gamepad(control, negative)).any()) {
                return negative ? "-" + name : name;
            }
        }
    }
    return std::nullopt;
}

const ButtonMask& keyboard_buttons() {
    static const ButtonMask keys = ~ButtonMask() >> (ButtonMask().size() - first_mouse_button);
    return keys;
}

} // namespace cairn::ui
