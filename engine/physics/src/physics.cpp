#include "space.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

constexpr Range gravities{-1e4, 1e4};

Result<std::optional<RayHit>> cast_games_ray(const Self& self, const Vec3& origin, const Vec3& direction,
                                             Reach distance, std::optional<RayOptions> options) {
    return raycast(self.world, origin, direction, distance.metres, std::move(options).value_or(RayOptions()));
}

Vec3 gravity(const Self& self) {
    return Space::of(self.world).gravity();
}

Status set_gravity(const Self& self, const Vec3& gravity) {
    Value checked = gravity;
    CAIRN_TRY(conform({.kind = Kind::vec3, .range = gravities}, checked));
    Space::of(self.world).set_gravity(gravity);
    return {};
}

} // namespace

const Record& PhysicsSettings::schema() {
    static const Record record{
        "PhysicsSettings",
        "Gravity, and the room that is set aside. Running out of room is an error.",
        {
            field<&PhysicsSettings::gravity>("gravity", "At the start.", {.unit = "m/s²", .range = gravities}),
            field<&PhysicsSettings::max_bodies>("max_bodies", "At one time.", {.range = Range{1, 2e6}}),
            field<&PhysicsSettings::max_contacts>("max_contacts", "Pairs of touching solids in one tick.",
                                                  {.range = Range{16, 2e6}}),
        },
    };
    return record;
}

Status add_physics(World& world, const PhysicsSettings& settings, JobPool& jobs) {
    CAIRN_TRY(register_part<Body>(world, {.built_in = true}));
    world.add_service<Space>(world, settings, jobs);
    world.functions.append_range(std::array{
        function<cast_games_ray>("physics.raycast", {"origin", "direction", "distance", "options"}, Effect::reads,
                                 "The first surface that the ray enters, or nil."),
        getter<gravity>("physics.gravity", "In m/s². Changing it wakes every body."),
        setter<set_gravity>("physics.gravity", Effect::writes),
    });
    return {};
}

Status sync_physics(World& world) {
    Space& space = Space::of(world);
    CAIRN_TRY(space.sync());
    if (space.engine() != nullptr) {
        space.engine()->settle();
    }
    return {};
}

Status step_physics(World& world) {
    return Space::of(world).step();
}

Status send_collisions(World& world) {
    return Space::of(world).touches().send_events();
}

} // namespace cairn
