#include "terrain_pass.hpp"

namespace cairn {
namespace {

using BoxFilter = std::function<bool(const Box&)>;

/// Must match `ring_count` in terrain/sea.vert.
constexpr std::uint32_t sea_rings = 14;
/// The limit for one view or shadow map. Ground as rough as white noise would otherwise be drawn at full resolution.
constexpr std::size_t max_patches = 16384;

/// The fragment stage's texture bindings, which reuse those of a material.
enum Slot : std::uint8_t {
    color_map = 0,
    splat = 1,
    noise = 5,
    overview = 7,
    windows = 8,
    layer_colors = 9,
    layer_normals = 10
};

LodView lod_view_of(const Scene& scene, double pixel_error) {
    return {.eye = scene.view->position,
            .error_scale = scene.size.y / 2.0 / scene.frustum.half_size_at(1).y / pixel_error,
            .orthographic = scene.frustum.orthographic(),
            .culls_hidden = true};
}

/// Halves the view's level of detail until there are at most `max_patches`. `accepts` takes boxes relative to `eye`.
std::vector<SelectedPatch> select_patches(const TerrainSurface& ground, LodView& view, const Vec3& eye,
                                          const BoxFilter& accepts, std::int64_t& tested) {
    std::vector<SelectedPatch> selected;
    const auto accepts_world_box = [&](const WorldBox& box) {
        ++tested;
        // The margin covers rounding to floats.
        const Vec3 centre = box.centre - eye;
        return selected.size() <= max_patches && accepts({centre, box.half_size + 1e-5 * glm::length(centre)});
    };
    select_lod_patches(ground, view, accepts_world_box, selected);
    for (int tries = 0; selected.size() > max_patches && tries < 40; ++tries) {
        view.error_scale /= 2;
        selected.clear();
        select_lod_patches(ground, view, accepts_world_box, selected);
    }
    return selected;
}

PlacementUniforms make_placement_uniforms(const Scene& scene, const Terrain& terrain, const TerrainSurface& ground) {
    const TerrainPlacement& placement = ground.placement;
    const Vec3 eye = placement.to_grid(scene.view->position);
    const glm::vec2 nearest_sample = glm::round(Vec2(eye.x, eye.z));
    const HeightSpan span = ground.height_field->span_of(ground.height_field->root());
    const double height = scene.view->position.y - placement.centre.y;
    const double sea_level = terrain.sea_level.value_or(0);
    return {
        .eye_sample = nearest_sample,
        .eye_fraction = Vec2(eye.x, eye.z) - Vec2(nearest_sample),
        .step = placement.step,
        .eye_height = static_cast<float>(height),
        .heading = placement.heading,
        .last_sample = ground.height_field->samples().last,
        .sea_level = static_cast<float>(sea_level),
        .floor_height = static_cast<float>((span.low - (span.high - span.low) / 10) * placement.step.y),
        // Far enough to end within a pixel of the horizon.
        .sea_radius =
            static_cast<float>(std::max(std::min(scene.frustum.far, 1e7), 4096 * std::abs(height - sea_level))),
    };
}

Result<gpu::Pipeline> make_pipeline(const RenderContext& context, MeshPassKind kind, Features features,
                                    Features terrain_features) {
    const bool is_color = kind == MeshPassKind::color;
    const bool is_sea = (features & feature::with_blend) != 0;
    const bool is_debug =
        (terrain_features & (terrain_feature::with_wireframe | terrain_feature::with_level_colors)) != 0;
    const std::string name = is_sea ? "sea" : is_debug ? "debug_ground" : "ground";
    Result<gpu::Shader> vertex =
        specialize(context.device, embedded_spirv(name + ".vert"), {features, terrain_features},
                   SDL_GPU_SHADERSTAGE_VERTEX, {0, is_sea ? 0U : 1U, 1});
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment =
        is_color ? specialize(context.device, embedded_spirv(name + ".frag"), {features, terrain_features},
                              SDL_GPU_SHADERSTAGE_FRAGMENT,
                              {material_texture_count + scene_texture_count, scene_buffer_count, 4})
                 : gpu::make_shader(context.device, "depth_only.frag", {});
    CAIRN_TRY(fragment);

    static constexpr SDL_GPUVertexBufferDescription buffer{0, sizeof(PatchInstance), SDL_GPU_VERTEXINPUTRATE_INSTANCE};
    static constexpr std::array<SDL_GPUVertexAttribute, 3> attributes{{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(PatchInstance, corner)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(PatchInstance, edges)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_UINT, offsetof(PatchInstance, first_height)},
    }};
    const SDL_GPUVertexInputState input{&buffer, is_sea ? 0U : 1U, attributes.data(),
                                        is_sea ? 0U : Uint32{attributes.size()}};
    return make_surface_pipeline(context, {vertex->get(), fragment->get(), input, /*endless=*/is_sea}, kind, features);
}

} // namespace

