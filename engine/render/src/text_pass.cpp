#include "text_pass.hpp"

#include "files.hpp"

#include <cairn/world/native_part.hpp>

#include <cmath>

namespace cairn {
namespace {

Result<gpu::Pipeline> make_text_pipeline(SDL_GPUDevice* device) {
    Result<gpu::Shader> vertex = gpu::make_shader(device, "text.vert", {.uniform_buffers = 1});
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment = gpu::make_shader(device, "text.frag", {.samplers = 1});
    CAIRN_TRY(fragment);

    const SDL_GPUVertexBufferDescription buffer{0, sizeof(Quad), SDL_GPU_VERTEXINPUTRATE_INSTANCE};
    const std::array<SDL_GPUVertexAttribute, 3> attributes{{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, origin)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(Quad, color)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(Quad, texel)},
    }};
    const SDL_GPUColorTargetDescription color{Picture::format, gpu::blend_over};
    const SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = vertex->get(),
        .fragment_shader = fragment->get(),
        .vertex_input_state = {&buffer, 1, attributes.data(), attributes.size()},
        .primitive_type = SDL_GPU_PRIMITIVETYPE_TRIANGLESTRIP,
        .rasterizer_state = {.enable_depth_clip = true},
        .target_info = {.color_target_descriptions = &color, .num_color_targets = 1},
    };
    return gpu::make_pipeline(device, info);
}

} // namespace

Status TextPass::create(SDL_GPUDevice* device) {
    device_ = device;
    Result<Font> font = Font::open(contents_of(render_files(), "font.ttf"));
    CAIRN_TRY(font);
    quads_.emplace(std::move(*font));
    CAIRN_TRY(gpu::keep(pipeline_, make_text_pipeline(device)));
    return gpu::keep(sampler_, gpu::make_sampler(device, {}));
}

Status TextPass::draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture,
                      FrameCounts& counts) {
    if (!std::isfinite(request.text_scale) || request.text_scale <= 0) {
        return fail("the scale of text must be above zero, not {}", request.text_scale);
    }
    gather_texts(request);
    const std::span<const Quad> quads = quads_->build(texts_, picture.size, request.text_scale);
    if (quads.empty()) {
        return {};
    }
    CAIRN_TRY(upload_atlas(quads_->atlas()));
    CAIRN_TRY(quad_buffer_.write(device_, commands, std::as_bytes(quads)));

    const glm::vec2 picture_size(picture.size);
    const SDL_GPUBufferBinding instances{quad_buffer_.buffer()};
    const SDL_GPUTextureSamplerBinding glyphs{atlas_.get(), sampler_.get()};
    SDL_GPURenderPass* pass = begin_overlay_pass(commands, picture);
    SDL_BindGPUGraphicsPipeline(pass, pipeline_.get());
    SDL_PushGPUVertexUniformData(commands, 0, &picture_size, sizeof picture_size);
    SDL_BindGPUVertexBuffers(pass, 0, &instances, 1);
    SDL_BindGPUFragmentSamplers(pass, 0, &glyphs, 1);
    SDL_DrawGPUPrimitives(pass, 4, quads.size(), 0, 0);
    SDL_EndGPURenderPass(pass);

    ++counts.draw_calls;
    counts.triangles += 2 * std::ssize(quads);
    return {};
}

void TextPass::gather_texts(const FrameRequest& request) {
    texts_.clear();
    if (const World* world = request.world) {
        store_of<Text>(*world).each([&](Entity entity, const Text& text) {
            if (world->hierarchy.shown(entity)) {
                texts_.push_back(&text);
            }
        });
    }
    for (const Text& text : request.overlay) {
        texts_.push_back(&text);
    }
}

Status TextPass::upload_atlas(const GlyphAtlas& atlas) {
    if (atlas.side() != atlas_side_) {
        const gpu::TextureOptions options{glm::ivec2(atlas.side()), SDL_GPU_TEXTUREFORMAT_R8_UNORM};
        CAIRN_TRY(gpu::keep(atlas_, gpu::make_texture(device_, options)));
        atlas_side_ = atlas.side();
    }
    if (atlas.version() != atlas_version_ && !atlas.used_texels().empty()) {
        const glm::ivec2 size(atlas.side(), atlas.used_texels().size() / atlas.side());
        CAIRN_TRY(gpu::upload_texels(device_, atlas_.get(), std::array{gpu::Texels{size, atlas.used_texels()}},
                                     gpu::Mipmaps::none));
        atlas_version_ = atlas.version();
    }
    return {};
}

} // namespace cairn
