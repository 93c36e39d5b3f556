#include "model_file.hpp"

#include <utility>

namespace cairn {
namespace {

std::vector<PosedPrimitive> select_group(const ModelData& data, const ModelData::Group& group, int skinned_node) {
    if (skinned_node >= 0) {
        return pose_model(data, rest_pose(data), [&](int node) { return node == skinned_node; });
    }
    const bool morphed = std::ranges::any_of(group.morph_weights, [](float weight) { return weight != 0; });
    std::vector<PosedPrimitive> selected;
    selected.reserve(group.primitives.size());
    for (const ModelData::Primitive& primitive : group.primitives) {
        selected.push_back({
            .primitive = &primitive,
            .deformed = morphed ? std::make_shared<Mesh>(deform(primitive.mesh, group.morph_weights, {})) : nullptr,
        });
    }
    return selected;
}

std::vector<PosedPrimitive> select_subtree(const ModelData& data, int root) {
    std::vector<bool> under(data.nodes.size());
    for (std::size_t node = root; node < under.size(); ++node) {
        under[node] = std::cmp_equal(node, root) || (data.nodes[node].parent >= 0 && under[data.nodes[node].parent]);
    }
    ModelPose pose = rest_pose(data);
    for (int node = root; node >= 0; node = data.nodes[node].parent) {
        // Its scale and rotation are part of its appearance, so only its position is reset.
        pose.locals[node].position = Vec3(0);
    }
    return pose_model(data, pose, [&](int node) -> bool { return under[node]; });
}

Map describe_pose(const Pose& pose) {
    return {{"position", pose.position}, {"rotation", pose.rotation}, {"scale", pose.scale}};
}

void add_attached_part(Map& entity, List& children, const char* part, const ModelData::AttachedPart& attached) {
    if (attached.aim == no_rotation) {
        entity.push_back({part, attached.fields});
    } else {
        children.emplace_back(Map{{"rotation", attached.aim}, {part, attached.fields}});
    }
}

} // namespace

ModelFile::ModelFile(AssetFile from, ModelData imported)
    : file(std::move(from)), settings(model_settings(file)), data(std::move(imported)) {
    for (const auto& [index, group] : std::views::enumerate(data.groups)) {
        groups.emplace(group.name, std::pair(index, -1));
    }
    for (const auto& [index, node] : std::views::enumerate(data.nodes) | std::views::reverse) {
        if (node.group >= 0 && node.skin >= 0) {
            groups[data.groups[node.group].name].second = static_cast<int>(index);
        }
    }
}

Result<std::vector<PosedPrimitive>> select_piece(const ModelFile& model, const std::string& piece) {
    const ModelData& data = model.data;
    if (piece.empty()) {
        return pose_model(data, rest_pose(data));
    }
    if (const auto group = model.groups.find(piece); group != model.groups.end()) {
        return select_group(data, data.groups[group->second.first], group->second.second);
    }
    if (const auto node = std::ranges::find(data.nodes, piece, &ModelData::Node::name); node != data.nodes.end()) {
        return select_subtree(data, static_cast<int>(node - data.nodes.begin()));
    }
    std::vector names(std::from_range, std::views::transform(data.groups, &ModelData::Group::name));
    names.append_range(std::views::transform(data.nodes, &ModelData::Node::name));
    return fail("{} has no mesh or node '{}'{}", model.file.label(), piece, suggest(piece, names));
}

Value describe_nodes(const ModelFile& model) {
    const ModelData& data = model.data;
    std::vector<bool> is_joint(data.nodes.size());
    for (const ModelData::Skin& skin : data.skins) {
        for (const int joint : skin.joints) {
            is_joint[joint] = true;
        }
    }
    // By node, after those of the root. Children come after their parents, so they are done first, and lie reversed.
    std::vector<List> children(data.nodes.size() + 1);
    for (const auto& [index, node] : std::views::enumerate(data.nodes) | std::views::reverse) {
        List& own = children[index + 1];
        std::ranges::reverse(own);
        Map entity = describe_pose(node.pose);
        const std::size_t bare = entity.size();
        if (node.group >= 0) {
            const Entry part{"Model", Map{{"asset", model.id_of(data.groups[node.group].name)}}};
            if (node.skin >= 0) {
                children.front().emplace_back(Map{{"name", node.name}, part});
            } else if (node.instances.empty()) {
                entity.push_back(part);
            }
            for (const Pose& instance : node.skin < 0 ? std::span(node.instances) : std::span<const Pose>()) {
                own.emplace_back(describe_pose(instance)).as_table()->push_back(part);
            }
        }
        if (node.camera >= 0) {
            add_attached_part(entity, own, "Camera", data.cameras[node.camera]);
        }
        if (node.light >= 0) {
            add_attached_part(entity, own, "Light", data.lights[node.light]);
        }
        if (entity.size() == bare && own.empty() && (is_joint[index] || node.skin >= 0)) {
            continue;
        }
        entity.push_back({"name", node.name});
        entity.push_back({"children", std::move(own)});
        children[node.parent + 1].emplace_back(std::move(entity));
    }
    std::ranges::reverse(children.front());
    return Map{{"name", model.file.id.substr(model.file.id.find(':') + 1)}, {"children", std::move(children.front())}};
}

} // namespace cairn
