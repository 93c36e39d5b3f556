#pragma once

#include <cairn/assets/models/model_check.hpp>

#include <set>

namespace cairn {

// Operations on models that the readers and `import_model` share.

/// Whether the nodes, whose parents must be in range, make trees that are not too deep. The functions below take only
/// models that pass this and `check_items`.
Status check_hierarchy(const ModelData& model);

/// The nodes from the roots down, with parents first. Those in a cycle are missing from it.
std::vector<int> nodes_from_roots(const ModelData& model);

/// Removes all other nodes, and puts these in this order. Every joint must be among them. A node whose parent is
/// removed becomes a root.
void select_nodes(ModelData& model, std::span<const int> order);

/// Decomposes a transform. Shear is lost, and a reflection becomes a negative scale along X.
Pose to_pose(const Affine& transform);

/// Adds a joint to a vertex, in place of the weakest of its four if that is weaker.
void add_influence(Influence& influence, std::size_t joint, float weight);

/// Welds, gives normals and tangents where there are none, and orders triangles and vertices for the GPU.
void optimize_mesh(Mesh& mesh, int normal_map_uv_set);
void generate_lods(Mesh& mesh);

inline bool is_set(const TextureMap& map) {
    return !map.image.text.empty();
}

/// Makes names unique: a second `Wheel` becomes `Wheel.2`.
class UniqueNames {
public:
    std::string take(const std::string& preferred_name);

private:
    std::set<std::string> taken_;
    std::map<std::string, int> next_number_;
};

// These return the fields of a Camera or a Light from a file's numbers, clamped to the ranges that the part accepts.

Map perspective_camera(double fov, double near, double far);
Map orthographic_camera(double height, double near, double far);
/// `range` is zero if the file gives none. The angles are from a spot's axis.
Map light_fields(std::string_view type, const Color& color, double intensity, double range, double inner_angle,
                 double outer_angle);

} // namespace cairn
