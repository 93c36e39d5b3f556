#pragma once

#include "gpu.hpp"

#include <vector>

/// Moving bytes between the processor's memory and the GPU's.
namespace cairn::gpu {

// These submit their own commands, which run before any submitted later.

Result<Buffer> upload_buffer(SDL_GPUDevice* device, SDL_GPUBufferUsageFlags usage, std::span<const std::byte> bytes);

enum class Mipmaps { none, generate };

/// Some texels of one level of one layer.
struct Texels {
    glm::ivec2 size{0};
    std::span<const std::uint8_t> bytes;
    std::uint32_t level = 0;
    std::uint32_t layer = 0;
    glm::ivec2 corner{0};
};

/// To generate mipmaps, the parts must be the whole first level of each layer.
Status upload_texels(SDL_GPUDevice* device, SDL_GPUTexture* texture, std::span<const Texels> parts, Mipmaps mipmaps);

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

struct ByteRange {
    std::size_t offset = 0;
    std::size_t size = 0;
};

/// A buffer that is kept equal to an array by copying only what has changed. It grows to fit.
class Mirror {
public:
    explicit Mirror(SDL_GPUBufferUsageFlags usage) : usage_(usage) {}

    /// Outside any pass. Gives how many bytes it copied. Afterwards `buffer` is not null, even with no bytes.
    Result<std::size_t> update(SDL_GPUDevice* device, SDL_GPUCommandBuffer* commands, std::span<const std::byte> bytes,
                               std::span<const ByteRange> changed);

    SDL_GPUBuffer* buffer() const { return buffer_.get(); }

private:
    SDL_GPUBufferUsageFlags usage_;
    std::size_t capacity_ = 0;
    Buffer buffer_;
    std::size_t staging_capacity_ = 0;
    TransferBuffer staging_;
};

} // namespace cairn::gpu
