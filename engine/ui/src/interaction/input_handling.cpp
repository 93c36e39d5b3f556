// The interface's input handling at the start of a tick.
#include "carrying.hpp"
#include "focus.hpp"
#include "input_capture.hpp"
#include "layout/measure.hpp"
#include "pointer_events.hpp"
#include "rebinding.hpp"
#include "widget_controller.hpp"

namespace cairn {
namespace ui {
namespace {

// Key repeat times in seconds. They are rounded to ticks.
constexpr double repeat_delay = 0.4;
constexpr double repeat_interval = 0.1;
constexpr double text_repeat_interval = 1.0 / 30;

/// The container whose scroll bar is at the point, searching from `widget` towards the root.
std::optional<WidgetRef> scroll_bar_at(WidgetRef widget, Vec2 point) {
    for (; widget.index >= 0; widget.index = widget.item().parent) {
        if (widget.layout().overflow > 0 && scroll_bar_rect(widget).contains(widget.to_local(point))) {
            return widget;
        }
    }
    return std::nullopt;
}

void handle_pointer(World& world, Side side, const InputRecord& record, const InputCapture& capture,
                    WidgetController& controller) {
    Interaction& state = ui_system_of(world).state(side);
    const ButtonMask& button = special_buttons().left_button;
    const Vec2 pointer = pointer_of(world, record);
    const std::optional<WidgetRef>& widget = capture.hit.widget;
    if (widget && record.wheel != 0) {
        controller.scroll_by_wheel(*widget, record.wheel);
    }
    if ((capture.pressed & button).any()) {
        if (const auto bar = widget ? scroll_bar_at(*widget, pointer) : std::nullopt) {
            controller.press(*bar, bar->to_local(pointer));
        } else if (widget && usable_control(world, widget->entity()) != nullptr) {
            controller.press(*widget, widget->to_local(pointer));
        } else if (const TextSpan* link = widget ? link_at(*widget, widget->to_local(pointer)) : nullptr) {
            controller.messages.push_back({widget->entity(), "link", link->link});
        } else if (!active_modal(world, side)) {
            set_focus(world, side, {});
        }
    }
    if (const std::optional<WidgetRef> dragged = find_widget(world, state.dragged)) {
        controller.drag(*dragged, dragged->to_local(pointer));
    }
    if (state.dragged && (capture.held & button).none()) {
        const Entity released = std::exchange(state.dragged, {});
        if (const Hit hit = pointer_hit(world, record); hit.widget && hit.widget->entity() == released) {
            controller.activate(released);
        }
    }
}

/// Escape and a gamepad's east button undo the last thing that was opened.
void go_back(World& world, Side side, const ButtonMask& pressed, WidgetController& controller) {
    Interaction& state = ui_system_of(world).state(side);
    if (state.open) {
        controller.close_list();
    } else if (state.carried) {
        end_carrying(world, side, {}, /*is_outside=*/false, controller.messages);
    } else if (const std::string_view back = back_message(world, side); !back.empty()) {
        controller.messages.push_back({active_modal(world, side), std::string(back)});
    } else if ((pressed & special_buttons().escape).any()) {
        set_focus(world, side, {});
    }
}

void handle_keys(World& world, Side side, const InputCapture& capture, WidgetController& controller) {
    Interaction& state = ui_system_of(world).state(side);
    const bool typing = focused_text_field(world, side) != nullptr;
    const KeyboardLayout& layout = world.input.records.current.layout;
    const auto in_ticks = [&](double seconds) {
        return std::max(1, static_cast<int>(std::lround(seconds / world.tick_length)));
    };
    if (state.repeating) {
        const auto command = static_cast<Command>(std::clamp(*state.repeating, 0, command_count - 1));
        if (!state.focus || (capture.captured & buttons_for(command, typing, layout)).none()) {
            state.repeating.reset();
        } else if (--state.ticks_to_repeat <= 0) {
            const bool moves_caret = typing && command > Command::down && command != Command::next;
            state.ticks_to_repeat = in_ticks(moves_caret ? text_repeat_interval : repeat_interval);
            controller.run_command(command);
        }
    }
    const ButtonMask pressed = capture.pressed & capture.captured;
    for (int index = 0; pressed.any() && index < command_count; ++index) {
        if (const auto command = static_cast<Command>(index); (pressed & buttons_for(command, typing, layout)).any()) {
            controller.run_command(command);
            state.repeating = repeats(command) ? std::optional(index) : std::nullopt;
            state.ticks_to_repeat = in_ticks(repeat_delay);
        }
    }
    const SpecialButtons& special = special_buttons();
    if ((pressed & (special.previous_tab | special.next_tab)).any() && !state.open) {
        controller.turn_page((pressed & special.next_tab).any() ? 1 : -1);
    }
    if ((pressed & special.pick_up).any()) {
        carry_by_focus(world, side, controller.messages);
    }
    if ((pressed & special.cancel).any()) {
        go_back(world, side, pressed, controller);
    }
}

void note_attention(World& world) {
    UiSystem& ui = ui_system_of(world);
    Attention& attention = ui.attention;
    const Vec2 pointer = world.input.own().current.mouse_position;
    const Entity focus = ui.state(world.entities.alive(ui.state(Side::local).focus) ? Side::local : Side::shared).focus;
    const bool has_moved = std::exchange(attention.pointer, pointer) != pointer;
    const bool is_clicking =
        ((ui.state(Side::local).held | ui.state(Side::shared).held) & special_buttons().mouse_buttons).any();
    if (const bool has_new_focus = std::exchange(attention.focus, focus) != focus;
        has_moved || has_new_focus || is_clicking) {
        attention.is_on_pointer =
            has_moved || is_clicking || (attention.is_on_pointer && ui.state(Side::local).held.none());
        attention.since = world.local_tick;
    }
}

std::optional<std::string> newly_pressed(const InputRecord& record, const InputCapture& capture) {
    if (record.wheel != 0 && capture.pressed.none()) {
        return record.wheel > 0 ? "mouse_wheel" : "-mouse_wheel";
    }
    return first_button_name(capture.pressed);
}

/// Online, the shared widgets belong to the player with the lowest number, who does nothing else while using them.
void withhold_from_lead(InputRecord& record) {
    OnlineInput online = *record.online;
    if (auto* const lead = std::ranges::find_if(online.players, [](const auto& player) { return player.has_value(); });
        lead != online.players.end()) {
        std::vector messages = std::move((*lead)->devices.messages);
        *lead = released(**lead);
        (*lead)->devices.messages = std::move(messages);
    }
    record.online = std::make_shared<const OnlineInput>(std::move(online));
}

/// Lets one side's widgets act on `world.input`, and takes from it what they capture.
Status handle_side(World& world, Side side) {
    const AccessScope scope(world, access_of(side));
    UiSystem& system = ui_system_of(world);
    Interaction& state = system.state(side);
    validate_focus(world, side);

    const InputRecord input = world.input.records.current;
    const InputCapture capture = capture_input(world, side, input);
    capture.remove_from(world.input.records.current);
    if (!world.input.is_own_view() && capture.captured.any()) {
        withhold_from_lead(world.input.records.current);
    }
    const ButtonMask released = std::exchange(state.held, capture.held) & ~capture.held;
    state.captured = capture.captured;
    state.pressed_control = newly_pressed(input, capture);

    WidgetController controller(world, side, capture.held);
    if (state.carried && !can_be_carried(world, state.carried)) {
        end_carrying(world, side, {}, /*is_outside=*/false, controller.messages);
    }
    if (state.open) {
        controller.point_at_list(input, (capture.pressed & special_buttons().mouse_buttons).any());
        handle_keys(world, side, capture, controller);
    } else if (!state.listening) {
        handle_pointer(world, side, input, capture, controller);
        queue_pointer_events(world, side, input, capture.pressed, released, controller.messages);
        carry_by_pointer(world, side, input, capture, controller.messages);
        handle_keys(world, side, capture, controller);
        controller.type(input.text);
    } else if ((capture.pressed & special_buttons().escape).any()) {
        state.listening = {};
    } else if (state.pressed_control) {
        CAIRN_TRY(controller.bind(*state.pressed_control));
    }
    for (const Message& message : controller.messages) {
        // An earlier message's handler may have destroyed what was dropped.
        const Entity* item = message.value.get_if<Entity>();
        CAIRN_TRY(item == nullptr || world.entities.alive(*item) ? deliver(world, message) : Status());
    }
    if (!controller.messages.empty()) {
        validate_focus(world, side);
    }
    return {};
}

} // namespace
} // namespace ui

Status handle_ui_input(World& world, const InputRecord& input) {
    using namespace ui;
    UiSystem& system = ui_system_of(world);
    CAIRN_TRY(apply_bindings(world));
    world.input.advance(input);
    if (input.online) {
        system.scale.set_online(input.online->lead() != nullptr ? input.online->lead()->ui_scale : 1);
    }
    if (world.rerunning) {
        system.canvas.clear_shared();
    } else {
        system.canvas.begin_tick();
        if (input.online) {
            world.input.advance_own();
        }
        const Input::OwnView view(world.input);
        CAIRN_TRY(handle_side(world, Side::local));
    }
    system.shared_input = world.input.records.current;
    CAIRN_TRY(handle_side(world, Side::shared));
    if (!world.rerunning) {
        note_attention(world);
    }
    return {};
}

double own_ui_scale(const World& world) {
    return ui::ui_system_of(world).scale.latest();
}

const InputRecord& shared_input(const World& world) {
    return ui::ui_system_of(world).shared_input;
}

} // namespace cairn
