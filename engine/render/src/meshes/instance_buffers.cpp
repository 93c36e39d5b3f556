#include "instance_buffers.hpp"

#include "gpu/embedded_shaders.hpp"

#include <bit>

namespace cairn {
namespace {

// Must match meshes/gather_instances.comp.
constexpr std::uint32_t group_size = 128;
static_assert(sizeof(Instance) == 9 * sizeof(glm::vec4));

} // namespace

Status InstanceBuffers::create(SDL_GPUDevice* device) {
    device_ = device;
    const std::string_view code = contents_of(compiled_shaders(), "gather_instances.comp");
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
    gather_pipeline_ = {SDL_CreateGPUComputePipeline(device, &info), {device}};
    return gather_pipeline_ ? Status() : fail("the GPU cannot make a compute pipeline: {}", SDL_GetError());
}

Result<std::size_t> InstanceBuffers::upload_changes(SDL_GPUCommandBuffer* commands, const ModelIndex& models) {
    std::vector<gpu::ByteRange> changed;
    for (const ModelIndex::Run& run : models.changed_ranges()) {
        changed.emplace_back(run.first * sizeof(Instance), run.count * sizeof(Instance));
    }
    return all_instances_.update(device_, commands, std::as_bytes(models.instances()), changed);
}

Status InstanceBuffers::gather(SDL_GPUCommandBuffer* commands, std::span<const std::uint32_t> ids) {
    if (ids.empty()) {
        return {};
    }
    if (ids.size() > capacity_) {
        constexpr SDL_GPUBufferUsageFlags usage =
            SDL_GPU_BUFFERUSAGE_VERTEX | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE;
        CAIRN_TRY(
            gpu::assign(gathered_, gpu::make_buffer(device_, usage, std::bit_ceil(ids.size()) * sizeof(Instance))));
        capacity_ = std::bit_ceil(ids.size());
    }
    CAIRN_TRY(ids_.write(device_, commands, std::as_bytes(ids)));

    const auto count = static_cast<std::uint32_t>(ids.size());
    const std::array inputs{all_instances_.buffer(), ids_.buffer()};
    const SDL_GPUStorageBufferReadWriteBinding output{gathered_.get()};
    SDL_GPUComputePass* pass = SDL_BeginGPUComputePass(commands, nullptr, 0, &output, 1);
    SDL_BindGPUComputePipeline(pass, gather_pipeline_.get());
    SDL_BindGPUComputeStorageBuffers(pass, 0, inputs.data(), inputs.size());
    SDL_PushGPUComputeUniformData(commands, 0, &count, sizeof count);
    SDL_DispatchGPUCompute(pass, (count + group_size - 1) / group_size, 1, 1);
    SDL_EndGPUComputePass(pass);
    return {};
}

} // namespace cairn
