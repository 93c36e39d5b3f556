#include "clearing.hpp"

#include <bit>
#include <queue>
#include <set>
#include <utility>

namespace cairn::nav {
namespace {

using Use = Clearing::Use;

/// A cell of the part, which has a rim of fixed ones.
using Place = int;
using Places = std::array<Place, Clearing::most_pieces>;
constexpr int unreached = -1;

struct State {
    Places pieces{};
    /// With the pieces as fixed.
    std::vector<Use> uses;
    int parent = 0;
    /// Since the parent.
    std::vector<Shove> shoves;
    int length = 0;
    /// Cells of the first piece's way that others are on.
    int blocked = 0;
};

class Search {
public:
    Search(const Grid& grid, const Clearing& clearing, std::int64_t& work)
        : grid_(grid), clearing_(clearing), work_(work),
          width_(grid.x_of(clearing.last) - grid.x_of(clearing.first) + 3),
          cells_(static_cast<std::size_t>(width_) * (grid.y_of(clearing.last) - grid.y_of(clearing.first) + 3),
                 no_cell),
          distances_(cells_.size(), unreached), came_by_(cells_.size()), seen_(cells_.size()), swept_(cells_.size()) {}

    std::vector<Shove> run() {
        State start = first_state();
        if (distances_[start.pieces[0]] == unreached) {
            return {};
        }
        offer(std::move(start));
        while (!open_.empty() && work_ > 0) {
            const int index = open_.top().second;
            open_.pop();
            if (states_[index].blocked == 0) {
                return shoves_to(index);
            }
            for (std::size_t piece = 0; piece < clearing_.pieces.size(); ++piece) {
                for (unsigned links = links_of(states_[index].pieces[piece], size_of(piece)); links != 0;
                     links &= links - 1) {
                    try_step(index, piece, std::countr_zero(links));
                }
            }
        }
        return {};
    }

private:
    int size_of(std::size_t piece) const { return clearing_.pieces[piece].size; }
    unsigned links_of(Place place, int size) const { return grid_.links(cells_[place], size) & 15U; }
    Place beside(Place place, Direction step) const { return place + step_y[step] * width_ + step_x[step]; }
    Place place_of(Cell cell) const {
        return (grid_.y_of(cell) - grid_.y_of(clearing_.first) + 1) * width_ + grid_.x_of(cell) -
               grid_.x_of(clearing_.first) + 1;
    }

    void cover(Place place, int size, const auto& visit) const {
        for (int index = 0; index < size * size; ++index) {
            visit(place + index / size * width_ + index % size);
        }
    }

    bool has_room(const std::vector<Use>& uses, Place place, int size) const {
        bool found = true;
        cover(place, size, [&](Place covered) { found = found && uses[covered] != Use::fixed; });
        return found;
    }

    void put(State& state, std::size_t piece, Use use) const {
        cover(state.pieces[piece], size_of(piece), [&](Place covered) { state.uses[covered] = use; });
    }

    /// Also measures the first piece's distances.
    State first_state() {
        State state{.uses = std::vector(cells_.size(), Use::fixed)};
        for (int y = grid_.y_of(clearing_.first); y <= grid_.y_of(clearing_.last); ++y) {
            for (int x = grid_.x_of(clearing_.first); x <= grid_.x_of(clearing_.last); ++x) {
                const Cell cell = grid_.cell(x, y);
                cells_[place_of(cell)] = cell;
                state.uses[place_of(cell)] = grid_.cost(cell) == 0 ? Use::fixed : clearing_.use_of(cell);
            }
        }
        for (std::size_t piece = 0; piece < clearing_.pieces.size(); ++piece) {
            state.pieces[piece] = place_of(clearing_.pieces[piece].cell);
            put(state, piece, Use::free);
        }
        queue_.assign(has_room(state.uses, place_of(clearing_.goal), size_of(0)) ? 1 : 0, place_of(clearing_.goal));
        distances_[place_of(clearing_.goal)] = queue_.empty() ? unreached : 0;
        for (std::size_t next = 0; next < queue_.size(); ++next) {
            const Place place = queue_[next];
            for (unsigned links = links_of(place, size_of(0)); links != 0; links &= links - 1) {
                if (const Place to = beside(place, std::countr_zero(links));
                    distances_[to] == unreached && has_room(state.uses, to, size_of(0))) {
                    distances_[to] = distances_[place] + 1;
                    queue_.push_back(to);
                }
            }
        }
        for (std::size_t piece = 0; piece < clearing_.pieces.size(); ++piece) {
            put(state, piece, Use::fixed);
        }
        work_ -= 2 * std::ssize(cells_);
        return state;
    }

    /// Calls `visit(place, step)` for each step of the first piece's way.
    void walk(Place place, const auto& visit) const {
        while (distances_[place] > 0) {
            unsigned links = links_of(place, size_of(0));
            while (links != 0 && distances_[beside(place, std::countr_zero(links))] != distances_[place] - 1) {
                links &= links - 1;
            }
            visit(place, static_cast<Direction>(std::countr_zero(links)));
            place = beside(place, std::countr_zero(links));
        }
    }

