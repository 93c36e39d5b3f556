#include "distances.hpp"

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace cairn::nav {
namespace {

constexpr int barrier_toll = 2000 * straight_length;
constexpr int tile_side = DistanceTable::tile_side;

} // namespace

std::array<std::uint16_t, 9> DistanceTable::around(int x, int y) const {
    std::array<std::uint16_t, 9> found{};
    const std::uint16_t* middle = &at(x, y);
    const bool within_tile = ((x + 1) & 7) > 1 && ((y + 1) & 7) > 1;
    for (Direction step = 0; step <= stay; ++step) {
        found[step] =
            within_tile ? middle[step_y[step] * tile_side + step_x[step]] : at(x + step_x[step], y + step_y[step]);
    }
    return found;
}

void DistanceTable::serialize(Archive& archive) {
    archive(made, revision, is_shared, first_column_, first_row_, columns_, rows_, index_, tiles_);
    archive.expect(std::max<unsigned>(first_column_, first_row_) < Grid::longest_side && !tiles_.empty() &&
                   index_.size() == std::size_t{columns_} * rows_ &&
                   std::ranges::all_of(index_, [&](std::uint32_t tile) { return tile < tiles_.size(); }));
}

DistanceSearch::DistanceSearch(const Grid& grid, std::span<const Presence> presence, std::span<const Tolls> tolls)
    : grid_(grid), presence_(presence), tolls_(tolls), margin_(grid.stride() + 1),
      labels_(grid.cell_count() + 2 * margin_, unreached), steps_(grid.cell_count()), ring_(ring_size, -1),
      in_corridor_(tile_of(grid.cell_count() - 1) + 1) {}

void DistanceSearch::begin(const Query& query) {
    query_ = query;
    // Lists narrower than the shortest step keep Dijkstra's search exact, and are seldom empty.
    coarseness_ = query.extent == Extent::way ? 0 : std::bit_width(unsigned{straight_length}) - 1;
    for (const Cell tile : corridor_) {
        in_corridor_[tile_of(tile)] = 0;
    }
    corridor_.clear();
    restart(query.goal, query.extent == Extent::everywhere ? 0 : query.greed);
}

void DistanceSearch::restart(Cell source, int greed) {
    for (const Entry& entry : entries_) {
        label(entry.cell) = unreached;
    }
    for (; waiting_ > 0; ++bound_) {
        for (int entry = std::exchange(ring_[bound_ % ring_size], -1); entry >= 0; entry = entries_[entry].next) {
            --waiting_;
        }
    }
    entries_.clear();
    greed_ = greed;
    bound_ = greed * grid_.estimate(source, query_.start) / 16 >> coarseness_;
    if (grid_.fits(source, query_.size)) {
        open(source, 0, stay);
    }
}

bool DistanceSearch::is_barred(Cell cell, Direction step) const {
    const auto is_barrier = [&](Direction side) {
        return grid_.any_covered(grid_.beside(cell, side), query_.size, [&](Cell covered) {
            return presence_[covered] != vacant && presence_[covered] != query_.friends;
        });
    };
    return (cell != query_.start && is_barrier(stay)) ||
           (is_diagonal(step) && (is_barrier(step - 4) || is_barrier((step + 1) % 4)));
}

[[gnu::always_inline]] inline void DistanceSearch::open(Cell cell, int distance, Direction step) {
    label(cell) = distance;
    steps_[cell] = step;
    const int estimate = greed_ == 0 ? 0 : greed_ * grid_.estimate(cell, query_.start) / 16;
    const int bound = std::max((distance + estimate) >> coarseness_, bound_);
    const int next = std::exchange(ring_[bound % ring_size], static_cast<int>(entries_.size()));
    entries_.push_back({cell, next});
    ++waiting_;
    if (!tolls_.empty()) {
        __builtin_prefetch(&tolls_[cell]);
    }
}

[[gnu::always_inline]] inline void DistanceSearch::expand(Cell cell) {
    // First, in a lane for each, the few neighbours that it may improve on.
    const int stride = grid_.stride();
    const auto around = [&](auto read) {
        return _mm256_setr_epi32(read(cell + 1), read(cell + stride), read(cell - 1), read(cell - stride),
                                 read(cell + stride + 1), read(cell + stride - 1), read(cell - stride - 1),
                                 read(cell - stride + 1));
    };
    constexpr int straight = straight_length / 2;
    constexpr int diagonal = diagonal_length / 2;
    const __m256i halves =
        _mm256_setr_epi32(straight, straight, straight, straight, diagonal, diagonal, diagonal, diagonal);
    const __m256i costs =
        _mm256_add_epi32(around([&](Cell from) { return grid_.cost(from); }), _mm256_set1_epi32(grid_.cost(cell)));
    __m256i sums = _mm256_add_epi32(_mm256_set1_epi32(~label(cell)), _mm256_madd_epi16(costs, halves));
    if (!tolls_.empty()) {
        const __m128i tolls = _mm_srli_epi16(std::bit_cast<__m128i>(tolls_[cell]), 6);
        // A step from a neighbour has the opposite direction, which is two lanes away.
        sums = _mm256_add_epi32(sums, _mm256_cvtepu16_epi32(_mm_shuffle_epi32(tolls, _MM_SHUFFLE(2, 3, 0, 1))));
    }
    const __m256i better = _mm256_cmpgt_epi32(around([&](Cell from) { return label(from); }), sums);
    const auto through = std::bit_cast<std::array<int, 8>>(sums);

    for (unsigned improves = _mm256_movemask_ps(_mm256_castsi256_ps(better)) & grid_.links(cell, query_.size);
         improves != 0; improves &= improves - 1) {
        const Direction away = std::countr_zero(improves);
        const Cell from = grid_.beside(cell, away);
        const bool is_taken = grid_.any_covered(from, query_.size, [&](Cell one) { return presence_[one] != vacant; });
        int distance = through[away] + static_cast<int>(is_taken) * query_.friend_toll;
        distance += query_.has_barriers && is_barred(from, opposite(away)) ? barrier_toll : 0;
        if (distance < label(from)) {
            open(from, distance, opposite(away));
        }
    }
}

bool DistanceSearch::resume(std::int64_t& work) {
    const int farthest = unreached / 2 >> coarseness_;
    while (waiting_ > 0 && bound_ < farthest) {
        int& first = ring_[bound_ % ring_size];
        if (first < 0) {
            work -= ++bound_ % 32 == 0 ? 1 : 0;
            continue;
        }
        if (work <= 0) {
            return false;
        }
        const Cell cell = entries_[first].cell;
        first = entries_[first].next;
        --waiting_;
        if (label(cell) < 0) {
            continue;
        }
        label(cell) = ~label(cell);
        if (!corridor_.empty() && in_corridor_[tile_of(cell)] == 0) {
            continue;
        }
        --work;
        if (cell != query_.start || greed_ == 0) {
            expand(cell);
        } else if (query_.extent == Extent::corridor) {
            confine_to_corridor();
        } else {
            break;
        }
    }
    return true;
}

// Starts again from the far end of the way that was found, or of as much of it as a table holds.
void DistanceSearch::confine_to_corridor() {
    constexpr int margin = 3;
    Cell cell = query_.start;
    for (;; cell = grid_.beside(cell, step_from(cell))) {
        for (Direction corner = 4; corner < stay; ++corner) {
            const int x = std::clamp(grid_.x_of(cell) + margin * step_x[corner], 0, grid_.width() - 1);
            const int y = std::clamp(grid_.y_of(cell) + margin * step_y[corner], 0, grid_.height() - 1);
            if (const Cell tile = grid_.cell(x & -tile_side, y & -tile_side);
                std::exchange(in_corridor_[tile_of(tile)], 1) == 0) {
                corridor_.push_back(tile);
            }
        }
        if (step_from(cell) == stay || corridor_.size() + 4 > corridor_tiles) {
            break;
        }
    }
    restart(cell, 0);
}

DistanceTable DistanceSearch::table(std::int64_t& work) const {
    std::vector<Cell> tiles = corridor_;
    for (int y = 0; y < grid_.height() && corridor_.empty(); y += tile_side) {
        for (int x = 0; x < grid_.width(); x += tile_side) {
            tiles.push_back(grid_.cell(x, y));
        }
    }
    const auto column_of = [&](Cell tile) { return grid_.x_of(tile) / tile_side; };
    const auto row_of = [&](Cell tile) { return grid_.y_of(tile) / tile_side; };
    const auto [left, right] = std::ranges::minmax(tiles, {}, column_of);
    const auto [top, bottom] = std::ranges::minmax(tiles, {}, row_of);

    DistanceTable table;
    table.is_shared = query_.extent == Extent::everywhere;
    table.first_column_ = column_of(left);
    table.first_row_ = row_of(top);
    table.columns_ = column_of(right) - column_of(left) + 1;
    table.rows_ = row_of(bottom) - row_of(top) + 1;
    table.index_.resize(table.columns_ * table.rows_);
    DistanceTable::Tile empty;
    empty.fill(DistanceTable::unknown);
    table.tiles_.assign(tiles.size() + 1, empty);
    // Sixteen bits hold a band of distances. It reaches from a little beyond the start towards the goal.
    constexpr int band = 60000;
    const int base = std::max(0, distance_of(query_.start) - band);
    for (std::uint32_t index = 1; const Cell tile : tiles) {
        table.index_[(row_of(tile) - row_of(top)) * table.columns_ + column_of(tile) - column_of(left)] = index;
        DistanceTable::Tile& values = table.tiles_[index++];
        for (int y = 0; y < std::min(tile_side, grid_.height() - grid_.y_of(tile)); ++y) {
            const Cell row = tile + y * grid_.stride();
            for (int x = 0; x < tile_side; ++x) {
                values[y * tile_side + x] = std::min<unsigned>(distance_of(row + x) - base, DistanceTable::unknown);
            }
        }
    }
    work -= 4 * std::ssize(tiles);
    return table;
}

bool DistanceSearch::lists_are_sound() const {
    int open = 0;
    for (int entry : ring_) {
        for (auto after = std::ssize(entries_); entry >= 0; after = std::exchange(entry, entries_[entry].next)) {
            if (entry >= after || ++open > waiting_) {
                return false;
            }
        }
    }
    const auto leads_to_the_source = [&](Cell cell) {
        const Direction step = std::min(steps_[cell], stay);
        return distance_of(cell) < unreached / 4 * 3 &&
               (steps_[cell] == stay ||
                (grid_.contains(grid_.x_of(cell) + step_x[step], grid_.y_of(cell) + step_y[step]) &&
                 distance_of(grid_.beside(cell, step)) < distance_of(cell)));
    };
    return open == waiting_ && std::ranges::all_of(entries_, leads_to_the_source, &Entry::cell);
}

void DistanceSearch::serialize(Archive& archive) {
    archive(query_.goal, query_.start, query_.size, query_.extent, query_.friends, query_.friend_toll, query_.greed,
            query_.has_barriers);
    archive(greed_, coarseness_, entries_, bound_, waiting_, corridor_);
    archive.in_place(ring_);
    const auto is_within = [](int number, int most) { return number >= 0 && number <= most; };
    const auto is_cell = [&](Cell cell) {
        return query_.size > 0 && query_.size <= Grid::largest_walker && cell >= 0 &&
               grid_.contains(grid_.x_of(cell) + query_.size - 1, grid_.y_of(cell) + query_.size - 1);
    };
    const auto is_tile = [&](Cell cell) {
        return grid_.contains(grid_.x_of(cell), grid_.y_of(cell)) &&
               (grid_.x_of(cell) | grid_.y_of(cell)) % tile_side == 0;
    };
    if (!archive.expect(is_cell(query_.goal) && is_cell(query_.start) && is_within(query_.friend_toll, barrier_toll) &&
                        is_within(query_.greed, 1000) && is_within(greed_, 1000) && is_within(coarseness_, 8) &&
                        is_within(bound_, unreached / 2) && std::ranges::all_of(entries_, is_cell, &Entry::cell) &&
                        std::ranges::all_of(corridor_, is_tile))) {
        return;
    }
    for (const Entry& entry : entries_) {
        archive(label(entry.cell), steps_[entry.cell]);
    }
    archive.expect(!archive.reads() || lists_are_sound());
    for (const Cell tile : corridor_) {
        in_corridor_[tile_of(tile)] = 1;
    }
}

} // namespace cairn::nav
