#pragma once

#include <cairn/ui/rect.hpp>
#include <cairn/visuals/camera.hpp>

namespace cairn::ui {

/// A view that is drawn into the picture.
struct ShownView {
    View view;
    /// What is left of it by the viewports that are drawn over it, in pixels. They do not overlap.
    std::vector<Rect> pieces;
};

std::vector<ShownView> shown_views(World& world, Vec2 picture);

} // namespace cairn::ui
