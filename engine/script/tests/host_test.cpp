#include "test_game.hpp"

#include <cairn/scene/spawn.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

/// The full text of the error that a game raises in its first ticks.
std::string failure_of(const TestGame::Files& files, ScriptOptions::Jit jit = ScriptOptions::Jit::on) {
    TestGame game(files, jit);
    const Status played = game.load().and_then([&] { return game.play(5); });
    return played ? "no error" : describe(played.error());
}

TEST(ScriptErrors, NameTheFileLineEntityPartAndCallers) {
    const std::string part = "local Ball = cairn.part('Ball')\n"
                             "local function shrink(body)\n"
                             "  body.mass = -2\n"
                             "end\n"
                             "function Ball:update()\n"
                             "  if self.entity.Body then shrink(self.entity.Body) end\n"
                             "end\n";
    EXPECT_EQ(failure_of({{"parts/ball.lua", part},
                          {"main.lua", "cairn.spawn{Ball = {}} cairn.spawn{name = 'ball', Ball = {}, Body = {}}"}}),
              "parts/ball.lua:3: entity \"ball\": Body.mass: must be at least 0.001, got -2\n"
              "traceback:\n"
              "  parts/ball.lua:3: in shrink\n"
              "  parts/ball.lua:6: in Ball:update");
}

TEST(ScriptErrors, NameThePartWhereverItWasCalledFrom) {
    const std::string part = "local P = cairn.part('P')\nlocal function bad() local n; return n.x end\n";
    const std::string spawn = "\nlocal e = cairn.spawn{name = 'e', P = {}, Body = {}} ";
    const std::vector<std::string> games{
        "P.init = bad" + spawn,
        "P.update = bad" + spawn,
        "P.late_update = bad" + spawn,
        "P.frame_update = bad" + spawn,
        "P.shutdown = bad" + spawn + "e:destroy()",
        "P.on_hit = bad" + spawn + "e:send('hit')",
        "P.on_collision_enter = bad" + spawn + "cairn.spawn{Body = {}}",
        "P.ring = bad" + spawn + "cairn.after(0, e.P, 'ring')",
        spawn + "cairn.after(0, e.P, bad)",
        spawn + "cairn.start(e.P, function() cairn.wait(0) bad() end)",
    };
    for (const std::string& game : games) {
        EXPECT_TRUE(
            contains(failure_of({{"main.lua", part + game}}),
                     "main.lua:2: entity \"e\": P: attempt to index local 'n' (a nil value)\ntraceback:\n  main.lua:2"))
            << game;
    }
}

TEST(ScriptErrors, OfEveryOtherKindHaveALocation) {
    const std::string long_name = "parts/" + std::string(80, 'x') + ".lua";
    EXPECT_TRUE(
        contains(failure_of({{"main.lua", ""}, {long_name, "\nx = = 1"}}), long_name + ":2: unexpected symbol"));
    EXPECT_TRUE(contains(failure_of({{"main.lua", ""}, {long_name, "\nerror('mine')"}}), long_name + ":2: mine"));
    const std::vector<std::pair<const char*, const char*>> cases{
        {"\ncairn.part('P').update = function(self) return self.entity:rotate(1, 2) end cairn.spawn{P = {}}",
         "main.lua:2: entity #1: rotate(axis): expected a vec3"},
        {"\nlocal P = cairn.part('P') function P.update(dt) dt = dt * 2 end cairn.spawn{P = {}}",
         "arithmetic on 'P' and 'number'"},
        {"\nerror({})", "main.lua:2: error raised with a table"},
        {"\nvec3(1, 2, 3).x = 1", "main.lua:2: a vec3, quat or mat4 cannot be changed"},
        {"\nrequire('main')", "main.lua:2: main.lua is required while it is still being loaded"},
        {"\nrequire('mian')",
         "main.lua:2: require: there is no module 'mian' in the game's folder; did you mean 'main'?"},
        {"\nlocal t = {} t.children = {t} cairn.spawn(t)",
         "main.lua:2: spawn: expected a table that describes an entity"},
        {"\ncairn.spawn{Model = {asset = 'core:bx'}}",
         "main.lua:2: entity #1: Model.asset: there is no model 'core:bx'"},
        {"\x1BLJ\x02", "main.lua:1: this is compiled Lua"},
    };
    for (const auto& [source, message] : cases) {
        EXPECT_TRUE(contains(failure_of({{"main.lua", source}}), message));
    }
    EXPECT_TRUE(contains(failure_of({}), "there is no main.lua"));
}

