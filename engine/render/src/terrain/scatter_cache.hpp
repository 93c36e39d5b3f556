#pragma once

#include "scene/scene.hpp"

#include <cairn/terrain/scatter.hpp>

#include <deque>

namespace cairn {

/// Caches one terrain's scattered models near the cameras, and turns them into draws for the mesh pass.
class ScatterCache {
public:
    /// The instances and batches of a view's draws.
    struct Output {
        std::vector<Instance> instances;
        /// The draws point at these.
        std::deque<Batch> batches;
    };

    /// Call it for each view, before `collect`. The terrain must not change until the last `collect`.
    void prepare(const Terrain& terrain, const TerrainSurface& ground, const Vec3& eye, Output& output);
    /// Appends the draws that pass `accepts`. `allowed_error` is the LOD error as a fraction of half the picture's
    /// height.
    void collect(const Scene& scene, float allowed_error, const std::function<bool(const Box&)>& accepts,
                 bool for_shadow, Output& output, std::vector<Draw>& draws) const;

    void invalidate(const GridRect& samples);
    /// Frees the cells that no view has used since the last call.
    void end_frame();

    /// How far any scattered model can extend from the ground, in metres.
    static double max_height(const Terrain& terrain);

private:
    struct Cell {
        std::vector<Scattered> instances;
        GridRect samples;
        /// The bounds of the instances' origins.
        Vec3 low{0};
        Vec3 high{0};
        bool used = false;
    };

    /// One rule of the terrain's `scatter`, for the view that was prepared.
    struct RuleState {
        const Scatter* rule = nullptr;
        const LoadedModel* model = nullptr;
        std::vector<const Cell*> cells;
        /// One for each of the model's pieces.
        std::vector<std::pair<const Batch*, Instance>> pieces;
    };

    std::map<std::tuple<std::size_t, int, int>, Cell> cells_;
    std::uint64_t revision_ = 0;
    TerrainPlacement placement_;
    std::vector<RuleState> rules_;
};

} // namespace cairn
