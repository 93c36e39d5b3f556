#include <cairn/ui/ui.hpp>

#include "interaction/focus.hpp"
#include "interaction/input_capture.hpp"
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
    if (entity && !world.loading && (entry == nullptr || widget_cast<Interactive>(entry->part()) == nullptr)) {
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
        getter<get_scale>("ui.scale", "Multiplies the size of every widget, from 0.25 to 8."),
        player_option(setter<set_scale>("ui.scale", Effect::writes)),
        getter<pressed_control>(
            "input.pressed_control",
            "The name of a control that went down in this tick, even if the interface captured it, or nil."),
    };
}

} // namespace

Status add_ui(World& world, const WindowSettings& window, const InputSettings& input) {
    auto& system = world.add_service<UiSystem>(world);
    system.requests = {.fullscreen = window.fullscreen, .resizable = window.resizable, .vsync = window.vsync};

    const std::size_t first_widget = world.parts.registered().size();
    CAIRN_TRY(add_basic_widgets(world));
    CAIRN_TRY(add_controls(world));
    for (const auto& store : world.parts.registered().subspan(first_widget)) {
        system.stores.push_back(store.get());
    }
    CAIRN_TRY(add_widget_modifiers(world));
    system.themes = &store_of<Theme>(world);
    system.modals = &store_of<Modal>(world);
    system.anchors = &store_of<WorldAnchor>(world);

    world.save_hooks.push_back(interaction_save_hooks());
    world.add_service<PendingInputFilter>().remove_consumed = [](World& shown, InputRecord& pending) {
        for (const Side side : {Side::local, Side::shared}) {
            capture_input(shown, side, pending).remove_from(pending);
        }
    };
    for (const auto functions : {ui_functions, draw_functions, window_functions}) {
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

bool is_widget(World& world, Entity entity) {
    return ui_system_of(world).entry_of(world, entity) != nullptr;
}

std::optional<Vec2> centre_of_widget(World& world, Entity entity) {
    const std::optional<WidgetRef> widget = find_widget(world, entity);
    if (!widget) {
        return std::nullopt;
    }
    const Rect shown = field_rect(*widget).intersection(widget->clip()).intersection({Vec2(0), widget->tree->picture});
    return shown.is_empty() ? std::nullopt : std::optional(shown.centre());
}

LayoutCounts layout_counts(const World& world) {
    return ui_system_of(world).counts;
}

} // namespace cairn
