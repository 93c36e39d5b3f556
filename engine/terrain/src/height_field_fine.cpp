// The fine grid of a HeightField: its detail and its edits.
#include <cairn/terrain/height_field.hpp>

#include <cairn/terrain/noise.hpp>

namespace cairn {
namespace {

/// The weights of four samples in a Catmull-Rom spline, between the middle two.
std::array<double, 4> spline_weights(double t) {
    return {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2, ((4 - 3 * t) * t + 1) * t / 2,
            (t - 1) * t * t / 2};
}

} // namespace

bool HeightField::is_refined(glm::ivec2 cell) const {
    // A patch of level -4 is one cell wide.
    const int level = std::max(-fine_levels(), -4);
    return has_detail() || (is_edited_finely_ && fine_node({level, cell >> (level + 4)}).is_edited);
}

bool HeightField::has_paint() const {
    return std::ranges::any_of(edits_->fine.tiles, [](const auto& entry) { return !entry.second->paints.empty(); });
}

double HeightField::smoothing_limit() const {
    return std::min(map_->cell_size.x, map_->cell_size.y) / 16;
}

double HeightField::detail_error(int level) const {
    const double fraction = Patch{std::min(level, 0)}.width() / Patch::side;
    return has_detail() ? (options_.detail + smoothing_limit() * fraction / 2) * fraction : 0;
}

double HeightField::roughness_at(glm::ivec2 cell, const Vec2& within) const {
    const auto roughness = [&](int x, int z) {
        const glm::ivec2 sample = cell + glm::ivec2(x, z);
        const float height = at(sample.x, sample.y);
        const auto is_level_along = [&](glm::ivec2 axis) {
            return clamped(sample - axis) == height || clamped(sample + axis) == height;
        };
        const float original = map_->at(sample.x, sample.y);
        return height != original && (original != 0 || !sea_bed_) && is_level_along({1, 0}) && is_level_along({0, 1})
                   ? 0
                   : 1;
    };
    return edited_tiles_.empty() ? 1 : Facet::in_cell(within, roughness).height;
}

/// It rounds the heightmap's creases off, and adds bumps. Both are zero at the heightmap's own samples.
double HeightField::detail_at(glm::ivec2 sample, glm::ivec2 cell, const Vec2& within, double height) const {
    const std::array across = spline_weights(within.x);
    const std::array down = spline_weights(within.y);
    double rounded = 0;
    GridRect{{0, 0}, {3, 3}}.each(
        [&](int x, int z) { rounded += across[x] * down[z] * (clamped(cell + glm::ivec2(x, z) - 1) - height); });
    const int levels = fine_levels();
    double bumps = 0;
    for (int octave = 1; octave < levels; ++octave) {
        // Gradient noise is zero on its own lattice.
        const int period = 1 << (levels - octave);
        if (sample.x % period != 0 || sample.y % period != 0) {
            const std::uint32_t seed = lattice_bits(options_.detail_seed, octave, 7);
            bumps += gradient_noise(Vec2(sample) / static_cast<double>(period), seed).value / (1 << octave);
        }
    }
    // A shore stays where the heightmap has it.
    const double presence = sea_bed_ ? std::min(std::abs(height) / (2 * options_.detail), 1.0) : 1;
    return rounded / std::sqrt(1 + rounded * rounded / (smoothing_limit() * smoothing_limit())) +
           options_.detail * bumps * presence;
}

double HeightField::unlifted_at(glm::ivec2 sample) const {
    const int levels = fine_levels();
    const glm::ivec2 cell = glm::min(sample >> levels, last_ - 1);
    const Vec2 within = Vec2(sample - (cell << levels)) / static_cast<double>(1 << levels);
    if (glm::fract(within) == Vec2(0)) {
        return at(sample.x >> levels, sample.y >> levels);
    }
    const double height = facet_in(cell, within).height;
    return has_detail() ? height + detail_at(sample, cell, within, height) * roughness_at(cell, within) : height;
}

float HeightField::fine_at(glm::ivec2 sample) const {
    return static_cast<float>(unlifted_at(sample) + (is_edited_finely_ ? edits_->fine.at(sample).lift : 0));
}

float HeightField::vertex_height(const Patch& patch, glm::ivec2 vertex) const {
    const glm::ivec2 place = patch.index * Patch::side + vertex;
    return is_refined() ? fine_at(glm::min(place << (patch.level + fine_levels()), fine_samples().last))
                        : clamped(place << patch.level);
}

Facet HeightField::fine_facet_in(glm::ivec2 cell, const Vec2& within) const {
    const Facet facet = Facet::in_cell(within, [&](int x, int z) { return fine_at(cell + glm::ivec2(x, z)); });
    return {facet.height, facet.slope * static_cast<double>(1 << fine_levels())};
}

HeightSpan HeightField::refined_span_of(const Patch& patch) const {
    HeightSpan span{INFINITY, -INFINITY};
    const GridRect samples = samples_of(patch);
    if (patch.level >= 0) {
        span = coarse_span_of(patch);
    } else if (patch.width() >= 1) {
        samples.each([&](int x, int z) { span = span.with({at(x, z), at(x, z)}); });
    } else {
        GridRect{{0, 0}, {1, 1}}.each([&](int x, int z) {
            const Vec2 within = patch.start() + Vec2(x, z) * patch.width() - Vec2(samples.first);
            const auto height = static_cast<float>(facet_in(samples.first, within).height);
            span = span.with({height, height});
        });
    }
    const HeightSpan lifts = fine_node(patch).lifts;
    const auto detail = static_cast<float>(has_detail() ? 1.7 * options_.detail + smoothing_limit() : 0);
    return {span.low + lifts.low - detail, span.high + lifts.high + detail};
}

FineTile& HeightField::fine_tile_to_edit(glm::ivec2 sample) {
    const int levels = fine_levels();
    FineEdits& fine = unshared_edits().fine;
    fine.levels = levels;
    std::shared_ptr<FineTile>& tile = fine.tiles[FineEdits::key_of(sample / FineTile::side)];
    if (!tile || tile.use_count() > 1) {
        tile = std::make_shared<FineTile>(tile ? *tile : FineTile());
    }
    return *tile;
}

void HeightField::rehash_fine_tile(glm::ivec2 sample) {
    FineTile& tile = fine_tile_to_edit(sample);
    const std::uint64_t old_hash = tile.hash;
    tile.rehash(FineEdits::key_of(sample / FineTile::side));
    unshared_edits().hash += tile.hash - old_hash;
}

void HeightField::edit_finely(const GridRect& area, const std::function<void(glm::ivec2, FineSample&)>& edit) {
    float rise = 0;
    bool has_changed = false;
    bool is_reshaped = false;
    GridRect{area.first / FineTile::side, area.last / FineTile::side}.each([&](int tile_x, int tile_z) {
        const GridRect samples = FineEdits::samples_of(FineEdits::key_of({tile_x, tile_z}));
        const FineTile* read = edits_->fine.tile_at(samples.first);
        FineTile* written = nullptr;
        samples.within(area).each([&](int x, int z) {
            const std::size_t place = FineTile::place_of({x, z});
            const FineSample old = read != nullptr ? read->get(place) : FineSample();
            FineSample sample = old;
            edit({x, z}, sample);
            if (sample != old) {
                read = written = written != nullptr ? written : &fine_tile_to_edit(samples.first);
                written->set(place, sample);
                rise = std::max(rise, sample.lift - old.lift);
                is_reshaped = is_reshaped || sample.lift != old.lift || sample.is_hole != old.is_hole;
            }
        });
        if (written != nullptr) {
            rehash_fine_tile(samples.first);
            has_changed = true;
        }
    });
    if (is_reshaped) {
        update_fine_tree(area);
    }
    if (has_changed) {
        record_fine_change(area, rise);
    }
}

void HeightField::remove_copy(glm::ivec2 sample, const CopyId& copy) {
    std::vector<CopyId>& removed = fine_tile_to_edit(sample).removed;
    removed.insert(std::ranges::lower_bound(removed, copy), copy);
    rehash_fine_tile(sample);
    record_fine_change({sample, sample}, 0);
}

void HeightField::update_fine_tree(const GridRect& samples) {
    fine_tree_.update(edits_->fine, samples);
    is_edited_finely_ = fine_node(root()).is_edited;
}

void HeightField::record_fine_change(const GridRect& samples, float rise) {
    const GridRect cells = samples.grown(1).within(fine_samples());
    add_to_history(
        {GridRect{cells.first >> fine_levels(), (cells.last >> fine_levels()) + 1}.within(this->samples()), rise});
}

void HeightField::rebuild_fine_tree() {
    fine_tree_ = {fine_samples().last, root().level + fine_levels()};
    for (const auto& [key, tile] : edits_->fine.tiles) {
        fine_tree_.update(edits_->fine, FineEdits::samples_of(key).within(fine_samples()));
    }
    is_edited_finely_ = fine_node(root()).is_edited;
}

void HeightField::follow_fine_edits(const FineEdits& old) {
    constexpr auto any_rise = static_cast<float>(2 * Heightmap::greatest_height);
    if ((old.tiles.empty() ? default_fine_levels_ : old.levels) != fine_levels()) {
        rebuild_fine_tree();
        add_to_history({samples(), any_rise});
        return;
    }
    std::vector<std::uint64_t> differing;
    for (const auto& [key, tile] : edits_->fine.tiles) {
        if (const auto before = old.tiles.find(key); before == old.tiles.end() || before->second->hash != tile->hash) {
            differing.push_back(key);
        }
    }
    for (const auto& [key, tile] : old.tiles) {
        if (!edits_->fine.tiles.contains(key)) {
            differing.push_back(key);
        }
    }
    std::ranges::sort(differing);
    for (const std::uint64_t key : differing) {
        const GridRect samples = FineEdits::samples_of(key).within(fine_samples());
        update_fine_tree(samples);
        record_fine_change(samples, any_rise);
    }
}

} // namespace cairn
