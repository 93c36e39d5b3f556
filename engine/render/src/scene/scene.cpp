#include "scene.hpp"

#include <limits>

namespace cairn {
namespace {

constexpr std::uint32_t max_lod_levels = 8;

/// Culls pieces against a view, and groups them into draws.
class DrawCollector {
public:
    DrawCollector(const World& world, const ModelIndex& models, const QualityPreset& preset, Scene& scene)
        : world_(world), models_(models), scene_(scene),
          allowed_error_(2 * preset.lod_error / static_cast<float>(scene.size.y)) {
        scene.buckets.resize(models.batch_limit() * max_lod_levels);
    }

    /// Fills the scene's `opaque` and `blended`, and returns the bounds of those and `others`.
    Box collect_visible(std::span<const Plane> view, const std::optional<Box>& others) {
        glm::vec3 low = others ? others->centre - others->half_size : glm::vec3(std::numeric_limits<float>::max());
        glm::vec3 high = others ? others->centre + others->half_size : -low;
        std::vector<BlendedPiece> blended;
        const auto in_view = [&](const Box& box) { return intersects(view, box); };
        find(in_view, [&](const ModelIndex::Piece& piece, std::uint32_t id, const Box& box) {
            low = glm::min(low, box.centre - box.half_size);
            high = glm::max(high, box.centre + box.half_size);
            if ((piece.batch->base_features & feature::with_blend) != 0) {
                blended.emplace_back(sort_distance(scene_.frustum, box.centre), id,
                                     Draw{piece.batch, level_of(piece, box)});
            } else {
                add(piece, id, box);
            }
        });
        scene_.opaque = take_draws();
        scene_.blended = sort_blended(blended);
        return {high / 2.0F + low / 2.0F, high / 2.0F - low / 2.0F};
    }

    std::vector<Draw> collect_casters(const auto& accepts) {
        find(accepts, [&](const ModelIndex::Piece& piece, std::uint32_t id, const Box& box) {
            if (piece.casts_shadows) {
                add(piece, id, box);
            }
        });
        return take_draws();
    }

private:
    struct BlendedPiece {
        float distance = 0;
        std::uint32_t id = 0;
        Draw draw;
    };

    void find(const auto& accepts, const auto& visit) {
        scene_.bounds_tested += models_.octree().find(scene_.view->position, accepts, [&](auto id, const Box& box) {
            const ModelIndex::Piece& piece = models_.pieces()[id];
            if (world_.hierarchy.shown(piece.entity)) {
                visit(piece, id, box);
            }
        });
    }

    /// The LOD for the camera. Shadow maps use it too, because a different LOD would cause patches of self-shadowing.
    std::uint32_t level_of(const ModelIndex::Piece& piece, const Box& box) const {
        const std::vector<Lod>& lods = piece.mesh->lods;
        if (lods.empty()) {
            return 0;
        }
        const float nearest = glm::length(glm::max(glm::abs(box.centre) - box.half_size, 0.0F));
        const double allowed = scene_.frustum.half_size_at(nearest).y * allowed_error_ / piece.scale;
        const auto too_coarse = std::ranges::upper_bound(lods, allowed, {}, &Lod::error);
        return std::min<std::uint32_t>(too_coarse - lods.begin(), max_lod_levels - 1);
    }

    std::vector<std::uint32_t>& bucket_of(const Draw& draw) {
        return scene_.buckets[draw.batch->number * max_lod_levels + draw.level];
    }

    void add(const ModelIndex::Piece& piece, std::uint32_t id, const Box& box) {
        const Draw draw{piece.batch, level_of(piece, box)};
        std::vector<std::uint32_t>& bucket = bucket_of(draw);
        if (bucket.empty()) {
            open_draws_.push_back(draw);
        }
        bucket.push_back(id);
    }

    /// Alpha-tested draws come last, because a shader that discards must run before its depth is known.
    std::vector<Draw> take_draws() {
        std::ranges::stable_sort(open_draws_, {}, [](const Draw& draw) {
            return std::pair(draw.batch->base_features & feature::with_mask, draw.batch->features());
        });
        for (Draw& draw : open_draws_) {
            std::vector<std::uint32_t>& bucket = bucket_of(draw);
            draw.first_instance = scene_.instance_ids.size();
            draw.instance_count = bucket.size();
            scene_.instance_ids.append_range(bucket);
            bucket.clear();
        }
        return std::exchange(open_draws_, {});
    }

