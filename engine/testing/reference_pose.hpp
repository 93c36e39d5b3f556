// Clips sampled the slow and obvious way, for tests to compare the engine's poses with.
#pragma once

#include <cairn/assets/models/posing.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

inline Quat quat_from_xyzw(std::span<const double> xyzw) {
    return glm::normalize(Quat::wxyz(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

/// By the formulas of the glTF 2.0 specification, appendix C.
inline std::vector<double> sample_channel(const ModelData::Channel& channel, double seconds) {
    const bool cubic = channel.interpolation == ModelData::Channel::Interpolation::cubic;
    const std::size_t stride = channel.values.size() / channel.times.size();
    const std::size_t width = cubic ? stride / 3 : stride;
    const auto value_of = [&](std::size_t key) {
        return std::span(channel.values).subspan(key * stride + (cubic ? width : 0), width) |
               std::ranges::to<std::vector<double>>();
    };

    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(channel.times, seconds) - channel.times.begin());
    std::vector<double> result = value_of(std::max<std::size_t>(next, 1) - 1);
    if (next == 0 || next == channel.times.size() || channel.interpolation == ModelData::Channel::Interpolation::step) {
        return result;
    }
    const std::vector<double> to = value_of(next);
    const double span = channel.times[next] - channel.times[next - 1];
    const double t = (seconds - channel.times[next - 1]) / span;
    if (!cubic && channel.target == ModelData::Channel::Target::rotation) {
        const Quat between = glm::slerp(quat_from_xyzw(result), quat_from_xyzw(to), t);
        return {between.x, between.y, between.z, between.w};
    }
    for (std::size_t i = 0; i < width; ++i) {
        if (cubic) {
            const double leaving = channel.values[next * stride - width + i];
            const double arriving = channel.values[next * stride + i];
            result[i] = glm::mix(result[i], to[i], t * t * (3 - 2 * t)) +
                        span * t * (1 - t) * ((1 - t) * leaving - t * arriving);
        } else {
            result[i] = glm::mix(result[i], to[i], t);
        }
    }
    return result;
}

/// The rest pose, with the clip's channels at `seconds`. They hold their ends outside their keys.
inline ModelPose sample_clip(const ModelData& model, const ModelData::Clip& clip, double seconds) {
    ModelPose pose = rest_pose(model);
    for (const ModelData::Channel& channel : clip.channels) {
        const std::vector<double> value = sample_channel(channel, seconds);
        Pose& local = pose.locals[channel.node];
        if (channel.target == ModelData::Channel::Target::morph_weights) {
            pose.morph_weights[channel.node].assign(value.begin(), value.end());
        } else if (channel.target == ModelData::Channel::Target::rotation) {
            local.rotation = quat_from_xyzw(value);
        } else {
            (channel.target == ModelData::Channel::Target::position ? local.position : local.scale) =
                Vec3(value[0], value[1], value[2]);
        }
    }
    return pose;
}

} // namespace cairn
