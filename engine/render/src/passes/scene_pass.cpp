#include "scene_pass.hpp"

#include <utility>

namespace cairn {
namespace {

/// Depth is cleared to 0, the far plane.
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

/// Rounds so that viewports which share an edge have no gap or overlap.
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
    CAIRN_TRY(decal_textures_.create());
    CAIRN_TRY(particles_.create());
    CAIRN_TRY(lines_.create());
    return post_effects_.create();
}

Status ScenePass::draw(SDL_GPUCommandBuffer* commands, const FrameRequest& request, const Picture& picture) {
    if (request.world == nullptr) {
        clear_picture(commands, picture, Environment().background);
        return {};
    }
    World& world = *request.world;
    time_before_tick_ = (1 - request.blend) * world.dt;
    seconds_ = world.game_ticks * world.tick_length - time_before_tick_;
    const ModelChanges& changes = model_tracker_.poll(world);
    models_.update(world, changes);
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

void ScenePass::reset() {
    model_tracker_ = {};
    terrain_.reset();
    sky_.reset();
    decal_textures_.reset();
}

Status ScenePass::draw_view(SDL_GPUCommandBuffer* commands, World& world, const View& view, const Picture& picture) {
    const Asset<Image>& image = view.camera.target.handle;
    FullscreenPass::Target target{picture.color.get()};
    glm::ivec2 size = picture.size;
    if (image) {
        CAIRN_TRY(gpu::assign(target.texture, context_.assets.target(image)));
        size = {image->width, image->height};
    } else if (view.camera.viewport) {
        target.area = pixels_of(*view.camera.viewport, picture.size);
        size = {target.area->w, target.area->h};
    }
    if (size.x < 1 || size.y < 1) {
        return {};
    }
    gather_scene(world, models_, view, size, context_.preset, terrain_.bounds_relative_to(view.position), scene_);
    context_.counts.bounds_tested += scene_.bounds_tested;
    CAIRN_TRY(draw_scene(commands, world, target));
    if (image) {
        gpu::generate_mipmaps(commands, target.texture, size);
    }
    return {};
}

Status ScenePass::draw_scene(SDL_GPUCommandBuffer* commands, const World& world, const FullscreenPass::Target& target) {
    const bool inline_tonemap = can_tone_map_inline();
    const Features scene_features = scene_.lighting.features | only_if(inline_tonemap, feature::with_inline_tonemap) |
                                    only_if(context_.preset.wide_shadow_filter, feature::with_wide_shadow_filter);
    CAIRN_TRY(upload(commands, world));
    CAIRN_TRY(terrain_.upload(commands, scene_, scene_features));
    CAIRN_TRY(prepare_new_batches(scene_features));

    Inputs inputs;
    const glm::ivec2 sun_atlas_size(2 * context_.preset.cascade_side);
    const glm::ivec2 local_atlas_size(context_.preset.local_atlas_side);
    CAIRN_TRY(gpu::assign(inputs.sun_shadow_atlas,
                          draw_depth(commands, scene_.sun_shadow_maps, MeshPassKind::sun_shadow, sun_atlas_size)));
    CAIRN_TRY(gpu::assign(inputs.local_shadow_atlas, draw_depth(commands, scene_.local_shadow_maps,
                                                                MeshPassKind::local_shadow, local_atlas_size)));
    CAIRN_TRY(gpu::assign(inputs.occlusion, draw_occlusion(commands)));
    if (inline_tonemap) {
        return draw_surfaces(commands, inputs, scene_features, target.texture);
    }
    Result<SDL_GPUTexture*> hdr_color = context_.acquire_texture(
        TextureRole::hdr_color, {scene_.size, SceneFormat::hdr_color, gpu::sampled_color_target});
    CAIRN_TRY(hdr_color);
    CAIRN_TRY(draw_surfaces(commands, inputs, scene_features, *hdr_color));
    return post_effects_.tone_map(commands, scene_, *hdr_color, target);
}

/// If nothing reads a pixel's HDR colour after it is shaded, surfaces can do their own tone mapping, which saves a
/// full-screen pass. That matters to the software driver; a GPU would pay more for twice the pipelines.
bool ScenePass::can_tone_map_inline() const {
    const Camera& camera = scene_.view->camera;
    return !meshes_.pipelines.compiles_ahead() && context_.format.samples == SDL_GPU_SAMPLECOUNT_1 &&
           !models_.has_blended() && scene_.emitters.empty() && camera.bloom == 0 && !camera.viewport && !camera.target;
}

Status ScenePass::upload(SDL_GPUCommandBuffer* commands, const World& world) {
    const auto write = [&](gpu::StreamBuffer& stream, const auto& items) {
        return stream.write(context_.device, commands, std::as_bytes(std::span(items)));
    };
    CAIRN_TRY(sky_.update(commands, scene_.lighting));
    CAIRN_TRY(decal_textures_.update(commands, scene_.lighting));
    CAIRN_TRY(meshes_.upload(commands, scene_));
    CAIRN_TRY(particles_.upload(commands, scene_, time_before_tick_));
    CAIRN_TRY(lines_.upload(commands, world, scene_));
    CAIRN_TRY(write(clusters_, scene_.clusters.list));
    CAIRN_TRY(write(lights_, scene_.lighting.lights));
    CAIRN_TRY(write(decals_, scene_.lighting.decals));
    CAIRN_TRY(write(shadow_tiles_, scene_.scene_to_local_atlas));
    frame_ = frame_uniforms(scene_, context_.preset, seconds_, sky_.last_level());
    return {};
}

/// Uploads the assets and creates the pipelines of new batches, in view or not, so that turning the camera never
/// stalls.
Status ScenePass::prepare_new_batches(Features scene_features) {
    std::vector<Draw> draws;
    for (const Batch* batch : models_.new_batches()) {
        draws.push_back({batch});
    }
    CAIRN_TRY(meshes_.prepare(draws, MeshPassKind::color, scene_features));
    for (const auto& [kind, required] : {std::pair(MeshPassKind::sun_shadow, feature::with_sun_shadows),
                                         {MeshPassKind::local_shadow, feature::with_local_shadows},
                                         {MeshPassKind::depth, feature::with_ssao}}) {
        if ((scene_features & required) != 0) {
            CAIRN_TRY(meshes_.prepare(draws, kind, scene_features));
        }
    }
    return {};
}

/// Returns null if there are no maps.
Result<SDL_GPUTexture*> ScenePass::draw_depth(SDL_GPUCommandBuffer* commands, std::span<const DepthMap> maps,
                                              MeshPassKind kind, glm::ivec2 size) {
    if (maps.empty()) {
        return nullptr;
    }
    const bool is_sun = kind == MeshPassKind::sun_shadow;
    const TextureRole role = is_sun                        ? TextureRole::sun_shadow_atlas
                             : kind == MeshPassKind::depth ? TextureRole::occlusion_depth
                                                           : TextureRole::local_shadow_atlas;
    Result<SDL_GPUTexture*> texture = context_.acquire_texture(
        role, {size, is_sun ? SceneFormat::sun_depth : context_.format.depth, gpu::sampled_depth_target});
    CAIRN_TRY(texture);
    std::vector<std::vector<MeshCall>> calls;
    for (const DepthMap& map : maps) {
        CAIRN_TRY(gpu::assign(calls.emplace_back(), meshes_.prepare(map.draws, kind, 0)));
    }

    const SDL_GPUDepthStencilTargetInfo depth = cleared_depth(*texture, SDL_GPU_STOREOP_STORE);
    const gpu::PassEncoder encoder{commands, SDL_BeginGPURenderPass(commands, nullptr, 0, &depth)};
    gpu::push_fragment_uniforms(commands, 0, frame_);
    for (std::size_t index = 0; index < maps.size(); ++index) {
        const DepthMap& map = maps[index];
        gpu::set_viewport(encoder.pass, {map.corner.x, map.corner.y, map.size.x, map.size.y});
        meshes_.record(encoder, map.scene_to_clip, calls[index]);
        terrain_.record(encoder, map.scene_to_clip, kind, index);
    }
    SDL_EndGPURenderPass(encoder.pass);
    return texture;
}

/// Multisampled depth cannot be sampled, so the opaque models get a depth pass of their own, at half resolution.
Result<SDL_GPUTexture*> ScenePass::draw_occlusion(SDL_GPUCommandBuffer* commands) {
    if ((scene_.lighting.features & feature::with_ssao) == 0) {
        return nullptr;
    }
    const DepthMap map{{0, 0}, half_resolution(scene_.size), scene_to_clip(scene_.frustum), scene_.opaque};
    Result<SDL_GPUTexture*> depth = draw_depth(commands, std::span(&map, 1), MeshPassKind::depth, map.size);
    CAIRN_TRY(depth);
    return post_effects_.occlusion(commands, scene_, *depth, map.size);
}

Status ScenePass::draw_surfaces(SDL_GPUCommandBuffer* commands, const Inputs& inputs, Features scene_features,
                                SDL_GPUTexture* color) {
    const bool inline_tonemap = (scene_features & feature::with_inline_tonemap) != 0;
    const SceneFormat& format = context_.format;
    const glm::vec4 clear = inline_tonemap ? to_picture_color(scene_.lighting.environment->background) : glm::vec4(0);
    SDL_GPUColorTargetInfo color_target{.texture = color,
                                        .clear_color = {clear.r, clear.g, clear.b, inline_tonemap ? 1.0F : 0.0F},
                                        .load_op = SDL_GPU_LOADOP_CLEAR};
    if (format.samples != SDL_GPU_SAMPLECOUNT_1) {
        const gpu::TextureOptions options{scene_.size, SceneFormat::hdr_color, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
                                          format.samples};
        CAIRN_TRY(
            gpu::assign(color_target.texture, context_.acquire_texture(TextureRole::multisampled_color, options)));
        color_target.store_op = SDL_GPU_STOREOP_RESOLVE;
        color_target.resolve_texture = color;
    }
    Result<SDL_GPUTexture*> depth = context_.acquire_texture(
        TextureRole::depth, {scene_.size, format.depth, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET, format.samples});
    CAIRN_TRY(depth);
    Result<std::vector<MeshCall>> opaque = meshes_.prepare(scene_.opaque, MeshPassKind::color, scene_features);
    CAIRN_TRY(opaque);
    Result<std::vector<MeshCall>> blended = meshes_.prepare(scene_.blended, MeshPassKind::color, scene_features);
    CAIRN_TRY(blended);

    const SDL_GPUDepthStencilTargetInfo depth_target = cleared_depth(*depth, SDL_GPU_STOREOP_DONT_CARE);
    const gpu::PassEncoder encoder{commands, SDL_BeginGPURenderPass(commands, &color_target, 1, &depth_target)};
    const glm::mat4 to_clip = scene_to_clip(scene_.frustum);
    gpu::push_fragment_uniforms(commands, 0, frame_);
    bind_inputs(encoder.pass, inputs);
    meshes_.record(encoder, to_clip, *opaque);
    terrain_.record(encoder, to_clip, MeshPassKind::color);
    sky_.draw_background(encoder, scene_.lighting, inline_tonemap);
    terrain_.record_seas(encoder, to_clip);
    record_blended(encoder, *blended);
    lines_.draw(encoder, inline_tonemap);
    SDL_EndGPURenderPass(encoder.pass);
    return {};
}

/// Draws blended meshes and particles interleaved, farthest first.
void ScenePass::record_blended(const gpu::PassEncoder& encoder, std::span<const MeshCall> calls) {
    const glm::mat4 to_clip = scene_to_clip(scene_.frustum);
    std::size_t done = 0;
    for (std::size_t index = 0; index < scene_.emitters.size(); ++index) {
        const std::size_t behind = scene_.emitters[index].blended_draws_before;
        meshes_.record(encoder, to_clip, calls.subspan(done, behind - done));
        particles_.record(encoder, index, frame_, sky_.filtered());
        done = behind;
    }
    meshes_.record(encoder, to_clip, calls.subspan(done));
}

/// The order is that of the bindings in glsl/lighting.glsl and the files that it includes.
void ScenePass::bind_inputs(SDL_GPURenderPass* pass, const Inputs& inputs) const {
    const std::array<SDL_GPUTextureSamplerBinding, scene_texture_count> textures{
        context_.binding_shadow(inputs.sun_shadow_atlas),
        context_.binding_shadow(inputs.local_shadow_atlas),
        context_.binding_cube(sky_.filtered()),
        context_.binding_2d(inputs.occlusion),
        context_.binding_array(decal_textures_.texture()),
    };
    const std::array<SDL_GPUBuffer*, scene_buffer_count> buffers{clusters_.buffer(), lights_.buffer(), decals_.buffer(),
                                                                 shadow_tiles_.buffer()};
    SDL_BindGPUFragmentSamplers(pass, material_texture_count, textures.data(), textures.size());
    SDL_BindGPUFragmentStorageBuffers(pass, 0, buffers.data(), buffers.size());
}

} // namespace cairn
