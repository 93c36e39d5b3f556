#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

enum class Ease { linear, in, out, in_out, back, bounce, elastic };

constexpr auto names_of(Ease /*tag*/) {
    return std::array{"linear", "in", "out", "in_out", "back", "bounce", "elastic"};
}

enum class TweenLoop { none, restart, ping_pong };

constexpr auto names_of(TweenLoop /*tag*/) {
    return std::array{"none", "restart", "ping_pong"};
}

struct TweenOptions {
    Ease ease = Ease::in_out;
    double delay = 0;
    TweenLoop loop = TweenLoop::none;
    bool real_time = false;
    std::string done;

    static const Record& schema();
};

/// An entity itself, or one of its parts.
struct TweenTarget {
    Entity entity;
    PartStore* part = nullptr;
};

/// The progress, from 0 to 1, at that fraction of the time. `back` and `elastic` pass 1 on the way.
double eased(Ease ease, double fraction);

void add_tweens(World& world);

/// Moves each field that `goals` names to its value. When one starts, it ends any earlier tween of that field.
Status start_tween(World& world, TweenTarget target, Value goals, double seconds, const TweenOptions& options);

/// Leaves the field where it is.
Status cancel_tweens(World& world, TweenTarget target, const std::string& field);

/// Ends those of a part that is being removed, so that they cannot reach a later part of its type.
void drop_tweens(World& world, TweenTarget target);

Status step_tweens(World& world);

} // namespace cairn
