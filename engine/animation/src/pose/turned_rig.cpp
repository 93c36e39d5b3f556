#include "turned_rig.hpp"

#include <ranges>

namespace cairn {
namespace {

/// The 24 rotations by quarter turns.
std::vector<Mat3> quarter_turns() {
    constexpr std::array<Vec3, 6> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    std::vector<Mat3> turns;
    for (const auto& [x, y] : std::views::cartesian_product(axes, axes)) {
        if (glm::dot(x, y) == 0) {
            turns.emplace_back(x, y, glm::cross(x, y));
        }
    }
    return turns;
}

/// An import turns each node's own axes with the model's, so a rotation's axis turns as a position does.
Vec3 turned(const Mat3& turn, const Vec3& value, bool is_scale) {
    return is_scale ? glm::abs(turn * Vec3(1, 0, 0)) * value.x + glm::abs(turn * Vec3(0, 1, 0)) * value.y +
                          glm::abs(turn * Vec3(0, 0, 1)) * value.z
                    : turn * value;
}

Pose turned(const Mat3& turn, const Pose& pose) {
    const Quat& rotation = pose.rotation;
    return {turn * pose.position, Quat(rotation.w, turn * Vec3(rotation.x, rotation.y, rotation.z)),
            turned(turn, pose.scale, /*is_scale=*/true)};
}

/// Zero for two joints that point and are turned alike, and about 1 for a right angle between them.
double mismatch(const Pose& own, const Pose& theirs) {
    const double lengths = glm::length(own.position) * glm::length(theirs.position);
    const double alignment = glm::dot(own.rotation, theirs.rotation);
    return (lengths > 1e-9 ? 1 - glm::dot(own.position, theirs.position) / lengths : 0) + 1 - alignment * alignment;
}

} // namespace

std::optional<ModelData> turned_to_match(const Rig& rig, const ModelData& owner, const ModelData::Clip& clip) {
    std::vector<std::pair<Pose, Pose>> shared;
    for (const ModelData::Node& theirs : owner.nodes) {
        if (const std::optional<std::size_t> node = rig.node_named(theirs.name)) {
            shared.emplace_back(rig.model->nodes[*node].pose, theirs.pose);
        }
    }
    const auto mean_mismatch = [&](const Mat3& turn) {
        double sum = 0;
        for (const auto& [own, theirs] : shared) {
            sum += mismatch(own, turned(turn, theirs));
        }
        return sum / std::max(static_cast<double>(shared.size()), 1.0);
    };
    constexpr double most_for_one_rig = 0.03;
    const Mat3 best = std::ranges::min(quarter_turns(), {}, mean_mismatch);
    if (mean_mismatch(best) > most_for_one_rig || 4 * mean_mismatch(best) + 1e-4 > mean_mismatch(Mat3(1))) {
        return std::nullopt;
    }
    ModelData model;
    model.nodes = owner.nodes;
    for (ModelData::Node& node : model.nodes) {
        node.pose = turned(best, node.pose);
    }
    using enum ModelData::Channel::Target;
    for (ModelData::Channel& channel : model.clips.emplace_back(clip).channels) {
        const std::size_t width = channel.target == rotation ? 4 : 3;
        for (std::size_t at = 0; channel.target != morph_weights && at < channel.values.size(); at += width) {
            float* xyz = &channel.values[at];
            const glm::vec3 value = turned(best, Vec3(xyz[0], xyz[1], xyz[2]), channel.target == scale);
            std::ranges::copy(std::array{value.x, value.y, value.z}, xyz);
        }
    }
    return model;
}

} // namespace cairn
