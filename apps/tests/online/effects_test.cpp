// Each way that shared code shows an effect must end on every machine as it does offline.
#include "online_fixture.hpp"

namespace cairn {
namespace {

struct Style {
    const char* name;
    /// Defines `fire(player)`, which shared code calls ten times, and `report()`.
    const char* script;
    const char* expected;
};

std::ostream& operator<<(std::ostream& out, const Style& style) {
    return out << style.name;
}

const std::array styles{
    Style{"AddedPart", R"(
        function fire() cairn.spawn { local_only = true }:add_part("Counted") end
        function report() return count() end)",
          "10"},
    Style{"Clone", R"(
        local template = cairn.spawn { local_only = true, tags = { "copy" } }
        function fire() template:clone() end
        function report() return #cairn.find_tagged("copy") end)",
          "11"},
    Style{"Move", R"(
        local marker = cairn.spawn { local_only = true }
        function fire() marker:translate(vec3(1, 0, 0)) end
        function report() return marker.position.x end)",
          "10"},
    Style{"Burst", R"(
        local sparks = cairn.spawn { local_only = true, Particles = { rate = 0, lifetime = 100 } }
        function fire() sparks.Particles:emit(1) end
        function report() return sparks.Particles.count end)",
          "10"},
    Style{"FieldThatLocalCodeClears", R"(
        local Flash = cairn.part("Flash", { is_due = false, count = 0 })
        function Flash:update() self.count, self.is_due = self.count + (self.is_due and 1 or 0), false end
        local flash = cairn.spawn { local_only = true, Flash = {} }
        function fire() flash.Flash.is_due = true end
        function report() return flash.Flash.count end)",
          "10"},
    Style{"PlaceThatWasGuessed", R"(
        function fire() cairn.spawn { local_only = true, position = vec3(walked, 0, 0), Counted = {} } end
        function report() return count() end)",
          "10"},
    Style{"LocalChildOfASharedSpawn", R"(
        function fire(player) cairn.spawn { Unit = { owner = player }, children = { { local_only = true, Counted = {} } } } end
        function report() return count() + #cairn.find_all("Counted") end)",
          "20"},
    Style{"ParentThatIsSetLater", R"(
        function fire(player)
          cairn.spawn { local_only = true, Bar = { owner = player } }:set_parent(cairn.spawn { Unit = { owner = player } })
        end
        function report() return right_bars() end)",
          "10"},
    Style{"ChildOfAnEffectThatHasEnded", R"(
        function fire()
          local burst = cairn.spawn { local_only = true, Particles = { burst = 5, lifetime = 0.05, destroy_at_end = true } }
          cairn.spawn { parent = burst, Counted = {} }
        end
        function report() return count() + #cairn.find_all("Counted") end)",
          "10"},
    Style{"SceneWithItsOwnInterface", R"(
        cairn.part("Hud").init = function() cairn.spawn { tags = { "map" } } end
        function fire() cairn.change_scene({ children = { { local_only = true, Hud = {} } } }, { keep = { game } }) end
        function report() return #cairn.find_tagged("map") + #cairn.find_all("Hud") end)",
          "2"},
    Style{"UnitsHeldAsPartsAndByClosures", R"(
        local Hud = cairn.part("Hud", { seen = {}, parts = {} })
        function fire(player) cairn.spawn { Unit = { owner = player, health = math.random(50, 100) } } end
        function Hud:update()
          for _, unit in ipairs(cairn.find_all("Unit")) do
            local owner = not self.seen[unit] and unit.Unit.owner
            if owner then
              self.seen[unit] = true
              table.insert(self.parts, { unit.Unit, owner })
              cairn.after(0.5, function() cairn.spawn { parent = unit, Bar = { owner = owner } } end)
              cairn.start(function(held) cairn.wait(0.5) cairn.spawn { parent = held, Bar = { owner = owner } } end, unit)
            end
          end
        end
        local hud = cairn.spawn { local_only = true, Hud = {} }
        function report()
          for _, held in ipairs(hud.Hud.parts) do assert(held[1].owner == held[2]) end
          return right_bars() + #hud.Hud.parts
        end)",
          "30"},
};

class Effects : public OnlineTest, public testing::WithParamInterface<Style> {
protected:
    Effects() {
        std::filesystem::remove_all(game_path / "parts");
        game.write("parts/game.lua", R"(
            local Game = cairn.part("Game")
            walked = 0
            function Game:update()
              for player = 1, 2 do
                walked = walked + (cairn.input.player(player).down("a") and 1 or 0)
                if cairn.input.player(player).pressed("w") then fire(player) end
              end
            end
            game = cairn.spawn { Game = {} }
            cairn.part("Unit", { owner = 0, health = 0 })
            cairn.part("Bar", { owner = 0 })
            function count() return cairn.session.inits or 0 end
            cairn.part("Counted").init = function() cairn.session.inits = count() + 1 end
            function right_bars()
              local right = 0
              for _, bar in ipairs(cairn.find_all("Bar")) do
                right = right + (bar.parent.Unit.owner == bar.Bar.owner and 1 or 0)
              end
              return right
            end)");
    }

    /// Both players change a key on every tick, so each tick is rolled back.
    void expect_on_each_machine(const char* script, const char* expected, const char* in_mid_game = "") const {
        game.write("main.lua", script);
        game.write("tests/online_test.lua", fmt(R"(
            test("it", function()
              local machines = 2
              test.go_online {{ lag = 200, jitter = 20, loss = 2 }}
              test.step(40)
              for tick = 1, 400 do
                for player = 1, 2 do
                  local walk, shoot = tick % 2 == 0 and test.hold or test.release, tick % 80 == 20 * player and test.hold or test.release
                  walk("a", {{ player = player }})
                  shoot("w", {{ player = player }})
                end
                test.step()
                if tick == 200 then {} end
              end
              test.step(200)
              for machine = 1, machines do
                test.equal(test.on(machine, 'report()'), "{}")
              end
            end))",
                                                in_mid_game, expected));
        const CommandResult result = call("test " + shell_quote(game_path));
        EXPECT_EQ(result.code, 0) << result.text;
    }
};

TEST_P(Effects, HappenOnceOnEachMachine) {
    expect_on_each_machine(GetParam().script, GetParam().expected);
}

TEST_P(Effects, AreNoErrorInASyncTest) {
    game.write("main.lua", GetParam().script);
    game.write("parts/keys.lua", R"(cairn.every(0.2, function() cairn.input.inject { controls = { w = 1 } } end))");
    const CommandResult result = run("--ticks 100 --sync-test 8");
    EXPECT_EQ(result.code, 0) << result.text;
}

INSTANTIATE_TEST_SUITE_P(Online, Effects, testing::ValuesIn(styles), [](const auto& test) { return test.param.name; });

TEST_F(Effects, ThatEndByATimerOrATweenDoNotStayOnALateGuest) {
    expect_on_each_machine(R"(
        cairn.part("Popup").on_die = function(self) self.entity:destroy() end
        local function popup() return cairn.spawn { local_only = true, Text = {}, Popup = {} } end
        function fire()
          cairn.tween(popup().Text, { opacity = 0 }, 2, { done = "die" })
          cairn.start(popup(), function(self) cairn.wait(1) cairn.wait(1) self:destroy() end)
          cairn.after(2, popup().Popup, "on_die")
        end
        function report() return #cairn.find_all("Popup") end)",
                           "0", "machines = 3 test.go_online { players = 3, lag = 200 }");
}

} // namespace
} // namespace cairn