Status TerrainPass::create() {
    const std::vector<std::uint16_t> indices = PatchIndices::make();
    for (auto [copy, texture_kind] :
         {std::pair(&copy_colors_, TextureKind::srgb), {&copy_normals_, TextureKind::linear}}) {
        CAIRN_TRY(
            copy->create(context_.device, {"layer_copy.frag", {1, 0, 1}, LayerTextures::format_for(texture_kind)}));
    }
    CAIRN_TRY(gpu::assign(noise_, make_terrain_noise(context_.device)));
    return gpu::assign(
        indices_, gpu::upload_buffer(context_.device, SDL_GPU_BUFFERUSAGE_INDEX, std::as_bytes(std::span(indices))));
}

Status TerrainPass::update(SDL_GPUCommandBuffer* commands, World& world) {
    view_ = 0;
    std::vector<std::unique_ptr<TerrainState>> previous = std::exchange(terrains_, {});
    return each_terrain(world, [&](Entity entity, const Terrain& terrain, const TerrainSurface& ground) -> Status {
        if (!world.hierarchy.shown(entity)) {
            return {};
        }
        CAIRN_TRY(indices_ ? Status() : create());
        const auto found = std::ranges::find_if(
            previous, [&](const auto& old) { return old && old->height_field.lock() == ground.height_field; });
        TerrainState& state = *terrains_.emplace_back(
            found != previous.end()
                ? std::move(*found)
                : std::make_unique<TerrainState>(ground.height_field, ground.height_field->revision()));
        state.terrain = &terrain;
        state.placement = ground.placement;
        state.scatter.end_frame();
        for (const HeightField::Change& change :
             ground.height_field->changes_since(std::exchange(state.revision, ground.height_field->revision()))) {
            state.heights.invalidate(*ground.height_field, change.area);
            state.maps.invalidate(change.area);
            state.scatter.invalidate(change.area);
        }
        CAIRN_TRY(state.colors.update(context_, commands, copy_colors_, terrain, TextureKind::srgb));
        return state.normals.update(context_, commands, copy_normals_, terrain, TextureKind::linear);
    });
}

std::optional<Box> TerrainPass::bounds_relative_to(const Vec3& eye) const {
    Vec3 low(INFINITY);
    Vec3 high = -low;
    for (const auto& state : terrains_) {
        const TerrainSurface ground = state->ground();
        const WorldBox box = ground.box_of(ground.height_field->root());
        const Vec3 half_size = box.half_size + ScatterCache::max_height(*state->terrain);
        low = glm::min(low, box.centre - half_size);
        high = glm::max(high, box.centre + half_size);
        if (const std::optional<double> sea_level = state->terrain->sea_level) {
            low = glm::min(low, Vec3(eye.x - 1e6, state->placement.centre.y + *sea_level, eye.z - 1e6));
            high = glm::max(high, Vec3(eye.x + 1e6, state->placement.centre.y + *sea_level, eye.z + 1e6));
        }
    }
    return terrains_.empty() ? std::nullopt
                             : std::optional(Box{(low + high) / 2.0 - eye, (high - low) / 2.0 * 1.001 + 1.0});
}

