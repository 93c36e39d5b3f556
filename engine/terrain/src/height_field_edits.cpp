// The stored format of edits, which saves of every version hold, so it must not change: the last column and row, and
// then each edited tile's index and heights, up to the end of the bytes.
#include <cairn/terrain/height_field.hpp>

#include <cairn/schema/archive.hpp>

namespace cairn {

std::string HeightField::edits() const {
    Archive archive;
    bool has_size = false;
    for (std::uint32_t index = 0; index < edits_.size(); ++index) {
        if (edits_[index] && !std::exchange(has_size, true)) {
            archive(last_);
        }
        if (edits_[index]) {
            archive(index, edits_[index]->heights);
        }
    }
    return archive.take_bytes();
}

Status HeightField::set_edits(std::string_view bytes) {
    Archive archive(bytes);
    glm::ivec2 last = last_;
    if (!bytes.empty()) {
        archive(last);
    }
    if (last != last_) {
        return fail("they were made on {} by {} samples, and the heightmap has {} by {}", last.x + 1.0, last.y + 1.0,
                    last_.x + 1, last_.y + 1);
    }
    std::vector<std::unique_ptr<EditedTile>> tiles(bytes.empty() ? 0 : map_->tiles.size());
    while (archive.reader().left() > 0) {
        std::uint32_t index = 0;
        auto tile = std::make_unique<EditedTile>();
        archive(index, tile->heights);
        const auto is_height = [](float height) { return std::abs(height) <= Heightmap::greatest_height; };
        if (!archive.ok() || index >= tiles.size() || !std::ranges::all_of(tile->heights, is_height)) {
            return fail("they are damaged");
        }
        tile->rehash(index);
        tiles[index] = std::move(tile);
    }

    std::swap(edits_, tiles);
    const auto hash_in = [](const auto& all, std::size_t index) {
        return all.empty() || !all[index] ? 0 : all[index]->hash;
    };
    const auto differs = [&](int x, int z) {
        const std::size_t index = map_->tile_index(x, z);
        edits_hash_ += hash_in(edits_, index) - hash_in(tiles, index);
        return hash_in(edits_, index) != hash_in(tiles, index);
    };
    // Only runs of tiles that differ are measured again, so that undoing a few edits is cheap.
    for (int z = 0; z <= last_.y && !(edits_.empty() && tiles.empty()); z += tile_side) {
        for (int x = 0; x <= last_.x; x += tile_side) {
            const int first = x;
            while (x <= last_.x && differs(x, z)) {
                x += tile_side;
            }
            if (x > first) {
                record_change({GridRect{{first, z}, {x - 1, z + tile_side - 1}}.within(samples()),
                               2 * Heightmap::greatest_height});
            }
        }
    }
    return {};
}

} // namespace cairn
