#include "grid/distance_search.hpp"

#include <cairn/schema/archive.hpp>

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace cairn::nav {
namespace {

constexpr int barrier_cost = 2000 * straight_length;
constexpr int tile_side = DistanceField::tile_side;

} // namespace

DistanceSearch::DistanceSearch(const Grid& grid, std::span<const Occupancy> occupancy,
                               std::span<const TrafficCosts> traffic)
    : grid_(grid), occupancy_(occupancy), traffic_(traffic), margin_(grid.stride() + 1),
      labels_(grid.cell_count() + 2 * margin_, unreached), steps_(grid.cell_count()), buckets_(bucket_count, -1),
      in_corridor_(tile_of(grid.cell_count() - 1) + 1) {}

void DistanceSearch::begin(const Query& query) {
    query_ = query;
    // Buckets narrower than the shortest step leave Dijkstra's search exact, and are seldom empty.
    bucket_shift_ = query.extent == Extent::path ? 0 : std::bit_width(unsigned{straight_length}) - 1;
    for (const Cell tile : corridor_) {
        in_corridor_[tile_of(tile)] = 0;
    }
    corridor_.clear();
    restart(query.goal, query.extent == Extent::whole_grid ? 0 : query.heuristic_weight);
}

void DistanceSearch::restart(Cell source, int heuristic_weight) {
    for (const Entry& entry : entries_) {
        label(entry.cell) = unreached;
    }
    for (; open_count_ > 0; ++bound_) {
        for (int entry = std::exchange(buckets_[bound_ % bucket_count], -1); entry >= 0; entry = entries_[entry].next) {
            --open_count_;
        }
    }
    entries_.clear();
    heuristic_weight_ = heuristic_weight;
    bound_ = heuristic_weight * grid_.estimate(source, query_.start) / 16 >> bucket_shift_;
    if (grid_.fits(source, query_.size)) {
        open(source, 0, stay);
    }
}

bool DistanceSearch::is_step_blocked(Cell cell, Direction step) const {
    const auto is_barrier = [&](Direction side) {
        return grid_.any_covered(grid_.neighbour(cell, side), query_.size, [&](Cell covered) {
            return occupancy_[covered] != vacant && occupancy_[covered] != query_.team;
        });
    };
    return (cell != query_.start && is_barrier(stay)) ||
           (is_diagonal(step) && (is_barrier(step - 4) || is_barrier((step + 1) % 4)));
}

[[gnu::always_inline]] inline void DistanceSearch::open(Cell cell, int distance, Direction step) {
    label(cell) = distance;
    steps_[cell] = step;
    const int estimate = heuristic_weight_ == 0 ? 0 : heuristic_weight_ * grid_.estimate(cell, query_.start) / 16;
    const int bound = std::max((distance + estimate) >> bucket_shift_, bound_);
    const int next = std::exchange(buckets_[bound % bucket_count], static_cast<int>(entries_.size()));
    entries_.push_back({cell, next});
    ++open_count_;
    if (!traffic_.empty()) {
        __builtin_prefetch(&traffic_[cell]);
    }
}

[[gnu::always_inline]] inline void DistanceSearch::expand(Cell cell) {
    // Finds the neighbours whose distance may improve, with one SIMD lane for each.
    const int stride = grid_.stride();
    const auto around = [&](auto read) {
        return _mm256_setr_epi32(read(cell + 1), read(cell + stride), read(cell - 1), read(cell - stride),
                                 read(cell + stride + 1), read(cell + stride - 1), read(cell - stride - 1),
                                 read(cell - stride + 1));
    };
    constexpr int straight = straight_length / 2;
    constexpr int diagonal = diagonal_length / 2;
    const __m256i half_lengths =
        _mm256_setr_epi32(straight, straight, straight, straight, diagonal, diagonal, diagonal, diagonal);
    const __m256i costs =
        _mm256_add_epi32(around([&](Cell from) { return grid_.cost(from); }), _mm256_set1_epi32(grid_.cost(cell)));
    __m256i sums = _mm256_add_epi32(_mm256_set1_epi32(~label(cell)), _mm256_madd_epi16(costs, half_lengths));
    if (!traffic_.empty()) {
        const __m128i traffic = _mm_srli_epi16(std::bit_cast<__m128i>(traffic_[cell]), 6);
        // A step from a neighbour has the opposite direction, which is two lanes away.
        sums = _mm256_add_epi32(sums, _mm256_cvtepu16_epi32(_mm_shuffle_epi32(traffic, _MM_SHUFFLE(2, 3, 0, 1))));
    }
    const __m256i better = _mm256_cmpgt_epi32(around([&](Cell from) { return label(from); }), sums);
    const auto through = std::bit_cast<std::array<int, 8>>(sums);

    for (unsigned improves = _mm256_movemask_ps(_mm256_castsi256_ps(better)) & grid_.exits(cell, query_.size);
         improves != 0; improves &= improves - 1) {
        const Direction away = std::countr_zero(improves);
        const Cell from = grid_.neighbour(cell, away);
        const bool is_occupied =
            grid_.any_covered(from, query_.size, [&](Cell covered) { return occupancy_[covered] != vacant; });
        int distance = through[away] + static_cast<int>(is_occupied) * query_.teammate_cost;
        distance += query_.has_barriers && is_step_blocked(from, opposite(away)) ? barrier_cost : 0;
        if (distance < label(from)) {
            open(from, distance, opposite(away));
        }
    }
}

bool DistanceSearch::resume(std::int64_t& work) {
    const int farthest = unreached / 2 >> bucket_shift_;
    while (open_count_ > 0 && bound_ < farthest) {
        int& first = buckets_[bound_ % bucket_count];
        if (first < 0) {
            work -= ++bound_ % 32 == 0 ? 1 : 0;
            continue;
        }
        if (work <= 0) {
            return false;
        }
        const Cell cell = entries_[first].cell;
        first = entries_[first].next;
        --open_count_;
        if (label(cell) < 0) {
            continue;
        }
        label(cell) = ~label(cell);
        if (!corridor_.empty() && in_corridor_[tile_of(cell)] == 0) {
            continue;
        }
        --work;
        if (cell != query_.start || heuristic_weight_ == 0) {
            expand(cell);
        } else if (query_.extent == Extent::path_corridor) {
            confine_to_corridor();
        } else {
            break;
        }
    }
    return true;
}

// Restarts as Dijkstra's search within the tiles along the path, from the goal or from as far along as a field can
// hold.
void DistanceSearch::confine_to_corridor() {
    constexpr int margin = 3;
    Cell cell = query_.start;
    for (;; cell = grid_.neighbour(cell, step_from(cell))) {
        for (Direction corner = 4; corner < stay; ++corner) {
            const int x = std::clamp(grid_.x_of(cell) + margin * step_x[corner], 0, grid_.width() - 1);
            const int y = std::clamp(grid_.y_of(cell) + margin * step_y[corner], 0, grid_.height() - 1);
            if (const Cell tile = grid_.cell(x & -tile_side, y & -tile_side);
                std::exchange(in_corridor_[tile_of(tile)], 1) == 0) {
                corridor_.push_back(tile);
            }
        }
        if (step_from(cell) == stay || corridor_.size() + 4 > max_corridor_tiles) {
            break;
        }
    }
    restart(cell, 0);
}

DistanceField DistanceSearch::make_field(std::int64_t& work) const {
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

    DistanceField field(column_of(left), row_of(top), column_of(right), row_of(bottom), tiles.size());
    field.is_shared = query_.extent == Extent::whole_grid;
    // Sixteen bits hold only a band of distances, from a little beyond the start towards the goal.
    constexpr int band = 60000;
    const int base = std::max(0, distance_of(query_.start) - band);
    for (const Cell tile : tiles) {
        DistanceField::Tile& values = field.add_tile(column_of(tile), row_of(tile));
        for (int y = 0; y < std::min(tile_side, grid_.height() - grid_.y_of(tile)); ++y) {
            const Cell row = tile + y * grid_.stride();
            for (int x = 0; x < tile_side; ++x) {
                values[y * tile_side + x] = std::min<unsigned>(distance_of(row + x) - base, DistanceField::unknown);
            }
        }
    }
    work -= 4 * std::ssize(tiles);
    return field;
}

bool DistanceSearch::is_consistent() const {
    int open = 0;
    for (int entry : buckets_) {
        for (auto after = std::ssize(entries_); entry >= 0; after = std::exchange(entry, entries_[entry].next)) {
            if (entry >= after || ++open > open_count_) {
                return false;
            }
        }
    }
    const auto leads_to_the_source = [&](Cell cell) {
        const Direction step = std::min(steps_[cell], stay);
        return distance_of(cell) < unreached / 4 * 3 &&
               (steps_[cell] == stay ||
                (grid_.contains(grid_.x_of(cell) + step_x[step], grid_.y_of(cell) + step_y[step]) &&
                 distance_of(grid_.neighbour(cell, step)) < distance_of(cell)));
    };
    return open == open_count_ && std::ranges::all_of(entries_, leads_to_the_source, &Entry::cell);
}

DistanceSearch::Snapshot DistanceSearch::snapshot() const {
    Snapshot taken{query_, heuristic_weight_, bucket_shift_, bound_, open_count_, entries_};
    taken.labels.resize(entries_.size());
    taken.steps.resize(entries_.size());
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        taken.labels[index] = label(entries_[index].cell);
        taken.steps[index] = steps_[entries_[index].cell];
    }
    for (int bucket = 0; bucket < std::ssize(buckets_); ++bucket) {
        if (buckets_[bucket] >= 0) {
            taken.buckets.push_back({bucket, buckets_[bucket]});
        }
    }
    taken.corridor = corridor_;
    return taken;
}

