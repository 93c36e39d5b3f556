#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/core/paged_array.hpp>
#include <cairn/terrain/fine_edits.hpp>

#include <algorithm>
#include <deque>

// In "grid space", x is the column, y the height and z the row. Every cell is two triangles, split along the diagonal
// from its first sample to its last. Rendering, collision and queries all use this triangulation.

namespace cairn {

class JobPool;
class SeaBed;

/// The height and slope of the triangle over one point, in grid space.
struct Facet {
    double height = 0;
    /// The rise for each column and for each row.
    Vec2 slope{0};

    /// `height_at(column, row)` gives the cell's corners, from (0, 0) to (1, 1).
    static Facet in_cell(const Vec2& within, const auto& height_at) {
        const double first = height_at(0, 0);
        const double last = height_at(1, 1);
        const bool east = within.x >= within.y;
        const double third = east ? height_at(1, 0) : height_at(0, 1);
        const Vec2 slope = east ? Vec2(third - first, last - third) : Vec2(last - third, third - first);
        return {first + glm::dot(slope, within), slope};
    }
};

/// The edited tiles of one terrain. Snapshots and clones share it, and it shares its tiles with its later versions.
struct HeightEdits {
    struct Tile {
        std::array<float, static_cast<std::size_t>(Heightmap::tile_side) * Heightmap::tile_side> heights{};
        std::uint64_t hash = 0;

        void rehash(std::size_t index);
    };

    /// The last column and row of the heightmap that they were made on.
    glm::ivec2 last{0};
    /// For each tile of that heightmap. Null if it is unedited.
    PagedArray<std::shared_ptr<Tile>> tiles;
    FineEdits fine;
    /// The sum of the hashes of both sorts of tile.
    std::uint64_t hash = 0;

    std::uint64_t hash_of(std::size_t index) const { return tiles[index] ? tiles[index]->hash : 0; }
    /// In the format that saves hold. Empty if there are no edits.
    std::string to_bytes() const;
};

/// What a height field adds to its heightmap.
struct GroundOptions {
    /// In the heightmap's metres. Its cells are halved until they are no wider, to make the fine grid.
    double finest_cell = 1.5;
    /// The height of the bumps between its samples.
    double detail = 0;
    int detail_seed = 0;
    /// Whether ground at exactly 0 is a sea, which needs a bed.
    bool has_flat_sea = false;

    bool operator==(const GroundOptions&) const = default;
};

/// The heights of one terrain: a shared heightmap, the edits made to it, and a quadtree over both.
class HeightField {
public:
    HeightField(Asset<Heightmap> map, JobPool& jobs, const GroundOptions& options = {});

    const GroundOptions& options() const { return options_; }
    const Heightmap& map() const { return *map_; }
    /// Whether the heightmap has been reloaded. If so, only `rebuilt` may be called, and the edits read.
    bool is_stale() const { return map_->revision != map_revision_; }
    /// Builds a height field from the reloaded heightmap, with the same edits if the size is unchanged.
    std::shared_ptr<HeightField> rebuilt(JobPool& jobs, const GroundOptions& options) const;

    GridRect samples() const { return {{0, 0}, last_}; }

    /// Without what the fine grid adds, as are `clamped`, `read_row`, `facet_in` and `write`.
    float at(int column, int row) const {
        const HeightEdits::Tile* tile = edited_tiles_.empty() ? nullptr : edited_tiles_[map_->tile_index(column, row)];
        const float height = tile != nullptr ? tile->heights[place_in_tile(column, row)] : map_->at(column, row);
        return height == 0 && sea_bed_ ? bed_at(column, row) : height;
    }

    /// The height of the nearest sample that is inside the grid.
    float clamped(glm::ivec2 sample) const {
        return at(std::clamp(sample.x, 0, last_.x), std::clamp(sample.y, 0, last_.y));
    }

