#include "viewports.hpp"

namespace cairn::ui {
namespace {

/// The camera's viewport in pixels, rounded as the renderer rounds it.
Rect viewport_rect(const Camera& camera, Vec2 picture) {
    if (!camera.viewport) {
        return unbounded_rect;
    }
    const auto [x, y, width, height] = *camera.viewport;
    return {glm::round(Vec2(x, y) * picture), glm::round(Vec2(x + width, y + height) * picture)};
}

/// Subtracts `hole` from the rectangles, and drops the remainders that lie outside the picture.
std::vector<Rect> subtract(std::span<const Rect> visible_areas, const Rect& hole, Vec2 picture) {
    std::vector<Rect> rest;
    for (const Rect& piece : visible_areas) {
        const Rect cut = piece.intersection(hole);
        if (cut.is_empty()) {
            rest.push_back(piece);
            continue;
        }
        for (const Rect& side : {Rect{piece.from, {piece.to.x, cut.from.y}}, Rect{{piece.from.x, cut.to.y}, piece.to},
                                 Rect{{piece.from.x, cut.from.y}, {cut.from.x, cut.to.y}},
                                 Rect{{cut.to.x, cut.from.y}, {piece.to.x, cut.to.y}}}) {
            if (!side.intersection({Vec2(0), picture}).is_empty()) {
                rest.push_back(side);
            }
        }
    }
    return rest;
}

} // namespace

std::vector<ShownView> shown_views(World& world, Vec2 picture) {
    std::vector<ShownView> shown;
    for (View& view : views_to_draw(world)) {
        if (!view.camera.target) {
            const Rect area = viewport_rect(view.camera, picture);
            for (ShownView& under : shown) {
                under.visible_areas = subtract(under.visible_areas, area, picture);
            }
            shown.push_back({std::move(view), {area}});
        }
    }
    return shown;
}

} // namespace cairn::ui
