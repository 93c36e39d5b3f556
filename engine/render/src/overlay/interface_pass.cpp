#include "interface_pass.hpp"

#include <cmath>
#include <ranges>

namespace cairn {

Status InterfacePass::create(SDL_GPUDevice* device) {
    const SDL_GPUVertexBufferDescription buffer{0, sizeof(Quad), SDL_GPU_VERTEXINPUTRATE_INSTANCE};
    const std::array<SDL_GPUVertexAttribute, 6> attributes{{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, centre)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, offsetof(Quad, direction)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, radius)},
        {3, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, color)},
        {4, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, source)},
        {5, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, clip)},
    }};
    const SDL_GPUVertexInputState input{&buffer, 1, attributes.data(), attributes.size()};
    return gpu::assign(pipeline_,
                       make_overlay_pipeline(device, "interface", 2, input, SDL_GPU_PRIMITIVETYPE_TRIANGLESTRIP));
}

Status InterfacePass::draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture,
                           RenderContext& context) {
    if (!std::isfinite(request.text_scale) || request.text_scale <= 0) {
        return fail("the scale of text must be above zero, not {}", request.text_scale);
    }
    if (request.world != nullptr) {
        ui::paint(*request.world, picture.size, draw_list_);
    }
    overlay_.paint(request.overlay, picture.size, request.text_scale, draw_list_);
    Status drawn = draw_items(commands, picture, context);
    draw_list_.clear();
    return drawn;
}

Status InterfacePass::draw_items(SDL_GPUCommandBuffer* commands, const Picture& picture, RenderContext& context) {
    const std::span<const Quad> quads = quads_.build(draw_list_, picture.size);
    if (quads.empty()) {
        return {};
    }
    images_.clear();
    for (const InterfaceQuads::Batch& batch : quads_.batches()) {
        Result<GpuTexture> copy =
            batch.image != nullptr ? context.assets.texture(*batch.image, TextureKind::srgb) : GpuTexture();
        CAIRN_TRY(copy);
        images_.push_back(copy->texture);
    }
    CAIRN_TRY(upload_atlas(context.device, quads_.atlas()));
    CAIRN_TRY(quad_buffer_.write(context.device, commands, std::as_bytes(quads)));

    const glm::vec2 picture_size(picture.size);
    SDL_GPURenderPass* pass = begin_overlay_pass(commands, picture);
    SDL_BindGPUGraphicsPipeline(pass, pipeline_.get());
    SDL_PushGPUVertexUniformData(commands, 0, &picture_size, sizeof picture_size);
    std::uint32_t first = 0;
    for (const auto& [batch, image] : std::views::zip(quads_.batches(), images_)) {
        const SDL_GPUBufferBinding instances{quad_buffer_.buffer(), static_cast<Uint32>(first * sizeof(Quad))};
        const std::array textures{context.binding_unfiltered(atlas_.get()), context.binding_2d(image)};
        SDL_BindGPUVertexBuffers(pass, 0, &instances, 1);
        SDL_BindGPUFragmentSamplers(pass, 0, textures.data(), textures.size());
        SDL_DrawGPUPrimitives(pass, 4, batch.end - first, 0, 0);
        first = batch.end;
        ++context.counts.draw_calls;
    }
    SDL_EndGPURenderPass(pass);
    context.counts.triangles += 2 * std::ssize(quads);
    return {};
}

Status InterfacePass::upload_atlas(SDL_GPUDevice* device, const GlyphAtlas& atlas) {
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
