#include <cairn/ui/ui.hpp>

#include "interaction/focus.hpp"
#include "interaction/input_capture.hpp"
#include "interaction/prompts.hpp"
#include "interaction/rebinding.hpp"
#include "layout/measure.hpp"
#include "widgets/widget_schema.hpp"
#include "window_functions.hpp"

#include <cairn/input/input_queue.hpp>

namespace cairn {
namespace {

using namespace ui;

Entity get_focus(const Self& self) {
    const Entity focus = ui_system_of(self.world).state(focused_side(self.world)).focus;
    return self.world.entities.alive(focus) ? focus : Entity();
}

Status assign_focus(const Self& self, Entity entity) {
    World& world = self.world;
    const WidgetEntry* entry = ui_system_of(world).entry_of(world, entity);
    const UiSystem& ui = ui_system_of(world);
    const auto has_control = [&] {
        return widget_cast<Interactive>(entry->part()) != nullptr || ui.draggables->has(entity) ||
               ui.drop_targets->has(entity);
    };
    if (entity && !world.loading && (entry == nullptr || !has_control())) {
        return fail("entity {} has no control that could take the focus", world.entities.label(entity));
    }
    const Side side = entity ? entity.side() : running_side(world);
    if (side == Side::shared && world.access == Access::local) {
        return fail("a local_only part can give the focus only to a local_only control");
    }
    if (side == Side::shared) {
        set_focus(world, side, entity);
    }
    // The local focus would hide the shared one. A load, a rewind and the ticks that are run again leave it alone.
    if (!world.loading && !world.rerunning) {
        set_focus(world, Side::local, entity.is_local() ? entity : Entity());
    }
    if (!world.loading && (side == Side::shared || !world.rerunning)) {
        scroll_to_focus(world, side);
    }
    return {};
}

Entity hovered(const Self& self) {
    return pointer_hit(self.world, self.world.input.records.current)
        .widget.transform(&WidgetRef::entity)
        .value_or(Entity());
}

Entity carried(const Self& self) {
    const UiSystem& ui = ui_system_of(self.world);
    for (const Side side : {Side::local, Side::shared}) {
        if (const Entity entity = ui.state(side).carried;
            self.world.entities.alive(entity) && can_read(self.world, entity)) {
            return entity;
        }
    }
    return {};
}

double get_scale(const Self& self) {
    return ui_system_of(self.world).scale.get();
}

Status set_scale(const Self& self, double scale) {
    if (scale < 0.25 || scale > 8) {
        return fail("must be from 0.25 to 8, got {}", scale);
    }
    ui_system_of(self.world).scale.set(scale);
    return {};
}

std::optional<std::string> pressed_control(const Self& self) {
    return self.world.frame_undo ? std::nullopt
                                 : ui_system_of(self.world).state(running_side(self.world)).pressed_control;
}

std::vector<Function> ui_functions() {
    return {
        getter<get_focus>("ui.focus", "The control that receives key and gamepad input, or nil."),
        allow_local(setter<assign_focus>("ui.focus", Effect::writes)),
        getter<hovered>("ui.hovered", "The widget that a click would land on, or nil."),
        getter<carried>("ui.carried", "The Draggable that the player is carrying, or nil."),
        getter<get_scale>("ui.scale", "Multiplies the size of every widget, from 0.25 to 8."),
        player_option(setter<set_scale>("ui.scale", Effect::writes)),
        getter<pressed_control>(
            "input.pressed_control",
            "The name of a control that went down in this tick, even if the interface captured it, or nil."),
    };
}

} // namespace

Status add_ui(World& world, const WindowSettings& window, const InputSettings& input, const std::string& language) {
    auto& system = world.add_service<UiSystem>(world, language);
    CAIRN_TRY(system.translator.read_files());
    system.requests = {.fullscreen = window.fullscreen, .resizable = window.resizable, .vsync = window.vsync};

    const std::size_t first_widget = world.parts.registered().size();
    CAIRN_TRY(add_basic_widgets(world));
    CAIRN_TRY(add_controls(world));
    CAIRN_TRY(add_choices(world));
    CAIRN_TRY(add_lists(world));
    for (const auto& store : world.parts.registered().subspan(first_widget)) {
        system.stores.push_back(store.get());
    }
    CAIRN_TRY(add_widget_modifiers(world));

    world.save_hooks.push_back(interaction_save_hooks());
    world.add_service<PendingInputFilter>().remove_consumed = [](World& shown, InputRecord& pending) {
        for (const Side side : {Side::local, Side::shared}) {
            capture_input(shown, side, pending).remove_from(pending);
        }
    };
    for (const auto functions :
         {ui_functions, draw_functions, window_functions, language_functions, prompt_functions}) {
        world.functions.append_range(functions());
    }
    return add_bindings(world, input);
}

Status finish_ui_tick(World& world) {
    UiSystem& system = ui_system_of(world);
    for (const Entity entity : std::exchange(system.with_two_widgets, {})) {
        if (const WidgetEntry* entry = system.entry_of(world, entity); entry != nullptr && entry->parts.size() > 1) {
            return in_part(world, entity, "", second_widget_error().error());
        }
    }
    validate_focus(world, Side::shared);
    if (!world.rerunning) {
        validate_focus(world, Side::local);
    }
    return {};
}

const std::string& own_language(const World& world) {
    return ui_system_of(world).translator.own_language();
}

const std::string& chosen_language(const World& world) {
    return ui_system_of(world).translator.choice();
}

bool is_widget(World& world, Entity entity) {
    return ui_system_of(world).entry_of(world, entity) != nullptr;
}

std::optional<Vec2> centre_of_widget(World& world, Entity entity) {
    const std::optional<WidgetRef> widget = find_widget(world, entity);
    if (!widget) {
        return std::nullopt;
    }
    const Rect picture{Vec2(0), world.input.records.current.viewport};
    const Rect shown = widget->transform().bounds(field_rect(*widget)).intersection(widget->clip());
    if (const PanelPlane* plane = widget->placement.plane) {
        const std::optional<Vec2> pixel = shown.is_empty() ? std::nullopt : plane->to_picture(shown.centre());
        return pixel && picture.contains(*pixel) ? pixel : std::nullopt;
    }
    return shown.intersection(picture).is_empty() ? std::nullopt : std::optional(shown.intersection(picture).centre());
}

bool is_missed_by_captured_pointer(World& world, Entity entity) {
    const std::optional<WidgetRef> widget = find_widget(world, entity);
    if (!widget || widget->placement.plane == nullptr || !is_pointer_captured(world)) {
        return false;
    }
    const std::optional<Vec2> middle = widget->placement.plane->from_picture(widget->placement.plane->picture / 2.0);
    return !middle || !widget->transform().bounds(widget->rect()).contains(*middle);
}

LayoutCounts layout_counts(const World& world) {
    return ui_system_of(world).counts;
}

} // namespace cairn
