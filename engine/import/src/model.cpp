#include <cairn/import/model.hpp>

#include "model_tools.hpp"
#include "readers.hpp"

#include <cairn/import/image.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// Names that the file gives are handed out first, so that one that is made up never takes their place.
void give_names(auto& list, std::string_view what, const auto& fallback) {
    UniqueNames names;
    for (auto& item : list) {
        item.name = item.name.empty() ? "" : names.take(item.name);
    }
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (list[index].name.empty()) {
            const std::string wish = fallback(index);
            list[index].name = names.take(wish.empty() ? fmt("{}{}", what, index) : wish);
        }
    }
}

void give_names(ModelData& model) {
    const auto nothing = [](std::size_t) { return std::string(); };
    std::vector<std::string> first_users(model.groups.size());
    for (const ModelData::Node& node : model.nodes) {
        if (node.group >= 0 && first_users[node.group].empty()) {
            first_users[node.group] = node.name;
        }
    }
    give_names(model.groups, "mesh", [&](std::size_t group) { return first_users[group]; });
    give_names(model.nodes, "node", nothing);
    give_names(model.materials, "material", nothing);
    give_names(model.clips, "clip", nothing);
}

/// Gives how many vertices had no weight at all. Those follow the first joint.
std::size_t normalize_weights(Mesh& mesh) {
    std::size_t unweighted = 0;
    for (Influence& influence : mesh.influences) {
        const glm::vec4 weights = glm::max(influence.weights, 0.0F);
        const float sum = weights.x + weights.y + weights.z + weights.w;
        unweighted += std::isnormal(sum) ? 0 : 1;
        influence = std::isnormal(sum) ? Influence{influence.joints, weights / sum} : Influence{{}, {1, 0, 0, 0}};
    }
    return unweighted;
}

void finish_group(ModelData& model, ModelData::Group& group, const ModelSettings& settings) {
    std::erase_if(group.primitives, [](const ModelData::Primitive& each) { return each.mesh.indices.empty(); });
    std::size_t unweighted = 0;
    for (auto& [mesh, material] : group.primitives) {
        unweighted += normalize_weights(mesh);
        optimize_mesh(mesh, material < 0 ? 1 : model.materials[material].material.normal_map.uv_set);
        if (settings.lods) {
            generate_lods(mesh);
        }
    }
    if (unweighted > 0) {
        model.warnings.push_back(fmt("{} vertices of the mesh '{}' have no weights, so they follow its first joint",
                                     unweighted, group.name));
    }
}

Mat3 axes_of(const ModelSettings& settings) {
    const Mat3 upright = settings.up == UpAxis::z ? Mat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : Mat3(1);
    constexpr std::array<Vec3, 4> backs{{{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}}};
    const Vec3 back = backs[static_cast<std::size_t>(settings.front)];
    const Vec3 up(0, 1, 0);
    return glm::transpose(Mat3(glm::cross(up, back), up, back)) * upright;
}

} // namespace

Result<ModelData> import_model(const ModelSource& source, const ModelSettings& settings) {
    if (source.bytes.empty()) {
        return fail("is empty");
    }
    if (source.bytes.starts_with("version https://git-lfs")) {
        return fail("is only a Git LFS pointer: run `git lfs pull`");
    }
    const bool is_gltf = source.extension == ".gltf" || source.extension == ".glb";
    Result<ModelData> model = is_gltf ? read_gltf(source) : read_with_assimp(source, sandbox_for(source.bytes.size()));
    CAIRN_TRY(model);
    CAIRN_TRY(check_items(*model));
    CAIRN_TRY(check_hierarchy(*model));
    give_names(*model);
    select_nodes(*model, nodes_from_roots(*model));
    convert_space(*model, axes_of(settings), settings.scale);
    for (ModelData::Group& group : model->groups) {
        finish_group(*model, group, settings);
    }
    for (ModelData::Clip& clip : model->clips) {
        for (const ModelData::Channel& channel : clip.channels) {
            clip.duration = std::max<double>(clip.duration, channel.times.back());
        }
    }
    return model;
}

Importers all_importers() {
    return {import_image, import_model};
}

} // namespace cairn
