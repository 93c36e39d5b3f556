#pragma once

#include "gpu.hpp"

#include <initializer_list>
#include <optional>

namespace cairn {

/// A fragment shader that is run on every pixel of a texture.
class ScreenPass {
public:
    struct Options {
        /// The name of an embedded one.
        std::string_view shader;
        gpu::ShaderSlots slots;
        SDL_GPUTextureFormat format = SDL_GPU_TEXTUREFORMAT_INVALID;
        SDL_GPUColorTargetBlendState blend{};
        /// If given, it draws only where that depth is still at the far plane.
        std::optional<SDL_GPUTextureFormat> depth;
        SDL_GPUSampleCount samples = SDL_GPU_SAMPLECOUNT_1;
    };

    struct Target {
        SDL_GPUTexture* texture = nullptr;
        std::uint32_t level = 0;
        std::uint32_t layer = 0;
        /// If not given, all of it.
        std::optional<SDL_Rect> area;
    };

    using Textures = std::initializer_list<SDL_GPUTextureSamplerBinding>;

    Status create(SDL_GPUDevice* device, const Options& options);

    /// In a pass of its own. Its uniforms must have been pushed.
    void run(SDL_GPUCommandBuffer* commands, const Target& target, Textures textures) const;
    /// In a pass that has begun.
    void draw(SDL_GPURenderPass* pass, Textures textures) const;

private:
    gpu::Pipeline pipeline_;
    bool blends_ = false;
};

} // namespace cairn
