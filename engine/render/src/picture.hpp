#pragma once

#include "gpu.hpp"

#include <cairn/assets/image.hpp>

namespace cairn {

/// What pipelines must know of the picture that they draw into.
struct PictureFormat {
    /// Holds sRGB-encoded values, in the byte order of most swapchains, so that showing it is a plain copy.
    static constexpr SDL_GPUTextureFormat color = SDL_GPU_TEXTUREFORMAT_B8G8R8A8_UNORM;

    SDL_GPUTextureFormat depth = SDL_GPU_TEXTUREFORMAT_D32_FLOAT;
    SDL_GPUSampleCount samples = SDL_GPU_SAMPLECOUNT_1;
};

/// The textures that a frame is drawn into.
struct Picture {
    glm::ivec2 size{0};
    gpu::Texture color;
    /// Null with no anti-aliasing.
    gpu::Texture multisampled;
    gpu::Texture depth;
};

PictureFormat choose_picture_format(SDL_GPUDevice* device, bool antialiasing);

Result<Picture> make_picture(SDL_GPUDevice* device, const PictureFormat& format, glm::ivec2 size);

/// A colour as the picture holds it: sRGB-encoded, from 0 to 1.
glm::vec4 to_screen(const Color& color);

/// Begins a pass that clears the picture, with depth at 0, the far end.
SDL_GPURenderPass* begin_clearing_pass(SDL_GPUCommandBuffer* commands, const Picture& picture, const Color& background);

/// Begins a pass over the finished colours, with no depth and no multisampling.
SDL_GPURenderPass* begin_overlay_pass(SDL_GPUCommandBuffer* commands, const Picture& picture);

/// Stretches the picture over the window, at the display's rate. After it, `commands` can no longer be cancelled.
Status present(SDL_GPUCommandBuffer* commands, const Picture& picture, SDL_Window* window);

Result<Image> read_picture(SDL_GPUDevice* device, const Picture& picture);

} // namespace cairn
