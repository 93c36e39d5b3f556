#pragma once

#include "interface_cache.hpp"

namespace cairn {

/// Draws the world's interface and the overlay's text over the finished picture. It takes one draw call, and one more
/// at each change of image. A large one goes through an `InterfaceCache`.
class InterfacePass {
public:
    Status create(SDL_GPUDevice* device);

    Status draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture,
                RenderContext& context);
    /// Call it when the context is replaced, since images then get other versions.
    void forget() { cache_.forget(); }

private:
    Status draw_items(SDL_GPUCommandBuffer* commands, const Picture& picture, RenderContext& context);

    gpu::Pipeline pipeline_;
    ui::OverlayPainter overlay_;
    QuadDrawer drawer_;
    InterfaceCache cache_;
    /// Empty between frames, so that no image is retained.
    std::vector<ui::DrawItem> draw_list_;
};

} // namespace cairn
