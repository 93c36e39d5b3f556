#include "overlay_pass.hpp"

#include <algorithm>

namespace cairn {
namespace {

Result<gpu::Pipeline> make_mesh_pipeline(SDL_GPUDevice* device) {
    const SDL_GPUVertexBufferDescription buffer{0, sizeof(OverlayVertex), SDL_GPU_VERTEXINPUTRATE_VERTEX};
    const std::array<SDL_GPUVertexAttribute, 3> attributes{{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(OverlayVertex, x)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(OverlayVertex, u)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM, offsetof(OverlayVertex, color)},
    }};
    return make_overlay_pipeline(device, {"overlay.vert",
                                          "overlay.frag",
                                          1,
                                          {&buffer, 1, attributes.data(), attributes.size()},
                                          SDL_GPU_PRIMITIVETYPE_TRIANGLELIST});
}

} // namespace

Status OverlayPass::gather(std::span<const OverlayMesh> meshes, glm::ivec2 picture_size, RenderContext& context) {
    vertices_.clear();
    indices_.clear();
    calls_.clear();
    std::span<const OverlayVertex> copied;
    for (const OverlayMesh& mesh : meshes) {
        const glm::ivec2 from = glm::clamp(mesh.clip_from, glm::ivec2(0), picture_size);
        const glm::ivec2 size = glm::clamp(mesh.clip_to, from, picture_size) - from;
        if (mesh.indices.empty() || size.x == 0 || size.y == 0) {
            continue;
        }
        if (const std::uint16_t last = std::ranges::max(mesh.indices); last >= mesh.vertices.size()) {
            return fail("an overlay mesh has the index {}, but only {} vertices", last, mesh.vertices.size());
        }
        if (mesh.vertices.data() != copied.data() || mesh.vertices.size() != copied.size()) {
            copied = mesh.vertices;
            vertices_.append_range(copied);
        }
        Result<GpuTexture> image = mesh.image ? context.assets.texture(mesh.image, TextureKind::linear) : GpuTexture();
        CAIRN_TRY(image);
        calls_.push_back({
            .clip = {from.x, from.y, size.x, size.y},
            .image = image->texture,
            .first_index = static_cast<std::uint32_t>(indices_.size()),
            .index_count = static_cast<std::uint32_t>(mesh.indices.size()),
            .first_vertex = static_cast<std::int32_t>(vertices_.size() - copied.size()),
        });
        indices_.append_range(mesh.indices);
    }
    return {};
}

Status OverlayPass::draw(SDL_GPUCommandBuffer* commands, std::span<const OverlayMesh> meshes, const Picture& picture,
                         RenderContext& context) {
    CAIRN_TRY(gather(meshes, picture.size, context));
    if (calls_.empty()) {
        return {};
    }
    if (!pipeline_) {
        CAIRN_TRY(gpu::assign(pipeline_, make_mesh_pipeline(context.device)));
    }
    CAIRN_TRY(vertex_buffer_.write(context.device, commands, std::as_bytes(std::span(vertices_))));
    CAIRN_TRY(index_buffer_.write(context.device, commands, std::as_bytes(std::span(indices_))));

    const glm::vec2 picture_size(picture.size);
    const SDL_GPUBufferBinding vertices{vertex_buffer_.buffer()};
    const SDL_GPUBufferBinding indices{index_buffer_.buffer()};
    SDL_GPURenderPass* pass = begin_overlay_pass(commands, picture);
    SDL_BindGPUGraphicsPipeline(pass, pipeline_.get());
    SDL_PushGPUVertexUniformData(commands, 0, &picture_size, sizeof picture_size);
    SDL_BindGPUVertexBuffers(pass, 0, &vertices, 1);
    SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_16BIT);
    for (const Call& call : calls_) {
        const SDL_GPUTextureSamplerBinding image = context.binding_2d(call.image);
        SDL_SetGPUScissor(pass, &call.clip);
        SDL_BindGPUFragmentSamplers(pass, 0, &image, 1);
        SDL_DrawGPUIndexedPrimitives(pass, call.index_count, 1, call.first_index, call.first_vertex, 0);
        ++context.counts.draw_calls;
        context.counts.triangles += call.index_count / 3;
    }
    SDL_EndGPURenderPass(pass);
    return {};
}

} // namespace cairn
