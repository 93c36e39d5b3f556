#include <cairn/assets/material.hpp>

#include <cairn/schema/field.hpp>

namespace cairn {

const Record& Material::schema() {
    static const Record record{
        "Material",
        "How a surface answers to light.",
        {
            field<&Material::shading>("shading", "Metal-roughness, diffuse with a Blinn-Phong highlight, or no light."),
            field<&Material::color>("color", "The base colour, which the texture is multiplied by."),
            field<&Material::texture>("texture", "An sRGB image for the base colour."),
            field<&Material::uv_scale>("uv_scale", "How often the texture repeats across and down.",
                                       {.range = Range{-1e6, 1e6}}),
            field<&Material::metallic>("metallic", "For `pbr`: 1 is bare metal.", {.range = Range{0, 1}}),
            field<&Material::roughness>("roughness", "For `pbr`: 0 is polished and 1 is matte.",
                                        {.range = Range{0, 1}}),
            field<&Material::specular>("specular", "For `classic`: the highlight's colour."),
            field<&Material::specular_power>("specular_power", "For `classic`: higher makes the highlight smaller.",
                                             {.range = Range{1, 10000}}),
            field<&Material::emissive>("emissive", "Light that the surface shows by itself."),
        },
    };
    return record;
}

} // namespace cairn
