#include "resources.hpp"

#include "embedded_shaders.hpp"
#include "spirv.hpp"

#include <cairn/assets/types/image.hpp>
#include <cairn/core/compress.hpp>

#include <bit>
#include <map>
#include <mutex>

namespace cairn::gpu {
namespace {

// SDL has no query for a device's limits, and exceeding them is undefined. These hold on desktop GPUs and on the
// software driver.
constexpr int max_texture_side = Image::longest_side;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): `CommandBuffer` says why there is one.
thread_local SDL_GPUCommandBuffer* open_commands = nullptr;

template <class Owner>
Result<Owner> take_ownership(SDL_GPUDevice* device, typename Owner::pointer created, std::string_view what) {
    if (created == nullptr) {
        return fail("the GPU cannot make {}: {}", what, SDL_GetError());
    }
    return Owner(created, {device});
}

Status check_buffer_size(std::size_t bytes) {
    if (bytes > max_bytes) {
        return fail("the GPU cannot make a buffer of {} bytes: the most is {}", bytes, max_bytes);
    }
    return {};
}

Status check_texture_size(const TextureOptions& options) {
    const glm::ivec2 size = options.size;
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > max_texture_side) {
        return fail("the GPU cannot make a texture of {} x {}: each side must be from 1 to {}", size.x, size.y,
                    max_texture_side);
    }
    const std::size_t row_bytes = SDL_CalculateGPUTextureFormatSize(options.format, size.x, 4, 1) / 4;
    if ((row_bytes * size.y << options.samples) > max_bytes) {
        return fail("the GPU cannot make a texture of {} x {}{}: it would take over {} bytes", size.x, size.y,
                    options.samples == SDL_GPU_SAMPLECOUNT_1 ? "" : " with anti-aliasing", max_bytes);
    }
    return {};
}

} // namespace

std::uint32_t mip_level_count(glm::ivec2 size) {
    return std::bit_width<unsigned>(std::max(size.x, size.y));
}

std::size_t TextureOptions::bytes() const {
    std::size_t sum = 0;
    for (std::uint32_t level = 0; level < levels; ++level) {
        const glm::uvec2 texels = glm::max(glm::uvec2(size) >> level, 1U);
        sum += SDL_CalculateGPUTextureFormatSize(format, texels.x, texels.y, 1);
    }
    return sum * layers << samples;
}

void generate_mipmaps(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* texture, glm::ivec2 size, std::uint32_t layer) {
    const auto region = [&](std::uint32_t level) {
        const glm::uvec2 texels = glm::max(glm::uvec2(size) >> level, 1U);
        return SDL_GPUBlitRegion{texture, level, layer, 0, 0, texels.x, texels.y};
    };
    for (std::uint32_t level = 1; level < mip_level_count(size); ++level) {
        const SDL_GPUBlitInfo blit{.source = region(level - 1),
                                   .destination = region(level),
                                   .load_op = SDL_GPU_LOADOP_DONT_CARE,
                                   .filter = SDL_GPU_FILTER_LINEAR};
        SDL_BlitGPUTexture(commands, &blit);
    }
}

SDL_GPUDepthStencilTargetInfo depth_attachment(SDL_GPUTexture* texture, bool clear) {
    return {
        .texture = texture,
        .clear_depth = 0,
        .load_op = clear ? SDL_GPU_LOADOP_CLEAR : SDL_GPU_LOADOP_LOAD,
        .store_op = SDL_GPU_STOREOP_STORE,
        .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
        .stencil_store_op = SDL_GPU_STOREOP_DONT_CARE,
    };
}

void set_viewport(SDL_GPURenderPass* pass, const SDL_Rect& area) {
    const glm::vec4 numbers(area.x, area.y, area.w, area.h);
    const SDL_GPUViewport viewport{numbers[0], numbers[1], numbers[2], numbers[3], 0, 1};
    SDL_SetGPUViewport(pass, &viewport);
    SDL_SetGPUScissor(pass, &area);
}

Result<Buffer> make_buffer(SDL_GPUDevice* device, SDL_GPUBufferUsageFlags usage, std::size_t bytes) {
    CAIRN_TRY(check_buffer_size(bytes));
    const SDL_GPUBufferCreateInfo info{.usage = usage, .size = static_cast<Uint32>(bytes)};
    return take_ownership<Buffer>(device, SDL_CreateGPUBuffer(device, &info), "a buffer");
}

Result<TransferBuffer> make_transfer_buffer(SDL_GPUDevice* device, SDL_GPUTransferBufferUsage usage,
                                            std::size_t bytes) {
    CAIRN_TRY(check_buffer_size(bytes));
    const SDL_GPUTransferBufferCreateInfo info{.usage = usage, .size = static_cast<Uint32>(bytes)};
    return take_ownership<TransferBuffer>(device, SDL_CreateGPUTransferBuffer(device, &info), "a transfer buffer");
}

