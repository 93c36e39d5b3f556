#pragma once

#include "frustum.hpp"

#include <vector>

namespace cairn {

/// A view frustum divided into square tiles and depth slices, with the spheres that intersect each cluster (Olsson et
/// al., "Clustered Deferred and Forward Shading", 2012). The slices span only the depths that the spheres do.
struct Clusters {
    /// Tiles across, tiles down, and depth slices. There are no slices if there are no spheres.
    glm::ivec3 counts{0};
    /// A tile is 2 to this power pixels wide.
    int shift = 0;
    /// A depth's slice is the floor of `log2(depth) * slicing.x + slicing.y`.
    glm::vec2 slicing{0, -1};
    /// First an offset into this same list for each cluster, and one for the end. Then each cluster's sphere indices,
    /// in ascending order.
    std::vector<std::uint32_t> list;
};

/// Overwrites `clusters`, reusing its memory. The spheres are in scene space.
void fill_clusters(const Frustum& view, glm::ivec2 picture_size, std::span<const Sphere> spheres, Clusters& clusters);

} // namespace cairn
