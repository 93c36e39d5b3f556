// Reads a `SourceMaterial` from an Assimp material.
#include "material_converter.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr auto roles = std::to_array<std::pair<aiTextureType, MapRole>>({
    {aiTextureType_BASE_COLOR, MapRole::color},
    {aiTextureType_DIFFUSE, MapRole::color},
    {aiTextureType_METALNESS, MapRole::metallic},
    {aiTextureType_DIFFUSE_ROUGHNESS, MapRole::roughness},
    {aiTextureType_EMISSION_COLOR, MapRole::emissive},
    {aiTextureType_EMISSIVE, MapRole::emissive},
    {aiTextureType_AMBIENT_OCCLUSION, MapRole::occlusion},
    {aiTextureType_NORMALS, MapRole::normal},
    {aiTextureType_NORMAL_CAMERA, MapRole::likely_normal},
    {aiTextureType_HEIGHT, MapRole::likely_height},
    {aiTextureType_OPACITY, MapRole::opacity},
});

double read_fraction(const aiMaterial& source, const char* key, unsigned type, unsigned index, double fallback) {
    float value = 0;
    return source.Get(key, type, index, value) == AI_SUCCESS && std::isfinite(value) ? std::clamp(value, 0.0F, 1.0F)
                                                                                     : fallback;
}

Color color(const aiMaterial& source, const char* key, unsigned type, unsigned index, const Color& fallback) {
    aiColor3D value;
    const bool given = source.Get(key, type, index, value) == AI_SUCCESS && std::isfinite(value.r + value.g + value.b);
    return given ? Color{std::max(value.r, 0.0F), std::max(value.g, 0.0F), std::max(value.b, 0.0F)} : fallback;
}

/// The roughness of the microfacet lobe that is as wide as the Phong highlight (Walter and others, 2007, section 5.2).
double phong_roughness(const aiMaterial& source) {
    float power = 0;
    source.Get(AI_MATKEY_SHININESS, power);
    const Color specular = color(source, AI_MATKEY_COLOR_SPECULAR, {0, 0, 0});
    const bool has_highlight = power > 0 && specular.r + specular.g + specular.b > 0;
    return has_highlight ? std::sqrt(std::sqrt(2 / (power + 2.0))) : 1;
}

TextureMap placement_of(const aiMaterial& source, aiTextureType type) {
    TextureMap result;
    int set = 0;
    source.Get(AI_MATKEY_UVWSRC(type, 0), set);
    result.uv_set = set == 1 ? 2 : 1;
    const auto wrap = [&](const char* key, unsigned of_type, unsigned index) {
        int mode = aiTextureMapMode_Wrap;
        source.Get(key, of_type, index, mode);
        return mode == aiTextureMapMode_Wrap     ? Wrap::repeat
               : mode == aiTextureMapMode_Mirror ? Wrap::mirror
                                                 : Wrap::clamp;
    };
    result.wrap_u = wrap(AI_MATKEY_MAPPINGMODE_U(type, 0));
    result.wrap_v = wrap(AI_MATKEY_MAPPINGMODE_V(type, 0));
    if (aiUVTransform transform; source.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform) == AI_SUCCESS) {
        // In the source file, v runs up from the bottom.
        result.uv_scale = {transform.mScaling.x, transform.mScaling.y};
        result.uv_offset = {transform.mTranslation.x, 1 - transform.mScaling.y - transform.mTranslation.y};
    }
    return result;
}

void add_maps(const aiScene& scene, const aiMaterial& source, aiTextureType type, MapRole role,
              std::vector<SourceMap>& maps) {
    for (unsigned index = 0; index < source.GetTextureCount(type); ++index) {
        aiString path;
        if (source.GetTexture(type, index, &path) != AI_SUCCESS || path.length == 0) {
            continue;
        }
        SourceMap map{role, aiTextureTypeToString(type), trimmed_path(path.C_Str()), {}, placement_of(source, type)};
        // A height of zero marks an encoded image file, whose size in bytes is in `mWidth`.
        if (const aiTexture* embedded = scene.GetEmbeddedTexture(path.C_Str());
            embedded != nullptr && embedded->mHeight == 0) {
            map.path = embedded->mFilename.length > 0 ? embedded->mFilename.C_Str() : "image";
            map.bytes = {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth};
        }
        maps.push_back(std::move(map));
    }
}

} // namespace

SourceMaterial describe_material(const aiScene& scene, const aiMaterial& material) {
    SourceMaterial source{.name = material.GetName().C_Str(), .opacity = read_fraction(material, AI_MATKEY_OPACITY, 1)};
    source.values.color = color(material, AI_MATKEY_BASE_COLOR, color(material, AI_MATKEY_COLOR_DIFFUSE, {}));
    source.values.emissive = color(material, AI_MATKEY_COLOR_EMISSIVE, {0, 0, 0});
    source.values.metallic = read_fraction(material, AI_MATKEY_METALLIC_FACTOR, 0);
    source.values.roughness = read_fraction(material, AI_MATKEY_ROUGHNESS_FACTOR, phong_roughness(material));
    source.values.double_sided = read_fraction(material, AI_MATKEY_TWOSIDED, 0) > 0;
    for (const auto& [type, role] : roles) {
        add_maps(scene, material, type, role, source.maps);
    }
    for (int type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; ++type) {
        if (!std::ranges::contains(roles, type, &std::pair<aiTextureType, MapRole>::first)) {
            add_maps(scene, material, static_cast<aiTextureType>(type), MapRole::other, source.maps);
        }
    }
    return source;
}

} // namespace cairn
