#include "scene.hpp"

#include <limits>

namespace cairn {
namespace {

/// Replaces `draws` with the members that `wanted` picks, and adds their instances to the scene.
void pick(Scene& scene, std::vector<Draw>& draws, const auto& wanted) {
    draws.clear();
    for (const Batch* batch : scene.batches) {
        Draw draw{.batch = batch, .first_instance = static_cast<std::uint32_t>(scene.instances.size())};
        for (const Batch::Member& member : batch->members) {
            if (wanted(member)) {
                scene.instances.push_back(member.instance);
                draw.matte &= member.matte;
                ++draw.instance_count;
            }
        }
        if (draw.instance_count > 0) {
            draws.push_back(draw);
        }
    }
}

/// Returns the box around what it picked, if that is anything.
Box pick_visible(Scene& scene, std::span<const Plane> view) {
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    pick(scene, scene.visible, [&](const Batch::Member& member) {
        if (!touches(view, member.bounds)) {
            return false;
        }
        low = glm::min(low, member.bounds.centre - member.bounds.half_size);
        high = glm::max(high, member.bounds.centre + member.bounds.half_size);
        return true;
    });
    return {high / 2.0F + low / 2.0F, high / 2.0F - low / 2.0F};
}

void pick_casters(Scene& scene) {
    const glm::vec3 light_travel = -scene.lighting.sun.toward;
    for (int index = 0; index < cascade_count; ++index) {
        const Cascade& cascade = scene.cascades->slices[index];
        pick(scene, scene.casters[index], [&](const Batch::Member& member) {
            return member.casts_shadows && sweep_touches(cascade.receivers, member.bounds, light_travel);
        });
    }
}

} // namespace

void gather_scene(World& world, glm::ivec2 picture_size, int shadow_resolution, Scene& scene) {
    const View view = current_view(world);
    scene.camera = view.camera;
    scene.frustum = frustum_of(view, picture_size);
    const std::array<Plane, 6> in_view = planes_of(scene.frustum);
    gather_lighting(world, view.position, in_view, scene.lighting);

    scene.batches = scene.batcher.gather(world, view.position);
    scene.instances.clear();
    const Box visible = pick_visible(scene, in_view);

    scene.cascades.reset();
    const CascadeOptions shadows{
        .to_sun = scene.lighting.sun.toward,
        .camera_position = view.position,
        .visible = visible,
        .distance = std::min(scene.lighting.sun.shadow_distance, view.camera.far),
        .resolution = shadow_resolution,
    };
    if (shadows.distance > view.camera.near && !scene.visible.empty()) {
        scene.cascades = fit_cascades(scene.frustum, shadows);
        pick_casters(scene);
    }
}

} // namespace cairn
