#pragma once

#include "gpu/picture.hpp"
#include "gpu/render_context.hpp"
#include "gpu/transfer.hpp"

namespace cairn {

/// Draws a frame's `OverlayMesh`es, one call each.
class OverlayPass {
public:
    Status draw(SDL_GPUCommandBuffer* commands, std::span<const OverlayMesh> meshes, const Picture& picture,
                RenderContext& context);

private:
    struct Call {
        SDL_Rect clip{};
        SDL_GPUTexture* image = nullptr;
        std::uint32_t first_index = 0;
        std::uint32_t index_count = 0;
        std::int32_t first_vertex = 0;
    };

    Status gather(std::span<const OverlayMesh> meshes, glm::ivec2 picture_size, RenderContext& context);

    /// Created on first use, which in a shipped game is never.
    gpu::Pipeline pipeline_;
    gpu::StreamBuffer vertex_buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
    gpu::StreamBuffer index_buffer_{SDL_GPU_BUFFERUSAGE_INDEX};
    std::vector<OverlayVertex> vertices_;
    std::vector<std::uint16_t> indices_;
    std::vector<Call> calls_;
};

} // namespace cairn
