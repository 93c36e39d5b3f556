// Ragdolls among the other systems, through saves and rollbacks.
#include "state_fixture.hpp"

namespace cairn {
namespace {

class Ragdolls : public StateTest {
protected:
    Ragdolls() {
        std::filesystem::copy(examples / "animation/hiker.glb", game.path());
        game.write("parts/stage.lua", R"(
            FLOOR = { position = vec3(0, -1, 0), scale = vec3(90, 2, 90), Body = { motion = "static" } }
            function hiker(parts)
              parts.Model, parts.Animator = { asset = "game:hiker" }, { clip = "Walk" }
              parts.Ragdoll = parts.Ragdoll or { active = true }
              return cairn.spawn(parts)
            end)");
    }
};

TEST_F(Ragdolls, ThatAreFlungAtEachOtherAndTeleportedRollBackExactly) {
    game.write("main.lua", R"(
        cairn.spawn(FLOOR)
        for y = 1, 2 do cairn.spawn { position = vec3(4, y, 0), scale = vec3(1, 3, 20), Body = { motion = "static" } } end
        local all = {}
        for index = 1, 10 do all[index] = hiker { position = vec3(index % 3, 0, index), Ragdoll = {} } end
        cairn.every(0.05, function()
          local one = all[math.random(#all)]
          one.Ragdoll.active, one.Ragdoll.balance = true, math.random(0, 1)
          one.Ragdoll.limbs[1].Body:apply_impulse(vec3(400, 200, math.random(-300, 300)))
          all[math.random(#all)].position = vec3(0, 0, math.random(8))
        end)
        at(200, function() print("done") end))");
    EXPECT_EQ(play("--ticks 200 --sync-test 3"), "done\n");
}

TEST_F(Ragdolls, StandUpWhereTheyWereTeleportedAndKeepTheirLimbsInANewScene) {
    expect_after_save(R"(
        cairn.spawn(FLOOR)
        local player, other = hiker { Character = {} }, hiker { position = vec3(5, 0, 0) }
        at(4, function()
          player:teleport(vec3(20, 0, 0))
          player.Ragdoll.active = false
          cairn.change_scene(FLOOR, { keep = { player, other } })
        end)
        at(8, function() print(player.position.x, #other.Ragdoll.limbs) end))",
                      "20\t13\n");
}

TEST_F(Ragdolls, TellTheirOwnPartsOfWater) {
    expect_after_save(R"(
        local lake = cairn.spawn { position = vec3(0, -5, 0), Water = {} }
        local Lungs = cairn.part("Lungs")
        function Lungs:on_water_enter() print("under") end
        function Lungs:on_water_exit() print("out") end
        hiker { Character = {}, Lungs = {} }
        at(4, function() lake.position = vec3(0, 5, 0) end)
        at(8, function() lake.position = vec3(0, -5, 0) end))",
                      "under\nout\n");
}

TEST_F(Ragdolls, InACaveStayThereWhenTheSeaChangesAfterTheStep) {
    expect_after_save(R"(
        cairn.spawn(FLOOR)
        local trees = { { model = "core:cone", spacing = 9, collider = { radius = 0.3, height = 2 } } }
        local heightmap = cairn.heightmap.new { width = 33, height = 33, cell_size = 1 }
        local hill = cairn.spawn { position = vec3(0, 4, 0), Terrain = { heightmap = heightmap, scatter = trees } }
        local caver = hiker {}
        cairn.part("Tide").late_update = function() hill.Terrain.sea_level = -20 - cairn.time.tick end
        cairn.spawn { Tide = {} }
        at(9, function() print(caver.position.y < 1) end))",
                      "true\n");
}

TEST_F(Ragdolls, LeaveNothingOfAnAgentsRideInACharacterThatIsSwitchedOff) {
    game.write("main.lua", R"(
        cairn.spawn(FLOOR)
        cairn.spawn { NavGrid = { bake = {} } }
        local walker = hiker { Character = {}, Agent = {}, Ragdoll = {} }
        walker.Agent:go_to(vec3(20, 0, 0))
        at(20, function()
          walker.Character.enabled = false
          cairn.spawn { position = walker.position, scale = vec3(4, 4, 4), Body = { motion = "static" } }
        end)
        at(40, function() print("done") end))");
    EXPECT_EQ(play("--ticks 40 --sync-test 8"), "done\n");
}

} // namespace
} // namespace cairn
