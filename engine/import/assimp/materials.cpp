#include "convert.hpp"
#include "model_tools.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// Makes each a `pbr` material, so that it is lit like a glTF one beside it.
class MaterialConverter {
public:
    MaterialConverter(const aiScene& scene, ModelData& model) : scene_(scene), model_(model) {
        for (const ModelData::Picture& picture : model.pictures) {
            names_.take(picture.name);
        }
    }

    Material convert(const aiMaterial& source) {
        source_ = &source;
        Material material;
        material.texture = map({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
        material.metallic_map = map({aiTextureType_METALNESS});
        material.roughness_map = map({aiTextureType_DIFFUSE_ROUGHNESS});
        material.emissive_map = map({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
        material.occlusion_map = map({aiTextureType_AMBIENT_OCCLUSION});
        convert_relief(material);

        // In these formats a map stands in place of its value.
        const Color diffuse = color(AI_MATKEY_BASE_COLOR, color(AI_MATKEY_COLOR_DIFFUSE, {}));
        material.color = is_set(material.texture) ? Color() : diffuse;
        material.emissive = is_set(material.emissive_map) ? Color() : color(AI_MATKEY_COLOR_EMISSIVE, {0, 0, 0});
        material.metallic = is_set(material.metallic_map) ? 1 : share(AI_MATKEY_METALLIC_FACTOR, 0);
        material.roughness = is_set(material.roughness_map) ? 1 : share(AI_MATKEY_ROUGHNESS_FACTOR, phong_roughness());
        material.double_sided = share(AI_MATKEY_TWOSIDED, 0) > 0;
        convert_opacity(material);
        return material;
    }

private:
    static bool is_set(const TextureMap& map) { return !map.image.text.empty(); }

    double share(const char* key, unsigned type, unsigned index, double fallback) const {
        float value = 0;
        return source_->Get(key, type, index, value) == AI_SUCCESS && std::isfinite(value)
                   ? std::clamp(value, 0.0F, 1.0F)
                   : fallback;
    }

    Color color(const char* key, unsigned type, unsigned index, const Color& fallback) const {
        aiColor3D value;
        const bool given =
            source_->Get(key, type, index, value) == AI_SUCCESS && std::isfinite(value.r + value.g + value.b);
        return given ? Color{std::max(value.r, 0.0F), std::max(value.g, 0.0F), std::max(value.b, 0.0F)} : fallback;
    }

    /// Of the microfacet lobe that is as wide as the highlight (Walter and others, 2007, section 5.2).
    double phong_roughness() const {
        float power = 0;
        source_->Get(AI_MATKEY_SHININESS, power);
        const Color specular = color(AI_MATKEY_COLOR_SPECULAR, {0, 0, 0});
        const bool shines = power > 0 && specular.r + specular.g + specular.b > 0;
        return shines ? std::sqrt(std::sqrt(2 / (power + 2.0))) : 1;
    }

    std::string path_of(aiTextureType type) const {
        aiString path;
        return source_->GetTexture(type, 0, &path) == AI_SUCCESS ? path.C_Str() : "";
    }

    std::string picture_of(const std::string& path) {
        if (const auto known = names_by_path_.find(path); known != names_by_path_.end()) {
            return known->second;
        }
        const aiTexture* embedded = scene_.GetEmbeddedTexture(path.c_str());
        const std::string file = embedded != nullptr ? embedded->mFilename.C_Str() : path;
        const std::string file_name = file.substr(file.find_last_of("/\\") + 1);
        ModelData::Picture picture{
            names_.take(file_name.empty() ? "image" : file_name.substr(0, file_name.rfind('.')))};
        // A height of zero marks a whole file, with its size as the width.
        if (embedded != nullptr && embedded->mHeight == 0) {
            picture.bytes.assign(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
        } else {
            picture.reference = path;
        }
        model_.pictures.push_back(picture);
        return names_by_path_[path] = picture.name;
    }

    /// The first of these that the material has.
    TextureMap map(std::initializer_list<aiTextureType> types) {
        const auto* type = std::ranges::find_if(types, [&](aiTextureType each) { return !path_of(each).empty(); });
        if (type == types.end()) {
            return {};
        }
        TextureMap result{{"#" + picture_of(path_of(*type))}};
        int set = 0;
        source_->Get(AI_MATKEY_UVWSRC(*type, 0), set);
        result.uv_set = set == 1 ? 2 : 1;
        const auto wrap = [&](const char* key, unsigned of_type, unsigned index) {
            int mode = aiTextureMapMode_Wrap;
            source_->Get(key, of_type, index, mode);
            return mode == aiTextureMapMode_Wrap     ? Wrap::repeat
                   : mode == aiTextureMapMode_Mirror ? Wrap::mirror
                                                     : Wrap::clamp;
        };
        result.wrap_u = wrap(AI_MATKEY_MAPPINGMODE_U(*type, 0));
        result.wrap_v = wrap(AI_MATKEY_MAPPINGMODE_V(*type, 0));
        if (aiUVTransform transform; source_->Get(AI_MATKEY_UVTRANSFORM(*type, 0), transform) == AI_SUCCESS) {
            // There, v runs up from the bottom.
            result.uv_scale = {transform.mScaling.x, transform.mScaling.y};
            result.uv_offset = {transform.mTranslation.x, 1 - transform.mScaling.y - transform.mTranslation.y};
        }
        return result;
    }

    /// OBJ has one slot for normal and bump maps, as has 3ds Max, so the picture's name has to tell.
    void convert_relief(Material& material) {
        material.normal_map = map({aiTextureType_NORMALS});
        for (const aiTextureType type : {aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT}) {
            const std::string path = lower_case(path_of(type));
            const std::string name = path.substr(path.find_last_of("/\\") + 1);
            const auto has = [&](std::string_view part) { return name.contains(part); };
            const bool is_height = type == aiTextureType_HEIGHT
                                       ? !(has("nor") || has("nrm") || has("ddn") || has("_n."))
                                       : has("bump") || has("height");
            if (!name.empty() && !is_set(material.normal_map)) {
                (is_height ? material.height_map : material.normal_map) = map({type});
            }
        }
    }

    void convert_opacity(Material& material) {
        const std::string name = source_->GetName().C_Str();
        const double opacity = share(AI_MATKEY_OPACITY, 1);
        const std::string opacity_map = path_of(aiTextureType_OPACITY);
        if (!opacity_map.empty() && is_set(material.texture)) {
            material.alpha_mode = AlphaMode::mask;
            if (!std::ranges::contains(std::array{path_of(aiTextureType_BASE_COLOR), path_of(aiTextureType_DIFFUSE)},
                                       opacity_map)) {
                model_.warnings.push_back(fmt("the material '{}' has an opacity map of its own, which is ignored: put "
                                              "it in the colour map's alpha",
                                              name));
            }
        } else if (opacity > 0 && opacity < 1) {
            // Not for zero, which exporters that mix up opacity and transparency write for a solid material.
            material.alpha_mode = AlphaMode::blend;
            material.color.a = opacity;
        }
    }

    const aiScene& scene_;
    ModelData& model_;
    const aiMaterial* source_ = nullptr;
    UniqueNames names_;
    std::map<std::string, std::string> names_by_path_;
};

} // namespace

void add_materials(const aiScene& scene, std::span<const aiMaterial* const> materials, ModelData& model) {
    MaterialConverter converter(scene, model);
    for (const aiMaterial* material : materials) {
        model.materials.push_back({material->GetName().C_Str(), converter.convert(*material)});
    }
}

} // namespace cairn
