#include "fbx_scene.hpp"

#include "convert_scene.hpp"
#include "fbx_materials.hpp"
#include "models/model_tools.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

namespace cairn {
namespace fbx {
namespace {

std::vector<const Record*> connected_objects(const Document& document, const Record* object, std::string_view name) {
    std::vector<const Record*> found;
    for (const Document::Link& link : document.connected_to(object, name)) {
        if (link.property.empty()) {
            found.push_back(link.object);
        }
    }
    return found;
}

/// The clusters of a mesh's skin, or the channels of its blend shapes.
std::vector<const Record*> deformers_of(const Document& document, const Record* object, std::string_view kind) {
    std::vector<const Record*> found;
    for (const Record* geometry : connected_objects(document, object, "Geometry")) {
        for (const Record* deformer : connected_objects(document, geometry, "Deformer")) {
            found.append_range(connected_objects(document, deformer, "Deformer"));
        }
    }
    std::erase_if(found, [&](const Record* each) { return each->kind() != kind; });
    return found;
}

/// Finds each node's `Model` object. Assimp lists nodes breadth first, in the order of their connections, as this does.
Status find_objects(Scene& scene) {
    scene.objects = {nullptr};
    for (std::size_t node = 0; node < scene.objects.size() && node < scene.model.nodes.size(); ++node) {
        scene.objects.append_range(connected_objects(scene.document, scene.objects[node], "Model"));
    }
    if (scene.objects.size() != scene.model.nodes.size()) {
        return fail("its nodes are not connected as a tree");
    }
    for (std::size_t node = 1; node < scene.objects.size(); ++node) {
        scene.model.nodes[node].name = scene.objects[node]->label();
    }
    return {};
}

/// The transform from the mesh to its node. The node's children do not inherit it.
Pose geometric_pose(const Record& object) {
    return {object.vector("GeometricTranslation"), rotation_of(object.vector("GeometricRotation")),
            object.vector("GeometricScaling", Vec3(1))};
}

/// Rebinds the joints by their connections. Assimp finds a joint by its name, which two rigs may share.
void bind_skin(Scene& scene, int node, std::span<const std::string> names_in_assimp) {
    ModelData::Skin& skin = scene.model.skins[scene.model.nodes[node].skin];
    const glm::dmat4 geometric(to_affine(geometric_pose(*scene.objects[node])));
    std::map<std::string, std::pair<int, glm::dmat4>> bindings;
    for (const Record* cluster : deformers_of(scene.document, scene.objects[node], "Cluster")) {
        const auto matrix = (*cluster)["Transform"].array<double>();
        for (const Record* bone : connected_objects(scene.document, cluster, "Model")) {
            const auto joint = std::ranges::find(scene.objects, bone);
            if (joint != scene.objects.end() && matrix.size() == 16) {
                bindings[bone->label()] = {joint - scene.objects.begin(), glm::make_mat4(matrix.data())};
            }
        }
    }
    for (auto&& [joint, inverse_bind] : std::views::zip(skin.joints, skin.inverse_binds)) {
        const auto binding = bindings.find(names_in_assimp[joint]);
        const bool is_bound = binding != bindings.end();
        joint = is_bound ? binding->second.first : joint;
        inverse_bind = (is_bound ? binding->second.second : glm::dmat4(inverse_bind)) * geometric;
    }
}

/// Puts the morphs in the file's order, under the names and at the weights of their channels.
void name_morphs(Scene& scene, int node) {
    const int index = scene.model.nodes[node].group;
    ModelData::Group& group = scene.model.groups[index];
    const std::vector<std::string> old_names = std::exchange(group.morph_names, {});
    group.morph_weights.clear();
    std::vector<std::size_t> sources;
    UniqueNames names;
    for (const Record* channel : deformers_of(scene.document, scene.objects[node], "BlendShapeChannel")) {
        // Any shapes before the last are in-between shapes.
        const std::vector<const Record*> shapes = connected_objects(scene.document, channel, "Geometry");
        const std::string shape = shapes.empty() ? "" : shapes.back()->label();
        const std::string label = channel->label();
        for (const std::string& candidate : {label + "." + shape, label, shape}) {
            if (const auto found = std::ranges::find(old_names, candidate); found != old_names.end()) {
                sources.push_back(found - old_names.begin());
                // Maya puts its deformer's name in front.
                group.morph_names.push_back(names.take(!shape.empty() && label.ends_with(shape) ? shape : label));
                group.morph_weights.push_back(static_cast<float>(channel->number("DeformPercent") / 100));
                scene.morphs[index].push_back(channel);
                break;
            }
        }
    }
    for (ModelData::Primitive& primitive : group.primitives) {
        std::vector<MorphTarget>& morphs = primitive.mesh.morphs;
        morphs = std::views::transform(sources, [&](std::size_t source) { return morphs[source]; }) |
                 std::ranges::to<std::vector>();
    }
}

/// Builds the model's materials: Assimp's in its order, then those that it left out.
class MaterialTable {
public:
    MaterialTable(const aiScene& converted, Scene& scene, const ReadReference& read)
        : reader_(scene.document), converter_(scene.model, read), model_(scene.model) {
        // The `Material` behind each of Assimp's, and a `Model` that has it. Two may share a name.
        std::vector<std::pair<const Record*, const Record*>> sources(converted.mNumMaterials);
        for (std::size_t node = 1; node < scene.objects.size(); ++node) {
            const int group = model_.nodes[node].group;
            if (group < 0) {
                continue;
            }
            for (const Record* material : connected_objects(scene.document, scene.objects[node], "Material")) {
                for (const ModelData::Primitive& primitive : model_.groups[group].primitives) {
                    const int index = primitive.material;
                    if (sources.at(index).first == nullptr && !indices_.contains(material) &&
                        material->label() == converted.mMaterials[index]->GetName().C_Str()) {
                        sources[index] = {material, scene.objects[node]};
                        indices_[material] = index;
                    }
                }
            }
        }
        for (const auto& [index, source] : std::views::enumerate(sources)) {
            const SourceMaterial known = describe_material(converted, *converted.mMaterials[index]);
            converter_.add(source.first == nullptr ? known : reader_.read(*source.first, *source.second, known));
        }
    }