/// What is logged in the first ticks of a part type with methods of these names.
std::string warnings_of(const std::string& methods) {
    testing::internal::CaptureStderr();
    const std::string source =
        fmt("local P = cairn.part('P')\nfor _, name in ipairs {{ {} }} do P[name] = function() end end", methods);
    EXPECT_EQ(failure_of({{"main.lua", source + " cairn.spawn { P = {} }"}}), "no error");
    return testing::internal::GetCapturedStderr();
}

TEST(ScriptWarnings, NameAMessageThatNoPartTypeHandlesOnceWithTheNearest) {
    testing::internal::CaptureStderr();
    TestGame game(TestGame::Files{{"main.lua", R"(local door = cairn.spawn {}
        cairn.tween(door, { position = vec3.up }, 0.02, { done = "opened" })
        cairn.tween(door, { scale = vec3(2) }, 0.02, { done = "opend" })
        cairn.part("Door").on_opened = function() end
        for _ = 1, 3 do door:send("oppened") end
        cairn.broadcast("on_opened")
        door:send("opened"))"}});
    ok(game.load());
    ok(game.play(5));
    const auto warning = [](std::string_view sender, std::string_view message) {
        return fmt("cairn: warning: {0}: no part type has on_{1} to handle the message '{1}'; did you mean 'opened'?\n",
                   sender, message);
    };
    EXPECT_EQ(testing::internal::GetCapturedStderr(), warning("main.lua:5", "oppened") +
                                                          warning("main.lua:6", "on_opened") +
                                                          warning("`done` of a tween of scale", "opend"));
}

TEST(ScriptWarnings, NameAMisspeltCallbackOnce) {
    EXPECT_EQ(warnings_of("'udpate'"),
              "cairn: warning: main.lua:2: P:udpate is not a callback; did you mean 'update'?\n");
    const std::vector<std::pair<const char*, const char*>> misspellings{
        {"Init", "init"},
        {"lateUpdate", "late_update"},
        {"shut_down", "shutdown"},
        {"onClick", "on_click"},
        {"on_colision_enter", "on_collision_enter"},
    };
    for (const auto& [written, meant] : misspellings) {
        EXPECT_TRUE(contains(warnings_of(fmt("'{}'", written)), fmt("did you mean '{}'?", meant)));
    }
}

TEST(ScriptWarnings, LeaveAGamesOwnNamesAlone) {
    EXPECT_EQ(warnings_of("'unit', 'updates', 'on_charge', 'on_save', 'on_trigger_exit', 'on_load_failed'"), "");
    EXPECT_EQ(warnings_of("'_update', 'update'"), "");
}

// Whether LuaJIT leaves room to read the stack depends on where the last frame ends, so frames of many sizes are tried.
TEST(ScriptErrors, AStackOverflowNamesTheRecursionOrElseItsCallback) {
    const std::string recursion = "main.lua:2: entity \"e\": P: stack overflow\ntraceback:\n  main.lua:2: in f\n";
    const std::string callback = "main.lua:3: entity \"e\": P: stack overflow\ntraceback:\n"
                                 "  main.lua:3: in P:update, or what it called";
    for (const auto jit : {ScriptOptions::Jit::on, ScriptOptions::Jit::off}) {
        std::string locals;
        int traced = 0;
        for (int size = 0; size < 20; ++size, locals += "local a = 1 ") {
            const std::string game = fmt("local P = cairn.part('P')\nlocal function f() {} return 1 + f() end\n"
                                         "function P:update() f() end cairn.spawn{{name = 'e', P = {{}}}}",
                                         locals);
            const std::string text = failure_of({{"main.lua", game}}, jit);
            traced += text.starts_with(recursion) ? 1 : 0;
            EXPECT_TRUE(text.starts_with(recursion) || text == callback) << text;
        }
        EXPECT_GT(traced, 10);
        EXPECT_TRUE(
            failure_of({{"main.lua", "local function f() return 1 + f() end f()"}}, jit).starts_with("main.lua:"));
    }
}

TEST(Loading, RunsPartsThenTheSceneThenMainAndEachModuleOnce) {
    TestGame game({
        {"cairn.json", R"({"start_scene": "game:level"})"},
        {"level.scene.json",
         R"({"name": "level", "B": {"goal": "flag", "path": [[1, 2, 3]]}, "children": [{"name": "flag"}]})"},
        {"parts/a.lua", "\xEF\xBB\xBFprint('a', require('parts.deep.b'))\r\n"},
        {"parts/deep/b.lua", "print('b') local B = cairn.part('B', {goal = cairn.field{type = 'entity'}, "
                             "path = cairn.field{type = 'list', of = 'vec3'}}) "
                             "function B:init() print(self.goal, self.path[1]) end return 5"},
        {"lib/init.lua", "return ..."},
        {"main.lua", "print(cairn.find('level').B, require('lib'))"},
    });
    ok(game.load());
    EXPECT_EQ(game.output, "b\na\t5\nentity \"flag\"\tvec3(1, 2, 3)\nB of entity \"level\"\tlib\n");
}

TEST(Ending, ShutsEachPartDownOnceAndStartsNoMore) {
    TestGame game({{"main.lua", R"(
        local P = cairn.part("P")
        function P:init() print("init", self.entity.name) end
        function P:on_farewell() print("heard", self.entity.name) end
        function P:shutdown() print("shutdown", self.entity.name) cairn.find("a"):send("farewell") cairn.spawn { P = {} } end
        cairn.spawn { name = "a", P = {} }
        cairn.spawn { name = "b", P = {} })"}});
    ok(game.load());
    ok(shut_down_world(game.world));
    EXPECT_EQ(game.output, "init\ta\ninit\tb\nshutdown\tb\nheard\ta\nshutdown\ta\n");
    EXPECT_EQ(game.world.entities.count(), 0);
}

TEST(Ending, AShutdownThatNeverEndsIsAnError) {
    EXPECT_TRUE(contains(
        failure_of(
            {{"main.lua", "local function go() cairn.spawn{P = {}}:destroy() end cairn.part('P').shutdown = go go()"}}),
        "does one spawn and destroy another of itself?"));
}

/// A part in C++ that makes Lua parts by name.
struct Nest {
    int eggs = 0;

    static const Record& schema() {
        static const Record record{"Nest", "", {field<&Nest::eggs>("eggs", "", {.range = Range{0, 9}})}};
        return record;
    }
    static Result<Entity> hatch(const Self& self, double size) {
        --part_of<Nest>(self).eggs;
        return spawn(self.world, Map{{"Chick", Map{{"size", size}}}});
    }
    static std::vector<Function> methods() {
        return {function<hatch>("hatch", {"size"}, Effect::runs_parts, ""),
                function<hatch>("misdeclared", {"size"}, Effect::writes, "")};
    }
};

TEST(NativeParts, AndLuaPartsReachEachOtherByName) {
    TestGame game({{"main.lua", R"(
        local Chick = cairn.part("Chick", { size = 0, song = "peep" })
        function Chick:on_feed(amount) self.size, self.song = self.size + amount, "burp" end
        local nest = cairn.spawn({ Nest = { eggs = 3 } }).Nest
        nest:hatch(2).name = "chick"
        print(nest.eggs, pcall(nest.misdeclared, nest, 1)))"}});
    ok(register_part<Nest>(game.world));
    ok(game.load());
    EXPECT_TRUE(game.output.starts_with("2\tfalse\t"));
    EXPECT_TRUE(contains(game.output, "not declared `runs_parts`"));

    const Entity chick = game.world.entities.find("chick");
    ok(send(game.world, chick, "on_feed", List{5}));
    PartStore& chicks = *ok(game.world.parts.find("Chick"));
    EXPECT_EQ(ok(chicks.get(chicks.slot_of(chick), ok(chicks.schema().find("size")))).as<double>(), 7);
    EXPECT_EQ(ok(chicks.get(chicks.slot_of(chick), ok(chicks.schema().find("song")))).as<std::string>(), "burp");
}

constexpr const char* busy_game = R"(
    local Bug = cairn.part("Bug", { heat = 0.5, seen = {}, friend = cairn.field { type = "entity" } })
    function Bug:update(dt)
        local x = self.heat
        self.heat = (math.sin(x * 7) ^ 2 + math.exp(-x) + math.log(1 + x) + x ^ 1.3 + math.atan2(x, 2) + math.tan(x)) % 1
        self.seen["k" .. math.random(12)] = math.random() < 0.7 and self.heat or nil
        for _, heat in pairs(self.seen) do self.heat = (self.heat * 3 + heat) % 1 end
        self.entity.Body:apply_force(quat.euler(x, self.heat * 6) * vec3.forward * 20)
        self.friend = cairn.find_near(self.entity.position, 3, { ignore = self.entity })[1]
    end
    function Bug:on_collision_enter(other, contact)
        if other.alive and other.Bug and contact.impulse > 0.1 and math.random() < 0.5 then
            self.entity:destroy()
            other:clone():teleport(vec3(math.random() * 8, 4, math.random() * 8))
        end
    end
    cairn.spawn { position = vec3(0, -1, 0), scale = vec3(99, 1, 99), Body = { motion = "static" } }
    for i = 1, 80 do cairn.spawn { position = vec3(i % 5 * 1.5, i / 3, i % 4 * 1.5), Body = {}, Bug = { heat = i / 80 } } end)";

TEST(Determinism, EveryTickHashesAlikeWithAndWithoutTheJitAndThreads) {
    TestGame compiled({{"main.lua", busy_game}}, ScriptOptions::Jit::on, 4);
    TestGame interpreted({{"main.lua", busy_game}}, ScriptOptions::Jit::off, 1);
    ok(compiled.load());
    ok(interpreted.load());
    for (int step = 0; step < 120; ++step) {
        ok(compiled.play(1));
        ok(interpreted.play(1));
        ASSERT_EQ(ok(state_hash(compiled.world)), ok(state_hash(interpreted.world))) << "tick " << step;
    }
    EXPECT_GT(compiled.world.entities.serial(create_entity(compiled.world)), 90) << "some were cloned";
}

TEST(Determinism, TheHashCoversOnlyPersistentLuaFields) {
    const auto hash_after = [](const std::string& change) {
        TestGame game(
            {{"main.lua", "cairn.part('P', {n = 0, t = {}, s = '', x = cairn.field{default = 0, saved = false}}) "
                          "local p = cairn.spawn{P = {}}.P " +
                              change}});
        ok(game.load());
        return ok(state_hash(game.world));
    };
    const std::uint64_t unchanged = hash_after("");
    for (const char* change : {"p.n = 1", "p.s = 'a'", "p.t.a = {1}", "p.t.me = p.t", "math.random()",
                               "cairn.after(1, print)", "cairn.physics.gravity = vec3.zero"}) {
        EXPECT_NE(hash_after(change), unchanged) << change;
    }
    EXPECT_EQ(hash_after("p.x = 1"), unchanged);
}

} // namespace
} // namespace cairn
