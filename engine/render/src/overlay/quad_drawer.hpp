#pragma once

#include "gpu/render_context.hpp"
#include "gpu/transfer.hpp"
#include "interface_quads.hpp"

namespace cairn {

/// Holds the quads of a draw list on the GPU, with their glyphs and images, for a pipeline that is the caller's.
class QuadDrawer {
public:
    static SDL_GPUVertexInputState vertex_input();

    /// Call it outside any pass. Shapes outside a picture of that size are left out.
    Status upload(SDL_GPUCommandBuffer* commands, RenderContext& context, std::span<const ui::DrawItem> draw_list,
                  glm::ivec2 size);
    /// Draws a range of that list's items: in one call, and one more at each change of image.
    void draw(SDL_GPURenderPass* pass, RenderContext& context, std::size_t first_item, std::size_t end_item) const;

    /// One for each batch.
    std::span<const GpuTexture> images() const { return images_; }

    InterfaceQuads quads;

private:
    Status upload_atlas(SDL_GPUDevice* device);

    gpu::Texture atlas_;
    /// The size and version of the glyph atlas when it was last uploaded.
    int atlas_side_ = 0;
    std::uint64_t atlas_version_ = 0;
    gpu::StreamBuffer buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
    std::vector<GpuTexture> images_;
};

} // namespace cairn
