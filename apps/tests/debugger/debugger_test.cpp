#include "debug_client.hpp"

namespace cairn {
namespace {

class Debugging : public CommandTest {
protected:
    Debugging() { copy_into_game(test_files / "games/stepped"); }

    static Value when(int line, const std::string& condition) { return Map{{"line", line}, {"condition", condition}}; }

    /// Launches the game, and waits for the line in that tick.
    void run_to(int line, int tick, const std::string& flags = "--headless --ticks 1000") {
        client.break_at("main.lua", {when(line, fmt("cairn.time.tick == {}", tick))});
        client.launch(fmt("{} --stats {}", flags, file("debugged.json")));
        ASSERT_EQ(client.stop(), fmt("breakpoint main.lua:{}", line));
    }

    std::string debugged_hash() const {
        return text_at(ok(parse_json(ok(read_text(output.path() / "debugged.json")), "stats")), "state_hash");
    }

    std::string tick() { return client.evaluate("cairn.time.tick"); }

    DebugClient client{game.path()};
};

TEST_F(Debugging, StopsInCodeThatWasCompiledAndShowsItsValuesAsTrees) {
    EXPECT_EQ(dig(client.capabilities, "supportsStepBack"), true);
    client.break_at("main.lua", {when(11, "amount == 3")});
    client.launch("--headless --ticks 1000");
    ASSERT_EQ(client.stop(), "breakpoint main.lua:11");
    // This loop has run 60,000 times.
    client.break_at("main.lua", {when(21, "index == 150")});
    ASSERT_EQ(client.go("continue"), "breakpoint main.lua:21");
    EXPECT_EQ(client.evaluate("total"), std::to_string(299 * 20100 + 149 * 75));
    EXPECT_EQ(text_at(client.variable("Locals/index"), "value"), "150");
    EXPECT_EQ(text_at(client.variable("Upvalues/total"), "value"), client.evaluate("total"));
    EXPECT_EQ(text_at(client.variable("Locals/self/health"), "value"), "88");
    EXPECT_EQ(text_at(client.variable("Locals/self/bag/sword/damage"), "evaluateName"), "self.bag.sword.damage");
    EXPECT_EQ(text_at(client.variable("Locals/self/entity/Body/velocity/x"), "value"), "0");
    EXPECT_EQ(text_at(client.variable("Entities/[1]/children/[1]/name"), "value"), "\"hat\"");
    const Value waiting = client.variables(client.variable("Waiting coroutines")).at(0);
    EXPECT_EQ(text_at(waiting, "value"), "suspended coroutine at main.lua:33");
    EXPECT_EQ(text_at(client.variables(client.variables(waiting).at(0)).at(1), "value"), "60");
    EXPECT_EQ(client.finish(), 0);
    client.ask("disconnect");
    EXPECT_EQ(client.adapter().wait(), 0);
}

TEST_F(Debugging, StepsInOverAndOutAndOverAWait) {
    run_to(18, 100);
    EXPECT_EQ(client.go("stepIn"), "step main.lua:11");
    EXPECT_EQ(client.go("stepIn"), "step main.lua:6");
    EXPECT_EQ(text_at(client.ask("stackTrace", {{"threadId", 1}}), "stackFrames.2.name"), "Hero:update");
    EXPECT_EQ(client.evaluate("tick", "hover", 3), "100");
    EXPECT_EQ(client.go("next"), "step main.lua:7");
    EXPECT_EQ(client.go("stepOut"), "step main.lua:12");
    EXPECT_EQ(client.go("next"), "step main.lua:20");
    client.break_at("main.lua", {33});
    EXPECT_EQ(client.go("continue"), "breakpoint main.lua:33");
    EXPECT_EQ(client.go("next"), "step main.lua:34");
    EXPECT_EQ(tick(), "150");
    EXPECT_EQ(client.evaluate("before"), "30");
    EXPECT_EQ(client.go("stepBack"), "step main.lua:33");
    EXPECT_EQ(tick(), "100");
}

TEST_F(Debugging, WhatALookChangesIsUndoneAndOneThatNeverEndsIsStopped) {
    game.write("main.lua", R"(local Hero = cairn.part("Hero", { bag = { n = 0 } })
        local calls = 0
        local function count() calls = calls + 1 return calls end
        local function sum(list, ...)
          return #list + select("#", ...)
        end
        function Hero:update() self.bag.n = self.bag.n + sum({ 7 }, 1, nil, "three") + count() end
        cairn.spawn { name = "hero", Hero = {} })");
    client.break_at("main.lua", {when(5, "cairn.find('hero').Hero.bag.n = 5")});
    client.launch(fmt("--headless --ticks 300 --stats {}", file("debugged.json")));
    ASSERT_EQ(client.stop(), "breakpoint main.lua:5");
    EXPECT_TRUE(contains(client.output["console"], "this is not an expression"));
    client.break_at("main.lua", {when(5, "count() == 200 and table.insert(list, 1) == nil")});
    ASSERT_EQ(client.go("continue"), "breakpoint main.lua:5");
    EXPECT_EQ(tick(), "200");
    EXPECT_EQ(client.evaluate("select('#', ...), ..."), R"(3, 1, nil, "three")");
    EXPECT_EQ(text_at(client.variable("Locals/select(3, ...)"), "value"), R"("three")");
    for (const char* look : {"rawset(self.bag, 'n', 5)", "(function() self.bag.n, calls = 1, 1 end)()", "count()"}) {
        EXPECT_FALSE(client.evaluate(look, "watch", 2).contains("attempt")) << look;
    }
    EXPECT_TRUE(contains(client.evaluate("(function() while true do list[1] = nil end end)()"), "after 3 seconds"));
    EXPECT_EQ(client.evaluate("#list, calls"), "1, 199");
    EXPECT_EQ(client.finish(), 0);
    EXPECT_EQ(debugged_hash(), hash_of("--ticks 300"));
}

TEST_F(Debugging, ALookLeavesStreamsTheSessionAndFilesAlone) {
    game.write("main.lua", R"(local loot = cairn.random("loot")
        cairn.store("best", 900)
        cairn.every(0, function()
          cairn.spawn { position = vec3(loot:next(100), cairn.session.height or 0, 0) }
        end))");
    run_to(4, 3, "--headless --ticks 9");
    EXPECT_EQ(client.evaluate("loot:pick { 1, 2 }, loot:next()"), client.evaluate("loot:pick { 1, 2 }, loot:next()"));
    client.evaluate("rawset(cairn.session, 'height', 5)");
    for (const char* effect : {"cairn.store('best', 0)", "cairn.save('a')", "cairn.quit(7)"}) {
        EXPECT_TRUE(contains(client.evaluate(effect), "only the debugger's console"));
    }
    EXPECT_EQ(client.evaluate("cairn.stored('best')"), "900");
    EXPECT_EQ(client.finish(), 0);
    EXPECT_EQ(debugged_hash(), hash_of("--ticks 9"));
}

TEST_F(Debugging, StepsBackInOneOfSeveralCoroutinesThatPlayStarted) {
    game.write("main.lua", R"(local function quest(number)
          local step = 1
          cairn.wait_ticks(5)
          step = step + 1
          step = step + 1
        end
        cairn.after(0, function() for number = 1, 3 do cairn.start(quest, number) end end))");
    client.break_at("main.lua", {when(5, "number == 2")});
    client.launch("--headless --ticks 20");
    ASSERT_EQ(client.stop(), "breakpoint main.lua:5");
    for (const int line : {4, 3, 2}) {
        ASSERT_EQ(client.go("stepBack"), fmt("step main.lua:{}", line));
    }
    EXPECT_EQ(client.evaluate("number, cairn.time.tick"), "2, 1");
}

TEST_F(Debugging, ThePastOfAGameThatLoadsOnceIsAsItWas) {
    game.write("main.lua", R"(local Hero = cairn.part("Hero", { gold = 0 })
        function Hero:update()
          if cairn.time.tick == 3 then cairn.save("a") end
          if cairn.time.tick == 6 and not cairn.session.has_loaded then
            cairn.session.has_loaded = true
            cairn.load("a")
          elseif cairn.time.tick == 8 and not cairn.session.is_paid then
            cairn.session.is_paid, self.gold = true, self.gold + 100
          end
          local gold = self.gold
        end
        function Hero:on_load()
          self.gold = self.gold + 7
        end
        cairn.spawn { Hero = {} })");
    run_to(10, 10, "--headless --ticks 20");
    client.break_at("main.lua", {});
    EXPECT_EQ(client.go("stepBack"), "step main.lua:7");
    EXPECT_EQ(client.evaluate("self.gold"), "107");
    EXPECT_EQ(client.go("lastWrite", {{"expression", "self.gold"}}), "data breakpoint main.lua:8");
    EXPECT_EQ(client.go("lastWrite", {{"expression", "self.gold"}}), "data breakpoint main.lua:13");
    EXPECT_EQ(client.finish(), 0);
    EXPECT_EQ(debugged_hash(), hash_of("--ticks 20"));
}

TEST_F(Debugging, AReplaySaysThatItsRunWasChanged) {
    run_to(18, 100, fmt("--headless --ticks 200 --record {}", file("changed.replay")));
    client.evaluate("self.health = 1", "repl");
    EXPECT_EQ(client.finish(), 0);
    EXPECT_TRUE(contains(run(fmt("--replay {}", file("changed.replay"))).text, "was changed in the debugger"));
}

TEST_F(Debugging, AMistakeAtAnErrorIsNamed) {
    game.write("main.lua", "local Hero = cairn.part('Hero')\nfunction Hero:update() error('boom') end\n"
                           "cairn.spawn { Hero = {} }");
    client.launch("--headless --ticks 5");
    ASSERT_EQ(client.stop(), "exception main.lua:2");
    EXPECT_TRUE(contains(client.evaluate(":who self.nope", "repl"), "no field or method 'nope'"));
}

TEST_F(Debugging, TheClientHearsThatTheWatchdogHasEndedTheGame) {
    game.write("cairn.json", R"({"script_timeout": 0.3})");
    game.write("main.lua", "while true do end");
    client.launch("--headless");
    EXPECT_EQ(dig(client.await("exited"), "exitCode"), 1);
    EXPECT_TRUE(contains(client.output["console"], "--jit off"));
}

TEST_F(Debugging, BreakpointsMoveToCodeAndLogPointsDoNotStop) {
    const Value placed =
        client.break_at("main.lua", {Map{{"line", 11}, {"logMessage", "{amount} of {self.health} {no.pe}"}}, 4, 99});
    EXPECT_EQ(dig(placed, "1.line"), 5);
    EXPECT_EQ(dig(placed, "2.verified"), false);
    client.launch("--headless --ticks 200");
    EXPECT_EQ(client.stop(), "breakpoint main.lua:5");
    client.break_at("main.lua", {Map{{"line", 11}, {"logMessage", "{amount} of {self.health} {no.pe}"}}});
    client.ask("continue");
    client.await("exited");
    EXPECT_TRUE(contains(client.output["console"], "1 of 100 <attempt to index"));
    EXPECT_TRUE(contains(client.output["console"], "\n2 of 98 "));
}

TEST_F(Debugging, StepsBackByLineAcrossTicksAndLeavesTheRunAsItWas) {
    run_to(20, 300);
    EXPECT_EQ(client.evaluate("self.health"), "88");
    EXPECT_EQ(client.go("stepBack"), "step main.lua:18");
    EXPECT_EQ(client.evaluate("self.health"), "94");
    for (const int line : {17, 16, 15, 26, 23}) {
        EXPECT_EQ(client.go("stepBack"), fmt("step main.lua:{}", line));
    }
    EXPECT_EQ(tick(), "299");
    client.break_at("main.lua", {11, when(34, "before == 10")});
    EXPECT_EQ(client.go("reverseContinue"), "breakpoint main.lua:11");
    EXPECT_EQ(tick(), "200");
    EXPECT_EQ(client.go("reverseContinue"), "breakpoint main.lua:11");
    EXPECT_EQ(client.evaluate("total"), std::to_string(99 * 20100));
    EXPECT_EQ(client.go("reverseContinue"), "breakpoint main.lua:34");
    EXPECT_EQ(tick(), "50");
    EXPECT_EQ(client.go("reverseContinue"), "entry after tick 0");
    EXPECT_EQ(client.go("continue"), "breakpoint main.lua:34");
    EXPECT_NE(client.evaluate("math.random(5)", "repl"), "");
    EXPECT_TRUE(contains(client.evaluate("cairn.find('hero'):destroy()"), "local"));
    EXPECT_EQ(client.finish(), 0);
    EXPECT_EQ(debugged_hash(), hash_of("--ticks 1000"));
    EXPECT_EQ(client.output["stdout"], run("--ticks 1000").text);
}

TEST_F(Debugging, GoesToWhereAFieldWasLastChanged) {
    run_to(23, 950);
    const Value self = client.variable("Locals/self");
    EXPECT_EQ(client.go("lastWrite", {{"variablesReference", dig(self, "variablesReference")}, {"name", "health"}}),
              "data breakpoint main.lua:11");
    EXPECT_EQ(tick(), "900");
    client.evaluate(":who cairn.find('hero').Hero.bag.sword.damage", "repl");
    EXPECT_EQ(client.stop(), "data breakpoint main.lua:24");
    EXPECT_EQ(tick(), "42");
    EXPECT_EQ(client.go("lastWrite", {{"expression", "total"}}), "data breakpoint main.lua:21");
    EXPECT_EQ(client.evaluate("index"), "200");
    EXPECT_EQ(client.go("lastWrite", {{"expression", "self.entity.position.y"}}), "data breakpoint after tick 41");
    EXPECT_TRUE(contains(client.output["console"], "the engine did"));
}

TEST_F(Debugging, GoesBackInARecordingWhichCannotBeChanged) {
    const std::string hash = hash_of("--ticks 600 --random-input --record " + file("run.replay"));
    run_to(16, 600, "--headless --replay " + file("run.replay"));
    EXPECT_TRUE(contains(client.evaluate("self.health = 1", "repl"), "a replay cannot be edited"));
    client.break_at("main.lua", {24});
    EXPECT_EQ(client.go("reverseContinue"), "breakpoint main.lua:24");
    EXPECT_EQ(client.finish(), 0) << client.output["stderr"];
    EXPECT_EQ(debugged_hash(), hash);
}

TEST_F(Debugging, AValueThatIsSetIsPartOfThePastAndReplacesTheFuture) {
    run_to(11, 200, "--headless --ticks 250");
    EXPECT_EQ(client.go("stepBack"), "step main.lua:18");
    client.break_at("main.lua", {11});
    EXPECT_EQ(client.go("reverseContinue"), "breakpoint main.lua:11");
    const Value locals = dig(client.variable("Locals"), "variablesReference");
    EXPECT_EQ(
        dig(client.ask("setVariable", {{"variablesReference", locals}, {"name", "amount"}, {"value", "10"}}), "value"),
        "10");
    EXPECT_TRUE(contains(client.evaluate("self.health = 'x'", "repl"), "expected a number"));
    EXPECT_EQ(client.go("next"), "step main.lua:12");
    EXPECT_EQ(client.go("next"), "step main.lua:20");
    EXPECT_EQ(client.go("continue"), "breakpoint main.lua:11");
    EXPECT_EQ(client.evaluate("self.health"), "80");
    client.break_at("main.lua", {12});
    EXPECT_EQ(client.go("reverseContinue"), "breakpoint main.lua:12");
    EXPECT_EQ(client.evaluate("self.health, amount"), "80, 10");
    EXPECT_EQ(client.finish(), 0);
    EXPECT_EQ(std::ranges::count(client.output["stdout"], '\n'), 4 + 3);
}

TEST_F(Debugging, StopsAtAnErrorThatIsNotCaughtAndGoesBackFromIt) {
    game.write("main.lua", R"(local Bomb = cairn.part("Bomb", { fuse = 30 })
        function Bomb:update()
          pcall(cairn.spawn, { Dud = {} })
          self.fuse = self.fuse - 1
          cairn.spawn({ Body = {} }):destroy()
        end
        cairn.part("Dud").init = function() error("caught") end
        local bomb = cairn.spawn { Bomb = {} }
        cairn.start(function()
          local target = {}
          cairn.wait_ticks(30)
          target = target.next
          print(target.name)
        end))");
    client.launch("--headless --ticks 100");
    EXPECT_EQ(client.stop(), "exception main.lua:13");
    EXPECT_TRUE(contains(text_at(client.ask("exceptionInfo", {{"threadId", 1}}), "description"), "local 'target'"));
    EXPECT_EQ(text_at(client.variable("Locals/target"), "value"), "nil");
    EXPECT_EQ(client.go("stepBack"), "step main.lua:13");
    EXPECT_EQ(client.go("stepBack"), "step main.lua:12");
    EXPECT_EQ(client.evaluate("target"), "{}");
    EXPECT_EQ(client.go("continue"), "exception main.lua:13");
    EXPECT_EQ(client.finish(), 1);
    EXPECT_TRUE(contains(client.output["stderr"], "main.lua:13"));
}

TEST_F(Debugging, ALongStopDoesNotWakeTheWatchdogAndAnEndlessLoopCanBePaused) {
    game.write("cairn.json", R"({"script_timeout": 0.3})");
    game.write("main.lua", "local count = 0\nwhile true do count = count + 1 end");
    client.launch("--headless --jit off", {{"stopOnEntry", true}});
    EXPECT_EQ(client.stop(), "entry main.lua:1");
    EXPECT_TRUE(contains(text_at(client.request("stepBack", {{"threadId", 1}}), "message"), "nothing to go back to"));
    std::this_thread::sleep_for(std::chrono::seconds(1));
    client.ask("continue");
    EXPECT_EQ(client.go("pause"), "pause main.lua:2");
    EXPECT_GT(std::stod(client.evaluate("count")), 1000);
}

TEST_F(Debugging, AttachesToARunAndLeavesItRunning) {
    EXPECT_TRUE(
        contains(text_at(client.request("attach", {{"program", game.path().string()}}), "message"), "no `cairn run`"));
    Process running(fmt("{} {}", tool, run_line("")));
    ASSERT_TRUE(running.prints("round"));
    client.break_at("main.lua", {11});
    client.ask("attach", {{"program", game.path().string()}});
    client.ask("configurationDone");
    EXPECT_EQ(client.stop(), "breakpoint main.lua:11");
    EXPECT_EQ(client.go("continue"), "breakpoint main.lua:11");
    const int later = std::stoi(tick());
    EXPECT_EQ(client.go("reverseContinue"), "breakpoint main.lua:11");
    EXPECT_EQ(std::stoi(tick()), later - 100);
    client.ask("disconnect");
    EXPECT_EQ(client.adapter().wait(), 0);
    EXPECT_TRUE(running.prints(fmt("round\t{}\t", later / 5 + 1000)));
}

TEST_F(Debugging, APackedGameHasNoDebugger) {
    ASSERT_EQ(call(fmt("pack {} -o {}", shell_quote(game_path), file("out"))).code, 0);
    const Map packed{{"program", (output.path() / "out").string()}};
    EXPECT_TRUE(contains(text_at(client.request("launch", packed), "message"), "is a packed game"));
    Process running(fmt("{} run {} --headless --saves {}", tool, file("out"), file("saves")));
    ASSERT_TRUE(running.prints("round"));
    EXPECT_EQ(dig(client.request("attach", packed), "success"), false);
    EXPECT_FALSE(ok(read_file(output.path() / "out/play")).contains("supportsStepBack"));
}

TEST_F(Debugging, WrongRequestsAreRefusedAndAClientThatLeavesEndsItsGame) {
    const Map wrong{{"program", game.path().string()}, {"args", List{"--ticks", "soon"}}};
    EXPECT_TRUE(contains(text_at(client.request("launch", wrong), "message"), "--ticks"));
    EXPECT_EQ(text_at(client.request("next"), "message"), "notStopped");
    EXPECT_TRUE(contains(text_at(client.request("dance"), "message"), "not supported"));
    run_to(16, 3, "--headless");
    EXPECT_TRUE(contains(client.evaluate("1 +"), "not an expression"));
    EXPECT_EQ(dig(client.request("variables", {{"variablesReference", 999}}), "success"), false);
    client.write("Content-Length: lots\r\n\r\n");
    EXPECT_EQ(client.adapter().wait(), 0);
    EXPECT_TRUE(contains(client.adapter().log(), "Content-Length"));
}

TEST_F(Debugging, ANewGamesAdapterServesAClientThatOthersWrote) {
    if (Process("/usr/bin/python3 -c 'import debugpy'").wait() != 0) {
        EXPECT_EQ(std::getenv("CAIRN_CI"), nullptr);
        GTEST_SKIP() << "needs Debian's python3-debugpy";
    }
    ASSERT_EQ(call("new " + file("new")).code, 0);
    const std::filesystem::path extension = output.path() / "new/.vscode/extensions/cairn-debug";
    const Value manifest = ok(parse_json(ok(read_text(extension / "package.json")), "package.json"));
    Process outside(
        fmt("PATH={}:/usr/bin:/bin python3 {} {} {}", shell_quote(std::filesystem::path(CAIRN_TOOL).parent_path()),
            shell_quote(test_files / "debugger/outside_client.py"),
            shell_quote(extension / text_at(manifest, "contributes.debuggers.0.program")), shell_quote(game_path)));
    EXPECT_EQ(outside.wait(), 0) << outside.log();
    EXPECT_EQ(outside.out(), "Hero:hurt 12 98\nHero:hurt 12 94\nHero:hurt 11 98\nHero:hurt 12 98\nexit 0\n");
}

class DebuggedExample : public Debugging, public testing::WithParamInterface<std::pair<const char*, const char*>> {};

TEST_P(DebuggedExample, EndsAsIfNoOneHadLookedOrGoneBack) {
    std::filesystem::remove(game.path() / "main.lua");
    game_path = GetParam().first;
    const std::string flags = "--ticks 300 --random-input";
    const std::string hash = hash_of(flags);
    std::filesystem::remove_all(output.path() / "saves");
    DebugClient own(game_path);
    const std::string script = GetParam().second;
    const std::string source = ok(read_text(game_path / script));
    const int line = static_cast<int>(std::ranges::count(source.substr(0, source.find(":update(")), '\n')) + 2;
    own.break_at(script, {when(line, "cairn.time.tick % 70 == 0")});
    own.launch(fmt("--headless {} --stats {}", flags, file("debugged.json")));
    own.stop();
    for (const char* command : {"continue", "next", "stepIn", "stepBack", "continue", "continue", "reverseContinue",
                                "stepBack", "stepOut", "reverseContinue", "continue", "continue"}) {
        own.go(command);
        const List entities = own.variables(own.variable("Entities"));
        for (const Value& part : own.variables(entities.back())) {
            std::ignore = dig(part, "variablesReference") == 0 ? List() : own.variables(part);
        }
    }
    EXPECT_EQ(own.finish(script), 0) << own.output["stderr"];
    EXPECT_FALSE(own.output["console"].contains("ran otherwise"));
    EXPECT_EQ(debugged_hash(), hash);
}

INSTANTIATE_TEST_SUITE_P(Examples, DebuggedExample,
                         testing::Values(std::pair(CAIRN_ROOT "/examples/interface", "parts/hero.lua"),
                                         std::pair(CAIRN_ROOT "/examples/arena", "parts/ball.lua"),
                                         std::pair(CAIRN_ROOT "/examples/physics", "parts/playground.lua"),
                                         std::pair(CAIRN_ROOT "/examples/crowd", "parts/commander.lua"),
                                         std::pair(CAIRN_ROOT "/examples/island", "parts/game.lua")),
                         [](const auto& each) { return std::filesystem::path(each.param.first).filename().string(); });

} // namespace
} // namespace cairn
