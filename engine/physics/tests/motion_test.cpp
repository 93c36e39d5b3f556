// Tests of rigid-body motion against closed-form solutions.
#include "fixture.hpp"

#include <numbers>

namespace cairn {
namespace {

using MotionTest = PhysicsFixture;

TEST_F(MotionTest, FreeFallIsHalfGTSquaredWhateverTheMass) {
    const Entity light = make(R"({"Body": {"mass": 0.01}})");
    const Entity heavy = make(R"({"position": [5, 0, 0], "Body": {"mass": 1000}})");
    const Entity moon = make(R"({"position": [10, 0, 0], "Body": {"gravity_scale": 0.5}})");
    step(120);
    // Stepping the velocity first adds half a step's fall to each second.
    const double fall = g * 2 * (2 + world.dt) / 2;
    EXPECT_NEAR(place_of(light).y, -fall, 1e-3);
    EXPECT_NEAR(place_of(heavy).y, -fall, 1e-3);
    EXPECT_NEAR(place_of(moon).y, -fall / 2, 1e-3);
    EXPECT_NEAR(part<Body>(heavy).velocity.y, -2 * g, 1e-3);
}

TEST_F(MotionTest, EachShapeRestsAtItsOwnHeight) {
    add_ground();
    const std::vector<std::pair<const char*, double>> cases{
        {R"({"type": "box", "size": [1, 0.6, 2]})", 0.3},
        {R"({"type": "sphere", "radius": 0.7})", 0.7},
        {R"({"type": "cylinder", "radius": 0.8, "height": 1.2})", 0.6},
        {R"({"type": "cylinder", "radius": 0.4, "height": 2, "rotation": [0, 0, 1, 1]})", 0.4},
        {R"({"type": "capsule", "radius": 0.3, "height": 1.5, "rotation": [0, 0, 1, 1]})", 0.3},
        {R"({"type": "cone", "radius": 0.8, "height": 1.4})", 0.7},
        {R"({"type": "box", "position": [0, -1, 0]})", 1.5},
    };
    std::vector<Entity> bodies;
    bodies.reserve(cases.size());
    for (const auto& [shape, height] : cases) {
        bodies.push_back(make(
            fmt(R"({{"position": [{}, {}, 0], "Body": {{"shapes": [{}]}}}})", 6 * bodies.size(), height + 0.5, shape)));
    }
    step(240);
    for (std::size_t i = 0; i < cases.size(); ++i) {
        EXPECT_NEAR(place_of(bodies[i]).y, cases[i].second, slop) << cases[i].first;
        EXPECT_TRUE(part<Body>(bodies[i]).sleeping) << cases[i].first;
    }
}

TEST_F(MotionTest, AnImpulseOverTheMassIsTheChangeInVelocity) {
    const Entity body = make(R"({"Body": {"mass": 4, "gravity_scale": 0, "velocity": [1, 0, 0]}})");
    ok(call(body, "apply_impulse", {Vec3(0, 0, -10)}));
    EXPECT_TRUE(near(part<Body>(body).velocity, {1, 0, -2.5}));
    step(60);
    EXPECT_TRUE(near(place_of(body), {1, 0, -2.5}, 1e-4));
    EXPECT_TRUE(near(part<Body>(body).angular_velocity, Vec3(0)));
}

TEST_F(MotionTest, AnImpulseAtAPointSpinsACubeByItsInertia) {
    const Entity cube = make(R"({"Body": {"mass": 6, "gravity_scale": 0}})");
    world.transforms.edit(cube).position = {10, 0, 0};
    ok(call(cube, "apply_impulse", {Vec3(0, 0, -3), Vec3(10.5, 0, 0)}));
    // A cube of side 1 has an inertia of a sixth of its mass.
    EXPECT_TRUE(near(part<Body>(cube).angular_velocity, {0, 1.5, 0}, 1e-5));
    EXPECT_TRUE(near(part<Body>(cube).velocity, {0, 0, -0.5}));
}

TEST_F(MotionTest, ForceAndTorqueAccelerateASphere) {
    const Entity ball =
        make(R"({"Body": {"shapes": [{"type": "sphere", "radius": 1}], "mass": 5, "angular_damping": 0}})");
    for (int tick = 0; tick < 60; ++tick) {
        ok(call(ball, "apply_force", {Vec3(10, 5 * g, 0)}));
        ok(call(ball, "apply_torque", {Vec3(0, 3, 0)}));
        step();
    }
    EXPECT_TRUE(near(part<Body>(ball).velocity, {2, 0, 0}, 1e-4));
    EXPECT_TRUE(near(part<Body>(ball).angular_velocity, {0, 3 / (0.4 * 5), 0}, 1e-4));
}

TEST_F(MotionTest, AGentleForceIsNotLostToSleep) {
    const Entity barge = make(R"({"Body": {"mass": 1000, "gravity_scale": 0}})");
    for (int tick = 0; tick < 600; ++tick) {
        ok(call(barge, "apply_force", {Vec3(0, 0, 50)}));
        step();
    }
    EXPECT_NEAR(place_of(barge).z, 0.05 * 10 * 10 / 2, 0.01);
}

TEST_F(MotionTest, AKinematicChildDoesNotPushItsDynamicParent) {
    add_ground();
    const Entity cart = make(
        R"({"position": [0, 0.5, 0], "Body": {}, "children": [{"position": [0, 0.5, 0], "Body": {"motion": "kinematic"}}]})");
    step(180);
    EXPECT_TRUE(near(place_of(cart), {0, 0.5, 0}, slop));
}

TEST_F(MotionTest, DampingDecaysExponentially) {
    const Entity body = make(R"({"Body": {"gravity_scale": 0, "velocity": [10, 0, 0], "angular_velocity": [0, 10, 0],
                                          "linear_damping": 1, "angular_damping": 0.5}})");
    step(60);
    EXPECT_NEAR(part<Body>(body).velocity.x, 10 * std::exp(-1), 0.04);
    EXPECT_NEAR(part<Body>(body).angular_velocity.y, 10 * std::exp(-0.5), 0.04);
}

