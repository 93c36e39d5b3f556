#include "merge_edits.hpp"

#include <ranges>
#include <set>

namespace cairn {
namespace {

void merge_coarse_tile(const Heightmap& map, const HeightEdits& old, const HeightEdits& fresh, std::size_t index,
                       HeightEdits& merged) {
    constexpr int side = Heightmap::tile_side;
    const std::uint64_t played_hash = merged.hash_of(index);
    std::shared_ptr<HeightEdits::Tile>& tile = merged.tiles.edit(index);
    if (played_hash == old.hash_of(index)) {
        tile = fresh.tiles[index];
    } else if (tile) {
        tile = std::make_shared<HeightEdits::Tile>(*tile);
        const int across = Heightmap::tiles_along(map.width);
        const glm::ivec2 corner = glm::ivec2(index % across, index / across) * side;
        GridRect{corner, glm::min(corner + side - 1, merged.last)}.each([&](int x, int z) {
            const auto place = static_cast<std::size_t>(z - corner.y) * side + x - corner.x;
            const auto height_in = [&](const HeightEdits& edits) {
                return edits.tiles[index] ? edits.tiles[index]->heights.at(place) : map.at(x, z);
            };
            float& height = tile->heights.at(place);
            height = height == height_in(old) ? height_in(fresh) : height;
        });
        tile->rehash(index);
    }
    merged.hash += merged.hash_of(index) - played_hash;
}

void merge_fine_tile(const FineEdits& old, const FineEdits& fresh, std::uint64_t key, HeightEdits& merged) {
    static const FineTile unedited;
    const auto tile_in = [&](const FineEdits& edits) -> const FineTile& {
        return edits.tiles.contains(key) ? *edits.tiles.at(key) : unedited;
    };
    const FineTile& before = tile_in(old);
    const FineTile& after = tile_in(fresh);
    if (before.hash == after.hash) {
        return;
    }
    const auto tile = std::make_shared<FineTile>(tile_in(merged.fine));
    merged.hash -= tile->hash;
    if (tile->hash == before.hash) {
        *tile = after;
    } else {
        for (std::size_t place = 0; place < FineTile::sample_count; ++place) {
            tile->set(place, tile->get(place) == before.get(place) ? after.get(place) : tile->get(place));
        }
        tile->rehash(key);
    }
    merged.hash += tile->hash;
    merged.fine.tiles[key] = tile;
    if (tile->hash == unedited.hash) {
        merged.fine.tiles.erase(key);
    }
}

} // namespace

std::shared_ptr<const HeightEdits> merge_edits(const Heightmap& map, const HeightEdits& old, const HeightEdits& played,
                                               const HeightEdits& fresh) {
    const auto merged = std::make_shared<HeightEdits>(played);
    fresh.tiles.for_each_difference(old.tiles, [&](std::size_t index) {
        if (old.hash_of(index) != fresh.hash_of(index)) {
            merge_coarse_tile(map, old, fresh, index, *merged);
        }
    });
    std::set<int> levels;
    std::set<std::uint64_t> keys;
    for (const FineEdits* fine : {&old.fine, &played.fine, &fresh.fine}) {
        keys.insert_range(std::views::keys(fine->tiles));
        if (!fine->tiles.empty()) {
            levels.insert(fine->levels);
        }
    }
    // Fine grids of different sizes have no samples in common.
    if (levels.size() == 1) {
        merged->fine.levels = *levels.begin();
        for (const std::uint64_t key : keys) {
            merge_fine_tile(old.fine, fresh.fine, key, *merged);
        }
    }
    return merged;
}

} // namespace cairn
