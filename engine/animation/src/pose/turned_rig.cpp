#include "turned_rig.hpp"

#include <cairn/assets/models/convert_space.hpp>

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
            sum += mismatch(own, converted(theirs, turn));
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
    model.clips = {clip};
    convert_space(model, best, 1);
    return model;
}

} // namespace cairn
