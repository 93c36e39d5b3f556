#include "convert_scene.hpp"
#include "material_converter.hpp"
#include "models/model_tools.hpp"

#include <cairn/assets/models/convert_space.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

using Channel = ModelData::Channel;

glm::mat4 to_matrix(const aiMatrix4x4& rows) {
    return glm::transpose(glm::make_mat4(&rows.a1));
}

glm::vec2 to_uv(const aiVector3D& from_bottom) {
    return {from_bottom.x, 1 - from_bottom.y};
}

/// Converts a mesh's vertices and morph targets, but not its faces or its skin.
Mesh convert_vertices(const aiMesh& source) {
    Mesh mesh;
    for (unsigned index = 0; index < source.mNumVertices; ++index) {
        mesh.vertices.push_back({to_vec3(source.mVertices[index]),
                                 source.HasNormals() ? to_vec3(source.mNormals[index]) : Vec3(0),
                                 source.HasTextureCoords(0) ? to_uv(source.mTextureCoords[0][index]) : glm::vec2(0)});
        if (source.HasTextureCoords(1)) {
            mesh.second_uvs.push_back(to_uv(source.mTextureCoords[1][index]));
        }
        if (source.HasVertexColors(0)) {
            const aiColor4D& color = source.mColors[0][index];
            mesh.colors.emplace_back(srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b),
                                     color.a);
        }
    }
    for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
        MorphTarget& morph = mesh.morphs.emplace_back();
        for (unsigned index = 0; index < source.mNumVertices; ++index) {
            const bool given = shape->HasPositions() && index < shape->mNumVertices;
            morph.positions.emplace_back(given ? to_vec3(shape->mVertices[index] - source.mVertices[index]) : Vec3(0));
            if (shape->HasNormals() && source.HasNormals() && shape->mNumVertices == source.mNumVertices) {
                morph.normals.emplace_back(to_vec3(shape->mNormals[index] - source.mNormals[index]));
            }
        }
    }
    return mesh;
}

