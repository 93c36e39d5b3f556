#include "mesh_pass.hpp"

namespace cairn {
namespace {

using namespace feature;

constexpr Features not_triangles = with_lines | with_points;

/// The fewest that draw the batch right, so that as many batches as can share a pipeline.
Features features_for(const Batch& batch, MeshPassKind kind, Features offered) {
    Features features = batch.features();
    const auto has = [&](Features bits) { return (features & bits) != 0; };
    if (kind != MeshPassKind::color) {
        // What is see-through casts a shadow where its alpha reaches the cutoff.
        const Features holes = with_mask | (features & ((1U << base_map) | with_map_options | with_vertex_colors));
        return with_depth_only | (features & (with_two_sides | with_deform)) |
               only_if(has(with_mask | with_blend), holes);
    }
    constexpr Features for_light =
        with_sun_shadows | with_lamps | with_lamp_options | with_lamp_shadows | with_sky | with_screen_occlusion;
    features |= offered & ~batch.declined;
    return features & ~(only_if(has(with_unlit), for_light) | only_if(has(with_blend), with_screen_occlusion) |
                        only_if(!has(1U << normal_map), with_tangents) | only_if(has(not_triangles), with_two_sides));
}

void set_index_range(const Mesh& mesh, std::uint32_t level, MeshCall& call) {
    call.index_count = mesh.indices.size();
    for (const Lod& lod : std::span(mesh.lods).first(level)) {
        call.first_index += std::exchange(call.index_count, lod.indices.size());
    }
}

} // namespace

Status MeshPass::create() {
    CAIRN_TRY(instances_.create(shop_.device));
    return pipelines.create();
}

Status MeshPass::update(SDL_GPUCommandBuffer* commands, const ModelIndex& models, double seconds) {
    view_.seconds = static_cast<float>(seconds);
    Result<std::size_t> copied = instances_.follow(commands, models);
    CAIRN_TRY(copied);
    shop_.counts.instance_bytes_uploaded += static_cast<std::int64_t>(*copied);
    return poses_.write(shop_.device, commands, std::as_bytes(models.deformations().words()));
}

Status MeshPass::upload(SDL_GPUCommandBuffer* commands, const Scene& scene) {
    view_.camera_high = scene.view->position;
    view_.camera_low = low_half(scene.view->position);
    return instances_.line_up(commands, scene.instance_ids);
}

Result<std::vector<MeshCall>> MeshPass::prepare(std::span<const Draw> draws, MeshPassKind kind, Features offered) {
    std::vector<MeshCall> calls;
    calls.reserve(draws.size());
    for (const Draw& draw : draws) {
        const Batch& batch = *draw.batch;
        if (kind != MeshPassKind::color && (batch.own_features & not_triangles) != 0) {
            continue;
        }
        const Asset<Mesh> mesh = batch.mesh.lock();
        Result<std::shared_ptr<Program>> program = pipelines.program_for(batch.look->shader.lock());
        CAIRN_TRY(program);

        MeshCall& call = calls.emplace_back();
        call.first_instance = draw.first_instance;
        call.instance_count = draw.instance_count;
        call.is_games = (*program)->games_code.has_value();
        call.uniforms = batch.look->uniforms;
        call.uniforms.features = features_for(batch, kind, offered);
        set_index_range(*mesh, draw.level, call);
        CAIRN_TRY(gpu::keep(call.pipeline, pipelines.pipeline_for(*program, kind, call.uniforms.features)));
        CAIRN_TRY(gpu::keep(call.mesh, shop_.assets.mesh(mesh, batch.mirrored)));
        CAIRN_TRY(find_textures(*batch.look, call));
        CAIRN_TRY(fill_parameters(*batch.look, **program, call));
    }
    return calls;
}

Status MeshPass::find_textures(const Look& look, MeshCall& call) {
    call.textures.fill(shop_.flat(nullptr));
    for (unsigned number = 0; number < map_count; ++number) {
        if ((call.uniforms.features & (1U << number)) != 0) {
            const Look::Map& map = look.maps[number];
            Result<TextureCopy> copy =
                shop_.assets.texture(map.image.lock(), map.srgb ? Reading::colors : Reading::numbers);
            CAIRN_TRY(copy);
            call.textures[number] = {copy->texture, shop_.sampler(map.sampling)};
        }
    }
    return {};
}

/// By name, and leniently: the program may be older than the shader that the material was checked against.
Status MeshPass::fill_parameters(const Look& look, const Program& program, MeshCall& call) {
    for (const ShaderParameter& parameter : program.parameters) {
        if (!parameter.is_image()) {
            const auto given = look.parameters.find(parameter.name);
            call.uniforms.parameters[parameter.slot] = given == look.parameters.end()
                                                           ? parameter.initial
                                                           : parameter.pack(given->second).value_or(parameter.initial);
        } else if (const auto given = look.shader_images.find(parameter.name); given != look.shader_images.end()) {
            const bool srgb = parameter.type == ShaderParameter::Type::srgb_image;
            Result<TextureCopy> copy =
                shop_.assets.texture(given->second.lock(), srgb ? Reading::colors : Reading::numbers);
            CAIRN_TRY(copy);
            call.textures[map_count + parameter.slot] = {copy->texture, shop_.sampler({})};
        }
    }
    return {};
}

void MeshPass::record(const gpu::Recording& recording, const glm::mat4& scene_to_clip,
                      std::span<const MeshCall> calls) {
    const auto [commands, pass] = recording;
    view_.scene_to_clip = scene_to_clip;
    SDL_PushGPUVertexUniformData(commands, 0, &view_, sizeof view_);

    const SDL_GPUGraphicsPipeline* bound = nullptr;
    for (const MeshCall& call : calls) {
        if (std::exchange(bound, call.pipeline) != call.pipeline) {
            SDL_BindGPUGraphicsPipeline(pass, call.pipeline);
        }
        SDL_PushGPUVertexUniformData(commands, 1, &call.uniforms, sizeof call.uniforms);
        SDL_PushGPUFragmentUniformData(commands, 1, &call.uniforms, sizeof call.uniforms);
        SDL_BindGPUFragmentSamplers(pass, 0, call.textures.data(), call.textures.size());
        if (call.is_games) {
            SDL_BindGPUVertexSamplers(pass, 0, &call.textures[map_count], Shader::most_images);
        }
        // Something must be bound even where nothing is read.
        const std::array storage{poses_.buffer(),
                                 call.mesh.deformation != nullptr ? call.mesh.deformation : poses_.buffer()};
        SDL_BindGPUVertexStorageBuffers(pass, 0, storage.data(), storage.size());
        const std::array<SDL_GPUBufferBinding, 3> vertices{
            {{call.mesh.vertices},
             {call.mesh.extras},
             {call.instances != nullptr ? call.instances : instances_.lined_up()}}};
        const SDL_GPUBufferBinding indices{call.mesh.indices};
        SDL_BindGPUVertexBuffers(pass, 0, vertices.data(), vertices.size());
        SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_32BIT);
        SDL_DrawGPUIndexedPrimitives(pass, call.index_count, call.instance_count, call.first_index, 0,
                                     call.first_instance);

        ++shop_.counts.draw_calls;
        if ((call.uniforms.features & not_triangles) == 0) {
            shop_.counts.triangles += std::int64_t{call.index_count / 3} * call.instance_count;
        }
    }
}

} // namespace cairn
