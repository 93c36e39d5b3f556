#pragma once

#include "cascades.hpp"
#include "clusters.hpp"
#include "gpu/quality_preset.hpp"
#include "model_index.hpp"
#include "shadow_atlas.hpp"
#include "visible_emitters.hpp"

#include <optional>

namespace cairn {

/// Pieces of one batch at one level of detail, as a range of the scene's `instance_ids`.
struct Draw {
    const Batch* batch = nullptr;
    /// 0 is the full mesh, and 1 the first of its `lods`.
    std::uint32_t level = 0;
    std::uint32_t first_instance = 0;
    std::uint32_t instance_count = 0;
};

/// The draws for a depth texture, or for one tile of it.
struct DepthMap {
    glm::ivec2 corner{0};
    glm::ivec2 size{0};
    glm::mat4 scene_to_clip{1};
    std::vector<Draw> draws;
    /// Whether something in a box could cast a shadow into this map. Null unless it is a shadow map that is needed.
    std::function<bool(const Box&)> caster_test;
};

/// Everything that one camera draws of a world, as plain data. It points into the world, and holds no GPU resource.
struct Scene {
    const View* view = nullptr;
    /// In pixels.
    glm::ivec2 size{0};
    Frustum frustum;
    Lighting lighting;
    Clusters clusters;

    /// The instance IDs of all the draws below.
    std::vector<std::uint32_t> instance_ids;
    std::vector<Draw> opaque;
    /// Farthest first.
    std::vector<Draw> blended;
    std::vector<VisibleEmitter> emitters;

    /// Empty if the sun casts no shadows.
    std::optional<Cascades> cascades;
    std::vector<DepthMap> sun_shadow_maps;
    std::vector<DepthMap> local_shadow_maps;
    /// One for every tile of the local lights' shadow atlas, drawn or not.
    std::vector<glm::mat4> scene_to_local_atlas;

    std::int64_t bounds_tested = 0;
    /// Scratch memory that is reused in every frame: a list of IDs for each batch and LOD.
    std::vector<std::vector<std::uint32_t>> buckets;
};

/// Overwrites `scene`, reusing its memory. `models` must be up to date with the world. `terrain_bounds` adds to the
/// volume in which shadows are received.
void gather_scene(World& world, const ModelIndex& models, const View& view, glm::ivec2 size,
                  const QualityPreset& preset, const std::optional<Box>& terrain_bounds, Scene& scene);

} // namespace cairn
