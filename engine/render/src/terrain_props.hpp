#pragma once

#include "scene.hpp"

#include <cairn/terrain/scatter.hpp>

#include <deque>

namespace cairn {

/// What one terrain has scattered near the cameras, as draws for the mesh pass.
class TerrainProps {
public:
    /// Where a view's draws are put.
    struct Output {
        std::vector<Instance> instances;
        /// The draws point at these.
        std::deque<Batch> batches;
    };

    /// Before `pick`, for each view. The terrain must stay as it is until the picking is done.
    void prepare(const Terrain& terrain, const Ground& ground, const Vec3& eye, Output& output);
    /// `allowed_error` is as a share of half the picture's height.
    void pick(const Scene& scene, float allowed_error, const std::function<bool(const Box&)>& wanted, bool for_shadow,
              Output& output, std::vector<Draw>& draws) const;

    void forget(const GridRect& samples);
    /// Lets go of the plots that no view has been near since the last call.
    void end_frame();

    /// The farthest that any copy may reach from the ground, in metres.
    static double tallest(const Terrain& terrain);

private:
    struct Plot {
        std::vector<Scattered> copies;
        GridRect samples;
        /// Around the copies' origins.
        Vec3 low{0};
        Vec3 high{0};
        bool used = false;
    };

    /// One of the terrain's `scatter`, for the view that was prepared.
    struct Kind {
        const Scatter* rule = nullptr;
        const LoadedModel* model = nullptr;
        std::vector<const Plot*> plots;
        /// For each of the model's pieces.
        std::vector<std::pair<const Batch*, Instance>> pieces;
    };

    std::map<std::tuple<std::size_t, int, int>, Plot> plots_;
    std::uint64_t revision_ = 0;
    TerrainPlacement placement_;
    std::vector<Kind> kinds_;
};

} // namespace cairn
