// From entities to trees that are laid out.
#include "interface.hpp"
#include "measure.hpp"
#include "viewports.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

/// The container that the entity's widget lies in, if any.
Entity container_in(const World& world, const Interface& ui, Entity entity) {
    const Entity parent = world.hierarchy.parent(entity);
    const WidgetEntry* entry = parent ? ui.entry_of(world, parent) : nullptr;
    const bool stands_alone = ui.modals->has(entity) || ui.anchors->has(entity);
    return entry != nullptr && base_of<Container>(entry->part()) != nullptr && !stands_alone ? parent : Entity();
}

/// The style that a root's own Theme is applied to.
Style inherited_style(const World& world, Interface& ui, Entity root, Style style) {
    ui.themes_above.clear();
    for (Entity above = root; !ui.themes->order().empty() && (above = world.hierarchy.parent(above));) {
        if (const Theme* theme = ui.themes->find(above)) {
            ui.themes_above.push_back(theme);
        }
    }
    for (const Theme* theme : std::views::reverse(ui.themes_above)) {
        style.apply(*theme);
    }
    return style;
}

/// Lists the tree's widgets as they are now, with their items in `next_items`.
void gather(World& world, Interface& ui, Entity root, Tree& tree, const Style& base) {
    std::vector<Item>& items = ui.next_items;
    items.clear();
    tree.nodes.clear();
    tree.styles.assign(1, inherited_style(world, ui, root, base));
    world.hierarchy.walk(root, [&](Entity entity) {
        WidgetEntry* entry = ui.entry_of(world, entity);
        const Entity container = entry != nullptr && entity != root ? container_in(world, ui, entity) : Entity();
        if (entry == nullptr || !world.hierarchy.visible(entity) || (entity != root && !container)) {
            return false;
        }
        int parent = static_cast<int>(items.size()) - 1;
        while (parent >= 0 && tree.nodes[parent].entity != container) {
            parent = items[parent].parent;
        }
        const Tree::Node above = parent >= 0 ? tree.nodes[parent] : Tree::Node();
        Tree::Node& node = tree.nodes.emplace_back(entity, entry, above.style,
                                                   above.opacity * base_of<Widget>(entry->part())->opacity);
        if (const Theme* theme = ui.themes->find(entity)) {
            node.style = static_cast<int>(tree.styles.size());
            tree.styles.emplace_back(tree.styles[above.style]).apply(*theme);
        }
        return items.emplace_back(measure(world, ui, node, parent, tree.styles[node.style])).flow != Flow::none;
    });
}

/// Gives the labelled controls of each column one width of label, so that they line up.
void line_up_labels(Tree& tree, std::span<Item> items) {
    const auto column_width = [&](std::size_t index) -> double& {
        const Item& item = items[index];
        const bool lines_up = item.parent >= 0 && !item.floating && items[item.parent].flow == Flow::down;
        return tree.nodes[lines_up ? item.parent : index].column_width;
    };
    for (std::size_t index = 0; index < items.size(); ++index) {
        column_width(index) = std::max(column_width(index), tree.nodes[index].label_width);
    }
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (double& width = tree.nodes[index].label_width; width > 0) {
            width = column_width(index);
            items[index].natural.x += width;
        }
    }
}

/// Brings trees up to date for one picture.
class Refresher {
public:
    Refresher(World& world, glm::ivec2 picture) : world_(world), picture_(picture) {}

    /// Adds each place where a root that is shown lies: none if it is anchored where no camera sees it.
    void refresh(Entity root, std::vector<Interface::Root>& roots) {
        Tree& tree = ui_.entries[root.index]->tree;
        const WorldAnchor* anchor = ui_.anchors->find(root);
        if (anchor == nullptr) {
            lay_out_tree(root, tree);
            tree.main_placement = {};
            roots.push_back({&tree, stacking_of(world_, root)});
            return;
        }
        const std::size_t first = roots.size();
        add_sightings(root, *anchor, roots);
        const std::span added = std::span(roots).subspan(first);
        if (added.empty()) {
            return;
        }
        lay_out_tree(root, tree);
        const Rect& rect = tree.placed.front().rect;
        const Vec2 pivot = rect.from + rect.size() * share_of(anchor->pivot);
        for (Interface::Root& each : added) {
            each.placement.shift = glm::round(each.placement.shift + anchor->offset * base_.scale - pivot);
        }
        tree.main_placement = added.size() == 1 ? added.front().placement : main_placement(root, rect, added);
    }

private:
    void lay_out_tree(Entity root, Tree& tree) {
        gather(world_, ui_, root, tree, base_);
        line_up_labels(tree, ui_.next_items);
        if (ui_.next_items != tree.items || tree.picture != picture_) {
            tree.items = ui_.next_items;
            tree.picture = picture_;
            lay_out(tree.items, picture_, tree.placed);
            ui_.counts.widgets_placed += tree.items.size();
        }
    }

