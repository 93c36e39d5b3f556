#include "clearing.hpp"
#include "crowd.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/navigation/solve.hpp>

#include <algorithm>
#include <bit>
#include <ranges>

namespace cairn::nav {
namespace {

/// A walker tries every this many turns in which it has come no nearer, from the second time on.
constexpr int stalls_to_untangle = 10;
constexpr int stalls_to_insist = 100;
/// In cells.
constexpr std::size_t longest_clearing = 25;
constexpr std::size_t most_steps = 160;
/// The work of one try at a step, for each walker.
constexpr int try_work = 8;
constexpr std::int64_t most_work = 60'000;

} // namespace

// Priorities alone can go round in circles where several must pass in dead ends, or where some are wide. So the cells
// round a walker that gets no nearer are cut out as a puzzle, and its answer becomes their moves. True if that took
// much work, whether or not there was an answer.
bool Crowd::untangle(int walker) {
    const int stalls = members_[walker].stalls;
    if (stalls < 2 * stalls_to_untangle || stalls % stalls_to_untangle != 0 || work_left_ <= 0) {
        return false;
    }
    return make_way(walker) || (size_of(walker) == 1 && rearrange(walker));
}

bool Crowd::can_be_moved(int other, int walker) const {
    const Member& member = members_[other];
    return friends_of(other) == friends_of(walker) && !(member.traits.holds_ground && is_home(other)) &&
           member.moves.size() <= 3;
}

// Gets one walker some way along, at whatever cost to its friends.
bool Crowd::make_way(int walker) {
    const int size = size_of(walker);
    Clearing clearing{.pieces = {{cell_of(walker), size}}, .goal = cell_of(walker)};
    int widest = size;
    std::vector<Cell> way{clearing.goal};
    const std::size_t length = 6 + stepper_.random.next_bits() % longest_clearing;
    while (members_[walker].on_errand && way.size() < length && downhill(walker, clearing.goal) != stay) {
        way.push_back(clearing.goal = grid_.beside(clearing.goal, downhill(walker, clearing.goal)));
        grid_.cover(clearing.goal, size, [&](Cell cell) {
            widest = std::max(widest, stepper_.occupant(cell) == nobody ? 1 : size_of(stepper_.occupant(cell)));
        });
    }
    work_left_ -= std::ssize(way) * size;
    // Among small ones, `rearrange` is fairer and has the first tries.
    if (way.size() == 1 || (widest == 1 && (members_[walker].stalls < stalls_to_insist || length % 2 == 0))) {
        return false;
    }

    const int margin = widest + 2 + static_cast<int>(stepper_.random.next_bits() % (4UL * widest));
    const auto [left, right] = std::ranges::minmax(way, {}, [&](Cell cell) { return grid_.x_of(cell); });
    const auto [top, bottom] = std::ranges::minmax(way);
    clearing.first = grid_.cell(std::max(grid_.x_of(left) - margin, 0), std::max(grid_.y_of(top) - margin, 0));
    clearing.last = grid_.cell(std::min(grid_.x_of(right) + size + margin, grid_.width()) - 1,
                               std::min(grid_.y_of(bottom) + size + margin, grid_.height()) - 1);
    std::vector<int> wide;
    for (int y = grid_.y_of(clearing.first); y <= grid_.y_of(clearing.last); ++y) {
        for (int x = grid_.x_of(clearing.first); x <= grid_.x_of(clearing.last); ++x) {
            const int other = stepper_.occupant(grid_.cell(x, y));
            if (other != nobody && other != walker && size_of(other) > 1 && cell_of(other) == grid_.cell(x, y) &&
                x + size_of(other) - 1 <= grid_.x_of(clearing.last) &&
                y + size_of(other) - 1 <= grid_.y_of(clearing.last) && can_be_moved(other, walker)) {
                wide.push_back(other);
            }
        }
    }
    std::ranges::stable_sort(wide, {}, [&](int other) { return grid_.estimate(cell_of(other), cell_of(walker)); });
    for (const int other : wide | std::views::take(1 + stepper_.random.next_bits() % (Clearing::most_pieces - 1))) {
        clearing.pieces.emplace_back(cell_of(other), size_of(other));
    }
    clearing.use_of = [&](Cell cell) {
        using enum Clearing::Use;
        const int other = stepper_.occupant(cell);
        const bool is_pebble = other != nobody && size_of(other) == 1 && can_be_moved(other, walker);
        return is_obstructed(cell) ? fixed : other == nobody ? free : is_pebble ? pebble : fixed;
    };

    std::int64_t work = std::min(work_left_, most_work);
    work_left_ -= work;
    for (const auto [from, step] : clear_way(grid_, clearing, work)) {
        stepper_.force(stepper_.occupant(from), step);
        commit_moves();
        work -= 10;
    }
    work_left_ += work;
    return true;
}

// Gets all the small walkers nearby as near to their targets as they can be, by the complete search.
bool Crowd::rearrange(int walker) {
    // A small puzzle may lack the room, and a large one be too hard, so each try has another size.
    const std::size_t most_cells = 8 + stepper_.random.next_bits() % 56;
    const std::size_t most_walkers = 3 + stepper_.random.next_bits() % 10;
    std::vector<Cell> cells{cell_of(walker)};
    std::vector<int> walkers{walker};
    const auto is_in = [&](Cell cell) { return std::ranges::contains(cells, cell); };
    const auto can_add = [&](Cell cell) {
        for (Direction step = 0; step < 4; ++step) {
            // The puzzle has no ledges.
            if (is_in(grid_.beside(cell, step)) && (grid_.links(cell) >> step & 1U) == 0) {
                return false;
            }
        }
        const int other = stepper_.occupant(cell);
        return !is_in(cell) && !is_barrier(walker, cell) &&
               (other == nobody ||
                (size_of(other) == 1 && can_be_moved(other, walker) && walkers.size() < most_walkers));
    };
    for (std::size_t place = 0; place < cells.size() && cells.size() < most_cells; ++place) {
        for (unsigned links = grid_.links(cells[place]) & 15U; links != 0; links &= links - 1) {
            if (const Cell cell = grid_.beside(cells[place], std::countr_zero(links)); can_add(cell)) {
                cells.push_back(cell);
                if (stepper_.occupant(cell) != nobody) {
                    walkers.push_back(stepper_.occupant(cell));
                }
            }
        }
    }
    work_left_ -= 20 * std::ssize(cells);
    // In the open, or in a queue, there is nothing to untangle.
    const auto is_narrow = [&](Cell cell) { return std::popcount(grid_.links(cell) & 15U) <= 2; };
    if (walkers.size() < 2 || std::ranges::none_of(walkers, is_narrow, [&](int one) { return cell_of(one); })) {
        return false;
    }

    const auto [left, right] = std::ranges::minmax(cells, {}, [&](Cell cell) { return grid_.x_of(cell); });
    const auto [top, bottom] = std::ranges::minmax(cells);
    const int x = grid_.x_of(left);
    const int y = grid_.y_of(top);
    const int width = grid_.x_of(right) - x + 1;
    const int height = grid_.y_of(bottom) - y + 1;
    std::vector<std::uint8_t> floor(width * height);
    for (const Cell cell : cells) {
        floor[(grid_.y_of(cell) - y) * width + grid_.x_of(cell) - x] = 1;
    }
    const Grid puzzle(width, height, floor, false);
    const auto in_puzzle = [&](Cell cell) { return puzzle.cell(grid_.x_of(cell) - x, grid_.y_of(cell) - y); };

    // Each makes for the cell that is nearest to its target and not yet given away.
    std::ranges::stable_partition(walkers, [&](int one) { return is_in(members_[one].target); });
    std::vector<Journey> journeys;
    for (const int one : walkers) {
        const Member& member = members_[one];
        const auto goal = std::ranges::min_element(cells, {}, [&](Cell cell) {
            const int known = member.table ? member.table->at(grid_.x_of(cell), grid_.y_of(cell)) : 0;
            return std::pair(known, grid_.estimate(cell, member.target == no_cell ? cell_of(one) : member.target));
        });
        journeys.push_back({in_puzzle(cell_of(one)), in_puzzle(*goal)});
        cells.erase(goal);
    }
    JobPool alone(1);
    const std::int64_t work_a_try = try_work * std::ssize(walkers);
    const Result<Solution> solution = solve(puzzle, journeys,
                                            {.first = true,
                                             .seed = stepper_.random.next_bits(),
                                             .most_tries = std::min(work_left_, most_work) / work_a_try},
                                            alone);
    work_left_ -= solution ? solution->tries * work_a_try : 0;
    if (!solution || solution->verdict != Verdict::solved) {
        return true;
    }
    const std::size_t length = std::ranges::max(solution->paths, {}, &Path::size).size();
    for (std::size_t time = 1; time < length && length <= most_steps; ++time) {
        for (std::size_t index = 0; index < walkers.size(); ++index) {
            const Path& path = solution->paths[index];
            for (Direction step = 0; step < 4 && time < path.size(); ++step) {
                if (puzzle.beside(path[time - 1], step) == path[time]) {
                    stepper_.force(walkers[index], step);
                }
            }
        }
        commit_moves();
    }
    return true;
}

} // namespace cairn::nav
