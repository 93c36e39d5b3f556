#pragma once

#include "gpu_assets.hpp"
#include "preset.hpp"

#include <cairn/render/renderer.hpp>

namespace cairn {

/// What pipelines must know of the textures that scenes are drawn into.
struct SceneFormat {
    /// Linear light times the exposure. Alpha is the share of the background that is hidden, and multiplies the rest.
    static constexpr SDL_GPUTextureFormat light = SDL_GPU_TEXTUREFORMAT_R16G16B16A16_FLOAT;
    /// The one depth format that SDL promises can be sampled. A cascade's depth is linear, so it is enough.
    static constexpr SDL_GPUTextureFormat sun_depth = SDL_GPU_TEXTUREFORMAT_D16_UNORM;

    SDL_GPUTextureFormat depth = SDL_GPU_TEXTUREFORMAT_D32_FLOAT;
    SDL_GPUSampleCount samples = SDL_GPU_SAMPLECOUNT_1;
};

/// What a texture is borrowed for. Two that are in use at once have different purposes or sizes.
enum class Purpose : std::uint8_t {
    depth,
    light,
    multisampled_light,
    sun_atlas,
    lamp_atlas,
    occlusion_depth,
    noisy_occlusion,
    occlusion,
    bloom,
};

/// What every pass draws with: the device and its settings, samplers, copies of assets, and textures to work in.
class Workshop {
public:
    static Result<std::unique_ptr<Workshop>> create(SDL_GPUDevice* device, const Preset& preset);

    /// Frees what is no longer used, and starts the counts again.
    void begin_frame();

    /// For this frame, with any contents. An effect that is off borrows nothing, and so takes no memory.
    Result<SDL_GPUTexture*> borrow(Purpose purpose, const gpu::TextureOptions& options);

    /// For a material's maps.
    SDL_GPUSampler* sampler(const Sampling& sampling) const { return map_samplers_.at(sampling).get(); }

    // A texture with the sampler that it is read by. For null, a stand-in, since every slot must be bound.

    /// Trilinear and clamped. The stand-in is white.
    SDL_GPUTextureSamplerBinding flat(SDL_GPUTexture* texture) const {
        return {or_else(texture, white_), smooth_.get()};
    }
    SDL_GPUTextureSamplerBinding cube(SDL_GPUTexture* texture) const {
        return {or_else(texture, cube_), smooth_.get()};
    }
    SDL_GPUTextureSamplerBinding layers(SDL_GPUTexture* texture) const {
        return {or_else(texture, layers_), sampler({Wrap::clamp, Wrap::clamp})};
    }
    SDL_GPUTextureSamplerBinding shadows(SDL_GPUTexture* texture) const {
        return {or_else(texture, depth_), comparing_.get()};
    }
    /// For `texelFetch` from a format that may not be filtered.
    SDL_GPUTextureSamplerBinding unfiltered(SDL_GPUTexture* texture) const { return {texture, nearest_.get()}; }

    SDL_GPUDevice* const device;
    const Preset preset;
    const SceneFormat format;
    GpuAssets assets{device};
    FrameCounts counts;
    ShaderCompiler compile_shader;

private:
    struct Loan {
        gpu::Texture texture;
        int idle_frames = 0;
    };

    Workshop(SDL_GPUDevice* gpu_device, const Preset& chosen);
    Status make_samplers();
    Status make_stand_ins();

    static SDL_GPUTexture* or_else(SDL_GPUTexture* texture, const gpu::Texture& stand_in) {
        return texture != nullptr ? texture : stand_in.get();
    }

    std::map<Sampling, gpu::Sampler> map_samplers_;
    gpu::Sampler smooth_;
    gpu::Sampler nearest_;
    gpu::Sampler comparing_;
    gpu::Texture white_;
    gpu::Texture cube_;
    gpu::Texture layers_;
    gpu::Texture depth_;
    std::map<std::tuple<Purpose, int, int>, Loan> loans_;
};

} // namespace cairn
