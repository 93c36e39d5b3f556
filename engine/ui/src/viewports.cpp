#include "viewports.hpp"

namespace cairn::ui {
namespace {

/// Rounded as the renderer rounds it.
Rect area_of(const Camera& camera, Vec2 picture) {
    if (!camera.viewport) {
        return everywhere;
    }
    const auto [x, y, width, height] = *camera.viewport;
    return {glm::round(Vec2(x, y) * picture), glm::round(Vec2(x + width, y + height) * picture)};
}

/// What lies above, below and to either side of the hole, as far as it is in the picture.
std::vector<Rect> without(std::span<const Rect> pieces, const Rect& hole, Vec2 picture) {
    std::vector<Rect> rest;
    for (const Rect& piece : pieces) {
        const Rect cut = piece.within(hole);
        if (cut.is_empty()) {
            rest.push_back(piece);
            continue;
        }
        for (const Rect& side : {Rect{piece.from, {piece.to.x, cut.from.y}}, Rect{{piece.from.x, cut.to.y}, piece.to},
                                 Rect{{piece.from.x, cut.from.y}, {cut.from.x, cut.to.y}},
                                 Rect{{cut.to.x, cut.from.y}, {piece.to.x, cut.to.y}}}) {
            if (!side.within({Vec2(0), picture}).is_empty()) {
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
            const Rect area = area_of(view.camera, picture);
            for (ShownView& under : shown) {
                under.pieces = without(under.pieces, area, picture);
            }
            shown.push_back({std::move(view), {area}});
        }
    }
    return shown;
}

} // namespace cairn::ui
