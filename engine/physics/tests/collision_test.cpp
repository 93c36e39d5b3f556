// Colliders, rays, collision events and limits.
#include "fixture.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

/// Logs its collision events.
struct CollisionLog {
    std::string events;
    Contact last;

    static const Record& schema() {
        static const Record record{"CollisionLog", "", {}};
        return record;
    }
    static void enter(const Self& self, Entity other, const Contact& contact) {
        part_of<CollisionLog>(self).events += "+" + self.world.entities.name(other);
        part_of<CollisionLog>(self).last = contact;
    }
    static void exit(const Self& self, Entity other) {
        part_of<CollisionLog>(self).events += "-" + self.world.entities.name(other);
    }
    static std::vector<Function> methods() {
        return {function<enter>("on_collision_enter", {"other", "contact"}, Effect::writes, ""),
                function<exit>("on_collision_exit", {"other"}, Effect::writes, "")};
    }
};

class CollisionTest : public PhysicsFixture {
protected:
    CollisionTest() { ok(register_part<CollisionLog>(world)); }
};

TEST_F(CollisionTest, ARayGivesTheNearestSurface) {
    const Entity ground = add_ground();
    const Entity ball = make(R"({"position": [0, 3, 0], "Body": {"shapes": [{"type": "sphere", "radius": 1}]}})");
    const RayHit hit = ok(raycast(world, {0.6, 10, 0}, {0, -5, 0}, 20)).value();
    EXPECT_EQ(hit.entity, ball);
    EXPECT_TRUE(near(hit.point, {0.6, 3.8, 0}, 1e-4));
    EXPECT_TRUE(near(hit.normal, {0.6, 0.8, 0}, 1e-4));
    EXPECT_NEAR(hit.distance, 6.2, 1e-4);

    EXPECT_FALSE(ok(raycast(world, {0.6, 10, 0}, {0, -1, 0}, 6.1)));
    EXPECT_EQ(ok(raycast(world, {0, 10, 0}, {0, -1, 0}, 20, {.ignore = {ball}})).value().entity, ground);
    EXPECT_NEAR(ray_distance({0, 3, 0}, {0, -1, 0}), 3, 1e-3) << "from inside the ball";
    world.transforms.edit(ball).position.y = 5;
    EXPECT_NEAR(ray_distance({0, 10, 0}, {0, -1, 0}), 4, 1e-3) << "in the tick of the move";
    destroy(world, ball);
    EXPECT_NEAR(ray_distance({0, 10, 0}, {0, -1, 0}), 10, 1e-3);
}

TEST_F(CollisionTest, AConePointsUpAndACapsulesHeightIncludesItsCaps) {
    make(R"({"Body": {"shapes": [{"type": "cone", "radius": 1, "height": 4}]}})");
    make(R"({"position": [0, 0, 10], "Body": {"shapes": [{"type": "capsule", "radius": 0.5, "height": 3}]}})");
    EXPECT_NEAR(ray_distance({5, 1, 0}, {-1, 0, 0}), 4.75, 2e-3);
    EXPECT_NEAR(ray_distance({5, -1, 0}, {-1, 0, 0}), 4.25, 2e-3);
    EXPECT_NEAR(ray_distance({0, 5, 10}, {0, -1, 0}), 3.5, 1e-3);
}

TEST_F(CollisionTest, CollidersFollowScaleMirrorsAndParents) {
    make(R"({"scale": [4, 1, 2], "Body": {"shapes": [{"type": "sphere"}]}})");
    EXPECT_NEAR(ray_distance({10, 0, 0}, {-1, 0, 0}), 8, 0.01);
    EXPECT_NEAR(ray_distance({0, 10, 0}, {0, -1, 0}), 9.5, 0.01);
    // Where the ellipse x²/4 + 4y² = 1 has x = 1.
    EXPECT_NEAR(ray_distance({1, 10, 0}, {0, -1, 0}), 10 - std::sqrt(3) / 4, 0.015);

    make(
        R"({"position": [0, 0, 20], "scale": [1, -1, 1], "Body": {"shapes": [{"type": "cone", "position": [0, 2, 0]}]}})");
    EXPECT_NEAR(ray_distance({0.4, 0, 20}, {0, -1, 0}), 1.5, 2e-3) << "the base of a cone mirrored to point down";

    make(R"({"position": [0, 0, 40], "scale": [-2, 2, 2], "children": [
        {"position": [3, 0, 0], "rotation_degrees": [0, 0, 90], "Body": {"shapes": [{"position": [0, 1, 0]}]}}]})");
    EXPECT_NEAR(ray_distance({0, 0, 40}, {-1, 0, 0}), 3, 1e-3);
}

