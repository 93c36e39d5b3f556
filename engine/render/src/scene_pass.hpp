#pragma once

#include "decal_images.hpp"
#include "effects.hpp"
#include "frame_uniforms.hpp"
#include "line_pass.hpp"
#include "mesh_pass.hpp"
#include "particle_pass.hpp"
#include "picture.hpp"
#include "sky.hpp"
#include "terrain_pass.hpp"

namespace cairn {

/// Draws a world through each of its cameras. `draw_scene` is the order of the passes for one of them.
class ScenePass {
public:
    ScenePass(Workshop& shop, bool compile_ahead) : shop_(shop), meshes_(shop, compile_ahead) {}

    Status create();

    /// Fills the whole picture. With no world, it only clears it.
    Status draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture);

    /// After a frame that was not submitted, whose uploads are then lost.
    void forget();

    std::vector<Error> problems() const { return meshes_.pipelines.problems(); }

private:
    /// What the earlier passes have made for the surfaces to read. Each is null if it is not needed.
    struct Inputs {
        SDL_GPUTexture* sun_atlas = nullptr;
        SDL_GPUTexture* lamp_atlas = nullptr;
        SDL_GPUTexture* occlusion = nullptr;
    };

    Status draw_view(SDL_GPUCommandBuffer* commands, World& world, const View& view, const Picture& picture);
    Status draw_scene(SDL_GPUCommandBuffer* commands, const World& world, const ScreenPass::Target& target);
    bool can_finish_at_once() const;
    Status upload(SDL_GPUCommandBuffer* commands, const World& world);
    Status prepare_unseen(Features offered);
    Result<SDL_GPUTexture*> draw_depth(SDL_GPUCommandBuffer* commands, std::span<const DepthMap> maps,
                                       MeshPassKind kind, glm::ivec2 size);
    Result<SDL_GPUTexture*> draw_occlusion(SDL_GPUCommandBuffer* commands);
    Status draw_surfaces(SDL_GPUCommandBuffer* commands, const Inputs& inputs, Features offered, SDL_GPUTexture* color);
    void record_blended(const gpu::Recording& recording, std::span<const MeshCall> calls);
    void bind_inputs(SDL_GPURenderPass* pass, const Inputs& inputs) const;

    Workshop& shop_;
    MeshPass meshes_;
    TerrainPass terrain_{shop_, meshes_};
    SkyPass sky_{shop_};
    DecalImages decal_images_{shop_};
    ParticlePass particles_{shop_};
    LinePass lines_{shop_};
    Effects effects_{shop_};
    gpu::Stream clusters_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    gpu::Stream lamps_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    gpu::Stream decals_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    gpu::Stream shadow_tiles_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};

    ModelFollower follower_;
    ModelIndex models_;
    double seconds_ = 0;
    /// Of the game's time, by which the frame is before the last tick.
    double rewind_ = 0;
    // Of the camera that is being drawn.
    Scene scene_;
    FrameUniforms frame_{};
};

} // namespace cairn
