#pragma once

#include "resources.hpp"

#include <cairn/assets/types/image.hpp>

namespace cairn {

/// The finished frame.
struct Picture {
    /// Holds sRGB-encoded values, in the byte order of most swapchains, so that presenting it is a plain copy.
    static constexpr SDL_GPUTextureFormat format = SDL_GPU_TEXTUREFORMAT_B8G8R8A8_UNORM;

    glm::ivec2 size{0};
    gpu::Texture color;
};

Result<Picture> make_picture(SDL_GPUDevice* device, glm::ivec2 size);

/// A colour as the picture holds it: sRGB-encoded, from 0 to 1.
glm::vec4 to_picture_color(const Color& color);

void clear_picture(SDL_GPUCommandBuffer* commands, const Picture& picture, const Color& color);

struct OverlayPipelineOptions {
    /// It has one uniform buffer.
    std::string_view vertex_shader;
    std::string_view fragment_shader;
    std::uint32_t samplers = 0;
    SDL_GPUVertexInputState input{};
    SDL_GPUPrimitiveType primitive = SDL_GPU_PRIMITIVETYPE_TRIANGLESTRIP;
    SDL_GPUColorTargetBlendState blend = gpu::premultiplied_blend;
};

/// Creates a pipeline that draws over the picture.
Result<gpu::Pipeline> make_overlay_pipeline(SDL_GPUDevice* device, const OverlayPipelineOptions& options);

/// Begins a pass over the finished colours, with no depth and no multisampling.
SDL_GPURenderPass* begin_overlay_pass(SDL_GPUCommandBuffer* commands, const Picture& picture);

/// Without vertical sync, frames are presented as soon as they are drawn, if the driver supports that.
void set_vsync(SDL_GPUDevice* device, SDL_Window* window, bool vsync);

/// Stretches the picture over the window, at the display's rate. Afterwards `commands` cannot be cancelled.
Status present(SDL_GPUCommandBuffer* commands, const Picture& picture, SDL_Window* window);

Result<Image> read_picture(SDL_GPUDevice* device, const Picture& picture);

} // namespace cairn
