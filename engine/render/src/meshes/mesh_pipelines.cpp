#include "mesh_pipelines.hpp"

#include "culling/draw_list.hpp"
#include "geometry_buffers.hpp"
#include "gpu/picture.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/core/jobs.hpp>

#include <SDL3/SDL_version.h>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

using namespace feature;

constexpr std::array<SDL_GPUVertexBufferDescription, 3> vertex_buffers{{
    {0, sizeof(Vertex), SDL_GPU_VERTEXINPUTRATE_VERTEX},
    {1, sizeof(VertexExtras), SDL_GPU_VERTEXINPUTRATE_VERTEX},
    {2, sizeof(DrawEntry), SDL_GPU_VERTEXINPUTRATE_INSTANCE},
}};

constexpr std::array<SDL_GPUVertexAttribute, 8> vertex_attributes{{
    {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(Vertex, position)},
    {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(Vertex, normal)},
    {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(Vertex, uv)},
    {3, 1, SDL_GPU_VERTEXELEMENTFORMAT_SHORT4_NORM, offsetof(VertexExtras, tangent)},
    {4, 1, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(VertexExtras, second_uv)},
    {5, 1, SDL_GPU_VERTEXELEMENTFORMAT_HALF4, offsetof(VertexExtras, color)},
    {6, 2, SDL_GPU_VERTEXELEMENTFORMAT_UINT, offsetof(DrawEntry, slot_and_fade)},
    {7, 2, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT, offsetof(DrawEntry, lod_error)},
}};

/// How many of glsl/varyings.glsl's are needed, as the prefix of a built-in shader's name. Empty for all.
std::string_view varying_count(MeshPassKind kind, const Features& features) {
    if (kind != MeshPassKind::color) {
        return kind != MeshPassKind::prepass && !features.has(with_discard) ? "0_" : "";
    }
    if (features.has(with_map_options | with_tangents | with_vertex_colors | with_transmission) ||
        (features.has(with_gloss) && features.has(with_classic))) {
        return "";
    }
    const Features plain = with_unlit | with_classic | with_double_sided | with_lines | with_points | with_deform |
                           with_scatter | with_sky | with_wide_shadow_filter | with_inline_tonemap;
    return features.without(plain) == Features() ? "2_" : "4_";
}

std::span<const std::byte> code_of(const MeshProgram& program, MeshStage stage, std::string_view varyings) {
    const auto index = static_cast<std::size_t>(stage);
    return program.game_code ? std::as_bytes(std::span(program.game_code->at(index)))
                             : gpu::embedded_spirv(fmt("{}{}", varyings, mesh_stages.at(index).name));
}

Result<gpu::Shader> fragment_shader(SDL_GPUDevice* device, const MeshProgram& program, MeshPassKind kind,
                                    const Features& features) {
    const auto make = [&](MeshStage stage, gpu::ShaderSlots slots) {
        return gpu::specialize(device, code_of(program, stage, varying_count(kind, features)), features.words,
                               SDL_GPU_SHADERSTAGE_FRAGMENT, slots);
    };
    if (has_color(kind)) {
        return make(kind == MeshPassKind::color ? MeshStage::color : MeshStage::color_and_motion,
                    {lit_texture_count, lit_buffer_count, 2});
    }
    if (kind == MeshPassKind::prepass || features.has(with_discard)) {
        return make(kind == MeshPassKind::prepass ? MeshStage::prepass : MeshStage::depth, {map_array_count, 1, 2});
    }
    return gpu::make_shader(device, "depth_only.frag", {});
}

SDL_GPURasterizerState rasterizer_of(MeshPassKind kind, const Features& features) {
    return {
        .cull_mode = features.has(with_double_sided) ? SDL_GPU_CULLMODE_NONE : SDL_GPU_CULLMODE_BACK,
        .front_face = SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE,
        // Away from the light, to absorb rounding. glsl/shadows.glsl handles a surface's slope.
        .depth_bias_constant_factor = -2,
        .enable_depth_bias = is_shadow(kind),
        // A caster between the sun and a cascade's cube is flattened onto the cube, not cut off.
        .enable_depth_clip = kind != MeshPassKind::sun_shadow,
    };
}

