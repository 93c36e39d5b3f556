#pragma once

#include "grid/cost_overrides.hpp"
#include "grid/link_map.hpp"
#include "grid/tile_regions.hpp"

namespace cairn::nav {

/// The tiles that something still refers to.
class TilesInUse {
public:
    explicit TilesInUse(const FloorGrid& grid) : grid_(grid), is_used_(grid.tile_count()) {}

    void add(const GridRect& columns) {
        grid_.for_each_tile(columns, [&](int tile) { is_used_[tile] = true; });
    }
    /// Ignores a cell that is not loaded.
    void add(Cell cell, int margin = 0) {
        if (grid_.is_loaded(cell)) {
            add(GridRect{grid_.column_of(cell), grid_.column_of(cell)}.grown(margin));
        }
    }
    bool contains(int tile) const { return is_used_[tile]; }

private:
    const FloorGrid& grid_;
    std::vector<bool> is_used_;
};

/// A `Level`'s state. It shares with the level's other snapshots whatever is the same in them.
struct LevelSnapshot {
    using Regions = PagedArray<std::shared_ptr<const TileRegions>>;

    FloorGrid::Tiles tiles;
    ObstacleMap::Boxes obstacles;
    LinkMap::Links links;
    CostOverrides costs;
    /// By the class's index. Empty for a whole level, where they follow from the rest.
    std::map<int, Regions> regions;
    std::vector<int> stale_tiles;
    std::uint32_t revision = 0;
    std::uint32_t opening_revision = 0;
    int pages_after_trim = 0;

    /// Leaves out `costs`. It must be read into a new snapshot. Returns false if that cannot be used.
    bool serialize(Archive& archive, int tile_count);
};

/// All that does not depend on the agents: the floors, obstacles, links and costs.
///
/// A small level is whole: all its tiles are made at once. A large one makes a tile when it is first needed, and
/// drops it again. Which tiles are loaded is part of the state, so that the work of loading can count in the budget.
class Level {
public:
    /// The crowd's part in the level's changes.
    class Listener {
    public:
        virtual ~Listener() = default;
        /// It has become or ceased to be a wall, or blocked by an obstacle.
        virtual void on_cell_changed(Cell cell) = 0;
    };

    static constexpr int max_whole_tiles = 1024;

    /// It starts with no tile. `source` must outlive it.
    Level(GridSettings settings, TileSource& source);

    FloorGrid& grid() { return grid_; }
    const FloorGrid& grid() const { return grid_; }
    const ObstacleMap& obstacles() const { return obstacles_; }
    const LinkMap& links() const { return links_; }
    const CostOverrides& costs() const { return costs_; }
    /// For searches that end before any other begins.
    Flood& flood() { return flood_; }
    void set_listener(Listener* listener) { listener_ = listener; }

    bool is_whole() const { return grid_.tile_count() <= max_whole_tiles; }
    /// Makes the tiles of the columns that are not loaded, and subtracts the work.
    void load(const GridRect& columns, std::int64_t& work);
    void load(const GridRect& columns);
    void load_around(Column column, int margin, std::int64_t& work) {
        if (!is_whole()) {
            load(GridRect{column, column}.grown(margin), work);
        }
    }
    bool needs_trim() const;
    /// Drops the tiles that neither the caller nor a link uses.
    void trim(TilesInUse used);
    /// Drops the tiles that `before` lacks, to which nothing may refer.
    void drop_since(const FloorGrid::Tiles& before);

    /// Notes that the source would now make these columns differently.
    void mark_stale(const GridRect& columns);
    const std::set<int>& stale_tiles() const { return stale_tiles_; }
    /// Takes a stale tile off the list and makes it again. Empty if it is the same, and otherwise for `replace`.
    std::optional<TileCells> remake(int tile, std::int64_t& work);
    void replace(int tile, TileCells cells);
    /// Finds the passages that begin in the columns again. A level that is not whole has none.
    void find_passages(const GridRect& columns, std::int64_t& work);

    void set_cost(Cell cell, int cost);
    /// For a level that has no tile yet.
    void set_costs(CostOverrides costs) { costs_ = std::move(costs); }
    /// Null removes each.
    void set_obstacle(int id, std::shared_ptr<const Affine> box) { obstacles_.set(id, std::move(box)); }
    void set_link(int id, const Link* link);

    /// Goes up when a cost, a floor or a link changes.
    std::uint32_t revision() const { return revision_; }
    /// The revision of the last change that may have opened a way.
    std::uint32_t opening_revision() const { return opening_revision_; }

    /// Finds them if they are not known. The result is valid until the level next changes.
    const TileRegions& regions(int tile, AgentClass agent, std::int64_t& work);
    /// Changes whenever any tile's regions may have. It is not part of the state.
    std::uint64_t regions_version() const { return regions_version_; }

    LevelSnapshot snapshot() const;
    /// Whether a rewind would join any loaded cells differently.
    bool differs_in_shape(const LevelSnapshot& target) const;
    void rewind(const LevelSnapshot& target);

private:
    TileCells make(int tile, std::int64_t& work);
    void drop(std::span<const int> tiles);
    std::vector<ObstacleMap::Passage> passage_cells() const;
    void note_change(bool may_open);
    void note_blocking(Cell cell);
    void forget_regions(const GridRect& columns);

    TileSource& source_;
    Listener* listener_ = nullptr;
    FloorGrid grid_;
    ObstacleMap obstacles_;
    LinkMap links_;
    Flood flood_;
    CostOverrides costs_;
    std::map<int, LevelSnapshot::Regions> regions_;
    std::uint64_t regions_version_ = 0;
    /// Loading or dropping a tile changes the obstacles' cells, but no region.
    bool is_paging_ = false;
    std::set<int> stale_tiles_;
    std::uint32_t revision_ = 0;
    std::uint32_t opening_revision_ = 0;
    int pages_after_trim_ = 0;
};

} // namespace cairn::nav
