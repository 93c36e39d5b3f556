#pragma once

#include "picture.hpp"
#include "text_quads.hpp"
#include "transfer.hpp"

#include <cairn/render/renderer.hpp>

#include <optional>

namespace cairn {

/// Draws all of a frame's text over the finished picture, in one call.
class TextPass {
public:
    Status create(SDL_GPUDevice* device);

    Status draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture,
                FrameCounts& counts);

private:
    void gather_texts(const FrameRequest& request);
    Status upload_atlas(const GlyphAtlas& atlas);

    SDL_GPUDevice* device_ = nullptr;
    gpu::Pipeline pipeline_;
    gpu::Sampler sampler_;
    gpu::Texture atlas_;
    /// Of the glyph atlas as it was last uploaded.
    int atlas_side_ = 0;
    std::uint64_t atlas_version_ = 0;
    gpu::Stream quad_buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
    std::optional<TextQuads> quads_;
    std::vector<const Text*> texts_;
};

} // namespace cairn
