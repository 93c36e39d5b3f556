#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/assets/shader.hpp>

namespace cairn {

/// A material, with what it names.
struct LoadedMaterial {
    Material material;
    /// In the order of `map_slots`. Null where there is none.
    std::array<Asset<Image>, map_slots.size()> maps;
    /// Null if it has none.
    Asset<Shader> shader;
    /// By parameter.
    std::map<std::string, Asset<Image>> shader_images;
    std::uint32_t revision = 0;
};

/// What a Model draws: a whole file in its rest pose, a piece of one, a built-in mesh, or one that the game made.
struct LoadedModel {
    struct Piece {
        Asset<Mesh> mesh;
        Asset<LoadedMaterial> material;
        /// In the file. Empty if the piece has the default material.
        std::string material_name;
        /// From the mesh's space into the model's.
        Affine transform{1};

        // For animating it.

        /// Of `source`, or -1 if it has none.
        int node = -1;
        /// Without the morphs and joints that `mesh` has had applied.
        Asset<Mesh> undeformed;
        /// From the mesh's space into the node's.
        Affine in_node{1};
    };

    std::vector<Piece> pieces;
    /// The box around them all.
    Vec3 min{0};
    Vec3 max{0};
    /// Null unless it is from a file.
    Asset<ModelData> source;
    std::uint32_t revision = 0;
};

/// Sets `min` and `max` from the vertices.
void compute_bounds(LoadedModel& model);

std::int64_t count_triangles(const LoadedModel& model);

} // namespace cairn
