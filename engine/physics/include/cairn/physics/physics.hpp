#pragma once

#include <cairn/physics/body.hpp>

namespace cairn {

class JobPool;

/// The `physics` of cairn.json.
struct PhysicsSettings {
    Vec3 gravity{0, -9.81, 0};
    int max_bodies = 65536;
    int max_contacts = 131072;

    static const Record& schema();
};

/// Registers Body and `cairn.physics`. Jolt itself is started by the first body.
Status add_physics(World& world, const PhysicsSettings& settings, JobPool& jobs);

/// Tells Jolt of the bodies whose entities have been moved or scaled.
Status sync_physics(World& world);

/// Advances the bodies by one tick and moves their entities to match.
Status step_physics(World& world);

/// Sends `on_collision_exit` and then `on_collision_enter` for the last step, each in the order of the entities' ages.
Status send_collisions(World& world);

struct RayOptions {
    std::vector<Entity> ignore;

    static const Record& schema();
};

struct RayHit {
    Entity entity;
    Vec3 point{0};
    Vec3 normal{0, 1, 0};
    double distance = 0;

    static const Record& schema();
};

/// The first surface that the ray enters. A shape that it starts inside is passed through.
Result<std::optional<RayHit>> raycast(World& world, const Vec3& origin, const Vec3& direction, double distance,
                                      const RayOptions& options = {});

/// Whether an upright box touches a static Body. Terrain does not count.
Result<bool> overlaps_static_body(World& world, const Vec3& centre, const Vec3& size);

} // namespace cairn
