#include "scene.hpp"

namespace cairn {

void gather_scene(World& world, glm::ivec2 picture_size, int shadow_resolution, Scene& scene) {
    const View view = current_view(world);
    scene.camera = view.camera;
    scene.frustum = frustum_of(view, picture_size);
    const std::array<Plane, 6> in_view = planes_of(scene.frustum);
    gather_lighting(world, view.position, in_view, scene.lighting);

    scene.batches = scene.batcher.gather(world, view.position);
    scene.instances.clear();
    cull(scene.batches, in_view, Pick::all, scene.visible, scene.instances);

    scene.cascades.reset();
    const CascadeOptions shadows{
        .to_sun = scene.lighting.sun.toward,
        .camera_position = view.position,
        .distance = std::min(scene.lighting.sun.shadow_distance, view.camera.far),
        .resolution = shadow_resolution,
    };
    if (shadows.distance > view.camera.near && !scene.visible.empty()) {
        scene.cascades = fit_cascades(scene.frustum, shadows);
        for (int index = 0; index < cascade_count; ++index) {
            const Cascade& cascade = scene.cascades->slices[index];
            cull(scene.batches, cascade.casters, Pick::shadow_casters, scene.casters[index], scene.instances);
        }
    }
}

} // namespace cairn
