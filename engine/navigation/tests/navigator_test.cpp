// Saves, the game's clock and reloading. engine/script/tests/lua/navigation_test.lua has the rest.
#include "test_world.hpp"

#include <cairn/assets/types/map.hpp>

namespace cairn {
namespace {

TEST(NavigationSaves, ContinueExactlyLikeAnUninterruptedRun) {
    // The minimum budget leaves a search in progress at nearly every save.
    for (const int budget : {1000, 60'000}) {
        TestWorld uninterrupted(pillared_map());
        TestWorld loaded(pillared_map());
        part_of<NavGrid>({uninterrupted.world, uninterrupted.grid}).budget = budget;
        uninterrupted.spawn_json(R"({"name": "crate", "NavObstacle": {"size": [2, 1, 2]}})");
        for (int round = 0; round < 12; ++round) {
            const std::string save = ok(save_world(uninterrupted.world));
            ok(load_world(loaded.world, save));
            for (int tick = 0; tick < 37; ++tick) {
                ASSERT_EQ(loaded.hash(), uninterrupted.hash()) << "budget " << budget << ", tick " << loaded.world.tick;
                run_random_tick(uninterrupted);
                run_random_tick(loaded);
            }
            // Loads the save again, into a world that has run past it.
            ok(load_world(loaded.world, save));
            for (int tick = 0; tick < 37; ++tick) {
                run_random_tick(loaded);
            }
            ASSERT_EQ(loaded.hash(), uninterrupted.hash());
        }
    }
}

/// Saves while an agent is on its way to the east end, with a blocked cell in the top row.
std::string save_while_moving(TestWorld& test, Entity& agent) {
    agent = test.spawn_agent({-4, 0, -1}, R"("speed": 6)");
    test.set_cost({2, 0, -1}, 0);
    test.order(agent, "go_to", {Vec3(4, 0, -1)});
    test.run(20);
    return ok(save_world(test.world));
}

void expect_arrival_round_the_wall(TestWorld& test, Entity agent) {
    EXPECT_EQ(test.agent(agent).status, AgentStatus::moving);
    for (int tick = 0; tick < 120; ++tick) {
        test.run(1);
        EXPECT_GT(glm::distance(test.position_of(agent), Vec3(2, 0, -1)), 0.7);
    }
    EXPECT_EQ(test.agent(agent).status, AgentStatus::arrived);
    EXPECT_EQ(test.position_of(agent), Vec3(4, 0, -1));
}

TEST(NavigationSaves, FromAnotherBuildRestoreOrdersAndBlockedCells) {
    TestWorld test(".........\n.........\n.........");
    Entity agent;
    const std::string save = save_while_moving(test, agent);
    static const auto restore = test.world.save_hooks.at(0).restore;
    test.world.save_hooks.at(0).restore = [](World& world, const SavedState& saved) {
        return restore(world, {saved.state, false});
    };
    ok(load_world(test.world, save));
    // Saves again before the grid has been rebuilt.
    ok(load_world(test.world, ok(save_world(test.world))));
    expect_arrival_round_the_wall(test, agent);
}

TEST(NavigationSaves, UseAMapThatHasChangedSinceTheSave) {
    TestWorld old(".........\n.........\n.........");
    Entity agent;
    TestWorld changed(".........\n......#..\n.........");
    ok(load_world(changed.world, save_while_moving(old, agent)));
    changed.run(1);
    double southmost = -1;
    for (int tick = 0; tick < 140; ++tick) {
        changed.run(1);
        southmost = std::max(southmost, changed.position_of(agent).z);
    }
    EXPECT_NEAR(southmost, 1, 0.25);
    EXPECT_EQ(changed.position_of(agent), Vec3(4, 0, -1));
}

TEST(NavigationSaves, ThatAreTruncatedAreRefused) {
    TestWorld test(".........\n.........\n.........");
    Entity agent;
    save_while_moving(test, agent);
    const SavedWorld whole = to_saved_world(*ok(take_snapshot(test.world)));
    for (std::size_t length = 0; length < whole.systems.find("navigation")->find("floors")->as<std::string>().size();
         length += 13) {
        SavedWorld saved = whole;
        saved.systems.find("navigation")->find("floors")->get_if<std::string>()->resize(length);
        ASSERT_FALSE(restore_world(test.world, ok(to_bytes(saved, /*compressed=*/false)))) << length;
    }
    expect_arrival_round_the_wall(test, agent);
}

TEST(Navigator, AgentsFollowTheTimeScale) {
    for (const double scale : {0.001, 0.25, 1.0, 1.7, 10.0}) {
        TestWorld test(std::string(201, '.'));
        // Sped up, that is several cells in a tick. The order is given in a pause.
        test.world.paused = true;
        test.run(1);
        const Entity agent = test.spawn_agent({-100, 0, 0}, R"("speed": 30)");
        test.order(agent, "go_to", {Vec3(100, 0, 0)});
        test.run(3);
        EXPECT_EQ(test.position_of(agent).x, -100);
        test.world.paused = false;
        test.run(40);
        test.world.time_scale = scale;
        test.run(10);
        const double before = test.position_of(agent).x;
        test.run(10);
        EXPECT_NEAR((test.position_of(agent).x - before) / (10 * scale / 60), 30, 0.3) << scale;
        EXPECT_NEAR(test.agent(agent).velocity.x, 30, 0.3) << scale;
    }
}

TEST(Navigator, ReloadsItsMapFileAndIgnoresABrokenOne) {
    TestWorld test("..#..");
    const Entity agent = test.spawn_agent({-2, 0, 0}, R"("speed": 10)");
    const auto outcome = [&](std::string_view map, double x) {
        test.folder.write("yard.map", map);
        test.assets.reload();
        test.order(agent, "go_to", {Vec3(x, 0, 0)});
        test.run(60);
        return test.agent(agent).status;
    };
    EXPECT_EQ(outcome("..#..", 2), AgentStatus::unreachable);
    EXPECT_EQ(outcome(".....\n", 2), AgentStatus::arrived);
    EXPECT_EQ(outcome("..?..\n\n", -2), AgentStatus::arrived);
}

TEST(Navigator, ACellThatTheGameHasBlockedStaysBlockedWhenTheMapFileGrows) {
    TestWorld test(".....");
    const Entity agent = test.spawn_agent({-2, 0, 0}, R"("speed": 10)");
    test.set_cost({1, 0, 0}, 0);
    test.folder.write("yard.map", ".........\n");
    test.assets.reload();
    for (const auto& [x, expected] :
         {std::pair(2, AgentStatus::unreachable), {0, AgentStatus::arrived}, {-4, AgentStatus::arrived}}) {
        test.run(1);
        test.order(agent, "go_to", {Vec3(x, 0, 0)});
        test.run(60);
        EXPECT_EQ(test.agent(agent).status, expected) << x;
    }
}

TEST(Navigator, ChecksAMapFile) {
    ok(check_map({"yard.map", "..\n.#"}));
    const Status checked = check_map({"yard.map", "..\n.?"});
    ASSERT_FALSE(checked);
    EXPECT_EQ(checked.error().file, "yard.map");
    EXPECT_EQ(checked.error().line, 2);
}

} // namespace
} // namespace cairn
