// Edits as bytes, which saves hold: the last column and row, and then for each edited tile its index and its heights.
#include <cairn/terrain/relief.hpp>

#include <cairn/core/bytes.hpp>

namespace cairn {

std::string Relief::edits() const {
    ByteWriter out;
    for (std::uint32_t index = 0; index < edits_.size(); ++index) {
        if (edits_[index] && out.bytes.empty()) {
            out.put(last_);
        }
        if (edits_[index]) {
            out.put(index, edits_[index]->heights);
        }
    }
    return std::move(out.bytes);
}

Status Relief::set_edits(std::string_view bytes) {
    ByteReader in(bytes);
    if (const glm::ivec2 last = bytes.empty() ? last_ : in.get<glm::ivec2>(); last != last_) {
        return fail("they were made on {} by {} samples, and the heightmap has {} by {}", last.x + 1.0, last.y + 1.0,
                    last_.x + 1, last_.y + 1);
    }
    std::vector<std::unique_ptr<EditedTile>> tiles(bytes.empty() ? 0 : map_->tiles.size());
    while (in.left() > 0) {
        const auto index = in.get<std::uint32_t>();
        auto tile = std::make_unique<EditedTile>(in.get<decltype(EditedTile::heights)>());
        const auto is_height = [](float height) { return std::abs(height) <= Heightmap::greatest_height; };
        if (!in.ok() || index >= tiles.size() || !std::ranges::all_of(tile->heights, is_height)) {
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
    // Only runs of tiles that differ are measured again, so that going back a few edits costs for those alone.
    for (int z = 0; z <= last_.y && !(edits_.empty() && tiles.empty()); z += tile_side) {
        for (int x = 0; x <= last_.x; x += tile_side) {
            const int first = x;
            while (x <= last_.x && differs(x, z)) {
                x += tile_side;
            }
            if (x > first) {
                note({GridRect{{first, z}, {x - 1, z + tile_side - 1}}.within(samples()),
                      2 * Heightmap::greatest_height});
            }
        }
    }
    return {};
}

} // namespace cairn
