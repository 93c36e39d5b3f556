#pragma once

#include "scene/scene.hpp"

namespace cairn {

/// `Frame` in glsl/frame.glsl, which documents the fields, in std140 layout.
struct FrameUniforms {
    glm::vec3 ambient;
    float exposure;
    glm::vec3 background;
    std::int32_t tonemap;
    glm::vec3 to_sun;
    float seconds;
    glm::vec3 sun_color;
    std::int32_t relief_steps;
    glm::vec3 sun_specular;
    float last_sky_level;
    glm::vec3 camera_position;
    std::uint32_t orthographic;
    glm::vec3 camera_forward;
    float far;
    glm::vec3 camera_right;
    float sky_intensity;
    glm::vec3 camera_up;
    float sky_lighting;
    glm::vec2 pixel_size;
    glm::vec2 sky_rotation;

    glm::vec3 fog_color;
    std::uint32_t fog_is_sky;
    float fog_density;
    float fog_start;
    float fog_camera_height;
    float fog_falloff;

    glm::ivec3 cluster_counts;
    std::int32_t cluster_shift;
    glm::vec2 cluster_slicing;
    std::uint32_t decal_count;
    std::uint32_t directional_light_count;

    glm::mat3x4 scene_to_sun;
    std::array<glm::vec4, cascade_count> cascade_cubes;
    glm::vec4 cascade_fade_starts;
    glm::vec4 cascade_ends;
    float cascade_resolution;
    float local_atlas_side;
    float sky_blur;
};

FrameUniforms frame_uniforms(const Scene& scene, const QualityPreset& preset, double seconds, int last_sky_level);

} // namespace cairn
