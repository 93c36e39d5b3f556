#include "mesh_pipelines.hpp"

#include "gpu/embedded_shaders.hpp"
#include "gpu/picture.hpp"
#include "scene/model_index.hpp"

#include <cairn/assets/library.hpp>

#include <algorithm>
#include <cstring>

namespace cairn {
namespace {

using namespace feature;

/// The features that change a pipeline's fixed-function state, and so cannot be selected at run time.
constexpr Features fixed_features =
    with_mask | with_blend | with_double_sided | with_lines | with_points | with_inline_tonemap | with_depth_only;

constexpr std::array<SDL_GPUVertexBufferDescription, 3> vertex_buffers{{
    {0, sizeof(Vertex), SDL_GPU_VERTEXINPUTRATE_VERTEX},
    {1, sizeof(VertexExtras), SDL_GPU_VERTEXINPUTRATE_VERTEX},
    {2, sizeof(Instance), SDL_GPU_VERTEXINPUTRATE_INSTANCE},
}};

std::vector<SDL_GPUVertexAttribute> vertex_attributes() {
    std::vector<SDL_GPUVertexAttribute> attributes{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(Vertex, position)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(Vertex, normal)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(Vertex, uv)},
        {3, 1, SDL_GPU_VERTEXELEMENTFORMAT_SHORT4_NORM, offsetof(VertexExtras, tangent)},
        {4, 1, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(VertexExtras, second_uv)},
        {5, 1, SDL_GPU_VERTEXELEMENTFORMAT_HALF4, offsetof(VertexExtras, color)},
    };
    for (Uint32 offset = 0; offset < sizeof(Instance); offset += sizeof(glm::vec4)) {
        attributes.emplace_back(attributes.size(), 2, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offset);
    }
    return attributes;
}

/// The number of varyings (glsl/varyings.glsl) that are needed, as the suffix of a built-in shader's name. Empty for
/// all.
std::string_view varying_count(Features features) {
    const auto has = [&](Features bits) { return (features & bits) != 0; };
    if (has(with_depth_only)) {
        return has(with_mask) ? "" : "0";
    }
    if (has(with_tangents | with_vertex_colors) || (has(with_gloss) && has(with_classic))) {
        return "";
    }
    return has(with_gloss) ? "6" : has(features_needing_position | with_any_map) ? "4" : "2";
}

Result<gpu::Shader> vertex_shader(SDL_GPUDevice* device, const MeshProgram& program, Features features) {
    static_assert(Shader::max_images == 4, "glsl/deform.glsl binds its buffers after them");
    const std::optional<MeshCode>& game_shader = program.game_code;
    return specialize(device,
                      game_shader ? game_shader->vertex : embedded_spirv(fmt("mesh{}.vert", varying_count(features))),
                      {features}, SDL_GPU_SHADERSTAGE_VERTEX, {game_shader ? Shader::max_images : 0U, 2, 2});
}

Result<gpu::Shader> fragment_shader(SDL_GPUDevice* device, const MeshProgram& program, Features features) {
    constexpr SDL_GPUShaderStage stage = SDL_GPU_SHADERSTAGE_FRAGMENT;
    const std::optional<MeshCode>& game_shader = program.game_code;
    if ((features & with_depth_only) == 0) {
        return specialize(
            device, game_shader ? game_shader->fragment : embedded_spirv(fmt("mesh{}.frag", varying_count(features))),
            {features}, stage, {material_texture_count + scene_texture_count, scene_buffer_count, 2});
    }
    if ((features & with_mask) != 0) {
        return specialize(device, game_shader ? game_shader->cutout : embedded_spirv("cutout.frag"), {features}, stage,
                          {material_texture_count, 0, 2});
    }
    return gpu::make_shader(device, "depth_only.frag", {});
}

SDL_GPURasterizerState rasterizer_of(MeshPassKind kind, Features features) {
    const bool is_shadow = kind == MeshPassKind::sun_shadow || kind == MeshPassKind::local_shadow;
    return {
        .cull_mode = (features & with_double_sided) != 0 ? SDL_GPU_CULLMODE_NONE : SDL_GPU_CULLMODE_BACK,
        .front_face = SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE,
        // Away from the light, to absorb rounding. glsl/shadows.glsl handles a surface's slope.
        .depth_bias_constant_factor = -2,
        .enable_depth_bias = is_shadow,
        // A caster between the sun and a cascade's cube is flattened onto the cube, not cut off.
        .enable_depth_clip = kind != MeshPassKind::sun_shadow,
    };
}

/// Thread-safe.
Result<gpu::Pipeline> make_pipeline(const RenderContext& context, const MeshProgram& program, MeshPassKind kind,
                                    Features features) {
    Result<gpu::Shader> vertex = vertex_shader(context.device, program, features);
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment = fragment_shader(context.device, program, features);
    CAIRN_TRY(fragment);

    const std::vector<SDL_GPUVertexAttribute> attributes = vertex_attributes();
    const SDL_GPUVertexInputState input{vertex_buffers.data(), vertex_buffers.size(), attributes.data(),
                                        static_cast<Uint32>(attributes.size())};
    return make_surface_pipeline(context, {vertex->get(), fragment->get(), input}, kind, features);
}

} // namespace

