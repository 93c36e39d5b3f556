#include "focus.hpp"

#include "carrying.hpp"
#include "layout/measure.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

constexpr std::size_t max_focus_history = 32;

bool can_hold_focus(const World& world, Entity entity) {
    const UiSystem& ui = ui_system_of(world);
    return usable_control(world, entity) != nullptr ||
           (entity && ui.entry_of(world, entity) != nullptr && world.hierarchy.shown(entity) &&
            (enabled_part(ui.draggables, entity) != nullptr || enabled_part(ui.drop_targets, entity) != nullptr));
}

/// Whether it is a DropTarget and nothing more, with something in it that takes the focus in its place.
bool is_filled_slot(const World& world, Entity entity) {
    if (usable_control(world, entity) != nullptr || enabled_part(ui_system_of(world).draggables, entity) != nullptr) {
        return false;
    }
    bool is_filled = false;
    world.hierarchy.walk(entity, [&](Entity below) {
        is_filled = is_filled || (below != entity && below.side() == entity.side() && can_hold_focus(world, below));
        return !is_filled;
    });
    return is_filled;
}

/// Whether the focus may move to it.
bool is_focusable(const World& world, Entity entity) {
    if (!can_hold_focus(world, entity)) {
        return false;
    }
    return ui_system_of(world).state(entity.side()).carried ? accepts_carried(world, entity.side(), entity)
                                                            : !is_filled_slot(world, entity);
}

bool is_reachable(const World& world, Entity entity, Entity modal) {
    return can_hold_focus(world, entity) &&
           (!modal || z_order_of(world, root_of(world, entity)) >= z_order_of(world, modal));
}

/// The control in the tree that last had the focus, or else the tree's first control.
Entity initial_focus(const World& world, Entity root) {
    for (const Entity earlier : std::views::reverse(ui_system_of(world).state(root.side()).focus_history)) {
        if (can_hold_focus(world, earlier) && root_of(world, earlier) == root) {
            return earlier;
        }
    }
    return first_focusable(world, root);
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

Entity first_focusable(const World& world, Entity root) {
    const Entity tree = root_of(world, root);
    Entity first;
    world.hierarchy.walk(root, [&](Entity entity) {
        first = !first && is_focusable(world, entity) && root_of(world, entity) == tree ? entity : first;
        return !first;
    });
    return first;
}

Side focused_side(const World& world) {
    const Entity local = ui_system_of(world).state(Side::local).focus;
    return world.entities.alive(local) && can_read(world, local) ? Side::local : Side::shared;
}

Entity active_modal(const World& world, Side side) {
    const Entity modal = top_modal(world);
    return modal.side() == side ? modal : Entity();
}

std::string_view back_message(const World& world, Side side) {
    const Entity modal = active_modal(world, side);
    return modal ? std::string_view(ui_system_of(world).modals->find(modal)->back) : "";
}

Entity tabs_in_use(World& world, Side side) {
    NativeStore<Tabs>& store = store_of<Tabs>(world);
    const auto is_tabs = [&](Entity entity) { return enabled_part(&store, entity) != nullptr; };
    const std::optional<WidgetRef> focus =
        store.count() > 0 ? find_widget(world, ui_system_of(world).state(side).focus) : std::nullopt;
    if (const std::optional<WidgetRef> above = nearest_with(focus, is_tabs); above || !focus) {
        return above ? above->entity() : Entity();
    }
    const auto first = std::ranges::find_if(focus->tree->nodes, is_tabs, &WidgetTree::Node::entity);
    return first != focus->tree->nodes.end() ? first->entity : Entity();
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
    state.undo = state.redo = {};
    state.typed_to = -1;
    state.caret_tick = caret_clock(world, side);
}

bool can_be_carried(World& world, Entity entity) {
    return is_reachable(world, entity, top_modal(world)) && ui_system_of(world).draggables->has(entity);
}

void validate_focus(World& world, Side side) {
    const AccessScope scope(world, access_of(side));
    UiSystem& ui = ui_system_of(world);
    Interaction& state = ui.state(side);
    const Entity modal = top_modal(world);
    if (state.carried && !world.entities.alive(state.carried)) {
        state.carried = {};
        state.is_carried_by_pointer = false;
    }
    if (!is_reachable(world, state.focus, modal)) {
        set_focus(world, side, modal && modal.side() == side ? initial_focus(world, modal) : Entity());
        scroll_to_focus(world, side);
    }
    if (state.focus && !state.carried && is_filled_slot(world, state.focus)) {
        const Entity inside = first_focusable(world, state.focus);
        set_focus(world, side, inside ? inside : state.focus);
    }
    if (state.open && (state.open != state.focus || usable_control(world, state.open) == nullptr ||
                       !store_of<Dropdown>(world).has(state.open))) {
        state.open = {};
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
        if (is_focusable(world, entity)) {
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
    const Rect here = control_rect(*from);
    Entity best;
    std::optional<std::tuple<bool, bool, double>> best_cost;
    const auto scroller_of = [&](const WidgetRef& widget) {
        int index = widget.item().parent;
        while (index >= 0 && widget.tree->layout[index].overflow == 0) {
            index = widget.tree->items[index].parent;
        }
        return index;
    };
    const int own_scroller = scroller_of(*from);
    for (int index = 0; index < std::ssize(from->tree->nodes); ++index) {
        const WidgetRef widget = from->at(index);
        const Rect there = control_rect(widget);
        const double ahead = (there.centre() - here.centre())[axis] * direction;
        const double aside = gap_between(here, there, 1 - axis);
        // Skips a control that overlaps this one along the axis and, when moving left or right, one on another row.
        const bool is_alongside = std::abs(ahead) < (here.size() + there.size())[axis] / 2 - 1;
        // From outside a container, only what shows of it can be reached.
        const bool is_scrolled_away =
            scroller_of(widget) > own_scroller && widget.layout().rect.intersection(widget.layout().clip).is_empty();
        if (is_alongside || is_scrolled_away || (axis == 0 && (ahead < 0 || aside > 0)) ||
            !is_focusable(world, widget.entity())) {
            continue;
        }
        // If nothing lies ahead, the focus wraps around to the farthest control behind. Rows that are scrolled out of
        // their container lie behind what follows it, and come first.
        const std::tuple cost(ahead < 0, scroller_of(widget) != own_scroller && own_scroller >= 0, ahead + 2 * aside);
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
    Rect target = control_rect(*focus);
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
