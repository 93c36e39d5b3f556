#pragma once

#include "interface_quads.hpp"
#include "picture.hpp"
#include "transfer.hpp"
#include "workshop.hpp"

namespace cairn {

/// Draws the world's interface and the overlay's text over the finished picture: in one call, and another wherever an
/// image follows a different one.
class InterfacePass {
public:
    Status create(SDL_GPUDevice* device);

    Status draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture, Workshop& shop);

private:
    Status draw_marks(SDL_GPUCommandBuffer* commands, const Picture& picture, Workshop& shop);
    Status upload_atlas(SDL_GPUDevice* device, const GlyphAtlas& atlas);

    gpu::Pipeline pipeline_;
    gpu::Texture atlas_;
    /// Of the glyph atlas as it was last uploaded.
    int atlas_side_ = 0;
    std::uint64_t atlas_version_ = 0;
    gpu::Stream quad_buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
    ui::OverlayPainter overlay_;
    InterfaceQuads quads_;
    /// Empty between frames, so that they keep no image alive.
    std::vector<ui::Mark> marks_;
    /// One for each batch.
    std::vector<SDL_GPUTexture*> images_;
};

} // namespace cairn
