#pragma once

#include "batches.hpp"
#include "cascades.hpp"
#include "lights.hpp"

#include <optional>

namespace cairn {

/// All that one frame draws of a world, as plain data. It points into the world, and holds nothing of the GPU's.
struct Scene {
    Camera camera;
    Frustum frustum;
    Lighting lighting;
    /// None without shadows.
    std::optional<Cascades> cascades;

    /// Those of every draw below.
    std::vector<Instance> instances;
    std::vector<Draw> visible;
    std::array<std::vector<Draw>, cascade_count> casters;

    /// Every model, in view or not.
    std::span<const Batch* const> batches;
    Batcher batcher;
};

/// Replaces `scene`, keeping its memory. `shadow_resolution` is the texels along a cascade's side.
void gather_scene(World& world, glm::ivec2 picture_size, int shadow_resolution, Scene& scene);

} // namespace cairn
