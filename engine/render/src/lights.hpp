#pragma once

#include "frustum.hpp"

#include <cairn/visuals/visuals.hpp>

namespace cairn {

/// A light as shaders/lights.glsl reads it, in scene space.
struct ListedLight {
    glm::vec3 position{0};
    /// Zero for a directional light.
    float inverse_range = 0;
    glm::vec3 color{0};
    /// These two take the cosine of the angle off the axis to 0 at the cone's edge and to 1 where the edge begins.
    float cone_scale = 0;
    glm::vec3 backward{0};
    float cone_offset = 1;
};

/// The one directional light that every shader knows, and that alone can cast shadows.
struct Sun {
    Vec3 toward{0, 1, 0};
    /// Black if there is no directional light.
    glm::vec3 color{0};
    /// Zero for no shadows.
    double shadow_distance = 0;
};

struct Lighting {
    Environment environment;
    Sun sun;
    /// The other lights that reach into view.
    std::vector<ListedLight> listed;
};

inline glm::vec3 rgb_of(const Color& color) {
    return {color.r, color.g, color.b};
}

/// Replaces `lighting`, keeping its memory.
void gather_lighting(World& world, const Vec3& camera_position, std::span<const Plane> view, Lighting& lighting);

} // namespace cairn