/// A channel of a constant value has one key.
template <class Key>
Channel convert_keys(int node, Channel::Target target, std::span<Key> keys, double ticks_per_second) {
    Channel channel{node, target};
    const bool constant = std::ranges::all_of(keys, [&](const Key& key) { return key.mValue == keys.front().mValue; });
    for (const Key& key : constant ? keys.first(1) : keys) {
        channel.times.push_back(static_cast<float>(key.mTime / ticks_per_second));
        channel.values.insert(channel.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
        if constexpr (std::same_as<Key, aiQuatKey>) {
            channel.values.push_back(key.mValue.w);
        }
    }
    return channel;
}

/// Blender's FBX export names a clip `Armature|Walk`, where its glTF export says `Walk`.
void shorten_clip_names(ModelData& model) {
    const auto shortened = [](const ModelData::Clip& clip) { return clip.name.substr(clip.name.rfind('|') + 1); };
    const std::multiset<std::string> all(std::from_range, std::views::transform(model.clips, shortened));
    for (ModelData::Clip& clip : model.clips) {
        clip.name = all.count(shortened(clip)) == 1 ? shortened(clip) : clip.name;
    }
}

class SceneConverter {
public:
    SceneConverter(const aiScene& scene, std::string_view extension) : scene_(scene), is_fbx_(extension == ".fbx") {}

    Result<ModelData> run(const ModelSource& source) {
        model_.loose_references = true;
        MaterialConverter materials(model_, source.read);
        for (const aiMaterial* material : std::span(scene_.mMaterials, is_fbx_ ? 0 : scene_.mNumMaterials)) {
            materials.add(describe_material(scene_, *material));
        }
        list_nodes();
        for (std::size_t node = 0; node < sources_.size(); ++node) {
            add_meshes(static_cast<int>(node));
        }
        add_cameras_and_lights();
        for (const aiAnimation* animation : std::span(scene_.mAnimations, is_fbx_ ? 0 : scene_.mNumAnimations)) {
            add_clip(*animation);
        }
        CAIRN_TRY(is_fbx_ ? repair_fbx(scene_, source, model_) : Status());
        CAIRN_TRY(check_items(model_));
        shorten_clip_names(model_);
        remove_root();
        return std::move(model_);
    }

private:
    void list_nodes() {
        sources_ = {scene_.mRootNode};
        model_.nodes.emplace_back();
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const aiNode& source = *sources_[index];
            model_.nodes[index].name = source.mName.C_Str();
            model_.nodes[index].pose = to_pose(Affine(to_matrix(source.mTransformation)));
            nodes_by_name_.emplace(source.mName.C_Str(), index);
            for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
                sources_.push_back(child);
                model_.nodes.push_back({.parent = static_cast<int>(index)});
            }
        }
        model_.nodes.front().name = "root";
    }

    /// The node's index, or -1 if there is none.
    int node_named(const std::string& name) const {
        const auto found = nodes_by_name_.find(name);
        return found == nodes_by_name_.end() ? -1 : found->second;
    }

    /// Assimp splits an object into one mesh for each material. Nodes with the same list of them share a group.
    void add_meshes(int index) {
        const std::vector meshes(std::from_range, std::span(sources_[index]->mMeshes, sources_[index]->mNumMeshes));
        if (meshes.empty()) {
            return;
        }
        const auto [known, is_new] = groups_.try_emplace(meshes, model_.groups.size(), -1);
        if (is_new) {
            ModelData::Skin skin;
            model_.groups.push_back(convert_group(meshes, skin));
            if (!skin.joints.empty()) {
                bind_unweighted_vertices(model_.groups.back(), skin, index);
                known->second.second = static_cast<int>(model_.skins.size());
                model_.skins.push_back(std::move(skin));
            }
        }
        std::tie(model_.nodes[index].group, model_.nodes[index].skin) = known->second;
    }

    ModelData::Group convert_group(std::span<const unsigned> meshes, ModelData::Skin& skin) const {
        ModelData::Group group;
        for (const unsigned index : meshes) {
            const aiMesh& source = *scene_.mMeshes[index];
            Mesh mesh = convert_vertices(source);
            add_bones(source, mesh, skin);
            UniqueNames names;
            for (unsigned morph = 0; group.primitives.empty() && morph < source.mNumAnimMeshes; ++morph) {
                const std::string name = source.mAnimMeshes[morph]->mName.C_Str();
                group.morph_names.push_back(names.take(name.empty() ? "morph" : name));
                group.morph_weights.push_back(0);
            }
            mesh.morphs.resize(group.morph_names.size());
            for (const auto& [corners, topology] :
                 {std::pair(3U, Topology::triangles), {2U, Topology::lines}, {1U, Topology::points}}) {
                mesh.topology = topology;
                mesh.indices.clear();
                for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
                    mesh.indices.append_range(std::span(face.mIndices, face.mNumIndices == corners ? corners : 0));
                }
                if (!mesh.indices.empty()) {
                    group.primitives.push_back({mesh, static_cast<int>(source.mMaterialIndex)});
                }
            }
        }
        return group;
    }

    void add_bones(const aiMesh& source, Mesh& mesh, ModelData::Skin& skin) const {
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const int node = node_named(bone->mName.C_Str());
            if (node < 0) {
                continue;
            }
            const std::size_t joint = std::ranges::find(skin.joints, node) - skin.joints.begin();
            if (joint == skin.joints.size()) {
                skin.joints.push_back(node);
                skin.inverse_binds.push_back(to_matrix(bone->mOffsetMatrix));
            }
            mesh.influences.resize(mesh.vertices.size());
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mVertexId < mesh.influences.size()) {
                    add_influence(mesh.influences[weight.mVertexId], joint, weight.mWeight);
                }
            }
        }
    }

    /// Binds each vertex that has no weights to the mesh's own node.
    static void bind_unweighted_vertices(ModelData::Group& group, ModelData::Skin& skin, int node) {
        const std::size_t joint = skin.joints.size();
        bool any = false;
        for (ModelData::Primitive& primitive : group.primitives) {
            primitive.mesh.influences.resize(primitive.mesh.vertices.size());
            for (Influence& influence : primitive.mesh.influences) {
                if (influence.weights == glm::vec4(0)) {
                    add_influence(influence, joint, 1);
                    any = true;
                }
            }
        }
        if (any) {
            skin.joints.push_back(node);
            skin.inverse_binds.emplace_back(1);
        }
    }

    void add_cameras_and_lights() {
        const auto aim = [](const aiVector3D& ahead, const aiVector3D& up) {
            const bool given = ahead.SquareLength() > 0 && std::isfinite(ahead.SquareLength() + up.SquareLength());
            return given ? look_rotation(to_vec3(ahead), up.SquareLength() > 0 ? to_vec3(up) : Vec3(0, 1, 0))
                         : no_rotation;
        };
        for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) {
            if (const int node = node_named(camera->mName.C_Str()); node >= 0) {
                // Only for FBX does Assimp give half the angle, as its header says it does.
                const double across = camera->mHorizontalFOV / (is_fbx_ ? 1 : 2);
                const double aspect = camera->mAspect > 0 ? camera->mAspect : 4.0 / 3;
                const double fov = 2 * std::atan(std::tan(across) / aspect);
                model_.nodes[node].camera = static_cast<int>(model_.cameras.size());
                // An FBX camera looks along its node's +X; what Assimp gives is a target in the world.
                model_.cameras.push_back({perspective_camera(fov, camera->mClipPlaneNear, camera->mClipPlaneFar),
                                          is_fbx_ ? aim({1, 0, 0}, {0, 1, 0}) : aim(camera->mLookAt, camera->mUp)});
            }
        }
        const std::map<aiLightSourceType, std::string_view> types{
            {aiLightSource_DIRECTIONAL, "directional"}, {aiLightSource_POINT, "point"}, {aiLightSource_SPOT, "spot"}};
        for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) {
            if (const int node = node_named(light->mName.C_Str()); node >= 0 && types.contains(light->mType)) {
                const Vec3 color(light->mColorDiffuse.r, light->mColorDiffuse.g, light->mColorDiffuse.b);
                const double brightest = std::max({color.r, color.g, color.b, 1e-9});
                const Color hue{color.r / brightest, color.g / brightest, color.b / brightest};
                // These formats have no unit of light, so a light's value is taken as its intensity at one metre.
                const double metres = light->mType == aiLightSource_DIRECTIONAL ? 1 : unit();
                model_.nodes[node].light = static_cast<int>(model_.lights.size());
                model_.lights.push_back({light_fields(types.at(light->mType), hue, brightest / metres / metres, 0,
                                                      light->mAngleInnerCone / 2, light->mAngleOuterCone / 2),
                                         aim(light->mDirection, light->mUp)});
            }
        }
    }

    void add_clip(const aiAnimation& animation) {
        const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
        ModelData::Clip clip{animation.mName.C_Str(), std::clamp(animation.mDuration / rate, 0.0, 1e6)};
        for (const aiNodeAnim* track : std::span(animation.mChannels, animation.mNumChannels)) {
            const int node = node_named(track->mNodeName.C_Str());
            const auto add = [&](Channel::Target target, auto* keys, unsigned count) {
                if (node >= 0 && count > 0) {
                    clip.channels.push_back(convert_keys(node, target, std::span(keys, count), rate));
                }
            };
            add(Channel::Target::position, track->mPositionKeys, track->mNumPositionKeys);
            add(Channel::Target::rotation, track->mRotationKeys, track->mNumRotationKeys);
            add(Channel::Target::scale, track->mScalingKeys, track->mNumScalingKeys);
        }
        if (!clip.channels.empty()) {
            model_.clips.push_back(std::move(clip));
        }
    }

    template <class T>
    T setting(const char* key, T fallback) const {
        if (is_fbx_ && scene_.mMetaData != nullptr) {
            scene_.mMetaData->Get(key, fallback);
        }
        return fallback;
    }

    /// The file's unit in metres. FBX states it in centimetres; for other formats Assimp puts it in the root's
    /// transform.
    double unit() const {
        const double given = is_fbx_ ? setting("UnitScaleFactor", 1.0F) / 100.0 : model_.nodes.front().pose.scale.y;
        return given >= 1e-9 && given <= 1e9 ? given : 1;
    }

    /// Bakes the file's unit and axes into the model, and removes the root node, which then has no effect.
    void remove_root() {
        ModelData::Node& root = model_.nodes.front();
        Mat3 axes = glm::mat3_cast(root.pose.rotation);
        if (is_fbx_) {
            axes = Mat3(0);
            for (const auto& [row, name] : {std::pair(0, "CoordAxis"), {1, "UpAxis"}, {2, "FrontAxis"}}) {
                axes[std::clamp(setting(name, row), 0, 2)][row] = setting(fmt("{}Sign", name).c_str(), 1) < 0 ? -1 : 1;
            }
        }
        const Mat3 rounded(glm::round(axes[0]), glm::round(axes[1]), glm::round(axes[2]));
        const double scale = unit();
        const bool can_remove = root.pose.position == Vec3(0) && root.group < 0 && root.camera < 0 && root.light < 0 &&
                                glm::distance(root.pose.scale, Vec3(root.pose.scale.y)) < 1e-5 * root.pose.scale.y &&
                                glm::distance(rounded * Vec3(1, 2, 4), axes * Vec3(1, 2, 4)) < 1e-4;
        if (!can_remove) {
            return;
        }
        root.pose = {};
        const bool is_rotation = glm::determinant(rounded) == 1;
        if (!is_rotation) {
            model_.warnings.emplace_back(
                "its axes are left-handed, so they are left as they are: export with Y or Z up");
        }
        convert_space(model_, is_rotation ? rounded : Mat3(1), scale);
        const auto is_used = [](const ModelData::Skin& skin) { return std::ranges::contains(skin.joints, 0); };
        if (std::ranges::none_of(model_.skins, is_used)) {
            select_nodes(model_,
                         std::views::iota(1, static_cast<int>(model_.nodes.size())) | std::ranges::to<std::vector>());
        }
    }

    const aiScene& scene_;
    bool is_fbx_;
    ModelData model_;
    /// Assimp's node for each of the model's.
    std::vector<const aiNode*> sources_;
    std::map<std::string, int> nodes_by_name_;
    /// For a list of Assimp's meshes: their group and its skin.
    std::map<std::vector<unsigned>, std::pair<int, int>> groups_;
};

} // namespace

Result<ModelData> convert_scene(const aiScene& scene, const ModelSource& source) {
    return SceneConverter(scene, source.extension).run(source);
}

} // namespace cairn
