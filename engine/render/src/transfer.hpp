#pragma once

#include "gpu.hpp"

#include <vector>

/// Moving bytes between the processor's memory and the GPU's.
namespace cairn::gpu {

// These submit their own commands, which run before any submitted later.

Result<Buffer> upload_buffer(SDL_GPUDevice* device, SDL_GPUBufferUsageFlags usage, std::span<const std::byte> bytes);

enum class Mipmaps { none, generate };

/// Replaces the top left `size` texels.
Status upload_texels(SDL_GPUDevice* device, SDL_GPUTexture* texture, glm::ivec2 size,
                     std::span<const std::uint8_t> texels, Mipmaps mipmaps);

/// For a texture of four bytes a texel. Waits for the GPU.
Result<std::vector<std::uint8_t>> download_texels(SDL_GPUDevice* device, SDL_GPUTexture* texture, glm::ivec2 size);

/// A buffer whose contents are replaced in every frame, without waiting for the frame before. It grows to fit.
class Stream {
public:
    explicit Stream(SDL_GPUBufferUsageFlags usage) : usage_(usage) {}

    /// Outside any pass. Afterwards `buffer` is not null, even with no bytes.
    Status write(SDL_GPUDevice* device, SDL_GPUCommandBuffer* commands, std::span<const std::byte> bytes);

    SDL_GPUBuffer* buffer() const { return buffer_.get(); }

private:
    SDL_GPUBufferUsageFlags usage_;
    std::size_t capacity_ = 0;
    Buffer buffer_;
    TransferBuffer staging_;
};

} // namespace cairn::gpu
