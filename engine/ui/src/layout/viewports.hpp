#pragma once

#include <cairn/ui/rect.hpp>
#include <cairn/visuals/camera.hpp>

namespace cairn::ui {

/// A view that is drawn into the picture.
struct ShownView {
    View view;
    /// The rectangles that the viewports drawn over it leave visible, in pixels. They do not overlap.
    std::vector<Rect> visible_areas;
};

std::vector<ShownView> shown_views(World& world, Vec2 picture);

} // namespace cairn::ui
