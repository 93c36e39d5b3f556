#pragma once

#include "file.hpp"
#include "models/model_tools.hpp"
#include "specular_glossiness.hpp"

namespace cairn::gltf {

/// Turns KHR_materials_pbrSpecularGlossiness into metal-roughness. Where that differs from texel to texel, it adds
/// pictures to the model.
class SpecularConverter {
public:
    /// After the model's own pictures have been read.
    SpecularConverter(File& file, ModelData& model);

    /// Sets the colour, the metalness, the roughness and their maps.
    void convert(const Json& extension, const TextureMap& diffuse, const TextureMap& shine, Material& material);

private:
    /// The IDs of the pictures that were made. `color` is empty where the diffuse picture serves.
    struct Baked {
        std::string color;
        std::string finish;
    };

    std::optional<Baked> bake(const Json& extension, const SpecularGlossiness& factors, const TextureMap& diffuse,
                              const TextureMap& shine);
    Image decode(const Json& place, const TextureMap& map) const;
    std::string add_picture(const Json& place, const std::string& name, const Image& image);

    File& file_;
    ModelData& model_;
    UniqueNames names_;
    /// By the pictures and factors that they came from.
    std::map<std::string, std::optional<Baked>> baked_;
};

} // namespace cairn::gltf
