#pragma once

#include "device.hpp"
#include "gpu_assets.hpp"
#include "pipelines.hpp"
#include "scene.hpp"
#include "transfer.hpp"

#include <cairn/render/renderer.hpp>

namespace cairn {

/// Draws a world's models: first into the sun's shadow atlas, then into the picture.
class ScenePass {
public:
    Status create(const Device& device, const PictureFormat& format);

    /// Clears the picture first. With no world, that is all.
    Status draw(SDL_GPUCommandBuffer* commands, World* world, const Picture& picture, FrameCounts& counts);

private:
    /// What can be recorded into, and the counts that go with it.
    struct Recording {
        SDL_GPUCommandBuffer* commands;
        SDL_GPURenderPass* pass;
        FrameCounts& counts;
    };

    Status make_shadow_atlas(int side);
    Status upload(SDL_GPUCommandBuffer* commands);
    void draw_shadows(SDL_GPUCommandBuffer* commands, FrameCounts& counts);
    void draw_surfaces(SDL_GPUCommandBuffer* commands, const Picture& picture, FrameCounts& counts);
    void bind_surface(const Recording& recording, const Draw& draw);
    void draw_instances(const Recording& recording, const Draw& draw);

    SDL_GPUDevice* device_ = nullptr;
    MeshPipelines pipelines_;
    gpu::Sampler texture_sampler_;
    gpu::Sampler shadow_sampler_;
    int shadow_resolution_ = 0;
    /// One texel, only there to be bound, until something first has shadows.
    gpu::Texture shadow_atlas_;
    int shadow_atlas_side_ = 0;
    gpu::Stream instances_{SDL_GPU_BUFFERUSAGE_VERTEX};
    gpu::Stream lights_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    GpuAssets assets_;
    Scene scene_;
};

} // namespace cairn
