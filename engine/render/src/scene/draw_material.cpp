#include "draw_material.hpp"

#include <cairn/core/hash.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

using namespace feature;
using MapField = TextureMap Material::*;

/// The material's fields by map index. Null for a map that would have no effect.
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

/// A normal's Z is never -1, so a blue of zero means that the channel is missing. Rebuilding Z from X and Y is right
/// for any normal, so one pixel is enough evidence, and compressed blocks need not be decoded.
bool may_lack_z(const Image& image) {
    if (is_compressed(image.format)) {
        return true;
    }
    const std::size_t channel = byte_size(image.format, 1, 1) / 4;
    // The byte is the high one of a half float. Lossy formats leave a little noise in it.
    constexpr int noise = 8;
    return image.pixels[3 * channel - 1] <= noise;
}

float channels_of(const Image& image, bool holds_normals) {
    if (image.format == PixelFormat::bc4) {
        return 1;
    }
    return holds_normals && may_lack_z(image) ? 2 : 4;
}

std::array<glm::vec4, 2> uv_transform_rows(const TextureMap& map, float channels) {
    const double cosine = std::cos(map.uv_rotation);
    const double sine = std::sin(map.uv_rotation);
    return {
        glm::vec4(cosine * map.uv_scale.x, sine * map.uv_scale.y, map.uv_offset.x, map.uv_set - 1),
        glm::vec4(-sine * map.uv_scale.x, cosine * map.uv_scale.y, map.uv_offset.y, channels),
    };
}

void add_maps(DrawMaterial& draw_material, const LoadedMaterial& loaded, Hasher& hasher) {
    constexpr std::array identity_rows{glm::vec4(1, 0, 0, 0), glm::vec4(0, 1, 0, 4)};
    const std::array<MapField, map_count> fields = maps_in_use(loaded.material);
    for (unsigned map_index = 0; map_index < map_count; ++map_index) {
        const auto* slot = std::ranges::find(map_slots, fields[map_index], &MapSlot::map);
        if (slot == map_slots.end() || !loaded.maps[slot - map_slots.begin()]) {
            continue;
        }
        const Asset<Image>& image = loaded.maps[slot - map_slots.begin()];
        const TextureMap& map = loaded.material.*slot->map;
        const std::array<glm::vec4, 2> rows = uv_transform_rows(map, channels_of(*image, map_index == normal_map));
        std::ranges::copy(rows, &draw_material.uniforms.map_rows[2 * map_index]);
        draw_material.uniforms.features |= (1U << map_index) | only_if(rows != identity_rows, with_map_options);
        draw_material.maps[map_index] = {image, slot->is_color, {map.wrap_u, map.wrap_v, map.filter}};
        hasher.add(reinterpret_cast<std::uintptr_t>(image.get()));
        hasher.add(draw_material.maps[map_index].sampling);
    }
}

} // namespace

DrawMaterial make_draw_material(const LoadedMaterial& loaded) {
    const Material& material = loaded.material;
    DrawMaterial draw_material{.shader = loaded.shader, .parameters = material.parameters};
    Hasher hasher;
    add_maps(draw_material, loaded, hasher);

    MaterialUniforms& uniforms = draw_material.uniforms;
    const auto has_map = [&](unsigned map_index) { return (uniforms.features & (1U << map_index)) != 0; };
    uniforms.features |= only_if(material.parallax && has_map(height_map), with_parallax) |
                         only_if(loaded.shader || has_map(roughness_map), with_gloss) |
                         only_if(material.shading == Shading::classic, with_classic) |
                         only_if(material.shading == Shading::unlit, with_unlit) |
                         only_if(material.alpha_mode == AlphaMode::mask, with_mask) |
                         only_if(material.alpha_mode == AlphaMode::blend, with_blend) |
                         only_if(material.double_sided, with_double_sided);
    uniforms.alpha_cutoff = static_cast<float>(material.alpha_cutoff);
    uniforms.normal_strength = static_cast<float>(material.normal_strength);
    uniforms.occlusion_strength = static_cast<float>(material.occlusion_strength);
    uniforms.height_scale = static_cast<float>(material.height_scale);
    draw_material.shader_images.insert(loaded.shader_images.begin(), loaded.shader_images.end());

    hasher.add_text({reinterpret_cast<const char*>(&uniforms), offsetof(MaterialUniforms, parameters)});
    hasher.add(reinterpret_cast<std::uintptr_t>(loaded.shader.get()));
    hash(hasher, encode(material.parameters));
    draw_material.hash = hasher.finish();
    return draw_material;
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
