// Only the tool has the profiler, whose messages are those of Linux's LuaJIT.
#include "test_game.hpp"

#include <cairn/script/profiler.hpp>

#include <algorithm>

namespace cairn {
namespace {

TEST(Profiler, NamesTheSlowFunctionAndWhyItIsNotCompiled) {
    TestGame game({{"main.lua", R"(local Slow = cairn.part("Slow", { sum = 0 })
        function Slow:update()
          for index = 1, 50000 do
            local function twice() return 2 * index end
            self.sum = twice()
          end
        end
        cairn.spawn { Slow = {} })"}});
    ok(game.load(/*live=*/true));
    ok(set_profiling(game.world, true));
    std::vector<FunctionProfile> profile;
    for (int round = 0; round < 1000 && (profile.empty() || profile[0].samples < 30); ++round) {
        ok(game.play(5));
        profile = ok(script_profile(game.world));
    }
    ok(set_profiling(game.world, false));
    ASSERT_FALSE(profile.empty());
    EXPECT_EQ(profile[0].name, "Slow:update");
    EXPECT_GT(profile[0].interpreted, profile[0].samples / 5);
    EXPECT_EQ(std::ranges::find(profile[0].lines, "it makes a function each time", &LineProfile::reason)->line, 4);
}

} // namespace
} // namespace cairn
