#include "scene_pass.hpp"

#include <utility>

namespace cairn {
namespace {

/// Depth is cleared to 0, the far end.
SDL_GPUDepthStencilTargetInfo cleared_depth(SDL_GPUTexture* texture, SDL_GPUStoreOp store) {
    return {
        .texture = texture,
        .clear_depth = 0,
        .load_op = SDL_GPU_LOADOP_CLEAR,
        .store_op = store,
        .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
        .stencil_store_op = SDL_GPU_STOREOP_DONT_CARE,
    };
}

/// Viewports that share an edge share it to the pixel.
SDL_Rect pixels_of(const Viewport& viewport, glm::ivec2 picture_size) {
    const Vec2 corner(viewport.x, viewport.y);
    const glm::ivec2 from = glm::round(corner * Vec2(picture_size));
    const glm::ivec2 to =
        glm::round(glm::min(corner + Vec2(viewport.width, viewport.height), 1.0) * Vec2(picture_size));
    return {from.x, from.y, to.x - from.x, to.y - from.y};
}

} // namespace

Status ScenePass::create() {
    CAIRN_TRY(meshes_.create());
    CAIRN_TRY(sky_.create());
    CAIRN_TRY(decal_images_.create());
    CAIRN_TRY(particles_.create());
    CAIRN_TRY(lines_.create());
    return effects_.create();
}

Status ScenePass::draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture) {
    if (request.world == nullptr) {
        clear_picture(commands, picture, Environment().background);
        return {};
    }
    World& world = *request.world;
    rewind_ = (1 - request.blend) * world.dt;
    seconds_ = world.game_ticks * world.tick_length - rewind_;
    const ModelChanges& changes = follower_.catch_up(world);
    models_.catch_up(world, changes);
    CAIRN_TRY(meshes_.pipelines.begin_frame(world.assets, /*loading=*/changes.restarted));
    CAIRN_TRY(meshes_.update(commands, models_, seconds_));
    CAIRN_TRY(terrain_.update(commands, world));

    const std::vector<View> views = views_to_draw(world);
    const auto fills_picture = [](const View& view) { return !view.camera.viewport && !view.camera.target; };
    if (std::ranges::none_of(views, fills_picture)) {
        clear_picture(commands, picture, {0, 0, 0});
    }
    for (const View& view : views) {
        CAIRN_TRY(draw_view(commands, world, view, picture));
    }
    return {};
}

void ScenePass::forget() {
    follower_ = {};
    terrain_.forget();
    sky_.forget();
    decal_images_.forget();
}

Status ScenePass::draw_view(SDL_GPUCommandBuffer* commands, World& world, const View& view, const Picture& picture) {
    const Asset<Image>& image = view.camera.target.handle;
    ScreenPass::Target target{picture.color.get()};
    glm::ivec2 size = picture.size;
    if (image) {
        CAIRN_TRY(gpu::keep(target.texture, shop_.assets.target(image)));
        size = {image->width, image->height};
    } else if (view.camera.viewport) {
        target.area = pixels_of(*view.camera.viewport, picture.size);
        size = {target.area->w, target.area->h};
    }
    if (size.x < 1 || size.y < 1) {
        return {};
    }
    gather_scene(world, models_, view, size, shop_.preset, terrain_.bounds_from(view.position), scene_);
    shop_.counts.bounds_tested += scene_.bounds_tested;
    CAIRN_TRY(draw_scene(commands, world, target));
    if (image) {
        gpu::generate_mipmaps(commands, target.texture, size);
    }
    return {};
}

Status ScenePass::draw_scene(SDL_GPUCommandBuffer* commands, const World& world, const ScreenPass::Target& target) {
    const bool at_once = can_finish_at_once();
    const Features offered = scene_.lighting.features | only_if(at_once, feature::with_finish) |
                             only_if(shop_.preset.wide_shadow_filter, feature::with_wide_filter);
    CAIRN_TRY(upload(commands, world));
    CAIRN_TRY(terrain_.upload(commands, scene_, offered));
    CAIRN_TRY(prepare_unseen(offered));

    Inputs inputs;
    const glm::ivec2 sun_size(2 * shop_.preset.cascade_side);
    const glm::ivec2 lamp_size(shop_.preset.lamp_atlas_side);
    CAIRN_TRY(gpu::keep(inputs.sun_atlas, draw_depth(commands, scene_.sun_maps, MeshPassKind::sun_shadow, sun_size)));
    CAIRN_TRY(
        gpu::keep(inputs.lamp_atlas, draw_depth(commands, scene_.lamp_maps, MeshPassKind::lamp_shadow, lamp_size)));
    CAIRN_TRY(gpu::keep(inputs.occlusion, draw_occlusion(commands)));
    if (at_once) {
        return draw_surfaces(commands, inputs, offered, target.texture);
    }
    Result<SDL_GPUTexture*> light =
        shop_.borrow(Purpose::light, {scene_.size, SceneFormat::light, gpu::drawn_and_read});
    CAIRN_TRY(light);
    CAIRN_TRY(draw_surfaces(commands, inputs, offered, *light));
    return effects_.finish(commands, scene_, *light, target);
}

