#include "planners/flow_fields.hpp"

#include <cairn/core/jobs.hpp>

#include <algorithm>

namespace cairn::nav {
namespace {

/// A breadth-first search that advances 8 by 8 cells at once, as the bits of a word. The tiles have a closed border.
class BitParallelBfs {
public:
    explicit BitParallelBfs(const Grid& grid)
        : grid_(grid), tiles_per_row_((grid.width() + 7) / 8 + 2),
          walkable_(tiles_per_row_ * ((grid.height() + 7) / 8 + 2)), frontier_(walkable_.size()),
          next_frontier_(walkable_.size()), active_(walkable_.size() + 1), next_active_(walkable_.size() + 1) {
        for (Cell cell = 0; cell < grid.cell_count(); ++cell) {
            if (grid.cost(cell) != 0) {
                walkable_[tile_of(cell)] |= bit_of(cell);
            }
        }
    }

    /// Writes the field's rows, and returns the start's distance from the goal.
    int run(const Task& task, std::uint8_t* rows) {
        unvisited_ = walkable_;
        marked_.assign(walkable_.size(), 0);
        unvisited_[tile_of(task.goal)] ^= bit_of(task.goal);
        frontier_[tile_of(task.goal)] = bit_of(task.goal);
        active_[0] = tile_of(task.goal);
        const int colour = (grid_.x_of(task.goal) + grid_.y_of(task.goal)) % 2;
        int distance = FlowFields::unreachable;
        for (int level = 0, count = 1; count > 0; ++level) {
            distance = (frontier_[tile_of(task.start)] & bit_of(task.start)) != 0 ? level : distance;
            count = advance(count, (level + colour) % 4 >= 2 ? ~0ULL : 0);
        }
        for (int y = 0; y < grid_.height(); ++y) {
            const std::uint64_t* tiles = &marked_[tile_of(grid_.cell(0, y))];
            std::uint8_t* row = rows + grid_.cell(0, y) / 8;
            for (int column = 0, columns = tiles_per_row_ - 2; column < columns; ++column) {
                row[column] = tiles[column] >> (y % 8 * 8);
            }
        }
        return distance;
    }

private:
    int tile_of(Cell cell) const { return (grid_.y_of(cell) / 8 + 1) * tiles_per_row_ + grid_.x_of(cell) / 8 + 1; }
    std::uint64_t bit_of(Cell cell) const { return 1ULL << (grid_.y_of(cell) % 8 * 8 + grid_.x_of(cell) % 8); }

    int advance(int count, std::uint64_t marks) {
        constexpr std::uint64_t left = 0x0101010101010101;
        constexpr std::uint64_t right = left << 7U;
        const int tiles_per_row = tiles_per_row_;
        int next_count = 0;
        // Branch-free, because the branches would be unpredictable.
        const auto reach = [&](int tile, std::uint64_t bits) {
            bits &= unvisited_[tile];
            unvisited_[tile] ^= bits;
            next_active_[next_count] = tile;
            next_count += static_cast<int>(next_frontier_[tile] == 0) & static_cast<int>(bits != 0);
            next_frontier_[tile] |= bits;
        };
        for (const int tile : std::span(active_).first(count)) {
            const std::uint64_t bits = std::exchange(frontier_[tile], 0);
            marked_[tile] |= bits & marks;
            reach(tile, (bits & ~right) << 1U | (bits & ~left) >> 1U | bits << 8U | bits >> 8U);
            reach(tile + 1, (bits & right) >> 7U);
            reach(tile - 1, (bits & left) << 7U);
            reach(tile + tiles_per_row, bits >> 56U);
            reach(tile - tiles_per_row, bits << 56U);
        }
        frontier_.swap(next_frontier_);
        active_.swap(next_active_);
        return next_count;
    }

    const Grid& grid_;
    int tiles_per_row_;
    std::vector<std::uint64_t> walkable_;
    std::vector<std::uint64_t> unvisited_;
    std::vector<std::uint64_t> marked_;
    std::vector<std::uint64_t> frontier_;
    std::vector<std::uint64_t> next_frontier_;
    std::vector<int> active_;
    std::vector<int> next_active_;
};

/// Indexed by the open directions in the high four bits, and those that lead nearer to the goal in the low four.
constexpr std::array<Detours, 256> all_detours = [] {
    std::array<Detours, 256> all{};
    for (unsigned index = 0; index < all.size(); ++index) {
        all[index].fill(impassable);
        for (Direction step = 0; step < 4; ++step) {
            if ((index >> step & 16U) != 0) {
                all[index][step] = (index >> step & 1U) != 0 ? 0 : 2 * straight_length;
            }
        }
        all[index][stay] = index % 16 == 0 ? 0 : straight_length;
    }
    return all;
}();

} // namespace

std::size_t FlowFields::bytes_per_field(const Grid& grid) {
    return (grid.cell_count() + 2 * grid.stride()) / 8;
}

FlowFields::FlowFields(const Grid& grid, std::span<const Task> tasks, JobPool& jobs)
    : grid_(grid), bytes_per_field_(bytes_per_field(grid)), bits_(bytes_per_field_ * tasks.size()),
      distances_(tasks.size()) {
    constexpr std::size_t batch = 32;
    const BitParallelBfs prototype(grid);
    jobs.for_each((tasks.size() + batch - 1) / batch, [&](std::size_t index) {
        BitParallelBfs search = prototype;
        for (std::size_t agent = index * batch; agent < std::min(tasks.size(), (index + 1) * batch); ++agent) {
            distances_[agent] = search.run(tasks[agent], &bits_[agent * bytes_per_field_ + grid.stride() / 8]);
        }
    });
}

Detours FlowFields::detours(int agent, Cell cell) const {
    return all_detours[(grid_.exits(cell) & 15U) << 4U | nearer(agent, cell)];
}

} // namespace cairn::nav
