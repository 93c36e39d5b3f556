#include "interface_pass.hpp"

#include <cmath>

namespace cairn {

Status InterfacePass::create(SDL_GPUDevice* device) {
    return gpu::assign(
        pipeline_, make_overlay_pipeline(device, {"interface.vert", "interface.frag", 2, QuadDrawer::vertex_input()}));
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
    CAIRN_TRY(drawer_.upload(commands, context, draw_list_, picture.size));
    // Fewer are drawn about as quickly as a copy of them.
    constexpr std::size_t fewest_cached = 512;
    const auto draw_quads = [&](SDL_GPURenderPass* pass) {
        const glm::vec2 picture_size(picture.size);
        SDL_BindGPUGraphicsPipeline(pass, pipeline_.get());
        SDL_PushGPUVertexUniformData(commands, 0, &picture_size, sizeof picture_size);
        drawer_.draw(pass, context, 0, draw_list_.size());
    };
    if (drawer_.quads.all().size() >= fewest_cached) {
        return cache_.draw(commands, picture, context, drawer_, std::cref(draw_quads));
    }
    if (!drawer_.quads.all().empty()) {
        SDL_GPURenderPass* pass = begin_overlay_pass(commands, picture);
        draw_quads(pass);
        SDL_EndGPURenderPass(pass);
    }
    return {};
}

} // namespace cairn
