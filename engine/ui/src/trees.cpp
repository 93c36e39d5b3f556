// From entities to trees that are laid out.
#include "interface.hpp"
#include "measure.hpp"

#include <cairn/visuals/camera.hpp>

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
        Item& item = items.emplace_back(measure(world, ui, node, tree.styles[node.style]));
        item.parent = parent;
        return item.flow != Flow::none;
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

    /// Of a root that is shown. Nothing if it is anchored to a place that the camera does not see.
    std::optional<Interface::Root> refresh(Entity root) {
        Stacking stacking = stacking_of(world_, root);
        const WorldAnchor* anchor = ui_.anchors->find(root);
        std::optional<Vec2> pixel;
        if (anchor != nullptr) {
            if (!view_) {
                view_ = current_view(world_);
            }
            const Vec3 place = world_.transforms.world_position(root);
            stacking.nearness = -glm::distance(place, view_->position);
            pixel = project(*view_, picture_, place);
            if (!pixel || !everywhere.contains(*pixel) || -stacking.nearness > anchor->max_distance.value_or(1e30)) {
                return std::nullopt;
            }
        }

        Tree& tree = ui_.entries[root.index]->tree;
        gather(world_, ui_, root, tree, base_);
        line_up_labels(tree, ui_.next_items);
        if (ui_.next_items != tree.items || tree.picture != picture_) {
            tree.items = ui_.next_items;
            tree.picture = picture_;
            lay_out(tree.items, picture_, tree.placed);
            ui_.counts.widgets_placed += tree.items.size();
        }
        tree.shift = Vec2(0);
        if (pixel) {
            const Rect& rect = tree.placed.front().rect;
            const Vec2 pivot = rect.from + rect.size() * share_of(anchor->pivot);
            tree.shift = glm::round(*pixel + anchor->offset * base_.scale - pivot);
        }
        return Interface::Root{&tree, stacking};
    }

private:
    World& world_;
    Interface& ui_ = interface_of(world_);
    Vec2 picture_;
    Style base_ = base_style(world_);
    std::optional<View> view_;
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
                if (const std::optional<Interface::Root> root = refresher.refresh(entity)) {
                    ui.roots.push_back(*root);
                }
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
    Refresher refresher(world, world.input.records.current.viewport);
    return refresher.refresh(root_of(world, entity)).transform([&](const Interface::Root& root) {
        const auto node = std::ranges::find(root.tree->nodes, entity, &Tree::Node::entity);
        return Spot{root.tree, static_cast<int>(node - root.tree->nodes.begin())};
    });
}

Hit hit_test(std::span<const Interface::Root> trees, Vec2 point) {
    for (const auto& [tree, stacking] : std::views::reverse(trees)) {
        for (int index = static_cast<int>(tree->nodes.size()) - 1; index >= 0; --index) {
            if (const Spot spot{tree, index}; spot.rect().within(spot.clip()).contains(point) && takes_pointer(spot)) {
                return {spot, true};
            }
        }
        if (stacking.is_modal) {
            return {.is_blocked = true};
        }
    }
    return {};
}

} // namespace cairn::ui
