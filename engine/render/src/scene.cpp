#include "scene.hpp"

#include <limits>

namespace cairn {
namespace {

constexpr std::uint32_t most_levels = 8;

/// Sorts the pieces that a view finds into draws.
class Picker {
public:
    Picker(const World& world, const ModelIndex& models, const Preset& preset, Scene& scene)
        : world_(world), models_(models), scene_(scene),
          allowed_error_(2 * preset.lod_error / static_cast<float>(scene.size.y)) {
        scene.buckets.resize(models.batch_limit() * most_levels);
    }

    /// Fills the scene's `opaque` and `blended`, and returns the box around them and `others`.
    Box pick_visible(std::span<const Plane> view, const std::optional<Box>& others) {
        glm::vec3 low = others ? others->centre - others->half_size : glm::vec3(std::numeric_limits<float>::max());
        glm::vec3 high = others ? others->centre + others->half_size : -low;
        std::vector<Translucent> translucent;
        const auto in_view = [&](const Box& box) { return touches(view, box); };
        find(in_view, [&](const ModelIndex::Piece& piece, std::uint32_t id, const Box& box) {
            low = glm::min(low, box.centre - box.half_size);
            high = glm::max(high, box.centre + box.half_size);
            if ((piece.batch->own_features & feature::with_blend) != 0) {
                translucent.emplace_back(distance_for_sorting(scene_.frustum, box.centre), id,
                                         Draw{piece.batch, level_of(piece, box)});
            } else {
                add(piece, id, box);
            }
        });
        scene_.opaque = take_draws();
        scene_.blended = in_order(translucent);
        return {high / 2.0F + low / 2.0F, high / 2.0F - low / 2.0F};
    }

    std::vector<Draw> pick_casters(const auto& wanted) {
        find(wanted, [&](const ModelIndex::Piece& piece, std::uint32_t id, const Box& box) {
            if (piece.casts_shadows) {
                add(piece, id, box);
            }
        });
        return take_draws();
    }

private:
    struct Translucent {
        float distance = 0;
        std::uint32_t id = 0;
        Draw draw;
    };

    void find(const auto& wanted, const auto& visit) {
        scene_.bounds_tested += models_.places().find(scene_.view->position, wanted, [&](auto id, const Box& box) {
            const ModelIndex::Piece& piece = models_.pieces()[id];
            if (world_.hierarchy.shown(piece.entity)) {
                visit(piece, id, box);
            }
        });
    }

    /// As the camera sees it, in shadow maps too: another level there would shadow this one in patches.
    std::uint32_t level_of(const ModelIndex::Piece& piece, const Box& box) const {
        const std::vector<Lod>& lods = piece.mesh->lods;
        if (lods.empty()) {
            return 0;
        }
        const float nearest = glm::length(glm::max(glm::abs(box.centre) - box.half_size, 0.0F));
        const double allowed = scene_.frustum.half_size_at(nearest).y * allowed_error_ / piece.scale;
        const auto too_coarse = std::ranges::upper_bound(lods, allowed, {}, &Lod::error);
        return std::min<std::uint32_t>(too_coarse - lods.begin(), most_levels - 1);
    }

    std::vector<std::uint32_t>& bucket_of(const Draw& draw) {
        return scene_.buckets[draw.batch->number * most_levels + draw.level];
    }

    void add(const ModelIndex::Piece& piece, std::uint32_t id, const Box& box) {
        const Draw draw{piece.batch, level_of(piece, box)};
        std::vector<std::uint32_t>& bucket = bucket_of(draw);
        if (bucket.empty()) {
            open_draws_.push_back(draw);
        }
        bucket.push_back(id);
    }

