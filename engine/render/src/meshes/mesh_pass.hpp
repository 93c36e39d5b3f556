#pragma once

#include "instance_buffers.hpp"
#include "mesh_pipelines.hpp"
#include "scene/scene.hpp"

namespace cairn {

/// A draw call with its GPU resources resolved, so that recording it cannot fail and no pass is abandoned half way.
struct MeshCall {
    SDL_GPUGraphicsPipeline* pipeline = nullptr;
    MeshBuffers mesh;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::uint32_t first_instance = 0;
    std::uint32_t instance_count = 0;
    /// Null to use the scene's instance buffer.
    SDL_GPUBuffer* instances = nullptr;
    bool has_game_shader = false;
    std::array<SDL_GPUTextureSamplerBinding, material_texture_count> textures{};
    MaterialUniforms uniforms;
};

/// Draws a scene's meshes, for colour or for depth.
class MeshPass {
public:
    MeshPass(RenderContext& context, bool compile_ahead) : pipelines(context, compile_ahead), context_(context) {}

    Status create();

    /// Uploads the instances that have changed. Call it once a frame, outside any pass. `seconds` is the shaders'
    /// `time`.
    Status update(SDL_GPUCommandBuffer* commands, const ModelIndex& models, double seconds);
    /// Call it once a scene, outside any pass. The scene must not change until its calls are recorded.
    Status upload(SDL_GPUCommandBuffer* commands, const Scene& scene);

    /// Resolves the pipeline and resources of each draw. `scene_features` includes the features of the pass.
    Result<std::vector<MeshCall>> prepare(std::span<const Draw> draws, MeshPassKind kind, Features scene_features);

    /// The fragment stage's `Frame` uniforms must be bound, and for a colour pass also the scene's textures and
    /// buffers.
    void record(const gpu::PassEncoder& encoder, const glm::mat4& scene_to_clip, std::span<const MeshCall> calls);

    MeshPipelines pipelines;

private:
    /// `ViewUniforms` in meshes/mesh.vert, in std140 layout.
    struct ViewUniforms {
        glm::mat4 scene_to_clip{1};
        glm::vec3 camera_high{0};
        float seconds = 0;
        glm::vec3 camera_low{0};
    };

    Status find_textures(const DrawMaterial& draw_material, MeshCall& call);
    Status fill_parameters(const DrawMaterial& draw_material, const MeshProgram& program, MeshCall& call);

    RenderContext& context_;
    InstanceBuffers instances_;
    gpu::StreamBuffer poses_{SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ};
    ViewUniforms view_;
};

} // namespace cairn
