#include <cairn/terrain/height_field.hpp>

#include <cairn/core/jobs.hpp>

namespace cairn {
namespace {

constexpr std::size_t max_stored_changes = 1024;

} // namespace

HeightField::HeightField(Asset<Heightmap> map, JobPool& jobs)
    : map_(std::move(map)), map_revision_(map_->revision), last_(map_->width - 1, map_->height - 1),
      edits_(std::make_shared<HeightEdits>(last_)) {
    glm::ivec2 count = (last_ + Patch::side - 1) / Patch::side;
    for (bool is_top = false; !is_top; count = (count + 1) / 2) {
        const std::size_t total = static_cast<std::size_t>(count.x) * count.y;
        levels_.push_back(
            {count, std::vector<HeightSpan>(total), std::vector<PatchErrors>(levels_.empty() ? 0 : total)});
        is_top = total == 1;
    }
    measure_all(jobs);
}

std::shared_ptr<HeightField> HeightField::rebuilt(JobPool& jobs) const {
    auto result = std::make_shared<HeightField>(map_, jobs);
    if (result->last_ == last_ && !edited_tiles_.empty()) {
        result->edits_ = edits_;
        result->edited_tiles_ = edited_tiles_;
        result->measure_all(jobs);
    }
    return result;
}

void HeightField::measure_all(JobPool& jobs) {
    for (int level = 0; level <= root().level; ++level) {
        const glm::ivec2 count = levels_[level].count;
        jobs.for_each(count.y, [&](std::size_t row) {
            for (int column = 0; column < count.x; ++column) {
                measure({level, {column, row}});
                inherit_errors({level, {column, row}});
            }
        });
    }
}

void HeightField::read_row(glm::ivec2 first, int stride, std::span<float> heights) const {
    const int row = std::min(first.y, last_.y);
    if (!edited_tiles_.empty()) {
        for (std::size_t index = 0; index < heights.size(); ++index) {
            heights[index] = clamped({first.x + index * stride, row});
        }
        return;
    }
    const std::uint16_t* samples = &map_->samples[map_->sample_index(0, row)];
    const Heightmap::Tile* tiles = &map_->tiles[map_->tile_index(0, row)];
    for (std::size_t index = 0; index < heights.size(); ++index) {
        const std::size_t column = std::min<std::size_t>(first.x + index * stride, last_.x);
        heights[index] = tiles[column / tile_side].height_of(samples[column]);
    }
}

void HeightField::measure(const Patch& patch) {
    HeightSpan span{INFINITY, -INFINITY};
    if (patch.level == 0) {
        std::array<float, Patch::side + 1> row;
        for (int z = 0; z <= Patch::side; ++z) {
            read_row(patch.corner() + glm::ivec2(0, z), 1, row);
            span = span.with({std::ranges::min(row), std::ranges::max(row)});
        }
    } else {
        for (int which = 0; which < 4; ++which) {
            span = has(patch.child(which)) ? span.with(span_of(patch.child(which))) : span;
        }
        levels_[patch.level].errors[slot_of(patch)].own = error_of(patch);
    }
    levels_[patch.level].spans[slot_of(patch)] = span;
}

/// The distance from the patch's surface to the one two levels down, plus that surface's own error. Comparing with the
/// finest level would make an edit as slow as a rebuild, and one level down overstates the error: 50% more triangles.
float HeightField::error_of(const Patch& patch) const {
    const int depth = std::min(patch.level, 2);
    const int split = 1 << depth;
    const int side = Patch::side * split;
    std::array<std::array<float, 4 * Patch::side + 1>, 4 * Patch::side + 1> fine;
    for (int z = 0; z <= side; ++z) {
        const int stride = patch.stride() / split;
        read_row(patch.corner() + glm::ivec2(0, z * stride), stride, std::span(fine[z]).first(side + 1));
    }
    float largest_gap = 0;
    GridRect{{0, 0}, {split, split}}.each([&](int x, int z) {
        // The same place in every cell.
        const float longer = static_cast<float>(std::max(x, z)) / static_cast<float>(split);
        const float shorter = static_cast<float>(std::min(x, z)) / static_cast<float>(split);
        const glm::ivec2 third = x > z ? glm::ivec2(split, 0) : glm::ivec2(0, split);
        for (int top = z == split ? side - split : 0; top < side; top += split) {
            for (int left = x == split ? side - split : 0; left < side; left += split) {
                const float first = fine[top][left];
                const float turn = fine[top + third.y][left + third.x];
                const float coarse =
                    first + (turn - first) * longer + (fine[top + split][left + split] - turn) * shorter;
                largest_gap = std::max(largest_gap, std::abs(fine[top + z][left + x] - coarse));
            }
        }
    });
    float lower = 0;
    if (patch.level > depth) {
        GridRect{split * patch.index, split * patch.index + split - 1}
            .within(patches(patch.level - depth))
            .each([&](int x, int z) { lower = std::max(lower, errors_of({patch.level - depth, {x, z}}).own); });
    }
    return largest_gap + lower;
}

void HeightField::inherit_errors(const Patch& patch) {
    if (patch.level == 0) {
        return;
    }
    PatchErrors& errors = levels_[patch.level].errors[slot_of(patch)];
    errors = {.own = errors.own, .around = span_of(patch)};
    if (patch.level == 1) {
        return;
    }
    const GridRect children{2 * patch.index, 2 * patch.index + 1};
    children.grown(1).within(patches(patch.level - 1)).each([&](int x, int z) {
        const glm::ivec2 index(x, z);
        const glm::ivec2 outside = glm::abs(index - glm::clamp(index, children.first, children.last));
        if (outside.x + outside.y < 2) {
            const PatchErrors& lower = errors_of({patch.level - 1, index});
            errors.below = std::max(errors.below, PatchErrors::morph_reach * lower.own);
            errors.far_below =
                std::max(errors.far_below, PatchErrors::morph_reach * std::max(lower.below, lower.far_below));
            errors.around = errors.around.with(lower.around);
        }
    });
}

Facet HeightField::facet_in(glm::ivec2 cell, const Vec2& within) const {
    const double first = at(cell.x, cell.y);
    const double last = at(cell.x + 1, cell.y + 1);
    const bool east = within.x >= within.y;
    const double third = east ? at(cell.x + 1, cell.y) : at(cell.x, cell.y + 1);
    const Vec2 slope = east ? Vec2(third - first, last - third) : Vec2(last - third, third - first);
    return {first + glm::dot(slope, within), slope};
}

std::optional<Facet> HeightField::facet_at(const Vec2& place) const {
    // The edge itself must not be lost to rounding.
    const Vec2 inside = glm::clamp(place, Vec2(0), Vec2(last_));
    if (!(glm::distance(place, inside) < 1e-6)) {
        return std::nullopt;
    }
    const glm::ivec2 cell = glm::min(glm::ivec2(inside), last_ - 1);
    return facet_in(cell, inside - Vec2(cell));
}

void HeightField::record_change(const Change& change) {
    const GridRect& area = change.area;
    // A sample on a patch's edge is in its neighbour too.
    GridRect containing{glm::max(area.first - 1, 0) / Patch::side, area.last / Patch::side};
    GridRect inheriting = containing;
    for (int level = 0; level <= root().level; ++level) {
        containing.within(patches(level)).each([&](int x, int z) { measure({level, {x, z}}); });
        inheriting.within(patches(level)).each([&](int x, int z) { inherit_errors({level, {x, z}}); });
        containing = {containing.first / 2, containing.last / 2};
        inheriting = {(inheriting.first - 1) / 2, (inheriting.last + 1) / 2};
    }

    ++revision_;
    changes_.push_back(change);
    if (changes_.size() > max_stored_changes) {
        changes_.pop_front();
    }
}

std::vector<HeightField::Change> HeightField::changes_since(std::uint64_t revision) const {
    if (revision_ - revision > changes_.size()) {
        return {{samples(), span_of(root()).high - span_of(root()).low}};
    }
    return {changes_.end() - static_cast<std::ptrdiff_t>(revision_ - revision), changes_.end()};
}

} // namespace cairn