std::vector<SDL_GPUColorTargetDescription> color_targets(MeshPassKind kind, const Features& features,
                                                         bool is_reactive) {
    if (kind == MeshPassKind::prepass) {
        return {{SceneFormat::motion}, {SceneFormat::normals}};
    }
    std::vector<SDL_GPUColorTargetDescription> targets;
    if (has_color(kind)) {
        targets.emplace_back(features.has(with_inline_tonemap) ? Picture::format : SceneFormat::hdr_color,
                             features.has(with_blend) ? gpu::premultiplied_blend : SDL_GPUColorTargetBlendState{});
    }
    if (kind == MeshPassKind::color_and_motion) {
        // The depth in the motion target remains that of the opaque surface.
        SDL_GPUColorTargetBlendState& blend =
            targets.emplace_back(SceneFormat::motion, gpu::premultiplied_blend).blend_state;
        blend.enable_color_write_mask = true;
        blend.color_write_mask =
            SDL_GPU_COLORCOMPONENT_R | SDL_GPU_COLORCOMPONENT_G | (is_reactive ? SDL_GPU_COLORCOMPONENT_A : 0);
    }
    return targets;
}

/// Thread-safe.
Result<gpu::Pipeline> make_pipeline(const RenderContext& context, const MeshProgram& program, MeshPassKind kind,
                                    const Features& features) {
    static_assert(Shader::max_images == 4, "mesh.vert binds its buffers after them");
    Result<gpu::Shader> vertex = gpu::specialize(
        context.device, code_of(program, MeshStage::vertex, varying_count(kind, features)), features.words,
        SDL_GPU_SHADERSTAGE_VERTEX, {program.game_code ? Shader::max_images : 0U, 4, 2});
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment = fragment_shader(context.device, program, kind, features);
    CAIRN_TRY(fragment);
    const SDL_GPUVertexInputState input{vertex_buffers.data(), vertex_buffers.size(), vertex_attributes.data(),
                                        vertex_attributes.size()};
    return make_surface_pipeline(context, {vertex->get(), fragment->get(), input}, kind, features);
}

} // namespace

Features generic_features_of(const Features& features) {
    // These change a pipeline's fixed state, and so cannot be selected at run time.
    const Features fixed =
        with_blend | with_discard | with_double_sided | with_lines | with_points | with_inline_tonemap;
    Features all;
    std::fill_n(all.words.begin(), Features::first_map_word, ~0U);
    return all.without(fixed) | features.only(fixed);
}