    /// Trades a pebble for the nearest hole that is not swept.
    bool evict(State& state, Place pebble) {
        seen_[pebble] = ++floods_;
        queue_.assign(1, pebble);
        std::size_t next = 0;
        for (; next < queue_.size() && (state.uses[queue_[next]] != Use::free || swept_[queue_[next]] == sweeps_);
             ++next) {
            for (unsigned links = links_of(queue_[next], 1); links != 0; links &= links - 1) {
                const Place to = beside(queue_[next], std::countr_zero(links));
                if (state.uses[to] != Use::fixed && std::exchange(seen_[to], floods_) != floods_) {
                    came_by_[to] = std::countr_zero(links);
                    queue_.push_back(to);
                }
            }
        }
        work_ -= std::ssize(queue_);
        if (next == queue_.size()) {
            return false;
        }
        // From the hole back, each pebble walks up to where the last one was.
        std::vector<Shove> gap;
        for (Place place = queue_[next]; place != pebble;) {
            const Direction step = came_by_[place];
            place = beside(place, opposite(step));
            gap.emplace_back(cells_[place], step);
            if (state.uses[place] == Use::pebble) {
                state.shoves.insert(state.shoves.end(), gap.rbegin(), gap.rend());
                gap.clear();
            }
        }
        state.uses[pebble] = Use::free;
        state.uses[queue_[next]] = Use::pebble;
        return true;
    }

    /// Takes what pebbles it can off the way, and lists the state if it is new.
    void offer(State state) {
        std::vector<Place> way;
        ++sweeps_;
        cover(state.pieces[0], size_of(0), [&](Place covered) { swept_[covered] = sweeps_; });
        walk(state.pieces[0], [&](Place place, Direction step) {
            cover(beside(place, step), size_of(0), [&](Place covered) {
                if (std::exchange(swept_[covered], sweeps_) != sweeps_) {
                    way.push_back(covered);
                }
            });
        });
        work_ -= std::ssize(way) / 2 + std::ssize(cells_) / 64 + 8;
        int pebbles = 0;
        for (const Place place : way) {
            pebbles += state.uses[place] == Use::pebble && !evict(state, place) ? 1 : 0;
            state.blocked += state.uses[place] == Use::free ? 0 : 1;
        }
        state.length += static_cast<int>(state.shoves.size());
        if (known_.emplace(state.pieces, pebbles).second) {
            open_.emplace(4 * state.blocked + state.length / 2, states_.size());
            states_.push_back(std::move(state));
        }
    }

    void try_step(int parent, std::size_t piece, Direction step) {
        State state{states_[parent].pieces, states_[parent].uses, parent, {}, states_[parent].length};
        const Place from = state.pieces[piece];
        const Place to = beside(from, step);
        put(state, piece, Use::free);
        bool is_clear = has_room(state.uses, to, size_of(piece)) && (piece != 0 || distances_[to] != unreached);
        put(state, piece, Use::fixed);
        work_ -= 2;
        if (!is_clear) {
            return;
        }
        ++sweeps_;
        cover(to, size_of(piece), [&](Place covered) { swept_[covered] = sweeps_; });
        cover(to, size_of(piece), [&](Place covered) {
            is_clear = is_clear && (state.uses[covered] != Use::pebble || evict(state, covered));
        });
        if (is_clear) {
            put(state, piece, Use::free);
            state.pieces[piece] = to;
            put(state, piece, Use::fixed);
            state.shoves.emplace_back(cells_[from], step);
            offer(std::move(state));
        }
    }

    std::vector<Shove> shoves_to(int last) const {
        std::vector<Shove> shoves = states_[last].shoves;
        for (int index = last; index != 0;) {
            index = states_[index].parent;
            shoves.insert_range(shoves.begin(), states_[index].shoves);
        }
        walk(states_[last].pieces[0], [&](Place place, Direction step) { shoves.emplace_back(cells_[place], step); });
        return shoves;
    }

    const Grid& grid_;
    const Clearing& clearing_;
    std::int64_t& work_;
    int width_;
    // By place.
    std::vector<Cell> cells_;
    std::vector<int> distances_;
    std::vector<Direction> came_by_;
    /// The number of the last flood to reach it, and of the last sweep to want it empty.
    std::vector<int> seen_;
    std::vector<int> swept_;
    int floods_ = 0;
    int sweeps_ = 0;
    std::vector<Place> queue_;

    std::vector<State> states_;
    /// With the number of pebbles left on the way.
    std::set<std::pair<Places, int>> known_;
    std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> open_;
};

} // namespace

std::vector<Shove> clear_way(const Grid& grid, const Clearing& clearing, std::int64_t& work) {
    return Search(grid, clearing, work).run();
}

} // namespace cairn::nav
