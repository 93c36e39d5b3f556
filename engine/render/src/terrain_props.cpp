#include "terrain_props.hpp"

namespace cairn {
namespace {

/// From its origin.
double radius_of(const LoadedModel& model) {
    return glm::length(glm::max(glm::abs(model.min), glm::abs(model.max)));
}

Batch batch_of(const LoadedModel::Piece& piece, const LoadedMaterial& material) {
    Batch batch{.mesh = piece.mesh,
                .look = std::make_shared<Look>(look_of(material)),
                .mirrored = glm::determinant(Mat3(piece.transform)) < 0,
                .glossy_members = is_glossy(material.material) ? 1U : 0U};
    batch.own_features = (batch.look->uniforms.features | features_of(*piece.mesh)) & ~feature::with_deform;
    // There are too many to sort, so what would be blended is cut out.
    if ((batch.own_features & feature::with_blend) != 0) {
        batch.own_features = (batch.own_features & ~feature::with_blend) | feature::with_mask;
    }
    return batch;
}

/// A copy that is to be drawn.
struct Seen {
    Affine transform;
    /// How far its simpler meshes may stray, before its own scale.
    double allowed_error;
};

} // namespace

double TerrainProps::tallest(const Terrain& terrain) {
    double tallest = 0;
    for (std::size_t index = 0; index < terrain.scatter.size(); ++index) {
        tallest = std::max(tallest, radius_of(*terrain.scatter[index].model) * terrain.scatter[index].scale.y);
    }
    return tallest;
}

void TerrainProps::prepare(const Terrain& terrain, const Ground& ground, const Vec3& eye, Output& output) {
    if (revision_ != terrain.scatter_revision || placement_ != ground.placement) {
        plots_.clear();
        revision_ = terrain.scatter_revision;
        placement_ = ground.placement;
    }
    kinds_.clear();
    for (std::size_t index = 0; index < terrain.scatter.size(); ++index) {
        const Scatter& rule = terrain.scatter[index];
        Kind& kind = kinds_.emplace_back(&rule, rule.model.get());
        for (const LoadedModel::Piece& piece : rule.model->pieces) {
            const LoadedMaterial& material = rule.material.handle ? *rule.material.handle : *piece.material;
            kind.pieces.emplace_back(&output.batches.emplace_back(batch_of(piece, material)),
                                     instance_of(material.material, {}));
        }
        const double above =
            eye.y - placement_.centre.y - ground.relief->span_of(ground.relief->root()).high * placement_.step.y;
        if (above > kind.rule->distance) {
            continue;
        }
        const Scatterer scatterer(terrain, ground, index);
        scatterer.plots_near(eye, kind.rule->distance).each([&](int x, int z) {
            const auto [entry, is_new] = plots_.try_emplace({index, x, z});
            Plot& plot = entry->second;
            if (is_new) {
                scatterer.fill({x, z}, plot.copies);
                plot.samples = scatterer.samples_under({x, z});
                plot.high = -(plot.low = Vec3(INFINITY));
                for (const Scattered& copy : plot.copies) {
                    plot.low = glm::min(plot.low, copy.position);
                    plot.high = glm::max(plot.high, copy.position);
                }
            }
            plot.used = true;
            if (glm::distance(eye, glm::clamp(eye, plot.low, plot.high)) < kind.rule->distance &&
                !plot.copies.empty()) {
                kind.plots.push_back(&plot);
            }
        });
        std::ranges::sort(kind.plots, {},
                          [&](const Plot* plot) { return glm::distance(eye, (plot->low + plot->high) / 2.0); });
    }
}

void TerrainProps::pick(const Scene& scene, float allowed_error, const std::function<bool(const Box&)>& wanted,
                        bool for_shadow, Output& output, std::vector<Draw>& draws) const {
    const Vec3& eye = scene.view->position;
    std::vector<Seen> seen;
    for (const Kind& kind : kinds_) {
        const double radius = radius_of(*kind.model);
        seen.clear();
        for (const Plot* plot : kind.plots) {
            const Box around{(plot->low + plot->high) / 2.0 - eye,
                             (plot->high - plot->low) / 2.0 + radius * kind.rule->scale.y};
            if ((for_shadow && !kind.rule->cast_shadows) || !wanted(around)) {
                continue;
            }
            for (const Scattered& copy : plot->copies) {
                // Each goes at its own distance, so that a forest thins out and has no edge.
                const double own_share = 0.6 + 0.4 * glm::fract(copy.rotation.w * 977);
                const double distance = glm::distance(copy.position, eye);
                const double scale = copy.scale * std::min(8 * (own_share - distance / kind.rule->distance), 1.0);
                if (scale > 1e-3 * copy.scale && wanted({copy.position - eye, glm::vec3(radius * scale)})) {
                    seen.emplace_back(to_affine({copy.position, copy.rotation, Vec3(scale)}),
                                      scene.frustum.half_size_at(std::max(distance - radius * scale, 0.0)).y *
                                          allowed_error / scale);
                }
            }
        }
        for (std::size_t index = 0; index < kind.pieces.size() && !seen.empty(); ++index) {
            const LoadedModel::Piece& piece = kind.model->pieces[index];
            const Mat3 axes(piece.transform);
            const double stretch = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
            const std::vector<Lod>& lods = piece.mesh->lods;
            auto [batch, instance] = kind.pieces[index];
            for (std::uint32_t level = 0; level <= lods.size() && !piece.mesh->indices.empty(); ++level) {
                const auto first = static_cast<std::uint32_t>(output.instances.size());
                for (const Seen& copy : seen) {
                    const double allowed = copy.allowed_error / stretch;
                    if ((level == 0 || lods[level - 1].error <= allowed) &&
                        (level == lods.size() || lods[level].error > allowed) &&
                        place_instance(compose(copy.transform, piece.transform), instance)) {
                        output.instances.push_back(instance);
                    }
                }
                if (output.instances.size() > first) {
                    draws.emplace_back(batch, level, first, output.instances.size() - first);
                }
            }
        }
    }
}

void TerrainProps::forget(const GridRect& samples) {
    std::erase_if(plots_, [&](const auto& entry) { return !entry.second.samples.within(samples).empty(); });
}

void TerrainProps::end_frame() {
    std::erase_if(plots_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [key, plot] : plots_) {
        plot.used = false;
    }
}

} // namespace cairn
