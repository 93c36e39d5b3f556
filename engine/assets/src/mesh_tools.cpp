#include <cairn/assets/mesh_tools.hpp>

namespace cairn {

void compute_bounds(Mesh& mesh) {
    mesh.min = mesh.max = mesh.vertices.empty() ? glm::vec3(0) : mesh.vertices.front().position;
    for (const Vertex& vertex : mesh.vertices) {
        mesh.min = glm::min(mesh.min, vertex.position);
        mesh.max = glm::max(mesh.max, vertex.position);
    }
}

} // namespace cairn
