#include "focus.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

constexpr std::size_t max_focus_history = 32;

bool is_reachable(const World& world, Entity entity, Entity modal) {
    return usable_control(world, entity) != nullptr &&
           (!modal || z_order_of(world, root_of(world, entity)) >= z_order_of(world, modal));
}

/// The control in the tree that last had the focus, or else the tree's first control.
Entity initial_focus(const World& world, Entity root) {
    const auto belongs = [&](Entity entity) {
        return usable_control(world, entity) != nullptr && root_of(world, entity) == root;
    };
    for (const Entity earlier : std::views::reverse(ui_system_of(world).state(root.side()).focus_history)) {
        if (belongs(earlier)) {
            return earlier;
        }
    }
    Entity first;
    world.hierarchy.walk(root, [&](Entity entity) {
        first = !first && belongs(entity) ? entity : first;
        return !first;
    });
    return first;
}

/// The gap between two rectangles along an axis, which is zero if they overlap there.
double gap_between(const Rect& a, const Rect& b, int axis) {
    return std::max({a.from[axis] - b.to[axis], b.from[axis] - a.to[axis], 0.0});
}

} // namespace

Interactive* usable_control(const World& world, Entity entity) {
    const WidgetEntry* entry = entity ? ui_system_of(world).entry_of(world, entity) : nullptr;
    Interactive* control = entry != nullptr ? widget_cast<Interactive>(entry->part()) : nullptr;
    return control != nullptr && control->enabled && world.hierarchy.shown(entity) ? control : nullptr;
}

Side focused_side(const World& world) {
    const Entity local = ui_system_of(world).state(Side::local).focus;
    return world.entities.alive(local) && can_read(world, local) ? Side::local : Side::shared;
}

Entity active_modal(const World& world, Side side) {
    const Entity modal = top_modal(world);
    return modal.side() == side ? modal : Entity();
}

TextField* focused_text_field(const World& world, Side side) {
    const UiSystem& ui = ui_system_of(world);
    const Entity focus = ui.state(side).focus;
    return usable_control(world, focus) != nullptr ? widget_cast<TextField>(ui.entry_of(world, focus)->part())
                                                   : nullptr;
}

void set_focus(World& world, Side side, Entity entity) {
    UiSystem& ui = ui_system_of(world);
    Interaction& state = ui.state(side);
    if (std::exchange(state.focus, entity) == entity || !entity) {
        return;
    }
    std::erase_if(state.focus_history, [&](Entity old) { return old == entity || !world.entities.alive(old); });
    if (state.focus_history.size() >= max_focus_history) {
        state.focus_history.erase(state.focus_history.begin());
    }
    state.focus_history.push_back(entity);

    const WidgetEntry* entry = ui.entry_of(world, entity);
    const TextField* field = entry != nullptr ? widget_cast<TextField>(entry->part()) : nullptr;
    state.caret = state.selection_anchor = field != nullptr ? static_cast<int>(field->value.size()) : 0;
    state.text_shift = 0;
    state.caret_tick = caret_clock(world, side);
}

void validate_focus(World& world, Side side) {
    const AccessScope scope(world, access_of(side));
    UiSystem& ui = ui_system_of(world);
    Interaction& state = ui.state(side);
    const Entity modal = top_modal(world);
    if (!is_reachable(world, state.focus, modal)) {
        set_focus(world, side, modal && modal.side() == side ? initial_focus(world, modal) : Entity());
        scroll_to_focus(world, side);
    }
    if (state.listening && (!is_reachable(world, state.listening, modal) ||
                            widget_cast<BindingField>(ui.entry_of(world, state.listening)->part()) == nullptr)) {
        state.listening = {};
    }
    if (state.dragged && (ui.entry_of(world, state.dragged) == nullptr || !world.hierarchy.shown(state.dragged) ||
                          (modal && z_order_of(world, root_of(world, state.dragged)) < z_order_of(world, modal)))) {
        state.dragged = {};
    }
}

void focus_next(World& world, Side side, int direction) {
    const std::optional<WidgetRef> from = find_widget(world, ui_system_of(world).state(side).focus);
    const int count = from ? static_cast<int>(from->tree->nodes.size()) : 0;
    for (int steps = 1; steps < count; ++steps) {
        const Entity entity = from->tree->nodes[(from->index + count + steps * direction) % count].entity;
        if (usable_control(world, entity) != nullptr) {
            set_focus(world, side, entity);
            scroll_to_focus(world, side);
            return;
        }
    }
}

void focus_towards(World& world, Side side, int axis, int direction) {
    const std::optional<WidgetRef> from = find_widget(world, ui_system_of(world).state(side).focus);
    if (!from) {
        return;
    }
    const Rect here = from->rect();
    Entity best;
    std::optional<std::tuple<bool, double>> best_cost;
    for (int index = 0; index < std::ssize(from->tree->nodes); ++index) {
        const WidgetRef widget{from->tree, index, from->placement};
        const Rect there = widget.rect();
        const double ahead = (there.centre() - here.centre())[axis] * direction;
        const double aside = gap_between(here, there, 1 - axis);
        // Skips a control that overlaps this one along the axis and, when moving left or right, one on another row.
        const bool is_alongside = std::abs(ahead) < (here.size() + there.size())[axis] / 2 - 1;
        if (is_alongside || (axis == 0 && (ahead < 0 || aside > 0)) ||
            usable_control(world, widget.entity()) == nullptr) {
            continue;
        }
        // If nothing lies ahead, the focus wraps around to the farthest control behind.
        const std::tuple cost(ahead < 0, ahead + 2 * aside);
        if (index != from->index && (!best_cost || cost < *best_cost)) {
            best_cost = cost;
            best = widget.entity();
        }
    }
    if (best) {
        set_focus(world, side, best);
        scroll_to_focus(world, side);
    }
}

void scroll_to(const World& world, const WidgetRef& container, double pixels) {
    container.as<Container>()->scroll = std::clamp(pixels, 0.0, container.layout().overflow) / container.style().scale;
    ui_system_of(world).mark_changed(container.entity());
}

void scroll_to_focus(World& world, Side side) {
    const AccessScope scope(world, access_of(side));
    const std::optional<WidgetRef> focus = find_widget(world, ui_system_of(world).state(side).focus);
    if (!focus) {
        return;
    }
    Rect target = focus->rect();
    for (WidgetRef widget = *focus; widget.item().parent >= 0;) {
        widget.index = widget.item().parent;
        if (widget.layout().overflow > 0) {
            const Rect visible = widget.rect().grown(-widget.item().padding);
            const double by = std::min(std::max(target.to.y - visible.to.y, 0.0), target.from.y - visible.from.y);
            scroll_to(world, widget, widget.layout().scroll + by);
            target = target.moved({0, -by});
        }
    }
}

} // namespace cairn::ui
