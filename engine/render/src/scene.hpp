#pragma once

#include "batches.hpp"
#include "cascades.hpp"
#include "lights.hpp"

#include <optional>

namespace cairn {

/// The part of a batch that one view sees, as a run of instances.
struct Draw {
    const Batch* batch = nullptr;
    std::uint32_t first_instance = 0;
    std::uint32_t instance_count = 0;
    /// Whether every one of them is.
    bool matte = true;
};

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
