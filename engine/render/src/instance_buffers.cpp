#include "instance_buffers.hpp"

#include "files.hpp"

#include <bit>

namespace cairn {
namespace {

// As in shaders/gather.comp.
constexpr std::uint32_t group_size = 128;
static_assert(sizeof(Instance) == 9 * sizeof(glm::vec4));

} // namespace

Status InstanceBuffers::create(SDL_GPUDevice* device) {
    device_ = device;
    const std::string_view code = contents_of(render_files(), "gather.comp");
    const SDL_GPUComputePipelineCreateInfo info{
        .code_size = code.size(),
        .code = reinterpret_cast<const Uint8*>(code.data()),
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .num_readonly_storage_buffers = 2,
        .num_readwrite_storage_buffers = 1,
        .num_uniform_buffers = 1,
        .threadcount_x = group_size,
        .threadcount_y = 1,
        .threadcount_z = 1,
    };
    gather_ = {SDL_CreateGPUComputePipeline(device, &info), {device}};
    return gather_ ? Status() : fail("the GPU cannot make a compute pipeline: {}", SDL_GetError());
}

Result<std::size_t> InstanceBuffers::follow(SDL_GPUCommandBuffer* commands, const ModelIndex& models) {
    std::vector<gpu::ByteRange> changed;
    for (const ModelIndex::Run& run : models.rewritten()) {
        changed.emplace_back(run.first * sizeof(Instance), run.count * sizeof(Instance));
    }
    return kept_.update(device_, commands, std::as_bytes(models.instances()), changed);
}

Status InstanceBuffers::line_up(SDL_GPUCommandBuffer* commands, std::span<const std::uint32_t> ids) {
    if (ids.empty()) {
        return {};
    }
    if (ids.size() > capacity_) {
        constexpr SDL_GPUBufferUsageFlags usage =
            SDL_GPU_BUFFERUSAGE_VERTEX | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE;
        CAIRN_TRY(gpu::keep(lined_up_, gpu::make_buffer(device_, usage, std::bit_ceil(ids.size()) * sizeof(Instance))));
        capacity_ = std::bit_ceil(ids.size());
    }
    CAIRN_TRY(ids_.write(device_, commands, std::as_bytes(ids)));

    const auto count = static_cast<std::uint32_t>(ids.size());
    const std::array inputs{kept_.buffer(), ids_.buffer()};
    const SDL_GPUStorageBufferReadWriteBinding output{lined_up_.get()};
    SDL_GPUComputePass* pass = SDL_BeginGPUComputePass(commands, nullptr, 0, &output, 1);
    SDL_BindGPUComputePipeline(pass, gather_.get());
    SDL_BindGPUComputeStorageBuffers(pass, 0, inputs.data(), inputs.size());
    SDL_PushGPUComputeUniformData(commands, 0, &count, sizeof count);
    SDL_DispatchGPUCompute(pass, (count + group_size - 1) / group_size, 1, 1);
    SDL_EndGPUComputePass(pass);
    return {};
}

} // namespace cairn
