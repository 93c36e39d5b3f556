#pragma once

#include "model_index.hpp"
#include "transfer.hpp"

namespace cairn {

/// Keeps every `Instance` on the GPU. A scene sends only the IDs of those that it draws, and the GPU lines them up.
class InstanceBuffers {
public:
    Status create(SDL_GPUDevice* device);

    // Both are called outside any pass.

    /// Once a frame. Gives how many bytes it copied.
    Result<std::size_t> follow(SDL_GPUCommandBuffer* commands, const ModelIndex& models);
    Status line_up(SDL_GPUCommandBuffer* commands, std::span<const std::uint32_t> ids);

    /// A vertex buffer.
    SDL_GPUBuffer* lined_up() const { return lined_up_.get(); }

private:
    SDL_GPUDevice* device_ = nullptr;
    gpu::Owned<SDL_GPUComputePipeline, SDL_ReleaseGPUComputePipeline> gather_;
    gpu::Mirror kept_{SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ};
    gpu::Stream ids_{SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ};
    gpu::Buffer lined_up_;
    /// In instances.
    std::size_t capacity_ = 0;
};

} // namespace cairn
