#include <cairn/terrain/fine_edits.hpp>

#include "patch_gap.hpp"

#include <cairn/core/hash.hpp>

#include <utility>

namespace cairn {
namespace {

constexpr unsigned hole_mark = 1;
constexpr unsigned cleared_mark = 2;

template <class Item>
void set_sparse(std::vector<Item>& items, std::size_t place, const Item& item) {
    if (!items.empty() || item != Item()) {
        items.resize(FineTile::sample_count);
        items[place] = item;
    }
}

template <class Item>
std::uint64_t hash_items(const std::vector<Item>& items) {
    return hash_bytes({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

/// Every `stride`th lift of a row, from `first`. Samples past `last` are clamped to it.
void read_lifts(const FineEdits& edits, glm::ivec2 first, int stride, glm::ivec2 last, std::span<float> lifts) {
    const int row = std::min(first.y, last.y);
    const float* tile_row = nullptr;
    int tile_column = -1;
    for (int next = first.x; float& lift : lifts) {
        const int column = std::min(std::exchange(next, next + stride), last.x);
        if (std::exchange(tile_column, column / FineTile::side) != column / FineTile::side) {
            const FineTile* tile = edits.tile_at({column, row});
            tile_row = tile != nullptr && !tile->lifts.empty() ? &tile->lifts[FineTile::place_of({0, row})] : nullptr;
        }
        lift = tile_row != nullptr ? tile_row[column % FineTile::side] : 0;
    }
}

} // namespace

FineSample FineTile::get(std::size_t place) const {
    const unsigned mark = marks.empty() ? 0 : marks[place];
    return {lifts.empty() ? 0 : lifts[place], paints.empty() ? Paint() : paints[place], (mark & hole_mark) != 0,
            (mark & cleared_mark) != 0};
}

void FineTile::set(std::size_t place, const FineSample& sample) {
    set_sparse(lifts, place, sample.lift);
    set_sparse(paints, place, sample.paint);
    set_sparse(marks, place,
               static_cast<std::uint8_t>((sample.is_hole ? hole_mark : 0) | (sample.is_cleared ? cleared_mark : 0)));
}

void FineTile::rehash(std::uint64_t key) {
    hash = hash_items(std::vector{key, hash_items(lifts), hash_items(paints), hash_items(marks), hash_items(removed)});
}

void FineEdits::each_tile(const GridRect& samples,
                          const std::function<void(const FineTile&, const GridRect&)>& visit) const {
    const auto visit_part = [&](std::uint64_t key, const FineTile& tile) {
        if (const GridRect part = samples_of(key).within(samples); !part.empty()) {
            visit(tile, part);
        }
    };
    const GridRect indices{glm::max(samples.first, 0) / FineTile::side, glm::max(samples.last, 0) / FineTile::side};
    if (std::int64_t{indices.size().x} * indices.size().y > std::ssize(tiles)) {
        for (const auto& [key, tile] : tiles) {
            visit_part(key, *tile);
        }
        return;
    }
    indices.each([&](int x, int z) {
        if (const auto found = tiles.find(key_of({x, z})); found != tiles.end()) {
            visit_part(found->first, *found->second);
        }
    });
}

const FineTree::Node& FineTree::operator[](const Patch& patch) const {
    static constexpr Node unedited;
    const auto found = levels_[patch.level].find(FineEdits::key_of(patch.index));
    return found != levels_[patch.level].end() ? found->second : unedited;
}

void FineTree::store(const Patch& patch, const Node& node) {
    if (node.is_edited || node.errors.below > 0 || node.errors.far_below > 0) {
        levels_[patch.level][FineEdits::key_of(patch.index)] = node;
    } else {
        levels_[patch.level].erase(FineEdits::key_of(patch.index));
    }
}

FineTree::Node FineTree::measure(const FineEdits& edits, const Patch& patch) const {
    // Only level 0 leaves out the cells of a hole, so a hole counts as an error of so many metres above it.
    constexpr float hole_error = 4;
    // From this level up, a patch's samples would miss most of an edit.
    constexpr int coarse_level = 5;
    Node node;
    if (patch.level == 0) {
        edits.each_tile({patch.corner(), patch.corner() + Patch::side},
                        [&](const FineTile& tile, const GridRect& part) {
                            part.each([&](int x, int z) {
                                const FineSample sample = tile.get(FineTile::place_of({x, z}));
                                node.lifts = node.lifts.with({sample.lift, sample.lift});
                                node.has_hole = node.has_hole || sample.is_hole;
                            });
                        });
    }
    for (int which = 0; which < 4 && patch.level > 0; ++which) {
        const Node& child = (*this)[patch.child(which)];
        node.lifts = node.lifts.with(child.lifts);
        node.has_hole = node.has_hole || child.has_hole;
    }
    node.errors.own = patch.level > 0 ? node.lifts.high - node.lifts.low : 0;
    node.is_edited = node.has_hole || node.lifts.high > node.lifts.low;
    if (node.errors.own > 0 && patch.level < coarse_level) {
        const int depth = std::min(patch.level, 2);
        float lower = 0;
        GridRect{patch.index << depth, ((patch.index + 1) << depth) - 1}.each(
            [&](int x, int z) { lower = std::max(lower, (*this)[{patch.level - depth, {x, z}}].errors.own); });
        const float gap = gap_to_finer(patch, depth, [&](glm::ivec2 sample, int stride, std::span<float> lifts) {
            read_lifts(edits, sample, stride, last_, lifts);
        });
        node.errors.own = std::min(node.errors.own, gap + lower);
    }
    node.errors.own = node.has_hole && patch.level > 0 ? std::max(node.errors.own, hole_error) : node.errors.own;
    return node;
}

void FineTree::update(const FineEdits& edits, const GridRect& samples) {
    // A sample on a patch's edge is in its neighbour too.
    GridRect containing{glm::max(samples.first - 1, 0) / Patch::side, samples.last / Patch::side};
    GridRect inheriting = containing;
    for (int level = 0; level < std::ssize(levels_); ++level) {
        inheriting.within(patches(level)).each([&](int x, int z) {
            const Patch patch{level, {x, z}};
            Node node = containing.contains(patch.index) ? measure(edits, patch) : (*this)[patch];
            node.errors = {.own = node.errors.own};
            if (level > 1) {
                node.errors.inherit(patch.index, patches(level - 1),
                                    [&](glm::ivec2 index) { return (*this)[{level - 1, index}].errors; });
            }
            store(patch, node);
        });
        containing = {containing.first / 2, containing.last / 2};
        inheriting = {(inheriting.first - 1) / 2, (inheriting.last + 1) / 2};
    }
}

} // namespace cairn
