#pragma once

#include <cairn/assets/types/image.hpp>
#include <cairn/core/math.hpp>

namespace cairn {

/// In linear light.
struct SpecularGlossiness {
    glm::dvec4 diffuse{1};
    Vec3 specular{1};
    double glossiness = 1;
};

struct MetalRoughness {
    glm::dvec4 color{1};
    double metallic = 0;
    double roughness = 1;
};

/// The surface that scatters and reflects as much light, by Khronos's conversion for
/// KHR_materials_pbrSpecularGlossiness.
MetalRoughness to_metal_roughness(const SpecularGlossiness& surface);

struct MetalRoughnessMaps {
    Image color;
    /// Roughness in green and metalness in blue.
    Image metal_roughness;
    bool has_metal = false;
};

/// Converts each texel, multiplied by the factors. The images are `rgba8`, and the smaller one is stretched.
MetalRoughnessMaps to_metal_roughness(const SpecularGlossiness& factors, const Image& diffuse,
                                      const Image& specular_glossiness);

} // namespace cairn
