#pragma once

#include <cairn/assets/models/model_check.hpp>

#include <set>

namespace cairn {

// Steps over a whole model, which its readers and `import_model` share.

/// Whether the nodes, whose parents must be in range, make trees that are not too deep. The functions below take only
/// models that pass this and `check_items`.
Status check_hierarchy(const ModelData& model);

/// The nodes from the roots down, with parents first. Those in a cycle are missing from it.
std::vector<int> nodes_from_roots(const ModelData& model);

/// Keeps only these nodes, in this order. Every joint must be among them. One whose parent is not becomes a root.
void select_nodes(ModelData& model, std::span<const int> order);

/// Turns and scales a whole model about its origin, leaving no trace of that in its nodes: vertices, poses, skins and
/// clips are all rewritten. `axes` is a rotation by quarter turns.
void convert_space(ModelData& model, const Mat3& axes, double scale);

/// Shear is lost. A mirror goes into the scale along X.
Pose to_pose(const Affine& transform);

/// Keeps the four strongest.
void add_influence(Influence& influence, std::size_t joint, float weight);

/// Welds, gives normals and tangents where there are none, and orders triangles and vertices for the GPU.
void optimize_mesh(Mesh& mesh, int normal_map_uv_set);
void generate_lods(Mesh& mesh);

/// Hands out each name once: a second `Wheel` becomes `Wheel.2`.
class UniqueNames {
public:
    std::string take(const std::string& wish);

private:
    std::set<std::string> taken_;
    std::map<std::string, int> next_number_;
};

// The fields of parts, from a file's numbers. What a part would refuse is brought into its range.

Map perspective_camera(double fov, double near, double far);
Map orthographic_camera(double height, double near, double far);
/// `range` is zero if the file gives none. The angles are from a spot's axis.
Map light_fields(std::string_view type, const Color& color, double intensity, double range, double inner_angle,
                 double outer_angle);

} // namespace cairn
