#include "test_game.hpp"

#include <ranges>

namespace cairn {
namespace {

class Reload : public testing::Test {
protected:
    void start(const TestGame::Files& files, int ticks = 3) {
        game.emplace(files);
        ok(game->load(/*live=*/true));
        ok(game->play(ticks));
    }

    /// Writes the files, reloads them, and returns the errors.
    std::string save(const TestGame::Files& files) {
        for (const auto& [name, contents] : files) {
            game->folder.write(name, contents);
        }
        const std::vector<Error> errors =
            ok(reload_game(game->world, std::views::keys(files) | std::ranges::to<std::vector>()));
        return join(std::views::transform(errors, summarize), "\n");
    }

    /// The values of some Lua expressions, after some more ticks. `e` is `cairn.find`.
    std::string evaluate_after(const std::string& expressions, int ticks = 0) {
        ok(game->play(ticks));
        game->output.clear();
        ok(run_source(game->world, "ask.lua",
                      fmt("local e = cairn.find print(table.concat((function(...) local t = {{}} for i = 1, "
                          "select('#', ...) do t[i] = tostring((select(i, ...))) end return t end)({}), ' '))",
                          expressions),
                      {}));
        return game->output.substr(0, game->output.size() - 1);
    }

    std::optional<TestGame> game;
};

const std::string counter = "local C = cairn.part('C', { n = 0 }) function C:update() self.n = self.n + 1 end";
const std::string one_counter = "cairn.spawn { name = 'a', C = {} }";

TEST_F(Reload, NewCodeRunsOnTheOldValuesEvenOnceItWasCompiled) {
    start({{"parts/c.lua", counter}, {"main.lua", one_counter}}, 500);
    EXPECT_EQ(
        save({{"parts/c.lua",
               "local C = cairn.part('C', { by = 10, n = 7 }) function C:update() self.n = self.n + self.by end"}}),
        "");
    EXPECT_EQ(evaluate_after("e('a').C.n, e('a').C.by", 2), "520 10");
    save({{"parts/c.lua", "cairn.part('C', { n = 0 })"}});
    EXPECT_EQ(evaluate_after("e('a').C.n", 2), "520") << "a method that is gone is not called";
}

TEST_F(Reload, EveryKindOfFieldKeepsItsValueUnlessItNoLongerFits) {
    start({{"parts/c.lua", "cairn.part('C', { v = vec3.zero, s = '', t = {}, e = cairn.field { type = 'entity' }, old "
                           "= 0, big = 0, odd = 0 })"},
           {"main.lua", "cairn.spawn { name = 'gone', C = {} }:destroy() bag = { 5 }\n"
                        "local a = cairn.spawn { name = 'a', C = { v = vec3(1, 2, 3), s = 'x', old = 4, big = 99, odd "
                        "= 1 } } a.C.e, a.C.t = a, bag"}});
    EXPECT_EQ(save({{"parts/c.lua", "cairn.part('C', { a = 8, v = vec3.zero, s = '', t = {}, e = cairn.field { type = "
                                    "'entity' }, odd = 'text',"
                                    "new = cairn.field { default = 0, renamed_from = 'old' }, big = cairn.field { "
                                    "default = 2, range = { 0, 9 } } })"}}),
              "");
    EXPECT_EQ(
        evaluate_after(
            "e('a').C.v, e('a').C.s, e('a').C.t == bag, e('a').C.e.name, e('a').C.new, e('a').C.big, e('a').C.odd"),
        "vec3(1, 2, 3) x true a 4 2 text");
}

TEST_F(Reload, AHullAndAMeshFollowTheirModel) {
    start({{"figure.glb", "rig"}, {"main.lua", R"(
        local function shapes(type) return { { type = type, model = "game:figure" } } end
        cairn.spawn { Body = { motion = "static", shapes = shapes("mesh") } }
        cairn.spawn { name = "zone", position = vec3(20, 0, 0), Trigger = { shapes = shapes("hull") } }
        cairn.spawn { position = vec3(20, 4, -2), Body = { gravity_scale = 0, can_sleep = false } })"}});
    const std::string question =
        "cairn.physics.raycast(vec3(0, 9, -1.2), -vec3.up, 20).point.y > 4, #e('zone').Trigger.inside";
    EXPECT_EQ(evaluate_after(question), "false 0");
    EXPECT_EQ(save({{"assets.json", R"({"models": {"figure": {"file": "figure.glb", "import": {"scale": 2}}}})"}}), "");
    EXPECT_EQ(evaluate_after(question, 2), "true 1");
}

TEST_F(Reload, AFileThatFailsIsRolledBackAndRetried) {
    start({{"main.lua", counter + "\n" + one_counter}});
    EXPECT_TRUE(contains(save({{"main.lua", "\nlocal = 1"}}), "main.lua:2:"));
    EXPECT_EQ(evaluate_after("e('a').C.n", 1), "4");
    const std::string next =
        "local C = cairn.part('C', { m = 0 }) function C:update() end cairn.every(1e-9, error)\n"
        "cairn.spawn { name = 'a', scale = vec3(2, 2, 2), C = { m = 1 } } cairn.spawn { name = 'b' }\nrequire('later')";
    EXPECT_TRUE(contains(save({{"main.lua", next}}), "main.lua:3: require: there is no module 'later'"));
    EXPECT_EQ(evaluate_after("e('a').C.n, e('a').scale.x, e('b')", 2), "6 1 nil");
    EXPECT_EQ(save({{"later.lua", ""}}), "");
    EXPECT_EQ(evaluate_after("e('a').C.m, e('a').scale.x, e('b').name"), "1 2 b");
}

TEST_F(Reload, ATopLevelSpawnChangesItsEntityByWhatTheEditChanged) {
    const auto main = [](const std::string& fields, const std::string& more) {
        return fmt("{} {} cairn.spawn {{ position = vec3(0, 5, 0), C = {{}}, Body = {{}}, {} }}", counter, more,
                   fields);
    };
    start({{"main.lua", main("Light = { range = 3 }, Text = {}", "cairn.spawn { name = 'old' }")}}, 30);
    const std::string before = evaluate_after("cairn.find_all('C')[1].id, cairn.find_all('C')[1].position");
    EXPECT_EQ(save({{"main.lua", main("Light = { intensity = 4 }, Model = {}", "cairn.spawn { name = 'new' }")}}), "");
    EXPECT_EQ(evaluate_after("cairn.find_all('C')[1].id, cairn.find_all('C')[1].position"), before);
    EXPECT_EQ(evaluate_after(
                  "#cairn.find_all('C'), #cairn.find_all('Model'), #cairn.find_all('Text'), e('old'), e('new').name"),
              "1 1 0 nil new");
    EXPECT_EQ(
        evaluate_after(
            "cairn.find_all('C')[1].C.n, cairn.find_all('C')[1].Light.range, cairn.find_all('C')[1].Light.intensity"),
        "30 20 4");
}

TEST_F(Reload, SavingAFileAsItIsChangesNothing) {
    const std::string main = R"(
        local Nest = cairn.part('Nest', { n = 0 })
        function Nest:init() cairn.spawn { name = 'egg', position = vec3(math.random(), 0, 0) } end
        function Nest:update() self.n = math.random() end
        for i = 1, 3 do cairn.spawn { position = vec3(math.random(), 0, 0), Nest = {} } end
        local first = cairn.spawn { name = 'first' }
        first:add_part('Nest')
        first:clone().name = 'copy')";
    start({{"main.lua", main}});
    const std::uint64_t before = ok(state_hash(game->world));
    EXPECT_EQ(save({{"main.lua", main}}), "");
    EXPECT_EQ(ok(state_hash(game->world)), before);

    TestGame plain({{"main.lua", main}});
    ok(plain.load());
    ok(plain.play(3));
    EXPECT_EQ(ok(state_hash(plain.world)), before) << "being ready to reload changes nothing either";
}

TEST_F(Reload, FinishedTimersAreNotRestartedAndPendingOnesAreReplaced) {
    const auto main = [](int step) {
        return fmt("local gem = cairn.spawn {{ name = 'gem' }} gem.visible = true sum = sum or 0\n"
                   "cairn.after(1e-9, function() gem:destroy() sum = sum + 1000 end) cairn.every(1e-9, function() sum "
                   "= sum + {} end)",
                   step);
    };
    start({{"main.lua", main(1)}});
    EXPECT_EQ(save({{"main.lua", main(10)}}), "");
    EXPECT_EQ(evaluate_after("sum, e('gem')", 2), "1023 nil");
}

TEST_F(Reload, ARenamedOrDeletedFileTakesBackWhatItSpawnedAndTimed) {
    const std::string boss = counter + " cairn.spawn { C = {} } cairn.every(1e-9, function() roars = roars + 1 end)";
    start({{"parts/boss.lua", boss}, {"main.lua", "roars = 0"}});
    const std::filesystem::path parts = game->folder.path() / "parts";
    std::filesystem::rename(parts / "boss.lua", parts / "dragon.lua");
    ok(reload_game(game->world, std::vector<std::string>{"parts/boss.lua", "parts/dragon.lua"}));
    EXPECT_EQ(evaluate_after("#cairn.find_all('C'), roars", 2), "1 5");
    std::filesystem::remove(parts / "dragon.lua");
    ok(reload_game(game->world, std::vector<std::string>{"parts/dragon.lua"}));
    EXPECT_EQ(evaluate_after("#cairn.find_all('C'), roars", 2), "0 5");
}

TEST_F(Reload, AFailedRunRemovesNothingAndADetachedChildOfADestroyedParentStays) {
    const auto main = [](const std::string& hero, const std::string& last) {
        return fmt("{} cairn.spawn {{ name = 'hero', {} }} local cart = cairn.spawn {{ name = 'cart' }} cairn.spawn {{ "
                   "name = 'box', parent = cart }}\n"
                   "{} cairn.after(1e-9, function() cairn.find('box').parent = nil cart:destroy() drops = (drops or 0) "
                   "+ 1 end)",
                   counter, hero, last);
    };
    const std::string hero_parts = "C = {}, children = { { name = 'pet', C = {} } }";
    start({{"main.lua", main(hero_parts, "")}});
    EXPECT_TRUE(contains(save({{"main.lua", main("children = { { name = 'bird' } }", "error('late')")}}), "late"));
    EXPECT_EQ(evaluate_after("e('hero').C.n, e('pet').C.n, e('bird')"), "3 3 nil");
    EXPECT_EQ(save({{"main.lua", main(hero_parts, "cairn.after(1e-9, function() added = true end)")}}), "");
    EXPECT_EQ(evaluate_after("e('box').name, e('cart'), drops, added", 2), "box nil 1 true");
}

TEST_F(Reload, FieldsThatMakeSenseOnlyTogetherChangeTogether) {
    const auto main = [](const std::string& parts) {
        return fmt("cairn.spawn {{ name = 'a', Model = {{ asset = 'game:figure' }}, {} }}", parts);
    };
    start(
        {{"figure.glb", "figure"}, {"main.lua", main("Animator = { clip = 'Walk' }, Camera = { near = 1, far = 2 }")}});
    EXPECT_EQ(save({{"main.lua", main("Camera = { near = 0.1, far = 0.5 }, Animator = { clip = 'go', states = { go = { "
                                      "clip = 'Run' } }, transitions = { { to = 'go', at_end = true } } }")}}),
              "");
    EXPECT_EQ(evaluate_after("e('a').Animator:duration(), e('a').Camera.far", 1), "0.5 0.5");
    EXPECT_EQ(save({{"main.lua", main("Animator = { clip = 'Idle' }")}}), "");
    EXPECT_EQ(evaluate_after("e('a').Animator:duration()", 1), "4");
}

TEST_F(Reload, AModulesDependentsRunAgainAndANewPartFileIsLoaded) {
    start({{"tuning.lua", "return { size = 2 }"},
           {"parts/c.lua", counter + " return C"},
           {"main.lua", "require('parts.c') runs = (runs or 0) + 1 cairn.spawn { name = 'a', Light = { range = "
                        "require('tuning').size } }"}});
    save({{"parts/c.lua", counter + " return C"}});
    EXPECT_EQ(evaluate_after("runs"), "1");
    EXPECT_EQ(save({{"tuning.lua", "return { size = 3 }"}, {"parts/d.lua", "cairn.part('D')"}}), "");
    EXPECT_EQ(evaluate_after("runs, e('a').Light.range, #cairn.find_all('D')"), "2 3 0");
    EXPECT_TRUE(contains(save({{"parts/d.lua", "cairn.part('C')"}}), "there is already a part named 'C'"));
}

TEST_F(Reload, AScenesInstancesFollowItsEditsAndKeepTheirOverrides) {
    const auto lamp = [](const std::string& children) { return fmt("{{\"C\": {{}},\n\"children\": [{}]}}", children); };
    start(
        {{"parts/c.lua", counter},
         {"cairn.json", R"({"start_scene": "game:street"})"},
         {"street.scene.json", R"({"children": [{"name": "a", "prefab": "game:lamp"}]})"},
         {"lamp.scene.json", lamp(R"({"name": "bulb", "Light": {"range": 1}}, {"name": "moth"}, {"name": "post"})")},
         {"main.lua",
          "cairn.after(1e-9, function() cairn.find('moth'):destroy()\n"
          "cairn.spawn { name = 'b', prefab = 'game:lamp', overrides = { bulb = { Light = { range = 9 } } } } end)"}});
    const std::string edited =
        R"({"name": "sign"}, {"name": "bulb", "position": [0, 4, 0], "Light": {"range": 22}}, {"name": "moth", "children": [{"name": "wing"}]})";
    EXPECT_EQ(save({{"lamp.scene.json", lamp(edited)}}), "");
    const std::string state =
        "e('a').C.n, e('a'):find('bulb').Light.range, e('b'):find('bulb').Light.range, e('b'):find('bulb').position.y,"
        "#e('a').children, #e('b').children, e('post'), e('wing').parent.parent.name";
    EXPECT_EQ(evaluate_after(state), "3 22 9 4 2 3 nil b");

    EXPECT_TRUE(
        contains(save({{"lamp.scene.json",
                        lamp(R"({"name": "extra"}, {"name": "bulb", "Text": {}, "Light": {"range": 5, "colr": 1}})")}}),
                 "lamp.scene.json:2: entity \"bulb\""));
    EXPECT_EQ(evaluate_after(state + ", #cairn.find_all('Text')"), "3 22 9 4 2 3 nil b 0");
}

} // namespace
} // namespace cairn