    int index_of(const Record& material, const Record& user) {
        const auto [index, is_new] = indices_.try_emplace(&material, model_.materials.size());
        if (is_new) {
            converter_.add(reader_.read(material, user, std::nullopt));
        }
        return index->second;
    }

private:
    MaterialReader reader_;
    MaterialConverter converter_;
    ModelData& model_;
    std::map<const Record*, int> indices_;
};

/// Gives each instance of a mesh its own materials. Assimp gives them all the materials of just one instance.
void assign_instance_materials(MaterialTable& materials, Scene& scene, std::span<const int> users) {
    ModelData& model = scene.model;
    const auto materials_of = [&](int node) {
        std::vector<int> slots;
        for (const Record* material : connected_objects(scene.document, scene.objects[node], "Material")) {
            slots.push_back(materials.index_of(*material, *scene.objects[node]));
        }
        return slots;
    };
    const int shared = model.nodes[users.front()].group;
    const auto fits = [&](int node) {
        const std::vector<int> slots = materials_of(node);
        return std::ranges::all_of(model.groups[shared].primitives,
                                   [&](const auto& each) { return std::ranges::contains(slots, each.material); });
    };
    const auto first = std::ranges::find_if(users, fits);
    if (first == users.end()) {
        return;
    }
    const std::vector<int> given = materials_of(*first);
    std::map<std::vector<int>, int> groups{{given, shared}};
    for (const int node : users) {
        const std::vector<int> own = materials_of(node);
        const auto [group, is_new] = groups.try_emplace(own, model.groups.size());
        if (is_new) {
            model.groups.push_back(model.groups[shared]);
            scene.morphs[group->second] = scene.morphs[shared];
            for (ModelData::Primitive& primitive : model.groups.back().primitives) {
                const std::size_t slot = std::ranges::find(given, primitive.material) - given.begin();
                primitive.material = slot < own.size() ? own[slot] : -1;
            }
        }
        model.nodes[node].group = group->second;
    }
}

Status repair(const aiScene& converted, const Document& document, const ReadReference& read, ModelData& model) {
    const std::vector names_in_assimp(std::from_range, std::views::transform(model.nodes, &ModelData::Node::name));
    Scene scene{document, model};
    CAIRN_TRY(find_objects(scene));
    MaterialTable materials(converted, scene, read);
    std::map<int, std::vector<int>> users;
    for (int index = 1; index < std::ssize(model.nodes); ++index) {
        ModelData::Node& node = model.nodes[index];
        if (node.group >= 0) {
            users[node.group].push_back(index);
            const Pose geometric = geometric_pose(*scene.objects[index]);
            node.instances.assign(node.skin < 0 && geometric != Pose() ? 1 : 0, geometric);
        }
    }
    for (const auto& [group, nodes] : users) {
        if (model.nodes[nodes.front()].skin >= 0) {
            bind_skin(scene, nodes.front(), names_in_assimp);
        }
        name_morphs(scene, nodes.front());
        if (nodes.size() > 1) {
            assign_instance_materials(materials, scene, nodes);
        }
    }
    bake_animation(scene);
    return {};
}

} // namespace
} // namespace fbx

Status repair_fbx(const aiScene& scene, const ModelSource& source, ModelData& model) {
    try {
        return fbx::repair(scene, fbx::Document(source.bytes), source.read, model);
    } catch (const std::exception& error) {
        return fail("is a damaged FBX: {}", std::string_view(error.what()));
    }
}

} // namespace cairn
