#pragma once

#include "frustum.hpp"
#include "look.hpp"

#include <cairn/visuals/lighting.hpp>

#include <glm/mat3x4.hpp>

namespace cairn {

/// Any light but the sun, as shaders/clusters.glsl reads it. In scene space.
struct Lamp {
    glm::vec3 position{0};
    /// Zero for a directional light.
    float inverse_range = 0;
    glm::vec3 color{0};
    /// With `cone_scale`, takes the cosine of the angle off the axis to 0 at the cone's edge and to 1 where that
    /// begins.
    float cone_offset = 1;
    glm::vec3 backward{0};
    float cone_scale = 0;
    glm::vec4 attenuation{0, 0, 1, 0};
    glm::vec4 specular{0};
    glm::vec4 ambient{0};
    /// Its part of the shadow atlas: no tiles, one, or the six faces of a cube.
    std::int32_t first_tile = 0;
    std::int32_t tile_count = 0;
    /// The width of one of their texels, for each metre from the lamp.
    float texel_slope = 0;
    float shadow_strength = 0;
};

/// A decal as shaders/clusters.glsl reads it.
struct PlacedDecal {
    /// From scene space to a box of side 1 about the origin, with y down the picture.
    glm::mat3x4 rows{1};
    glm::vec4 color{1};
    glm::vec3 emissive{0};
    /// Negative to leave it as it is.
    float roughness = -1;
    glm::vec3 backward{0};
    /// Of the decals' array texture. Negative for none.
    float layer = -1;
};

/// The one directional light that every shader knows, and that alone has cascades and moves the sky.
struct Sun {
    Vec3 toward{0, 1, 0};
    /// Black if there is no directional light.
    glm::vec3 color{0};
    glm::vec3 specular{0};
    /// Zero for no shadows.
    double shadow_distance = 0;
};

/// A lamp that would like room in the shadow atlas.
struct ShadowWish {
    std::uint32_t lamp = 0;
    /// From its axis to the edge of its light, in radians.
    double angle = 0;
    /// From the camera.
    double distance = 0;
};

/// What lights and colours one camera's view. It points into the world.
struct Lighting {
    const Environment* environment = nullptr;
    Sun sun;
    /// From directional lights.
    glm::vec3 ambient{0};
    /// The directional ones, and then those that reach into view.
    std::vector<Lamp> lamps;
    std::uint32_t distant_lamp_count = 0;
    std::vector<ShadowWish> shadow_wishes;
    /// Those in view, oldest first, and their pictures.
    std::vector<PlacedDecal> decals;
    std::vector<const Asset<Image>*> decal_images;
    /// Around each decal, and then each lamp that is not directional.
    std::vector<Sphere> reaches;
    /// For all that the world has, in view or not, so that turning the camera never needs another pipeline.
    Features features = 0;
};

Lighting gather_lighting(World& world, const Vec3& camera_position, std::span<const Plane> view);

} // namespace cairn