Status TerrainPass::upload(SDL_GPUCommandBuffer* commands, const Scene& scene, Features scene_features) {
    calls_.clear();
    if (terrains_.empty()) {
        return {};
    }
    scene_features_ = scene_features;
    patches_.clear();
    scatter_output_.instances.clear();
    scatter_output_.batches.clear();
    for (const auto& state : terrains_) {
        CAIRN_TRY(prepare_uniforms(scene, *state));
        CAIRN_TRY(select_draws(scene, *state));
        CAIRN_TRY(state->heights.upload(context_.device, commands));
    }
    ++view_;
    CAIRN_TRY(patch_stream_.write(context_.device, commands, std::as_bytes(std::span(patches_))));
    CAIRN_TRY(scatter_stream_.write(context_.device, commands, std::as_bytes(std::span(scatter_output_.instances))));
    for (auto& [pass, calls] : calls_) {
        for (MeshCall& call : calls.scatter) {
            call.instances = scatter_stream_.buffer();
        }
    }
    return {};
}

Status TerrainPass::prepare_uniforms(const Scene& scene, TerrainState& state) {
    const Terrain& terrain = *state.terrain;
    const TerrainSurface ground = state.ground();
    const Vec3& eye = scene.view->position;
    state.placement_uniforms = make_placement_uniforms(scene, terrain, ground);
    std::tie(state.terrain_features, state.shading) = fill_surface_uniforms(terrain, ground, eye, state.surface);

    // The offset changes only in large steps, so that a tide does not rebuild the maps in every frame.
    const auto level =
        static_cast<float>(terrain.sea_level.value_or(ground.height_field->map().min_height * state.placement.step.y));
    const TerrainMaps::Parameters parameters{
        state.placement.step,
        std::abs(level - state.maps.parameters().height_offset) < 32 ? state.maps.parameters().height_offset : level,
        terrain.sea_level == 0};
    CAIRN_TRY(state.maps.update(context_.device, *ground.height_field, parameters, view_, state.placement.to_grid(eye),
                                state.surface));
    state.terrain_features |= only_if(state.surface.window_count > 0, terrain_feature::with_windows);

    state.textures.fill(context_.binding_2d(nullptr));
    for (const auto& [slot, image, texture_kind] : {std::tuple(color_map, terrain.texture.handle, TextureKind::srgb),
                                                    {splat, terrain.splat_map.handle, TextureKind::linear}}) {
        Result<GpuTexture> copy = image ? context_.assets.texture(image, texture_kind) : GpuTexture();
        CAIRN_TRY(copy);
        state.textures[slot] = {context_.binding_2d(copy->texture).texture,
                                context_.sampler({Wrap::clamp, Wrap::clamp})};
    }
    state.textures[noise] = {noise_.get(), context_.sampler({})};
    state.textures[overview] = context_.binding_2d(state.maps.overview());
    for (const auto& [slot, texture] : {std::pair(windows, state.maps.windows(view_)),
                                        {layer_colors, state.colors.texture()},
                                        {layer_normals, state.normals.texture()}}) {
        state.textures[slot] = {context_.binding_array(texture).texture, context_.sampler({})};
    }
    if (terrain.sea_level) {
        return gpu::assign(state.sea, pipeline_for(MeshPassKind::color, sea_features(),
                                                   state.terrain_features & terrain_feature::with_windows));
    }
    return {};
}

