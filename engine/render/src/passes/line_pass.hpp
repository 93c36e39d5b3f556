#pragma once

#include "gpu/render_context.hpp"
#include "gpu/transfer.hpp"
#include "scene/scene.hpp"

namespace cairn {

/// Draws a world's debug lines, in one call.
class LinePass {
public:
    explicit LinePass(RenderContext& context) : context_(context) {}

    Status create();

    /// Call it outside any pass.
    Status upload(SDL_GPUCommandBuffer* commands, const World& world, const Scene& scene);
    /// Call it after the models. `inline_tonemap` is whether the pass draws straight into the picture.
    void draw(const gpu::PassEncoder& encoder, bool inline_tonemap);

private:
    struct LineVertex {
        glm::vec4 clip_position;
        glm::vec4 color;
    };

    RenderContext& context_;
    /// For the HDR target, and for the picture.
    std::array<gpu::Pipeline, 2> pipelines_;
    std::vector<LineVertex> vertices_;
    gpu::StreamBuffer buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
};

} // namespace cairn
