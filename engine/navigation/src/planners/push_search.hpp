#pragma once

#include <cairn/navigation/grid.hpp>

#include <functional>

namespace cairn::nav {

/// The problem of moving one agent to a goal through other agents of any size, within a small region of a grid.
struct PushProblem {
    /// What is on a cell, ignoring the `pieces`. A pebble is an agent of size 1 that may be moved anywhere.
    enum class Content : std::uint8_t { free, pebble, fixed };

    struct Piece {
        Cell cell;
        int size;
    };

    /// The corners of the region, which contains the goal and every cell of each piece.
    Cell first;
    Cell last;
    std::function<Content(Cell)> content_of;
    /// First the agent that must reach the goal, then the large agents that may be moved for it. At most `max_pieces`
    /// in all.
    std::vector<Piece> pieces;
    Cell goal;

    static constexpr std::size_t max_pieces = 4;
};

/// A straight step by the agent that is on `from`.
struct PushMove {
    Cell from;
    Direction step;
};

/// Finds a sequence of single moves that brings the first piece to the goal. Empty if none is found before `work` runs
/// out.
///
/// This is a best-first search over the positions of the pieces. Pebbles are not part of the search: as in pebble
/// motion (Kornhauser and others, 1984), a pebble's cell can be freed if it can reach an empty cell, by shifting the
/// pebbles in between.
std::vector<PushMove> find_push_moves(const Grid& grid, const PushProblem& problem, std::int64_t& work);

} // namespace cairn::nav