    /// Reads every `stride`th sample of a row from `first` on, clamped to the grid.
    void read_row(glm::ivec2 first, int stride, std::span<float> heights) const;

    /// Empty outside the grid, and in a hole.
    std::optional<Facet> facet_at(const Vec2& place) const;
    /// `within` is the position in the cell, from 0 to 1 on each axis.
    Facet facet_in(glm::ivec2 cell, const Vec2& within) const;

    /// Sets samples, which must be inside the grid, row by row. Only the patches that contain them are updated.
    void write(const GridRect& area, std::span<const float> heights);

    // The fine grid. Its samples and cells are numbered as the heightmap's are.

    int fine_levels() const { return edits_->fine.tiles.empty() ? default_fine_levels_ : edits_->fine.levels; }
    GridRect fine_samples() const { return {{0, 0}, last_ << fine_levels()}; }
    const FineEdits& fine_edits() const { return edits_->fine; }
    bool has_detail() const { return options_.detail > 0 && fine_levels() > 0; }
    /// Whether any of the surface differs from the heightmap's own triangles, and whether that of one of its cells
    /// does.
    bool is_refined() const { return has_detail() || is_edited_finely_; }
    bool is_refined(glm::ivec2 cell) const;
    bool has_holes() const { return is_edited_finely_ && fine_node(root()).has_hole; }
    bool has_paint() const;
    /// The height without and with the sample's lift.
    double unlifted_at(glm::ivec2 sample) const;
    float fine_at(glm::ivec2 sample) const;
    /// The height of one of a patch's vertices, with what the fine grid adds. The grid's edges clamp it.
    float vertex_height(const Patch& patch, glm::ivec2 vertex) const;
    /// Whether one of a patch's cells is left out. Only those of the fine grid's own level ever are.
    bool is_hole(const Patch& patch, glm::ivec2 cell) const {
        return patch.level == -fine_levels() && edits_->fine.at(patch.index * Patch::side + cell).is_hole;
    }
    /// As `facet_in`, and so with the slope for each of the heightmap's cells.
    Facet fine_facet_in(glm::ivec2 cell, const Vec2& within) const;
    /// Lets `edit` change each sample of an area that is inside the grid. It must not read this field's edits.
    void edit_finely(const GridRect& area, const std::function<void(glm::ivec2, FineSample&)>& edit);
    /// `sample` is the one that is nearest to the copy.
    void remove_copy(glm::ivec2 sample, const CopyId& copy);
    const FineTree::Node& fine_node(const Patch& patch) const {
        return fine_tree_[{patch.level + fine_levels(), patch.index}];
    }
    /// About how far the detail is from the surface of a patch of that level.
    double detail_error(int level) const;

    struct Change {
        GridRect area;
        /// The most that a sample rose.
        float rise = 0;
    };

    /// Counts the writes.
    std::uint64_t revision() const { return revision_; }
    /// Only the latest changes are stored. For an older revision, it returns one change that covers the whole grid.
    std::vector<Change> changes_since(std::uint64_t revision) const;
    /// A hash of the edited tiles, for the state hash.
    std::uint64_t edits_hash() const { return edits_->hash; }
    /// The edited tiles as bytes, in the format that saves hold. Empty if there are no edits.
    std::string edits() const { return edits_->to_bytes(); }
    /// Replaces all edits. Fails, and changes nothing, if the bytes are damaged or are for another size of heightmap.
    Status set_edits(std::string_view bytes);
    /// The edits as they are now. Later writes leave the result as it is.
    const std::shared_ptr<const HeightEdits>& shared_edits() const { return edits_; }
    /// As `set_edits`. Only the tiles that differ count as changed.
    Status share_edits(std::shared_ptr<const HeightEdits> edits);

