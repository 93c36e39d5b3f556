#pragma once

#include "cascades.hpp"
#include "clouds.hpp"
#include "clusters.hpp"
#include "lamp_shadows.hpp"
#include "model_index.hpp"
#include "preset.hpp"

#include <optional>

namespace cairn {

/// Pieces of one batch at one level of detail, as a run of the scene's `instance_ids`.
struct Draw {
    const Batch* batch = nullptr;
    /// 0 is the full mesh, and 1 the first of its `lods`.
    std::uint32_t level = 0;
    std::uint32_t first_instance = 0;
    std::uint32_t instance_count = 0;
};

/// What is drawn into a depth texture, or one part of it.
struct DepthMap {
    glm::ivec2 corner{0};
    glm::ivec2 size{0};
    glm::mat4 scene_to_clip{1};
    std::vector<Draw> draws;
    /// For a shadow map that is needed: whether something in that box could cast a shadow into it.
    std::function<bool(const Box&)> casts_into;
};

/// All that one camera draws of a world, as plain data. It points into the world, and holds nothing of the GPU's.
struct Scene {
    const View* view = nullptr;
    /// In pixels.
    glm::ivec2 size{0};
    Frustum frustum;
    Lighting lighting;
    Clusters clusters;

    /// Those of every draw below.
    std::vector<std::uint32_t> instance_ids;
    std::vector<Draw> opaque;
    /// Farthest first.
    std::vector<Draw> blended;
    std::vector<Cloud> clouds;

    /// None without shadows from the sun.
    std::optional<Cascades> cascades;
    std::vector<DepthMap> sun_maps;
    std::vector<DepthMap> lamp_maps;
    /// For every tile of the lamps' atlas, drawn or not.
    std::vector<glm::mat4> scene_to_lamp_atlas;

    std::int64_t bounds_tested = 0;
    /// Only memory, kept from frame to frame: a list of IDs for each batch and level.
    std::vector<std::vector<std::uint32_t>> buckets;
};

/// Replaces `scene`, keeping its memory. `models` must have caught up with the world. `landscape` is around what
/// else there is for shadows to fall on.
void gather_scene(World& world, const ModelIndex& models, const View& view, glm::ivec2 size, const Preset& preset,
                  const std::optional<Box>& landscape, Scene& scene);

} // namespace cairn
