#include "model_tools.hpp"

#include <cairn/assets/models/mesh_tools.hpp>

#include <meshoptimizer.h>

#include <algorithm>

namespace cairn {
namespace {

/// `remap` is meshoptimizer's: for each old vertex, the new one or ~0.
void apply_remap(Mesh& mesh, const std::vector<std::uint32_t>& remap, std::size_t count) {
    std::vector<std::uint32_t> sources(count);
    for (std::uint32_t old = 0; old < remap.size(); ++old) {
        if (remap[old] != ~0U) {
            sources[remap[old]] = old;
        }
    }
    select_vertices(mesh, sources);
    meshopt_remapIndexBuffer(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(), remap.data());
}

int are_vertices_equal(void* context, unsigned first, unsigned second) {
    const Mesh& mesh = *static_cast<const Mesh*>(context);
    const auto equal = [&](const auto& list) {
        return list.empty() || std::ranges::equal(std::as_bytes(std::span(&list[first], 1)),
                                                  std::as_bytes(std::span(&list[second], 1)));
    };
    const auto equal_in_morph = [&](const MorphTarget& morph) {
        return equal(morph.positions) && equal(morph.normals);
    };
    return equal(mesh.vertices) && equal(mesh.tangents) && equal(mesh.second_uvs) && equal(mesh.colors) &&
           equal(mesh.influences) && std::ranges::all_of(mesh.morphs, equal_in_morph);
}

void weld(Mesh& mesh) {
    std::vector<std::uint32_t> remap(mesh.vertices.size());
    const std::size_t count = meshopt_generateVertexRemapCustom(remap.data(), mesh.indices.data(), mesh.indices.size(),
                                                                &mesh.vertices[0].position.x, remap.size(),
                                                                sizeof(Vertex), are_vertices_equal, &mesh);
    apply_remap(mesh, remap, count);
}

/// Files have normals of any length, and none at all on triangles with no area.
void repair_normals(Mesh& mesh) {
    const auto has_normal = [](const Vertex& vertex) { return glm::length(vertex.normal) > 1e-12F; };
    if (mesh.topology == Topology::triangles && std::ranges::none_of(mesh.vertices, has_normal)) {
        mesh.tangents.clear();
        generate_flat_normals(mesh);
        return;
    }
    Mesh smooth;
    if (mesh.topology == Topology::triangles && !std::ranges::all_of(mesh.vertices, has_normal)) {
        smooth = {mesh.vertices, mesh.indices};
        generate_smooth_normals(smooth);
    }
    for (std::size_t index = 0; index < mesh.vertices.size(); ++index) {
        Vertex& vertex = mesh.vertices[index];
        if (has_normal(vertex)) {
            vertex.normal = glm::normalize(Vec3(vertex.normal));
        } else {
            vertex.normal = smooth.vertices.empty() ? glm::vec3(0) : smooth.vertices[index].normal;
        }
    }
}

} // namespace

void optimize_mesh(Mesh& mesh, int normal_map_uv_set) {
    repair_normals(mesh);
    weld(mesh);
    if (mesh.topology == Topology::triangles) {
        if (mesh.tangents.empty()) {
            generate_tangents(mesh, normal_map_uv_set);
        }
        meshopt_optimizeVertexCache(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(),
                                    mesh.vertices.size());
    }
    std::vector<std::uint32_t> remap(mesh.vertices.size());
    const std::size_t count =
        meshopt_optimizeVertexFetchRemap(remap.data(), mesh.indices.data(), mesh.indices.size(), remap.size());
    apply_remap(mesh, remap, count);
    compute_bounds(mesh);
}

void generate_lods(Mesh& mesh) {
    constexpr std::size_t min_indices = 3UL * 64;
    // As a fraction of the mesh's size. A larger error changes the shape.
    constexpr float max_error = 0.1F;
    constexpr std::array normal_weights{0.25F, 0.25F, 0.25F};
    if (mesh.topology != Topology::triangles) {
        return;
    }
    const float* positions = &mesh.vertices[0].position.x;
    const std::size_t count = mesh.vertices.size();
    const float size = meshopt_simplifyScale(positions, count, sizeof(Vertex));
    // The border is locked, since another material's mesh may begin there. A deforming mesh needs regular triangles.
    const bool deforms = !mesh.influences.empty() || !mesh.morphs.empty();
    const unsigned options = meshopt_SimplifyLockBorder | (deforms ? meshopt_SimplifyRegularize : 0);
    // Each level is simplified from the one before, which is quicker, so their errors add up.
    for (float total_error = 0; true;) {
        const std::vector<std::uint32_t>& finer = mesh.lods.empty() ? mesh.indices : mesh.lods.back().indices;
        if (finer.size() < 2 * min_indices) {
            return;
        }
        std::vector<std::uint32_t> indices(finer.size());
        float error = 0;
        indices.resize(meshopt_simplifyWithAttributes(indices.data(), finer.data(), finer.size(), positions, count,
                                                      sizeof(Vertex), &mesh.vertices[0].normal.x, sizeof(Vertex),
                                                      normal_weights.data(), normal_weights.size(), nullptr,
                                                      finer.size() / 6 * 3, max_error, options, &error));
        if (indices.empty() || indices.size() > finer.size() * 3 / 4) {
            return;
        }
        meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), count);
        indices.shrink_to_fit();
        total_error += error * size;
        mesh.lods.push_back({std::move(indices), total_error});
    }
}

} // namespace cairn