Features generic_features_of(Features features) {
    return (features & fixed_features) | ((with_runtime_features - 1) & ~fixed_features) | with_runtime_features;
}

std::vector<std::uint32_t> embedded_spirv(std::string_view name) {
    const std::string_view bytes = contents_of(compiled_shaders(), name);
    std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
}

Result<gpu::Shader> specialize(SDL_GPUDevice* device, std::vector<std::uint32_t> code,
                               std::initializer_list<Features> constants, SDL_GPUShaderStage stage,
                               gpu::ShaderSlots slots) {
    // From the SPIR-V specification: an instruction's first word is its length in words and its opcode.
    constexpr std::size_t header_words = 5;
    constexpr std::uint32_t op_spec_constant = (4U << 16) | 50U;
    for (std::size_t at = header_words; at < code.size(); at += code[at] >> 16) {
        if (code[at] == op_spec_constant) {
            code[at + 3] = constants.begin()[code[at + 3]];
        }
    }
    return gpu::make_shader(device, std::as_bytes(std::span(code)), stage, slots);
}

Result<gpu::Pipeline> make_surface_pipeline(const RenderContext& context, const SurfaceStages& stages,
                                            MeshPassKind kind, Features features) {
    const auto has = [&](Features bits) { return (features & bits) != 0; };
    const bool is_color = kind == MeshPassKind::color;
    const SDL_GPUColorTargetDescription color{has(with_inline_tonemap) ? Picture::format : SceneFormat::hdr_color,
                                              has(with_blend) ? gpu::premultiplied_blend
                                                              : SDL_GPUColorTargetBlendState{}};
    SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = stages.vertex,
        .fragment_shader = stages.fragment,
        .vertex_input_state = stages.input,
        .primitive_type = has(with_lines)    ? SDL_GPU_PRIMITIVETYPE_LINELIST
                          : has(with_points) ? SDL_GPU_PRIMITIVETYPE_POINTLIST
                                             : SDL_GPU_PRIMITIVETYPE_TRIANGLELIST,
        .rasterizer_state = rasterizer_of(kind, features),
        .multisample_state = {.sample_count = is_color ? context.format.samples : SDL_GPU_SAMPLECOUNT_1},
        .depth_stencil_state = {.compare_op = SDL_GPU_COMPAREOP_GREATER_OR_EQUAL,
                                .enable_depth_test = true,
                                .enable_depth_write = !has(with_blend)},
        .target_info = {.color_target_descriptions = &color,
                        .num_color_targets = is_color ? 1U : 0U,
                        .depth_stencil_format =
                            kind == MeshPassKind::sun_shadow ? SceneFormat::sun_depth : context.format.depth,
                        .has_depth_stencil_target = true},
    };
    info.rasterizer_state.enable_depth_clip &= !stages.no_far_clip;
    return gpu::make_pipeline(context.device, info);
}

Status MeshPipelines::create() {
    return make_generic_pipelines(*built_in_);
}

