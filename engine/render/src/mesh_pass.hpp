#pragma once

#include "instance_buffers.hpp"
#include "pipelines.hpp"
#include "scene.hpp"

namespace cairn {

/// A draw with all that it needs of the GPU, so that recording it cannot fail and no pass is abandoned half way.
struct MeshCall {
    SDL_GPUGraphicsPipeline* pipeline = nullptr;
    MeshBuffers mesh;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::uint32_t first_instance = 0;
    std::uint32_t instance_count = 0;
    /// Null for the scene's own.
    SDL_GPUBuffer* instances = nullptr;
    bool is_games = false;
    std::array<SDL_GPUTextureSamplerBinding, material_texture_count> textures{};
    LookUniforms uniforms;
};

/// Draws a scene's meshes, for colour or for depth.
class MeshPass {
public:
    MeshPass(Workshop& shop, bool compile_ahead) : pipelines(shop, compile_ahead), shop_(shop) {}

    Status create();

    /// Once a frame, outside any pass: copies the instances that have changed. `seconds` is what shaders see as time.
    Status update(SDL_GPUCommandBuffer* commands, const ModelIndex& models, double seconds);
    /// Once a scene, outside any pass. The scene must stay as it is until its calls are recorded.
    Status upload(SDL_GPUCommandBuffer* commands, const Scene& scene);

    /// `offered` are the features of the scene and the pass.
    Result<std::vector<MeshCall>> prepare(std::span<const Draw> draws, MeshPassKind kind, Features offered);

    /// The fragment stage's `Frame`, and for colour the scene's textures and buffers, must be bound.
    void record(const gpu::Recording& recording, const glm::mat4& scene_to_clip, std::span<const MeshCall> calls);

    MeshPipelines pipelines;

private:
    /// `Viewpoint` in shaders/mesh.vert, by the rules of std140.
    struct ViewUniforms {
        glm::mat4 scene_to_clip{1};
        glm::vec3 camera_high{0};
        float seconds = 0;
        glm::vec3 camera_low{0};
    };

    Status find_textures(const Look& look, MeshCall& call);
    Status fill_parameters(const Look& look, const Program& program, MeshCall& call);

    Workshop& shop_;
    InstanceBuffers instances_;
    gpu::Stream poses_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    ViewUniforms view_;
};

} // namespace cairn