Result<gpu::Pipeline> make_surface_pipeline(const RenderContext& context, const SurfaceStages& stages,
                                            MeshPassKind kind, const Features& features) {
    const std::vector<SDL_GPUColorTargetDescription> colors = color_targets(kind, features, stages.is_reactive);
    SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = stages.vertex,
        .fragment_shader = stages.fragment,
        .vertex_input_state = stages.input,
        .primitive_type = features.has(with_lines)    ? SDL_GPU_PRIMITIVETYPE_LINELIST
                          : features.has(with_points) ? SDL_GPU_PRIMITIVETYPE_POINTLIST
                          : stages.is_strip           ? SDL_GPU_PRIMITIVETYPE_TRIANGLESTRIP
                                                      : SDL_GPU_PRIMITIVETYPE_TRIANGLELIST,
        .rasterizer_state = rasterizer_of(kind, features),
        .multisample_state = {.sample_count = has_color(kind) ? context.format.samples : SDL_GPU_SAMPLECOUNT_1},
        .depth_stencil_state = {.compare_op = SDL_GPU_COMPAREOP_GREATER_OR_EQUAL,
                                .enable_depth_test = true,
                                .enable_depth_write = !features.has(with_blend)},
        .target_info = {.color_target_descriptions = colors.data(),
                        .num_color_targets = static_cast<Uint32>(colors.size()),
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
    std::vector<Request> requests;
    const auto add = [&](MeshPassKind kind, const Features& fixed) {
        requests.push_back({&program, kind, generic_features_of(fixed)});
    };
    const bool is_temporal = context_.is_temporal();
    for (const Features& shape : std::initializer_list<Features>{{}, with_double_sided, with_lines, with_points}) {
        add(is_temporal ? MeshPassKind::color_and_motion : MeshPassKind::color, shape | with_blend | with_discard);
        for (const Features& fixed : {shape, shape | with_discard}) {
            add(MeshPassKind::color, fixed);
            add(is_temporal ? MeshPassKind::prepass : MeshPassKind::depth, fixed);
            if (!shape.has(with_lines | with_points)) {
                add(MeshPassKind::sun_shadow, fixed);
                add(MeshPassKind::local_shadow, fixed);
            }
        }
    }
    return make_all(std::move(requests));
}

Status MeshPipelines::make_all(std::vector<Request> requests) {
    std::erase_if(requests,
                  [](const Request& each) { return each.program->pipelines.contains({each.kind, each.features}); });
    std::ranges::sort(requests);
    requests.erase(std::ranges::unique(requests).begin(), requests.end());
    std::vector<Result<gpu::Pipeline>> made(requests.size());
    // SDL 3.2, which a Windows kit may be built from, has no lock round its cache of pipeline layouts.
    const bool is_parallel = requests.size() > 1 && SDL_GetVersion() >= SDL_VERSIONNUM(3, 4, 0);
    JobPool(is_parallel ? 0 : 1).for_each(requests.size(), [&](std::size_t index) {
        made[index] = make_pipeline(context_, *requests[index].program, requests[index].kind, requests[index].features);
    });
    for (const auto& [request, pipeline] : std::views::zip(requests, made)) {
        CAIRN_TRY(pipeline);
        request.program->pipelines[{request.kind, request.features}] = std::move(*pipeline);
        ++context_.counts.pipelines_made;
    }
    return {};
}

Status MeshPipelines::precompile_game_shaders(AssetLibrary& assets) {
    precompiled_.clear();
    for (const std::string& id : assets.ids(Shader::asset_type())) {
        // A broken shader is reported when a material uses it.
        if (const Result<Asset<Shader>> shader = assets.load<Shader>(id)) {
            Result<std::shared_ptr<MeshProgram>> program = compiled_program(*shader);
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

Result<std::shared_ptr<MeshProgram>> MeshPipelines::program_for(const Asset<Shader>& shader, bool is_effect) {
    if (!shader) {
        return built_in_;
    }
    Result<std::shared_ptr<MeshProgram>> program = compiled_program(shader);
    if (program && *program != built_in_ && (*program)->effect.has_value() != is_effect) {
        compiled_[shader.get()].problem = Error{
            .message = is_effect ? "a camera's effect needs 'void effect(inout Pixel p)', and no 'surface' or 'vertex'"
                                 : "it has only an 'effect', which is for a camera's effects and not for a material",
            .file = shader->file};
        return built_in_;
    }
    return program;
}

Result<std::shared_ptr<MeshProgram>> MeshPipelines::compiled_program(const Asset<Shader>& shader) {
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
        auto program =
            std::make_shared<MeshProgram>(std::move(*code), shader->parameters, shader->has_vertex,
                                          shader->source.contains("discard"), shader->source.contains("time"));
        if (shader->has_effect) {
            CAIRN_TRY(
                program->effect.emplace().create(context_.device, {.slots = {effect_texture_count, 0, 2},
                                                                   .format = SceneFormat::hdr_color,
                                                                   .code = code_of(*program, MeshStage::effect, "")}));
        } else if (loading_) {
            // A live edit skips the generic pipelines, so that the change shows sooner at the cost of a later stall.
            CAIRN_TRY(make_generic_pipelines(*program));
        }
        compiled.last_good = std::move(program);
    } else {
        compiled.problem = std::move(code.error());
    }
    return compiled.last_good;
}

Result<SDL_GPUGraphicsPipeline*> MeshPipelines::pipeline_for(const std::shared_ptr<MeshProgram>& program,
                                                             MeshPassKind kind, const Features& features) {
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
    CAIRN_TRY(make_all({{program.get(), kind, features}}));
    return pipelines[{kind, features}].get();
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
