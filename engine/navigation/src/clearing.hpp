#pragma once

#include <cairn/navigation/grid.hpp>

#include <functional>

namespace cairn::nav {

/// One walker's need to get through others, of any sizes, in a small part of a grid.
struct Clearing {
    /// What is on a cell, apart from the `pieces`. A pebble is a walker of size 1 that may be put anywhere.
    enum class Use : std::uint8_t { free, pebble, fixed };

    struct Piece {
        Cell cell;
        int size;
    };

    /// The corners of the part, which holds the goal and all of each piece.
    Cell first;
    Cell last;
    std::function<Use(Cell)> use_of;
    /// The one that must get through, and then up to `most_pieces` in all that may be moved for it.
    std::vector<Piece> pieces;
    Cell goal;

    static constexpr std::size_t most_pieces = 4;
};

/// A straight step of whoever is on a cell.
struct Shove {
    Cell from;
    Direction step;
};

/// Steps, one at a time, that leave the first piece at the goal. Empty if none are found before `work` runs out.
///
/// It is a best-first search over the places of the pieces. Pebbles are not searched: as in Kornhauser and others
/// (1984), any one can be traded for a hole that it can reach, by moving up those between.
std::vector<Shove> clear_way(const Grid& grid, const Clearing& clearing, std::int64_t& work);

} // namespace cairn::nav