Result<Texture> make_texture(SDL_GPUDevice* device, const TextureOptions& options) {
    CAIRN_TRY(check_texture_size(options));
    const SDL_GPUTextureCreateInfo info{
        .type = options.type,
        .format = options.format,
        .usage = options.usage,
        .width = static_cast<Uint32>(options.size.x),
        .height = static_cast<Uint32>(options.size.y),
        .layer_count_or_depth = options.layers,
        .num_levels = options.levels,
        .sample_count = options.samples,
    };
    const std::string what = fmt("a texture of {} x {}", info.width, info.height);
    return take_ownership<Texture>(device, SDL_CreateGPUTexture(device, &info), what);
}

Result<Sampler> make_sampler(SDL_GPUDevice* device, const SDL_GPUSamplerCreateInfo& info) {
    return take_ownership<Sampler>(device, SDL_CreateGPUSampler(device, &info), "a sampler");
}

Result<Shader> make_shader(SDL_GPUDevice* device, std::span<const std::byte> spirv, SDL_GPUShaderStage stage,
                           ShaderSlots slots) {
    const SDL_GPUShaderCreateInfo info{
        .code_size = spirv.size(),
        .code = reinterpret_cast<const Uint8*>(spirv.data()),
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .stage = stage,
        .num_samplers = slots.samplers,
        .num_storage_buffers = slots.storage_buffers,
        .num_uniform_buffers = slots.uniform_buffers,
    };
    return take_ownership<Shader>(device, SDL_CreateGPUShader(device, &info), "a shader");
}

Result<Shader> make_shader(SDL_GPUDevice* device, std::string_view name, ShaderSlots slots) {
    const SDL_GPUShaderStage stage =
        name.ends_with(".vert") ? SDL_GPU_SHADERSTAGE_VERTEX : SDL_GPU_SHADERSTAGE_FRAGMENT;
    return make_shader(device, embedded_spirv(name), stage, slots);
}

std::span<const std::byte> embedded_spirv(std::string_view name) {
    // Pipelines are also made on another thread.
    static std::mutex mutex;
    static std::map<std::string, std::string> unpacked;
    const std::scoped_lock lock(mutex);
    const auto [entry, is_new] = unpacked.try_emplace(std::string(name));
    if (is_new) {
        entry->second = decompress(contents_of(compiled_shaders(), name), max_bytes).value_or("");
    }
    return std::as_bytes(std::span(entry->second));
}

Result<Shader> specialize(SDL_GPUDevice* device, std::span<const std::byte> spirv,
                          std::span<const std::uint32_t> constants, SDL_GPUShaderStage stage, ShaderSlots slots) {
    const Spirv code = without_dead_branches(with_constants(spirv, constants));
    return make_shader(device, std::as_bytes(std::span(code)), stage, slots);
}

Result<Pipeline> make_pipeline(SDL_GPUDevice* device, const SDL_GPUGraphicsPipelineCreateInfo& info) {
    return take_ownership<Pipeline>(device, SDL_CreateGPUGraphicsPipeline(device, &info), "a pipeline");
}

Result<CommandBuffer> CommandBuffer::begin(SDL_GPUDevice* device) {
    CommandBuffer begun;
    if (open_commands == nullptr) {
        open_commands = SDL_AcquireGPUCommandBuffer(device);
        begun.owned_.reset(open_commands);
    }
    begun.commands_ = open_commands;
    if (begun.commands_ == nullptr) {
        return fail("the GPU cannot take commands: {}", SDL_GetError());
    }
    return begun;
}

void CommandBuffer::Submit::operator()(SDL_GPUCommandBuffer* commands) const {
    open_commands = nullptr;
    SDL_SubmitGPUCommandBuffer(commands);
}

Status CommandBuffer::submit() {
    if (owned_) {
        open_commands = nullptr;
        if (!SDL_SubmitGPUCommandBuffer(owned_.release())) {
            return fail("the GPU refused its commands: {}", SDL_GetError());
        }
    }
    return {};
}

Result<Fence> CommandBuffer::submit_with_fence(SDL_GPUDevice* device) {
    open_commands = nullptr;
    SDL_GPUFence* fence = SDL_SubmitGPUCommandBufferAndAcquireFence(owned_.release());
    if (fence == nullptr) {
        return fail("the GPU refused its commands: {}", SDL_GetError());
    }
    return Fence(fence, {device});
}

Status wait_for(SDL_GPUDevice* device, const Fence& fence) {
    SDL_GPUFence* const awaited = fence.get();
    if (!SDL_WaitForGPUFences(device, /*wait_all=*/true, &awaited, 1)) {
        return fail("the GPU did not finish its commands: {}", SDL_GetError());
    }
    return {};
}

} // namespace cairn::gpu
