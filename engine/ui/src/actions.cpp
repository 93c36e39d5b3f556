#include "actions.hpp"

#include "focus.hpp"
#include "line_editor.hpp"
#include "measure.hpp"
#include "rebinding.hpp"

namespace cairn::ui {
namespace {

/// Across a Slider that has no step of its own.
constexpr double steps_by_key = 20;
/// In ems.
constexpr double scroll_by_notch = 3;

/// To twelve figures, so that three steps of 0.1 make 0.3.
double tidied(double value, double span) {
    const double scale = std::pow(10, std::clamp(12 - std::ceil(std::log10(span)), 0.0, 22.0));
    // Adding zero turns a negative zero into a plain one.
    return std::round(value * scale) / scale + 0.0;
}

} // namespace

Actions::Actions(World& world, const Switches& held)
    : world_(world), ui_(interface_of(world)), state_(ui_.state), shift_((held & known_switches().shift).any()),
      ctrl_((held & known_switches().ctrl).any()) {}

void Actions::with_editor(TextField& field, const auto& change) {
    if (const std::optional<Spot> spot = find_widget(world_, state_.focus)) {
        state_.text_shift = text_shift(*spot, state_.caret, state_.text_shift);
    }
    const std::string before = field.value;
    LineEditor editor(field.value, state_.caret, state_.tail);
    change(editor);
    state_.caret_tick = static_cast<double>(world_.tick);
    if (field.value != before) {
        messages.push_back({state_.focus, field.message, field.value});
    }
}

void Actions::press(const Spot& spot, Vec2 pointer) {
    const Entity entity = spot.entity();
    state_.pressed_camera = spot.placement.camera;
    if (spot.placed().overflow > 0) {
        const Rect handle = scroll_handle_of(spot);
        state_.dragged = entity;
        state_.grip = handle.contains(pointer) ? pointer.y - handle.from.y : handle.size().y / 2;
        return;
    }
    // A click on a button of the HUD must not take the arrow keys from the game.
    const Entity root = spot.tree->nodes.front().entity;
    const bool takes_focus = spot.as<TextField>() != nullptr || ui_.modals->has(root) ||
                             (state_.focus && typed_field(world_) == nullptr && root_of(world_, state_.focus) == root);
    set_focus(world_, takes_focus ? entity : Entity());
    if (spot.as<Slider>() != nullptr && !field_of(spot).contains(pointer)) {
        return;
    }
    state_.dragged = entity;
    if (spot.as<TextField>() != nullptr) {
        drag(spot, pointer);
        state_.tail = shift_ ? state_.tail : state_.caret;
    }
}

void Actions::drag(const Spot& spot, Vec2 pointer) {
    if (spot.placed().overflow > 0) {
        const Rect bar = scroll_bar_of(spot);
        const double travel = std::max(bar.size().y - scroll_handle_of(spot).size().y, 1.0);
        scroll_to(spot, (pointer.y - state_.grip - bar.from.y) / travel * spot.placed().overflow);
    } else if (auto* slider = spot.as<Slider>(); slider != nullptr && slider->enabled) {
        const Rect track = track_of(spot);
        const double share = std::clamp((pointer.x - track.from.x) / track.size().x, 0.0, 1.0);
        slide(spot.entity(), *slider, std::lerp(slider->min, slider->max, share));
    } else if (auto* field = spot.as<TextField>(); field != nullptr && field == typed_field(world_)) {
        with_editor(*field, [&](LineEditor& editor) {
            const double x = pointer.x - text_area_of(spot).from.x + state_.text_shift;
            editor.move_to(spot.entry().content.byte_at(x), /*extend=*/true);
        });
    }
}

void Actions::activate(Entity entity) {
    if (usable_control(world_, entity) == nullptr) {
        return;
    }
    const AnyWidget& widget = ui_.entry_of(world_, entity)->part();
    if (const auto* button = base_of<Button>(widget)) {
        messages.push_back({entity, button->message});
    } else if (auto* box = base_of<CheckBox>(widget)) {
        box->value = !box->value;
        messages.push_back({entity, box->message, box->value});
    } else if (base_of<BindingField>(widget) != nullptr) {
        state_.listening = entity;
    }
}

void Actions::turn_wheel(Spot spot, double notches) {
    while (spot.placed().overflow == 0 && spot.item().parent >= 0) {
        spot.index = spot.item().parent;
    }
    if (spot.placed().overflow > 0) {
        scroll_to(spot, spot.placed().scroll - notches * spot.style().ems(scroll_by_notch));
    }
}

void Actions::slide(Entity entity, Slider& slider, double value) {
    if (slider.step > 0 && value < slider.max) {
        value = slider.min + std::round((value - slider.min) / slider.step) * slider.step;
    }
    value = std::clamp(tidied(value, std::max(std::abs(slider.min), std::abs(slider.max))), slider.min, slider.max);
    if (std::exchange(slider.value, value) != value) {
        messages.push_back({entity, slider.message, value});
    }
}

void Actions::obey(Command command) {
    const Entity focus = state_.focus;
    TextField* field = typed_field(world_);
    if (!focus || (field != nullptr && edit(*field, command))) {
        return;
    }
    using enum Command;
    const int direction = command == up || command == left || (command == next && shift_) ? -1 : 1;
    if (command == accept) {
        activate(focus);
    } else if (command == next) {
        focus_next(world_, direction);
    } else if (command == up || command == down) {
        focus_towards(world_, 1, direction);
    } else if (auto* slider = base_of<Slider>(ui_.entry_of(world_, focus)->part());
               slider != nullptr && command <= right) {
        const double step = slider->step > 0 ? slider->step : (slider->max - slider->min) / steps_by_key;
        slide(focus, *slider, std::clamp(slider->value, slider->min, slider->max) + direction * step);
    } else if (command <= right) {
        focus_towards(world_, 0, direction);
    }
}

bool Actions::edit(TextField& field, Command command) {
    using enum Command;
    using Step = LineEditor::Step;
    if (command == up || command == down || command == next) {
        return false;
    }
    if (command == accept) {
        messages.push_back({state_.focus, field.submit_message, field.value});
        set_focus(world_, top_modal(world_) ? state_.focus : Entity());
        return true;
    }
    const int direction = command == left || command == erase_back || command == home ? -1 : 1;
    const Step step = ctrl_ ? Step::word : Step::letter;
    with_editor(field, [&](LineEditor& editor) {
        if (command == left || command == right) {
            editor.move(direction, step, shift_);
        } else if (command == home || command == end) {
            editor.move(direction, Step::line, shift_);
        } else if (command == erase_back || command == erase_ahead) {
            editor.erase(direction, step);
        } else if (ctrl_ && command == select_all) {
            editor.select_all();
        } else if (ctrl_ && !editor.selection().empty()) {
            ui_.wishes.copy.ask(editor.selection());
            if (command == cut) {
                editor.erase(direction, step);
            }
        }
    });
    return true;
}

void Actions::type(std::string_view text) {
    if (TextField* field = typed_field(world_); field != nullptr && !text.empty()) {
        with_editor(*field, [&](LineEditor& editor) { editor.insert(text, field->max_length); });
    }
}

Status Actions::bind(const std::string& control) {
    const Entity entity = std::exchange(state_.listening, {});
    const BindingField& field = *base_of<BindingField>(ui_.entry_of(world_, entity)->part());
    Result<std::span<const std::string>> bound = bound_controls(world_, field.action, field.player);
    CAIRN_TRY(bound);
    std::vector controls(std::from_range, *bound);
    const std::size_t place = std::min<std::size_t>(field.slot - 1, controls.size());
    controls.resize(std::max(controls.size(), place + 1));
    controls[place] = field.negative ? turned_round(control) : control;
    messages.push_back({entity, field.message, control});
    return rebind(world_, field.action, std::move(controls), field.player);
}

} // namespace cairn::ui
