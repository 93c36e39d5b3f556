#pragma once

#include "lights.hpp"

namespace cairn {

/// A square of the local lights' shadow atlas, and the light's view that is drawn there.
struct ShadowTile {
    glm::ivec2 corner{0};
    int side = 0;
    glm::mat4 scene_to_clip{1};
    /// From scene space to the atlas's texels and depth, after division by `w`.
    glm::mat4 scene_to_atlas{1};
    std::array<Plane, 6> volume;
    /// Whether the tile's frustum intersects the camera's.
    bool needed = false;
};

/// Allocates atlas tiles to the shadow requests, nearest first, and stores the tiles in each light. The fewer tiles are
/// needed, the larger they are.
std::vector<ShadowTile> allocate_shadow_tiles(Lighting& lighting, int atlas_side, std::span<const Plane> view);

} // namespace cairn