    /// Those with holes come last, since a shader that discards must run before its depth is known.
    std::vector<Draw> take_draws() {
        std::ranges::stable_sort(open_draws_, {}, [](const Draw& draw) {
            return std::pair(draw.batch->own_features & feature::with_mask, draw.batch->features());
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

    /// Sorts the scene's clouds in among them.
    std::vector<Draw> in_order(std::vector<Translucent>& pieces) {
        std::ranges::sort(pieces, {}, [](const Translucent& piece) { return std::pair(-piece.distance, piece.id); });
        std::vector<Draw> draws;
        auto cloud = scene_.clouds.begin();
        const auto pass_clouds_beyond = [&](float distance) {
            const auto first = cloud;
            for (; cloud != scene_.clouds.end() && cloud->distance > distance; ++cloud) {
                cloud->draws_behind = draws.size();
            }
            return cloud != first;
        };
        for (const auto& [distance, id, draw] : pieces) {
            if (pass_clouds_beyond(distance) || draws.empty() || draws.back().batch != draw.batch ||
                draws.back().level != draw.level) {
                draws.emplace_back(draw.batch, draw.level, scene_.instance_ids.size());
            }
            ++draws.back().instance_count;
            scene_.instance_ids.push_back(id);
        }
        pass_clouds_beyond(-std::numeric_limits<float>::infinity());
        return draws;
    }

    const World& world_;
    const ModelIndex& models_;
    Scene& scene_;
    /// As a share of half the picture's height.
    float allowed_error_;
    /// One for each bucket that is not empty.
    std::vector<Draw> open_draws_;
};

void add_sun_maps(Picker& picker, const Box& visible, int side, Scene& scene) {
    const Sun& sun = scene.lighting.sun;
    const CascadeOptions options{
        .to_sun = sun.toward,
        .camera_position = scene.view->position,
        .visible = visible,
        .distance = std::min(sun.shadow_distance, scene.frustum.far),
        .resolution = side,
    };
    if (options.distance <= scene.frustum.near) {
        return;
    }
    scene.cascades = fit_cascades(scene.frustum, options);
    const glm::vec3 travel = -sun.toward;
    for (int index = 0; index < cascade_count; ++index) {
        const Cascade& cascade = scene.cascades->slices[index];
        const auto shades_slice = [receivers = cascade.receivers, travel](const Box& box) {
            return sweep_touches(receivers, box, travel);
        };
        scene.sun_maps.emplace_back(glm::ivec2(index & 1, index >> 1) * side, glm::ivec2(side), cascade.scene_to_clip,
                                    picker.pick_casters(shades_slice), shades_slice);
    }
}

void add_lamp_maps(Picker& picker, std::span<const Plane> view, int atlas_side, Scene& scene) {
    for (const ShadowTile& tile : share_shadow_atlas(scene.lighting, atlas_side, view)) {
        scene.scene_to_lamp_atlas.push_back(tile.scene_to_atlas);
        const auto in_beam = [volume = tile.volume](const Box& box) { return touches(volume, box); };
        scene.lamp_maps.emplace_back(tile.corner, glm::ivec2(tile.side), tile.scene_to_clip,
                                     tile.needed ? picker.pick_casters(in_beam) : std::vector<Draw>(),
                                     tile.needed ? std::function(in_beam) : nullptr);
    }
}

} // namespace

void gather_scene(World& world, const ModelIndex& models, const View& view, glm::ivec2 size, const Preset& preset,
                  const std::optional<Box>& landscape, Scene& scene) {
    scene.instance_ids.clear();
    scene = {.view = &view,
             .size = size,
             .frustum = frustum_of(view, size),
             .clusters = std::move(scene.clusters),
             .instance_ids = std::move(scene.instance_ids),
             .buckets = std::move(scene.buckets)};
    const std::array<Plane, 6> in_view = planes_of(scene.frustum);
    scene.lighting = gather_lighting(world, view.position, in_view);
    fill_clusters(scene.frustum, size, scene.lighting.reaches, scene.clusters);
    scene.clouds = gather_clouds(world, scene.frustum, view.position);

    Picker picker(world, models, preset, scene);
    const Box visible = picker.pick_visible(in_view, landscape);
    if (landscape || !scene.instance_ids.empty()) {
        add_sun_maps(picker, visible, preset.cascade_side, scene);
        add_lamp_maps(picker, in_view, preset.lamp_atlas_side, scene);
    }
}

} // namespace cairn
