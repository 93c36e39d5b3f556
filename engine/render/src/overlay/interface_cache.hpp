#pragma once

#include "gpu/picture.hpp"
#include "quad_drawer.hpp"

namespace cairn {

/// Holds the drawn interface in a texture, so that a frame draws again only the part that has changed. The picture is
/// cut into tiles, each with a hash of the quads that touch it.
class InterfaceCache {
public:
    /// Brings the texture up to date with the drawer's quads, and blends it over the picture. `draw_quads` must draw
    /// them all in the pass that it is given.
    Status draw(SDL_GPUCommandBuffer* commands, const Picture& picture, RenderContext& context,
                const QuadDrawer& drawer, const std::function<void(SDL_GPURenderPass*)>& draw_quads);
    /// The next `draw` starts from nothing.
    void forget() { drawn_tiles_.clear(); }

private:
    Status create(SDL_GPUDevice* device, glm::ivec2 size);
    void hash_tiles(const QuadDrawer& drawer);
    /// Fills `rects_` with the bounds of the changed tiles, which may be empty, and then each row's runs of used ones.
    void list_rects();
    void draw_rects(SDL_GPUCommandBuffer* commands, SDL_GPURenderPass* pass, RenderContext& context,
                    std::uint32_t first, std::uint32_t count) const;

    gpu::Pipeline clearing_;
    gpu::Pipeline blending_;
    /// With premultiplied alpha. Only its used tiles are defined.
    Picture layer_;
    glm::ivec2 tile_counts_{0};
    /// By rows: 0 for a tile that no quad touches. The second is as the texture was last drawn.
    std::vector<std::uint64_t> tiles_;
    std::vector<std::uint64_t> drawn_tiles_;
    /// Each as two corners, in pixels.
    std::vector<glm::vec4> rects_;
    gpu::StreamBuffer rect_buffer_{SDL_GPU_BUFFERUSAGE_VERTEX};
};

} // namespace cairn
