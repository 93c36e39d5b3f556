#include "goal_fields.hpp"

#include <cairn/core/jobs.hpp>

#include <algorithm>

namespace cairn::nav {
namespace {

/// A breadth-first search that advances 8 by 8 cells at once, as the bits of a word. The tiles have a closed border.
class Flood {
public:
    explicit Flood(const Grid& grid)
        : grid_(grid), across_((grid.width() + 7) / 8 + 2), floor_(across_ * ((grid.height() + 7) / 8 + 2)),
          front_(floor_.size()), next_front_(floor_.size()), active_(floor_.size() + 1),
          next_active_(floor_.size() + 1) {
        for (Cell cell = 0; cell < grid.cell_count(); ++cell) {
            if (grid.cost(cell) != 0) {
                floor_[tile_of(cell)] |= bit_of(cell);
            }
        }
    }

    /// Writes the field's rows, and gives the start's distance.
    int run(const Journey& journey, std::uint8_t* rows) {
        unseen_ = floor_;
        marked_.assign(floor_.size(), 0);
        unseen_[tile_of(journey.goal)] ^= bit_of(journey.goal);
        front_[tile_of(journey.goal)] = bit_of(journey.goal);
        active_[0] = tile_of(journey.goal);
        const int colour = (grid_.x_of(journey.goal) + grid_.y_of(journey.goal)) % 2;
        int distance = GoalFields::cut_off;
        for (int level = 0, count = 1; count > 0; ++level) {
            distance = (front_[tile_of(journey.start)] & bit_of(journey.start)) != 0 ? level : distance;
            count = advance(count, (level + colour) % 4 >= 2 ? ~0ULL : 0);
        }
        for (int y = 0; y < grid_.height(); ++y) {
            const std::uint64_t* tiles = &marked_[tile_of(grid_.cell(0, y))];
            std::uint8_t* row = rows + grid_.cell(0, y) / 8;
            for (int column = 0, columns = across_ - 2; column < columns; ++column) {
                row[column] = tiles[column] >> (y % 8 * 8);
            }
        }
        return distance;
    }

private:
    int tile_of(Cell cell) const { return (grid_.y_of(cell) / 8 + 1) * across_ + grid_.x_of(cell) / 8 + 1; }
    std::uint64_t bit_of(Cell cell) const { return 1ULL << (grid_.y_of(cell) % 8 * 8 + grid_.x_of(cell) % 8); }

    int advance(int count, std::uint64_t marks) {
        constexpr std::uint64_t left = 0x0101010101010101;
        constexpr std::uint64_t right = left << 7U;
        const int across = across_;
        int next_count = 0;
        // With no branches, because none could be predicted.
        const auto reach = [&](int tile, std::uint64_t bits) {
            bits &= unseen_[tile];
            unseen_[tile] ^= bits;
            next_active_[next_count] = tile;
            next_count += static_cast<int>(next_front_[tile] == 0) & static_cast<int>(bits != 0);
            next_front_[tile] |= bits;
        };
        for (const int tile : std::span(active_).first(count)) {
            const std::uint64_t bits = std::exchange(front_[tile], 0);
            marked_[tile] |= bits & marks;
            reach(tile, (bits & ~right) << 1U | (bits & ~left) >> 1U | bits << 8U | bits >> 8U);
            reach(tile + 1, (bits & right) >> 7U);
            reach(tile - 1, (bits & left) << 7U);
            reach(tile + across, bits >> 56U);
            reach(tile - across, bits << 56U);
        }
        front_.swap(next_front_);
        active_.swap(next_active_);
        return next_count;
    }

    const Grid& grid_;
    int across_;
    std::vector<std::uint64_t> floor_;
    std::vector<std::uint64_t> unseen_;
    std::vector<std::uint64_t> marked_;
    std::vector<std::uint64_t> front_;
    std::vector<std::uint64_t> next_front_;
    std::vector<int> active_;
    std::vector<int> next_active_;
};

/// By the open directions in the high four bits, and the nearer ones in the low four.
constexpr std::array<Detours, 256> all_detours = [] {
    std::array<Detours, 256> all{};
    for (unsigned index = 0; index < all.size(); ++index) {
        all[index].fill(closed);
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

std::size_t GoalFields::bytes_for_each(const Grid& grid) {
    return (grid.cell_count() + 2 * grid.stride()) / 8;
}

GoalFields::GoalFields(const Grid& grid, std::span<const Journey> journeys, JobPool& jobs)
    : grid_(grid), bytes_each_(bytes_for_each(grid)), bits_(bytes_each_ * journeys.size()),
      distances_(journeys.size()) {
    constexpr std::size_t batch = 32;
    const Flood empty(grid);
    jobs.for_each((journeys.size() + batch - 1) / batch, [&](std::size_t index) {
        Flood flood = empty;
        for (std::size_t walker = index * batch; walker < std::min(journeys.size(), (index + 1) * batch); ++walker) {
            distances_[walker] = flood.run(journeys[walker], &bits_[walker * bytes_each_ + grid.stride() / 8]);
        }
    });
}

Detours GoalFields::detours(int walker, Cell cell) const {
    return all_detours[(grid_.links(cell) & 15U) << 4U | nearer(walker, cell)];
}

} // namespace cairn::nav
