#pragma once

#include "canvas.hpp"
#include "interaction.hpp"
#include "tree.hpp"

#include <cairn/ui/ui.hpp>
#include <cairn/ui/window.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn::ui {

/// The ui module's share of a world.
///
/// The layout is a function of the parts, the hierarchy and the picture alone. It is worked out when something asks
/// for it and remembered until those differ, so a frame and a tick can each ask without the other telling.
struct Interface {
    /// By entity index. Null where there is no widget.
    std::vector<std::unique_ptr<WidgetEntry>> entries;
    /// Entities that a reload has given a second widget, and must relieve of the first before the tick ends.
    std::vector<Entity> doubled;

    /// Those of every kind of widget.
    std::vector<PartStore*> stores;
    NativeStore<Theme>* themes = nullptr;
    NativeStore<Modal>* modals = nullptr;
    NativeStore<WorldAnchor>* anchors = nullptr;

    double scale = 1;
    Fonts fonts;
    Interaction state;
    Canvas canvas;
    WindowWishes wishes;
    LayoutCounts counts;

    /// Kept for their memory.
    std::vector<Item> next_items;
    std::vector<const Theme*> themes_above;
    struct Root;
    std::vector<Root> roots;

    /// Null unless the entity is alive and has a widget.
    WidgetEntry* entry_of(const World& world, Entity entity) const {
        return world.entities.alive(entity) && entity.index < entries.size() ? entries[entity.index].get() : nullptr;
    }
};

/// What lies on what: the greater on top.
struct Stacking {
    bool is_on_screen = true;
    int layer = 0;
    bool is_modal = false;
    /// Less for what is farther off in the world.
    double nearness = 0;
    std::uint64_t serial = 0;

    auto operator<=>(const Stacking&) const = default;
};

struct Interface::Root {
    Tree* tree = nullptr;
    Stacking stacking;
    Placement placement;
};

inline Interface& interface_of(const World& world) {
    return *world.service<Interface>();
}

std::unexpected<Error> refuse_second_widget();

/// The default theme under the global Themes, at the world's scale.
Style base_style(const World& world);

/// The widget that contains the entity's and lies in no container, which may be its own.
Entity root_of(const World& world, Entity entity);

/// Of a root, leaving out how near it is.
Stacking stacking_of(const World& world, Entity root);

/// The shown Modal that lies on top, or none.
Entity top_modal(const World& world);

/// Every place where a tree is shown, in a picture of this size, the lowest first. It lasts until the next call.
std::span<const Interface::Root> shown_trees(World& world, glm::ivec2 picture);

/// Lays out the widget's tree for the tick's picture. Nothing if the entity has no widget that is shown.
std::optional<Spot> find_widget(World& world, Entity entity);

/// What the pointer is on.
struct Hit {
    /// A control, a Panel or a container that scrolls.
    std::optional<Spot> spot;
    /// Whether it is kept from the game, by that or by a Modal.
    bool is_blocked = false;
};

Hit hit_test(std::span<const Interface::Root> trees, Vec2 point);

} // namespace cairn::ui
