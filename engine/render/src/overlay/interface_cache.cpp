#include "interface_cache.hpp"

#include <cairn/core/hash.hpp>

#include <ranges>

namespace cairn {
namespace {

/// In pixels.
constexpr int tile_side = 32;

/// The first and the last tile that a quad may colour, with the margin that quad_corner.glsl gives it.
std::pair<glm::ivec2, glm::ivec2> tiles_under(const Quad& quad) {
    const glm::vec2 half = quad.half_size + quad.blur + 1.0F;
    const glm::vec2 along = glm::abs(quad.direction);
    const glm::vec2 reach(glm::dot(half, along), half.x * along.y + half.y * along.x);
    const auto tile_at = [&](glm::vec2 pixel) {
        const glm::vec2 within(std::fmin(std::fmax(pixel.x, quad.clip.x), quad.clip.z),
                               std::fmin(std::fmax(pixel.y, quad.clip.y), quad.clip.w));
        return glm::ivec2(within) / tile_side;
    };
    return {tile_at(quad.centre - reach), tile_at(quad.centre + reach)};
}

/// It depends on the order, and is never 0.
std::uint64_t chained(std::uint64_t hash, std::uint64_t next) {
    return (std::rotl(hash, 29) + next) * 0x9e3779b97f4a7c15 | 1;
}

} // namespace

Status InterfaceCache::create(SDL_GPUDevice* device, glm::ivec2 size) {
    if (!blending_) {
        static constexpr SDL_GPUVertexBufferDescription buffer{0, sizeof(glm::vec4), SDL_GPU_VERTEXINPUTRATE_INSTANCE};
        static constexpr SDL_GPUVertexAttribute corners{0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4};
        OverlayPipelineOptions options{"interface_cache.vert", "interface_clear.frag", 0, {&buffer, 1, &corners, 1}};
        options.blend = {};
        CAIRN_TRY(gpu::assign(clearing_, make_overlay_pipeline(device, options)));
        CAIRN_TRY(gpu::assign(blending_, make_overlay_pipeline(device, {options.vertex_shader, "interface_cache.frag",
                                                                        1, options.input})));
    }
    if (layer_.size != size) {
        CAIRN_TRY(gpu::assign(layer_, make_picture(device, size)));
        tile_counts_ = size / tile_side + 1;
        forget();
    }
    return {};
}

void InterfaceCache::hash_tiles(const QuadDrawer& drawer) {
    tiles_.assign(static_cast<std::size_t>(tile_counts_.x) * tile_counts_.y, 0);
    drawn_tiles_.resize(tiles_.size());
    const std::span<const Quad> quads = drawer.quads.all();
    for (std::size_t index = 0; const auto& [batch, image] : std::views::zip(drawer.quads.batches(), drawer.images())) {
        for (; index < batch.end; ++index) {
            const Quad& quad = quads[index];
            const auto fill = static_cast<Quad::Fill>(quad.fill);
            const std::uint64_t source = fill == Quad::Fill::color   ? 0
                                         : fill == Quad::Fill::image ? image.version
                                                                     : drawer.quads.atlas().resets();
            const std::uint64_t hash = chained(hash_bytes({reinterpret_cast<const char*>(&quad), sizeof quad}), source);
            const auto [first, last] = tiles_under(quad);
            for (int y = first.y; y <= last.y; ++y) {
                for (int x = first.x; x <= last.x; ++x) {
                    std::uint64_t& tile = tiles_[y * tile_counts_.x + x];
                    tile = chained(tile, hash);
                }
            }
        }
    }
}

void InterfaceCache::list_rects() {
    rects_.assign(1, {layer_.size, 0, 0});
    for (int y = 0; y < tile_counts_.y; ++y) {
        for (int x = 0; x < tile_counts_.x; ++x) {
            const int index = y * tile_counts_.x + x;
            if (tiles_[index] == 0) {
                continue;
            }
            const glm::vec2 from = glm::ivec2(x, y) * tile_side;
            const glm::vec2 to = glm::min(glm::ivec2(x + 1, y + 1) * tile_side, layer_.size);
            if (x > 0 && tiles_[index - 1] != 0) {
                rects_.back().z = to.x;
            } else {
                rects_.emplace_back(from, to);
            }
            if (glm::vec4& changed = rects_.front(); tiles_[index] != drawn_tiles_[index]) {
                changed = {glm::min(from, {changed.x, changed.y}), glm::max(to, {changed.z, changed.w})};
            }
        }
    }
}

void InterfaceCache::draw_rects(SDL_GPUCommandBuffer* commands, SDL_GPURenderPass* pass, RenderContext& context,
                                std::uint32_t first, std::uint32_t count) const {
    const glm::vec2 picture_size(layer_.size);
    const SDL_GPUBufferBinding instances{rect_buffer_.buffer(), static_cast<Uint32>(first * sizeof(glm::vec4))};
    SDL_PushGPUVertexUniformData(commands, 0, &picture_size, sizeof picture_size);
    SDL_BindGPUVertexBuffers(pass, 0, &instances, 1);
    SDL_DrawGPUPrimitives(pass, 4, count, 0, 0);
    ++context.counts.draw_calls;
    context.counts.triangles += 2 * std::int64_t{count};
}

Status InterfaceCache::draw(SDL_GPUCommandBuffer* commands, const Picture& picture, RenderContext& context,
                            const QuadDrawer& drawer, const std::function<void(SDL_GPURenderPass*)>& draw_quads) {
    CAIRN_TRY(create(context.device, picture.size));
    hash_tiles(drawer);
    list_rects();
    CAIRN_TRY(rect_buffer_.write(context.device, commands, std::as_bytes(std::span(rects_))));
    std::swap(tiles_, drawn_tiles_);

    if (const glm::ivec4 changed(rects_.front()); changed.z > changed.x && changed.w > changed.y) {
        SDL_GPURenderPass* pass = begin_overlay_pass(commands, layer_);
        const SDL_Rect scissor{changed.x, changed.y, changed.z - changed.x, changed.w - changed.y};
        SDL_SetGPUScissor(pass, &scissor);
        SDL_BindGPUGraphicsPipeline(pass, clearing_.get());
        draw_rects(commands, pass, context, 0, 1);
        draw_quads(pass);
        SDL_EndGPURenderPass(pass);
    }
    SDL_GPURenderPass* pass = begin_overlay_pass(commands, picture);
    SDL_BindGPUGraphicsPipeline(pass, blending_.get());
    const SDL_GPUTextureSamplerBinding layer = context.binding_unfiltered(layer_.color.get());
    SDL_BindGPUFragmentSamplers(pass, 0, &layer, 1);
    draw_rects(commands, pass, context, 1, rects_.size() - 1);
    SDL_EndGPURenderPass(pass);
    return {};
}

} // namespace cairn
