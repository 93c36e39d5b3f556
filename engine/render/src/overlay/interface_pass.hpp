#pragma once

#include "gpu/picture.hpp"
#include "gpu/render_context.hpp"
#include "gpu/transfer.hpp"
#include "interface_quads.hpp"

namespace cairn {

/// Draws the world's interface and the overlay's text over the finished picture. It takes one draw call, and one more
/// at each change of image.
class InterfacePass {
public:
    Status create(SDL_GPUDevice* device);

    Status draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture,
                RenderContext& context);

private:
    Status draw_items(SDL_GPUCommandBuffer* commands, const Picture& picture, RenderContext& context);
    Status upload_atlas(SDL_GPUDevice* device, const GlyphAtlas& atlas);

    gpu::Pipeline pipeline_;
    gpu::Texture atlas_;
    /// The size and version of the glyph atlas when it was last uploaded.
    int atlas_side_ = 0;
    std::uint64_t atlas_version_ = 0;
    gpu::StreamBuffer quad_buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
    ui::OverlayPainter overlay_;
    InterfaceQuads quads_;
    /// Empty between frames, so that no image is retained.
    std::vector<ui::DrawItem> draw_list_;
    /// One for each batch.
    std::vector<SDL_GPUTexture*> images_;
};

} // namespace cairn
