#pragma once

#include <cairn/core/math.hpp>

#include <cstdint>
#include <vector>

namespace cairn {

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    /// From the texture's top left corner.
    glm::vec2 uv;
};

/// Triangles, counter-clockwise seen from outside.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    /// The box around the vertices.
    glm::vec3 min{0};
    glm::vec3 max{0};
};

// The built-in meshes are centred, upright along Y, and the size of the physics shapes' defaults.

/// Side 1.
Mesh make_box();
/// Side 1, facing +Y.
Mesh make_plane();
/// Radius 0.5.
Mesh make_sphere();
/// Radius 0.5, height 1.
Mesh make_cylinder();
/// Radius 0.5, whole height 2.
Mesh make_capsule();
/// Radius 0.5, height 1, point up.
Mesh make_cone();

} // namespace cairn
