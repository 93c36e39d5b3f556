#include "mesh_pass.hpp"

namespace cairn {
namespace {

using namespace feature;

constexpr Features not_triangles = with_lines | with_points;

/// The fewest features that draw the batch correctly, so that as many batches as possible share a pipeline.
Features features_for(const Batch& batch, MeshPassKind kind, Features scene_features) {
    Features features = batch.features();
    const auto has = [&](Features bits) { return (features & bits) != 0; };
    if (kind != MeshPassKind::color) {
        // A masked or blended surface casts a shadow where its alpha reaches the cutoff.
        const Features mask_features =
            with_mask | (features & ((1U << base_map) | with_map_options | with_vertex_colors));
        return with_depth_only | (features & (with_double_sided | with_deform)) |
               only_if(has(with_mask | with_blend), mask_features);
    }
    constexpr Features lighting_features =
        with_sun_shadows | with_extra_lights | with_light_options | with_local_shadows | with_sky | with_ssao;
    features |= scene_features & ~batch.excluded_features;
    return features &
           ~(only_if(has(with_unlit), lighting_features) | only_if(has(with_blend), with_ssao) |
             only_if(!has(1U << normal_map), with_tangents) | only_if(has(not_triangles), with_double_sided));
}

void set_index_range(const Mesh& mesh, std::uint32_t level, MeshCall& call) {
    call.index_count = mesh.indices.size();
    for (const Lod& lod : std::span(mesh.lods).first(level)) {
        call.first_index += std::exchange(call.index_count, lod.indices.size());
    }
}

} // namespace

Status MeshPass::create() {
    CAIRN_TRY(instances_.create(context_.device));
    return pipelines.create();
}

Status MeshPass::update(SDL_GPUCommandBuffer* commands, const ModelIndex& models, double seconds) {
    view_.seconds = static_cast<float>(seconds);
    Result<std::size_t> copied = instances_.upload_changes(commands, models);
    CAIRN_TRY(copied);
    context_.counts.instance_bytes_uploaded += static_cast<std::int64_t>(*copied);
    return poses_.write(context_.device, commands, std::as_bytes(models.deformations().words()));
}

Status MeshPass::upload(SDL_GPUCommandBuffer* commands, const Scene& scene) {
    view_.camera_high = scene.view->position;
    view_.camera_low = float_residual(scene.view->position);
    return instances_.gather(commands, scene.instance_ids);
}

Result<std::vector<MeshCall>> MeshPass::prepare(std::span<const Draw> draws, MeshPassKind kind,
                                                Features scene_features) {
    std::vector<MeshCall> calls;
    calls.reserve(draws.size());
    for (const Draw& draw : draws) {
        const Batch& batch = *draw.batch;
        if (kind != MeshPassKind::color && (batch.base_features & not_triangles) != 0) {
            continue;
        }
        const Asset<Mesh> mesh = batch.mesh.lock();
        Result<std::shared_ptr<MeshProgram>> program = pipelines.program_for(batch.draw_material->shader.lock());
        CAIRN_TRY(program);

        MeshCall& call = calls.emplace_back();
        call.first_instance = draw.first_instance;
        call.instance_count = draw.instance_count;
        call.has_game_shader = (*program)->game_code.has_value();
        call.uniforms = batch.draw_material->uniforms;
        call.uniforms.features = features_for(batch, kind, scene_features);
        set_index_range(*mesh, draw.level, call);
        CAIRN_TRY(gpu::assign(call.pipeline, pipelines.pipeline_for(*program, kind, call.uniforms.features)));
        CAIRN_TRY(gpu::assign(call.mesh, context_.assets.mesh(mesh, batch.mirrored)));
        CAIRN_TRY(find_textures(*batch.draw_material, call));
        CAIRN_TRY(fill_parameters(*batch.draw_material, **program, call));
    }
    return calls;
}

Status MeshPass::find_textures(const DrawMaterial& draw_material, MeshCall& call) {
    call.textures.fill(context_.binding_2d(nullptr));
    for (unsigned map_index = 0; map_index < map_count; ++map_index) {
        if ((call.uniforms.features & (1U << map_index)) != 0) {
            const DrawMaterial::Map& map = draw_material.maps[map_index];
            Result<GpuTexture> copy =
                context_.assets.texture(map.image.lock(), map.srgb ? TextureKind::srgb : TextureKind::linear);
            CAIRN_TRY(copy);
            call.textures[map_index] = {copy->texture, context_.sampler(map.sampling)};
        }
    }
    return {};
}

/// Matches parameters by name and ignores mismatches: the program may be older than the shader that the material was
/// checked against.
Status MeshPass::fill_parameters(const DrawMaterial& draw_material, const MeshProgram& program, MeshCall& call) {
    for (const ShaderParameter& parameter : program.parameters) {
        if (!parameter.is_image()) {
            const auto found = draw_material.parameters.find(parameter.name);
            call.uniforms.parameters[parameter.slot] = found == draw_material.parameters.end()
                                                           ? parameter.initial
                                                           : parameter.pack(found->second).value_or(parameter.initial);
        } else if (const auto found = draw_material.shader_images.find(parameter.name);
                   found != draw_material.shader_images.end()) {
            const bool srgb = parameter.type == ShaderParameter::Type::srgb_image;
            Result<GpuTexture> copy =
                context_.assets.texture(found->second.lock(), srgb ? TextureKind::srgb : TextureKind::linear);
            CAIRN_TRY(copy);
            call.textures[map_count + parameter.slot] = {copy->texture, context_.sampler({})};
        }
    }
    return {};
}

void MeshPass::record(const gpu::PassEncoder& encoder, const glm::mat4& scene_to_clip,
                      std::span<const MeshCall> calls) {
    const auto [commands, pass] = encoder;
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
        if (call.has_game_shader) {
            SDL_BindGPUVertexSamplers(pass, 0, &call.textures[map_count], Shader::max_images);
        }
        // Every slot must be bound, even if the shader does not read it.
        const std::array storage{poses_.buffer(),
                                 call.mesh.deformation != nullptr ? call.mesh.deformation : poses_.buffer()};
        SDL_BindGPUVertexStorageBuffers(pass, 0, storage.data(), storage.size());
        const std::array<SDL_GPUBufferBinding, 3> vertices{
            {{call.mesh.vertices},
             {call.mesh.extras},
             {call.instances != nullptr ? call.instances : instances_.gathered()}}};
        const SDL_GPUBufferBinding indices{call.mesh.indices};
        SDL_BindGPUVertexBuffers(pass, 0, vertices.data(), vertices.size());
        SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_32BIT);
        SDL_DrawGPUIndexedPrimitives(pass, call.index_count, call.instance_count, call.first_index, 0,
                                     call.first_instance);

        ++context_.counts.draw_calls;
        if ((call.uniforms.features & not_triangles) == 0) {
            context_.counts.triangles += std::int64_t{call.index_count / 3} * call.instance_count;
        }
    }
}

} // namespace cairn
