// After a rewind, back or forward, the run matches an unbroken one bit for bit.
#include "messy_scene.hpp"

namespace cairn {
namespace {

Value physics_in(const Snapshot& snapshot) {
    prepare_to_save(snapshot);
    return *to_saved_world(snapshot).systems.find("physics");
}

/// A run that is never rewound.
struct UnbrokenRun {
    UnbrokenRun(std::uint64_t seed, int balls, int length) {
        MessyScene scene(1, balls);
        MessyScene never_snapshotted(1, balls);
        for (int tick = 0; tick <= length; ++tick) {
            observed.push_back(never_snapshotted.observe());
            physics.push_back(physics_in(*ok(take_snapshot(scene.world))));
            scene.play_messily(seed);
            never_snapshotted.play_messily(seed);
        }
    }

    std::vector<std::uint64_t> observed;
    std::vector<Value> physics;
};

class PhysicsRewind : public testing::TestWithParam<int> {};

TEST_P(PhysicsRewind, AnyMixOfRewindsAndLoadsMatchesAnUnbrokenRun) {
    constexpr int length = 150;
    const std::uint64_t seed = GetParam();
    const int balls = seed % 4 == 0 ? 64 : 0;
    const UnbrokenRun unbroken(seed, balls, length);
    MessyScene scene(2, balls);
    Random random{seed};
    const auto below = [&](std::size_t count) { return static_cast<int>(random.next_bits() % count); };
    std::map<std::int64_t, SharedSnapshot> snapshots{{0, ok(take_snapshot(scene.world))}};
    const auto any_snapshot = [&] {
        const std::size_t reach = below(4) == 0 ? snapshots.size() : std::min<std::size_t>(snapshots.size(), 8);
        return std::next(snapshots.rbegin(), below(reach))->second;
    };
    std::string history;
    while (scene.world.tick < length) {
        const int choice = below(40);
        history += fmt(" {}:{}", scene.world.tick, choice);
        if (choice < 3) {
            ok(rewind(scene.world, *any_snapshot()));
        } else if (choice < 6) {
            // Ticks that go differently, as after a wrong guess at another player's input.
            for (int ticks = below(12); ticks >= 0; --ticks) {
                scene.play_messily(seed + 1000 + below(1000));
                std::ignore = below(2) == 0 ? take_snapshot(scene.world) : nullptr;
            }
            ok(rewind(scene.world, *snapshots.rbegin()->second));
        } else if (choice == 6) {
            const SharedSnapshot old = any_snapshot();
            prepare_to_save(*old);
            ok(restore_world(scene.world, ok(save_snapshot(*old))));
        } else if (choice == 7) {
            // It fails at the very end, when every body has been built.
            SavedWorld damaged = to_saved_world(*any_snapshot());
            std::string bodies = damaged.systems.find("physics")->find("bodies")->as<std::string>();
            bodies.back() = 1;
            *damaged.systems.find("physics")->find("bodies") = bodies;
            const bool has_loaded = restore_world(scene.world, ok(to_bytes(damaged, /*compressed=*/false))).has_value();
            ok(has_loaded ? rewind(scene.world, *any_snapshot()) : Status());
        } else if (choice == 8) {
            ok(rewind(scene.world, *snapshots.rbegin()->second));
        } else {
            scene.play_messily(seed);
        }
        const std::int64_t tick = scene.world.tick;
        ASSERT_EQ(scene.observe(), unbroken.observed[tick]) << "at " << tick << " after" << history;
        if (below(4) != 0) {
            snapshots[tick] = ok(take_snapshot(scene.world));
            ASSERT_TRUE(physics_in(*snapshots[tick]) == unbroken.physics[tick]) << "at " << tick << " after" << history;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, PhysicsRewind, testing::Range(1, 9));

TEST(PhysicsRewinds, BodiesAndConstraintsThatStayAreNotCreatedAgain) {
    TestScene scene(1);
    scene.build(0);
    scene.play(5);
    PhysicsWorld& physics = PhysicsWorld::of(scene.world);
    const JPH::Constraints constraints = physics.jolt()->system().GetConstraints();
    // Cairn never sets this flag, so a new body would lack it.
    physics.body_of(scene.named("wheel"))->SetEnhancedInternalEdgeRemoval(true);
    const SharedSnapshot before = ok(take_snapshot(scene.world));
    scene.set<Body>("wheel", "friction", 0.9);
    scene.set<Joint>("wheel", "motor_speed", -1);
    scene.play(3);
    ok(rewind(scene.world, *before));
    EXPECT_TRUE(physics.body_of(scene.named("wheel"))->GetEnhancedInternalEdgeRemoval());
    EXPECT_EQ(physics.body_of(scene.named("wheel"))->GetFriction(), 0.5F);
    EXPECT_EQ(constraints.size(), 9U);
    EXPECT_TRUE(physics.jolt()->system().GetConstraints() == constraints);
}

TEST(PhysicsRewinds, GoingBackToBeforeTheFirstBodyGivesTheSameIdsAgain) {
    TestScene scene(1);
    scene.add_land();
    const SharedSnapshot empty = ok(take_snapshot(scene.world));
    const auto run = [&] {
        ok(step_physics(scene.world));
        scene.make(R"({"position": [0, 0.5, 0], "Body": {}})");
        ok(step_physics(scene.world));
        return physics_in(*ok(take_snapshot(scene.world)));
    };
    const Value first = run();
    ok(rewind(scene.world, *empty));
    EXPECT_TRUE(run() == first);
}

TEST(PhysicsRewinds, UndoingATerrainEditOrAChangeOfGravityWakesNothing) {
    TestScene scene(1);
    scene.add_land();
    const Entity box = scene.make(R"({"position": [0, 0.5, 0], "Body": {}})");
    for (int tick = 0; tick < 60; ++tick) {
        ok(step_physics(scene.world));
    }
    const SharedSnapshot asleep = ok(take_snapshot(scene.world));
    ok(call_part(scene.world, scene.named("land"), store_of<Terrain>(scene.world), "raise", List{Vec3(0), 3, -1}));
    PhysicsWorld::of(scene.world).set_gravity({0, -3, 0});
    ok(step_physics(scene.world));
    ASSERT_FALSE(part_of<Body>({scene.world, box}).sleeping);
    ok(rewind(scene.world, *asleep));
    ok(step_physics(scene.world));
    EXPECT_TRUE(part_of<Body>({scene.world, box}).sleeping);
    EXPECT_EQ(PhysicsWorld::of(scene.world).gravity(), Vec3(0, -9.81, 0));
}

TEST(PhysicsRewinds, ARayFromLocalCodeSeesBodiesWhereTheSharedCodeLastPutThem) {
    TestScene scene(1);
    const Entity wall = scene.make(R"({"position": [5, 0, 0], "Body": {"motion": "static"}})");
    scene.world.transforms.edit(wall).position.x = 8;
    const auto distance = [&](Access access) {
        const AccessScope scope(scene.world, access);
        return ok(raycast(scene.world, Vec3(0), {1, 0, 0}, 100))->distance;
    };
    EXPECT_NEAR(distance(Access::local), 4.5, 1e-4);
    EXPECT_NEAR(distance(Access::shared), 7.5, 1e-4);
}

} // namespace
} // namespace cairn