    Patch root() const { return {static_cast<int>(levels_.size()) - 1}; }
    bool has(const Patch& patch) const {
        return glm::all(glm::greaterThanEqual(patch.index, glm::ivec2(0)) && glm::lessThan(patch.start(), Vec2(last_)));
    }
    /// The fewest that hold it.
    GridRect samples_of(const Patch& patch) const {
        return {glm::ivec2(patch.start()), glm::min(glm::ivec2(glm::ceil(patch.start() + patch.width())), last_)};
    }
    HeightSpan span_of(const Patch& patch) const {
        return is_refined() ? refined_span_of(patch) : coarse_span_of(patch);
    }
    /// Above level 0, and without the fine grid's.
    const PatchErrors& errors_of(const Patch& patch) const { return levels_[patch.level].errors[slot_of(patch)]; }

private:
    static constexpr int tile_side = Heightmap::tile_side;

    struct Level {
        glm::ivec2 count{0};
        std::vector<HeightSpan> spans;
        /// Empty for level 0.
        std::vector<PatchErrors> errors;
    };

    static std::size_t place_in_tile(unsigned column, unsigned row) {
        return row % tile_side * tile_side + column % tile_side;
    }
    GridRect patches(int level) const { return {{0, 0}, levels_[level].count - 1}; }
    std::size_t slot_of(const Patch& patch) const {
        return static_cast<std::size_t>(patch.index.y) * levels_[patch.level].count.x + patch.index.x;
    }

    const HeightSpan& coarse_span_of(const Patch& patch) const { return levels_[patch.level].spans[slot_of(patch)]; }
    HeightSpan refined_span_of(const Patch& patch) const;
    float bed_at(int column, int row) const;
    double smoothing_limit() const;
    /// From 1 down to 0 where edits have made the heightmap level.
    double roughness_at(glm::ivec2 cell, const Vec2& within) const;
    double detail_at(glm::ivec2 sample, glm::ivec2 cell, const Vec2& within, double height) const;

    /// Each copies first what is shared.
    HeightEdits& unshared_edits();
    HeightEdits::Tile& tile_to_edit(glm::ivec2 corner);
    /// The caller must `rehash_fine_tile` afterwards.
    FineTile& fine_tile_to_edit(glm::ivec2 sample);
    void rehash_fine_tile(glm::ivec2 sample);
    void update_fine_tree(const GridRect& samples);
    void rebuild_fine_tree();
    void record_fine_change(const GridRect& samples, float rise);
    void follow_fine_edits(const FineEdits& old);
    void add_to_history(const Change& change);

    /// Updates the patches that contain the changed samples, and adds the change to the history.
    void record_change(const Change& change);
    void measure_all(JobPool& jobs);
    void measure(const Patch& patch);
    float error_of(const Patch& patch) const;
    void inherit_errors(const Patch& patch);

    Asset<Heightmap> map_;
    std::uint32_t map_revision_;
    glm::ivec2 last_;
    GroundOptions options_;
    int default_fine_levels_ = 0;
    /// Null unless it has a flat sea.
    std::shared_ptr<const SeaBed> sea_bed_;

    /// The persistent state. Never null.
    std::shared_ptr<const HeightEdits> edits_;
    /// The tiles of `edits_`, which are quicker to find here. Empty until the first edit.
    std::vector<const HeightEdits::Tile*> edited_tiles_;

    std::vector<Level> levels_;
    FineTree fine_tree_;
    bool is_edited_finely_ = false;
    std::uint64_t revision_ = 0;
    std::deque<Change> changes_;
};

/// Where a ray in grid space first passes from above the surface to below it. `along` is in multiples of `direction`.
struct HeightFieldHit {
    double along = 0;
    /// Of the fine grid if `is_fine`.
    glm::ivec2 cell{0};
    /// True for the cell's triangle that borders the next column, false for the one that borders the next row.
    bool east_half = false;
    Vec2 slope{0};
    bool is_fine = false;
};

std::optional<HeightFieldHit> cast_ray(const HeightField& height_field, const Vec3& origin, const Vec3& direction,
                                       double farthest);

} // namespace cairn