Status TerrainPass::select_draws(const Scene& scene, TerrainState& state) {
    const Terrain& terrain = *state.terrain;
    const TerrainSurface ground = state.ground();
    const Vec3& eye = scene.view->position;
    if (!terrain.debug.freeze) {
        state.frozen.clear();
    }
    Culling culling = state.frozen.try_emplace(view_, lod_view_of(scene, terrain.pixel_error), planes_of(scene.frustum))
                          .first->second;
    state.heights.begin_view();
    state.scatter.prepare(terrain, ground, eye, scatter_output_);

    const auto add_scatter = [&](const BoxFilter& accepts, MeshPassKind kind, Calls& calls) -> Status {
        std::vector<Draw> draws;
        state.scatter.collect(scene, 2 * context_.preset.lod_error / static_cast<float>(scene.size.y), accepts,
                              kind != MeshPassKind::color && kind != MeshPassKind::depth, scatter_output_, draws);
        return meshes_.prepare(draws, kind, scene_features_).transform([&](const auto& made) {
            calls.scatter.append_range(made);
        });
    };
    const BoxFilter in_view = [&](const Box& box) {
        return intersects(culling.planes, Box{box.centre + glm::vec3(eye - culling.lod.eye), box.half_size});
    };
    const std::vector<SelectedPatch> visible =
        select_patches(ground, culling.lod, eye, in_view, context_.counts.bounds_tested);
    for (const MeshPassKind kind : {MeshPassKind::color, MeshPassKind::depth}) {
        if (kind == MeshPassKind::color || (scene_features_ & feature::with_ssao) != 0) {
            CAIRN_TRY(add_patches(state, visible, kind, calls_[{kind, 0}]));
            CAIRN_TRY(add_scatter(in_view, kind, calls_[{kind, 0}]));
        }
    }
    // Shadow maps use the camera's LODs, because different ones would cause patches of self-shadowing.
    for (const auto& [kind, maps] : {std::pair(MeshPassKind::sun_shadow, &scene.sun_shadow_maps),
                                     {MeshPassKind::local_shadow, &scene.local_shadow_maps}}) {
        for (std::size_t index = 0; index < maps->size(); ++index) {
            const BoxFilter& caster_test = (*maps)[index].caster_test;
            if (caster_test && terrain.cast_shadows) {
                LodView lod = culling.lod;
                lod.culls_hidden = false;
                CAIRN_TRY(add_patches(state,
                                      select_patches(ground, lod, eye, caster_test, context_.counts.bounds_tested),
                                      kind, calls_[{kind, index}]));
            }
            CAIRN_TRY(caster_test ? add_scatter(caster_test, kind, calls_[{kind, index}]) : Status());
        }
    }
    return {};
}

Status TerrainPass::add_patches(TerrainState& state, std::span<const SelectedPatch> selected, MeshPassKind kind,
                                Calls& calls) {
    const bool is_color = kind == MeshPassKind::color;
    Result<SDL_GPUGraphicsPipeline*> pipeline =
        pipeline_for(kind, is_color ? scene_features_ | state.shading : feature::with_depth_only,
                     is_color ? state.terrain_features : 0);
    CAIRN_TRY(pipeline);
    const std::shared_ptr height_field = state.height_field.lock();
    const auto add = [&](std::uint32_t first_index, std::uint32_t index_count, const auto& is_drawn) {
        const auto first = static_cast<std::uint32_t>(patches_.size());
        for (const SelectedPatch& patch : selected) {
            if (is_drawn(height_field->samples_of(patch.patch))) {
                PatchInstance& instance = patches_.emplace_back(state.heights.instance_of(*height_field, patch));
                instance.edges = state.terrain->debug.stitch ? instance.edges : glm::vec4(1);
            }
        }
        if (patches_.size() > first) {
            calls.patches.emplace_back(&state, *pipeline, first_index, index_count, first, patches_.size() - first);
        }
    };
    add(0, PatchIndices::surface_count, [](const GridRect&) { return true; });
    for (int edge = 0; edge < 4; ++edge) {
        add(PatchIndices::surface_count + edge * PatchIndices::wall_count, PatchIndices::wall_count,
            [&](const GridRect& samples) {
                return edge % 2 == 0 ? samples.first[edge / 2] == 0
                                     : samples.last[edge / 2] == height_field->samples().last[edge / 2];
            });
    }
    return {};
}

