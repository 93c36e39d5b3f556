// Builds widget trees from entities, lays them out and hit-tests them.
#include "widget_tree.hpp"

#include "measure.hpp"
#include "ui_system.hpp"
#include "viewports.hpp"

#include <ranges>

namespace cairn::ui {
namespace {

/// The container of the entity's widget, or none. A local widget takes no room in a shared container.
Entity container_of(const World& world, const UiSystem& ui, Entity entity) {
    const Entity parent = world.hierarchy.parent(entity);
    const WidgetEntry* entry = parent ? ui.entry_of(world, parent) : nullptr;
    const bool is_always_root = ui.modals->has(entity) || ui.anchors->has(entity) || entity.side() != parent.side();
    return entry != nullptr && widget_cast<Container>(entry->part()) != nullptr && !is_always_root ? parent : Entity();
}

/// Applies the Themes of the root's ancestors to `style`. The root's own Theme is applied later.
Style inherited_style(const World& world, UiSystem& ui, Entity root, Style style) {
    ui.themes_above.clear();
    for (Entity above = root; ui.themes->count() > 0 && (above = world.hierarchy.parent(above));) {
        if (const Theme* theme = ui.themes->find(above)) {
            ui.themes_above.push_back(theme);
        }
    }
    for (const Theme* theme : std::views::reverse(ui.themes_above)) {
        style.apply(*theme);
    }
    return style;
}

/// Rebuilds the tree's nodes and styles from the entities, and puts their layout items in `ui.next_items`.
void build_tree(World& world, UiSystem& ui, Entity root, WidgetTree& tree, const Style& base) {
    std::vector<LayoutItem>& items = ui.next_items;
    items.clear();
    tree.nodes.clear();
    tree.styles.assign(1, inherited_style(world, ui, root, base));
    world.hierarchy.walk(root, [&](Entity entity) {
        WidgetEntry* entry = ui.entry_of(world, entity);
        const Entity container = entry != nullptr && entity != root ? container_of(world, ui, entity) : Entity();
        if (entry == nullptr || !world.hierarchy.visible(entity) || (entity != root && !container)) {
            return false;
        }
        int parent = static_cast<int>(items.size()) - 1;
        while (parent >= 0 && tree.nodes[parent].entity != container) {
            parent = items[parent].parent;
        }
        const WidgetTree::Node above = parent >= 0 ? tree.nodes[parent] : WidgetTree::Node();
        WidgetTree::Node& node = tree.nodes.emplace_back(entity, entry, above.style,
                                                         above.opacity * widget_cast<Widget>(entry->part())->opacity);
        if (const Theme* theme = ui.themes->find(entity)) {
            node.style = static_cast<int>(tree.styles.size());
            tree.styles.emplace_back(tree.styles[above.style]).apply(*theme);
        }
        return items.emplace_back(measure(world, ui, node, parent, tree.styles[node.style])).flow != Flow::none;
    });
}

/// Gives the labels of the controls in each column the same width, so that the controls line up.
void line_up_labels(WidgetTree& tree, std::span<LayoutItem> items) {
    const auto column_width = [&](std::size_t index) -> double& {
        const LayoutItem& item = items[index];
        const bool lines_up = item.parent >= 0 && !item.floating && items[item.parent].flow == Flow::vertical;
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

/// Brings trees up to date for one picture size.
class TreeUpdater {
public:
    TreeUpdater(World& world, glm::ivec2 picture) : world_(world), picture_(picture) {}

    /// Appends the instances of a shown root. There are none if it has a WorldAnchor that no camera sees.
    void update(Entity root, std::vector<TreeInstance>& instances) {
        WidgetTree& tree = ui_.entries[root.index]->tree;
        const WorldAnchor* anchor = ui_.anchors->find(root);
        if (anchor == nullptr) {
            lay_out_tree(root, tree);
            tree.main_placement = {};
            instances.push_back({&tree, z_order_of(world_, root)});
            return;
        }
        const std::size_t first = instances.size();
        add_anchored_instances(root, *anchor, instances);
        const std::span added = std::span(instances).subspan(first);
        if (added.empty()) {
            return;
        }
        lay_out_tree(root, tree);
        const Rect& rect = tree.layout.front().rect;
        const Vec2 pivot = rect.from + rect.size() * anchor_fraction(anchor->pivot);
        for (TreeInstance& each : added) {
            each.placement.shift =
                glm::round(each.placement.shift + anchor->offset * tree.styles.front().scale - pivot);
        }
        tree.main_placement = added.size() == 1 ? added.front().placement : main_placement(root, rect, added);
    }

private:
    void lay_out_tree(Entity root, WidgetTree& tree) {
        build_tree(world_, ui_, root, tree, bases_[std::to_underlying(root.side())]);
        line_up_labels(tree, ui_.next_items);
        if (ui_.next_items != tree.items || tree.picture != picture_) {
            tree.items = ui_.next_items;
            tree.picture = picture_;
            lay_out(tree.items, picture_, tree.layout);
            ui_.counts.widgets_placed += tree.items.size();
        }
    }

    /// Appends an instance for each visible area of each view that has the entity in front of its camera, shifted to
    /// the entity's pixel.
    void add_anchored_instances(Entity root, const WorldAnchor& anchor, std::vector<TreeInstance>& instances) {
        if (!views_) {
            views_ = shown_views(world_, picture_);
        }
        const Vec3 position = world_.transforms.world_position(root);
        ZOrder z_order = z_order_of(world_, root);
        for (const auto& [view, visible_areas] : *views_) {
            const double distance = glm::distance(position, view.position);
            const std::optional<Vec2> pixel = project(view, picture_, position);
            const bool is_for_other_camera = world_.entities.alive(anchor.camera) && anchor.camera != view.entity;
            if (is_for_other_camera || !pixel || !unbounded_rect.contains(*pixel) ||
                distance > anchor.max_distance.value_or(distance)) {
                continue;
            }
            // A Modal's instances must stay adjacent in the drawing order, because they share one backdrop.
            z_order.nearness = z_order.is_modal ? 0 : -distance;
            for (const Rect& area : visible_areas) {
                instances.push_back({&ui_.entries[root.index]->tree, z_order, {*pixel, area, view.entity}});
            }
        }
    }

    /// Prefers the instance that the player pressed on, then a visible one, then the current camera's, then the
    /// largest.
    Placement main_placement(Entity root, const Rect& rect, std::span<const TreeInstance> instances) const {
        const Interaction& state = ui_.state(root.side());
        const Entity in_use = state.dragged ? state.dragged : state.focus;
        const bool is_in_use = world_.entities.alive(in_use) && root_of(world_, in_use) == root;
        const Entity current = current_camera(world_);
        const auto preference = [&](const TreeInstance& instance) {
            const auto& [shift, area, camera] = instance.placement;
            const Rect shown = rect.moved(shift).intersection(area);
            return std::tuple(is_in_use && camera == state.pressed_camera, !shown.is_empty(), camera == current,
                              shown.size().x * shown.size().y);
        };
        return std::ranges::max_element(instances, {}, preference)->placement;
    }

    World& world_;
    UiSystem& ui_ = ui_system_of(world_);
    Vec2 picture_;
    /// By side.
    std::array<Style, 2> bases_{base_style(world_, Side::shared), base_style(world_, Side::local)};
    std::optional<std::vector<ShownView>> views_;
};

bool blocks_pointer(const WidgetRef& widget) {
    const Panel* panel = widget.as<Panel>();
    const bool has_background = panel != nullptr && (!panel->background || panel->background->a > 0);
    return widget.node().opacity > 0 &&
           (has_background || widget.as<Interactive>() != nullptr || widget.layout().overflow > 0);
}

} // namespace

Entity root_of(const World& world, Entity entity) {
    const UiSystem& ui = ui_system_of(world);
    while (const Entity container = container_of(world, ui, entity)) {
        entity = container;
    }
    return entity;
}

ZOrder z_order_of(const World& world, Entity root) {
    const UiSystem& ui = ui_system_of(world);
    return {
        .is_on_screen = !ui.anchors->has(root) || ui.modals->has(root),
        .layer = widget_cast<Widget>(ui.entries[root.index]->part())->layer,
        .is_modal = ui.modals->has(root),
        .serial = world.entities.serial(root),
    };
}

Entity top_modal(const World& world) {
    const UiSystem& ui = ui_system_of(world);
    Entity top;
    ui.modals->each([&](Entity entity, const Modal&) {
        if (ui.entry_of(world, entity) != nullptr && world.hierarchy.shown(entity) && can_read(world, entity) &&
            (!top || z_order_of(world, entity) > z_order_of(world, top))) {
            top = entity;
        }
    });
    return top;
}

std::span<const TreeInstance> shown_trees(World& world, glm::ivec2 picture) {
    UiSystem& ui = ui_system_of(world);
    TreeUpdater updater(world, picture);
    ui.instances.clear();
    for (const PartStore* store : ui.stores) {
        store->each_slot([&](PartStore::Slot slot) {
            const Entity entity = store->owner(slot);
            if (ui.entry_of(world, entity) != nullptr && world.hierarchy.shown(entity) && can_read(world, entity) &&
                !container_of(world, ui, entity)) {
                updater.update(entity, ui.instances);
            }
        });
    }
    std::ranges::sort(ui.instances, {}, &TreeInstance::z_order);
    return ui.instances;
}

std::optional<WidgetRef> find_widget(World& world, Entity entity) {
    if (ui_system_of(world).entry_of(world, entity) == nullptr || !world.hierarchy.shown(entity)) {
        return std::nullopt;
    }
    std::vector<TreeInstance> instances;
    TreeUpdater(world, world.input.records.current.viewport).update(root_of(world, entity), instances);
    if (instances.empty()) {
        return std::nullopt;
    }
    WidgetTree* tree = instances.front().tree;
    const auto node = std::ranges::find(tree->nodes, entity, &WidgetTree::Node::entity);
    return WidgetRef{tree, static_cast<int>(node - tree->nodes.begin()), tree->main_placement};
}

Hit hit_test(std::span<const TreeInstance> trees, Vec2 point) {
    const WidgetTree* modal = nullptr;
    for (const auto& [tree, z_order, placement] : std::views::reverse(trees)) {
        if (modal != nullptr && tree != modal) {
            break;
        }
        for (int index = static_cast<int>(tree->nodes.size()) - 1; index >= 0; --index) {
            const WidgetRef widget{tree, index, placement};
            if (widget.rect().intersection(widget.clip()).contains(point) && blocks_pointer(widget)) {
                return {widget, true};
            }
        }
        modal = z_order.is_modal ? tree : nullptr;
    }
    return {.is_blocked = modal != nullptr};
}

} // namespace cairn::ui