TEST_F(CollisionTest, ImpossibleBodiesAreRefusedByName) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {R"("Body": {"shapes": []})", "Body.shapes: a body needs at least one shape"},
        {R"("Body": {"shapes": [{}, {"type": "sphere", "radius": 0}]})",
         "Body.shapes[2].radius: must be at least 0.001, got 0"},
        {R"("Body": {"shapes": [{"radius": 1}]})", "Body.shapes[1]: a box has a size, not a radius or a height"},
        {R"("Body": {"shapes": [{"type": "capsule", "height": 0.5}]})", "must be at least 1, got 0.5"},
        {R"("scale": [1, 0, 1], "Body": {})", "Body.shapes[1]: would be 0 m across"},
        {R"("Body": {"mass": 0})", "Body.mass: must be at least 0.001, got 0"},
        {R"("scale": [1, 3, 1], "children": [{"name": "x", "rotation_degrees": [30, 0, 0], "Body": {}}])",
         "cannot be sheared"},
    };
    for (const auto& [fields, message] : cases) {
        const std::string error = error_of(try_spawn(fmt(R"({{"name": "x", {}}})", fields)));
        EXPECT_TRUE(contains(error, "entity \"x\": Body"));
        EXPECT_TRUE(contains(error, message));
    }
    const Entity valid = make(R"({"Body": {}})");
    EXPECT_FALSE(set(valid, "shapes", List()));
    EXPECT_EQ(part<Body>(valid).shapes.size(), 1);
    EXPECT_NEAR(ray_distance({0, 5, 0}, {0, -1, 0}), 4.5, 1e-3);
}

TEST_F(CollisionTest, BothEntitiesReceiveThePointNormalAndImpulse) {
    const Entity ground = add_ground();
    ok(add_part(world, ground, "CollisionLog", {}));
    const Entity ball = make(R"({"name": "ball", "position": [2, 1, 3], "CollisionLog": {},
        "Body": {"shapes": [{"type": "sphere"}], "mass": 2, "velocity": [0, -3, 0], "gravity_scale": 0, "restitution": 0.5}})");
    step(60);
    EXPECT_EQ(part<CollisionLog>(ball).events, "+ground-ground");
    EXPECT_EQ(part<CollisionLog>(ground).events, "+ball-ball");
    EXPECT_TRUE(near(part<CollisionLog>(ball).last.point, {2, 0, 3}, 0.03));
    EXPECT_TRUE(near(part<CollisionLog>(ball).last.normal, {0, 1, 0}, 1e-4));
    EXPECT_TRUE(near(part<CollisionLog>(ground).last.normal, {0, -1, 0}, 1e-4));
    EXPECT_NEAR(part<CollisionLog>(ball).last.impulse, 2 * 3 * 1.5, 1e-3);
}

TEST_F(CollisionTest, ACompoundEntersOnceAndNeitherSleepNorAChangeIsAnExit) {
    const Entity ground = add_ground();
    const Entity table = make(R"({"position": [0, 0.6, 0], "CollisionLog": {},
                                  "Body": {"shapes": [{"position": [-1, 0, 0]}, {"position": [1, 0, 0]}]}})");
    step(120);
    ASSERT_TRUE(part<Body>(table).sleeping);
    ok(set(table, "mass", 5));
    step(120);
    EXPECT_EQ(part<CollisionLog>(table).events, "+ground");
    destroy(world, ground);
    step();
    EXPECT_EQ(part<CollisionLog>(table).events, "+ground-ground");
}

TEST_F(CollisionTest, ThousandsOfBodiesCanBeCreatedAndDestroyedInOneTick) {
    add_ground();
    for (int round = 0; round < 20; ++round) {
        for (int x = 0; x < 1000; ++x) {
            destroy(world, ok(spawn(world, Map{{"position", Vec3(x, 5, round)}, {"Body", Map()}})));
        }
        ok(finish_destruction(world));
    }
    EXPECT_NEAR(ray_distance({0, 10, 0}, {0, -1, 0}), 10, 1e-3);
}

class LowCapacityTest : public PhysicsFixture {
protected:
    LowCapacityTest() : PhysicsFixture({.max_bodies = 30, .max_contacts = 16}) {}
};

TEST_F(LowCapacityTest, ExceedingACapacityNamesTheSetting) {
    for (int body = 0; body < 30; ++body) {
        make(R"({"Body": {}})");
    }
    EXPECT_TRUE(contains(error_of(try_spawn(R"({"Body": {}})")), "room for 30 bodies: raise physics.max_bodies"));
    EXPECT_TRUE(
        contains(error_of(step_physics(world)), "room for 16 contacts between bodies: raise physics.max_contacts"));
}

} // namespace
} // namespace cairn
