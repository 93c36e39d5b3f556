// What a rollback does to the things of one machine, and what a bad link does to input.
#include "online_fixture.hpp"

namespace cairn {
namespace {

class WrongGuesses : public OnlineTest {
protected:
    WrongGuesses() { std::filesystem::remove_all(game_path / "parts"); }

    /// `body` is that of one test of the game.
    void expect_to_pass(const std::string& main, const std::string& body) const {
        game.write("main.lua", main);
        game.write("tests/online_test.lua", fmt("test('it', function() {} end)", body));
        const CommandResult result = call("test " + shell_quote(game_path));
        EXPECT_EQ(result.code, 0) << result.text;
    }
};

TEST_F(WrongGuesses, LocalThingsKeepHoldOfAUnitWhoseHandleGoesToAnother) {
    expect_to_pass(R"(
        local Game, Hud = cairn.part("Game"), cairn.part("Hud", { seen = {}, mine = {}, last = cairn.field { type = "entity" } })
        cairn.part("Unit", { owner = 0, health = 0 })
        cairn.part("Bar", { owner = 0 })
        function Game:update()
          for player = 1, 2 do
            if cairn.input.player(player).pressed("w") then
              local unit = { owner = player, health = math.random(50, 100) }
              cairn.spawn { position = vec3(math.random(), 0, 0), Unit = unit, Camera = {} }
            end
          end
        end
        function Hud:update()
          for _, unit in ipairs(cairn.find_all("Unit")) do
            if not self.seen[unit] then
              self.seen[unit] = true
              cairn.spawn { parent = unit, Bar = { owner = unit.Unit.owner }, Text = {}, WorldAnchor = { camera = unit } }
              if unit.Unit.owner == cairn.net.local_player then
                table.insert(self.mine, unit)
                self.last, cairn.session.chosen = unit, { unit }
              end
            end
          end
        end
        function report()
          local hud, me, right = cairn.find("hud").Hud, cairn.net.local_player, 0
          for _, bar in ipairs(cairn.find_all("Bar")) do
            right = right + (bar.Bar.owner == bar.parent.Unit.owner and bar.WorldAnchor.camera == bar.parent and 1 or 0)
          end
          for _, unit in ipairs(hud.mine) do
            assert(unit.Unit.owner == me)
          end
          return #cairn.find_all("Bar"), right, #hud.mine, hud.last == hud.mine[10], cairn.session.chosen[1] == hud.last
        end
        cairn.spawn { Game = {} }
        cairn.spawn { name = "hud", local_only = true, Hud = {} })",
                   R"(
        test.go_online { lag = 200, jitter = 20 }
        test.step(60)
        for round = 1, 10 do
          test.press("w", { player = 1 + round % 2 })
          test.press("w", { player = 2 - round % 2 })
          test.step(round)
        end
        test.step(60)
        for machine = 1, 2 do
          test.equal(test.on(machine, 'report()'), "20\t20\t10\ttrue\ttrue")
        end)");
}

/// Player 2 sets it off by holding W for 34 ticks. The host guesses that a hold of 30 goes on.
constexpr const char* alarm = R"(
    local Game, Banner = cairn.part("Game", { held = 0 }), cairn.part("Banner", { score = 0, own = 0, rings = 0 })
    local banner = cairn.spawn { local_only = true, visible = false, Text = { text = "playing" }, Banner = {} }
    local fade = cairn.spawn { local_only = true, Panel = { opacity = 0 } }
    function Banner:update() self.own = self.own + 1 end
    local function ring() banner.Banner.rings = banner.Banner.rings + 1 end
    function Game:update()
      self.held = cairn.input.player(2).down("w") and self.held + 1 or 0
      if self.held == 34 then
        banner.Text.text, banner.Banner.score, banner.visible, banner.position = "over", 5, true, vec3(1, 0, 0)
        cairn.tween(fade.Panel, { opacity = 1 }, 0.2)
        cairn.after(0.05, banner, ring)
        cairn.start(banner, ring)
      end
    end
    function report()
      local part = banner.Banner
      return banner.Text.text, part.score, banner.visible, banner.position.x, fade.Panel.opacity, part.rings, part.own > 150
    end
    cairn.spawn { Game = {} })";

