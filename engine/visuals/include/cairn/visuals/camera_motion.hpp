#pragma once

#include <cairn/world/tweens.hpp>

namespace cairn {

struct View;

/// A camera's way from another's view to its own.
struct CameraBlend {
    /// The view follows this camera while it lives. The members below are what it last saw.
    Entity from;
    Vec3 position{0};
    Quat rotation = no_rotation;
    double fov_degrees = 60;
    double height = 10;
    Ease ease = Ease::in_out;
    double seconds = 1;
    double age = 0;
    /// It began while the game was paused, so it cannot follow the game's time.
    bool real_time = false;

    static const Record& schema();
};

struct CameraShake {
    double degrees = 0;
    double frequency = 12;
    double seconds = 1;
    double age = 0;

    static const Record& schema();
};

/// Moves a view of a camera's own pose to where its blend has got to.
void apply_blend(World& world, View& view);
/// Turns a view by its camera's shakes.
void apply_shakes(const World& world, View& view);

/// `blend_in`, `blending` and `shake`.
std::vector<Function> camera_motion_methods();

} // namespace cairn