    /// One for each piece of the picture whose camera has the place in front of it, shifted to the place's pixel.
    void add_sightings(Entity root, const WorldAnchor& anchor, std::vector<Interface::Root>& roots) {
        if (!views_) {
            views_ = shown_views(world_, picture_);
        }
        const Vec3 place = world_.transforms.world_position(root);
        Stacking stacking = stacking_of(world_, root);
        for (const auto& [view, pieces] : *views_) {
            const double distance = glm::distance(place, view.position);
            const std::optional<Vec2> pixel = project(view, picture_, place);
            const bool is_for_another = world_.entities.alive(anchor.camera) && anchor.camera != view.entity;
            if (is_for_another || !pixel || !everywhere.contains(*pixel) ||
                distance > anchor.max_distance.value_or(distance)) {
                continue;
            }
            // A Modal's places stay next to each other in the stack, over one backdrop.
            stacking.nearness = stacking.is_modal ? 0 : -distance;
            for (const Rect& piece : pieces) {
                roots.push_back({&ui_.entries[root.index]->tree, stacking, {*pixel, piece, view.entity}});
            }
        }
    }

    /// Where the player took hold of it, or else one where it shows, the current camera's first.
    Placement main_placement(Entity root, const Rect& rect, std::span<const Interface::Root> places) const {
        const Entity in_use = ui_.state.dragged ? ui_.state.dragged : ui_.state.focus;
        const bool is_in_use = world_.entities.alive(in_use) && root_of(world_, in_use) == root;
        const Entity current = current_camera(world_);
        const auto claim = [&](const Interface::Root& place) {
            const auto& [shift, area, camera] = place.placement;
            const Rect shown = rect.moved(shift).within(area);
            return std::tuple(is_in_use && camera == ui_.state.pressed_camera, !shown.is_empty(), camera == current,
                              shown.size().x * shown.size().y);
        };
        return std::ranges::max_element(places, {}, claim)->placement;
    }

    World& world_;
    Interface& ui_ = interface_of(world_);
    Vec2 picture_;
    Style base_ = base_style(world_);
    std::optional<std::vector<ShownView>> views_;
};

bool takes_pointer(const Spot& spot) {
    const Panel* panel = spot.as<Panel>();
    const bool has_ground = panel != nullptr && (!panel->background || panel->background->a > 0);
    return spot.node().opacity > 0 && (has_ground || spot.as<Interactive>() != nullptr || spot.placed().overflow > 0);
}

} // namespace

Style base_style(const World& world) {
    const Interface& ui = interface_of(world);
    const double display_scale = world.input.records.current.display_scale;
    Style style{.scale = ui.scale * (display_scale > 0 ? std::clamp(display_scale, 0.25, 8.0) : 1)};
    ui.themes->each([&](Entity, const Theme& theme) {
        if (theme.global) {
            style.apply(theme);
        }
    });
    return style;
}

Entity root_of(const World& world, Entity entity) {
    const Interface& ui = interface_of(world);
    while (const Entity container = container_in(world, ui, entity)) {
        entity = container;
    }
    return entity;
}

Stacking stacking_of(const World& world, Entity root) {
    const Interface& ui = interface_of(world);
    return {
        .is_on_screen = !ui.anchors->has(root) || ui.modals->has(root),
        .layer = base_of<Widget>(ui.entries[root.index]->part())->layer,
        .is_modal = ui.modals->has(root),
        .serial = world.entities.serial(root),
    };
}

Entity top_modal(const World& world) {
    const Interface& ui = interface_of(world);
    Entity top;
    ui.modals->each([&](Entity entity, const Modal&) {
        if (ui.entry_of(world, entity) != nullptr && world.hierarchy.shown(entity) &&
            (!top || stacking_of(world, entity) > stacking_of(world, top))) {
            top = entity;
        }
    });
    return top;
}

std::span<const Interface::Root> shown_trees(World& world, glm::ivec2 picture) {
    Interface& ui = interface_of(world);
    Refresher refresher(world, picture);
    ui.roots.clear();
    for (const PartStore* store : ui.stores) {
        for (const PartStore::Slot slot : store->order()) {
            const Entity entity = slot == PartStore::no_slot ? Entity() : store->owner(slot);
            if (entity && ui.entry_of(world, entity) != nullptr && world.hierarchy.shown(entity) &&
                !container_in(world, ui, entity)) {
                refresher.refresh(entity, ui.roots);
            }
        }
    }
    std::ranges::sort(ui.roots, {}, &Interface::Root::stacking);
    return ui.roots;
}

std::optional<Spot> find_widget(World& world, Entity entity) {
    if (interface_of(world).entry_of(world, entity) == nullptr || !world.hierarchy.shown(entity)) {
        return std::nullopt;
    }
    std::vector<Interface::Root> places;
    Refresher(world, world.input.records.current.viewport).refresh(root_of(world, entity), places);
    if (places.empty()) {
        return std::nullopt;
    }
    Tree* tree = places.front().tree;
    const auto node = std::ranges::find(tree->nodes, entity, &Tree::Node::entity);
    return Spot{tree, static_cast<int>(node - tree->nodes.begin()), tree->main_placement};
}

Hit hit_test(std::span<const Interface::Root> trees, Vec2 point) {
    const Tree* modal = nullptr;
    for (const auto& [tree, stacking, placement] : std::views::reverse(trees)) {
        if (modal != nullptr && tree != modal) {
            break;
        }
        for (int index = static_cast<int>(tree->nodes.size()) - 1; index >= 0; --index) {
            const Spot spot{tree, index, placement};
            if (spot.rect().within(spot.clip()).contains(point) && takes_pointer(spot)) {
                return {spot, true};
            }
        }
        modal = stacking.is_modal ? tree : nullptr;
    }
    return {.is_blocked = modal != nullptr};
}

} // namespace cairn::ui