    /// Sorts blended pieces farthest first, and records where each of the scene's emitters falls among their draws.
    std::vector<Draw> sort_blended(std::vector<BlendedPiece>& pieces) {
        std::ranges::sort(pieces, {}, [](const BlendedPiece& piece) { return std::pair(-piece.distance, piece.id); });
        std::vector<Draw> draws;
        auto emitter = scene_.emitters.begin();
        const auto advance_emitters_beyond = [&](float distance) {
            const auto first = emitter;
            for (; emitter != scene_.emitters.end() && emitter->distance > distance; ++emitter) {
                emitter->blended_draws_before = draws.size();
            }
            return emitter != first;
        };
        for (const auto& [distance, id, draw] : pieces) {
            if (advance_emitters_beyond(distance) || draws.empty() || draws.back().batch != draw.batch ||
                draws.back().level != draw.level) {
                draws.emplace_back(draw.batch, draw.level, scene_.instance_ids.size());
            }
            ++draws.back().instance_count;
            scene_.instance_ids.push_back(id);
        }
        advance_emitters_beyond(-std::numeric_limits<float>::infinity());
        return draws;
    }

    const World& world_;
    const ModelIndex& models_;
    Scene& scene_;
    /// The LOD error, as a fraction of half the picture's height.
    float allowed_error_;
    /// One for each bucket that is not empty.
    std::vector<Draw> open_draws_;
};

void add_sun_shadow_maps(DrawCollector& collector, const Box& visible, int side, Scene& scene) {
    const Sun& sun = scene.lighting.sun;
    const CascadeOptions options{
        .to_sun = sun.to_sun,
        .camera_position = scene.view->position,
        .visible = visible,
        .distance = std::min(sun.shadow_distance, scene.frustum.far),
        .resolution = side,
    };
    if (options.distance <= scene.frustum.near) {
        return;
    }
    scene.cascades = fit_cascades(scene.frustum, options);
    const glm::vec3 light_direction = -sun.to_sun;
    for (int index = 0; index < cascade_count; ++index) {
        const Cascade& cascade = scene.cascades->slices[index];
        const auto casts_into_slice = [receivers = cascade.receivers, light_direction](const Box& box) {
            return sweep_intersects(receivers, box, light_direction);
        };
        scene.sun_shadow_maps.emplace_back(glm::ivec2(index & 1, index >> 1) * side, glm::ivec2(side),
                                           cascade.scene_to_clip, collector.collect_casters(casts_into_slice),
                                           casts_into_slice);
    }
}

void add_local_shadow_maps(DrawCollector& collector, std::span<const Plane> view, int atlas_side, Scene& scene) {
    for (const ShadowTile& tile : allocate_shadow_tiles(scene.lighting, atlas_side, view)) {
        scene.scene_to_local_atlas.push_back(tile.scene_to_atlas);
        const auto in_tile_frustum = [volume = tile.volume](const Box& box) { return intersects(volume, box); };
        scene.local_shadow_maps.emplace_back(tile.corner, glm::ivec2(tile.side), tile.scene_to_clip,
                                             tile.needed ? collector.collect_casters(in_tile_frustum)
                                                         : std::vector<Draw>(),
                                             tile.needed ? std::function(in_tile_frustum) : nullptr);
    }
}

} // namespace

void gather_scene(World& world, const ModelIndex& models, const View& view, glm::ivec2 size,
                  const QualityPreset& preset, const std::optional<Box>& terrain_bounds, Scene& scene) {
    scene.instance_ids.clear();
    scene = {.view = &view,
             .size = size,
             .frustum = frustum_of(view, size),
             .clusters = std::move(scene.clusters),
             .instance_ids = std::move(scene.instance_ids),
             .buckets = std::move(scene.buckets)};
    const std::array<Plane, 6> in_view = planes_of(scene.frustum);
    scene.lighting = gather_lighting(world, view.position, in_view);
    fill_clusters(scene.frustum, size, scene.lighting.bounding_spheres, scene.clusters);
    scene.emitters = gather_visible_emitters(world, scene.frustum, view.position);

    DrawCollector collector(world, models, preset, scene);
    const Box visible = collector.collect_visible(in_view, terrain_bounds);
    if (terrain_bounds || !scene.instance_ids.empty()) {
        add_sun_shadow_maps(collector, visible, preset.cascade_side, scene);
        add_local_shadow_maps(collector, in_view, preset.local_atlas_side, scene);
    }
}

} // namespace cairn
