// Measures the garbage that ticks leave for Lua's collector.
#include "test_game.hpp"

#include <cairn/script/testing.hpp>

namespace cairn {
namespace {

/// The bytes of garbage from one tick of 1,000 parts with this update, once it is compiled.
std::size_t garbage_of(const std::string& update) {
    TestGame game({{"main.lua", fmt(R"(
        local Mover = cairn.part("Mover", {{ t = 0, x = 0, kept = cairn.field {{ type = "any" }} }})
        function Mover:update(dt) self.t = self.t + dt {} end
        for _ = 1, 1000 do cairn.spawn {{ Mover = {{}} }} end)",
                                    update)}});
    ok(game.load());
    std::size_t before = 0;
    for (int step = 0; step < 20; ++step) {
        before = reachable_script_bytes(game.world);
        ok(tick(game.world, {}));
    }
    return script_bytes(game.world) - before;
}

TEST(ASteadyTick, MakesNoGarbageFromMovesThatNotifyTheWorld) {
    EXPECT_GE(garbage_of("self.kept = vec3(self.t, 0, 0)"), sizeof(Vec3) * 1000);
    const std::string read = " self.x = self.entity.world_matrix:get(1, 4)";
    EXPECT_LT(garbage_of("self.entity.position = vec3(self.t, 0, 0)" + read), sizeof(Vec3) * 100);
    EXPECT_LT(garbage_of("self.entity:translate(vec3.up * dt)" + read), sizeof(Vec3) * 100);
    EXPECT_LT(garbage_of("self.entity:rotate(vec3.up, dt)" + read), sizeof(Vec3) * 100);
}

} // namespace
} // namespace cairn
