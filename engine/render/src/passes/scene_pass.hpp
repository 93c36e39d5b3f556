#pragma once

#include "decal_textures.hpp"
#include "frame_uniforms.hpp"
#include "gpu/picture.hpp"
#include "line_pass.hpp"
#include "meshes/mesh_pass.hpp"
#include "particle_pass.hpp"
#include "post_effects.hpp"
#include "sky_pass.hpp"
#include "terrain/terrain_pass.hpp"

namespace cairn {

/// Draws a world through each of its cameras. `draw_scene` runs the passes for one camera, in order.
class ScenePass {
public:
    ScenePass(RenderContext& context, bool compile_ahead) : context_(context), meshes_(context, compile_ahead) {}

    Status create();

    /// Fills the whole picture. With no world, it only clears it.
    Status draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture);

    /// Call it after a frame that was not submitted, because that frame's uploads are lost.
    void reset();

    std::vector<Error> problems() const { return meshes_.pipelines.problems(); }

private:
    /// The outputs of earlier passes that surfaces sample. Each is null if it is not needed.
    struct Inputs {
        SDL_GPUTexture* sun_shadow_atlas = nullptr;
        SDL_GPUTexture* local_shadow_atlas = nullptr;
        SDL_GPUTexture* occlusion = nullptr;
    };

    Status draw_view(SDL_GPUCommandBuffer* commands, World& world, const View& view, const Picture& picture);
    Status draw_scene(SDL_GPUCommandBuffer* commands, const World& world, const FullscreenPass::Target& target);
    bool can_tone_map_inline() const;
    Status upload(SDL_GPUCommandBuffer* commands, const World& world);
    Status prepare_new_batches(Features scene_features);
    Result<SDL_GPUTexture*> draw_depth(SDL_GPUCommandBuffer* commands, std::span<const DepthMap> maps,
                                       MeshPassKind kind, glm::ivec2 size);
    Result<SDL_GPUTexture*> draw_occlusion(SDL_GPUCommandBuffer* commands);
    Status draw_surfaces(SDL_GPUCommandBuffer* commands, const Inputs& inputs, Features scene_features,
                         SDL_GPUTexture* color);
    void record_blended(const gpu::PassEncoder& encoder, std::span<const MeshCall> calls);
    void bind_inputs(SDL_GPURenderPass* pass, const Inputs& inputs) const;

    RenderContext& context_;
    MeshPass meshes_;
    TerrainPass terrain_{context_, meshes_};
    SkyPass sky_{context_};
    DecalTextures decal_textures_{context_};
    ParticlePass particles_{context_};
    LinePass lines_{context_};
    PostEffects post_effects_{context_};
    gpu::StreamBuffer clusters_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    gpu::StreamBuffer lights_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    gpu::StreamBuffer decals_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    gpu::StreamBuffer shadow_tiles_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};

    ModelChangeTracker model_tracker_;
    ModelIndex models_;
    double seconds_ = 0;
    /// How far the frame is before the last tick, in seconds of game time.
    double time_before_tick_ = 0;
    // The data of the camera that is being drawn.
    Scene scene_;
    FrameUniforms frame_{};
};

} // namespace cairn
