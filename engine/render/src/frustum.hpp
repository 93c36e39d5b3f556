#pragma once

#include <cairn/visuals/camera.hpp>

#include <algorithm>
#include <array>

// The GPU works in "scene space": the world's axes, with the camera at the origin. Positions are moved there with
// a double's precision, so a float's precision is spent near the camera wherever in the world that is.

namespace cairn {

/// In scene space, along its axes.
struct Box {
    glm::vec3 centre{0};
    glm::vec3 half_size{0};
};

struct Sphere {
    glm::vec3 centre{0};
    float radius = 0;
};

/// What rounding a place in the world to floats leaves out. The GPU takes the camera's from an instance's half by half.
inline glm::vec3 low_half(const Vec3& place) {
    return place - Vec3(glm::vec3(place));
}

/// Keeps the points where `dot(normal, point) + offset` is not negative. The normal has length 1.
struct Plane {
    glm::vec3 normal{0};
    float offset = 0;
};

/// How far the box's innermost corner is inside the plane. Negative if all of it is outside.
inline float depth_inside(const Plane& plane, const Box& box) {
    return glm::dot(plane.normal, box.centre) + glm::dot(glm::abs(plane.normal), box.half_size) + plane.offset;
}

inline bool touches(std::span<const Plane> volume, const Box& box) {
    return std::ranges::all_of(volume, [&](const Plane& plane) { return depth_inside(plane, box) >= 0; });
}

inline bool touches(std::span<const Plane> volume, const Sphere& sphere) {
    return std::ranges::all_of(volume, [&](const Plane& plane) {
        return glm::dot(plane.normal, sphere.centre) + plane.offset >= -sphere.radius;
    });
}

/// Whether the box touches the volume anywhere on an endless journey along `direction`.
bool sweep_touches(std::span<const Plane> volume, const Box& box, const glm::vec3& direction);

/// What a camera sees, in scene space.
struct Frustum {
    /// The camera's right, up and backward.
    Mat3 axes{1};
    /// Half the picture's width and height at a depth are `base + slope * depth`. One of the two is zero.
    Vec2 base{0};
    Vec2 slope{0};
    double near = 0;
    double far = 0;

    bool orthographic() const { return slope.y == 0; }
    Vec3 forward() const { return -axes[2]; }
    Vec2 half_size_at(double depth) const { return base + slope * depth; }
};

Frustum frustum_of(const View& view, glm::ivec2 picture_size);

std::array<Plane, 6> planes_of(const Frustum& frustum);

/// Depth runs from 1 at the near plane to 0 at the far one, which spreads a float's precision evenly over distance.
glm::mat4 scene_to_clip(const Frustum& frustum);

} // namespace cairn
