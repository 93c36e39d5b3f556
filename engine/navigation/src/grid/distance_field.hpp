#pragma once

#include <cairn/navigation/grid.hpp>

namespace cairn {
class Archive;
}

namespace cairn::nav {

/// Distances to one goal, stored sparsely in tiles of 8 by 8 cells. Only differences between them are meaningful.
class DistanceField {
public:
    static constexpr std::uint16_t unknown = 0xFFFF;
    static constexpr int tile_side = 8;
    using Tile = std::array<std::uint16_t, tile_side * tile_side>;

    /// Only for reading from an archive.
    DistanceField() = default;
    /// The bounds are in tiles, and inclusive. Memory is reserved for `tile_count` tiles.
    DistanceField(int first_column, int first_row, int last_column, int last_row, std::size_t tile_count);

    /// Adds a tile of `unknown` distances within the bounds, for the caller to fill in.
    Tile& add_tile(int column, int row);

    /// Accepts any x and y: the distance is `unknown` outside the stored tiles.
    const std::uint16_t& at(int x, int y) const {
        const unsigned column = (x >> 3) - first_column_;
        const unsigned row = (y >> 3) - first_row_;
        return tiles_[column < columns_ && row < rows_ ? index_[row * columns_ + column] : 0][(y & 7) * 8 + (x & 7)];
    }
    const std::uint16_t& at(const Grid& grid, Cell cell) const { return at(grid.x_of(cell), grid.y_of(cell)); }

    /// The distances of a cell's eight neighbours and of the cell itself, indexed by `Direction`.
    std::array<std::uint16_t, 9> around(int x, int y) const {
        std::array<std::uint16_t, 9> found{};
        const std::uint16_t* middle = &at(x, y);
        const bool within_tile = ((x + 1) & 7) > 1 && ((y + 1) & 7) > 1;
        for (Direction step = 0; step <= stay; ++step) {
            found[step] =
                within_tile ? middle[step_y[step] * tile_side + step_x[step]] : at(x + step_x[step], y + step_y[step]);
        }
        return found;
    }

    std::size_t bytes() const { return tiles_.size() * sizeof(Tile) + index_.size() * sizeof(index_[0]); }

    void serialize(Archive& archive);

    /// The time and the grid's revision at which the field's search began.
    std::int64_t created = 0;
    std::uint32_t revision = 0;
    /// Whether the field covers the whole grid, so that all agents with its goal can use it.
    bool is_shared = false;

private:
    int first_column_ = 0;
    int first_row_ = 0;
    unsigned columns_ = 0;
    unsigned rows_ = 0;
    /// For each tile within the bounds, its index in `tiles_`.
    std::vector<std::uint32_t> index_;
    /// The first tile is all `unknown`, and is used for every tile that is not stored.
    std::vector<Tile> tiles_;
};

} // namespace cairn::nav
