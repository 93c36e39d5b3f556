#pragma once

#include "workshop.hpp"
#include <cairn/render/shader_compiler.hpp>

#include <future>

namespace cairn {

class AssetLibrary;

enum class MeshPassKind : std::uint8_t { color, depth, sun_shadow, lamp_shadow };

/// Where the fragment stage's textures are bound: a material's maps, a game shader's images, and then the scene's.
inline constexpr std::uint32_t material_texture_count = feature::map_count + Shader::most_images;
inline constexpr std::uint32_t scene_texture_count = 5;
inline constexpr std::uint32_t scene_buffer_count = 4;

/// The features of the pipeline that can draw these and any others with the same fixed state.
Features general_form_of(Features features);

std::vector<std::uint32_t> embedded_code(std::string_view name);

/// SDL cannot set a specialization constant, so this changes their defaults. Each one's own is its place in
/// `constants`.
Result<gpu::Shader> specialize(SDL_GPUDevice* device, std::vector<std::uint32_t> code,
                               std::initializer_list<Features> constants, SDL_GPUShaderStage stage,
                               gpu::ShaderSlots slots);

struct SurfaceStages {
    SDL_GPUShader* vertex = nullptr;
    SDL_GPUShader* fragment = nullptr;
    SDL_GPUVertexInputState input{};
    /// Whether it goes on past the far plane.
    bool endless = false;
};

/// With the targets, tests and blending of that pass and those features.
Result<gpu::Pipeline> make_surface_pipeline(const Workshop& shop, const SurfaceStages& stages, MeshPassKind kind,
                                            Features features);

/// The engine's mesh shaders, or those with one version of a game's code in them.
struct Program {
    std::optional<MeshCode> games_code;
    std::vector<ShaderParameter> parameters;
    std::map<std::pair<MeshPassKind, Features>, gpu::Pipeline> pipelines;
};

/// Every pipeline that draws meshes. Each is cut down to the features that its draws need.
///
/// Compiling ahead, it also makes general ones that choose features as they run. A draw that first appears in mid-play
/// takes one of those, while its own is made on another thread.
class MeshPipelines {
public:
    MeshPipelines(Workshop& shop, bool compile_ahead) : shop_(shop), compile_ahead_(compile_ahead) {}

    Status create();

    /// While `loading`, a frame may wait, and so gets the fastest pipelines at once.
    Status begin_frame(AssetLibrary& assets, bool loading);

    /// The last version of the shader that compiled. The engine's own if there is none, or for null.
    Result<std::shared_ptr<Program>> program_for(const Asset<Shader>& shader);
    Result<SDL_GPUGraphicsPipeline*> pipeline_for(const std::shared_ptr<Program>& program, MeshPassKind kind,
                                                  Features features);

    std::vector<Error> problems() const;
    bool compiles_ahead() const { return compile_ahead_; }

private:
    struct Compiled {
        std::weak_ptr<const Shader> source;
        std::uint32_t revision = 0;
        std::shared_ptr<Program> last_good;
        std::optional<Error> problem;
    };

    struct Order {
        std::shared_ptr<Program> program;
        std::pair<MeshPassKind, Features> key;
        std::future<Result<gpu::Pipeline>> made;
    };

    Status make_general_pipelines(Program& program);
    Status compile_games_shaders(AssetLibrary& assets);

    Workshop& shop_;
    bool compile_ahead_;
    bool loading_ = true;
    std::shared_ptr<Program> built_in_ = std::make_shared<Program>();
    std::map<const Shader*, Compiled> compiled_;
    /// By their source, for shaders that no material has used yet.
    std::map<std::string, std::shared_ptr<Program>> in_reserve_;
    /// The one that another thread is making.
    std::optional<Order> order_;
};

} // namespace cairn
