#include "world_fixture.hpp"

#include <cairn/world/frame.hpp>
#include <cairn/world/queries.hpp>

namespace cairn {
namespace {

class TransformsTest : public WorldFixture {
protected:
    Transforms& transforms = world.transforms;
};

bool same(const Affine& a, const Affine& b) {
    return near(a[0], b[0]) && near(a[1], b[1]) && near(a[2], b[2]) && near(a[3], b[3]);
}

TEST_F(TransformsTest, AChildIsScaledTurnedAndMovedByItsParent) {
    make(R"({"position": [10, 0, 0], "rotation_degrees": [0, 90, 0], "scale": [2, 2, 2],
             "children": [{"name": "child", "position": [1, 1, 0]}]})");
    EXPECT_TRUE(near(place_of(world.entities.find("child")), {10, 2, -2}));
}

TEST_F(TransformsTest, AMillionWritesAndOneReadCostOneComputation) {
    const Entity parent = create_entity(world);
    const Entity child = create_entity(world, parent);
    transforms.world(child);
    const std::uint64_t before = transforms.computations();
    for (int write = 1; write <= 1'000'000; ++write) {
        transforms.edit(child).position.x = write;
    }
    EXPECT_EQ(transforms.computations(), before);
    EXPECT_EQ(transforms.world(child)[3].x, 1e6);
    EXPECT_EQ(transforms.world(child)[3].x, 1e6);
    EXPECT_EQ(transforms.computations(), before + 1);

    transforms.edit(parent).position.x = 1;
    EXPECT_EQ(transforms.world(child)[3].x, 1e6 + 1);
    EXPECT_EQ(transforms.computations(), before + 3);
}

TEST_F(TransformsTest, ReparentingKeepsTheLocalOrTheWorldPose) {
    const Entity mirror = make(R"({"position": [1, 2, 3], "rotation_degrees": [20, 50, 10], "scale": [-2, 2, 2]})");
    const Entity entity = make(R"({"position": [4, 5, 6], "rotation_degrees": [70, -30, 15], "scale": [1, 2, 3]})");
    const Pose pose = transforms.local(entity);
    const Affine before = transforms.world(entity);

    ok(transforms.set_parent(entity, mirror, /*keep_world=*/true));
    EXPECT_TRUE(same(transforms.world(entity), before));
    EXPECT_NEAR(std::abs(glm::dot(transforms.world_rotation(entity), pose.rotation)), 1, 1e-12);
    ok(transforms.set_parent(entity, {}, /*keep_world=*/true));
    EXPECT_TRUE(same(transforms.world(entity), before));

    ok(transforms.set_parent(entity, mirror, /*keep_world=*/false));
    EXPECT_TRUE(same(transforms.world(entity), compose(transforms.world(mirror), before)));
}

TEST_F(TransformsTest, WhatCannotBeDoneIsRefusedAndChangesNothing) {
    const Entity top = make(R"({"scale": [1, 5, 1], "children": [{"name": "low"}]})");
    const Entity turned = make(R"({"rotation_degrees": [45, 0, 0]})");
    const Entity flat = make(R"({"scale": [1, 0, 1]})");
    EXPECT_EQ(error_of(transforms.set_parent(top, top, false)), "an entity cannot be its own ancestor");
    EXPECT_EQ(error_of(transforms.set_parent(top, world.entities.find("low"), false)),
              "an entity cannot be its own ancestor");
    EXPECT_TRUE(contains(error_of(transforms.set_parent(turned, top, true)), "shear"));
    EXPECT_TRUE(contains(error_of(transforms.set_parent(turned, flat, true)), "scale is zero"));
    EXPECT_FALSE(world.hierarchy.parent(top));
    EXPECT_FALSE(world.hierarchy.parent(turned));
}

TEST_F(TransformsTest, AChainAHundredThousandDeepWorks) {
    const Entity root = create_entity(world);
    Entity last = root;
    for (int link = 0; link < 100'000; ++link) {
        const Entity next = create_entity(world);
        ok(transforms.set_parent(next, last, false));
        transforms.edit(next).position.x = 1;
        last = next;
    }
    EXPECT_EQ(place_of(last).x, 100'000);
    world.hierarchy.set_visible(root, false);
    EXPECT_FALSE(world.hierarchy.shown(last));
    ok(clone(world, root));
    destroy(world, root);
    ok(finish_destruction(world));
    EXPECT_EQ(world.entities.count(), 100'001);
}

TEST_F(TransformsTest, FramesLieBetweenTicksExceptAfterASpawnOrAJump) {
    const Entity walker = create_entity(world);
    const Entity jumper = create_entity(world);
    const Entity short_lived = create_entity(world);
    Interpolator interpolator(world);

    transforms.edit(walker) = {{4, 0, 0}, euler_rotation({0, 2, 0})};
    transforms.edit(jumper).position.x = 100;
    transforms.mark_teleported(jumper);
    destroy(world, short_lived);
    ok(finish_destruction(world));
    const Entity newcomer = make(R"({"position": [50, 0, 0]})");
    ASSERT_EQ(newcomer.index, short_lived.index);
    interpolator.capture();
    {
        const Frame frame(world, {});
        interpolator.apply(0.25);
        EXPECT_EQ(transforms.world(walker)[3].x, 1);
        EXPECT_NEAR(glm::angle(transforms.world_rotation(walker)), 0.5, 1e-12);
        EXPECT_EQ(place_of(jumper).x, 100);
        EXPECT_EQ(place_of(newcomer).x, 50);
    }
    EXPECT_EQ(transforms.world(walker)[3].x, 4);

    interpolator.capture();
    const Frame frame(world, {});
    interpolator.apply(0.25);
    EXPECT_EQ(place_of(walker).x, 4);
}

TEST_F(TransformsTest, AWatcherHearsOnceOfAnAncestorsMoveAndNeverOfAFrames) {
    const Entity top = create_entity(world);
    const Entity low = create_entity(world, create_entity(world, top));
    const Transforms::Watcher watcher = transforms.add_watcher(false);
    transforms.watch(watcher, low);
    transforms.world(low);
    {
        const Frame frame(world, {});
        transforms.edit(top).position.x = 5;
        EXPECT_EQ(place_of(low).x, 5);
    }
    EXPECT_EQ(transforms.moved_count(watcher), 0);

    transforms.edit(top).position.x = 1;
    transforms.edit(top).position.x = 2;
    std::vector<Entity> moved;
    transforms.take_moved(watcher, moved);
    EXPECT_EQ(moved, std::vector{low});
}

TEST_F(TransformsTest, FindNearAgreesWithLookingAtEveryEntityAsThingsChange) {
    Random random{3};
    const auto anywhere = [&] { return Vec3(random.next() - 0.5, random.next() / 10, random.next() - 0.5) * 80.0; };
    for (int round = 0; round < 40; ++round) {
        for (int change = 0; change < 40; ++change) {
            const std::vector<Entity> all = world.entities.all();
            const Entity any = all.empty() ? Entity() : all[random.next_bits() % all.size()];
            const Entity made = create_entity(world, change % 4 == 0 ? any : Entity());
            transforms.edit(made).position = anywhere();
            if (any && change % 10 == 1) {
                destroy(world, any);
            } else if (any) {
                transforms.edit(any).position = anywhere();
            }
        }
        ok(finish_destruction(world));

        const Vec3 point = anywhere();
        std::vector<Entity> expected = world.entities.all();
        const auto distance = [&](Entity entity) { return glm::distance(place_of(entity), point); };
        std::erase_if(expected, [&](Entity entity) { return distance(entity) > 15; });
        std::ranges::sort(expected, {}, distance);
        ASSERT_EQ(ok(find_near(world, point, 15)), expected) << "round " << round;
        ASSERT_TRUE(round < 10 || !expected.empty());
    }
}

} // namespace
} // namespace cairn
