#include "test_game.hpp"

#include <cairn/core/random.hpp>
#include <cairn/script/edits.hpp>
#include <cairn/sim/timeline.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// It fails once, in the callback that `cairn.session.fault` names.
constexpr const char* rain_game = R"(
    local function step(name)
      if cairn.session.fault == name then
        cairn.session.fault = nil
        error("fault in " .. name)
      end
    end
    local Ball = cairn.part("Ball", { hits = 0 })
    function Ball:init() step("init") end
    function Ball:on_collision_enter() self.hits = self.hits + 1 step("collision") end
    function Ball:on_trigger_exit() step("exit") end
    function Ball:shutdown() step("shutdown") end
    local Rain, balls = cairn.part("Rain"), {}
    function Rain:update()
      table.insert(balls, cairn.spawn { position = vec3(math.random(), 1.5, 0), Body = { velocity = vec3(0, -9, 0) }, Ball = {} })
      if #balls > 8 then table.remove(balls, 1):destroy() end
      if cairn.time.tick % 10 == 0 then cairn.spawn { local_only = true, name = "spark" } end
      if cairn.time.tick == 40 then cairn.save("slot") end
      if cairn.time.tick == 60 and not cairn.session.loaded then cairn.session.loaded = true cairn.load("slot") end
      step("update")
    end
    function Rain:late_update() print(cairn.time.tick) step("late") end
    cairn.every(0.01, function() step("timer") end)
    cairn.start(function() while true do cairn.wait_ticks(1) step("coroutine") end end)
    cairn.spawn { Rain = {}, scale = vec3(9, 1, 9), Body = { motion = "static" } }
    cairn.spawn { position = vec3(0, 1.5, 0), Trigger = {} })";

class Timelines : public testing::Test {
protected:
    Timelines() { ok(game.load()); }

    std::uint64_t hash() { return ok(state_hash(game.world)); }

    TestGame game{{{"main.lua", rain_game}}};
    Timeline timeline{game.world};
};

TEST_F(Timelines, EveryPositionComesBackAcrossASaveALoadAndAnEdit) {
    std::vector hashes{hash()};
    for (int step = 1; step <= 120; ++step) {
        ok(timeline.record({}));
        if (step == 90) {
            timeline.cut();
            ok(apply_edit(game.world, edit_run_lua("cairn.spawn { name = 'by hand' }", {})));
        }
        hashes.push_back(hash());
    }
    const std::string printed = game.output;
    Random random{1};
    for (int jump = 0; jump < 60; ++jump) {
        const std::size_t position = jump < 59 ? random.next_bits() % hashes.size() : 120;
        ok(timeline.seek(static_cast<std::int64_t>(position)));
        ASSERT_EQ(hash(), hashes[position]) << position;
    }
    EXPECT_EQ(game.output, printed);
}

TEST_F(Timelines, ATickThatFailsAnywhereIsTakenBackWithoutTrace) {
    TestGame unbroken({{"main.lua", rain_game}});
    ok(unbroken.load());
    for (const std::string fault : {"init", "update", "timer", "coroutine", "collision", "exit", "late", "shutdown"}) {
        ok(evaluate(game.world, fmt("cairn.session.fault = '{}'", fault), {}));
        int failures = 0;
        for (int step = 0; step < 4; ++step) {
            if (!timeline.record({})) {
                ++failures;
                ok(timeline.seek(timeline.position() - 1));
                timeline.cut();
                ok(timeline.record({}));
            }
            ok(tick(unbroken.world, {}));
            ASSERT_EQ(hash(), ok(state_hash(unbroken.world))) << fault;
        }
        EXPECT_EQ(failures, 1) << fault;
    }
    EXPECT_EQ(game.world.entities.all(Side::local).size(), unbroken.world.entities.all(Side::local).size());
}

TEST(Timeline, ForgetsWhatIsOlderThanItsLimit) {
    TestGame game({{"main.lua", "cairn.every(1, function() count = (count or 0) + 1 end)"}});
    ok(game.load());
    Timeline timeline(game.world);
    constexpr std::int64_t limit = Timeline::max_ticks;
    for (std::int64_t step = 0; step < 2 * limit; ++step) {
        ok(timeline.record({}));
    }
    EXPECT_LE(timeline.first(), limit);
    EXPECT_GT(timeline.first(), limit / 2);
    ok(timeline.seek(0));
    EXPECT_EQ(ok(evaluate(game.world, "count", {})), std::to_string(timeline.first() / 60));
}

} // namespace
} // namespace cairn
