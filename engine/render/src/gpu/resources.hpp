#pragma once

#include <cairn/core/error.hpp>
#include <cairn/core/math.hpp>

#include <SDL3/SDL_gpu.h>

#include <memory>
#include <span>

/// RAII handles for SDL's GPU objects, and functions that create them and return an error where SDL returns null.
namespace cairn::gpu {

template <class T, void (*release)(SDL_GPUDevice*, T*)>
struct Release {
    SDL_GPUDevice* device = nullptr;
    void operator()(T* object) const { release(device, object); }
};

/// SDL retains a released object until the commands that use it have run, so all but a fence may be released at any
/// time.
template <class T, void (*release)(SDL_GPUDevice*, T*)>
using Owned = std::unique_ptr<T, Release<T, release>>;

using Buffer = Owned<SDL_GPUBuffer, SDL_ReleaseGPUBuffer>;
using ComputePipeline = Owned<SDL_GPUComputePipeline, SDL_ReleaseGPUComputePipeline>;
using Fence = Owned<SDL_GPUFence, SDL_ReleaseGPUFence>;
using Pipeline = Owned<SDL_GPUGraphicsPipeline, SDL_ReleaseGPUGraphicsPipeline>;
using Sampler = Owned<SDL_GPUSampler, SDL_ReleaseGPUSampler>;
using Shader = Owned<SDL_GPUShader, SDL_ReleaseGPUShader>;
using Texture = Owned<SDL_GPUTexture, SDL_ReleaseGPUTexture>;
using TransferBuffer = Owned<SDL_GPUTransferBuffer, SDL_ReleaseGPUTransferBuffer>;

/// SDL may move any resource at any submission, which spoils the commands of another buffer that is still being
/// recorded. So a thread has one buffer at a time: one that is begun while another is open only adds to that.
class CommandBuffer {
public:
    static Result<CommandBuffer> begin(SDL_GPUDevice* device);
    SDL_GPUCommandBuffer* get() const { return commands_; }

    /// One that is dropped is submitted too, because caches count on the uploads in it.
    Status submit();
    /// Not for one that adds to another. Hold the fence until the commands have run: SDL reuses a released one at once.
    Result<Fence> submit_with_fence(SDL_GPUDevice* device);

private:
    struct Submit {
        void operator()(SDL_GPUCommandBuffer* commands) const;
    };

    SDL_GPUCommandBuffer* commands_ = nullptr;
    std::unique_ptr<SDL_GPUCommandBuffer, Submit> owned_;
};

/// Moves a result's value into `slot`, or returns its error.
template <class T>
Status assign(T& slot, Result<T> created) {
    CAIRN_TRY(created);
    slot = std::move(*created);
    return {};
}

/// Of one buffer, or of the largest level of one image.
inline constexpr std::size_t max_bytes = std::size_t{1} << 30;

struct TextureOptions {
    glm::ivec2 size{1};
    SDL_GPUTextureFormat format = SDL_GPU_TEXTUREFORMAT_INVALID;
    SDL_GPUTextureUsageFlags usage = SDL_GPU_TEXTUREUSAGE_SAMPLER;
    SDL_GPUSampleCount samples = SDL_GPU_SAMPLECOUNT_1;
    std::uint32_t levels = 1;
    SDL_GPUTextureType type = SDL_GPU_TEXTURETYPE_2D;
    std::uint32_t layers = 1;

    bool operator==(const TextureOptions&) const = default;
    /// Of every level, layer and sample.
    std::size_t bytes() const;
};

/// Generating mipmaps needs this usage too, because each level is drawn from the previous one.
inline constexpr SDL_GPUTextureUsageFlags sampled_color_target =
    SDL_GPU_TEXTUREUSAGE_COLOR_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER;
/// One that compute shaders read too.
inline constexpr SDL_GPUTextureUsageFlags computed_color_target =
    sampled_color_target | SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_READ;
inline constexpr SDL_GPUTextureUsageFlags sampled_depth_target =
    SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER;

/// The number of levels in a full mip chain.
std::uint32_t mip_level_count(glm::ivec2 size);

/// Blends a premultiplied colour over the target.
inline constexpr SDL_GPUColorTargetBlendState premultiplied_blend{
    .src_color_blendfactor = SDL_GPU_BLENDFACTOR_ONE,
    .dst_color_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
    .color_blend_op = SDL_GPU_BLENDOP_ADD,
    .src_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE,
    .dst_alpha_blendfactor = SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
    .alpha_blend_op = SDL_GPU_BLENDOP_ADD,
    .enable_blend = true,
};

/// A render pass that has begun, and its command buffer.
struct PassEncoder {
    SDL_GPUCommandBuffer* commands = nullptr;
    SDL_GPURenderPass* pass = nullptr;
};

/// Draws each level of one layer from the one before, outside any pass. SDL's own function leaves out the last levels
/// of a texture that is not square.
void generate_mipmaps(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* texture, glm::ivec2 size,
                      std::uint32_t layer = 0);

/// A depth attachment, which is loaded or else cleared to 0, the far plane.
SDL_GPUDepthStencilTargetInfo depth_attachment(SDL_GPUTexture* texture, bool clear);

/// Sets the viewport and the scissor.
void set_viewport(SDL_GPURenderPass* pass, const SDL_Rect& area);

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

/// SDL cannot set specialization constants, so this writes them into the code: see spirv.hpp.
Result<Shader> specialize(SDL_GPUDevice* device, std::span<const std::byte> spirv,
                          std::span<const std::uint32_t> constants, SDL_GPUShaderStage stage, ShaderSlots slots);
std::span<const std::byte> embedded_spirv(std::string_view name);

Status wait_for(SDL_GPUDevice* device, const Fence& fence);

} // namespace cairn::gpu
