#include "easing.hpp"

#include <cairn/world/tweens.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cairn {
namespace {

/// A ball that falls to 1 and keeps half its speed at each of three bounces.
double bounced(double fraction) {
    // The fall takes one unit of time, and the bounces 1, 1/2 and 1/4.
    double time = fraction * 2.75 - 1;
    if (time < 0) {
        return (time + 1) * (time + 1);
    }
    double speed = 0.5;
    while (time > 2 * speed && speed > 0.125) {
        time -= 2 * speed;
        speed /= 2;
    }
    return 1 - time * (2 * speed - time);
}

double between(double from, double to, double along, Range range) {
    return std::clamp(std::lerp(from, to, along), range.min, range.max);
}

} // namespace

double eased(Ease ease, double fraction) {
    if (fraction <= 0 || fraction >= 1) {
        return std::clamp(fraction, 0.0, 1.0);
    }
    const double left = 1 - fraction;
    switch (ease) {
    case Ease::linear:
        break;
    case Ease::in:
        return fraction * fraction * fraction;
    case Ease::out:
        return 1 - left * left * left;
    case Ease::in_out:
        return fraction * fraction * (3 - 2 * fraction);
    case Ease::back:
        // Overshoots by a tenth.
        return 1 - left * left * (2.7 * left - 1.7);
    case Ease::bounce:
        return bounced(fraction);
    case Ease::elastic:
        return 1 - left * left * left * left * std::cos(6.5 * std::numbers::pi * fraction);
    }
    return fraction;
}

Status check_blendable(const Type& type, const Value& goal) {
    constexpr std::array smooth{Kind::integer, Kind::number, Kind::pair, Kind::vec3, Kind::quat, Kind::color};
    if (const auto* entries = goal.get_if<Map>(); entries != nullptr && type.kind == Kind::record) {
        for (const Entry& entry : *entries) {
            const Field& field = type.record->fields[*type.record->find(entry.key)];
            if (Status inner = check_blendable(field.type, entry.value); !inner) {
                return in_field(std::move(inner.error()), field.name);
            }
        }
        return {};
    }
    if (goal.is_nil() || !std::ranges::contains(smooth, type.kind)) {
        return fail("a tween moves numbers, vectors, rotations and colours, and cannot move to {}", describe(goal));
    }
    return {};
}

Value blend(const Type& type, const Value& from, const Value& to, double along, const Value& present) {
    if (type.kind == Kind::record) {
        Value whole = present.get_if<Map>() != nullptr ? present : Map();
        for (const Entry& entry : to.as<Map>()) {
            const Field& field = type.record->fields[*type.record->find(entry.key)];
            const auto inside = [&](const Value& outer) -> const Value& {
                return outer.find(field.name) != nullptr ? *outer.find(field.name) : field.initial;
            };
            merge(whole, Map{{field.name, blend(field.type, inside(from), entry.value, along, inside(present))}});
        }
        return whole;
    }
    if (along == 1 || from.data.index() != to.data.index()) {
        return to;
    }
    if (const auto* number = to.get_if<double>()) {
        const double reached = between(from.as<double>(), *number, along, type.range);
        return type.kind == Kind::integer ? std::round(reached) : reached;
    }
    if (const auto* vector = to.get_if<Vec3>()) {
        return glm::clamp(glm::mix(from.as<Vec3>(), *vector, along), type.range.min, type.range.max);
    }
    if (const auto* rotation = to.get_if<Quat>()) {
        return glm::normalize(glm::slerp(from.as<Quat>(), *rotation, along));
    }
    List numbers = to.as<List>();
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const Range range = type.kind == Kind::color ? Range{0, index < 3 ? 1e6 : 1} : type.range;
        numbers[index] = between(from.as<List>()[index].as<double>(), numbers[index].as<double>(), along, range);
    }
    return numbers;
}

} // namespace cairn