/// If nothing needs the light of a pixel once it is shaded, surfaces can map their own tones, and a pass over the whole
/// picture is saved. That matters to the software driver; a GPU would pay more for twice the pipelines.
bool ScenePass::can_finish_at_once() const {
    const Camera& camera = scene_.view->camera;
    return !meshes_.pipelines.compiles_ahead() && shop_.format.samples == SDL_GPU_SAMPLECOUNT_1 &&
           !models_.has_blended() && scene_.clouds.empty() && camera.bloom == 0 && !camera.viewport && !camera.target;
}

Status ScenePass::upload(SDL_GPUCommandBuffer* commands, const World& world) {
    const auto write = [&](gpu::Stream& stream, const auto& items) {
        return stream.write(shop_.device, commands, std::as_bytes(std::span(items)));
    };
    CAIRN_TRY(sky_.update(commands, scene_.lighting));
    CAIRN_TRY(decal_images_.update(commands, scene_.lighting));
    CAIRN_TRY(meshes_.upload(commands, scene_));
    CAIRN_TRY(particles_.upload(commands, scene_, rewind_));
    CAIRN_TRY(lines_.upload(commands, world, scene_));
    CAIRN_TRY(write(clusters_, scene_.clusters.list));
    CAIRN_TRY(write(lamps_, scene_.lighting.lamps));
    CAIRN_TRY(write(decals_, scene_.lighting.decals));
    CAIRN_TRY(write(shadow_tiles_, scene_.scene_to_lamp_atlas));
    frame_ = frame_uniforms(scene_, shop_.preset, seconds_, sky_.last_level());
    return {};
}

/// Copies the assets and makes the pipelines of new batches, in view or not, so that turning the camera never waits.
Status ScenePass::prepare_unseen(Features offered) {
    std::vector<Draw> draws;
    for (const Batch* batch : models_.new_batches()) {
        draws.push_back({batch});
    }
    CAIRN_TRY(meshes_.prepare(draws, MeshPassKind::color, offered));
    for (const auto& [kind, wanted] : {std::pair(MeshPassKind::sun_shadow, feature::with_sun_shadows),
                                       {MeshPassKind::lamp_shadow, feature::with_lamp_shadows},
                                       {MeshPassKind::depth, feature::with_screen_occlusion}}) {
        if ((offered & wanted) != 0) {
            CAIRN_TRY(meshes_.prepare(draws, kind, offered));
        }
    }
    return {};
}

/// Gives null if there are no maps.
Result<SDL_GPUTexture*> ScenePass::draw_depth(SDL_GPUCommandBuffer* commands, std::span<const DepthMap> maps,
                                              MeshPassKind kind, glm::ivec2 size) {
    if (maps.empty()) {
        return nullptr;
    }
    const bool of_sun = kind == MeshPassKind::sun_shadow;
    const Purpose purpose = of_sun                        ? Purpose::sun_atlas
                            : kind == MeshPassKind::depth ? Purpose::occlusion_depth
                                                          : Purpose::lamp_atlas;
    Result<SDL_GPUTexture*> texture =
        shop_.borrow(purpose, {size, of_sun ? SceneFormat::sun_depth : shop_.format.depth, gpu::tested_and_read});
    CAIRN_TRY(texture);
    std::vector<std::vector<MeshCall>> calls;
    for (const DepthMap& map : maps) {
        CAIRN_TRY(gpu::keep(calls.emplace_back(), meshes_.prepare(map.draws, kind, 0)));
    }

    const SDL_GPUDepthStencilTargetInfo depth = cleared_depth(*texture, SDL_GPU_STOREOP_STORE);
    const gpu::Recording recording{commands, SDL_BeginGPURenderPass(commands, nullptr, 0, &depth)};
    gpu::push_fragment_uniforms(commands, 0, frame_);
    for (std::size_t index = 0; index < maps.size(); ++index) {
        const DepthMap& map = maps[index];
        gpu::draw_within(recording.pass, {map.corner.x, map.corner.y, map.size.x, map.size.y});
        meshes_.record(recording, map.scene_to_clip, calls[index]);
        terrain_.record(recording, map.scene_to_clip, kind, index);
    }
    SDL_EndGPURenderPass(recording.pass);
    return texture;
}

