#pragma once

#include "layout.hpp"
#include "style.hpp"

namespace cairn::ui {

using AnyWidget =
    std::variant<Row*, Column*, Panel*, Label*, Illustration*, Button*, CheckBox*, Slider*, TextField*, BindingField*>;

/// Null unless the widget is a `Base`, or derives from it.
template <class Base>
Base* base_of(const AnyWidget& widget) {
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

/// Where a tree is shown. One that is anchored in the world has one for each viewport that sees it.
struct Placement {
    /// Added to every place, so that following something in the world takes no layout.
    Vec2 shift{0};
    /// Nothing of it shows outside this.
    Rect area = everywhere;
    Entity camera;
};

/// A widget that lies in no container, with all that it contains, parents first. Only those that are shown are in it.
struct Tree {
    struct Node {
        Entity entity;
        WidgetEntry* entry = nullptr;
        /// An index into `styles`.
        int style = 0;
        /// With that of its containers.
        double opacity = 1;
        /// What the labels of the controls in it take, and what its own takes, with the gap after them.
        double column_width = 0;
        double label_width = 0;
    };

    std::vector<Node> nodes;
    std::vector<Style> styles;

    /// What `placed` was worked out from.
    std::vector<Item> items;
    Vec2 picture{0};
    std::vector<Placed> placed;

    /// The one that counts where only one can, as for a widget's `rect`.
    Placement main_placement;
};

/// What the interface keeps for an entity that has a widget.
struct WidgetEntry {
    /// The last counts. There are two only while a reload swaps one for another.
    std::vector<AnyWidget> parts;
    /// A Text's words or a control's label, and what a control holds.
    Paragraph caption;
    Paragraph content;
    std::uint64_t caption_version = 0;
    /// Empty unless it has been a root.
    Tree tree;

    const AnyWidget& part() const { return parts.back(); }
};

/// One widget of a tree that is up to date. It lasts until a part is changed or removed.
struct Spot {
    Tree* tree = nullptr;
    int index = 0;
    Placement placement;

    const Tree::Node& node() const { return tree->nodes[index]; }
    Entity entity() const { return node().entity; }
    WidgetEntry& entry() const { return *node().entry; }
    const Style& style() const { return tree->styles[node().style]; }
    const Item& item() const { return tree->items[index]; }
    const Placed& placed() const { return tree->placed[index]; }
    Rect rect() const { return placed().rect.moved(placement.shift); }
    Rect clip() const { return placed().clip.moved(placement.shift).within(placement.area); }

    template <class Part>
    Part* as() const {
        return base_of<Part>(entry().part());
    }
};

} // namespace cairn::ui
