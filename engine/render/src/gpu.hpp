#pragma once

#include <cairn/core/error.hpp>
#include <cairn/core/math.hpp>

#include <SDL3/SDL_gpu.h>

#include <memory>
#include <span>

/// Owners for SDL's GPU objects, and makers that return an error where SDL returns null.
namespace cairn::gpu {

template <class T, void (*release)(SDL_GPUDevice*, T*)>
struct Release {
    SDL_GPUDevice* device = nullptr;
    void operator()(T* object) const { release(device, object); }
};

/// SDL keeps a released object until the commands that use it have run, so any but a fence may be dropped at any time.
template <class T, void (*release)(SDL_GPUDevice*, T*)>
using Owned = std::unique_ptr<T, Release<T, release>>;

using Buffer = Owned<SDL_GPUBuffer, SDL_ReleaseGPUBuffer>;
using Fence = Owned<SDL_GPUFence, SDL_ReleaseGPUFence>;
using Pipeline = Owned<SDL_GPUGraphicsPipeline, SDL_ReleaseGPUGraphicsPipeline>;
using Sampler = Owned<SDL_GPUSampler, SDL_ReleaseGPUSampler>;
using Shader = Owned<SDL_GPUShader, SDL_ReleaseGPUShader>;
using Texture = Owned<SDL_GPUTexture, SDL_ReleaseGPUTexture>;
using TransferBuffer = Owned<SDL_GPUTransferBuffer, SDL_ReleaseGPUTransferBuffer>;

struct Cancel {
    void operator()(SDL_GPUCommandBuffer* commands) const { SDL_CancelGPUCommandBuffer(commands); }
};
/// Cancelled unless it is submitted.
using Commands = std::unique_ptr<SDL_GPUCommandBuffer, Cancel>;

/// Moves what was made into `slot`, or passes on why it was not.
template <class T>
Status keep(T& slot, Result<T> made) {
    CAIRN_TRY(made);
    slot = std::move(*made);
    return {};
}

struct TextureOptions {
    glm::ivec2 size{1};
    SDL_GPUTextureFormat format = SDL_GPU_TEXTUREFORMAT_INVALID;
    SDL_GPUTextureUsageFlags usage = SDL_GPU_TEXTUREUSAGE_SAMPLER;
    SDL_GPUSampleCount samples = SDL_GPU_SAMPLECOUNT_1;
    std::uint32_t levels = 1;
    SDL_GPUTextureType type = SDL_GPU_TEXTURETYPE_2D;
    std::uint32_t layers = 1;
};

/// Also what a texture needs to have its mipmaps generated, since each level is drawn from the last.
inline constexpr SDL_GPUTextureUsageFlags drawn_and_read =
    SDL_GPU_TEXTUREUSAGE_COLOR_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER;
inline constexpr SDL_GPUTextureUsageFlags tested_and_read =
    SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER;

/// With every mipmap down to one texel.
std::uint32_t level_count(glm::ivec2 size);

/// For a colour that is already multiplied by its alpha.
inline constexpr SDL_GPUColorTargetBlendState blend_over{
    .src_color_blendfactor = SDL_GPU_BLENDFACTOR_ONE,
    .dst_color_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
    .color_blend_op = SDL_GPU_BLENDOP_ADD,
    .src_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE,
    .dst_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
    .alpha_blend_op = SDL_GPU_BLENDOP_ADD,
    .enable_blend = true,
};

/// A pass that has begun, and the commands that it is in.
struct Recording {
    SDL_GPUCommandBuffer* commands = nullptr;
    SDL_GPURenderPass* pass = nullptr;
};

/// Draws each level from the one before, outside any pass. SDL's own function leaves out the last levels of a texture
/// that is not square.
void generate_mipmaps(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* texture, glm::ivec2 size,
                      std::uint32_t layers = 1);

/// Sets the viewport and the scissor.
void draw_within(SDL_GPURenderPass* pass, const SDL_Rect& area);

void push_fragment_uniforms(SDL_GPUCommandBuffer* commands, std::uint32_t slot, const auto& uniforms) {
    SDL_PushGPUFragmentUniformData(commands, slot, &uniforms, sizeof uniforms);
}

/// How many resources of each kind a shader declares.
struct ShaderSlots {
    std::uint32_t samplers = 0;
    std::uint32_t storage_buffers = 0;
    std::uint32_t uniform_buffers = 0;
};

Result<Buffer> make_buffer(SDL_GPUDevice* device, SDL_GPUBufferUsageFlags usage, std::size_t bytes);
Result<TransferBuffer> make_transfer_buffer(SDL_GPUDevice* device, SDL_GPUTransferBufferUsage usage, std::size_t bytes);
Result<Texture> make_texture(SDL_GPUDevice* device, const TextureOptions& options);
Result<Sampler> make_sampler(SDL_GPUDevice* device, const SDL_GPUSamplerCreateInfo& info);
Result<Shader> make_shader(SDL_GPUDevice* device, std::span<const std::byte> spirv, SDL_GPUShaderStage stage,
                           ShaderSlots slots);
/// `name` is that of an embedded shader, and ends in `.vert` or `.frag`.
Result<Shader> make_shader(SDL_GPUDevice* device, std::string_view name, ShaderSlots slots);
Result<Pipeline> make_pipeline(SDL_GPUDevice* device, const SDL_GPUGraphicsPipelineCreateInfo& info);

Result<Commands> begin_commands(SDL_GPUDevice* device);
Status submit(Commands commands);
/// Keep the fence until the commands have run: SDL hands out a released one again at once, even while it is in use.
Result<Fence> submit_with_fence(SDL_GPUDevice* device, Commands commands);
Status wait_for(SDL_GPUDevice* device, const Fence& fence);

} // namespace cairn::gpu
