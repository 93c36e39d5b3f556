#pragma once

#include "lights.hpp"

namespace cairn {

/// A square of the lamps' shadow atlas, and the view from a lamp that is drawn there.
struct ShadowTile {
    glm::ivec2 corner{0};
    int side = 0;
    glm::mat4 scene_to_clip{1};
    /// To texels of the atlas, and depth, once divided by `w`.
    glm::mat4 scene_to_atlas{1};
    std::array<Plane, 6> volume;
    /// Whether any of that is in the camera's view.
    bool needed = false;
};

/// Shares the atlas among the lamps that wish for shadows, nearest first, and tells each lamp its tiles. The fewer
/// there are, the larger their tiles.
std::vector<ShadowTile> share_shadow_atlas(Lighting& lighting, int atlas_side, std::span<const Plane> view);

} // namespace cairn
