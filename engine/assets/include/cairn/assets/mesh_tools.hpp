#pragma once

#include <cairn/assets/mesh.hpp>
#include <cairn/core/error.hpp>

namespace cairn {

/// Whether the arrays fit each other, every index is in range and every number is finite. The rest of this file takes
/// only meshes that pass.
Status check_mesh(const Mesh& mesh);

void compute_bounds(Mesh& mesh);

/// Gives each triangle its own normal, splitting vertices where it must.
void generate_flat_normals(Mesh& mesh);

/// Averages the normals of the triangles that meet at each position, weighted by their angles there.
void generate_smooth_normals(Mesh& mesh);

/// From the first UVs, splitting vertices on the seams of mirrored ones. Does nothing to points and lines.
void generate_tangents(Mesh& mesh);

} // namespace cairn
