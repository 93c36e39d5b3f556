#pragma once

#include "gpu/fullscreen_pass.hpp"
#include "gpu/render_context.hpp"
#include "scene/features.hpp"

#include <cairn/render/shader_compiler.hpp>

#include <future>

namespace cairn {

class AssetLibrary;

/// What a pass that draws surfaces has attached.
enum class MeshPassKind : std::uint8_t {
    color,
    /// The motion target too, for blended surfaces.
    color_and_motion,
    /// The motion and normal targets.
    prepass,
    depth,
    sun_shadow,
    local_shadow,
};

constexpr bool has_color(MeshPassKind kind) {
    return kind <= MeshPassKind::color_and_motion;
}

constexpr bool is_shadow(MeshPassKind kind) {
    return kind >= MeshPassKind::sun_shadow;
}

/// What the fragment stage of a lit surface binds, apart from uniforms.
inline constexpr std::uint32_t lit_texture_count = feature::map_array_count + feature::scene_texture_count;
inline constexpr std::uint32_t lit_buffer_count = 7;
/// What post/game_effect.frag binds.
inline constexpr std::uint32_t effect_texture_count = 3 + Shader::max_images;

/// The features of the generic pipeline that can draw `features`, and any others with the same fixed state.
Features generic_features_of(const Features& features);

struct SurfaceStages {
    SDL_GPUShader* vertex = nullptr;
    SDL_GPUShader* fragment = nullptr;
    SDL_GPUVertexInputState input{};
    /// Whether geometry beyond the far plane is clamped instead of clipped.
    bool no_far_clip = false;
    /// Whether a blended surface lowers the trust in the history of the pixels that it covers.
    bool is_reactive = false;
    /// Whether its triangles are a strip and not a list.
    bool is_strip = false;
};

/// Creates a pipeline with the targets, depth test and blending that the pass and the features need.
Result<gpu::Pipeline> make_surface_pipeline(const RenderContext& context, const SurfaceStages& stages,
                                            MeshPassKind kind, const Features& features);

/// The engine's mesh shaders, plain or with one version of a game's code in them, and their pipelines.
struct MeshProgram {
    std::optional<MeshCode> game_code;
    std::vector<ShaderParameter> parameters;
    bool moves_vertices = false;
    /// Whether the game's code has the words `discard`, and `time`.
    bool discards = false;
    bool reads_time = false;
    std::map<std::pair<MeshPassKind, Features>, gpu::Pipeline> pipelines;
    /// In place of those, for a camera's effect.
    std::optional<FullscreenPass> effect;

    /// Whether time alone may change the shadow of a surface, which `has_holes` if its alpha counts.
    bool changes_shadows(bool has_holes) const { return reads_time && (moves_vertices || has_holes); }
};

/// Caches the pipelines that draw meshes. Each is specialised to the features that its draws need.
///
/// With `compile_ahead` it also creates generic pipelines, which select features at run time. A draw that first appears
/// during play uses one of those while its specialised pipeline is compiled on another thread.
class MeshPipelines {
public:
    struct Request {
        MeshProgram* program = nullptr;
        MeshPassKind kind{};
        Features features;

        auto operator<=>(const Request&) const = default;
    };

    MeshPipelines(RenderContext& context, bool compile_ahead) : context_(context), compile_ahead_(compile_ahead) {}

    Status create();

    /// While `loading`, a frame may stall, so specialised pipelines are compiled at once.
    Status begin_frame(AssetLibrary& assets, bool loading);

    /// The last version of the shader that compiled. The built-in program if none has, if `shader` is null, or if it is
    /// of the other kind.
    Result<std::shared_ptr<MeshProgram>> program_for(const Asset<Shader>& shader, bool is_effect = false);
    Result<SDL_GPUGraphicsPipeline*> pipeline_for(const std::shared_ptr<MeshProgram>& program, MeshPassKind kind,
                                                  const Features& features);
    /// Makes those that are missing, on every core.
    Status make_all(std::vector<Request> requests);

    std::vector<Error> problems() const;
    bool is_loading() const { return loading_; }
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
    Result<std::shared_ptr<MeshProgram>> compiled_program(const Asset<Shader>& shader);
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
