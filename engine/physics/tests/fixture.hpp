#pragma once

#include "world_fixture.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/physics/physics.hpp>

namespace cairn {

/// A base class, so that the pool outlives the world, which uses it until it is destroyed.
struct WithJobs {
    JobPool jobs{2};
};

class PhysicsFixture : protected WithJobs, public WorldFixture {
protected:
    static constexpr double g = 9.81;
    /// The overlap that resting bodies are allowed, and a little for rounding.
    static constexpr double slop = 0.006;

    explicit PhysicsFixture(const PhysicsSettings& settings = {}) { ok(add_physics(world, settings, jobs)); }

    void step(int ticks = 1) {
        for (int tick = 0; tick < ticks; ++tick) {
            ok(step_physics(world));
            ok(send_collisions(world));
            ok(finish_destruction(world));
            ok(sync_physics(world));
        }
    }

    /// Its top is at y = 0.
    Entity add_ground() {
        return make(
            R"({"name": "ground", "position": [0, -1, 0], "scale": [200, 2, 200], "Body": {"motion": "static"}})");
    }

    Status call(Entity entity, std::string_view method, const List& arguments) {
        return call_part(world, entity, store_of<Body>(world), method, arguments);
    }

    template <class Part = Body>
    Status set(Entity entity, const char* field, Value value) {
        return set_field(world, entity, store_of<Part>(world), ok(Part::schema().find(field)), std::move(value),
                         entity_lookup(world));
    }

    /// How far a ray goes before it hits, or -1.
    double ray_distance(const Vec3& origin, const Vec3& direction) {
        return ok(raycast(world, origin, direction, 1000)).value_or(RayHit{.distance = -1}).distance;
    }
};

} // namespace cairn
