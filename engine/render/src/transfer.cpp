#include "transfer.hpp"

#include <bit>
#include <cstring>

namespace cairn::gpu {
namespace {

constexpr std::size_t least_stream_bytes = 4096;

/// Calls `use` with the buffer's memory.
Status with_mapped(SDL_GPUDevice* device, const TransferBuffer& buffer, bool cycle, const auto& use) {
    void* memory = SDL_MapGPUTransferBuffer(device, buffer.get(), cycle);
    if (memory == nullptr) {
        return fail("the GPU cannot share its memory: {}", SDL_GetError());
    }
    use(memory);
    SDL_UnmapGPUTransferBuffer(device, buffer.get());
    return {};
}

Status fill(SDL_GPUDevice* device, const TransferBuffer& staging, std::span<const std::byte> bytes) {
    return with_mapped(device, staging, /*cycle=*/true,
                       [&](void* memory) { std::memcpy(memory, bytes.data(), bytes.size()); });
}

Result<TransferBuffer> stage(SDL_GPUDevice* device, std::span<const std::byte> bytes) {
    Result<TransferBuffer> staging = make_transfer_buffer(device, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, bytes.size());
    CAIRN_TRY(staging);
    CAIRN_TRY(fill(device, *staging, bytes));
    return staging;
}

void copy_to_buffer(SDL_GPUCommandBuffer* commands, const TransferBuffer& from, const Buffer& to, std::size_t bytes) {
    const SDL_GPUTransferBufferLocation source{.transfer_buffer = from.get()};
    const SDL_GPUBufferRegion destination{.buffer = to.get(), .size = static_cast<Uint32>(bytes)};
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(pass, &source, &destination, /*cycle=*/true);
    SDL_EndGPUCopyPass(pass);
}

SDL_GPUTextureRegion region_of(SDL_GPUTexture* texture, glm::uvec2 size) {
    return {.texture = texture, .w = size.x, .h = size.y, .d = 1};
}

} // namespace

Result<Buffer> upload_buffer(SDL_GPUDevice* device, SDL_GPUBufferUsageFlags usage, std::span<const std::byte> bytes) {
    Result<Buffer> buffer = make_buffer(device, usage, bytes.size());
    CAIRN_TRY(buffer);
    Result<TransferBuffer> staging = stage(device, bytes);
    CAIRN_TRY(staging);
    Result<Commands> commands = begin_commands(device);
    CAIRN_TRY(commands);
    copy_to_buffer(commands->get(), *staging, *buffer, bytes.size());
    CAIRN_TRY(submit(std::move(*commands)));
    return buffer;
}

Status upload_texels(SDL_GPUDevice* device, SDL_GPUTexture* texture, glm::ivec2 size,
                     std::span<const std::uint8_t> texels, Mipmaps mipmaps) {
    Result<TransferBuffer> staging = stage(device, std::as_bytes(texels));
    CAIRN_TRY(staging);
    Result<Commands> commands = begin_commands(device);
    CAIRN_TRY(commands);

    const SDL_GPUTextureTransferInfo source{.transfer_buffer = staging->get()};
    const SDL_GPUTextureRegion destination = region_of(texture, size);
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands->get());
    SDL_UploadToGPUTexture(pass, &source, &destination, /*cycle=*/false);
    SDL_EndGPUCopyPass(pass);
    if (mipmaps == Mipmaps::generate) {
        SDL_GenerateMipmapsForGPUTexture(commands->get(), texture);
    }
    return submit(std::move(*commands));
}

Result<std::vector<std::uint8_t>> download_texels(SDL_GPUDevice* device, SDL_GPUTexture* texture, glm::ivec2 size) {
    const std::size_t bytes = std::size_t{4} * size.x * size.y;
    Result<TransferBuffer> staging = make_transfer_buffer(device, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, bytes);
    CAIRN_TRY(staging);
    Result<Commands> commands = begin_commands(device);
    CAIRN_TRY(commands);

    const SDL_GPUTextureRegion source = region_of(texture, size);
    const SDL_GPUTextureTransferInfo destination{.transfer_buffer = staging->get()};
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands->get());
    SDL_DownloadFromGPUTexture(pass, &source, &destination);
    SDL_EndGPUCopyPass(pass);
    Result<Fence> done = submit_with_fence(device, std::move(*commands));
    CAIRN_TRY(done);
    CAIRN_TRY(wait_for(device, *done));

    std::vector<std::uint8_t> texels(bytes);
    const auto copy_out = [&](const void* memory) { std::memcpy(texels.data(), memory, bytes); };
    CAIRN_TRY(with_mapped(device, *staging, /*cycle=*/false, copy_out));
    return texels;
}

Status Stream::write(SDL_GPUDevice* device, SDL_GPUCommandBuffer* commands, std::span<const std::byte> bytes) {
    if (const std::size_t needed = std::bit_ceil(std::max(bytes.size(), least_stream_bytes)); needed > capacity_) {
        CAIRN_TRY(keep(buffer_, make_buffer(device, usage_, needed)));
        CAIRN_TRY(keep(staging_, make_transfer_buffer(device, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, needed)));
        capacity_ = needed;
    }
    if (!bytes.empty()) {
        CAIRN_TRY(fill(device, staging_, bytes));
        copy_to_buffer(commands, staging_, buffer_, bytes.size());
    }
    return {};
}

} // namespace cairn::gpu
