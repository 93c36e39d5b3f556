#include "grid/level.hpp"

#include <ranges>

namespace cairn::nav {
namespace {

/// The work of joining a page's cells, and of finding its regions.
constexpr int page_join_work = 600;
constexpr int page_regions_work = 150;
/// A level is trimmed when it has this many pages more than the last trim left.
constexpr int pages_between_trims = 1024;

bool has_same_shape(const FloorGrid::Tile& first, const FloorGrid::Tile& second) {
    return first.pages == second.pages &&
           std::ranges::equal(first.cells, second.cells, [](TileCell one, const TileCell& other) {
               one.cost = other.cost;
               return one == other;
           });
}

} // namespace

Level::Level(GridSettings settings, TileSource& source)
    : source_(source), grid_(std::move(settings)), obstacles_(grid_, [this](Cell cell) { note_blocking(cell); }),
      links_(grid_), flood_(grid_) {}

TileCells Level::make(int tile, std::int64_t& work) {
    const FloorGrid::Tile* old = grid_.tile(tile);
    TileCells cells = source_.make_tile(grid_.columns_of(tile), old != nullptr ? old->cells : TileCells(), work);
    costs_.apply(grid_.columns_of(tile), cells);
    work -= std::ssize(cells) / page_size * page_join_work;
    return cells;
}

void Level::load(const GridRect& columns, std::int64_t& work) {
    std::vector<int> added;
    is_paging_ = true;
    grid_.for_each_tile(columns, [&](int tile) {
        if (grid_.tile(tile) == nullptr) {
            grid_.put(added.emplace_back(tile), make(tile, work));
            obstacles_.count_tile(tile, 1);
        }
    });
    is_paging_ = false;
    if (!added.empty()) {
        grid_.update(added);
    }
}

void Level::load(const GridRect& columns) {
    std::int64_t work = 0;
    load(columns, work);
}

void Level::drop(std::span<const int> tiles) {
    is_paging_ = true;
    for (const int tile : tiles) {
        obstacles_.count_tile(tile, -1);
        grid_.erase(tile);
        if (stale_tiles_.erase(tile) != 0) {
            forget_regions(grid_.columns_of(tile));
        }
    }
    is_paging_ = false;
    grid_.update(tiles);
}

bool Level::needs_trim() const {
    return !is_whole() &&
           grid_.loaded_pages() > pages_after_trim_ + std::max(pages_between_trims, pages_after_trim_ / 4);
}

void Level::trim(TilesInUse used) {
    for (const Link& link : std::views::values(*links_.links())) {
        used.add(LinkMap::columns_near(link.from, link.max_size).grown(link.max_size));
        used.add(LinkMap::columns_near(link.to, link.max_size).grown(link.max_size));
    }
    std::vector<int> unused;
    grid_.tiles().for_each_difference({}, [&](std::size_t tile) {
        if (!used.contains(static_cast<int>(tile))) {
            unused.push_back(static_cast<int>(tile));
        }
    });
    drop(unused);
    pages_after_trim_ = grid_.loaded_pages();
}

void Level::drop_since(const FloorGrid::Tiles& before) {
    std::vector<int> added;
    grid_.tiles().for_each_difference(before, [&](std::size_t tile) { added.push_back(static_cast<int>(tile)); });
    drop(added);
}

void Level::mark_stale(const GridRect& columns) {
    grid_.for_each_tile(columns, [&](int tile) {
        if (grid_.tile(tile) != nullptr) {
            stale_tiles_.insert(tile);
        } else {
            forget_regions(grid_.columns_of(tile));
        }
    });
}

std::optional<TileCells> Level::remake(int tile, std::int64_t& work) {
    stale_tiles_.erase(tile);
    TileCells cells = make(tile, work);
    return cells == grid_.tile(tile)->cells ? std::nullopt : std::optional(std::move(cells));
}

void Level::replace(int tile, TileCells cells) {
    obstacles_.count_tile(tile, -1);
    grid_.put(tile, std::move(cells));
    grid_.update(std::array{tile});
    obstacles_.count_tile(tile, 1);
    obstacles_.set_passages(passage_cells());
    forget_regions(grid_.columns_of(tile));
    links_.forget_ends();
    note_change(/*may_open=*/true);
}

std::vector<ObstacleMap::Passage> Level::passage_cells() const {
    std::vector<ObstacleMap::Passage> passages;
    for (const Link& link : std::views::values(links_.passages())) {
        const std::array ends{links_.passage_end(link.from), links_.passage_end(link.to)};
        if (!std::ranges::contains(ends, no_cell) && !link.corners.empty()) {
            passages.push_back({column_at({link.corners.front().x, link.corners.front().z}), ends, link.corners});
        }
    }
    return passages;
}

void Level::find_passages(const GridRect& columns, std::int64_t& work) {
    if (!is_whole()) {
        return;
    }
    std::vector<Link> found;
    source_.find_passages(*this, columns, found, work);
    std::map<int, const Link*> changes;
    for (const auto& [id, link] : links_.passages()) {
        if (columns.contains(column_at({link.from.x, link.from.z}))) {
            changes[id] = nullptr;
        }
    }
    for (const Link& link : found) {
        changes[-1 - links_.passage_end(link.from)] = &link;
    }
    for (const auto& [id, link] : changes) {
        set_link(id, link);
    }
    if (!changes.empty()) {
        obstacles_.set_passages(passage_cells());
    }
}

void Level::note_change(bool may_open) {
    ++revision_;
    opening_revision_ = may_open ? revision_ : opening_revision_;
}

void Level::note_blocking(Cell cell) {
    if (!is_paging_) {
        forget_regions({grid_.column_of(cell), grid_.column_of(cell)});
    }
    if (listener_ != nullptr) {
        listener_->on_cell_changed(cell);
    }
}

void Level::set_cost(Cell cell, int cost) {
    const Column column = grid_.column_of(cell);
    costs_.set({column.x, column.y, cost, grid_[cell].height, grid_[cell].has(TileCell::walled)});
    if (const int old = grid_[cell].cost; old != cost) {
        grid_.set_cost(cell, cost);
        links_.forget_ends();
        note_change(old == 0 || !grid_.settings().kinds.empty());
        note_blocking(cell);
    }
}

void Level::set_link(int id, const Link* link) {
    const Link* old = links_.find(id);
    if (old != nullptr && link != nullptr ? *old == *link : old == link) {
        return;
    }
    const auto unpaused = [](Link copy) {
        copy.is_paused = false;
        return copy;
    };
    if (old == nullptr || link == nullptr || unpaused(*old) != unpaused(*link)) {
        note_change(link != nullptr);
    }
    if (link != nullptr) {
        load(LinkMap::columns_near(link->from, link->max_size).grown(link->max_size));
        load(LinkMap::columns_near(link->to, link->max_size).grown(link->max_size));
    }
    links_.set(id, link);
}

void Level::forget_regions(const GridRect& columns) {
    ++regions_version_;
    for (auto& [index, known] : regions_) {
        grid_.for_each_tile(columns.grown(index % AgentClass::max_size + 1), [&](int tile) {
            if (known[tile]) {
                known.edit(tile).reset();
            }
        });
    }
}

const TileRegions& Level::regions(int tile, AgentClass agent, std::int64_t& work) {
    LevelSnapshot::Regions& known = regions_[agent.index()];
    grid_.prepare(agent);
    if (!known[tile]) {
        if (!is_whole()) {
            load(grid_.columns_of(tile).grown(1), work);
            work -= std::ssize(grid_.tile(tile)->pages) * page_regions_work;
        }
        known.edit(tile) = std::make_shared<const TileRegions>(find_regions(grid_, obstacles_, tile, agent));
    }
    return *known[tile];
}

LevelSnapshot Level::snapshot() const {
    return {.tiles = grid_.tiles(),
            .obstacles = obstacles_.boxes(),
            .links = links_.links(),
            .costs = costs_,
            .regions = is_whole() ? decltype(regions_)() : regions_,
            .stale_tiles = {std::from_range, stale_tiles_},
            .revision = revision_,
            .opening_revision = opening_revision_,
            .pages_after_trim = pages_after_trim_};
}

bool Level::differs_in_shape(const LevelSnapshot& target) const {
    bool differs = false;
    grid_.tiles().for_each_difference(target.tiles, [&](std::size_t tile) {
        const auto& present = grid_.tiles()[tile];
        differs = differs || (present && target.tiles[tile] && !has_same_shape(*present, *target.tiles[tile]));
    });
    return differs;
}

void Level::rewind(const LevelSnapshot& target) {
    std::vector<int> tiles;
    grid_.tiles().for_each_difference(target.tiles, [&](std::size_t tile) { tiles.push_back(static_cast<int>(tile)); });
    const bool moves_passages = !tiles.empty() || links_.links() != target.links;
    if (moves_passages) {
        obstacles_.set_passages({});
    }
    for (const int tile : tiles) {
        obstacles_.count_tile(tile, -1);
        forget_regions(grid_.columns_of(tile));
        links_.forget_ends();
    }
    grid_.rewind(target.tiles, tiles);
    for (const int tile : tiles) {
        obstacles_.count_tile(tile, 1);
    }
    obstacles_.rewind(target.obstacles);
    links_.rewind(target.links);
    if (moves_passages) {
        obstacles_.set_passages(passage_cells());
    }
    costs_ = target.costs;
    if (!is_whole()) {
        regions_ = target.regions;
    }
    stale_tiles_ = {std::from_range, target.stale_tiles};
    revision_ = target.revision;
    opening_revision_ = target.opening_revision;
    pages_after_trim_ = target.pages_after_trim;
}

} // namespace cairn::nav
