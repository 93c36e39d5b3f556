// What belongs to one machine: local entities, the session and the player's options.
#include "state_fixture.hpp"

namespace cairn {
namespace {

using LocalThings = StateTest;

TEST_F(LocalThings, AreNotHashed) {
    EXPECT_EQ(play(R"(
        cairn.spawn { local_only = true, Camera = {} }
        local camera, hud = cairn.spawn { local_only = true, Camera = {} }, cairn.spawn { local_only = true, Text = {} }
        local hash = cairn.state_hash()
        cairn.camera, hud.Text.text, cairn.ui.scale, cairn.session.ping = camera, "ping", 2, 40
        cairn.sound.set_volume("music", 0.3)
        cairn.input.bind("jump", { "k" })
        local child = cairn.spawn { parent = hud }
        print(hash == cairn.state_hash(), child.local_only, cairn.spawn {}.id))",
                   "--ticks 0"),
              "true\ttrue\t1\n");
}

TEST_F(LocalThings, GetATimerOrACoroutineOnceFromATickThatRunsAgain) {
    EXPECT_EQ(play(R"(
        local banner = cairn.spawn { local_only = true }
        at(5, function()
          cairn.after(0.2, banner, function() print("timer") end)
          cairn.start(banner, function() cairn.wait(0.1) print("coroutine") end)
          local popup = cairn.spawn { local_only = true, parent = cairn.spawn {} }
          cairn.after(0.3, popup, function() print("popup") end)
        end))",
                   "--ticks 40 --sync-test 4"),
              "coroutine\ntimer\npopup\n");
}

TEST_F(LocalThings, AndVariablesNeverTakeANewEntityForOneThatARestoreOrALoadUndid) {
    EXPECT_EQ(play(R"(
        local Hud = cairn.part("Hud", { target = cairn.field { type = "entity" } })
        function Hud:update() if cairn.session.step % 3 == 0 then print(self.target) end end
        local hud, Game = cairn.spawn { local_only = true, Hud = {} }.Hud, cairn.part("Game")
        local checkpoint, goblin, enemies = nil, nil, {}
        function Game:update()
          cairn.session.step = (cairn.session.step or 0) + 1
          local step = cairn.session.step
          if step == 1 then
            checkpoint = cairn.snapshot()
            cairn.save("s")
          elseif step == 2 or step == 5 then
            goblin = cairn.spawn { name = "goblin" }
            hud.target, enemies[1], cairn.session.seen = goblin, goblin, goblin
            if step == 2 then cairn.restore(checkpoint) else cairn.load("s") end
          elseif step == 3 then
            cairn.spawn { name = "chest" }
            print(goblin.alive, enemies[1].alive, cairn.session.seen.alive)
          elseif step == 6 then
            cairn.spawn {}
            cairn.spawn {}
            print(cairn.session.seen.alive)
          end
        end
        cairn.spawn { Game = {} })",
                   "--ticks 8"),
              "false\tfalse\tfalse\nnil\nfalse\nnil\n");
}

TEST_F(LocalThings, OutliveALoad) {
    EXPECT_EQ(play(R"(
        local Hud = cairn.part("Hud", { ticks = 0 })
        local hero = cairn.spawn { name = "hero" }
        function Hud:update() self.ticks = self.ticks + 1 end
        function Hud:on_load()
          print(self.ticks, self.entity.parent == hero, cairn.session.loads, cairn.sound.get_volume("music"), cairn.ui.scale, cairn.input.bindings("jump")[1])
          cairn.quit()
        end
        cairn.spawn { local_only = true, parent = hero, Hud = {} }
        at(1, function() cairn.save("s") end)
        at(4, function()
          cairn.session.loads, cairn.ui.scale = 1, 2
          cairn.sound.set_volume("music", 0)
          cairn.input.bind("jump", { "k" })
          cairn.load("s")
        end))",
                   "--ticks 9"),
              "4\ttrue\t1\t0\t2\tk\n");
}