Status MeshPipelines::make_generic_pipelines(MeshProgram& program) {
    if (!compile_ahead_) {
        return {};
    }
    const auto make = [&](MeshPassKind kind, Features fixed) {
        const Features features = generic_features_of(fixed);
        ++context_.counts.pipelines_made;
        return gpu::assign(program.pipelines[{kind, features}], make_pipeline(context_, program, kind, features));
    };
    for (const Features alpha : {0U, with_mask, with_blend}) {
        for (const Features geometry : {0U, with_double_sided, with_lines, with_points}) {
            CAIRN_TRY(make(MeshPassKind::color, alpha | geometry));
        }
    }
    for (const MeshPassKind kind : {MeshPassKind::depth, MeshPassKind::sun_shadow, MeshPassKind::local_shadow}) {
        for (const Features fixed : {0U, with_double_sided, with_mask, with_mask | with_double_sided}) {
            CAIRN_TRY(make(kind, with_depth_only | fixed));
        }
    }
    return {};
}

Status MeshPipelines::precompile_game_shaders(AssetLibrary& assets) {
    precompiled_.clear();
    for (const std::string& id : assets.ids(Shader::asset_type())) {
        // A broken shader is reported when a material uses it.
        if (const Result<Asset<Shader>> shader = assets.load<Shader>(id)) {
            Result<std::shared_ptr<MeshProgram>> program = program_for(*shader);
            CAIRN_TRY(program);
            if (!compiled_[shader->get()].problem) {
                precompiled_[(*shader)->source] = *program;
            }
        }
    }
    return {};
}

Status MeshPipelines::begin_frame(AssetLibrary& assets, bool loading) {
    loading_ = loading;
    if (loading && compile_ahead_) {
        CAIRN_TRY(precompile_game_shaders(assets));
    }
    std::erase_if(compiled_, [](const auto& entry) { return entry.second.source.expired(); });
    if (pending_ && pending_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        PendingPipeline finished = *std::exchange(pending_, std::nullopt);
        Result<gpu::Pipeline> result = finished.result.get();
        CAIRN_TRY(result);
        finished.program->pipelines.try_emplace(finished.key, std::move(*result));
    }
    return {};
}

Result<std::shared_ptr<MeshProgram>> MeshPipelines::program_for(const Asset<Shader>& shader) {
    if (!shader) {
        return built_in_;
    }
    Compiled& compiled = compiled_[shader.get()];
    if (compiled.source.expired()) {
        compiled = {.source = shader, .last_good = built_in_};
    } else if (compiled.revision == shader->revision) {
        return compiled.last_good;
    }
    compiled.revision = shader->revision;
    compiled.problem.reset();
    if (const auto ready = precompiled_.find(shader->source); ready != precompiled_.end()) {
        compiled.last_good = ready->second;
        // Parameter defaults are not part of `source`, so they may differ.
        compiled.last_good->parameters = shader->parameters;
    } else if (Result<MeshCode> code = context_.compile_shader(*shader)) {
        auto program = std::make_shared<MeshProgram>(std::move(*code), shader->parameters);
        // A live edit skips the generic pipelines, so that the change shows sooner at the cost of a later stall.
        CAIRN_TRY(loading_ ? make_generic_pipelines(*program) : Status());
        compiled.last_good = std::move(program);
    } else {
        compiled.problem = std::move(code.error());
    }
    return compiled.last_good;
}

Result<SDL_GPUGraphicsPipeline*> MeshPipelines::pipeline_for(const std::shared_ptr<MeshProgram>& program,
                                                             MeshPassKind kind, Features features) {
    auto& pipelines = program->pipelines;
    if (const auto specialized = pipelines.find({kind, features}); specialized != pipelines.end()) {
        return specialized->second.get();
    }
    const auto generic = pipelines.find({kind, generic_features_of(features)});
    if (generic != pipelines.end() && !loading_) {
        if (!pending_) {
            const auto make = [this, program, kind, features] {
                return make_pipeline(context_, *program, kind, features);
            };
            pending_ = {program, {kind, features}, std::async(std::launch::async, make)};
        }
        return generic->second.get();
    }
    Result<gpu::Pipeline> result = make_pipeline(context_, *program, kind, features);
    CAIRN_TRY(result);
    ++context_.counts.pipelines_made;
    return (pipelines[{kind, features}] = std::move(*result)).get();
}

std::vector<Error> MeshPipelines::problems() const {
    std::vector<Error> problems;
    for (const auto& [shader, compiled] : compiled_) {
        if (compiled.problem && !compiled.source.expired()) {
            problems.push_back(*compiled.problem);
        }
    }
    std::ranges::sort(problems, {}, &Error::file);
    return problems;
}

} // namespace cairn
