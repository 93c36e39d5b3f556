#pragma once

#include "drawing/canvas.hpp"
#include "interaction/interaction.hpp"
#include "layout/widget_tree.hpp"

#include <cairn/ui/ui.hpp>
#include <cairn/ui/window.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn::ui {

/// The ui module's state in a world.
///
/// The layout depends only on the parts, the hierarchy and the picture's size. It is computed on demand and cached
/// until one of those changes, so a frame and a tick can each request it without affecting the other.
struct UiSystem {
    /// By entity index. Null where there is no widget.
    SignedArray<std::unique_ptr<WidgetEntry>> entries;
    /// Entities to which a reload has added a second widget. It must remove the first before the tick ends.
    std::vector<Entity> with_two_widgets;

    /// The part stores of all widget types.
    std::vector<PartStore*> stores;
    NativeStore<Theme>* themes = nullptr;
    NativeStore<Modal>* modals = nullptr;
    NativeStore<WorldAnchor>* anchors = nullptr;

    double scale = 1;
    FontCache fonts;
    Interaction state;
    Canvas canvas;
    WindowRequests requests;
    LayoutCounts counts;

    /// Scratch buffers, reused between calls.
    std::vector<LayoutItem> next_items;
    std::vector<const Theme*> themes_above;
    std::vector<TreeInstance> instances;

    /// Null unless the entity is alive and has a widget.
    WidgetEntry* entry_of(const World& world, Entity entity) const {
        return world.entities.alive(entity) && entries.contains(entity.index) ? entries[entity.index].get() : nullptr;
    }
};

inline UiSystem& ui_system_of(const World& world) {
    return *world.service<UiSystem>();
}

} // namespace cairn::ui