Result<SDL_GPUGraphicsPipeline*> TerrainPass::pipeline_for(MeshPassKind kind, Features features,
                                                           Features terrain_features) {
    // A generic pipeline, so that the first local light or decal never stalls a frame.
    if (meshes_.pipelines.compiles_ahead()) {
        features = generic_features_of(features);
    }
    gpu::Pipeline& pipeline = pipelines_[{kind, features, terrain_features}];
    if (!pipeline) {
        CAIRN_TRY(gpu::assign(pipeline, make_pipeline(context_, kind, features, terrain_features)));
        ++context_.counts.pipelines_made;
    }
    return pipeline.get();
}

Features TerrainPass::sea_features() const {
    return (scene_features_ & ~(feature::with_decals | feature::with_ssao)) | feature::with_gloss |
           feature::with_blend | feature::with_double_sided;
}

void TerrainPass::bind(const gpu::PassEncoder& encoder, const TerrainState& state, Features features) {
    gpu::push_fragment_uniforms(encoder.commands, 1, MaterialUniforms{.features = features});
    gpu::push_fragment_uniforms(encoder.commands, 2, state.placement_uniforms);
    gpu::push_fragment_uniforms(encoder.commands, 3, state.surface);
    SDL_BindGPUFragmentSamplers(encoder.pass, 0, state.textures.data(), state.textures.size());
}

void TerrainPass::record(const gpu::PassEncoder& encoder, const glm::mat4& scene_to_clip, MeshPassKind kind,
                         std::size_t map) {
    const auto calls = calls_.find({kind, map});
    if (calls == calls_.end()) {
        return;
    }
    // Scattered models hide some of the ground, so they are drawn first.
    meshes_.record(encoder, scene_to_clip, calls->second.scatter);
    const auto [commands, pass] = encoder;
    for (const Call& call : calls->second.patches) {
        TerrainState& state = *call.state;
        state.placement_uniforms.scene_to_clip = scene_to_clip;
        SDL_BindGPUGraphicsPipeline(pass, call.pipeline);
        SDL_PushGPUVertexUniformData(commands, 0, &state.placement_uniforms, sizeof state.placement_uniforms);
        if (kind == MeshPassKind::color) {
            bind(encoder, state, scene_features_ | state.shading);
        }
        SDL_GPUBuffer* const heights = state.heights.buffer();
        const SDL_GPUBufferBinding instances{patch_stream_.buffer()};
        const SDL_GPUBufferBinding indices{indices_.get()};
        SDL_BindGPUVertexStorageBuffers(pass, 0, &heights, 1);
        SDL_BindGPUVertexBuffers(pass, 0, &instances, 1);
        SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_16BIT);
        SDL_DrawGPUIndexedPrimitives(pass, call.index_count, call.instance_count, call.first_index, 0,
                                     call.first_instance);
        ++context_.counts.draw_calls;
        context_.counts.triangles += std::int64_t{call.index_count / 3} * call.instance_count;
    }
}

void TerrainPass::record_seas(const gpu::PassEncoder& encoder, const glm::mat4& scene_to_clip) {
    for (const auto& state : terrains_) {
        if (state->terrain->sea_level) {
            state->placement_uniforms.scene_to_clip = scene_to_clip;
            SDL_BindGPUGraphicsPipeline(encoder.pass, state->sea);
            SDL_PushGPUVertexUniformData(encoder.commands, 0, &state->placement_uniforms,
                                         sizeof state->placement_uniforms);
            bind(encoder, *state, sea_features());
            SDL_DrawGPUPrimitives(encoder.pass, 24 * sea_rings, 1, 0, 0);
            ++context_.counts.draw_calls;
            context_.counts.triangles += 8 * sea_rings;
        }
    }
}

} // namespace cairn
