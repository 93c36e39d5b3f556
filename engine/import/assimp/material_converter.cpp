#include "material_converter.hpp"

#include <cairn/assets/images/png.hpp>
#include <cairn/import/image.hpp>

#include <algorithm>

namespace cairn {
namespace {

std::string file_name_in(const std::string& path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

std::string stem_in(const std::string& path) {
    const std::string file_name = file_name_in(path);
    return file_name.empty() ? "image" : file_name.substr(0, file_name.rfind('.'));
}

Result<std::string> invert(std::string_view bytes) {
    Result<Image> image = import_image(bytes);
    CAIRN_TRY(image);
    if (image->format != PixelFormat::rgba8) {
        return fail("is compressed or HDR");
    }
    for (std::size_t at = 0; at < image->pixels.size(); ++at) {
        image->pixels[at] = at % 4 == 3 ? 255 : 255 - image->pixels[at];
    }
    return encode_png_quickly(*image);
}

} // namespace

void MaterialConverter::add(const SourceMaterial& source) {
    source_ = &source;
    handled_paths_.clear();
    Material material = source.values;
    material.texture = use(find(MapRole::color));
    material.metallic_map = use(find(MapRole::metallic));
    const SourceMap* roughness = find(MapRole::roughness);
    const SourceMap* glossiness = find(MapRole::glossiness);
    const bool is_glossiness = glossiness != nullptr && (roughness == nullptr || glossiness < roughness);
    material.roughness_map = is_glossiness ? use_inverted(glossiness) : use(roughness);
    material.emissive_map = use(find(MapRole::emissive));
    material.occlusion_map = use(find(MapRole::occlusion));
    convert_normal_and_height(material);

    // In these formats a map replaces its value, and is not multiplied by it.
    material.color = is_set(material.texture) ? Color() : material.color;
    material.emissive = is_set(material.emissive_map) ? Color() : material.emissive;
    material.metallic = is_set(material.metallic_map) ? 1 : material.metallic;
    material.roughness = is_set(material.roughness_map) ? 1 : material.roughness;
    convert_opacity(material);
    report_unused();
    model_.materials.push_back({source.name, std::move(material)});
}

const SourceMap* MaterialConverter::find(MapRole role) const {
    const auto found = std::ranges::find_if(
        source_->maps, [&](const SourceMap& map) { return map.role == role && !map.path.empty(); });
    return found == source_->maps.end() ? nullptr : &*found;
}

TextureMap MaterialConverter::use(const SourceMap* map) {
    if (map == nullptr) {
        return {};
    }
    // An embedded image may have no path, so its address is the key.
    const std::string key = map->bytes.empty() ? map->path : fmt("{}", static_cast<const void*>(map->bytes.data()));
    const auto [name, is_new] = images_.try_emplace(key);
    if (is_new) {
        name->second = names_.take(stem_in(map->path));
        model_.images.push_back({name->second, std::string(map->bytes), map->bytes.empty() ? map->path : ""});
    }
    handled_paths_.insert(map->path);
    TextureMap result = map->placement;
    result.image.text = "#" + name->second;
    return result;
}

TextureMap MaterialConverter::use_inverted(const SourceMap* map) {
    handled_paths_.insert(map->path);
    if (!inverted_images_.contains(map->path)) {
        Result<std::string> bytes = map->bytes.empty() ? read_(map->path).and_then(invert) : invert(map->bytes);
        if (!bytes) {
            model_.warnings.push_back(fmt("the glossiness map '{}' of the material '{}' is left out: {}",
                                          file_name_in(map->path), source_->name, bytes.error().message));
            return {};
        }
        inverted_images_[map->path] =
            model_.images.emplace_back(names_.take(stem_in(map->path) + ".roughness"), std::move(*bytes)).name;
    }
    TextureMap result = map->placement;
    result.image.text = "#" + inverted_images_[map->path];
    return result;
}

void MaterialConverter::convert_normal_and_height(Material& material) {
    material.normal_map = use(find(MapRole::normal));
    for (const MapRole role : {MapRole::likely_normal, MapRole::likely_height}) {
        const SourceMap* map = find(role);
        if (map == nullptr || is_set(material.normal_map)) {
            continue;
        }
        const std::string name = lower_case(file_name_in(map->path));
        const auto has = [&](std::string_view part) { return name.contains(part); };
        const bool is_height = role == MapRole::likely_height ? !(has("nor") || has("nrm") || has("ddn") || has("_n."))
                                                              : has("bump") || has("height");
        if (!is_height || !is_set(material.height_map)) {
            (is_height ? material.height_map : material.normal_map) = use(map);
        }
    }
}

void MaterialConverter::convert_opacity(Material& material) {
    const SourceMap* map = find(MapRole::opacity);
    if (map != nullptr && is_set(material.texture)) {
        material.alpha_mode = AlphaMode::mask;
        if (map->path != find(MapRole::color)->path) {
            handled_paths_.insert(map->path);
            model_.warnings.push_back(
                fmt("the material '{}' has an opacity map of its own, {}, which is ignored: put it "
                    "in the colour map's alpha",
                    source_->name, file_name_in(map->path)));
        }
    } else if (source_->opacity > 0 && source_->opacity < 1) {
        // An opacity of zero is ignored: exporters that confuse opacity and transparency write it for a solid material.
        material.alpha_mode = AlphaMode::blend;
        material.color.a = source_->opacity;
    }
}

void MaterialConverter::report_unused() {
    std::vector<std::string> unused;
    for (const SourceMap& map : source_->maps) {
        if (map.path.empty() || handled_paths_.insert(map.path).second) {
            unused.push_back(fmt("{} ({})", map.slot, map.path.empty() ? "not an image" : file_name_in(map.path)));
        }
    }
    if (!unused.empty()) {
        model_.warnings.push_back(
            fmt("the material '{}' has maps that Cairn does not use: {}", source_->name, join(unused)));
    }
}

} // namespace cairn
