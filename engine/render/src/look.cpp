#include "look.hpp"

#include <cairn/core/hash.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

using namespace feature;
using MapField = TextureMap Material::*;

/// By their numbers in the shaders. Null for one that would have no effect.
std::array<MapField, map_count> maps_in_use(const Material& material) {
    const bool lit = material.shading != Shading::unlit;
    const bool pbr = material.shading == Shading::pbr;
    const auto when = [](bool used, MapField field) { return used ? field : nullptr; };
    return {
        &Material::texture,
        when(lit, pbr ? &Material::metallic_map : &Material::specular_map),
        when(pbr, &Material::roughness_map),
        &Material::emissive_map,
        when(lit, &Material::normal_map),
        when(lit, &Material::occlusion_map),
        when(material.parallax || (lit && material.normal_map.image.text.empty()), &Material::height_map),
    };
}

/// A normal's Z is never -1, so a blue of zero is a channel that is not there. Z follows from X and Y for any normal,
/// so one pixel is evidence enough, and blocks need not be looked into.
bool may_lack_z(const Image& image) {
    if (is_compressed(image.format)) {
        return true;
    }
    const std::size_t channel = byte_size(image.format, 1, 1) / 4;
    // For a half float, the high byte. Lossy formats leave a little.
    constexpr int noise = 8;
    return image.pixels[3 * channel - 1] <= noise;
}

float channels_of(const Image& image, bool holds_normals) {
    if (image.format == PixelFormat::bc4) {
        return 1;
    }
    return holds_normals && may_lack_z(image) ? 2 : 4;
}

std::array<glm::vec4, 2> rows_of(const TextureMap& map, float channels) {
    const double cosine = std::cos(map.uv_rotation);
    const double sine = std::sin(map.uv_rotation);
    return {
        glm::vec4(cosine * map.uv_scale.x, sine * map.uv_scale.y, map.uv_offset.x, map.uv_set - 1),
        glm::vec4(-sine * map.uv_scale.x, cosine * map.uv_scale.y, map.uv_offset.y, channels),
    };
}

void add_maps(Look& look, const LoadedMaterial& loaded, Hasher& hasher) {
    constexpr std::array plain_rows{glm::vec4(1, 0, 0, 0), glm::vec4(0, 1, 0, 4)};
    const std::array<MapField, map_count> fields = maps_in_use(loaded.material);
    for (unsigned number = 0; number < map_count; ++number) {
        const auto* slot = std::ranges::find(map_slots, fields[number], &MapSlot::map);
        if (slot == map_slots.end() || !loaded.maps[slot - map_slots.begin()]) {
            continue;
        }
        const Asset<Image>& image = loaded.maps[slot - map_slots.begin()];
        const TextureMap& map = loaded.material.*slot->map;
        const std::array<glm::vec4, 2> rows = rows_of(map, channels_of(*image, number == normal_map));
        std::ranges::copy(rows, &look.uniforms.map_rows[2 * number]);
        look.uniforms.features |= (1U << number) | only_if(rows != plain_rows, with_map_options);
        look.maps[number] = {image, slot->is_color, {map.wrap_u, map.wrap_v, map.filter}};
        hasher.add(reinterpret_cast<std::uintptr_t>(image.get()));
        hasher.add(look.maps[number].sampling);
    }
}

} // namespace

Look look_of(const LoadedMaterial& loaded) {
    const Material& material = loaded.material;
    Look look{.shader = loaded.shader, .parameters = material.parameters};
    Hasher hasher;
    add_maps(look, loaded, hasher);

    LookUniforms& uniforms = look.uniforms;
    const auto has_map = [&](unsigned number) { return (uniforms.features & (1U << number)) != 0; };
    uniforms.features |= only_if(material.parallax && has_map(height_map), with_parallax) |
                         only_if(loaded.shader || has_map(roughness_map), with_gloss) |
                         only_if(material.shading == Shading::classic, with_classic) |
                         only_if(material.shading == Shading::unlit, with_unlit) |
                         only_if(material.alpha_mode == AlphaMode::mask, with_mask) |
                         only_if(material.alpha_mode == AlphaMode::blend, with_blend) |
                         only_if(material.double_sided, with_two_sides);
    uniforms.alpha_cutoff = static_cast<float>(material.alpha_cutoff);
    uniforms.normal_strength = static_cast<float>(material.normal_strength);
    uniforms.occlusion_strength = static_cast<float>(material.occlusion_strength);
    uniforms.height_scale = static_cast<float>(material.height_scale);
    look.shader_images.insert(loaded.shader_images.begin(), loaded.shader_images.end());

    hasher.add_text({reinterpret_cast<const char*>(&uniforms), offsetof(LookUniforms, parameters)});
    hasher.add(reinterpret_cast<std::uintptr_t>(loaded.shader.get()));
    hash(hasher, encode(material.parameters));
    look.hash = hasher.finish();
    return look;
}

bool is_glossy(const Material& material) {
    const glm::vec3 black(0);
    return rgb_of(material.emissive) != black ||
           (material.shading == Shading::pbr && (material.roughness < 1 || material.metallic > 0)) ||
           (material.shading == Shading::classic && (rgb_of(material.specular) != black || material.ambient));
}

Features features_of(const Mesh& mesh) {
    const bool has_normals = mesh.topology == Topology::triangles || mesh.vertices.front().normal != glm::vec3(0);
    return only_if(!mesh.colors.empty(), with_vertex_colors) | only_if(!mesh.tangents.empty(), with_tangents) |
           only_if(mesh.topology == Topology::lines, with_lines) |
           only_if(mesh.topology == Topology::points, with_points) | only_if(!has_normals, with_unlit) |
           only_if(!mesh.influences.empty() || !mesh.morphs.empty(), with_deform);
}

} // namespace cairn
