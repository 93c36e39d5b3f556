#pragma once

#include <cairn/physics/body.hpp>

namespace cairn {

class JobPool;

struct CollisionLayer {
    std::vector<std::string> ignore;

    static const Record& schema();
};

/// The `physics` of cairn.json.
struct PhysicsSettings {
    Vec3 gravity{0, -9.81, 0};
    std::map<std::string, CollisionLayer> layers;
    int max_bodies = 65536;
    int max_contacts = 131072;

    static const Record& schema();
};

/// Registers Body, Trigger, Joint, Character and `cairn.physics`. Jolt itself is started by the first body.
Status add_physics(World& world, const PhysicsSettings& settings, JobPool& jobs);

/// Tells Jolt of the bodies whose entities have been moved or scaled.
Status sync_physics(World& world);

/// Advances the bodies, and then the characters, by `world.dt`, and moves their entities to match.
Status step_physics(World& world);

/// Tells of the last step's collisions, triggers and broken joints: exits before enters, and older entities first.
Status send_collisions(World& world);

struct QueryOptions {
    std::optional<std::vector<std::string>> layers;
    std::vector<Entity> ignore;
    bool triggers = false;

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
                                      const QueryOptions& options = {});

/// The first surface that a shape meets on its way. One that it starts in counts only if it is moving deeper.
Result<std::optional<RayHit>> shapecast(World& world, Shape shape, const Vec3& origin, const Vec3& direction,
                                        double distance, const QueryOptions& options = {});

/// All that a shape touches, oldest first.
Result<std::vector<Entity>> overlap(World& world, Shape shape, const Vec3& position, const QueryOptions& options = {});

/// Whether an upright box touches a static Body. Terrain does not count.
Result<bool> overlaps_static_body(World& world, const Vec3& centre, const Vec3& size);

} // namespace cairn
