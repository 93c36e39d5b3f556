#pragma once

#include <cairn/terrain/surface.hpp>

namespace cairn {

/// The view that levels of detail are selected for.
struct LodView {
    Vec3 eye{0};
    /// The screen size of one metre, in multiples of the allowed error: at a distance of one metre, or at any distance
    /// if `orthographic`.
    double error_scale = 1;
    bool orthographic = false;
    /// Whether to leave out patches that hills hide from the eye.
    bool culls_hidden = false;
};

/// A patch to draw. At a morph of 1 it has its own shape, and at 0 its parent's.
struct SelectedPatch {
    Patch patch;
    /// The morph of the interior vertices.
    float morph = 1;
    /// The morph of the vertices on the -X, +X, -Z and +Z edges. The neighbour across each edge uses the same shape.
    std::array<float, 4> edges{1, 1, 1, 1};
    /// Bounds the patch at any morph.
    WorldBox box;
};

/// Appends the patches that cover the terrain where `wanted` returns true, nearest first. Any two calls with the same
/// view give parts of the same surface, which has no cracks and changes continuously as the eye moves.
void select_lod_patches(const TerrainSurface& surface, const LodView& view,
                        const std::function<bool(const WorldBox&)>& wanted, std::vector<SelectedPatch>& selected);

} // namespace cairn
