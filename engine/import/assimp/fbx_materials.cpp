#include "fbx_materials.hpp"

#include <assimp/Base64.hpp>

#include <algorithm>
#include <ranges>

namespace cairn::fbx {
namespace {

using enum MapRole;
using Slot = std::pair<std::string_view, MapRole>;

/// An authoring program's own slots come before the standard ones, which it fills with an approximation.
constexpr auto map_properties = std::to_array<Slot>({
    // 3ds Max: Physical and OpenPBR.
    {"3dsMax|Parameters|base_color_map", color},
    {"3dsMax|Parameters|metalness_map", metallic},
    {"3dsMax|Parameters|base_metalness_map", metallic},
    {"3dsMax|Parameters|roughness_map", roughness},
    {"3dsMax|Parameters|specular_roughness_map", roughness},
    {"3dsMax|Parameters|emit_color_map", emissive},
    {"3dsMax|Parameters|emission_color_map", emissive},
    {"3dsMax|Parameters|emission_map", emissive},
    {"3dsMax|Parameters|bump_map", likely_normal},
    {"3dsMax|Parameters|cutout_map", opacity},
    // 3ds Max: PBR, both metal-roughness and specular-glossiness.
    {"3dsMax|main|base_color_map", color},
    {"3dsMax|main|metalness_map", metallic},
    {"3dsMax|main|roughness_map", roughness},
    {"3dsMax|main|glossiness_map", glossiness},
    {"3dsMax|main|emit_color_map", emissive},
    {"3dsMax|main|ao_map", occlusion},
    {"3dsMax|main|norm_map", normal},
    {"3dsMax|main|opacity_map", opacity},
    // 3ds Max: glTF.
    {"3dsMax|main|baseColorMap", color},
    {"3dsMax|main|metalnessMap", metallic},
    {"3dsMax|main|roughnessMap", roughness},
    {"3dsMax|main|emissionMap", emissive},
    {"3dsMax|main|ambientOcclusionMap", occlusion},
    {"3dsMax|main|normalMap", normal},
    {"3dsMax|main|AlphaMap", opacity},
    // Maya: Stingray PBS.
    {"Maya|TEX_color_map", color},
    {"Maya|TEX_metallic_map", metallic},
    {"Maya|TEX_roughness_map", roughness},
    {"Maya|TEX_emissive_map", emissive},
    {"Maya|TEX_ao_map", occlusion},
    {"Maya|TEX_normal_map", normal},
    // Maya: Standard Surface, and hardware shaders.
    {"Maya|baseColor", color},
    {"Maya|metalness", metallic},
    {"Maya|specularRoughness", roughness},
    {"Maya|diffuseRoughness", roughness},
    {"Maya|emissionColor", emissive},
    {"Maya|normalCamera", likely_normal},
    {"Maya|opacity", opacity},
    {"Maya|DiffuseTexture", color},
    {"Maya|NormalTexture", normal},
    {"Maya|FalloffTexture", opacity},
    // Lambert and Phong.
    {"DiffuseColor", color},
    {"ReflectionFactor", metallic},
    {"ShininessExponent", glossiness},
    {"EmissiveFactor", emissive},
    {"EmissiveColor", emissive},
    {"NormalMap", normal},
    {"Bump", likely_height},
    {"TransparencyFactor", opacity},
    {"TransparentColor", opacity},
});

std::string_view text_of(const Record& record) {
    return record.data.empty() ? "" : record.data[0].text;
}

std::string path_of(const Record& object) {
    for (const char* name : {"RelativeFilename", "FileName", "Filename"}) {
        if (!text_of(object[name]).empty()) {
            return std::string(text_of(object[name]));
        }
    }
    return "";
}

/// 3ds Max has a switch that makes a material's roughness its glossiness, or the other way round.
bool is_glossiness_property(const Record& material, std::string_view property) {
    if (property.starts_with("3dsMax|Parameters|roughness")) {
        return material.number("3dsMax|Parameters|roughness_inv") != 0;
    }
    constexpr double as_glossiness = 1;
    constexpr double as_roughness = 2;
    const double meaning = property.starts_with("3dsMax|main|") ? material.number("3dsMax|main|useGlossiness") : 0;
    return meaning == as_glossiness || (meaning != as_roughness && property.contains("glossiness"));
}

/// Whether the artist has turned a map off, or it only lights Maya's own viewport.
bool is_disabled(const Record& material, std::string_view slot) {
    constexpr std::string_view stingray = "Maya|TEX_";
    if (slot.starts_with(stingray)) {
        return slot.contains("global_") || slot.ends_with("brdf_lut") ||
               material.number(fmt("Maya|use_{}", slot.substr(stingray.size())), 1) == 0;
    }
    return material.number(fmt("{}_on", slot), 1) == 0;
}

double clamp_unit(double number) {
    return number > 0 ? std::min(number, 1.0) : 0;
}

Color to_color(const Vec3& rgb) {
    return std::isfinite(rgb.r + rgb.g + rgb.b)
               ? Color{std::max(rgb.r, 0.0), std::max(rgb.g, 0.0), std::max(rgb.b, 0.0)}
               : Color();
}

/// For a material that Assimp left out, since only a second instance of a mesh uses it.
SourceMaterial read_standard_values(const Record& material) {
    SourceMaterial source{.opacity = clamp_unit(material.number("Opacity", 1))};
    source.values.color = to_color(material.vector("DiffuseColor", Vec3(0.8)));
    source.values.emissive = to_color(material.vector("EmissiveColor") * material.number("EmissiveFactor", 1));
    source.values.roughness = clamp_unit(1 - std::sqrt(material.number("ShininessExponent")) / 10);
    return source;
}

void read_pbr_values(const Record& material, Material& values) {
    for (const char* property : {"3dsMax|Parameters|metalness", "3dsMax|Parameters|base_metalness",
                                 "3dsMax|main|metalness", "Maya|metallic", "Maya|metalness"}) {
        values.metallic = clamp_unit(material.number(property, values.metallic));
    }
    for (const char* property :
         {"3dsMax|Parameters|roughness", "3dsMax|Parameters|specular_roughness", "3dsMax|main|roughness",
          "3dsMax|main|glossiness", "Maya|roughness", "Maya|specularRoughness"}) {
        if (const double given = material.number(property, -1); given >= 0) {
            values.roughness = is_glossiness_property(material, property) ? 1 - clamp_unit(given) : clamp_unit(given);
        }
    }
}

/// The UV set that a texture uses: 1 or 2.
int uv_set_of(const Document& document, const Record& texture, const Record& user) {
    const std::string_view name = texture.text("UVSet");
    for (const Document::Link& geometry : document.connected_to(&user, "Geometry")) {
        auto sets = std::views::filter(geometry.object->children,
                                       [](const Record& each) { return each.name == "LayerElementUV"; });
        const auto found = std::ranges::find(sets, name, [](const Record& set) { return text_of(set["Name"]); });
        if (found != sets.end() && std::ranges::distance(sets.begin(), found) == 1) {
            return 2;
        }
    }
    return 1;
}

TextureMap placement_of(const Record& texture) {
    const auto pair = [&](std::string_view name, double fallback) {
        const std::vector<Datum>& data = texture[name].data;
        return data.size() >= 2 ? Vec3(data[0].number, data[1].number, 0) : Vec3(fallback);
    };
    const Vec2 scale(texture.vector("Scaling", pair("ModelUVScaling", 1)));
    const Vec2 offset(texture.vector("Translation", pair("ModelUVTranslation", 0)));
    // In the source file, v runs up from the bottom.
    return {.uv_scale = scale, .uv_offset = {offset.x, 1 - scale.y - offset.y}};
}

std::vector<Document::Link> connected_textures(const Document& document, const Record& object) {
    std::vector<Document::Link> links = document.connected_to(&object, "Texture");
    links.append_range(document.connected_to(&object, "LayeredTexture"));
    return links;
}

} // namespace

MaterialReader::MaterialReader(const Document& document)
    : document_(document),
      is_from_blender_(text_of(document.root["FBXHeaderExtension"]["Creator"]).contains("Blender")) {
    for (const Record& object : document.root["Objects"].children) {
        if (object.name == "Video" && !text_of(object["Content"]).empty()) {
            videos_.emplace(path_of(object), &object);
        }
    }
}

SourceMaterial MaterialReader::read(const Record& material, const Record& user,
                                    std::optional<SourceMaterial> from_assimp) {
    SourceMaterial source = from_assimp ? std::move(*from_assimp) : read_standard_values(material);
    source.name = material.label();
    source.maps.clear();
    read_pbr_values(material, source.values);

    const auto slot_of = [](const Document::Link& link) {
        return std::ranges::find(map_properties, link.property, &Slot::first);
    };
    std::vector<Document::Link> links = connected_textures(document_, material);
    std::ranges::stable_sort(links, {}, slot_of);
    const bool emits = material.number("3dsMax|Parameters|emission", 1) > 0 ||
                       std::ranges::contains(links, "3dsMax|Parameters|emission_map", &Document::Link::property);
    for (const Document::Link& link : links) {
        MapRole role = slot_of(link) == map_properties.end() ? other : slot_of(link)->second;
        if (link.property == "ShininessExponent") {
            // Blender puts its roughness map in this slot without inverting it.
            role = is_from_blender_ ? roughness : glossiness;
        } else if (role == roughness || role == glossiness) {
            role = is_glossiness_property(material, link.property) ? glossiness : roughness;
        } else if (role == emissive && !emits) {
            role = other;
        }
        if (!is_disabled(material, link.property)) {
            seen_textures_.clear();
            const std::string slot(link.property.substr(link.property.rfind('|') + 1));
            add_maps(*link.object, user, {role, slot}, source.maps);
        }
    }
    return source;
}

/// A texture may contain other textures, as layered textures and 3ds Max's Normal Bump and Color Correction do.
void MaterialReader::add_maps(const Record& texture, const Record& user, SourceMap map, std::vector<SourceMap>& maps) {
    constexpr std::size_t max_textures = 100;
    if (!seen_textures_.insert(&texture).second || seen_textures_.size() > max_textures) {
        return;
    }
    map.path = path_of(texture);
    const std::vector<Document::Link> parts = connected_textures(document_, texture);
    if (!map.path.empty() || parts.empty()) {
        map.bytes = content_of(texture);
        map.placement = placement_of(texture);
        map.placement.uv_set = uv_set_of(document_, texture, user);
        maps.push_back(std::move(map));
        return;
    }
    for (const Document::Link& part : parts) {
        SourceMap own = map;
        if (map.role == likely_normal || map.role == likely_height) {
            const std::string input = lower_case(part.property);
            own.role = input.contains("normal") ? normal : input.contains("bump") ? likely_height : map.role;
        }
        add_maps(*part.object, user, std::move(own), maps);
    }
}

std::string_view MaterialReader::content_of(const Record& texture) {
    const std::vector<Document::Link> linked = document_.connected_to(&texture, "Video");
    const Record* video = linked.empty() ? nullptr : linked.front().object;
    if (video == nullptr || text_of((*video)["Content"]).empty()) {
        const auto found = videos_.find(path_of(video == nullptr ? texture : *video));
        video = found == videos_.end() ? nullptr : found->second;
    }
    if (video == nullptr || document_.is_binary) {
        return video == nullptr ? "" : text_of((*video)["Content"]);
    }
    const auto [bytes, is_new] = decoded_.try_emplace(video);
    for (const Datum& piece : is_new ? std::span((*video)["Content"].data) : std::span<const Datum>()) {
        bytes->second.append_range(Assimp::Base64::Decode(std::string(piece.text)));
    }
    return {reinterpret_cast<const char*>(bytes->second.data()), bytes->second.size()};
}

} // namespace cairn::fbx
