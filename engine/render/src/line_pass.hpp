#pragma once

#include "scene.hpp"
#include "transfer.hpp"
#include "workshop.hpp"

namespace cairn {

/// Draws a world's debug lines, in one call.
class LinePass {
public:
    explicit LinePass(Workshop& shop) : shop_(shop) {}

    Status create();

    /// Outside any pass.
    Status upload(SDL_GPUCommandBuffer* commands, const World& world, const Scene& scene);
    /// After the models. `finish` is whether the pass draws straight into the picture.
    void draw(const gpu::Recording& recording, bool finish);

private:
    struct LineVertex {
        glm::vec4 clip_position;
        glm::vec4 color;
    };

    Workshop& shop_;
    /// Into light, and into the picture.
    std::array<gpu::Pipeline, 2> pipelines_;
    std::vector<LineVertex> vertices_;
    gpu::Stream buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
};

} // namespace cairn