std::string hold_for(int ticks, const char* expected) {
    return fmt(R"(
        test.go_online {{ lag = 300 }}
        test.step(60)
        test.hold("w", {{ player = 2 }})
        for tick = 1, {} do
          local change = tick % 2 == 0 and test.hold or test.release
          change("a", {{ player = 2 }})
          test.step()
        end
        test.release("w", {{ player = 2 }})
        test.step(100)
        for machine = 1, 2 do
          test.equal(test.on(machine, 'report()'), "{}")
        end)",
               ticks, expected);
}

TEST_F(WrongGuesses, LeaveNoWriteTweenOrTimerOnALocalEntity) {
    expect_to_pass(alarm, hold_for(30, R"(playing\t0\tfalse\t0\t0\t0\ttrue)"));
}

TEST_F(WrongGuesses, BesideARightOneLeaveItsWritesAndStartItsTimersOnce) {
    expect_to_pass(alarm, hold_for(50, R"(over\t5\ttrue\t1\t1\t2\ttrue)"));
}

using BadLinks = WrongGuesses;

constexpr const char* counter = R"(
    local Game, Sender = cairn.part("Game"), cairn.part("Sender", { left = 0 })
    presses, sum = 0, 0
    function Game:update() presses = presses + (cairn.input.player(2).pressed("w") and 1 or 0) end
    function Game:on_net_message(_, number) sum = sum + number end
    function Sender:update()
      if self.left > 0 and cairn.time.tick % 3 == 0 and cairn.net.send(self.left) then self.left = self.left - 1 end
    end
    cairn.spawn { Game = {} }
    cairn.spawn { name = "sender", local_only = true, Sender = {} })";

TEST_F(BadLinks, LoseNoTapAndNoMessage) {
    for (const char* link : {"lag = 300, jitter = 100, loss = 20", "lag = 1000"}) {
        expect_to_pass(counter, fmt(R"(
            test.go_online {{ {} }}
            test.step(200)
            test.on(2, "cairn.find('sender').Sender.left = 100")
            for _ = 1, 40 do
              test.press("w", {{ player = 2 }})
              test.step(13)
            end
            test.step(400)
            test.equal({{ presses, sum }}, {{ 40, 5050 }}))",
                                    link));
    }
}

TEST_F(BadLinks, CarryTheMessagesThatAGuestSendsAsItLeaves) {
    expect_to_pass(counter, R"(
        test.go_online { lag = 100 }
        test.step(30)
        test.on(2, 'cairn.net.send(3) cairn.net.send(4) cairn.net.leave()')
        test.step(60)
        test.equal(sum, 7)
        test.equal(test.on(2, "cairn.net.status().state"), "offline"))");
}

TEST_F(WrongGuesses, AreNotInARecordingWhichHasWhatLocalPartsReadOfTheStore) {
    game.write("main.lua", R"(
        local Hud, Game = cairn.part("Hud"), cairn.part("Game")
        function Hud:update()
          if cairn.time.tick == 10 then cairn.store("name", "Ann") end
          if cairn.time.tick == 20 then print("Hi " .. cairn.stored("name")) end
        end
        function Game:shutdown() cairn.store("best", 1) cairn.save("last") end
        cairn.spawn { Game = {} }
        cairn.spawn { local_only = true, Hud = {} })");
    const auto first = host("--players 1 --ticks 30 --record " + file("host.replay"));
    finished(*first, "host");
    EXPECT_FALSE(contains(first->log(), "warning"));
    const CommandResult replayed = run("--replay " + file("host.replay"));
    EXPECT_EQ(replayed.code, 0);
    EXPECT_TRUE(contains(replayed.text, first->out())) << replayed.text;
}

} // namespace
} // namespace cairn
