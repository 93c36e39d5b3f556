#include "scatter_cache.hpp"

namespace cairn {
namespace {

/// The bounding radius about the model's origin.
double radius_of(const LoadedModel& model) {
    return glm::length(glm::max(glm::abs(model.min), glm::abs(model.max)));
}

Batch batch_of(const LoadedModel::Piece& piece, const LoadedMaterial& material) {
    Batch batch{.mesh = piece.mesh,
                .draw_material = std::make_shared<DrawMaterial>(make_draw_material(material)),
                .mirrored = glm::determinant(Mat3(piece.transform)) < 0,
                .glossy_count = is_glossy(material.material) ? 1U : 0U};
    batch.base_features = (batch.draw_material->uniforms.features | features_of(*piece.mesh)) & ~feature::with_deform;
    // There are too many instances to sort, so a blended material is alpha tested instead.
    if ((batch.base_features & feature::with_blend) != 0) {
        batch.base_features = (batch.base_features & ~feature::with_blend) | feature::with_mask;
    }
    return batch;
}

/// An instance that passed culling.
struct VisibleInstance {
    Affine transform;
    /// The LOD error that it may have, in the model's units.
    double allowed_error;
};

} // namespace

double ScatterCache::max_height(const Terrain& terrain) {
    double max_height = 0;
    for (const Scatter& rule : terrain.scatter) {
        max_height = std::max(max_height, radius_of(*rule.model) * rule.scale.y);
    }
    return max_height;
}

void ScatterCache::prepare(const Terrain& terrain, const TerrainSurface& ground, const Vec3& eye, Output& output) {
    if (revision_ != terrain.scatter_revision || placement_ != ground.placement) {
        cells_.clear();
        revision_ = terrain.scatter_revision;
        placement_ = ground.placement;
    }
    rules_.clear();
    for (std::size_t index = 0; index < terrain.scatter.size(); ++index) {
        const Scatter& rule = terrain.scatter[index];
        RuleState& state = rules_.emplace_back(&rule, rule.model.get());
        for (const LoadedModel::Piece& piece : rule.model->pieces) {
            const LoadedMaterial& material = rule.material.handle ? *rule.material.handle : *piece.material;
            state.pieces.emplace_back(&output.batches.emplace_back(batch_of(piece, material)),
                                      instance_of(material.material, {}));
        }
        const double above = eye.y - placement_.centre.y -
                             ground.height_field->span_of(ground.height_field->root()).high * placement_.step.y;
        if (above > state.rule->distance) {
            continue;
        }
        const Scatterer scatterer(terrain, ground, index);
        scatterer.plots_near(eye, state.rule->distance).each([&](int x, int z) {
            const auto [entry, is_new] = cells_.try_emplace({index, x, z});
            Cell& cell = entry->second;
            if (is_new) {
                scatterer.fill({x, z}, cell.instances);
                cell.samples = scatterer.samples_under({x, z});
                cell.high = -(cell.low = Vec3(INFINITY));
                for (const Scattered& placed : cell.instances) {
                    cell.low = glm::min(cell.low, placed.position);
                    cell.high = glm::max(cell.high, placed.position);
                }
            }
            cell.used = true;
            if (glm::distance(eye, glm::clamp(eye, cell.low, cell.high)) < state.rule->distance &&
                !cell.instances.empty()) {
                state.cells.push_back(&cell);
            }
        });
        std::ranges::sort(state.cells, {},
                          [&](const Cell* cell) { return glm::distance(eye, (cell->low + cell->high) / 2.0); });
    }
}

void ScatterCache::collect(const Scene& scene, float allowed_error, const std::function<bool(const Box&)>& accepts,
                           bool for_shadow, Output& output, std::vector<Draw>& draws) const {
    const Vec3& eye = scene.view->position;
    std::vector<VisibleInstance> visible;
    for (const RuleState& state : rules_) {
        const double radius = radius_of(*state.model);
        visible.clear();
        for (const Cell* cell : state.cells) {
            const Box cell_bounds{(cell->low + cell->high) / 2.0 - eye,
                                  (cell->high - cell->low) / 2.0 + radius * state.rule->scale.y};
            if ((for_shadow && !state.rule->cast_shadows) || !accepts(cell_bounds)) {
                continue;
            }
            for (const Scattered& placed : cell->instances) {
                // Each instance shrinks away at its own distance, so that a forest thins out and has no edge.
                const double cull_fraction = 0.6 + 0.4 * glm::fract(placed.rotation.w * 977);
                const double distance = glm::distance(placed.position, eye);
                const double scale =
                    placed.scale * std::min(8 * (cull_fraction - distance / state.rule->distance), 1.0);
                if (scale > 1e-3 * placed.scale && accepts({placed.position - eye, glm::vec3(radius * scale)})) {
                    visible.emplace_back(to_affine({placed.position, placed.rotation, Vec3(scale)}),
                                         scene.frustum.half_size_at(std::max(distance - radius * scale, 0.0)).y *
                                             allowed_error / scale);
                }
            }
        }
        for (std::size_t index = 0; index < state.pieces.size() && !visible.empty(); ++index) {
            const LoadedModel::Piece& piece = state.model->pieces[index];
            const Mat3 axes(piece.transform);
            const double piece_scale = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
            const std::vector<Lod>& lods = piece.mesh->lods;
            auto [batch, instance] = state.pieces[index];
            for (std::uint32_t level = 0; level <= lods.size() && !piece.mesh->indices.empty(); ++level) {
                const auto first = static_cast<std::uint32_t>(output.instances.size());
                for (const VisibleInstance& placed : visible) {
                    const double allowed = placed.allowed_error / piece_scale;
                    if ((level == 0 || lods[level - 1].error <= allowed) &&
                        (level == lods.size() || lods[level].error > allowed) &&
                        set_instance_transform(compose(placed.transform, piece.transform), instance)) {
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

void ScatterCache::invalidate(const GridRect& samples) {
    std::erase_if(cells_, [&](const auto& entry) { return !entry.second.samples.within(samples).empty(); });
}

void ScatterCache::end_frame() {
    std::erase_if(cells_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [key, cell] : cells_) {
        cell.used = false;
    }
}

} // namespace cairn
