#include "mesh_drawer.hpp"

#include "frame/pass.hpp"

#include <ranges>

namespace cairn {
namespace {

using namespace feature;

/// In std140 layout.
struct ViewUniforms {
    glm::mat4 scene_to_clip;
    glm::vec3 camera_high;
    float seconds;
    glm::vec3 camera_low;
    float previous_seconds;
    std::uint32_t frame_number;
};

/// The fewest features that draw the group correctly, so that as many as possible share a pipeline and a call.
Features features_for(const DrawLayout::Group& group, MeshPassKind kind, const Features& pass_features) {
    const Features own =
        group.features.without(only_if(group.features.has(with_lines | with_points), with_double_sided));
    const Features shape =
        own.only(with_double_sided | with_deform | with_scatter | with_impostors | with_lines | with_points);
    if (is_shadow(kind)) {
        // A masked or blended surface casts a shadow where its alpha reaches the cutoff.
        const Features alpha = own.only(Features::map(base_map) | with_any_map | with_map_options | with_vertex_colors);
        return shape | (own.has(with_mask | with_blend) ? alpha | with_mask | with_discard : with_depth_only);
    }
    if (!has_color(kind)) {
        const bool needs_material =
            pass_features.has(with_normals) || own.has(with_mask) || group.state->key.program->discards;
        return pass_features |
               (needs_material ? own : shape | own.only(with_lods | with_discard | with_sway) | with_depth_only);
    }
    const Features lighting = with_sun_shadows | with_far_shadows | with_extra_lights | with_light_options |
                              with_local_shadows | with_sky | with_ssao | with_soft_shadows | with_indirect_light |
                              with_reflections;
    return own | pass_features.without(group.excluded | only_if(own.has(with_unlit), lighting) |
                                       only_if(own.has(with_blend), with_ssao | with_reflections));
}

} // namespace

Result<MeshCall> prepare_mesh_call(ViewFrame& frame, const DrawLayout::Group& group, MeshPassKind kind,
                                   const Features& pass_features) {
    RenderContext& context = frame.context;
    const DrawState::Key& state = group.state->key;
    MeshCall call{.features = features_for(group, kind, pass_features),
                  .first_command = group.first_command,
                  .command_count = group.command_count};
    CAIRN_TRY(gpu::assign(call.pipeline, frame.meshes.pipelines.pipeline_for(state.program, kind, call.features)));
    call.textures.fill(context.binding_array(nullptr));
    std::ranges::transform(state.arrays, call.textures.begin(), [](const DrawState::Array& array) {
        return SDL_GPUTextureSamplerBinding{array.page->texture.get(), array.sampler};
    });
    for (std::size_t slot = 0; slot < state.shader_images.size(); ++slot) {
        const Asset<Image> image = group.state->images[slot].lock();
        const Result<GpuTexture> copy =
            image ? context.assets.texture(image,
                                           state.shader_images[slot].srgb ? TextureKind::srgb : TextureKind::linear)
                  : GpuTexture();
        CAIRN_TRY(copy);
        call.textures.rbegin()[static_cast<std::ptrdiff_t>(slot)] = {context.binding_2d(copy->texture).texture,
                                                                     context.sampler({})};
    }
    if (state.program->game_code) {
        call.shader_image_count = state.shader_images.size();
    }
    return call;
}

Result<std::vector<MeshCall>> prepare_list_calls(ViewFrame& frame, MeshPassKind kind, const Features& pass_features) {
    auto groups = frame.meshes.layout.groups | std::views::filter([&](const DrawLayout::Group& group) {
                      return !group.features.has(is_shadow(kind) ? with_lines | with_points : with_blend);
                  });
    if (frame.meshes.pipelines.is_loading()) {
        std::vector<MeshPipelines::Request> requests;
        for (const DrawLayout::Group& group : groups) {
            requests.push_back({group.state->key.program.get(), kind, features_for(group, kind, pass_features)});
        }
        CAIRN_TRY(frame.meshes.pipelines.make_all(std::move(requests)));
    }
    std::vector<MeshCall> calls;
    for (const DrawLayout::Group& group : groups) {
        const Result<MeshCall> call = prepare_mesh_call(frame, group, kind, pass_features);
        CAIRN_TRY(call);
        MeshCall* last = calls.empty() ? nullptr : &calls.back();
        if (last != nullptr && call->features.has(with_depth_only) && !call->shader_image_count &&
            call->pipeline == last->pipeline && call->features == last->features &&
            call->first_command == last->first_command + last->command_count) {
            last->command_count += call->command_count;
        } else {
            calls.push_back(*call);
        }
    }
    return calls;
}

void bind_meshes(const ViewFrame& frame, SDL_GPURenderPass* pass, const glm::mat4& scene_to_clip,
                 SDL_GPUBuffer* entries) {
    const Vec3& eye = frame.scene.view.position;
    const ViewUniforms view{scene_to_clip,
                            eye,
                            static_cast<float>(frame.clock.seconds),
                            float_residual(eye),
                            static_cast<float>(frame.clock.previous_seconds),
                            frame.clock.number};
    SDL_PushGPUVertexUniformData(frame.commands, 0, &view, sizeof view);
    const std::array buffers = frame.meshes.vertex_stage_buffers();
    SDL_BindGPUVertexStorageBuffers(pass, 0, buffers.data(), buffers.size());
    SDL_BindGPUFragmentStorageBuffers(pass, 0, buffers.data(), 1);
    frame.meshes.geometry.bind(pass);
    const SDL_GPUBufferBinding instances{entries};
    SDL_BindGPUVertexBuffers(pass, 2, &instances, 1);
}

void bind_mesh_call(const ViewFrame& frame, SDL_GPURenderPass* pass, const MeshCall& call) {
    SDL_BindGPUGraphicsPipeline(pass, call.pipeline);
    SDL_PushGPUVertexUniformData(frame.commands, 1, &call.features, sizeof call.features);
    gpu::push_fragment_uniforms(frame.commands, 1, call.features);
    SDL_BindGPUFragmentSamplers(pass, 0, call.textures.data(), call.textures.size());
    if (call.shader_image_count) {
        std::array<SDL_GPUTextureSamplerBinding, Shader::max_images> images{};
        images.fill(frame.context.binding_2d(nullptr));
        std::copy_n(call.textures.rbegin(), *call.shader_image_count, images.begin());
        SDL_BindGPUVertexSamplers(pass, 0, images.data(), images.size());
    }
}

void draw_list(const ViewFrame& frame, SDL_GPURenderPass* pass, const glm::mat4& scene_to_clip,
               std::span<const MeshCall> calls, const DrawList& list, std::size_t view) {
    bind_meshes(frame, pass, scene_to_clip, list.entries.buffer());
    for (const MeshCall& call : calls) {
        bind_mesh_call(frame, pass, call);
        const std::size_t first = view * frame.meshes.layout.commands.size() + call.first_command;
        SDL_DrawGPUIndexedPrimitivesIndirect(pass, list.draws.buffer(),
                                             first * sizeof(SDL_GPUIndexedIndirectDrawCommand), call.command_count);
        ++frame.context.counts.draw_calls;
    }
}

} // namespace cairn
