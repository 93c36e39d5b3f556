#include "gpu.hpp"

#include "files.hpp"

#include <cairn/assets/image.hpp>

namespace cairn::gpu {
namespace {

// SDL cannot be asked for a device's limits, and going past them is undefined. These hold on desktop GPUs and on the
// software driver.
constexpr int longest_side = Image::longest_side;
constexpr std::int64_t most_samples = std::int64_t{longest_side} * longest_side;
constexpr std::size_t most_buffer_bytes = std::size_t{1} << 30;

template <class Owner>
Result<Owner> own(SDL_GPUDevice* device, typename Owner::pointer made, std::string_view what) {
    if (made == nullptr) {
        return fail("the GPU cannot make {}: {}", what, SDL_GetError());
    }
    return Owner(made, {device});
}

Status check_buffer_size(std::size_t bytes) {
    if (bytes > most_buffer_bytes) {
        return fail("the GPU cannot make a buffer of {} bytes: the most is {}", bytes, most_buffer_bytes);
    }
    return {};
}

Status check_texture_size(glm::ivec2 size, int samples) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > longest_side) {
        return fail("the GPU cannot make a picture of {} x {}: each side must be from 1 to {}", size.x, size.y,
                    longest_side);
    }
    if (std::int64_t{size.x} * size.y * samples > most_samples) {
        return fail("the GPU cannot make a picture of {} x {} with anti-aliasing", size.x, size.y);
    }
    return {};
}

} // namespace

Result<Buffer> make_buffer(SDL_GPUDevice* device, SDL_GPUBufferUsageFlags usage, std::size_t bytes) {
    CAIRN_TRY(check_buffer_size(bytes));
    const SDL_GPUBufferCreateInfo info{.usage = usage, .size = static_cast<Uint32>(bytes)};
    return own<Buffer>(device, SDL_CreateGPUBuffer(device, &info), "a buffer");
}

Result<TransferBuffer> make_transfer_buffer(SDL_GPUDevice* device, SDL_GPUTransferBufferUsage usage,
                                            std::size_t bytes) {
    CAIRN_TRY(check_buffer_size(bytes));
    const SDL_GPUTransferBufferCreateInfo info{.usage = usage, .size = static_cast<Uint32>(bytes)};
    return own<TransferBuffer>(device, SDL_CreateGPUTransferBuffer(device, &info), "a transfer buffer");
}

Result<Texture> make_texture(SDL_GPUDevice* device, const TextureOptions& options) {
    CAIRN_TRY(check_texture_size(options.size, 1 << options.samples));
    const SDL_GPUTextureCreateInfo info{
        .type = SDL_GPU_TEXTURETYPE_2D,
        .format = options.format,
        .usage = options.usage,
        .width = static_cast<Uint32>(options.size.x),
        .height = static_cast<Uint32>(options.size.y),
        .layer_count_or_depth = 1,
        .num_levels = options.levels,
        .sample_count = options.samples,
    };
    const std::string what = fmt("a picture of {} x {}", info.width, info.height);
    return own<Texture>(device, SDL_CreateGPUTexture(device, &info), what);
}

Result<Sampler> make_sampler(SDL_GPUDevice* device, const SDL_GPUSamplerCreateInfo& info) {
    return own<Sampler>(device, SDL_CreateGPUSampler(device, &info), "a sampler");
}

Result<Shader> make_shader(SDL_GPUDevice* device, std::string_view name, ShaderSlots slots) {
    const std::string_view code = contents_of(render_files(), name);
    const SDL_GPUShaderCreateInfo info{
        .code_size = code.size(),
        .code = reinterpret_cast<const Uint8*>(code.data()),
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .stage = name.ends_with(".vert") ? SDL_GPU_SHADERSTAGE_VERTEX : SDL_GPU_SHADERSTAGE_FRAGMENT,
        .num_samplers = slots.samplers,
        .num_storage_buffers = slots.storage_buffers,
        .num_uniform_buffers = slots.uniform_buffers,
    };
    return own<Shader>(device, SDL_CreateGPUShader(device, &info), name);
}

Result<Pipeline> make_pipeline(SDL_GPUDevice* device, const SDL_GPUGraphicsPipelineCreateInfo& info) {
    return own<Pipeline>(device, SDL_CreateGPUGraphicsPipeline(device, &info), "a pipeline");
}

Result<Commands> begin_commands(SDL_GPUDevice* device) {
    Commands commands(SDL_AcquireGPUCommandBuffer(device));
    if (!commands) {
        return fail("the GPU cannot take commands: {}", SDL_GetError());
    }
    return commands;
}

Status submit(Commands commands) {
    if (!SDL_SubmitGPUCommandBuffer(commands.release())) {
        return fail("the GPU refused its commands: {}", SDL_GetError());
    }
    return {};
}

Result<Fence> submit_with_fence(SDL_GPUDevice* device, Commands commands) {
    SDL_GPUFence* fence = SDL_SubmitGPUCommandBufferAndAcquireFence(commands.release());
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
