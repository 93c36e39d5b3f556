#include "fbx_curve.hpp"

#include <algorithm>
#include <bit>

namespace cairn::fbx {
namespace {

// A key's flags, as the FBX SDK's FbxAnimCurveDef documents them.
constexpr std::uint32_t constant = 0x2;
constexpr std::uint32_t cubic = 0x8;
constexpr std::uint32_t constant_is_next = 0x100;
constexpr std::uint32_t user_tangents = 0x400;
constexpr std::uint32_t clamped_tangents = 0x4000;
constexpr std::uint32_t weighted_out = 0x1000000;
constexpr std::uint32_t weighted_next_in = 0x2000000;

double bezier(double first, double second, double third, double last, double t) {
    return glm::mix(glm::mix(glm::mix(first, second, t), glm::mix(second, third, t), t),
                    glm::mix(glm::mix(second, third, t), glm::mix(third, last, t), t), t);
}

} // namespace

Curve::Curve(const Record& record) {
    const auto times = record["KeyTime"].array<std::int64_t>();
    const auto values = record["KeyValueFloat"].array<double>();
    for (std::size_t index = 0; index < times.size(); ++index) {
        keys_.push_back({static_cast<double>(times[index]) / ticks_per_second, values.at(index)});
    }
    // Runs of keys share their flags and four words: two slopes, two 16-bit weights, and velocities.
    const auto runs = record["KeyAttrRefCount"].array<std::int64_t>();
    const auto flags = record["KeyAttrFlags"].array<std::int64_t>();
    const std::vector<std::uint32_t> words = record["KeyAttrDataFloat"].bits();
    std::size_t index = 0;
    for (std::size_t run = 0; run < std::min({runs.size(), flags.size(), words.size() / 4}); ++run) {
        for (std::int64_t left = runs[run]; left > 0 && index < keys_.size(); --left, ++index) {
            Key& key = keys_[index];
            key.flags = static_cast<std::uint32_t>(flags[run]);
            const auto handle = [&](std::size_t side, std::uint32_t weighted) {
                const double weight = (words[run * 4 + 2] >> (16 * side) & 0xFFFFU) / 9999.0;
                return Handle{std::bit_cast<float>(words[run * 4 + side]),
                              (key.flags & weighted) != 0 ? std::min(weight, 1.0) : 1.0 / 3};
            };
            key.out = handle(0, weighted_out);
            if (index + 1 < keys_.size()) {
                keys_[index + 1].in = handle(1, weighted_next_in);
            }
        }
    }
    for (index = 0; index < keys_.size(); ++index) {
        if ((keys_[index].flags & (cubic | user_tangents)) == cubic) {
            keys_[index].in.slope = keys_[index].out.slope = automatic_slope(index);
        }
    }
}

/// The slope from the previous key to the next one.
double Curve::automatic_slope(std::size_t index) const {
    const Key& key = keys_[index];
    const Key& before = keys_[std::max<std::size_t>(index, 1) - 1];
    const Key& after = keys_[std::min(index + 1, keys_.size() - 1)];
    const double slope = after.time > before.time ? (after.value - before.value) / (after.time - before.time) : 0;
    if ((key.flags & clamped_tangents) == 0) {
        return slope;
    }
    if ((key.value - before.value) * (after.value - key.value) <= 0) {
        return 0;
    }
    const double steepest = std::min(std::abs(key.value - before.value) / (key.in.weight * (key.time - before.time)),
                                     std::abs(after.value - key.value) / (key.out.weight * (after.time - key.time)));
    return std::copysign(std::min(std::abs(slope), steepest), slope);
}

double Curve::at(double seconds) const {
    const auto next = std::ranges::upper_bound(keys_, seconds, {}, &Key::time);
    if (next == keys_.begin() || next == keys_.end()) {
        return (next == keys_.end() ? keys_.back() : keys_.front()).value;
    }
    const Key& key = *std::prev(next);
    const double span = next->time - key.time;
    const double fraction = (seconds - key.time) / span;
    if ((key.flags & constant) != 0) {
        return (key.flags & constant_is_next) != 0 && fraction > 0 ? next->value : key.value;
    }
    if ((key.flags & cubic) == 0) {
        return glm::mix(key.value, next->value, fraction);
    }
    // Time is a Bezier curve too, and never falls, so bisection finds its parameter.
    double t = 0.5;
    for (int step = 2; step < 30; ++step) {
        t += std::ldexp(bezier(0, key.out.weight, 1 - next->in.weight, 1, t) < fraction ? 1 : -1, -step);
    }
    return bezier(key.value, key.value + key.out.slope * key.out.weight * span,
                  next->value - next->in.slope * next->in.weight * span, next->value, t);
}

void Curve::add_times(std::set<double>& times) const {
    constexpr double step_duration = 1e-3;
    for (std::size_t index = 0; index < keys_.size(); ++index) {
        times.insert(keys_[index].time);
        if ((keys_[index].flags & constant) != 0 && index + 1 < keys_.size()) {
            const bool steps_at_key = (keys_[index].flags & constant_is_next) != 0;
            times.insert(steps_at_key ? keys_[index].time + step_duration : keys_[index + 1].time - step_duration);
        }
    }
}

} // namespace cairn::fbx
