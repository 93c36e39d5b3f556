#include "frame_uniforms.hpp"

#include <cmath>
#include <utility>

namespace cairn {
namespace {

void set_camera(FrameUniforms& frame, const Scene& scene) {
    const Frustum& frustum = scene.frustum;
    // An orthographic camera's rays would all hit one point of the sky, so the sky always uses the field of view.
    const double slope = std::tan(glm::radians(scene.view->camera.fov_degrees) / 2);
    frame.camera_position = scene.view->position;
    frame.orthographic = frustum.orthographic();
    frame.camera_forward = frustum.forward();
    frame.camera_right = frustum.axes[0] * (slope * scene.size.x / scene.size.y);
    frame.camera_up = frustum.axes[1] * slope;
    frame.far = static_cast<float>(frustum.far);
    frame.pixel_size = 1.0F / glm::vec2(scene.size);
}

void set_sky_and_fog(FrameUniforms& frame, const Environment& environment, double camera_height) {
    if (const std::optional<Sky>& sky = environment.sky) {
        const double yaw = environment.sky_image() ? glm::radians(sky->yaw_degrees) : 0;
        frame.sky_rotation = {std::cos(yaw), std::sin(yaw)};
        frame.sky_intensity = static_cast<float>(sky->intensity);
        frame.sky_lighting = static_cast<float>(sky->intensity * sky->lighting);
        frame.sky_blur = static_cast<float>(sky->blur);
    } else {
        frame.ambient += rgb_of(environment.ambient);
    }
    if (const std::optional<Fog>& fog = environment.fog) {
        frame.fog_color = rgb_of(fog->color.value_or(environment.background));
        frame.fog_is_sky = !fog->color && environment.sky && environment.sky->visible;
        frame.fog_density = static_cast<float>(fog->density);
        frame.fog_start = static_cast<float>(fog->start);
        frame.fog_camera_height = static_cast<float>(camera_height - fog->height);
        frame.fog_falloff = static_cast<float>(fog->height_falloff);
    }
}

void set_cascades(FrameUniforms& frame, const Cascades& cascades) {
    frame.scene_to_sun = glm::mat3x4(glm::mat3(cascades.scene_to_sun));
    for (int index = 0; index < cascade_count; ++index) {
        const Cascade& cascade = cascades.slices[index];
        frame.cascade_cubes[index] = glm::vec4(cascade.centre, 1 / cascade.side);
        frame.cascade_fade_starts[index] = static_cast<float>(cascade.fade);
        frame.cascade_ends[index] = static_cast<float>(cascade.end);
    }
}

} // namespace

FrameUniforms frame_uniforms(const Scene& scene, const QualityPreset& preset, double seconds, int last_sky_level) {
    const Lighting& lighting = scene.lighting;
    FrameUniforms frame{
        .ambient = lighting.ambient,
        .exposure = static_cast<float>(scene.view->camera.exposure),
        .background = glm::min(rgb_of(lighting.environment->background), 1.0F),
        .tonemap = std::to_underlying(scene.view->camera.tonemap),
        .to_sun = lighting.sun.to_sun,
        .seconds = static_cast<float>(seconds),
        .sun_color = lighting.sun.color,
        .relief_steps = preset.relief_steps,
        .sun_specular = lighting.sun.specular,
        .last_sky_level = static_cast<float>(last_sky_level),
        .cluster_counts = scene.clusters.counts,
        .cluster_shift = scene.clusters.shift,
        .cluster_slicing = scene.clusters.slicing,
        .decal_count = static_cast<std::uint32_t>(lighting.decals.size()),
        .directional_light_count = lighting.directional_light_count,
        .cascade_resolution = static_cast<float>(preset.cascade_side),
        .local_atlas_side = static_cast<float>(preset.local_atlas_side),
    };
    set_camera(frame, scene);
    set_sky_and_fog(frame, *lighting.environment, scene.view->position.y);
    if (scene.cascades) {
        set_cascades(frame, *scene.cascades);
    }
    return frame;
}

} // namespace cairn
