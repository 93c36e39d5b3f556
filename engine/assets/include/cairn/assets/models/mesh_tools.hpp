#pragma once

#include <cairn/assets/models/mesh.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// Whether the arrays fit each other, every index is in range and every number is finite. The rest of this file takes
/// only meshes that pass.
Status check_mesh(const Mesh& mesh);

void compute_bounds(Mesh& mesh);

/// Makes vertex `i` a copy of the old vertex `sources[i]`, in every array. The indices are left to the caller.
void select_vertices(Mesh& mesh, std::span<const std::uint32_t> sources);

// These are for triangles, and come before any LODs are made.

/// Gives each triangle its own normal, and so its own vertices.
void generate_flat_normals(Mesh& mesh);

/// Averages the normals of the triangles that meet at each position, weighted by their angles there.
void generate_smooth_normals(Mesh& mesh);

/// From the first or second UVs, splitting vertices on the seams of mirrored ones. A mesh whose UVs span no area gets
/// none.
void generate_tangents(Mesh& mesh, int uv_set = 1);

} // namespace cairn
