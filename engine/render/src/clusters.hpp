#pragma once

#include "frustum.hpp"

#include <vector>

namespace cairn {

/// A view cut into square tiles and slices of depth, with the spheres that reach into each piece (Olsson et al.,
/// "Clustered Deferred and Forward Shading", 2012). The slices span only the depths that the spheres do.
struct Clusters {
    /// Across, down and deep. No slices if there are no spheres.
    glm::ivec3 counts{0};
    /// A tile is 2 to this power pixels wide.
    int shift = 0;
    /// A depth's slice is the floor of `log2(depth) * slicing.x + slicing.y`.
    glm::vec2 slicing{0, -1};
    /// For each cluster and one more, where in this same list its spheres start. Then their numbers, in rising order.
    std::vector<std::uint32_t> list;
};

/// Replaces `clusters`, keeping its memory. The spheres are in scene space.
void fill_clusters(const Frustum& view, glm::ivec2 picture_size, std::span<const Sphere> spheres, Clusters& clusters);

} // namespace cairn