TEST_F(MotionTest, FrictionStopsASlideInVSquaredOverTwoMuG) {
    add_ground();
    const Entity puck =
        make(R"({"position": [0, 0.1, 0], "scale": [2, 0.2, 2], "Body": {"friction": 0.125, "velocity": [5, 0, 0]}})");
    step(240);
    EXPECT_NEAR(place_of(puck).x, 25 / (2 * std::sqrt(0.125 * 0.5) * g), 0.06);
}

TEST_F(MotionTest, ABounceReachesTheSquareOfTheRestitution) {
    add_ground();
    const Entity ball =
        make(R"({"position": [0, 4.5, 0], "Body": {"shapes": [{"type": "sphere"}], "restitution": 0.7}})");
    step(60);
    double highest = 0;
    for (int tick = 0; tick < 60; ++tick) {
        step();
        highest = std::max(highest, place_of(ball).y - 0.5);
    }
    EXPECT_NEAR(highest, 4 * 0.7 * 0.7, 0.15);
}

TEST_F(MotionTest, ACompoundsCentreOfMassComesFromItsSolids) {
    const Entity body =
        make(R"({"Body": {"gravity_scale": 0, "angular_damping": 0, "angular_velocity": [0, 3.14159265, 0],
        "shapes": [{"position": [10, 0, 0]}, {"size": [2, 2, 2], "position": [19, 0, 0]}]}})");
    step(60);
    // Volumes 1 and 8 balance at x = 18, and half a turn about that takes the origin to twice as far.
    EXPECT_TRUE(near(place_of(body), {36, 0, 0}, 0.01));
}

TEST_F(MotionTest, ALopsidedCompoundTipsOverAndABalancedOneStands) {
    add_ground();
    const auto post_with_head_at = [&](double x, double z) {
        return make(fmt(R"({{"position": [0, 1, {}], "Body": {{"shapes": [{{"size": [0.5, 2, 0.5]}},
                            {{"type": "sphere", "position": [{}, 1, 0]}}]}}}})",
                        z, x));
    };
    // The post and the head weigh about the same, so the centre of mass leaves the foot when the head is 0.49 m out.
    const Entity balanced = post_with_head_at(0.4, 0);
    const Entity lopsided = post_with_head_at(0.6, 10);
    step(180);
    EXPECT_TRUE(near(world.transforms.world_rotation(balanced) * Vec3(0, 1, 0), {0, 1, 0}, 0.02));
    EXPECT_GT((world.transforms.world_rotation(lopsided) * Vec3(0, 1, 0)).x, 0.8);
}

TEST_F(MotionTest, FastBodiesDoNotPassThroughAThinWall) {
    make(R"({"position": [20.3, 0, 0], "scale": [0.02, 50, 50], "Body": {"motion": "static"}})");
    const Entity ball = make(R"({"Body": {"shapes": [{"type": "sphere", "radius": 0.05}], "velocity": [200, 0, 0]}})");
    const Entity pair = make(R"({"position": [0, 0, 5], "Body": {"velocity": [200, 0, 0], "shapes": [
        {"type": "sphere", "radius": 0.05}, {"size": [0.1, 0.1, 0.1], "position": [0, 0, 0.1]}]}})");
    step(30);
    EXPECT_LT(place_of(ball).x, 20.3);
    EXPECT_LT(place_of(pair).x, 20.3);
    EXPECT_GT(place_of(ball).x, 19);
}

