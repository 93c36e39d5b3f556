#include "planners/push_search.hpp"

#include <bit>
#include <queue>
#include <set>
#include <utility>

namespace cairn::nav {
namespace {

using Content = PushProblem::Content;

/// The index of a cell in the region, which has a border of fixed cells.
using LocalCell = int;
using PiecePositions = std::array<LocalCell, PushProblem::max_pieces>;
constexpr int no_distance = -1;

struct PushState {
    PiecePositions pieces{};
    /// The pieces' cells count as fixed.
    std::vector<Content> contents;
    int parent = 0;
    /// The moves made since the parent state.
    std::vector<PushMove> moves;
    int length = 0;
    /// The number of occupied cells on the first piece's path.
    int blocked = 0;
};

class PushSearch {
public:
    PushSearch(const Grid& grid, const PushProblem& problem, std::int64_t& work)
        : grid_(grid), problem_(problem), work_(work), width_(grid.x_of(problem.last) - grid.x_of(problem.first) + 3),
          cells_(static_cast<std::size_t>(width_) * (grid.y_of(problem.last) - grid.y_of(problem.first) + 3), no_cell),
          distances_(cells_.size(), no_distance), entry_steps_(cells_.size()), visit_marks_(cells_.size()),
          clear_marks_(cells_.size()) {}

    std::vector<PushMove> run() {
        PushState start = initial_state();
        if (distances_[start.pieces[0]] == no_distance) {
            return {};
        }
        add_state(std::move(start));
        while (!open_.empty() && work_ > 0) {
            const int index = open_.top().second;
            open_.pop();
            if (states_[index].blocked == 0) {
                return moves_to(index);
            }
            for (std::size_t piece = 0; piece < problem_.pieces.size(); ++piece) {
                for (unsigned exits = exits_of(states_[index].pieces[piece], size_of(piece)); exits != 0;
                     exits &= exits - 1) {
                    try_step(index, piece, std::countr_zero(exits));
                }
            }
        }
        return {};
    }

private:
    int size_of(std::size_t piece) const { return problem_.pieces[piece].size; }
    unsigned exits_of(LocalCell position, int size) const { return grid_.exits(cells_[position], size) & 15U; }
    LocalCell neighbour(LocalCell position, Direction step) const {
        return position + step_y[step] * width_ + step_x[step];
    }
    LocalCell to_local(Cell cell) const {
        return (grid_.y_of(cell) - grid_.y_of(problem_.first) + 1) * width_ + grid_.x_of(cell) -
               grid_.x_of(problem_.first) + 1;
    }

    void for_each_covered(LocalCell position, int size, const auto& visit) const {
        for (int index = 0; index < size * size; ++index) {
            visit(position + index / size * width_ + index % size);
        }
    }

    bool has_room(const std::vector<Content>& contents, LocalCell position, int size) const {
        bool found = true;
        for_each_covered(position, size,
                         [&](LocalCell covered) { found = found && contents[covered] != Content::fixed; });
        return found;
    }

    void mark_piece(PushState& state, std::size_t piece, Content content) const {
        for_each_covered(state.pieces[piece], size_of(piece),
                         [&](LocalCell covered) { state.contents[covered] = content; });
    }

    /// Also computes the first piece's distances to the goal.
    PushState initial_state() {
        PushState state{.contents = std::vector(cells_.size(), Content::fixed)};
        for (int y = grid_.y_of(problem_.first); y <= grid_.y_of(problem_.last); ++y) {
            for (int x = grid_.x_of(problem_.first); x <= grid_.x_of(problem_.last); ++x) {
                const Cell cell = grid_.cell(x, y);
                cells_[to_local(cell)] = cell;
                state.contents[to_local(cell)] = grid_.cost(cell) == 0 ? Content::fixed : problem_.content_of(cell);
            }
        }
        for (std::size_t piece = 0; piece < problem_.pieces.size(); ++piece) {
            state.pieces[piece] = to_local(problem_.pieces[piece].cell);
            mark_piece(state, piece, Content::free);
        }
        queue_.assign(has_room(state.contents, to_local(problem_.goal), size_of(0)) ? 1 : 0, to_local(problem_.goal));
        distances_[to_local(problem_.goal)] = queue_.empty() ? no_distance : 0;
        for (std::size_t next = 0; next < queue_.size(); ++next) {
            const LocalCell position = queue_[next];
            for (unsigned exits = exits_of(position, size_of(0)); exits != 0; exits &= exits - 1) {
                if (const LocalCell to = neighbour(position, std::countr_zero(exits));
                    distances_[to] == no_distance && has_room(state.contents, to, size_of(0))) {
                    distances_[to] = distances_[position] + 1;
                    queue_.push_back(to);
                }
            }
        }
        for (std::size_t piece = 0; piece < problem_.pieces.size(); ++piece) {
            mark_piece(state, piece, Content::fixed);
        }
        work_ -= 2 * std::ssize(cells_);
        return state;
    }

    /// Calls `visit(position, step)` for each step of the first piece's path.
    void follow_path(LocalCell position, const auto& visit) const {
        while (distances_[position] > 0) {
            unsigned exits = exits_of(position, size_of(0));
            while (exits != 0 && distances_[neighbour(position, std::countr_zero(exits))] != distances_[position] - 1) {
                exits &= exits - 1;
            }
            visit(position, static_cast<Direction>(std::countr_zero(exits)));
            position = neighbour(position, std::countr_zero(exits));
        }
    }

