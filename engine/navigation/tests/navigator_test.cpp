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
struct Yard {
    explicit Yard(std::string_view map) {
        folder.write("yard.map", map);
        ok(assets.open({.root = folder.path(), .pinning = Pinning::leave}));
        ok(add_navigation(world));
        grid = make(R"({"NavGrid": {"map": "game:yard"}})");
    }

    Entity make(std::string_view json) { return ok(spawn(world, ok(parse_json(json, "test")))); }
    Entity agent_at(const Vec3& place, std::string_view fields = "") {
        return make(fmt(R"({{"position": [{}, 0, {}], "Agent": {{{}}}}})", place.x, place.z, fields));
    }
    Agent& agent(Entity entity) { return part_of<Agent>({world, entity}); }
    Vec3 place_of(Entity entity) { return world.transforms.world_position(entity); }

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

/// One tick of all that a game can do to a crowd, before the step and after it.
void meddle(Yard& yard) {
    World& world = yard.world;
    const auto below = [&](std::size_t bound) { return static_cast<int>(world.random.next_bits() % bound); };
    const auto anywhere = [&] { return Vec3(below(41) - 20, 0, below(41) - 20); };
    const auto anyone = [&] {
        const std::vector agents = owners_of(store_of<Agent>(world));
        return agents[below(agents.size())];
    };
    constexpr std::array kinds{R"("speed": 9)", R"("speed": 14, "radius": 0.8)", R"("speed": 6, "team": 1)",
                               R"("speed": 20, "hold_ground": true)"};
    while (owners_of(store_of<Agent>(world)).size() < 120) {
        const Vec3 place = anywhere();
        yard.agent_at(place, kinds[below(8) < 5 ? 0 : below(4)]);
    }
    const Entity one = anyone();
    const Entity other = anyone();
    yard.order(one, "go_to", {below(2) == 0 ? Vec3(1, 0, 1) : anywhere()});
    if (world.tick % 5 == 0 && other != one) {
        below(2) == 0 ? yard.order(other, "follow", {one})
                      : yard.order(other, "patrol", List(1, List{anywhere(), anywhere()}));
    }
    if (world.tick % 7 == 0) {
        const int cost = below(3);
        yard.set_cost(anywhere(), cost);
        destroy(world, anyone());
    }
    world.time_scale = std::array{1.0, 0.3, 1.0, 2.5}[world.tick / 16 % 4];
    yard.run(1);
    const Entity moved = below(4) == 0 ? anyone() : world.entities.find("crate");
    world.transforms.edit(moved).position = anywhere();
}

TEST(NavigationSaves, GoOnAsTheUnbrokenRunDoes) {
    // The least budget leaves a search under way at nearly every save.
    for (const int budget : {1000, 60'000}) {
        Yard unbroken(pillared_map());
        Yard fresh(pillared_map());
        part_of<NavGrid>({unbroken.world, unbroken.grid}).budget = budget;
        unbroken.make(R"({"name": "crate", "NavObstacle": {"size": [2, 1, 2]}})");
        for (int round = 0; round < 12; ++round) {
            const std::string save = ok(save_world(unbroken.world));
            ok(load_world(fresh.world, save));
            for (int tick = 0; tick < 37; ++tick) {
                ASSERT_EQ(fresh.hash(), unbroken.hash()) << "budget " << budget << ", tick " << fresh.world.tick;
                meddle(unbroken);
                meddle(fresh);
            }
            // And back in time, in a world that has gone on.
            ok(load_world(fresh.world, save));
            for (int tick = 0; tick < 37; ++tick) {
                meddle(fresh);
            }
            ASSERT_EQ(fresh.hash(), unbroken.hash());
        }
    }
}

/// Saves with a walker half way to the east end, and a wall across the top row.
std::string save_on_the_way(Yard& yard, Entity& walker) {
    walker = yard.agent_at({-4, 0, -1}, R"("speed": 6)");
    yard.set_cost({2, 0, -1}, 0);
    yard.order(walker, "go_to", {Vec3(4, 0, -1)});
    yard.run(20);
    return ok(save_world(yard.world));
}

void expect_arrival_round_the_wall(Yard& yard, Entity walker) {
    EXPECT_EQ(yard.agent(walker).status, AgentStatus::moving);
    for (int tick = 0; tick < 120; ++tick) {
        yard.run(1);
        EXPECT_GT(glm::distance(yard.place_of(walker), Vec3(2, 0, -1)), 0.7);
    }
    EXPECT_EQ(yard.agent(walker).status, AgentStatus::arrived);
    EXPECT_EQ(yard.place_of(walker), Vec3(4, 0, -1));
}

TEST(NavigationSaves, FromAnotherBuildKeepOrdersAndBlockedCells) {
    Yard yard(".........\n.........\n.........");
    Entity walker;
    const std::string save = save_on_the_way(yard, walker);
    static const auto restore = yard.world.save_hooks.at(0).restore;
    yard.world.save_hooks.at(0).restore = [](World& world, const SavedState& saved) {
        return restore(world, {saved.state, false});
    };
    ok(load_world(yard.world, save));
    // Saved again before the grid is made anew.
    ok(load_world(yard.world, ok(save_world(yard.world))));
    expect_arrival_round_the_wall(yard, walker);
}

TEST(NavigationSaves, TakeAMapThatHasChangedSince) {
    Yard old(".........\n.........\n.........");
    Entity walker;
    Yard changed(".........\n......#..\n.........");
    ok(load_world(changed.world, save_on_the_way(old, walker)));
    changed.run(1);
    double southmost = -1;
    for (int tick = 0; tick < 140; ++tick) {
        changed.run(1);
        southmost = std::max(southmost, changed.place_of(walker).z);
    }
    EXPECT_NEAR(southmost, 1, 0.01);
    EXPECT_EQ(changed.place_of(walker), Vec3(4, 0, -1));
}

TEST(NavigationSaves, ThatAreCutShortAreRefused) {
    Yard yard(".........\n.........\n.........");
    Entity walker;
    save_on_the_way(yard, walker);
    static const SaveHooks whole = yard.world.save_hooks.at(0);
    static std::size_t length = 0;
    for (length = 0; length < ok(whole.save(yard.world)).find("floors")->as<std::string>().size(); length += 13) {
        yard.world.save_hooks.at(0).save = [](World& world) {
            Result<Value> state = whole.save(world);
            state->find("floors")->get_if<std::string>()->resize(length);
            return state;
        };
        const std::string save = ok(save_world(yard.world));
        yard.world.save_hooks.at(0) = whole;
        ASSERT_FALSE(load_world(yard.world, save)) << length;
    }
    expect_arrival_round_the_wall(yard, walker);
}

TEST(Navigator, AgentsGoByTheGamesTime) {
    for (const double scale : {0.001, 0.25, 1.0, 1.7, 10.0}) {
        Yard yard(std::string(201, '.'));
        // Sped up, that is several cells in a tick. The order is given in a pause.
        yard.world.paused = true;
        yard.run(1);
        const Entity walker = yard.agent_at({-100, 0, 0}, R"("speed": 30)");
        yard.order(walker, "go_to", {Vec3(100, 0, 0)});
        yard.run(3);
        EXPECT_EQ(yard.place_of(walker).x, -100);
        yard.world.paused = false;
        yard.run(20);
        yard.world.time_scale = scale;
        yard.run(10);
        const double before = yard.place_of(walker).x;
        yard.run(10);
        EXPECT_NEAR((yard.place_of(walker).x - before) / (10 * scale / 60), 30, 0.3) << scale;
        EXPECT_NEAR(yard.agent(walker).velocity.x, 30, 0.3) << scale;
    }
}

TEST(Navigator, FollowsItsMapFileAndOutlastsABrokenOne) {
    Yard yard("..#..");
    const Entity walker = yard.agent_at({-2, 0, 0}, R"("speed": 10)");
    const auto outcome = [&](std::string_view map, double x) {
        yard.folder.write("yard.map", map);
        yard.assets.reload();
        yard.order(walker, "go_to", {Vec3(x, 0, 0)});
        yard.run(60);
        return yard.agent(walker).status;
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
