// What a loaded game needs to go on as the unbroken one does, beyond its fields.
#include "state_fixture.hpp"

namespace cairn {
namespace {

using Continuing = StateTest;

TEST_F(Continuing, AnEmitterJumpsToANewParentWhateverTheOldOneDid) {
    const std::string unbroken = play(R"(
        local first, second = cairn.spawn {}, cairn.spawn { position = vec3(-50, 0, 0) }
        local smoke = cairn.spawn { parent = first, Particles = { rate = 600 } }
        at(2, function() first:teleport(vec3(50, 0, 0)) end)
        at(3, function() cairn.save("s") end)
        at(5, function() smoke.parent = second end)
        at(7, function() print(cairn.state_hash()) end))",
                                      "--ticks 8");
    EXPECT_FALSE(unbroken.empty());
    EXPECT_EQ(play("--ticks 5 --load s"), unbroken);
}

TEST_F(Continuing, AFileThatWasPreloadedInPlayIsStillRetained) {
    game.write("crate.scene.json", R"({"version": 1, "name": "crate"})");
    expect_after_save(R"(
        at(2, function() cairn.assets.load("game:crate") end)
        at(5, function() print(cairn.assets.release("game:crate"), cairn.assets.release("game:crate")) end))",
                      "true\tfalse\n");
}

} // namespace
} // namespace cairn