    /// Frees a pebble's cell by shifting pebbles towards the nearest empty cell that need not stay clear.
    bool evict(PushState& state, LocalCell pebble) {
        visit_marks_[pebble] = ++visit_mark_;
        queue_.assign(1, pebble);
        std::size_t next = 0;
        for (; next < queue_.size() &&
               (state.contents[queue_[next]] != Content::free || clear_marks_[queue_[next]] == clear_mark_);
             ++next) {
            for (unsigned exits = exits_of(queue_[next], 1); exits != 0; exits &= exits - 1) {
                const LocalCell to = neighbour(queue_[next], std::countr_zero(exits));
                if (state.contents[to] != Content::fixed &&
                    std::exchange(visit_marks_[to], visit_mark_) != visit_mark_) {
                    entry_steps_[to] = std::countr_zero(exits);
                    queue_.push_back(to);
                }
            }
        }
        work_ -= std::ssize(queue_);
        if (next == queue_.size()) {
            return false;
        }
        // Working back from the empty cell, each pebble moves up to where the previous one was.
        std::vector<PushMove> pebble_moves;
        for (LocalCell position = queue_[next]; position != pebble;) {
            const Direction step = entry_steps_[position];
            position = neighbour(position, opposite(step));
            pebble_moves.emplace_back(cells_[position], step);
            if (state.contents[position] == Content::pebble) {
                state.moves.insert(state.moves.end(), pebble_moves.rbegin(), pebble_moves.rend());
                pebble_moves.clear();
            }
        }
        state.contents[pebble] = Content::free;
        state.contents[queue_[next]] = Content::pebble;
        return true;
    }

    /// Moves as many pebbles as possible off the path, and adds the state to the open list if it is new.
    void add_state(PushState state) {
        std::vector<LocalCell> path;
        ++clear_mark_;
        for_each_covered(state.pieces[0], size_of(0), [&](LocalCell covered) { clear_marks_[covered] = clear_mark_; });
        follow_path(state.pieces[0], [&](LocalCell position, Direction step) {
            for_each_covered(neighbour(position, step), size_of(0), [&](LocalCell covered) {
                if (std::exchange(clear_marks_[covered], clear_mark_) != clear_mark_) {
                    path.push_back(covered);
                }
            });
        });
        work_ -= std::ssize(path) / 2 + std::ssize(cells_) / 64 + 8;
        int pebbles = 0;
        for (const LocalCell position : path) {
            pebbles += state.contents[position] == Content::pebble && !evict(state, position) ? 1 : 0;
            state.blocked += state.contents[position] == Content::free ? 0 : 1;
        }
        state.length += static_cast<int>(state.moves.size());
        if (explored_.emplace(state.pieces, pebbles).second) {
            open_.emplace(4 * state.blocked + state.length / 2, states_.size());
            states_.push_back(std::move(state));
        }
    }

    void try_step(int parent, std::size_t piece, Direction step) {
        PushState state{states_[parent].pieces, states_[parent].contents, parent, {}, states_[parent].length};
        const LocalCell from = state.pieces[piece];
        const LocalCell to = neighbour(from, step);
        mark_piece(state, piece, Content::free);
        bool is_clear = has_room(state.contents, to, size_of(piece)) && (piece != 0 || distances_[to] != no_distance);
        mark_piece(state, piece, Content::fixed);
        work_ -= 2;
        if (!is_clear) {
            return;
        }
        ++clear_mark_;
        for_each_covered(to, size_of(piece), [&](LocalCell covered) { clear_marks_[covered] = clear_mark_; });
        for_each_covered(to, size_of(piece), [&](LocalCell covered) {
            is_clear = is_clear && (state.contents[covered] != Content::pebble || evict(state, covered));
        });
        if (is_clear) {
            mark_piece(state, piece, Content::free);
            state.pieces[piece] = to;
            mark_piece(state, piece, Content::fixed);
            state.moves.emplace_back(cells_[from], step);
            add_state(std::move(state));
        }
    }

    std::vector<PushMove> moves_to(int last) const {
        std::vector<PushMove> moves = states_[last].moves;
        for (int index = last; index != 0;) {
            index = states_[index].parent;
            moves.insert_range(moves.begin(), states_[index].moves);
        }
        follow_path(states_[last].pieces[0],
                    [&](LocalCell position, Direction step) { moves.emplace_back(cells_[position], step); });
        return moves;
    }

    const Grid& grid_;
    const PushProblem& problem_;
    std::int64_t& work_;
    int width_;
    // These are indexed by `LocalCell`.
    std::vector<Cell> cells_;
    std::vector<int> distances_;
    std::vector<Direction> entry_steps_;
    /// The number of the last eviction search to reach the cell, and of the last pass that needs the cell clear.
    std::vector<int> visit_marks_;
    std::vector<int> clear_marks_;
    int visit_mark_ = 0;
    int clear_mark_ = 0;
    std::vector<LocalCell> queue_;

    std::vector<PushState> states_;
    /// The explored states: the pieces' positions, and the number of pebbles left on the path.
    std::set<std::pair<PiecePositions, int>> explored_;
    std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> open_;
};

} // namespace

std::vector<PushMove> find_push_moves(const Grid& grid, const PushProblem& problem, std::int64_t& work) {
    return PushSearch(grid, problem, work).run();
}

} // namespace cairn::nav
