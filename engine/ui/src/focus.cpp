#include "focus.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

constexpr std::size_t most_remembered = 32;

bool is_reachable(const World& world, Entity entity, Entity modal) {
    return usable_control(world, entity) != nullptr &&
           (!modal || stacking_of(world, root_of(world, entity)) >= stacking_of(world, modal));
}

/// Where the focus was when it was last in the tree, or else its first control.
Entity opening_focus(const World& world, Entity root) {
    const auto belongs = [&](Entity entity) {
        return usable_control(world, entity) != nullptr && root_of(world, entity) == root;
    };
    for (const Entity earlier : std::views::reverse(interface_of(world).state.earlier_focus)) {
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
    const WidgetEntry* entry = entity ? interface_of(world).entry_of(world, entity) : nullptr;
    Interactive* control = entry != nullptr ? base_of<Interactive>(entry->part()) : nullptr;
    return control != nullptr && control->enabled && world.hierarchy.shown(entity) ? control : nullptr;
}

TextField* typed_field(const World& world) {
    const Interface& ui = interface_of(world);
    const Entity focus = ui.state.focus;
    return usable_control(world, focus) != nullptr ? base_of<TextField>(ui.entry_of(world, focus)->part()) : nullptr;
}

void set_focus(World& world, Entity entity) {
    Interface& ui = interface_of(world);
    Interaction& state = ui.state;
    if (std::exchange(state.focus, entity) == entity || !entity) {
        return;
    }
    std::erase_if(state.earlier_focus, [&](Entity old) { return old == entity || !world.entities.alive(old); });
    if (state.earlier_focus.size() >= most_remembered) {
        state.earlier_focus.erase(state.earlier_focus.begin());
    }
    state.earlier_focus.push_back(entity);

    const WidgetEntry* entry = ui.entry_of(world, entity);
    const TextField* field = entry != nullptr ? base_of<TextField>(entry->part()) : nullptr;
    state.caret = state.tail = field != nullptr ? static_cast<int>(field->value.size()) : 0;
    state.text_shift = 0;
    state.caret_tick = static_cast<double>(world.tick);
}

void settle_focus(World& world) {
    Interface& ui = interface_of(world);
    Interaction& state = ui.state;
    const Entity modal = top_modal(world);
    if (!is_reachable(world, state.focus, modal)) {
        set_focus(world, modal ? opening_focus(world, modal) : Entity());
        reveal_focus(world);
    }
    if (state.listening && (!is_reachable(world, state.listening, modal) ||
                            base_of<BindingField>(ui.entry_of(world, state.listening)->part()) == nullptr)) {
        state.listening = {};
    }
    if (state.dragged && (ui.entry_of(world, state.dragged) == nullptr || !world.hierarchy.shown(state.dragged) ||
                          (modal && stacking_of(world, root_of(world, state.dragged)) < stacking_of(world, modal)))) {
        state.dragged = {};
    }
}

void focus_next(World& world, int direction) {
    const std::optional<Spot> from = find_widget(world, interface_of(world).state.focus);
    const int count = from ? static_cast<int>(from->tree->nodes.size()) : 0;
    for (int steps = 1; steps < count; ++steps) {
        const Entity entity = from->tree->nodes[(from->index + count + steps * direction) % count].entity;
        if (usable_control(world, entity) != nullptr) {
            set_focus(world, entity);
            reveal_focus(world);
            return;
        }
    }
}

void focus_towards(World& world, int axis, int direction) {
    const std::optional<Spot> from = find_widget(world, interface_of(world).state.focus);
    if (!from) {
        return;
    }
    const Rect here = from->rect();
    Entity best;
    std::optional<std::tuple<bool, double>> least;
    for (int index = 0; index < std::ssize(from->tree->nodes); ++index) {
        const Spot spot{from->tree, index, from->placement};
        const Rect there = spot.rect();
        const double ahead = (there.centre() - here.centre())[axis] * direction;
        const double aside = gap_between(here, there, 1 - axis);
        // One that lies alongside is not that way at all, and nor is one on another row to the left or right.
        const bool is_alongside = std::abs(ahead) < (here.size() + there.size())[axis] / 2 - 1;
        if (is_alongside || (axis == 0 && (ahead < 0 || aside > 0)) ||
            usable_control(world, spot.entity()) == nullptr) {
            continue;
        }
        // Going round, the farthest behind comes first.
        const std::tuple cost(ahead < 0, ahead + 2 * aside);
        if (index != from->index && (!least || cost < *least)) {
            least = cost;
            best = spot.entity();
        }
    }
    if (best) {
        set_focus(world, best);
        reveal_focus(world);
    }
}

void scroll_to(const Spot& container, double pixels) {
    container.as<Container>()->scroll = std::clamp(pixels, 0.0, container.placed().overflow) / container.style().scale;
}

void reveal_focus(World& world) {
    const std::optional<Spot> focus = find_widget(world, interface_of(world).state.focus);
    if (!focus) {
        return;
    }
    Rect wanted = focus->rect();
    for (Spot spot = *focus; spot.item().parent >= 0;) {
        spot.index = spot.item().parent;
        if (spot.placed().overflow > 0) {
            const Rect window = spot.rect().grown(-spot.item().padding);
            const double by = std::min(std::max(wanted.to.y - window.to.y, 0.0), wanted.from.y - window.from.y);
            scroll_to(spot, spot.placed().scroll + by);
            wanted = wanted.moved({0, -by});
        }
    }
}

} // namespace cairn::ui
