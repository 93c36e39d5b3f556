#pragma once

#include "models/model_tools.hpp"

#include <cairn/assets/importers.hpp>

#include <assimp/scene.h>

namespace cairn {

/// What a picture gives a surface.
enum class MapRole {
    color,
    metallic,
    roughness,
    /// One less the roughness.
    glossiness,
    emissive,
    occlusion,
    normal,
    // One slot for both, so the picture's name has to tell. Each is named for what it mostly holds.
    likely_normal,
    likely_height,
    opacity,
    /// Nothing that a Material has.
    other,
};

struct SourceMap {
    MapRole role = MapRole::other;
    /// The file's own name for that role.
    std::string slot;
    /// Empty for a map that is computed, not read from a picture.
    std::string path;
    /// Of a picture that is embedded.
    std::string_view bytes;
    TextureMap placement;
};

/// A material as a file has it.
struct SourceMaterial {
    std::string name;
    /// With no maps.
    Material values;
    double opacity = 1;
    /// Of two with one role, the first is used.
    std::vector<SourceMap> maps;
};

/// Assimp keeps the spaces at the end of an OBJ or MTL line as part of a path.
inline std::string trimmed_path(std::string_view path) {
    return std::string(path.substr(0, path.find_last_not_of(" \t") + 1));
}

SourceMaterial describe_material(const aiScene& scene, const aiMaterial& material);

/// Makes each a `pbr` material, so that it is lit like a glTF one beside it. A map that is not used is named in a
/// warning.
class MaterialConverter {
public:
    MaterialConverter(ModelData& model, const ReadReference& read) : model_(model), read_(read) {}

    /// Appends to the model's materials and pictures.
    void add(const SourceMaterial& source);

private:
    const SourceMap* find(MapRole role) const;
    TextureMap use(const SourceMap* map);
    TextureMap use_inverted(const SourceMap* map);
    void convert_relief(Material& material);
    void convert_opacity(Material& material);
    void report_unused();

    ModelData& model_;
    const ReadReference& read_;
    UniqueNames names_;
    /// The pictures' names, by their paths.
    std::map<std::string, std::string> pictures_;
    std::map<std::string, std::string> inverted_pictures_;

    const SourceMaterial* source_ = nullptr;
    /// The paths of its maps that were used or reported.
    std::set<std::string> settled_;
};

} // namespace cairn
