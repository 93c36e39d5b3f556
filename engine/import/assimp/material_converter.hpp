#pragma once

#include "models/model_tools.hpp"

#include <cairn/assets/importers.hpp>

#include <assimp/scene.h>

namespace cairn {

/// The property of a surface that a map controls.
enum class MapRole {
    color,
    metallic,
    roughness,
    /// One minus the roughness.
    glossiness,
    emissive,
    occlusion,
    normal,
    // These slots hold either a normal map or a height map, so the image's name decides. Each is named for its usual
    // content.
    likely_normal,
    likely_height,
    opacity,
    /// A map that `Material` has no slot for.
    other,
};

struct SourceMap {
    MapRole role = MapRole::other;
    /// The file's own name for that role.
    std::string slot;
    /// Empty for a procedural map, which has no image.
    std::string path;
    /// The image file's contents, if it is embedded.
    std::string_view bytes;
    TextureMap placement;
};

/// A material as the source file describes it.
struct SourceMaterial {
    std::string name;
    /// The colours and factors, with no maps.
    Material values;
    double opacity = 1;
    /// If two maps have the same role, the first is used.
    std::vector<SourceMap> maps;
};

/// Assimp keeps the spaces at the end of an OBJ or MTL line as part of a path.
inline std::string trimmed_path(std::string_view path) {
    return std::string(path.substr(0, path.find_last_not_of(" \t") + 1));
}

SourceMaterial describe_material(const aiScene& scene, const aiMaterial& material);

/// Converts source materials to `pbr` ones, so that they are lit like glTF materials. Each unused map is named in a
/// warning.
class MaterialConverter {
public:
    MaterialConverter(ModelData& model, const ReadReference& read) : model_(model), read_(read) {}

    /// Appends to the model's materials and images.
    void add(const SourceMaterial& source);

private:
    const SourceMap* find(MapRole role) const;
    TextureMap use(const SourceMap* map);
    TextureMap use_inverted(const SourceMap* map);
    void convert_normal_and_height(Material& material);
    void convert_opacity(Material& material);
    void report_unused();

    ModelData& model_;
    const ReadReference& read_;
    UniqueNames names_;
    /// The names of the model's images, by their paths.
    std::map<std::string, std::string> images_;
    std::map<std::string, std::string> inverted_images_;

    const SourceMaterial* source_ = nullptr;
    /// The paths of the current material's maps that have been used or reported.
    std::set<std::string> handled_paths_;
};

} // namespace cairn
