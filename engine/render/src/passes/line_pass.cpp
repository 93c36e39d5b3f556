#include "line_pass.hpp"

#include "gpu/picture.hpp"

#include <cairn/visuals/debug_lines.hpp>

namespace cairn {
namespace {

/// Clips a line to a volume, in doubles: in floats, a line with one distant end would lose precision at the near end.
std::optional<std::array<Vec3, 2>> clip(std::span<const Plane> volume, std::array<Vec3, 2> ends) {
    for (const Plane& plane : volume) {
        const double first = glm::dot(Vec3(plane.normal), ends[0]) + plane.offset;
        const double second = glm::dot(Vec3(plane.normal), ends[1]) + plane.offset;
        if (first < 0 && second < 0) {
            return std::nullopt;
        }
        if (first < 0 || second < 0) {
            ends[first < 0 ? 0 : 1] = glm::mix(ends[0], ends[1], first / (first - second));
        }
    }
    return ends;
}

} // namespace

Status LinePass::create() {
    Result<gpu::Shader> vertex = gpu::make_shader(context_.device, "line.vert", {});
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment = gpu::make_shader(context_.device, "line.frag", {.uniform_buffers = 2});
    CAIRN_TRY(fragment);
    const SDL_GPUVertexBufferDescription buffer{0, sizeof(LineVertex), SDL_GPU_VERTEXINPUTRATE_VERTEX};
    const std::array<SDL_GPUVertexAttribute, 2> attributes{{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(LineVertex, clip_position)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(LineVertex, color)},
    }};
    SDL_GPUColorTargetDescription color{SceneFormat::hdr_color, gpu::premultiplied_blend};
    const SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = vertex->get(),
        .fragment_shader = fragment->get(),
        .vertex_input_state = {&buffer, 1, attributes.data(), attributes.size()},
        .primitive_type = SDL_GPU_PRIMITIVETYPE_LINELIST,
        .rasterizer_state = {.enable_depth_clip = true},
        .multisample_state = {.sample_count = context_.format.samples},
        .depth_stencil_state = {.compare_op = SDL_GPU_COMPAREOP_GREATER_OR_EQUAL, .enable_depth_test = true},
        .target_info = {&color, 1, context_.format.depth, /*has_depth_stencil_target=*/true},
    };
    CAIRN_TRY(gpu::assign(pipelines_[0], gpu::make_pipeline(context_.device, info)));
    color.format = Picture::format;
    return gpu::assign(pipelines_[1], gpu::make_pipeline(context_.device, info));
}

Status LinePass::upload(SDL_GPUCommandBuffer* commands, const World& world, const Scene& scene) {
    vertices_.clear();
    const Frustum& frustum = scene.frustum;
    const std::array<Plane, 6> in_view = planes_of(frustum);
    const glm::mat4 to_clip = scene_to_clip(frustum);
    const Vec3& eye = scene.view->position;
    for (const DebugLine& line : debug_lines(world)) {
        const auto ends = line.last_tick >= world.tick ? clip(in_view, {line.from - eye, line.to - eye}) : std::nullopt;
        for (std::size_t end = 0; ends && end < 2; ++end) {
            // The line is moved two pixels towards the camera, so that a surface that it lies on does not hide it.
            const Vec3 point = (*ends)[end];
            const double lift = 4 * frustum.half_size_at(glm::dot(point, frustum.forward())).y / scene.size.y;
            const Vec3 away = frustum.orthographic() ? frustum.forward() : glm::normalize(point);
            glm::vec4 position = to_clip * glm::vec4(point - away * lift, 1);
            position.z = line.on_top ? position.w * 0.9999F : std::min(position.z, position.w);
            vertices_.emplace_back(position, rgba_of(line.color));
        }
    }
    return vertices_.empty() ? Status() : buffer_.write(context_.device, commands, std::as_bytes(std::span(vertices_)));
}

void LinePass::draw(const gpu::PassEncoder& encoder, bool inline_tonemap) {
    if (vertices_.empty()) {
        return;
    }
    const SDL_GPUBufferBinding binding{buffer_.buffer()};
    gpu::push_fragment_uniforms(encoder.commands, 1, std::uint32_t{inline_tonemap});
    SDL_BindGPUGraphicsPipeline(encoder.pass, pipelines_[inline_tonemap ? 1 : 0].get());
    SDL_BindGPUVertexBuffers(encoder.pass, 0, &binding, 1);
    SDL_DrawGPUPrimitives(encoder.pass, vertices_.size(), 1, 0, 0);
    ++context_.counts.draw_calls;
}

} // namespace cairn
