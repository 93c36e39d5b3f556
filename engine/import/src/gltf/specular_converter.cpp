#include "specular_converter.hpp"

#include <cairn/assets/images/png.hpp>
#include <cairn/import/image.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace cairn::gltf {
namespace {

SpecularGlossiness read_factors(const Json& extension) {
    return {glm::clamp(glm::make_vec4(extension["diffuseFactor"].numbers<4>({1, 1, 1, 1}).data()), 0.0, 1.0),
            glm::clamp(glm::make_vec3(extension["specularFactor"].numbers<3>({1, 1, 1}).data()), 0.0, 1.0),
            std::clamp(extension["glossinessFactor"].number(1), 0.0, 1.0)};
}

bool is_set(const TextureMap& map) {
    return !map.image.text.empty();
}

bool lie_alike(const TextureMap& first, const TextureMap& second) {
    const auto placement = [](const TextureMap& map) {
        return std::tuple(map.uv_set, map.uv_scale, map.uv_rotation, map.uv_offset);
    };
    return !is_set(first) || !is_set(second) || placement(first) == placement(second);
}

TextureMap laid_as(TextureMap map, const std::string& image) {
    map.image.text = image;
    return map;
}

void set_factors(Material& material, const MetalRoughness& surface) {
    material.color = {surface.color.r, surface.color.g, surface.color.b, surface.color.a};
    material.metallic = surface.metallic;
    material.roughness = surface.roughness;
}

} // namespace

SpecularConverter::SpecularConverter(File& file, ModelData& model) : file_(file), model_(model) {
    for (const ModelData::Picture& picture : model.pictures) {
        names_.take(picture.name);
    }
}

void SpecularConverter::convert(const Json& extension, const TextureMap& diffuse, const TextureMap& shine,
                                Material& material) {
    const SpecularGlossiness factors = read_factors(extension);
    const MetalRoughness plain = to_metal_roughness(factors);
    set_factors(material, plain);
    material.texture = diffuse;
    material.metallic_map = material.roughness_map = {};
    // With no metal in it, the colour is in proportion to the diffuse one, so that picture serves as it is.
    if (!is_set(shine) && (!is_set(diffuse) || plain.metallic < 1e-3)) {
        return;
    }
    const bool alike = lie_alike(diffuse, shine);
    const std::string key = fmt("{} {} {} {} {} {} {} {} {} {} {}", diffuse.image.text, shine.image.text, alike,
                                factors.diffuse.r, factors.diffuse.g, factors.diffuse.b, factors.diffuse.a,
                                factors.specular.r, factors.specular.g, factors.specular.b, factors.glossiness);
    if (!baked_.contains(key)) {
        baked_[key] = bake(extension, factors, alike ? diffuse : TextureMap(), shine);
    }
    const std::optional<Baked>& baked = baked_[key];
    set_factors(material, {factors.diffuse, 0, plain.roughness});
    if (!baked) {
        model_.warnings.emplace_back("a specular-glossiness material has a compressed or HDR picture, which cannot be "
                                     "converted, so only its diffuse map is used");
        return;
    }
    material.roughness = 1;
    material.roughness_map = laid_as(is_set(shine) ? shine : diffuse, baked->finish);
    if (baked->color.empty()) {
        return;
    }
    material.metallic = 1;
    material.metallic_map = material.roughness_map;
    if (alike) {
        material.color = {};
        material.texture = laid_as(is_set(diffuse) ? diffuse : shine, baked->color);
    } else {
        model_.warnings.emplace_back(
            "a specular-glossiness material lays its two maps differently, so its metal has the "
            "diffuse colour and not the specular one");
    }
}

std::optional<SpecularConverter::Baked> SpecularConverter::bake(const Json& extension,
                                                                const SpecularGlossiness& factors,
                                                                const TextureMap& diffuse, const TextureMap& shine) {
    const Image colors = decode(extension["diffuseTexture"], diffuse);
    const Image shines = decode(extension["specularGlossinessTexture"], shine);
    if (colors.format != PixelFormat::rgba8 || shines.format != PixelFormat::rgba8) {
        return std::nullopt;
    }
    const std::size_t texels = static_cast<std::size_t>(std::max(colors.width, shines.width)) *
                               static_cast<std::size_t>(std::max(colors.height, shines.height));
    file_.spend_numbers(extension, texels / 2);
    const MetalRoughnessMaps maps = to_metal_roughness(factors, colors, shines);
    const std::string name = (is_set(shine) ? shine : diffuse).image.text.substr(1);
    return Baked{maps.has_metal ? add_picture(extension, name + ".color", maps.color) : "",
                 add_picture(extension, name + ".metal_roughness", maps.finish)};
}

/// White for no map.
Image SpecularConverter::decode(const Json& place, const TextureMap& map) const {
    if (!is_set(map)) {
        return {1, 1, {255, 255, 255, 255}};
    }
    const auto picture = std::ranges::find(model_.pictures, map.image.text.substr(1), &ModelData::Picture::name);
    const Result<std::string> bytes = picture->reference.empty() ? picture->bytes : file_.read(picture->reference);
    if (!bytes) {
        place.refuse(bytes.error().message);
    }
    Result<Image> image = import_image(*bytes);
    if (!image) {
        place.refuse(fmt("the image '{}' {}", picture->reference.empty() ? picture->name : picture->reference,
                         image.error().message));
    }
    return std::move(*image);
}

std::string SpecularConverter::add_picture(const Json& place, const std::string& name, const Image& image) {
    Result<std::string> bytes = encode_png_quickly(image);
    if (!bytes) {
        place.refuse(bytes.error().message);
    }
    return "#" + model_.pictures.emplace_back(names_.take(name), std::move(*bytes)).name;
}

} // namespace cairn::gltf
