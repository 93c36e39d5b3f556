#include "quad_drawer.hpp"

#include <ranges>

namespace cairn {

SDL_GPUVertexInputState QuadDrawer::vertex_input() {
    static constexpr SDL_GPUVertexBufferDescription buffer{0, sizeof(Quad), SDL_GPU_VERTEXINPUTRATE_INSTANCE};
    static constexpr std::array<SDL_GPUVertexAttribute, 6> attributes{{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, centre)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(Quad, direction)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, radius)},
        {3, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, color)},
        {4, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, source)},
        {5, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, clip)},
    }};
    return {&buffer, 1, attributes.data(), attributes.size()};
}

Status QuadDrawer::upload(SDL_GPUCommandBuffer* commands, RenderContext& context,
                          std::span<const ui::DrawItem> draw_list, glm::ivec2 size) {
    const std::span<const Quad> built = quads.build(draw_list, size);
    images_.clear();
    if (built.empty()) {
        return {};
    }
    for (const InterfaceQuads::Batch& batch : quads.batches()) {
        Result<GpuTexture> copy =
            batch.image != nullptr ? context.assets.texture(*batch.image, TextureKind::srgb) : GpuTexture();
        CAIRN_TRY(copy);
        images_.push_back(*copy);
    }
    CAIRN_TRY(upload_atlas(context.device));
    return buffer_.write(context.device, commands, std::as_bytes(built));
}

void QuadDrawer::draw(SDL_GPURenderPass* pass, RenderContext& context, std::size_t first_item,
                      std::size_t end_item) const {
    const std::uint32_t end = quads.first_quad_of(end_item);
    const std::span<const InterfaceQuads::Batch> batches = quads.batches();
    for (std::uint32_t first = quads.first_quad_of(first_item); first < end;) {
        const auto batch = std::ranges::upper_bound(batches, first, {}, &InterfaceQuads::Batch::end);
        const std::uint32_t count = std::min(batch->end, end) - first;
        const SDL_GPUBufferBinding instances{buffer_.buffer(), static_cast<Uint32>(first * sizeof(Quad))};
        const std::array textures{context.binding_unfiltered(atlas_.get()),
                                  context.binding_2d(images_[batch - batches.begin()].texture)};
        SDL_BindGPUVertexBuffers(pass, 0, &instances, 1);
        SDL_BindGPUFragmentSamplers(pass, 0, textures.data(), textures.size());
        SDL_DrawGPUPrimitives(pass, 4, count, 0, 0);
        first += count;
        ++context.counts.draw_calls;
        context.counts.triangles += 2 * std::int64_t{count};
    }
}

Status QuadDrawer::upload_atlas(SDL_GPUDevice* device) {
    const GlyphAtlas& atlas = quads.atlas();
    if (atlas.side() != atlas_side_) {
        const gpu::TextureOptions options{glm::ivec2(atlas.side()), SDL_GPU_TEXTUREFORMAT_R8_UNORM};
        CAIRN_TRY(gpu::assign(atlas_, gpu::make_texture(device, options)));
        atlas_side_ = atlas.side();
    }
    if (atlas.version() != atlas_version_ && !atlas.used_texels().empty()) {
        const glm::ivec2 size(atlas.side(), atlas.used_texels().size() / atlas.side());
        CAIRN_TRY(gpu::upload_texels(device, atlas_.get(), std::array{gpu::TexelRegion{size, atlas.used_texels()}},
                                     gpu::Mipmaps::none));
        atlas_version_ = atlas.version();
    }
    return {};
}

} // namespace cairn
