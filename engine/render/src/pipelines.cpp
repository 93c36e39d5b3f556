#include "pipelines.hpp"

#include "batches.hpp"

namespace cairn {
namespace {

constexpr Uint32 per_vertex = 0;
constexpr Uint32 per_instance = 1;
constexpr auto float2 = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2;
constexpr auto float3 = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3;
constexpr auto float4 = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4;

constexpr std::array<SDL_GPUVertexBufferDescription, 2> vertex_buffers{{
    {per_vertex, sizeof(Vertex), SDL_GPU_VERTEXINPUTRATE_VERTEX},
    {per_instance, sizeof(Instance), SDL_GPU_VERTEXINPUTRATE_INSTANCE},
}};

using Attributes = std::vector<SDL_GPUVertexAttribute>;

Attributes placement_attributes() {
    return {
        {0, per_vertex, float3, offsetof(Vertex, position)},
        {1, per_instance, float4, offsetof(Instance, rows)},
        {2, per_instance, float4, offsetof(Instance, rows) + sizeof(glm::vec4)},
        {3, per_instance, float4, offsetof(Instance, rows) + 2 * sizeof(glm::vec4)},
    };
}

Attributes surface_attributes(unsigned features) {
    Attributes attributes = placement_attributes();
    attributes.emplace_back(4, per_vertex, float3, offsetof(Vertex, normal));
    attributes.emplace_back(5, per_instance, float4, offsetof(Instance, color));
    if ((features & feature::textured) != 0) {
        attributes.emplace_back(6, per_vertex, float2, offsetof(Vertex, uv));
        attributes.emplace_back(7, per_instance, float2, offsetof(Instance, uv_scale));
    }
    if ((features & feature::full_material) != 0) {
        attributes.emplace_back(8, per_instance, float3, offsetof(Instance, emissive));
        attributes.emplace_back(9, per_instance, float4, offsetof(Instance, finish));
    }
    return attributes;
}

/// Completes `info` with the shaders called `name`, and with what all mesh pipelines share.
Result<gpu::Pipeline> make_mesh_pipeline(SDL_GPUDevice* device, std::string_view name, gpu::ShaderSlots fragment_slots,
                                         const Attributes& attributes, SDL_GPUGraphicsPipelineCreateInfo info) {
    Result<gpu::Shader> vertex = gpu::make_shader(device, fmt("{}.vert", name), {.uniform_buffers = 1});
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment = gpu::make_shader(device, fmt("{}.frag", name), fragment_slots);
    CAIRN_TRY(fragment);

    info.vertex_shader = vertex->get();
    info.fragment_shader = fragment->get();
    info.vertex_input_state = {vertex_buffers.data(), vertex_buffers.size(), attributes.data(),
                               static_cast<Uint32>(attributes.size())};
    info.primitive_type = SDL_GPU_PRIMITIVETYPE_TRIANGLELIST;
    info.rasterizer_state.cull_mode = SDL_GPU_CULLMODE_BACK;
    info.rasterizer_state.front_face = SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE;
    info.depth_stencil_state = {
        .compare_op = SDL_GPU_COMPAREOP_GREATER_OR_EQUAL,
        .enable_depth_test = true,
        .enable_depth_write = true,
    };
    info.target_info.has_depth_stencil_target = true;
    return gpu::make_pipeline(device, info);
}

Result<gpu::Pipeline> make_surface_pipeline(SDL_GPUDevice* device, const PictureFormat& format, unsigned features) {
    const auto one_if = [&](unsigned bit) { return (features & bit) != 0 ? 1U : 0U; };
    const gpu::ShaderSlots slots{
        .samplers = one_if(feature::full_lighting) + one_if(feature::textured),
        .storage_buffers = one_if(feature::full_lighting),
        .uniform_buffers = 1 + one_if(feature::full_material),
    };
    const SDL_GPUColorTargetDescription color{.format = PictureFormat::color};
    const SDL_GPUGraphicsPipelineCreateInfo info{
        .rasterizer_state = {.enable_depth_clip = true},
        .multisample_state = {.sample_count = format.samples},
        .target_info = {.color_target_descriptions = &color,
                        .num_color_targets = 1,
                        .depth_stencil_format = format.depth},
    };
    return make_mesh_pipeline(device, fmt("surface{}", features), slots, surface_attributes(features), info);
}

Result<gpu::Pipeline> make_shadow_pipeline(SDL_GPUDevice* device) {
    const SDL_GPURasterizerState rasterizer{
        // Away from the sun, by as much as a surface's depth changes across the filter's reach.
        .depth_bias_constant_factor = -2,
        .depth_bias_slope_factor = -2,
        .enable_depth_bias = true,
        // A caster between the sun and a cascade's cube is flattened onto the cube, not cut off.
        .enable_depth_clip = false,
    };
    return make_mesh_pipeline(device, "shadow", {}, placement_attributes(),
                              {.rasterizer_state = rasterizer, .target_info = {.depth_stencil_format = shadow_format}});
}

} // namespace

Result<MeshPipelines> make_mesh_pipelines(SDL_GPUDevice* device, const PictureFormat& format) {
    MeshPipelines pipelines;
    for (unsigned features = 0; features < feature::combinations; ++features) {
        CAIRN_TRY(gpu::keep(pipelines.surface[features], make_surface_pipeline(device, format, features)));
    }
    CAIRN_TRY(gpu::keep(pipelines.shadow, make_shadow_pipeline(device)));
    return pipelines;
}

} // namespace cairn