void DistanceSearch::rewind(const Snapshot& target) {
    for (const Entry& entry : entries_) {
        label(entry.cell) = unreached;
    }
    for (const Cell tile : corridor_) {
        in_corridor_[tile_of(tile)] = 0;
    }
    std::ranges::fill(buckets_, -1);

    query_ = target.query;
    heuristic_weight_ = target.heuristic_weight;
    bucket_shift_ = target.bucket_shift;
    bound_ = target.bound;
    open_count_ = target.open_count;
    entries_ = target.entries;
    corridor_ = target.corridor;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        label(entries_[index].cell) = target.labels[index];
        steps_[entries_[index].cell] = target.steps[index];
    }
    for (const auto [bucket, first] : target.buckets) {
        buckets_[bucket] = first;
    }
    for (const Cell tile : corridor_) {
        in_corridor_[tile_of(tile)] = 1;
    }
}

void DistanceSearch::Snapshot::serialize(Archive& archive) {
    archive(query.goal, query.start, query.size, query.extent, query.team, query.teammate_cost, query.heuristic_weight,
            query.has_barriers);
    archive(heuristic_weight, bucket_shift, bound, open_count, entries, labels, steps, buckets, corridor);
}

bool DistanceSearch::Snapshot::is_valid(const Grid& grid) const {
    const auto is_within = [](int number, int max) { return number >= 0 && number <= max; };
    const auto is_cell = [&](Cell cell) {
        return query.size > 0 && query.size <= Grid::max_agent_size && cell >= 0 &&
               grid.contains(grid.x_of(cell) + query.size - 1, grid.y_of(cell) + query.size - 1);
    };
    const auto is_tile = [&](Cell cell) {
        return grid.contains(grid.x_of(cell), grid.y_of(cell)) && (grid.x_of(cell) | grid.y_of(cell)) % tile_side == 0;
    };
    const auto is_bucket = [&](const std::array<int, 2>& bucket) { return is_within(bucket[0], bucket_count - 1); };
    return is_cell(query.goal) && is_cell(query.start) && is_within(query.teammate_cost, barrier_cost) &&
           is_within(query.heuristic_weight, 1000) && is_within(heuristic_weight, 1000) && is_within(bucket_shift, 8) &&
           is_within(bound, unreached / 2) && labels.size() == entries.size() && steps.size() == entries.size() &&
           std::ranges::all_of(entries, is_cell, &Entry::cell) && std::ranges::all_of(corridor, is_tile) &&
           std::ranges::all_of(buckets, is_bucket);
}

} // namespace cairn::nav
