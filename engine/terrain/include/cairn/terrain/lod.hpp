#pragma once

#include <cairn/terrain/ground.hpp>

namespace cairn {

/// What a level of detail is chosen for.
struct LodView {
    Vec3 eye{0};
    /// How many times the allowed error a metre measures on screen: from a metre away, or from anywhere if
    /// `orthographic`.
    double sharpness = 1;
    bool orthographic = false;
    /// Whether to leave out patches that hills hide from the eye.
    bool culls_hidden = false;
};

/// A patch to draw. At a morph of 1 it has its own shape, and at 0 its parent's.
struct ChosenPatch {
    Patch patch;
    /// Of the vertices inside it.
    float morph = 1;
    /// Of those on its -X, +X, -Z and +Z edges, which the patch across each one agrees with.
    std::array<float, 4> edges{1, 1, 1, 1};
    /// It holds the patch at any morph.
    WorldBox box;
};

/// Adds the patches that cover the ground where `wanted` says so, the nearest first. Any two calls with one view give
/// parts of the same surface, which has no cracks and changes continuously as the eye moves.
void choose_patches(const Ground& ground, const LodView& view, const std::function<bool(const WorldBox&)>& wanted,
                    std::vector<ChosenPatch>& chosen);

} // namespace cairn