TEST_F(LocalThings, ThatALoadCannotFindAreNamed) {
    play(R"(
        local hud, toast
        at(1, function() hud, toast = cairn.spawn { local_only = true }, cairn.spawn { local_only = true } toast:destroy() end)
        at(2, function() cairn.save("s") end)
        function use() return hud, toast end)",
         "--ticks 2");
    EXPECT_EQ(play("--load s --ticks 1"), "cairn: warning: main.lua:hud is a local entity, which a save does not hold: "
                                          "spawn it as the game starts, or in on_load\n");
}

TEST_F(LocalThings, RunOnceForEachTickHoweverOftenItIsRolledBack) {
    game.write("main.lua", R"(
        local Hud = cairn.part("Hud", { ticks = 0, hits = 0, beats = 0, score = 0 })
        function Hud:init() cairn.every(2 / 60, self, function() self.beats = self.beats + 1 end) end
        function Hud:update() self.ticks = self.ticks + 1 math.random() end
        function Hud:on_hit() self.hits = self.hits + 1 end
        function Hud:shutdown() print(self.ticks, self.hits, self.beats, self.score, #cairn.find_tagged("spark")) end
        local hud, banner = cairn.spawn { local_only = true, Hud = {} }, cairn.spawn { local_only = true, Text = {} }
        cairn.every(1 / 60, function()
          hud:send("hit")
          hud.Hud.score = cairn.time.tick
          cairn.spawn { local_only = true, tags = { "spark" } }.position = vec3(1)
        end)
        at(2, function() banner.Text.text = "go" end)
        at(3, function() banner:destroy() end))");
    EXPECT_EQ(play("--ticks 10"), "10\t10\t5\t10\t10\n");
    EXPECT_EQ(play("--ticks 10 --sync-test 4"), "10\t10\t5\t10\t10\n");
}

TEST_F(LocalThings, CannotBeReadBySharedCodeNorChangeWhatIsShared) {
    const auto error_in = [&](std::string_view local_update, std::string_view shared_update) {
        game.write("main.lua", fmt(R"(
            local hud, hero
            cairn.part("Hud", {{ shown = 0 }}).update = function(self) {} end
            cairn.part("Hero", {{ hp = 1 }}).update = function(self) {} end
            hud, hero = cairn.spawn {{ local_only = true, Hud = {{}}, Text = {{}} }}, cairn.spawn {{ Hero = {{}}, Body = {{}} }})",
                                   local_update, shared_update));
        return run("--ticks 1").text;
    };
    EXPECT_EQ(error_in("self.shown = hero.Hero.hp + hero.position.x", "hud.Text.text = 'a' hud.position = vec3(1)"),
              "");
    for (const char* write : {"hero.Hero.hp = 2", "hero.position = vec3(1)", "hero.Body.mass = 2", "hero:destroy()",
                              "hero:send('hit')", "cairn.time.scale = 2"}) {
        EXPECT_TRUE(contains(error_in(write, ""), "main.lua:3")) << write;
        EXPECT_TRUE(contains(error_in(write, ""), "cannot change what is shared")) << write;
    }
    for (const char* read : {"print(hud.Hud.shown)", "print(hud.position)", "print(hud.Text.text)"}) {
        EXPECT_TRUE(contains(error_in("", read), "main.lua:4")) << read;
        EXPECT_TRUE(contains(error_in("", read), "shared code cannot read a local_only entity")) << read;
    }
}

TEST_F(LocalThings, ThatReachTheGameAreFoundByASyncTest) {
    game.write("main.lua", R"(
        cairn.every(1 / 60, function()
          cairn.session.count = (cairn.session.count or 0) + 1
          cairn.spawn { position = vec3(cairn.session.count) }
        end))");
    const CommandResult result = run("--ticks 5 --sync-test 2");
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(
        contains(result.text, "tick 1 came out differently when it was run again: the state differs in transforms"));
}

} // namespace
} // namespace cairn
