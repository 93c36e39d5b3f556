#pragma once

#include "file.hpp"
#include "models/model_tools.hpp"
#include "specular_glossiness.hpp"

namespace cairn::gltf {

/// Converts KHR_materials_pbrSpecularGlossiness to metal-roughness. Where the result differs from texel to texel, it
/// adds images to the model.
class SpecularConverter {
public:
    /// Construct this after the model's own images have been read.
    SpecularConverter(File& file, ModelData& model);

    /// Sets the colour, the metalness, the roughness and their maps.
    void convert(const Json& extension, const TextureMap& diffuse, const TextureMap& specular_glossiness,
                 Material& material);

private:
    /// The IDs of the baked images. `color` is empty if the diffuse image is used unchanged.
    struct Baked {
        std::string color;
        std::string metal_roughness;
    };

    std::optional<Baked> bake(const Json& extension, const SpecularGlossiness& factors, const TextureMap& diffuse,
                              const TextureMap& specular_glossiness);
    Image decode(const Json& json, const TextureMap& map) const;
    std::string add_image(const Json& json, const std::string& name, const Image& image);

    File& file_;
    ModelData& model_;
    UniqueNames names_;
    /// By the images and factors that they were baked from.
    std::map<std::string, std::optional<Baked>> baked_;
};

} // namespace cairn::gltf
