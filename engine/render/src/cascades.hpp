#pragma once

#include "frustum.hpp"

namespace cairn {

inline constexpr int cascade_count = 4;
/// The share of a slice over which it gives way to the next, or of any shadows' reach over which they fade out.
inline constexpr double shadow_fade_share = 0.12;

/// One of the sun's shadow maps: a cube around a slice of the view.
struct Cascade {
    /// In scene space, along the sun's axes.
    Vec3 centre{0};
    double side = 0;
    /// Depths from the camera at which it starts to give way to the next cascade, and ends.
    double fade = 0;
    double end = 0;
    /// Depth is 1 at the cube's face nearest the sun.
    glm::mat4 scene_to_clip{1};
    /// Around all that reads it: what is visible in the slice. Only what throws a shadow in here need be drawn.
    std::array<Plane, 12> receivers;
};

struct Cascades {
    /// The sun is along +Z.
    Mat3 scene_to_sun{1};
    std::array<Cascade, cascade_count> slices;
};

struct CascadeOptions {
    Vec3 to_sun{0, 1, 0};
    /// In the world.
    Vec3 camera_position{0};
    /// Around every visible model.
    Box visible;
    /// The depth at which shadows end. Must lie beyond the near plane.
    double distance = 0;
    /// Texels along a cascade's side.
    int resolution = 0;
};

/// A cube's size does not depend on where the camera looks, and it moves through the world by whole texels, so the
/// edges of shadows stay still (Valient, "Stable Rendering of Cascaded Shadow Maps", ShaderX6).
Cascades fit_cascades(const Frustum& view, const CascadeOptions& options);

} // namespace cairn
