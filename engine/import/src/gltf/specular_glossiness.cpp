#include "specular_glossiness.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cairn {
namespace {

/// The reflectance of a non-metal at normal incidence.
constexpr double dielectric = 0.04;

double brightness_of(const Vec3& color) {
    return std::sqrt(glm::dot(color * color, Vec3(0.299, 0.587, 0.114)));
}

/// Solves `diffuse = color (1 - dielectric) (1 - metallic)` and `specular = mix(dielectric, color, metallic)`.
double solve_metallic(double diffuse, double specular) {
    if (specular <= dielectric) {
        return 0;
    }
    const double linear = diffuse / (1 - dielectric) + specular - 2 * dielectric;
    const double root = std::sqrt(linear * linear + 4 * dielectric * (specular - dielectric));
    return std::clamp((root - linear) / (2 * dielectric), 0.0, 1.0);
}

std::uint8_t to_byte(double fraction) {
    return static_cast<std::uint8_t>(std::lround(255 * fraction));
}

/// Converts sRGB by lookup tables, since a `pow` for each channel of each texel would take most of the time.
class SrgbTables {
public:
    SrgbTables() {
        for (std::size_t code = 0; code < linear_.size(); ++code) {
            linear_[code] = srgb_to_linear(static_cast<double>(code) / 255);
        }
        for (std::size_t step = 0; step <= steps; ++step) {
            encoded_[step] = to_byte(linear_to_srgb(static_cast<double>(step) / steps));
        }
    }

    /// The texel of `image` at the same place as one of an image of `size`.
    glm::dvec4 read(const Image& image, glm::ivec2 texel, glm::ivec2 size) const {
        const glm::ivec2 own = (2 * texel + 1) * glm::ivec2(image.width, image.height) / (2 * size);
        const std::uint8_t* pixel = &image.pixels[4 * (static_cast<std::size_t>(own.y) * image.width + own.x)];
        return {linear_[pixel[0]], linear_[pixel[1]], linear_[pixel[2]], pixel[3] / 255.0};
    }

    std::uint8_t encode(double linear) const { return encoded_[std::lround(linear * steps)]; }

private:
    static constexpr std::size_t steps = 16383;

    std::array<double, 256> linear_{};
    std::array<std::uint8_t, steps + 1> encoded_{};
};

} // namespace

MetalRoughness to_metal_roughness(const SpecularGlossiness& surface) {
    constexpr double tiny = 1e-6;
    const Vec3& specular = surface.specular;
    const Vec3 scattered = Vec3(surface.diffuse) * (1 - std::max({specular.r, specular.g, specular.b}));
    const double metallic = solve_metallic(brightness_of(scattered), brightness_of(specular));
    const Vec3 from_diffuse = scattered / (1 - dielectric) / std::max(1 - metallic, tiny);
    const Vec3 from_specular = (specular - dielectric * (1 - metallic)) / std::max(metallic, tiny);
    const Vec3 color = glm::clamp(glm::mix(from_diffuse, from_specular, metallic * metallic), 0.0, 1.0);
    return {{color, surface.diffuse.a}, metallic, 1 - surface.glossiness};
}

MetalRoughnessMaps to_metal_roughness(const SpecularGlossiness& factors, const Image& diffuse,
                                      const Image& specular_glossiness) {
    static const SrgbTables srgb;
    const glm::ivec2 size(std::max(diffuse.width, specular_glossiness.width),
                          std::max(diffuse.height, specular_glossiness.height));
    const Image blank{size.x, size.y, std::vector<std::uint8_t>(byte_size(PixelFormat::rgba8, size.x, size.y), 255)};
    MetalRoughnessMaps maps{blank, blank};
    std::size_t at = 0;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x, at += 4) {
            const glm::dvec4 specular = srgb.read(specular_glossiness, {x, y}, size);
            const MetalRoughness texel =
                to_metal_roughness({factors.diffuse * srgb.read(diffuse, {x, y}, size),
                                    factors.specular * Vec3(specular), factors.glossiness * specular.a});
            for (int channel = 0; channel < 3; ++channel) {
                maps.color.pixels[at + channel] = srgb.encode(texel.color[channel]);
            }
            maps.color.pixels[at + 3] = to_byte(texel.color.a);
            maps.metal_roughness.pixels[at + 1] = to_byte(texel.roughness);
            maps.metal_roughness.pixels[at + 2] = to_byte(texel.metallic);
            maps.has_metal |= maps.metal_roughness.pixels[at + 2] > 0;
        }
    }
    return maps;
}

} // namespace cairn
