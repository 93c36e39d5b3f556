#include "world_fixture.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/world/frame.hpp>

#include <set>

namespace cairn {
namespace {

struct Simulation {
    explicit Simulation(int threads, std::uint64_t seed = 0) : jobs(threads) {
        ok(set_up_world(world, {}, jobs, seed));
    }

    Entity make(std::string_view json) { return ok(spawn(world, ok(parse_json(json, "test")))); }

    void drop_a_pile() {
        make(R"({"position": [0, -1, 0], "scale": [50, 2, 50], "Body": {"motion": "static"}})");
        for (int i = 0; i < 300; ++i) {
            const glm::ivec3 cell(i % 5, i / 25, i / 5 % 5);
            const Vec3 position = Vec3(cell) * Vec3(1, 2.1, 1) + Vec3{world.random.next(), 1, world.random.next()};
            ok(spawn(world, Map{{"position", position},
                                {"Body", Map{{"shapes", List{Map{{"type", names_of(ShapeType())[i % 5]}}}}}}}));
        }
    }

    JobPool jobs;
    AssetLibrary assets;
    World world{assets};
};

TEST(Sim, WorldsInOneProcessAgreeOnEveryTickAtAnyThreadCountAndFrameRate) {
    Simulation alone(1);
    Simulation threaded(4);
    alone.drop_a_pile();
    threaded.drop_a_pile();
    Interpolator interpolator(threaded.world);
    for (int step = 0; step < 150; ++step) {
        ok(tick(alone.world, {}));
        ok(tick(threaded.world, {}));
        interpolator.capture();
        for (int frames = 0; frames < step % 3; ++frames) {
            const Frame frame(threaded.world, {});
            interpolator.apply(0.3);
            ok(raycast(threaded.world, {2, 50, 2}, {0, -1, 0}, 100));
        }
        ASSERT_EQ(ok(state_hash(alone.world)), ok(state_hash(threaded.world))) << "tick " << step;
    }
}

TEST(Sim, TheHashSeesEveryKindOfState) {
    std::set<std::uint64_t> hashes;
    const auto is_new = [&](std::string_view json, std::uint64_t seed = 0) {
        Simulation simulation(1, seed);
        simulation.make(json);
        return hashes.insert(ok(state_hash(simulation.world))).second;
    };
    for (const char* json :
         {"{}", R"({"name": "a"})", R"({"tags": ["a"]})", R"({"visible": false})", R"({"position": [0, 1e-300, 0]})",
          R"({"children": [{}]})", R"({"Body": {}})", R"({"Body": {"velocity": [1, 0, 0]}})", R"({"Light": {}})",
          R"({"Text": {"text": "a"}})"}) {
        EXPECT_TRUE(is_new(json)) << json;
    }
    EXPECT_TRUE(is_new("{}", 1));
    EXPECT_FALSE(is_new("{}"));
}

TEST(Settings, AreOptionalAndTheirMistakesHaveLines) {
    const TempFolder folder;
    EXPECT_EQ(ok(load_settings(folder.path())).title, folder.path().filename().string());
    const auto error_in = [&](std::string_view text) {
        folder.write("cairn.json", text);
        return error_of(load_settings(folder.path()));
    };
    EXPECT_EQ(error_in("{\n\"window\": {\"width\": 0}}"), "cairn.json:2: window.width: must be at least 1, got 0");
    EXPECT_EQ(error_in("{\"input\": {\"players\": [{},\n{\"actions\": {\n\"jump\": [\"spcae\"]}}]}}"),
              "cairn.json:3: input.players[2].actions.jump: there is no control 'spcae'; did you mean 'space'?");
    EXPECT_EQ(error_in("\xEF\xBB\xBF{ // Comment\r\n\"tick_rate\": 30, }"), "no error");
    EXPECT_EQ(ok(load_settings(folder.path())).tick_rate, 30);
}

} // namespace
} // namespace cairn
