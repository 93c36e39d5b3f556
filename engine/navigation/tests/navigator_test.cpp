// Saves, the game's clock and reloading. engine/script/tests/lua/navigation_test.lua has the rest.
#include "support.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/assets/types/map.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/navigation/navigation.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/native_part.hpp>
#include <cairn/world/queries.hpp>

namespace cairn {
namespace {

/// A world with one grid, on `game:yard`.
struct TestWorld {
    explicit TestWorld(std::string_view map) {
        folder.write("yard.map", map);
        ok(assets.open({.root = folder.path(), .manifest_update = ManifestUpdate::none}));
        ok(add_navigation(world));
        grid = spawn_json(R"({"NavGrid": {"map": "game:yard"}})");
    }

    Entity spawn_json(std::string_view json) { return ok(spawn(world, ok(parse_json(json, "test")))); }
    Entity spawn_agent(const Vec3& position, std::string_view fields = "") {
        return spawn_json(fmt(R"({{"position": [{}, 0, {}], "Agent": {{{}}}}})", position.x, position.z, fields));
    }
    Agent& agent(Entity entity) { return part_of<Agent>({world, entity}); }
    Vec3 position_of(Entity entity) { return world.transforms.world_position(entity); }

    void order(Entity entity, std::string_view method, const List& arguments) {
        ok(call_part(world, entity, store_of<Agent>(world), method, arguments));
    }
    void set_cost(const Vec3& point, int cost) {
        ok(call_part(world, grid, store_of<NavGrid>(world), "set_cost", List{point, cost}));
    }

    void run(int ticks) {
        for (; ticks > 0; --ticks) {
            advance_clock(world);
            ok(world.dt > 0 ? step_navigation(world) : Status());
            ok(send_arrivals(world));
            ok(finish_destruction(world));
        }
    }

    std::uint64_t hash() {
        Hasher hasher;
        world.save_hooks.at(0).hash(world, hasher);
        for (const Entity entity : owners_of(store_of<Agent>(world))) {
            hasher.add(world.transforms.local(entity));
            hasher.add(agent(entity).velocity);
        }
        return hasher.finish();
    }

    TempFolder folder;
    AssetLibrary assets;
    World world{assets};
    Entity grid;
};

std::string pillared_map() {
    std::string map;
    for (int cell = 0; cell < 41 * 41; ++cell) {
        map += cell % 41 % 7 == 3 && cell / 41 % 5 > 1 ? '#' : '.';
        map += cell % 41 == 40 ? "\n" : "";
    }
    return map;
}

/// Runs one tick, with random changes of every kind that a game can make to a crowd before and after the step.
void run_random_tick(TestWorld& test) {
    World& world = test.world;
    const auto random_below = [&](std::size_t bound) { return static_cast<int>(world.random.next_bits() % bound); };
    const auto random_point = [&] { return Vec3(random_below(41) - 20, 0, random_below(41) - 20); };
    const auto random_agent = [&] {
        const std::vector agents = owners_of(store_of<Agent>(world));
        return agents[random_below(agents.size())];
    };
    constexpr std::array kinds{R"("speed": 9)", R"("speed": 14, "radius": 0.8)", R"("speed": 6, "team": 1)",
                               R"("speed": 20, "hold_ground": true)"};
    while (owners_of(store_of<Agent>(world)).size() < 120) {
        const Vec3 position = random_point();
        test.spawn_agent(position, kinds[random_below(8) < 5 ? 0 : random_below(4)]);
    }
    const Entity one = random_agent();
    const Entity other = random_agent();
    test.order(one, "go_to", {random_below(2) == 0 ? Vec3(1, 0, 1) : random_point()});
    if (world.tick % 5 == 0 && other != one) {
        random_below(2) == 0 ? test.order(other, "follow", {one})
                             : test.order(other, "patrol", List(1, List{random_point(), random_point()}));
    }
    if (world.tick % 7 == 0) {
        const int cost = random_below(3);
        test.set_cost(random_point(), cost);
        destroy(world, random_agent());
    }
    world.time_scale = std::array{1.0, 0.3, 1.0, 2.5}[world.tick / 16 % 4];
    test.run(1);
    const Entity moved = random_below(4) == 0 ? random_agent() : world.entities.find("crate");
    world.transforms.edit(moved).position = random_point();
}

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
    EXPECT_NEAR(southmost, 1, 0.01);
    EXPECT_EQ(changed.position_of(agent), Vec3(4, 0, -1));
}

TEST(NavigationSaves, ThatAreTruncatedAreRefused) {
    TestWorld test(".........\n.........\n.........");
    Entity agent;
    save_while_moving(test, agent);
    static const SaveHooks original = test.world.save_hooks.at(0);
    static std::size_t length = 0;
    for (length = 0; length < ok(original.save(test.world)).find("floors")->as<std::string>().size(); length += 13) {
        test.world.save_hooks.at(0).save = [](World& world) {
            Result<Value> state = original.save(world);
            state->find("floors")->get_if<std::string>()->resize(length);
            return state;
        };
        const std::string save = ok(save_world(test.world));
        test.world.save_hooks.at(0) = original;
        ASSERT_FALSE(load_world(test.world, save)) << length;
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
        test.run(20);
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

TEST(Navigator, ChecksAMapFile) {
    ok(check_map({"yard.map", "..\n.#"}));
    const Status checked = check_map({"yard.map", "..\n.?"});
    ASSERT_FALSE(checked);
    EXPECT_EQ(checked.error().file, "yard.map");
    EXPECT_EQ(checked.error().line, 2);
}

} // namespace
} // namespace cairn