/// Multisampled depth cannot be read, so the opaque models are drawn once more for it, at half the size.
Result<SDL_GPUTexture*> ScenePass::draw_occlusion(SDL_GPUCommandBuffer* commands) {
    if ((scene_.lighting.features & feature::with_screen_occlusion) == 0) {
        return nullptr;
    }
    const DepthMap map{{0, 0}, half_of(scene_.size), scene_to_clip(scene_.frustum), scene_.opaque};
    Result<SDL_GPUTexture*> depth = draw_depth(commands, std::span(&map, 1), MeshPassKind::depth, map.size);
    CAIRN_TRY(depth);
    return effects_.occlusion(commands, scene_, *depth, map.size);
}

Status ScenePass::draw_surfaces(SDL_GPUCommandBuffer* commands, const Inputs& inputs, Features offered,
                                SDL_GPUTexture* color) {
    const bool finish = (offered & feature::with_finish) != 0;
    const SceneFormat& format = shop_.format;
    const glm::vec4 clear = finish ? to_screen(scene_.lighting.environment->background) : glm::vec4(0);
    SDL_GPUColorTargetInfo color_target{.texture = color,
                                        .clear_color = {clear.r, clear.g, clear.b, finish ? 1.0F : 0.0F},
                                        .load_op = SDL_GPU_LOADOP_CLEAR};
    if (format.samples != SDL_GPU_SAMPLECOUNT_1) {
        const gpu::TextureOptions options{scene_.size, SceneFormat::light, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
                                          format.samples};
        CAIRN_TRY(gpu::keep(color_target.texture, shop_.borrow(Purpose::multisampled_light, options)));
        color_target.store_op = SDL_GPU_STOREOP_RESOLVE;
        color_target.resolve_texture = color;
    }
    Result<SDL_GPUTexture*> depth = shop_.borrow(
        Purpose::depth, {scene_.size, format.depth, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, format.samples});
    CAIRN_TRY(depth);
    Result<std::vector<MeshCall>> opaque = meshes_.prepare(scene_.opaque, MeshPassKind::color, offered);
    CAIRN_TRY(opaque);
    Result<std::vector<MeshCall>> blended = meshes_.prepare(scene_.blended, MeshPassKind::color, offered);
    CAIRN_TRY(blended);

    const SDL_GPUDepthStencilTargetInfo depth_target = cleared_depth(*depth, SDL_GPU_STOREOP_DONT_CARE);
    const gpu::Recording recording{commands, SDL_BeginGPURenderPass(commands, &color_target, 1, &depth_target)};
    const glm::mat4 to_clip = scene_to_clip(scene_.frustum);
    gpu::push_fragment_uniforms(commands, 0, frame_);
    bind_inputs(recording.pass, inputs);
    meshes_.record(recording, to_clip, *opaque);
    terrain_.record(recording, to_clip, MeshPassKind::color);
    sky_.draw_backdrop(recording, scene_.lighting, finish);
    terrain_.record_seas(recording, to_clip);
    record_blended(recording, *blended);
    lines_.draw(recording, finish);
    SDL_EndGPURenderPass(recording.pass);
    return {};
}

/// Meshes and particles together, farthest first.
void ScenePass::record_blended(const gpu::Recording& recording, std::span<const MeshCall> calls) {
    const glm::mat4 to_clip = scene_to_clip(scene_.frustum);
    std::size_t done = 0;
    for (std::size_t index = 0; index < scene_.clouds.size(); ++index) {
        const std::size_t behind = scene_.clouds[index].draws_behind;
        meshes_.record(recording, to_clip, calls.subspan(done, behind - done));
        particles_.record(recording, index, frame_, sky_.filtered());
        done = behind;
    }
    meshes_.record(recording, to_clip, calls.subspan(done));
}

/// In the order of their bindings in shaders/lighting.glsl and what it includes.
void ScenePass::bind_inputs(SDL_GPURenderPass* pass, const Inputs& inputs) const {
    const std::array<SDL_GPUTextureSamplerBinding, scene_texture_count> textures{
        shop_.shadows(inputs.sun_atlas), shop_.shadows(inputs.lamp_atlas),      shop_.cube(sky_.filtered()),
        shop_.flat(inputs.occlusion),    shop_.layers(decal_images_.texture()),
    };
    const std::array<SDL_GPUBuffer*, scene_buffer_count> buffers{clusters_.buffer(), lamps_.buffer(), decals_.buffer(),
                                                                 shadow_tiles_.buffer()};
    SDL_BindGPUFragmentSamplers(pass, material_texture_count, textures.data(), textures.size());
    SDL_BindGPUFragmentStorageBuffers(pass, 0, buffers.data(), buffers.size());
}

} // namespace cairn
