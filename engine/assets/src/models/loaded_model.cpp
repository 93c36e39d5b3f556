#include <cairn/assets/types/model.hpp>

#include <algorithm>

namespace cairn {

void compute_bounds(LoadedModel& model) {
    Vec3 min(std::numeric_limits<double>::infinity());
    Vec3 max = -min;
    for (const LoadedModel::Piece& piece : model.pieces) {
        const Mesh& mesh = *piece.mesh;
        const Mat3 axes(piece.transform);
        const Vec3 centre = transform_point(piece.transform, (Vec3(mesh.min) + Vec3(mesh.max)) / 2.0);
        const Vec3 reach =
            Mat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) * ((Vec3(mesh.max) - Vec3(mesh.min)) / 2.0);
        // Most pieces of a large model lie inside the box of those before, and need no closer look.
        if (glm::min(min, centre - reach) == min && glm::max(max, centre + reach) == max) {
            continue;
        }
        for (const Vertex& vertex : mesh.vertices) {
            const Vec3 point = axes * Vec3(vertex.position) + piece.transform[3];
            min = glm::min(min, point);
            max = glm::max(max, point);
        }
    }
    const bool any = min.x <= max.x;
    model.min = any ? min : Vec3(0);
    model.max = any ? max : Vec3(0);
}

std::int64_t count_triangles(const LoadedModel& model) {
    std::int64_t count = 0;
    for (const LoadedModel::Piece& piece : model.pieces) {
        count += piece.mesh->topology == Topology::triangles ? std::ssize(piece.mesh->indices) / 3 : 0;
    }
    return count;
}

} // namespace cairn
