#include "picture.hpp"

#include "transfer.hpp"

#include <SDL3/SDL_timer.h>

#include <algorithm>

namespace cairn {
namespace {

/// A hidden window has no vertical sync to wait for, so without a delay the main loop would spin.
constexpr Uint32 hidden_frame_milliseconds = 15;

} // namespace

Result<Picture> make_picture(SDL_GPUDevice* device, glm::ivec2 size) {
    Picture picture{.size = size};
    CAIRN_TRY(
        gpu::assign(picture.color, gpu::make_texture(device, {size, Picture::format, gpu::sampled_color_target})));
    return picture;
}

glm::vec4 to_picture_color(const Color& color) {
    const auto encode = [](double linear) { return linear_to_srgb(std::clamp(linear, 0.0, 1.0)); };
    return {encode(color.r), encode(color.g), encode(color.b), std::clamp(color.a, 0.0, 1.0)};
}

void clear_picture(SDL_GPUCommandBuffer* commands, const Picture& picture, const Color& color) {
    const glm::vec4 clear = to_picture_color(color);
    const SDL_GPUColorTargetInfo target{
        .texture = picture.color.get(),
        .clear_color = {clear.r, clear.g, clear.b, 1},
        .load_op = SDL_GPU_LOADOP_CLEAR,
        .store_op = SDL_GPU_STOREOP_STORE,
    };
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(commands, &target, 1, nullptr));
}

Result<gpu::Pipeline> make_overlay_pipeline(SDL_GPUDevice* device, const OverlayPipelineOptions& options) {
    Result<gpu::Shader> vertex = gpu::make_shader(device, options.vertex_shader, {.uniform_buffers = 1});
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment = gpu::make_shader(device, options.fragment_shader, {.samplers = options.samplers});
    CAIRN_TRY(fragment);
    const SDL_GPUColorTargetDescription color{Picture::format, options.blend};
    const SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = vertex->get(),
        .fragment_shader = fragment->get(),
        .vertex_input_state = options.input,
        .primitive_type = options.primitive,
        .rasterizer_state = {.enable_depth_clip = true},
        .target_info = {.color_target_descriptions = &color, .num_color_targets = 1},
    };
    return gpu::make_pipeline(device, info);
}

SDL_GPURenderPass* begin_overlay_pass(SDL_GPUCommandBuffer* commands, const Picture& picture) {
    const SDL_GPUColorTargetInfo color{
        .texture = picture.color.get(),
        .load_op = SDL_GPU_LOADOP_LOAD,
        .store_op = SDL_GPU_STOREOP_STORE,
    };
    return SDL_BeginGPURenderPass(commands, &color, 1, nullptr);
}

void set_vsync(SDL_GPUDevice* device, SDL_Window* window, bool vsync) {
    SDL_GPUPresentMode chosen = SDL_GPU_PRESENTMODE_VSYNC;
    for (const SDL_GPUPresentMode mode : {SDL_GPU_PRESENTMODE_MAILBOX, SDL_GPU_PRESENTMODE_IMMEDIATE}) {
        chosen = !vsync && SDL_WindowSupportsGPUPresentMode(device, window, mode) ? mode : chosen;
    }
    SDL_SetGPUSwapchainParameters(device, window, SDL_GPU_SWAPCHAINCOMPOSITION_SDR, chosen);
}

Status present(SDL_GPUCommandBuffer* commands, const Picture& picture, SDL_Window* window) {
    SDL_GPUBlitRegion screen{};
    const bool minimised = (SDL_GetWindowFlags(window) & SDL_WINDOW_MINIMIZED) != 0;
    if (!minimised && !SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &screen.texture, &screen.w, &screen.h)) {
        return fail("cannot show the picture in the window: {}", SDL_GetError());
    }
    if (screen.texture == nullptr) {
        SDL_Delay(hidden_frame_milliseconds);
        return {};
    }
    const glm::uvec2 size(picture.size);
    const SDL_GPUBlitInfo blit{
        .source = {.texture = picture.color.get(), .w = size.x, .h = size.y},
        .destination = screen,
        .load_op = SDL_GPU_LOADOP_DONT_CARE,
        .filter = size == glm::uvec2(screen.w, screen.h) ? SDL_GPU_FILTER_NEAREST : SDL_GPU_FILTER_LINEAR,
    };
    SDL_BlitGPUTexture(commands, &blit);
    return {};
}

Result<Image> read_picture(SDL_GPUDevice* device, const Picture& picture) {
    Image image{picture.size.x, picture.size.y};
    CAIRN_TRY(gpu::assign(image.pixels, gpu::download_texels(device, picture.color.get(), picture.size)));
    for (std::size_t first = 0; first < image.pixels.size(); first += 4) {
        std::swap(image.pixels[first], image.pixels[first + 2]);
    }
    return image;
}

} // namespace cairn
