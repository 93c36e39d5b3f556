#include <cairn/ui/ui.hpp>

#include "claim.hpp"
#include "focus.hpp"
#include "measure.hpp"
#include "rebinding.hpp"
#include "widget_fields.hpp"
#include "window_functions.hpp"

#include <cairn/input/input_queue.hpp>

namespace cairn {
namespace {

using namespace ui;

Entity get_focus(const Self& self) {
    const Entity focus = interface_of(self.world).state.focus;
    return self.world.entities.alive(focus) ? focus : Entity();
}

Status assign_focus(const Self& self, Entity entity) {
    const WidgetEntry* entry = interface_of(self.world).entry_of(self.world, entity);
    if (entity && !self.world.loading && (entry == nullptr || base_of<Interactive>(entry->part()) == nullptr)) {
        return fail("entity {} has no control that could take the focus", self.world.entities.label(entity));
    }
    set_focus(self.world, entity);
    if (!self.world.loading) {
        reveal_focus(self.world);
    }
    return {};
}

Entity hovered(const Self& self) {
    return pointer_hit(self.world, self.world.input.records.current).spot.transform(&Spot::entity).value_or(Entity());
}

double get_scale(const Self& self) {
    return interface_of(self.world).scale;
}

Status set_scale(const Self& self, double scale) {
    if (scale < 0.25 || scale > 8) {
        return fail("must be from 0.25 to 8, got {}", scale);
    }
    interface_of(self.world).scale = scale;
    return {};
}

std::optional<std::string> pressed_control(const Self& self) {
    return self.world.frame_undo ? std::nullopt : interface_of(self.world).state.pressed_control;
}

std::vector<Function> ui_functions() {
    return {
        getter<get_focus>("ui.focus", "The control that the keys and gamepads work, or nil."),
        setter<assign_focus>("ui.focus", Effect::writes),
        getter<hovered>("ui.hovered", "The widget that a click would land on, or nil."),
        getter<get_scale>("ui.scale", "Multiplies the size of every widget, from 0.25 to 8."),
        setter<set_scale>("ui.scale", Effect::writes),
        getter<pressed_control>("input.pressed_control",
                                "The name of a control that went down in this tick, even if the interface took it, "
                                "or nil."),
    };
}

} // namespace

Status add_ui(World& world, const WindowSettings& window, const InputSettings& input) {
    auto& interface = world.add_service<Interface>();
    interface.wishes = {.fullscreen = window.fullscreen, .resizable = window.resizable, .vsync = window.vsync};

    const std::size_t first_widget = world.parts.registered().size();
    CAIRN_TRY(add_plain_widgets(world));
    CAIRN_TRY(add_controls(world));
    for (const auto& store : world.parts.registered().subspan(first_widget)) {
        interface.stores.push_back(store.get());
    }
    CAIRN_TRY(add_widget_modifiers(world));
    interface.themes = &store_of<Theme>(world);
    interface.modals = &store_of<Modal>(world);
    interface.anchors = &store_of<WorldAnchor>(world);

    world.save_hooks.push_back(interaction_save_hooks());
    world.add_service<PendingFilter>().remove_taken = [](World& shown, InputRecord& pending) {
        claim_input(shown, pending).remove_from(pending);
    };
    for (const auto functions : {ui_functions, draw_functions, window_functions}) {
        world.functions.append_range(functions());
    }
    return add_bindings(world, input);
}

Status lay_out_ui(World& world) {
    Interface& interface = interface_of(world);
    for (const Entity entity : std::exchange(interface.doubled, {})) {
        if (const WidgetEntry* entry = interface.entry_of(world, entity); entry != nullptr && entry->parts.size() > 1) {
            return blame(world, entity, "", refuse_second_widget().error());
        }
    }
    settle_focus(world);
    return {};
}

bool is_widget(World& world, Entity entity) {
    return interface_of(world).entry_of(world, entity) != nullptr;
}

std::optional<Vec2> centre_of_widget(World& world, Entity entity) {
    const std::optional<Spot> spot = find_widget(world, entity);
    if (!spot) {
        return std::nullopt;
    }
    const Rect shown = field_of(*spot).within(spot->clip()).within({Vec2(0), spot->tree->picture});
    return shown.is_empty() ? std::nullopt : std::optional(shown.centre());
}

LayoutCounts layout_counts(const World& world) {
    return interface_of(world).counts;
}

} // namespace cairn
