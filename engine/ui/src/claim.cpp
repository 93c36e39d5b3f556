#include "claim.hpp"

#include "commands.hpp"
#include "focus.hpp"

namespace cairn::ui {

void Claim::remove_from(InputRecord& record) const {
    let_go(record, taken);
    record.wheel = wheel ? 0 : record.wheel;
    record.mouse_delta = motion ? Vec2(0) : record.mouse_delta;
    record.text.clear();
    for (GamepadState& gamepad : left_stick ? record.gamepads : std::span<GamepadState>()) {
        gamepad.axes[std::to_underlying(GamepadAxis::left_x)] = 0;
        gamepad.axes[std::to_underlying(GamepadAxis::left_y)] = 0;
    }
}

Claim claim_input(World& world, const InputRecord& record) {
    const Interaction& state = interface_of(world).state;
    const KnownSwitches& known = known_switches();
    const bool is_modal = static_cast<bool>(top_modal(world));

    Claim claim{.held = switches_of(record, state.held)};
    claim.pressed = claim.held & ~state.held;
    if ((claim.pressed & known.mouse_buttons).any() || record.wheel != 0) {
        claim.hit = pointer_hit(world, record);
    }

    Switches wanted;
    claim.motion = is_modal || state.dragged || state.listening;
    claim.wheel = claim.motion || claim.hit.is_blocked;
    if (claim.wheel) {
        wanted |= known.mouse_buttons;
    }
    if (state.focus) {
        claim.left_stick = true;
        wanted |= focus_switches(typed_field(world) != nullptr);
        // In a menu it is the game's, for going back. Elsewhere it gives up the focus.
        wanted |= is_modal ? Switches() : known.escape;
    }
    if (state.listening) {
        wanted.set();
    }
    claim.taken = (state.taken & claim.held) | (claim.pressed & wanted);
    return claim;
}

Hit pointer_hit(World& world, const InputRecord& record) {
    return holds_pointer(world) ? Hit() : hit_test(shown_trees(world, record.viewport), record.mouse_position);
}

} // namespace cairn::ui
