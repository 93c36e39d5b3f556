#include "model_tools.hpp"

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// NaN becomes the lowest.
double clamp_or_lowest(double number, double lowest, double highest) {
    return number > lowest ? std::min(number, highest) : lowest;
}

Map with_depth_range(Map fields, double near, double far) {
    near = clamp_or_lowest(near, 1e-4, 1e6);
    fields.push_back({"near", near});
    fields.push_back({"far", clamp_or_lowest(far, 2 * near, 1e8)});
    return fields;
}

} // namespace

std::vector<int> nodes_from_roots(const ModelData& model) {
    // Entry 0 lists the roots, and entry n + 1 the children of node n.
    std::vector<std::vector<int>> children(model.nodes.size() + 1);
    for (const auto& [index, node] : std::views::enumerate(model.nodes) | std::views::reverse) {
        children[node.parent + 1].push_back(static_cast<int>(index));
    }
    std::vector<int> order;
    for (std::vector<int> stack = children.front(); !stack.empty();) {
        order.push_back(stack.back());
        stack.pop_back();
        stack.append_range(children[order.back() + 1]);
    }
    return order;
}

void select_nodes(ModelData& model, std::span<const int> order) {
    std::vector<int> new_index(model.nodes.size(), -1);
    std::vector<ModelData::Node> nodes;
    for (const int old : order) {
        new_index[old] = static_cast<int>(nodes.size());
        nodes.push_back(std::move(model.nodes[old]));
    }
    model.nodes = std::move(nodes);
    for (ModelData::Node& node : model.nodes) {
        node.parent = node.parent < 0 ? -1 : new_index[node.parent];
    }
    for (ModelData::Skin& skin : model.skins) {
        for (int& joint : skin.joints) {
            joint = new_index[joint];
        }
    }
    for (ModelData::Clip& clip : model.clips) {
        for (ModelData::Channel& channel : clip.channels) {
            channel.node = new_index[channel.node];
        }
        std::erase_if(clip.channels, [](const ModelData::Channel& channel) { return channel.node < 0; });
    }
}

Pose to_pose(const Affine& transform) {
    Mat3 axes(transform);
    Vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    scale.x *= glm::determinant(axes) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis] = scale[axis] == 0 ? Vec3(0) : axes[axis] / scale[axis];
    }
    // An axis with a scale of zero gets its direction from the other two.
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis] = scale[axis] == 0 ? glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]) : axes[axis];
    }
    return {transform[3], glm::normalize(glm::quat_cast(axes)), scale};
}

void add_influence(Influence& influence, std::size_t joint, float weight) {
    int weakest = 0;
    for (int slot = 1; slot < 4; ++slot) {
        weakest = influence.weights[slot] < influence.weights[weakest] ? slot : weakest;
    }
    if (weight > influence.weights[weakest]) {
        influence.joints[weakest] = static_cast<std::uint16_t>(joint);
        influence.weights[weakest] = weight;
    }
}

std::string UniqueNames::take(const std::string& preferred_name) {
    std::string name = preferred_name;
    while (!taken_.insert(name).second) {
        name = fmt("{}.{}", preferred_name, next_number_.try_emplace(preferred_name, 2).first->second++);
    }
    return name;
}

Map perspective_camera(double fov, double near, double far) {
    return with_depth_range({{"fov_degrees", clamp_or_lowest(glm::degrees(fov), 1, 179)}}, near, far);
}

Map orthographic_camera(double height, double near, double far) {
    return with_depth_range({{"projection", "orthographic"}, {"height", clamp_or_lowest(height, 1e-3, 1e7)}}, near,
                            far);
}

Map light_fields(std::string_view type, const Color& color, double intensity, double range, double inner_angle,
                 double outer_angle) {
    const Color safe{clamp_or_lowest(color.r, 0, 1e3), clamp_or_lowest(color.g, 0, 1e3),
                     clamp_or_lowest(color.b, 0, 1e3)};
    intensity = clamp_or_lowest(intensity, 0, 1e9);
    Map fields{{"type", std::string(type)}, {"color", encode(safe)}, {"intensity", intensity}};
    if (type != "directional") {
        // The default range: where the light on a white surface falls below one step of an 8-bit picture.
        const double default_range = std::sqrt(intensity * std::max({safe.r, safe.g, safe.b}) / 0.0003);
        fields.push_back({"range", clamp_or_lowest(range > 0 ? range : default_range, 1e-3, 1e7)});
    }
    if (type == "spot") {
        fields.push_back({"angle_degrees", clamp_or_lowest(glm::degrees(outer_angle), 0.1, 90)});
        fields.push_back({"softness", clamp_or_lowest(1 - inner_angle / outer_angle, 0, 1)});
    }
    return fields;
}

Status check_hierarchy(const ModelData& model) {
    std::vector<std::size_t> depths(model.nodes.size());
    for (const int node : nodes_from_roots(model)) {
        const int parent = model.nodes[node].parent;
        depths[node] = parent < 0 ? 1 : depths[parent] + 1;
        if (depths[node] > limits::depth) {
            return fail("its nodes are nested more than {} deep", limits::depth);
        }
    }
    if (const std::size_t unreached = std::ranges::find(depths, 0) - depths.begin(); unreached < depths.size()) {
        const std::string& name = model.nodes[unreached].name;
        return fail("node {}: its parents form a cycle", name.empty() ? std::to_string(unreached) : fmt("'{}'", name));
    }
    return {};
}

} // namespace cairn
