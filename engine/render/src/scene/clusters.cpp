#include "clusters.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>

namespace cairn {
namespace {

constexpr int max_slices = 32;
constexpr int max_tiles_across = 96;
/// Many spheres that each fill the view gain nothing from small clusters, so above this the clusters are made larger.
constexpr std::size_t max_entries = 1 << 20;

/// Consecutive clusters of one row that a sphere intersects.
struct Run {
    std::uint32_t sphere = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// One depth slice of the view, where x is to the right and y is down.
struct Slab {
    float near = 0;
    float far = 0;
    /// Half the view's size at the two depths.
    glm::vec2 near_half{0};
    glm::vec2 far_half{0};
    /// The picture's size in tiles, which may be fractional.
    glm::vec2 tiles{0};

    /// The first and last tile along an axis that overlap the range from `low` to `high`.
    glm::ivec2 tiles_of(int axis, float low, float high) const {
        const float first = std::min(low / near_half[axis], low / far_half[axis]);
        const float last = std::max(high / near_half[axis], high / far_half[axis]);
        if (first > 1 || last < -1) {
            return {0, -1};
        }
        const glm::vec2 tile_coords = (glm::vec2(first, last) + 1.0F) * (tiles[axis] / 2);
        return glm::clamp(tile_coords, 0.0F, std::ceil(tiles[axis]) - 1);
    }

    /// The distance from `y` to the nearest point of a row of tiles.
    float gap_to_row(int row, float y) const {
        const glm::vec2 edges = glm::vec2(row, row + 1) * (2 / tiles.y) - 1.0F;
        const float top = std::min(edges.x * near_half.y, edges.x * far_half.y);
        const float bottom = std::max(edges.y * near_half.y, edges.y * far_half.y);
        return std::max({top - y, y - bottom, 0.0F});
    }
};

std::vector<Slab> make_slabs(const Frustum& view, glm::vec2 tiles, const Clusters& clusters) {
    std::vector<Slab> slabs;
    const auto depth_of = [&](double slice) { return std::exp2((slice - clusters.slicing.y) / clusters.slicing.x); };
    for (int slice = 0; slice < clusters.counts.z; ++slice) {
        // Slightly widened, because the shader's logarithm is not exact.
        const double near = depth_of(slice - 0.01);
        const double far = depth_of(slice + 1.01);
        slabs.emplace_back(near, far, view.half_size_at(near), view.half_size_at(far), tiles);
    }
    return slabs;
}

/// Appends the sphere's runs, and returns how many clusters they cover. The sphere's centre is in the slabs' space.
std::size_t add_runs(const Sphere& sphere, std::uint32_t sphere_index, std::span<const Slab> slabs, glm::ivec3 counts,
                     std::vector<Run>& runs) {
    const glm::vec3& centre = sphere.centre;
    std::size_t entries = 0;
    auto slab = std::ranges::lower_bound(slabs, centre.z - sphere.radius, {}, &Slab::far);
    for (; slab != slabs.end() && slab->near <= centre.z + sphere.radius; ++slab) {
        const float gap = std::max({slab->near - centre.z, centre.z - slab->far, 0.0F});
        const float disc2 = std::max(sphere.radius * sphere.radius - gap * gap, 0.0F);
        const glm::ivec2 rows = slab->tiles_of(1, centre.y - std::sqrt(disc2), centre.y + std::sqrt(disc2));
        for (int row = rows.x; row <= rows.y; ++row) {
            const float row_gap = slab->gap_to_row(row, centre.y);
            const float chord = std::sqrt(std::max(disc2 - row_gap * row_gap, 0.0F));
            const glm::ivec2 columns = slab->tiles_of(0, centre.x - chord, centre.x + chord);
            const auto row_start = ((slab - slabs.begin()) * counts.y + row) * counts.x;
            entries += runs.emplace_back(sphere_index, row_start + columns.x, columns.y + 1 - columns.x).count;
        }
    }
    return entries;
}

/// A counting sort of the runs' entries by cluster.
void write_list(std::span<const Run> runs, std::size_t entries, Clusters& clusters) {
    const std::uint32_t heads = clusters.counts.x * clusters.counts.y * clusters.counts.z + 1;
    std::vector<std::uint32_t>& list = clusters.list;
    list.assign(heads + entries, 0);
    list[0] = heads;
    for (const Run& run : runs) {
        for (std::uint32_t& count : std::span(list).subspan(run.first, run.count)) {
            ++count;
        }
    }
    // Each offset becomes its cluster's end, and filling from the back then moves it to the start.
    std::partial_sum(list.begin(), list.begin() + heads, list.begin());
    for (const Run& run : std::views::reverse(runs)) {
        for (std::uint32_t& head : std::span(list).subspan(run.first, run.count)) {
            list[--head] = run.sphere;
        }
    }
}

} // namespace

void fill_clusters(const Frustum& view, glm::ivec2 picture_size, std::span<const Sphere> spheres, Clusters& clusters) {
    std::vector<Sphere> view_spheres;
    double nearest = view.far;
    double farthest = view.near;
    for (const Sphere& sphere : spheres) {
        const Vec3 centre = Vec3(sphere.centre) * view.axes * Vec3(1, -1, -1);
        view_spheres.emplace_back(centre, sphere.radius);
        nearest = std::min(nearest, centre.z - sphere.radius);
        farthest = std::max(farthest, centre.z + sphere.radius);
    }
    const double first = std::log2(std::max(nearest, view.near)) - 0.01;
    const double span = std::max(std::log2(std::min(farthest, view.far)) + 0.01 - first, 0.01);

    const unsigned longest = std::max(picture_size.x, picture_size.y);
    clusters.shift = std::max(4, std::bit_width((longest - 1) / max_tiles_across));
    std::vector<Run> runs;
    for (int slices = spheres.empty() ? 0 : max_slices;; slices /= 2, ++clusters.shift) {
        const glm::vec2 tiles = glm::vec2(picture_size) / static_cast<float>(1 << clusters.shift);
        clusters.counts = glm::ivec3(glm::ceil(tiles), slices);
        clusters.slicing = glm::vec2(slices / span, -first * slices / span);
        const std::vector<Slab> slabs = make_slabs(view, tiles, clusters);
        const std::size_t limit = slices > 1 ? max_entries : std::numeric_limits<std::size_t>::max();
        runs.clear();
        std::size_t entries = 0;
        for (std::uint32_t sphere_index = 0; sphere_index < view_spheres.size() && entries <= limit; ++sphere_index) {
            entries += add_runs(view_spheres[sphere_index], sphere_index, slabs, clusters.counts, runs);
        }
        if (entries <= limit) {
            write_list(runs, entries, clusters);
            return;
        }
    }
}

} // namespace cairn
