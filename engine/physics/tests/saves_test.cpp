// After a save is loaded, in the same world or another, the run matches an uninterrupted one bit for bit.
#include "scene.hpp"

namespace cairn {
namespace {

TEST(PhysicsSaves, ALoadedRunMatchesAnUninterruptedOneAtEveryTick) {
    constexpr int length = 170;
    TestScene uninterrupted(1);
    uninterrupted.build();
    std::vector hashes{uninterrupted.hash_all()};
    for (int tick = 0; tick < length; ++tick) {
        uninterrupted.play(1);
        hashes.push_back(uninterrupted.hash_all());
    }
    EXPECT_TRUE(contains(part_of<EventLog>({uninterrupted.world, uninterrupted.named("link5")}).text, "!"));

    TestScene saver(2);
    saver.build();
    TestScene reused(2);
    for (const int at : {0, 1, 31, 60, 81, 90, 110}) {
        saver.play(at - static_cast<int>(saver.world.tick));
        ASSERT_EQ(saver.hash_all(), hashes[at]) << "saving changed the run";
        const std::string bytes = ok(save_world(saver.world));
        TestScene fresh(1);
        for (TestScene* loader : {&fresh, &reused}) {
            ok(load_world(loader->world, bytes));
            for (int tick = at; tick < at + 60; ++tick) {
                ASSERT_EQ(loader->hash_all(), hashes[tick]) << "saved at " << at << ", now at " << tick;
                loader->play(1);
            }
        }
    }
}

TEST(PhysicsSaves, AnotherBuildStartsFromTheFieldsAndRepeatsNoEvent) {
    TestScene saver(1);
    saver.build();
    saver.play(50);
    TestScene loader(1);
    SaveHooks& hooks = *std::ranges::find(loader.world.save_hooks, "physics", &SaveHooks::name);
    static const SaveHooks real = hooks;
    hooks.prepare = [](World& world, const SavedState& saved) { return real.prepare(world, {saved.state, false}); };
    hooks.restore = [](World& world, const SavedState& saved) { return real.restore(world, {saved.state, false}); };
    ok(load_world(loader.world, ok(save_world(saver.world))));
    saver.play(5);
    loader.play(5);
    for (const char* name : {"sleeper", "idler", "rider", "walker", "wheel", "link3"}) {
        EXPECT_TRUE(near(loader.world.transforms.world_position(loader.named(name)),
                         saver.world.transforms.world_position(saver.named(name)), 0.1))
            << name;
    }
    for (const char* name : {"sleeper", "idler"}) {
        EXPECT_EQ(part_of<EventLog>({loader.world, loader.named(name)}).text,
                  fmt("+{}@1 ", loader.named("land").index));
    }
    EXPECT_FALSE(part_of<Character>({loader.world, loader.named("idler")}).crouching);
}

} // namespace
} // namespace cairn
