#pragma once

#include "gpu/render_context.hpp"
#include <cairn/render/shader_compiler.hpp>

#include <future>

namespace cairn {

class AssetLibrary;

enum class MeshPassKind : std::uint8_t { color, depth, sun_shadow, local_shadow };

/// The fragment stage's textures, in binding order: a material's maps, a game shader's images, and then the scene's.
inline constexpr std::uint32_t material_texture_count = feature::map_count + Shader::max_images;
inline constexpr std::uint32_t scene_texture_count = 5;
inline constexpr std::uint32_t scene_buffer_count = 4;

/// The features of the generic pipeline that can draw `features`, and any others with the same fixed state.
Features generic_features_of(Features features);

std::vector<std::uint32_t> embedded_spirv(std::string_view name);

/// SDL cannot set specialization constants, so this patches their defaults in the SPIR-V. The default that a constant
/// has in GLSL is its index in `constants`.
Result<gpu::Shader> specialize(SDL_GPUDevice* device, std::vector<std::uint32_t> code,
                               std::initializer_list<Features> constants, SDL_GPUShaderStage stage,
                               gpu::ShaderSlots slots);

struct SurfaceStages {
    SDL_GPUShader* vertex = nullptr;
    SDL_GPUShader* fragment = nullptr;
    SDL_GPUVertexInputState input{};
    /// Whether geometry beyond the far plane is clamped instead of clipped.
    bool no_far_clip = false;
};

/// Creates a pipeline with the targets, depth test and blending that the pass and the features need.
Result<gpu::Pipeline> make_surface_pipeline(const RenderContext& context, const SurfaceStages& stages,
                                            MeshPassKind kind, Features features);

/// The engine's mesh shaders, plain or with one version of a game's code in them, and their pipelines.
struct MeshProgram {
    std::optional<MeshCode> game_code;
    std::vector<ShaderParameter> parameters;
    std::map<std::pair<MeshPassKind, Features>, gpu::Pipeline> pipelines;
};

/// Caches the pipelines that draw meshes. Each is specialised to the features that its draws need.
///
/// With `compile_ahead` it also creates generic pipelines, which select features at run time. A draw that first appears
/// during play uses one of those while its specialised pipeline is compiled on another thread.
class MeshPipelines {
public:
    MeshPipelines(RenderContext& context, bool compile_ahead) : context_(context), compile_ahead_(compile_ahead) {}

    Status create();

    /// While `loading`, a frame may stall, so specialised pipelines are compiled at once.
    Status begin_frame(AssetLibrary& assets, bool loading);

    /// The last version of the shader that compiled. The built-in program if none has, or if `shader` is null.
    Result<std::shared_ptr<MeshProgram>> program_for(const Asset<Shader>& shader);
    Result<SDL_GPUGraphicsPipeline*> pipeline_for(const std::shared_ptr<MeshProgram>& program, MeshPassKind kind,
                                                  Features features);

    std::vector<Error> problems() const;
    bool compiles_ahead() const { return compile_ahead_; }

private:
    struct Compiled {
        std::weak_ptr<const Shader> source;
        std::uint32_t revision = 0;
        std::shared_ptr<MeshProgram> last_good;
        std::optional<Error> problem;
    };

    struct PendingPipeline {
        std::shared_ptr<MeshProgram> program;
        std::pair<MeshPassKind, Features> key;
        std::future<Result<gpu::Pipeline>> result;
    };

    Status make_generic_pipelines(MeshProgram& program);
    Status precompile_game_shaders(AssetLibrary& assets);

    RenderContext& context_;
    bool compile_ahead_;
    bool loading_ = true;
    std::shared_ptr<MeshProgram> built_in_ = std::make_shared<MeshProgram>();
    std::map<const Shader*, Compiled> compiled_;
    /// Programs by source, for shaders that no material has used yet.
    std::map<std::string, std::shared_ptr<MeshProgram>> precompiled_;
    /// The pipeline that another thread is compiling.
    std::optional<PendingPipeline> pending_;
};

} // namespace cairn
