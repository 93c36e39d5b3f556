// The interface's turn at the start of a tick.
#include "actions.hpp"
#include "claim.hpp"
#include "focus.hpp"
#include "measure.hpp"

#include <cairn/core/log.hpp>
#include <cairn/world/warnings.hpp>

namespace cairn {
namespace ui {
namespace {

// In seconds, which are counted in ticks.
constexpr double before_repeating = 0.4;
constexpr double between_repeats = 0.1;
constexpr double between_repeats_in_text = 1.0 / 30;

/// The container whose scroll bar is at the point, looking from `spot` outwards.
std::optional<Spot> scroll_bar_at(Spot spot, Vec2 point) {
    for (; spot.index >= 0; spot.index = spot.item().parent) {
        if (spot.placed().overflow > 0 && scroll_bar_of(spot).contains(point)) {
            return spot;
        }
    }
    return std::nullopt;
}

void follow_pointer(World& world, const InputRecord& record, const Claim& claim, Actions& actions) {
    Interaction& state = interface_of(world).state;
    const Switches& button = known_switches().left_button;
    const std::optional<Spot>& spot = claim.hit.spot;
    if (spot && record.wheel != 0) {
        actions.turn_wheel(*spot, record.wheel);
    }
    if ((claim.pressed & button).any()) {
        if (const auto bar = spot ? scroll_bar_at(*spot, record.mouse_position) : std::nullopt) {
            actions.press(*bar, record.mouse_position);
        } else if (spot && usable_control(world, spot->entity()) != nullptr) {
            actions.press(*spot, record.mouse_position);
        } else if (!top_modal(world)) {
            set_focus(world, {});
        }
    }
    if (const std::optional<Spot> dragged = find_widget(world, state.dragged)) {
        actions.drag(*dragged, record.mouse_position);
    }
    if (state.dragged && (claim.held & button).none()) {
        const Entity released = std::exchange(state.dragged, {});
        if (const Hit hit = pointer_hit(world, record); hit.spot && hit.spot->entity() == released) {
            actions.activate(released);
        }
    }
}

void follow_keys(World& world, const Claim& claim, Actions& actions) {
    Interaction& state = interface_of(world).state;
    const bool typing = typed_field(world) != nullptr;
    const KeyboardLayout& layout = world.input.records.current.layout;
    const auto in_ticks = [&](double seconds) {
        return std::max(1, static_cast<int>(std::lround(seconds / world.tick_length)));
    };
    if (state.repeating) {
        const auto command = static_cast<Command>(std::clamp(*state.repeating, 0, command_count - 1));
        if (!state.focus || (claim.taken & switches_for(command, typing, layout)).none()) {
            state.repeating.reset();
        } else if (--state.ticks_to_repeat <= 0) {
            const bool moves_caret = typing && command > Command::down && command != Command::next;
            state.ticks_to_repeat = in_ticks(moves_caret ? between_repeats_in_text : between_repeats);
            actions.obey(command);
        }
    }
    const Switches pressed = claim.pressed & claim.taken;
    for (int index = 0; pressed.any() && index < command_count; ++index) {
        if (const auto command = static_cast<Command>(index); (pressed & switches_for(command, typing, layout)).any()) {
            actions.obey(command);
            state.repeating = repeats(command) ? std::optional(index) : std::nullopt;
            state.ticks_to_repeat = in_ticks(before_repeating);
        }
    }
    if ((pressed & known_switches().escape).any()) {
        set_focus(world, {});
    }
}

std::optional<std::string> newly_pressed(const InputRecord& record, const Claim& claim) {
    if (record.wheel != 0 && claim.pressed.none()) {
        return record.wheel > 0 ? "mouse_wheel" : "-mouse_wheel";
    }
    return first_name(claim.pressed);
}

/// To the nearest entity that listens for it, from the widget's own upwards.
Status deliver(World& world, const Message& message) {
    const std::string handler = "on_" + message.name;
    for (Entity entity = message.widget; world.entities.alive(entity); entity = world.hierarchy.parent(entity)) {
        const auto listens = [&](const auto& store) { return store->has(entity) && store->handles(handler); };
        if (std::ranges::any_of(world.parts.registered(), listens)) {
            const std::array<Value, 2> arguments{message.value, message.widget};
            return send(world, entity, handler, std::span(arguments).subspan(message.value.is_nil() ? 1 : 0));
        }
    }
    // A game that has not named a message may just read the value.
    if (world.entities.alive(message.widget) &&
        !std::ranges::contains(std::array{"", "click", "change", "submit"}, message.name)) {
        log::warning(fmt("entity {} sent '{}', but no part on it or above it has {}{}",
                         world.entities.label(message.widget), message.name, handler,
                         suggest_message(world, message.name)));
    }
    return {};
}

} // namespace
} // namespace ui

Status take_input(World& world, const InputRecord& input) {
    using namespace ui;
    Interface& interface = interface_of(world);
    Interaction& state = interface.state;
    interface.canvas.begin_tick();
    world.input.advance(input);
    settle_focus(world);

    const Claim claim = claim_input(world, input);
    claim.remove_from(world.input.records.current);
    state.held = claim.held;
    state.taken = claim.taken;
    state.pressed_control = newly_pressed(input, claim);

    Actions actions(world, claim.held);
    if (!state.listening) {
        follow_pointer(world, input, claim, actions);
        follow_keys(world, claim, actions);
        actions.type(input.text);
    } else if ((claim.pressed & known_switches().escape).any()) {
        state.listening = {};
    } else if (state.pressed_control) {
        CAIRN_TRY(actions.bind(*state.pressed_control));
    }
    for (const Message& message : actions.messages) {
        CAIRN_TRY(deliver(world, message));
    }
    if (!actions.messages.empty()) {
        settle_focus(world);
    }
    return {};
}

} // namespace cairn
