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

bool same_placement(const TextureMap& first, const TextureMap& second) {
    const auto placement = [](const TextureMap& map) {
        return std::tuple(map.uv_set, map.uv_scale, map.uv_rotation, map.uv_offset);
    };
    return !is_set(first) || !is_set(second) || placement(first) == placement(second);
}

TextureMap with_image(TextureMap map, const std::string& image) {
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
    for (const ModelData::ImageSource& source : model.images) {
        names_.take(source.name);
    }
}

void SpecularConverter::convert(const Json& extension, const TextureMap& diffuse, const TextureMap& specular_glossiness,
                                Material& material) {
    const SpecularGlossiness factors = read_factors(extension);
    const MetalRoughness converted = to_metal_roughness(factors);
    set_factors(material, converted);
    material.texture = diffuse;
    material.metallic_map = material.roughness_map = {};
    // With no metal, the base colour is proportional to the diffuse colour, so the diffuse image is used unchanged.
    if (!is_set(specular_glossiness) && (!is_set(diffuse) || converted.metallic < 1e-3)) {
        return;
    }
    const bool is_same_placement = same_placement(diffuse, specular_glossiness);
    const std::string key =
        fmt("{} {} {} {} {} {} {} {} {} {} {}", diffuse.image.text, specular_glossiness.image.text, is_same_placement,
            factors.diffuse.r, factors.diffuse.g, factors.diffuse.b, factors.diffuse.a, factors.specular.r,
            factors.specular.g, factors.specular.b, factors.glossiness);
    if (!baked_.contains(key)) {
        baked_[key] = bake(extension, factors, is_same_placement ? diffuse : TextureMap(), specular_glossiness);
    }
    const std::optional<Baked>& baked = baked_[key];
    set_factors(material, {factors.diffuse, 0, converted.roughness});
    if (!baked) {
        model_.warnings.emplace_back("a specular-glossiness material has a compressed or HDR image, which cannot be "
                                     "converted, so only its diffuse map is used");
        return;
    }
    material.roughness = 1;
    material.roughness_map =
        with_image(is_set(specular_glossiness) ? specular_glossiness : diffuse, baked->metal_roughness);
    if (baked->color.empty()) {
        return;
    }
    material.metallic = 1;
    material.metallic_map = material.roughness_map;
    if (is_same_placement) {
        material.color = {};
        material.texture = with_image(is_set(diffuse) ? diffuse : specular_glossiness, baked->color);
    } else {
        model_.warnings.emplace_back(
            "a specular-glossiness material places its two maps differently, so its metal has the "
            "diffuse colour and not the specular one");
    }
}

std::optional<SpecularConverter::Baked> SpecularConverter::bake(const Json& extension,
                                                                const SpecularGlossiness& factors,
                                                                const TextureMap& diffuse,
                                                                const TextureMap& specular_glossiness) {
    const Image colors = decode(extension["diffuseTexture"], diffuse);
    const Image specular_image = decode(extension["specularGlossinessTexture"], specular_glossiness);
    if (colors.format != PixelFormat::rgba8 || specular_image.format != PixelFormat::rgba8) {
        return std::nullopt;
    }
    const std::size_t texels = static_cast<std::size_t>(std::max(colors.width, specular_image.width)) *
                               static_cast<std::size_t>(std::max(colors.height, specular_image.height));
    file_.count_numbers(extension, texels / 2);
    const MetalRoughnessMaps maps = to_metal_roughness(factors, colors, specular_image);
    const std::string name = (is_set(specular_glossiness) ? specular_glossiness : diffuse).image.text.substr(1);
    return Baked{maps.has_metal ? add_image(extension, name + ".color", maps.color) : "",
                 add_image(extension, name + ".metal_roughness", maps.metal_roughness)};
}

/// Decodes a map's image. White if the map is not set.
Image SpecularConverter::decode(const Json& json, const TextureMap& map) const {
    if (!is_set(map)) {
        return {1, 1, {255, 255, 255, 255}};
    }
    const auto source = std::ranges::find(model_.images, map.image.text.substr(1), &ModelData::ImageSource::name);
    const Result<std::string> bytes = source->reference.empty() ? source->bytes : file_.read(source->reference);
    if (!bytes) {
        json.throw_error(bytes.error().message);
    }
    Result<Image> image = import_image(*bytes);
    if (!image) {
        json.throw_error(fmt("the image '{}' {}", source->reference.empty() ? source->name : source->reference,
                             image.error().message));
    }
    return std::move(*image);
}

std::string SpecularConverter::add_image(const Json& json, const std::string& name, const Image& image) {
    Result<std::string> bytes = encode_png_quickly(image);
    if (!bytes) {
        json.throw_error(bytes.error().message);
    }
    return "#" + model_.images.emplace_back(names_.take(name), std::move(*bytes)).name;
}

} // namespace cairn::gltf