TEST_F(MotionTest, ASleepingBodyFallsWhenItsSupportIsDestroyedMovedOrShrunk) {
    std::vector<Entity> supports;
    std::vector<Entity> sleepers;
    for (int x = 0; x < 40; x += 10) {
        supports.push_back(make(fmt(R"({{"position": [{}, 0, 0], "Body": {{"motion": "static"}}}})", x)));
        make(fmt(R"({{"position": [{}, 1, 0], "Body": {{}}}})", x));
        sleepers.push_back(make(fmt(R"({{"position": [{}, 2, 0], "Body": {{}}}})", x)));
    }
    step(90);
    ASSERT_TRUE(std::ranges::all_of(sleepers, [&](Entity sleeper) { return part<Body>(sleeper).sleeping; }));
    destroy(world, supports[0]);
    ok(remove_part(world, supports[1], store_of<Body>(world)));
    world.transforms.edit(supports[2]).position.z = 10;
    world.transforms.edit(supports[3]).scale.y = 0.1;
    step(30);
    for (const Entity sleeper : sleepers) {
        EXPECT_LT(place_of(sleeper).y, 1.6);
    }
}

TEST_F(MotionTest, AKinematicPlatformCarriesWhatStandsOnItAndStopsWhenLeftAlone) {
    const Entity platform = make(R"({"scale": [6, 1, 6], "Body": {"motion": "kinematic", "friction": 2}})");
    const Entity rider = make(R"({"position": [0, 1, 0], "Body": {}})");
    for (int tick = 1; tick <= 120; ++tick) {
        world.transforms.edit(platform).position = Vec3(1, 0.5, 0) * (tick * world.dt);
        step();
    }
    EXPECT_TRUE(near(part<Body>(rider).velocity, {1, 0.5, 0}, 0.01));
    step(60);
    EXPECT_EQ(place_of(platform), Vec3(2, 1, 0));
    EXPECT_TRUE(near(place_of(rider), {2, 2, 0}, 0.1));

    ok(set(platform, "velocity", Vec3(0, 0, 2)));
    step(30);
    EXPECT_TRUE(near(place_of(platform), {2, 1, 1}, 1e-4));
}

TEST_F(MotionTest, AKinematicBodysScriptedMoveLastsOneTickButItsVelocityPersists) {
    const Entity changed = make(R"({"Body": {"motion": "kinematic"}})");
    const Entity slow = make(R"({"position": [0, 5, 0], "Body": {"motion": "kinematic", "velocity": [0.02, 0, 0]}})");
    world.transforms.edit(changed).position.x = 1;
    world.transforms.edit(slow).position.z = 1;
    step();
    world.transforms.edit(changed).scale.y = 2;
    const Entity copy = ok(clone(world, changed));
    step(299);
    EXPECT_EQ(place_of(changed), Vec3(1, 0, 0));
    EXPECT_EQ(place_of(copy), Vec3(1, 0, 0));
    EXPECT_TRUE(near(place_of(slow), {0.1, 5, 1}, 1e-4));
}

TEST_F(MotionTest, TeleportingAParentDoesNotFlingWhatStandsOnItsKinematicChild) {
    const Entity lift = make(R"({"children": [{"Body": {"motion": "kinematic"}}]})");
    const Entity rider = make(R"({"position": [0, 1, 0], "Body": {}})");
    step(5);
    world.transforms.edit(lift).position.y = 10;
    world.transforms.mark_teleported(lift);
    step(2);
    EXPECT_LT(part<Body>(rider).velocity.y, 0);
}

TEST_F(MotionTest, UnderAFallingParentADynamicBodyKeepsItsPlaceAndAKinematicOneFollows) {
    add_ground();
    const Entity parent = make(R"({"position": [0, 50, 0], "scale": [2, 2, 2], "Body": {"angular_velocity": [0, 1, 0]},
        "children": [{"name": "free", "position": [5, -24.5, 0], "Body": {}},
                     {"name": "held", "position": [0, 2, 0], "Body": {"motion": "kinematic"}}]})");
    step(150);
    EXPECT_TRUE(part<Body>(world.entities.find("free")).sleeping);
    EXPECT_TRUE(near(place_of(world.entities.find("free")), {10, 1, 0}, slop));
    EXPECT_TRUE(near(place_of(world.entities.find("held")), place_of(parent) + Vec3(0, 4, 0), 1e-4));
    EXPECT_NEAR(ray_distance({0, 100, 0}, {0, -1, 0}), 100 - (place_of(parent).y + 5), 1e-3);
}

} // namespace
} // namespace cairn
