// A save that was reported as written loads, whatever the game has done to its assets.
#include "state_fixture.hpp"

namespace cairn {
namespace {

using WrittenSaves = StateTest;

TEST_F(WrittenSaves, HoldALargeHeightmapThatWasMadeInPlay) {
    expect_after_save(R"(
        at(1, function()
          cairn.spawn { name = "land", Terrain = { heightmap = cairn.heightmap.new { width = 2100, height = 2100 } } }
          cairn.find("land").Terrain:raise(vec3(900, 0, 0), 4, 2)
        end)
        at(5, function() print(math.floor(cairn.find("land").Terrain:height_at(900.5, 0.5) + 0.5)) end))",
                      "2\n");
}

TEST_F(WrittenSaves, AndSnapshotsHoldAMeshThatWasReleased) {
    expect_after_save(R"(
        local shard
        at(1, function()
          local mesh = cairn.mesh.new { positions = { vec3(0, 7, 0), vec3(1, 0, 0), vec3(0, 0, 1) } }
          shard = cairn.spawn { Model = { asset = mesh } }
          cairn.assets.release(mesh)
        end)
        at(5, function() print(cairn.mesh.bounds(shard.Model.asset).max.y) shard:destroy() end))",
                      "7\n");
}

TEST_F(WrittenSaves, HoldTheShapeOfAModelThatHasChangedSince) {
    expect_after_save(R"(
        at(1, function()
          local mesh = cairn.mesh.copy("core:box")
          local shapes = { { type = "hull", model = mesh } }
          cairn.spawn { scale = vec3(4), Body = { motion = "static", shapes = shapes }, Trigger = { shapes = shapes } }
          cairn.mesh.set(mesh, { positions = { vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 0, 1) } })
        end)
        at(5, function() print(("%.3f"):format(cairn.physics.raycast(vec3(0, 9, 0), -vec3.up, 20).point.y)) end))",
                      "2.000\n");
}

TEST_F(WrittenSaves, NeverNameAnAssetOfLocalCode) {
    game.write("main.lua", R"(
        local model, Maker = cairn.spawn { Model = {} }.Model, cairn.part("Maker")
        function Maker:init() cairn.session.material = cairn.material.new {} end
        cairn.spawn { local_only = true, Maker = {} }
        model.material = cairn.session.material)");
    EXPECT_TRUE(contains(run("--ticks 0").text, "main.lua:5"));
    EXPECT_TRUE(contains(run("--ticks 0").text, "a shared part cannot use 'made:local:1'"));
}

TEST_F(WrittenSaves, AsTheGameEndsHoldTheLastTickAndWhatTheSavingPartChanged) {
    game.write("main.lua", R"(
        local Saver, Enemy, enemies = cairn.part("Saver", { exits = 0 }), cairn.part("Enemy"), 0
        function Enemy:init() enemies = enemies + 1 end
        function Enemy:shutdown() enemies = enemies - 1 cairn.spawn { name = "blast" } end
        function Saver:shutdown()
          self.exits = self.exits + 1
          cairn.store("exits", (cairn.stored("exits") or 0) + 1)
          print("saving")
          cairn.save("s")
        end
        function Saver:on_saved(slot) print("saved", slot) end
        function Saver:on_load() print(self.exits, cairn.stored("exits"), enemies, #cairn.find_all("Enemy"), cairn.find("blast")) end
        cairn.spawn { Saver = {} }
        cairn.spawn { Enemy = {} })");
    EXPECT_EQ(play("--ticks 3"), "saving\nsaved\ts\n");
    EXPECT_EQ(play("--ticks 3 --load s"), "1\t1\t1\t1\tnil\nsaving\nsaved\ts\n");
}

TEST_F(WrittenSaves, InTheBackgroundAreThereForTheNextLoadAndAfterAnError) {
    game.write("main.lua", R"(
        at(1, function() cairn.save("s", 1) cairn.save("s", 2) end)
        at(2, function() print(cairn.list_saves()[1].info) cairn.save("s", 3) end)
        at(3, function() error("crash") end))");
    EXPECT_TRUE(run("--ticks 5").text.starts_with("2\n"));
    EXPECT_EQ(play("print(cairn.list_saves()[1].info)", "--ticks 0"), "3\n");
}

} // namespace
} // namespace cairn
