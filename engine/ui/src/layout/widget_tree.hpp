#pragma once

#include "layout.hpp"
#include "widgets/style.hpp"

namespace cairn::ui {

using AnyWidget =
    std::variant<Row*, Column*, Panel*, Label*, ImageWidget*, Button*, CheckBox*, Slider*, TextField*, BindingField*>;

/// Null unless the widget is a `Base`, or derives from it.
template <class Base>
Base* widget_cast(const AnyWidget& widget) {
    return std::visit(
        []<class Part>([[maybe_unused]] Part* part) -> Base* {
            if constexpr (std::is_base_of_v<Base, Part>) {
                return part;
            } else {
                return nullptr;
            }
        },
        widget);
}

struct WidgetEntry;

/// Where a tree is shown. A tree with a WorldAnchor has one placement for each viewport that sees it.
struct Placement {
    /// Added to every position, so that following an entity in the world needs no new layout.
    Vec2 shift{0};
    /// The tree is clipped to this.
    Rect area = unbounded_rect;
    Entity camera;
};

/// A root widget, which is in no container, and its descendants, parents first. Hidden widgets are left out.
struct WidgetTree {
    struct Node {
        Entity entity;
        WidgetEntry* entry = nullptr;
        /// An index into `styles`.
        int style = 0;
        /// Multiplied by the opacity of its containers.
        double opacity = 1;
        /// The width of the widest label among its children, and of its own label. Both include the gap after the
        /// label.
        double column_width = 0;
        double label_width = 0;
    };

    std::vector<Node> nodes;
    std::vector<Style> styles;

    /// The inputs that `layout` was computed from.
    std::vector<LayoutItem> items;
    Vec2 picture{0};
    std::vector<LayoutResult> layout;

    /// The placement that is used where only one can be, for example for a widget's `rect`.
    Placement main_placement;
};

/// The interface's data for an entity that has a widget.
struct WidgetEntry {
    /// The last one is in effect. There are two only while a reload replaces one widget with another.
    std::vector<AnyWidget> parts;
    /// `caption` is a Text's text or a control's label. `content` is a control's value as text.
    Paragraph caption;
    Paragraph content;
    std::uint64_t caption_version = 0;
    /// Empty unless the widget has been a root.
    WidgetTree tree;

    const AnyWidget& part() const { return parts.back(); }
};

/// Refers to one widget in a tree whose layout is up to date. Valid until a part is changed or removed.
struct WidgetRef {
    WidgetTree* tree = nullptr;
    int index = 0;
    Placement placement;

    const WidgetTree::Node& node() const { return tree->nodes[index]; }
    Entity entity() const { return node().entity; }
    WidgetEntry& entry() const { return *node().entry; }
    const Style& style() const { return tree->styles[node().style]; }
    const LayoutItem& item() const { return tree->items[index]; }
    const LayoutResult& layout() const { return tree->layout[index]; }
    Rect rect() const { return layout().rect.moved(placement.shift); }
    Rect clip() const { return layout().clip.moved(placement.shift).intersection(placement.area); }

    template <class Part>
    Part* as() const {
        return widget_cast<Part>(entry().part());
    }
};

/// The drawing order of trees: the greater is on top.
struct ZOrder {
    bool is_on_screen = true;
    int layer = 0;
    bool is_modal = false;
    /// For a tree with a WorldAnchor, the negated distance from the camera.
    double nearness = 0;
    std::uint64_t serial = 0;

    auto operator<=>(const ZOrder&) const = default;
};

/// One appearance of a tree in the picture.
struct TreeInstance {
    WidgetTree* tree = nullptr;
    ZOrder z_order;
    Placement placement;
};

/// The root of the tree that contains the entity's widget, which may be the entity itself.
Entity root_of(const World& world, Entity entity);

/// Leaves `nearness` at zero.
ZOrder z_order_of(const World& world, Entity root);

/// The topmost Modal that is shown, or none. Shared code sees no local one.
Entity top_modal(const World& world);

/// Lays out every shown tree for a picture of this size, and lists them back to front. Shared code sees no local
/// one. Valid until the next call.
std::span<const TreeInstance> shown_trees(World& world, glm::ivec2 picture);

/// Lays out the widget's tree for the tick's picture size. Empty if the entity has no widget that is shown.
std::optional<WidgetRef> find_widget(World& world, Entity entity);

/// What is under the pointer.
struct Hit {
    /// A control, a Panel or a container that scrolls.
    std::optional<WidgetRef> widget;
    /// Whether that widget or a Modal hides the pointer's input from the game.
    bool is_blocked = false;
};

Hit hit_test(std::span<const TreeInstance> trees, Vec2 point);

} // namespace cairn::ui
