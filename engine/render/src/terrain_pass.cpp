#include "terrain_pass.hpp"

namespace cairn {
namespace {

using Wanted = std::function<bool(const Box&)>;

/// As in shaders/terrain/sea.vert.
constexpr std::uint32_t sea_rings = 14;
/// For one view or shadow map. Ground as rough as white noise would otherwise ask for all of its samples.
constexpr std::size_t most_patches = 16384;

/// Where the fragment stage's textures are bound, among those of a material.
enum Slot : std::uint8_t {
    drape = 0,
    splat = 1,
    noise = 5,
    overview = 7,
    windows = 8,
    layer_colors = 9,
    layer_normals = 10
};

LodView lod_view_of(const Scene& scene, double pixel_error) {
    return {.eye = scene.view->position,
            .sharpness = scene.size.y / 2.0 / scene.frustum.half_size_at(1).y / pixel_error,
            .orthographic = scene.frustum.orthographic(),
            .culls_hidden = true};
}

/// `wanted` takes boxes from the eye. Halves the view's sharpness for as long as there are too many.
std::vector<ChosenPatch> choose(const Ground& ground, LodView& view, const Vec3& eye, const Wanted& wanted,
                                std::int64_t& tested) {
    std::vector<ChosenPatch> chosen;
    const auto is_wanted = [&](const WorldBox& box) {
        ++tested;
        // With room for the rounding to floats.
        const Vec3 centre = box.centre - eye;
        return chosen.size() <= most_patches && wanted({centre, box.half_size + 1e-5 * glm::length(centre)});
    };
    choose_patches(ground, view, is_wanted, chosen);
    for (int tries = 0; chosen.size() > most_patches && tries < 40; ++tries) {
        view.sharpness /= 2;
        chosen.clear();
        choose_patches(ground, view, is_wanted, chosen);
    }
    return chosen;
}

PlacementUniforms placement_uniforms(const Scene& scene, const Terrain& terrain, const Ground& ground) {
    const TerrainPlacement& placement = ground.placement;
    const Vec3 eye = placement.to_grid(scene.view->position);
    const glm::vec2 whole = glm::round(Vec2(eye.x, eye.z));
    const HeightSpan span = ground.relief->span_of(ground.relief->root());
    const double height = scene.view->position.y - placement.centre.y;
    const double sea_level = terrain.sea_level.value_or(0);
    return {
        .eye_sample = whole,
        .eye_rest = Vec2(eye.x, eye.z) - Vec2(whole),
        .step = placement.step,
        .eye_height = static_cast<float>(height),
        .heading = placement.heading,
        .last_sample = ground.relief->samples().last,
        .sea_level = static_cast<float>(sea_level),
        .floor_height = static_cast<float>((span.low - (span.high - span.low) / 10) * placement.step.y),
        // Far enough to end within a pixel of the horizon.
        .sea_reach =
            static_cast<float>(std::max(std::min(scene.frustum.far, 1e7), 4096 * std::abs(height - sea_level))),
    };
}

Result<gpu::Pipeline> make_pipeline(const Workshop& shop, MeshPassKind kind, Features features, Features own) {
    const bool is_color = kind == MeshPassKind::color;
    const bool is_sea = (features & feature::with_blend) != 0;
    const bool inspected = (own & (terrain_feature::with_wireframe | terrain_feature::with_level_colors)) != 0;
    const std::string name = is_sea ? "sea" : inspected ? "inspected_ground" : "ground";
    Result<gpu::Shader> vertex = specialize(shop.device, embedded_code(name + ".vert"), {features, own},
                                            SDL_GPU_SHADERSTAGE_VERTEX, {0, is_sea ? 0U : 1U, 1});
    CAIRN_TRY(vertex);
    Result<gpu::Shader> fragment =
        is_color ? specialize(shop.device, embedded_code(name + ".frag"), {features, own}, SDL_GPU_SHADERSTAGE_FRAGMENT,
                              {material_texture_count + scene_texture_count, scene_buffer_count, 4})
                 : gpu::make_shader(shop.device, "solid.frag", {});
    CAIRN_TRY(fragment);

    static constexpr SDL_GPUVertexBufferDescription buffer{0, sizeof(PatchInstance), SDL_GPU_VERTEXINPUTRATE_INSTANCE};
    static constexpr std::array<SDL_GPUVertexAttribute, 3> attributes{{
        {0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(PatchInstance, corner)},
        {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4, offsetof(PatchInstance, edges)},
        {2, 0, SDL_GPU_VERTEXELEMENTFORMAT_UINT, offsetof(PatchInstance, first_height)},
    }};
    const SDL_GPUVertexInputState input{&buffer, is_sea ? 0U : 1U, attributes.data(),
                                        is_sea ? 0U : Uint32{attributes.size()}};
    return make_surface_pipeline(shop, {vertex->get(), fragment->get(), input, /*endless=*/is_sea}, kind, features);
}

} // namespace

Status TerrainPass::create() {
    const std::vector<std::uint16_t> indices = PatchIndices::make();
    for (auto [copy, reading] : {std::pair(&copy_colors_, Reading::colors), {&copy_normals_, Reading::numbers}}) {
        CAIRN_TRY(copy->create(shop_.device, {"layer_copy.frag", {1, 0, 1}, LayerImages::format_for(reading)}));
    }
    CAIRN_TRY(gpu::keep(noise_, make_terrain_noise(shop_.device)));
    return gpu::keep(indices_,
                     gpu::upload_buffer(shop_.device, SDL_GPU_BUFFERUSAGE_INDEX, std::as_bytes(std::span(indices))));
}

Status TerrainPass::update(SDL_GPUCommandBuffer* commands, World& world) {
    view_ = 0;
    std::vector<std::unique_ptr<Land>> before = std::exchange(lands_, {});
    return each_terrain(world, [&](Entity entity, const Terrain& terrain, const Ground& ground) -> Status {
        if (!world.hierarchy.shown(entity)) {
            return {};
        }
        CAIRN_TRY(indices_ ? Status() : create());
        const auto known =
            std::ranges::find_if(before, [&](const auto& old) { return old && old->relief.lock() == ground.relief; });
        Land& land = *lands_.emplace_back(known != before.end()
                                              ? std::move(*known)
                                              : std::make_unique<Land>(ground.relief, ground.relief->revision()));
        land.terrain = &terrain;
        land.placement = ground.placement;
        land.props.end_frame();
        for (const Relief::Change& change :
             ground.relief->changes_since(std::exchange(land.revision, ground.relief->revision()))) {
            land.heights.forget(*ground.relief, change.area);
            land.maps.forget(change.area);
            land.props.forget(change.area);
        }
        CAIRN_TRY(land.colors.update(shop_, commands, copy_colors_, terrain, Reading::colors));
        return land.normals.update(shop_, commands, copy_normals_, terrain, Reading::numbers);
    });
}

std::optional<Box> TerrainPass::bounds_from(const Vec3& eye) const {
    Vec3 low(INFINITY);
    Vec3 high = -low;
    for (const auto& land : lands_) {
        const Ground ground = land->ground();
        const WorldBox box = ground.box_of(ground.relief->root());
        const Vec3 half_size = box.half_size + TerrainProps::tallest(*land->terrain);
        low = glm::min(low, box.centre - half_size);
        high = glm::max(high, box.centre + half_size);
        if (const std::optional<double> sea_level = land->terrain->sea_level) {
            low = glm::min(low, Vec3(eye.x - 1e6, land->placement.centre.y + *sea_level, eye.z - 1e6));
            high = glm::max(high, Vec3(eye.x + 1e6, land->placement.centre.y + *sea_level, eye.z + 1e6));
        }
    }
    return lands_.empty() ? std::nullopt
                          : std::optional(Box{(low + high) / 2.0 - eye, (high - low) / 2.0 * 1.001 + 1.0});
}

Status TerrainPass::upload(SDL_GPUCommandBuffer* commands, const Scene& scene, Features offered) {
    calls_.clear();
    if (lands_.empty()) {
        return {};
    }
    offered_ = offered;
    patches_.clear();
    props_.instances.clear();
    props_.batches.clear();
    for (const auto& land : lands_) {
        CAIRN_TRY(describe(scene, *land));
        CAIRN_TRY(choose_all(scene, *land));
        CAIRN_TRY(land->heights.upload(shop_.device, commands));
    }
    ++view_;
    CAIRN_TRY(patch_stream_.write(shop_.device, commands, std::as_bytes(std::span(patches_))));
    CAIRN_TRY(prop_stream_.write(shop_.device, commands, std::as_bytes(std::span(props_.instances))));
    for (auto& [pass, calls] : calls_) {
        for (MeshCall& call : calls.props) {
            call.instances = prop_stream_.buffer();
        }
    }
    return {};
}

Status TerrainPass::describe(const Scene& scene, Land& land) {
    const Terrain& terrain = *land.terrain;
    const Ground ground = land.ground();
    const Vec3& eye = scene.view->position;
    land.placed = placement_uniforms(scene, terrain, ground);
    std::tie(land.own_features, land.shading) = describe_cover(terrain, ground, eye, land.surface);

    // A tide must not have the maps made again in every frame.
    const auto level =
        static_cast<float>(terrain.sea_level.value_or(ground.relief->map().min_height * land.placement.step.y));
    const TerrainMaps::Basis basis{land.placement.step,
                                   std::abs(level - land.maps.basis().datum) < 32 ? land.maps.basis().datum : level,
                                   terrain.sea_level == 0};
    CAIRN_TRY(land.maps.update(shop_.device, *ground.relief, basis, view_, land.placement.to_grid(eye), land.surface));
    land.own_features |= only_if(land.surface.window_count > 0, terrain_feature::with_windows);

    land.textures.fill(shop_.flat(nullptr));
    for (const auto& [slot, image, reading] : {std::tuple(drape, terrain.texture.handle, Reading::colors),
                                               {splat, terrain.splat_map.handle, Reading::numbers}}) {
        Result<TextureCopy> copy = image ? shop_.assets.texture(image, reading) : TextureCopy();
        CAIRN_TRY(copy);
        land.textures[slot] = {shop_.flat(copy->texture).texture, shop_.sampler({Wrap::clamp, Wrap::clamp})};
    }
    land.textures[noise] = {noise_.get(), shop_.sampler({})};
    land.textures[overview] = shop_.flat(land.maps.overview());
    for (const auto& [slot, texture] : {std::pair(windows, land.maps.windows(view_)),
                                        {layer_colors, land.colors.texture()},
                                        {layer_normals, land.normals.texture()}}) {
        land.textures[slot] = {shop_.layers(texture).texture, shop_.sampler({})};
    }
    if (terrain.sea_level) {
        return gpu::keep(land.sea, pipeline_for(MeshPassKind::color, sea_features(),
                                                land.own_features & terrain_feature::with_windows));
    }
    return {};
}

Status TerrainPass::choose_all(const Scene& scene, Land& land) {
    const Terrain& terrain = *land.terrain;
    const Ground ground = land.ground();
    const Vec3& eye = scene.view->position;
    if (!terrain.debug.freeze) {
        land.frozen.clear();
    }
    Culling culling =
        land.frozen.try_emplace(view_, lod_view_of(scene, terrain.pixel_error), planes_of(scene.frustum)).first->second;
    land.heights.begin_view();
    land.props.prepare(terrain, ground, eye, props_);

    const auto add_props = [&](const Wanted& wanted, MeshPassKind kind, Calls& calls) -> Status {
        std::vector<Draw> draws;
        land.props.pick(scene, 2 * shop_.preset.lod_error / static_cast<float>(scene.size.y), wanted,
                        kind != MeshPassKind::color && kind != MeshPassKind::depth, props_, draws);
        return meshes_.prepare(draws, kind, offered_).transform([&](const auto& made) {
            calls.props.append_range(made);
        });
    };
    const Wanted in_view = [&](const Box& box) {
        return touches(culling.planes, Box{box.centre + glm::vec3(eye - culling.lod.eye), box.half_size});
    };
    const std::vector<ChosenPatch> seen = choose(ground, culling.lod, eye, in_view, shop_.counts.bounds_tested);
    for (const MeshPassKind kind : {MeshPassKind::color, MeshPassKind::depth}) {
        if (kind == MeshPassKind::color || (offered_ & feature::with_screen_occlusion) != 0) {
            CAIRN_TRY(add_patches(land, seen, kind, calls_[{kind, 0}]));
            CAIRN_TRY(add_props(in_view, kind, calls_[{kind, 0}]));
        }
    }
    // With the camera's own levels: any other would shadow this one in patches.
    for (const auto& [kind, maps] :
         {std::pair(MeshPassKind::sun_shadow, &scene.sun_maps), {MeshPassKind::lamp_shadow, &scene.lamp_maps}}) {
        for (std::size_t index = 0; index < maps->size(); ++index) {
            const Wanted& casts = (*maps)[index].casts_into;
            if (casts && terrain.cast_shadows) {
                LodView lod = culling.lod;
                lod.culls_hidden = false;
                CAIRN_TRY(add_patches(land, choose(ground, lod, eye, casts, shop_.counts.bounds_tested), kind,
                                      calls_[{kind, index}]));
            }
            CAIRN_TRY(casts ? add_props(casts, kind, calls_[{kind, index}]) : Status());
        }
    }
    return {};
}

Status TerrainPass::add_patches(Land& land, std::span<const ChosenPatch> chosen, MeshPassKind kind, Calls& calls) {
    const bool is_color = kind == MeshPassKind::color;
    Result<SDL_GPUGraphicsPipeline*> pipeline = pipeline_for(
        kind, is_color ? offered_ | land.shading : feature::with_depth_only, is_color ? land.own_features : 0);
    CAIRN_TRY(pipeline);
    const std::shared_ptr relief = land.relief.lock();
    const auto add = [&](std::uint32_t first_index, std::uint32_t index_count, const auto& is_drawn) {
        const auto first = static_cast<std::uint32_t>(patches_.size());
        for (const ChosenPatch& patch : chosen) {
            if (is_drawn(relief->samples_of(patch.patch))) {
                PatchInstance& instance = patches_.emplace_back(land.heights.instance_of(*relief, patch));
                instance.edges = land.terrain->debug.stitch ? instance.edges : glm::vec4(1);
            }
        }
        if (patches_.size() > first) {
            calls.patches.emplace_back(&land, *pipeline, first_index, index_count, first, patches_.size() - first);
        }
    };
    add(0, PatchIndices::surface_count, [](const GridRect&) { return true; });
    for (int edge = 0; edge < 4; ++edge) {
        add(PatchIndices::surface_count + edge * PatchIndices::wall_count, PatchIndices::wall_count,
            [&](const GridRect& samples) {
                return edge % 2 == 0 ? samples.first[edge / 2] == 0
                                     : samples.last[edge / 2] == relief->samples().last[edge / 2];
            });
    }
    return {};
}

Result<SDL_GPUGraphicsPipeline*> TerrainPass::pipeline_for(MeshPassKind kind, Features features, Features own) {
    // So that the first lamp or decal never makes a frame wait.
    if (meshes_.pipelines.compiles_ahead()) {
        features = general_form_of(features);
    }
    gpu::Pipeline& pipeline = pipelines_[{kind, features, own}];
    if (!pipeline) {
        CAIRN_TRY(gpu::keep(pipeline, make_pipeline(shop_, kind, features, own)));
        ++shop_.counts.pipelines_made;
    }
    return pipeline.get();
}

Features TerrainPass::sea_features() const {
    return (offered_ & ~(feature::with_decals | feature::with_screen_occlusion)) | feature::with_gloss |
           feature::with_blend | feature::with_two_sides;
}

void TerrainPass::bind(const gpu::Recording& recording, const Land& land, Features features) {
    gpu::push_fragment_uniforms(recording.commands, 1, LookUniforms{.features = features});
    gpu::push_fragment_uniforms(recording.commands, 2, land.placed);
    gpu::push_fragment_uniforms(recording.commands, 3, land.surface);
    SDL_BindGPUFragmentSamplers(recording.pass, 0, land.textures.data(), land.textures.size());
}

void TerrainPass::record(const gpu::Recording& recording, const glm::mat4& scene_to_clip, MeshPassKind kind,
                         std::size_t map) {
    const auto calls = calls_.find({kind, map});
    if (calls == calls_.end()) {
        return;
    }
    // What stands on the ground hides some of it, and so goes first.
    meshes_.record(recording, scene_to_clip, calls->second.props);
    const auto [commands, pass] = recording;
    for (const Call& call : calls->second.patches) {
        Land& land = *call.land;
        land.placed.scene_to_clip = scene_to_clip;
        SDL_BindGPUGraphicsPipeline(pass, call.pipeline);
        SDL_PushGPUVertexUniformData(commands, 0, &land.placed, sizeof land.placed);
        if (kind == MeshPassKind::color) {
            bind(recording, land, offered_ | land.shading);
        }
        SDL_GPUBuffer* const heights = land.heights.buffer();
        const SDL_GPUBufferBinding instances{patch_stream_.buffer()};
        const SDL_GPUBufferBinding indices{indices_.get()};
        SDL_BindGPUVertexStorageBuffers(pass, 0, &heights, 1);
        SDL_BindGPUVertexBuffers(pass, 0, &instances, 1);
        SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_16BIT);
        SDL_DrawGPUIndexedPrimitives(pass, call.index_count, call.instance_count, call.first_index, 0,
                                     call.first_instance);
        ++shop_.counts.draw_calls;
        shop_.counts.triangles += std::int64_t{call.index_count / 3} * call.instance_count;
    }
}

void TerrainPass::record_seas(const gpu::Recording& recording, const glm::mat4& scene_to_clip) {
    for (const auto& land : lands_) {
        if (land->terrain->sea_level) {
            land->placed.scene_to_clip = scene_to_clip;
            SDL_BindGPUGraphicsPipeline(recording.pass, land->sea);
            SDL_PushGPUVertexUniformData(recording.commands, 0, &land->placed, sizeof land->placed);
            bind(recording, *land, sea_features());
            SDL_DrawGPUPrimitives(recording.pass, 24 * sea_rings, 1, 0, 0);
            ++shop_.counts.draw_calls;
            shop_.counts.triangles += 8 * sea_rings;
        }
    }
}

} // namespace cairn
