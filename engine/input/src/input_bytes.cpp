#include <cairn/input/input_bytes.hpp>

#include <cairn/input/keyboard.hpp>
#include <cairn/schema/binary.hpp>

#include <cmath>

namespace cairn {
namespace {

/// The bits of the first count, in the order in which their data follows.
enum Change : std::uint16_t {
    keys = 1,
    mouse_buttons = 2,
    pointer = 4,
    motion = 8,
    wheel = 16,
    gamepads = 32,
    picture = 64,
    text = 128,
    layout = 256,
};

void put_pair(ByteWriter& out, const Vec2& pair) {
    put_number(out, pair.x);
    put_number(out, pair.y);
}

double get_within(ByteReader& in, double least, double most) {
    const double number = get_number(in);
    if (std::isnan(number) || number < least || number > most) {
        in.refuse();
        return least;
    }
    return number;
}

Vec2 get_pair(ByteReader& in, double least = -1e12, double most = 1e12) {
    return {get_within(in, least, most), get_within(in, least, most)};
}

/// A bit for each axis that has changed, then one for the buttons and one for being plugged in.
void put_gamepad(ByteWriter& out, const GamepadState& before, const GamepadState& now) {
    std::bitset<8> changes;
    for (std::size_t axis = 0; axis < now.axes.size(); ++axis) {
        changes[axis] = now.axes[axis] != before.axes[axis];
    }
    changes[6] = now.buttons != before.buttons;
    changes[7] = now.connected;
    out.put(static_cast<std::uint8_t>(changes.to_ulong()));
    for (std::size_t axis = 0; axis < now.axes.size(); ++axis) {
        if (changes[axis]) {
            put_number(out, now.axes[axis]);
        }
    }
    if (changes[6]) {
        out.put_count(now.buttons.to_ulong());
    }
}

void get_gamepad(ByteReader& in, GamepadState& state) {
    const std::bitset<8> changes(in.get<std::uint8_t>());
    for (std::size_t axis = 0; axis < state.axes.size(); ++axis) {
        if (changes[axis]) {
            state.axes[axis] = static_cast<float>(get_within(in, -2, 2));
        }
    }
    if (changes[6]) {
        state.buttons = in.get_count();
    }
    state.connected = changes[7];
}

KeyboardLayout get_layout(ByteReader& in) {
    constexpr std::uint64_t max_keys = 256;
    constexpr std::uint64_t last_character = 0x10FFFF;
    KeyboardLayout characters;
    const std::uint64_t count = in.get_count();
    bool is_valid = count <= max_keys;
    for (std::uint64_t index = 0; index < count && is_valid; ++index) {
        const auto key = in.get<std::uint8_t>();
        const std::uint64_t character = in.get_count();
        is_valid = character <= last_character;
        characters[key] = static_cast<char32_t>(character);
    }
    if (!is_valid) {
        in.refuse();
    }
    return characters;
}

} // namespace

void put_input(ByteWriter& out, const InputRecord& before, const InputRecord& now) {
    ByteWriter data;
    unsigned changes = 0;
    const auto note = [&](Change change, bool differs) {
        changes |= differs ? change : 0;
        return differs;
    };
    if (const auto toggled = now.keys ^ before.keys; note(keys, toggled.any())) {
        data.put_count(toggled.count());
        for (std::size_t key = 0; key < toggled.size(); ++key) {
            if (toggled[key]) {
                data.put(static_cast<std::uint8_t>(key));
            }
        }
    }
    if (note(mouse_buttons, now.mouse_buttons != before.mouse_buttons)) {
        data.put_count(now.mouse_buttons.to_ulong());
    }
    if (note(pointer, now.mouse_position != before.mouse_position)) {
        put_pair(data, now.mouse_position);
    }
    if (note(motion, now.mouse_delta != Vec2(0))) {
        put_pair(data, now.mouse_delta);
    }
    if (note(wheel, now.wheel != 0)) {
        put_number(data, now.wheel);
    }
    if (note(gamepads, now.gamepads != before.gamepads)) {
        std::bitset<max_gamepads> changed;
        for (int pad = 0; pad < max_gamepads; ++pad) {
            changed[pad] = now.gamepads[pad] != before.gamepads[pad];
        }
        data.put_count(changed.to_ulong());
        for (int pad = 0; pad < max_gamepads; ++pad) {
            if (changed[pad]) {
                put_gamepad(data, before.gamepads[pad], now.gamepads[pad]);
            }
        }
    }
    if (note(picture, now.viewport != before.viewport || now.display_scale != before.display_scale)) {
        put_pair(data, now.viewport);
        put_number(data, now.display_scale);
    }
    if (note(text, !now.text.empty())) {
        data.put_all(now.text);
    }
    if (note(layout, now.layout != before.layout)) {
        data.put_count(now.layout.size());
        for (const auto& [key, character] : now.layout) {
            data.put(key);
            data.put_count(character);
        }
    }
    out.put_count(changes);
    out.bytes += data.bytes;
}

InputRecord get_input(ByteReader& in, const InputRecord& before) {
    InputRecord now = without_deltas(before);
    const std::uint64_t changes = in.get_count();
    if ((changes & keys) != 0) {
        for (const char key : in.get_text()) {
            now.keys.flip(static_cast<std::uint8_t>(key));
        }
    }
    if ((changes & mouse_buttons) != 0) {
        now.mouse_buttons = in.get_count();
    }
    if ((changes & pointer) != 0) {
        now.mouse_position = get_pair(in);
    }
    if ((changes & motion) != 0) {
        now.mouse_delta = get_pair(in);
    }
    if ((changes & wheel) != 0) {
        now.wheel = get_within(in, -1e12, 1e12);
    }
    if ((changes & gamepads) != 0) {
        const std::bitset<max_gamepads> changed(in.get_count());
        for (int pad = 0; pad < max_gamepads; ++pad) {
            if (changed[pad]) {
                get_gamepad(in, now.gamepads[pad]);
            }
        }
    }
    if ((changes & picture) != 0) {
        now.viewport = get_pair(in, 1, 65536);
        now.display_scale = get_within(in, 0.01, 100);
    }
    if ((changes & text) != 0) {
        now.text = in.get_text();
    }
    if ((changes & layout) != 0) {
        now.layout = get_layout(in);
    }
    return now;
}

} // namespace cairn
