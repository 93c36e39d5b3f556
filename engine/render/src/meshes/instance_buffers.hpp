#pragma once

#include "gpu/transfer.hpp"
#include "scene/model_index.hpp"

namespace cairn {

/// Holds every `Instance` on the GPU. A scene uploads only the IDs that it draws, and a compute pass gathers those
/// instances into a vertex buffer.
class InstanceBuffers {
public:
    Status create(SDL_GPUDevice* device);

    // Call both outside any pass.

    /// Call it once a frame. Returns the number of bytes uploaded.
    Result<std::size_t> upload_changes(SDL_GPUCommandBuffer* commands, const ModelIndex& models);
    Status gather(SDL_GPUCommandBuffer* commands, std::span<const std::uint32_t> ids);

    /// The vertex buffer that `gather` filled.
    SDL_GPUBuffer* gathered() const { return gathered_.get(); }

private:
    SDL_GPUDevice* device_ = nullptr;
    gpu::Owned<SDL_GPUComputePipeline, SDL_ReleaseGPUComputePipeline> gather_pipeline_;
    gpu::MirroredBuffer all_instances_{SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ};
    gpu::StreamBuffer ids_{SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ};
    gpu::Buffer gathered_;
    /// The capacity of `gathered_`, in instances.
    std::size_t capacity_ = 0;
};

} // namespace cairn
