#include <cairn/assets/models/posing.hpp>

#include <cairn/assets/models/mesh_tools.hpp>

#include <algorithm>
#include <ranges>
#include <utility>

namespace cairn {
namespace {

glm::vec3 normalized_or(const Vec3& vector, const glm::vec3& otherwise) {
    const double length = glm::length(vector);
    return std::isnormal(length) ? glm::vec3(vector / length) : otherwise;
}

void apply_morph(Mesh& mesh, const MorphTarget& morph, float weight) {
    for (std::size_t i = 0; i < morph.positions.size(); ++i) {
        mesh.vertices[i].position += weight * morph.positions[i];
    }
    for (std::size_t i = 0; i < morph.normals.size(); ++i) {
        mesh.vertices[i].normal += weight * morph.normals[i];
    }
}

/// Reverses each triangle that has been mirrored at most of its corners, so that its front stays its front.
void rewind_mirrored(std::span<std::uint32_t> indices, const std::vector<bool>& is_mirrored) {
    for (const auto corners : std::views::chunk(indices, 3)) {
        if (std::ranges::count_if(corners, [&](std::uint32_t vertex) { return is_mirrored[vertex]; }) >= 2) {
            std::ranges::reverse(corners);
        }
    }
}

void apply_joints(Mesh& mesh, std::span<const Affine> joints) {
    std::vector<bool> is_mirrored(mesh.vertices.size());
    for (std::size_t i = 0; i < mesh.influences.size(); ++i) {
        Affine blended(0);
        for (int slot = 0; slot < 4; ++slot) {
            blended += joints[mesh.influences[i].joints[slot]] * static_cast<double>(mesh.influences[i].weights[slot]);
        }
        const Mat3 axes(blended);
        is_mirrored[i] = glm::determinant(axes) < 0;
        Vertex& vertex = mesh.vertices[i];
        vertex.position = transform_point(blended, vertex.position);
        vertex.normal = normalized_or(glm::transpose(glm::inverse(axes)) * Vec3(vertex.normal), vertex.normal);
        if (!mesh.tangents.empty()) {
            glm::vec4& tangent = mesh.tangents[i];
            tangent = glm::vec4(normalized_or(axes * Vec3(tangent), tangent), is_mirrored[i] ? -tangent.w : tangent.w);
        }
    }
    const auto stretch = static_cast<float>(std::cbrt(std::abs(glm::determinant(Mat3(joints.front())))));
    for (Lod& lod : mesh.lods) {
        lod.error *= stretch;
        rewind_mirrored(lod.indices, is_mirrored);
    }
    if (mesh.topology == Topology::triangles) {
        rewind_mirrored(mesh.indices, is_mirrored);
    }
}

} // namespace

ModelPose rest_pose(const ModelData& model) {
    ModelPose pose;
    for (const ModelData::Node& node : model.nodes) {
        const bool as_group = node.morph_weights.empty() && node.group >= 0;
        pose.locals.push_back(node.pose);
        pose.morph_weights.push_back(as_group ? model.groups[node.group].morph_weights : node.morph_weights);
    }
    return pose;
}

std::vector<Affine> node_transforms(const ModelData& model, const ModelPose& pose) {
    std::vector<Affine> transforms(model.nodes.size());
    for (std::size_t i = 0; i < transforms.size(); ++i) {
        const int parent = model.nodes[i].parent;
        const Affine local = to_affine(pose.locals[i]);
        transforms[i] = parent < 0 ? local : compose(transforms[parent], local);
    }
    return transforms;
}

std::vector<Affine> joint_transforms(const ModelData::Skin& skin, std::span<const Affine> nodes) {
    std::vector<Affine> transforms(skin.joints.size());
    for (std::size_t i = 0; i < transforms.size(); ++i) {
        transforms[i] = compose(nodes[skin.joints[i]], Affine(skin.inverse_binds[i]));
    }
    return transforms;
}

Mesh deform(const Mesh& mesh, std::span<const float> morph_weights, std::span<const Affine> joints) {
    Mesh posed = mesh;
    for (std::size_t i = 0; i < std::min(morph_weights.size(), mesh.morphs.size()); ++i) {
        apply_morph(posed, mesh.morphs[i], morph_weights[i]);
    }
    for (Vertex& vertex : posed.vertices) {
        vertex.normal = normalized_or(vertex.normal, vertex.normal);
    }
    if (!joints.empty()) {
        apply_joints(posed, joints);
    }
    posed.morphs = std::vector<MorphTarget>();
    posed.influences = std::vector<Influence>();
    compute_bounds(posed);
    return posed;
}

std::vector<PosedPrimitive> pose_model(const ModelData& model, const ModelPose& pose,
                                       const std::function<bool(int node)>& wanted) {
    const std::vector<Affine> transforms = node_transforms(model, pose);
    std::vector<PosedPrimitive> posed;
    for (int index = 0; std::cmp_less(index, model.nodes.size()); ++index) {
        const ModelData::Node& node = model.nodes[index];
        if (node.group < 0 || (wanted && !wanted(index))) {
            continue;
        }
        const std::vector<float>& weights = pose.morph_weights[index];
        const bool morphed = std::ranges::any_of(weights, [](float weight) { return weight != 0; });
        for (const ModelData::Primitive& primitive : model.groups[node.group].primitives) {
            PosedPrimitive item{.node = index, .primitive = &primitive, .transform = transforms[index]};
            if (node.skin >= 0 && !primitive.mesh.influences.empty()) {
                const std::vector<Affine> joints = joint_transforms(model.skins[node.skin], transforms);
                item.deformed = std::make_shared<Mesh>(deform(primitive.mesh, weights, joints));
                item.transform = Affine(1);
            } else if (morphed) {
                item.deformed = std::make_shared<Mesh>(deform(primitive.mesh, weights, {}));
            }
            if (node.instances.empty()) {
                posed.push_back(item);
            }
            for (const Pose& instance : node.instances) {
                posed.emplace_back(index, &primitive, item.deformed, compose(item.transform, to_affine(instance)),
                                   to_affine(instance));
            }
        }
    }
    return posed;
}

} // namespace cairn
