#include "commands.hpp"

#include <utility>

namespace cairn::ui {
namespace {

/// Those of the commands from `select_all` on.
constexpr std::string_view shortcut_letters = "acx";

using Table = std::array<Switches, command_count - shortcut_letters.size()>;

Table make_table(bool typing) {
    const auto for_typing = [&](std::string_view names) { return typing ? switches_named(names) : Switches(); };
    return {
        switches_named("up gamepad_up gamepad_left_y"),
        switches_named("down gamepad_down -gamepad_left_y"),
        switches_named("left gamepad_left -gamepad_left_x"),
        switches_named("right gamepad_right gamepad_left_x"),
        switches_named("tab"),
        switches_named(typing ? "enter keypad_enter gamepad_south" : "enter keypad_enter gamepad_south space"),
        for_typing("backspace"),
        for_typing("delete"),
        for_typing("home"),
        for_typing("end"),
    };
}

Switches all_taken(bool typing) {
    // Function keys type nothing, so they stay the game's.
    Switches all =
        typing ? keyboard_switches() & ~switches_named("escape f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12") : Switches();
    for (const Switches& switches : make_table(typing)) {
        all |= switches;
    }
    return all;
}

} // namespace

Switches switches_for(Command command, bool typing, const KeyboardLayout& layout) {
    if (command >= Command::select_all) {
        const char letter = shortcut_letters[std::to_underlying(command) - std::to_underlying(Command::select_all)];
        return Switches().set(shortcut_key(layout, letter), typing);
    }
    static const std::array tables{make_table(false), make_table(true)};
    return tables[typing ? 1 : 0][std::to_underlying(command)];
}

const Switches& focus_switches(bool typing) {
    static const std::array all{all_taken(false), all_taken(true)};
    return all[typing ? 1 : 0];
}

const KnownSwitches& known_switches() {
    static const KnownSwitches known;
    return known;
}

} // namespace cairn::ui
