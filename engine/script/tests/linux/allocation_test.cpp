// Counts allocations in C++ by replacing malloc. LuaJIT has its own allocator.
#include "test_game.hpp"

// AddressSanitizer replaces malloc too.
#ifndef __SANITIZE_ADDRESS__

namespace {

thread_local bool is_counting = false;
thread_local int allocations = 0;

/// Set a breakpoint here to see what allocates.
void count_allocation() {
    ++allocations;
}

void count() {
    if (is_counting) {
        count_allocation();
    }
}

} // namespace

// NOLINTBEGIN: these names are the C library's.
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) {
    count();
    return __libc_malloc(size);
}

void* realloc(void* block, std::size_t size) {
    count();
    return __libc_realloc(block, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) {
    count();
    return __libc_memalign(alignment, size);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) {
    *block = aligned_alloc(alignment, size);
    return *block != nullptr ? 0 : ENOMEM;
}
}
// NOLINTEND

namespace cairn {
namespace {

/// Counts the allocations in 600 ticks, after 600 ticks of warm-up. `each_tick` is the body of an update.
int allocations_of(const std::string& set_up, const std::string& each_tick = "") {
    TestGame game({{"rig.glb", "figure"},
                   {"main.lua", fmt(R"(
        cairn.spawn {{ position = vec3(0, -0.5, 0), scale = vec3(400, 1, 400), Body = {{ motion = "static" }} }}
        {}
        local Driver = cairn.part("Driver", {{ t = 0 }})
        function Driver:update(dt) self.t = self.t + dt {} end
        function Driver:on_ping() end
        cairn.spawn {{ Driver = {{}} }})",
                                    set_up, each_tick)}});
    ok(game.load());
    allocations = 0;
    for (int step = 0; step < 1200; ++step) {
        is_counting = step >= 600;
        const Status ticked = tick(game.world, {.viewport = {1280, 720}});
        is_counting = false;
        ok(ticked);
    }
    return allocations;
}

TEST(ASteadyTick, IsSeenToAllocateWhenItSpawns) {
    EXPECT_GE(allocations_of("", "cairn.spawn { name = 'a name that is too long to be kept in place' }"), 600);
}

TEST(ASteadyTick, AllocatesNothingForScriptsInputTimersOrTweens) {
    EXPECT_EQ(allocations_of(R"(
        local arm = cairn.spawn { Model = {}, Light = {}, children = { { name = "hand" } } }
        local hand = arm:find("hand")
        cairn.tween(arm.Light, { intensity = 3 }, 1, { loop = "ping_pong" })
        cairn.tween(hand, { position = vec3.up }, 1, { loop = "restart" })
        cairn.every(0.1, function() end))",
                             R"(
        arm:rotate(vec3.up, dt) arm:look_at(hand.world_position + vec3.right) arm.Light.range = 1 + self.t
        if cairn.input.down("space") or cairn.input.axis("gamepad_left_x") > 0 or not cairn.find("hand") then error() end
        self.entity:send("ping"))"),
              0);
}

/// Jolt allocates two arrays each time that it rebuilds its tree of moving bodies.
constexpr int jolt_allocations = 2 * 600;

TEST(ASteadyTick, AllocatesNothingOutsideJoltForBodiesJointsOrTriggers) {
    EXPECT_LE(
        allocations_of(R"(
        for index = 1, 20 do cairn.spawn { position = vec3(0, index, 0), Body = { can_sleep = false } } end
        cairn.spawn { position = vec3(9, 5, 0), Body = { angular_damping = 0 }, Joint = { type = "ball", anchor = vec3.right } }
        cairn.spawn { position = vec3(0, 3, 0), Trigger = {} }
        local lift = cairn.spawn { position = vec3(20, 2, 0), Body = { motion = "kinematic" } }
        local ball = cairn.spawn { position = vec3(30, 1, 0), Body = { shapes = { { type = "sphere" } } } })",
                       "lift.position = vec3(20, 2 + math.sin(self.t), 0) ball.Body:apply_force(vec3(0.1, 0, 0))"),
        jolt_allocations);
}

TEST(ASteadyTick, AllocatesNothingOutsideJoltForACharacter) {
    EXPECT_LE(allocations_of("local hero = cairn.spawn { position = vec3(5, 0, 5), Character = {} }",
                             "hero.Character.desired_velocity = vec3(math.cos(self.t), 0, math.sin(self.t))"),
              jolt_allocations / 2);
}

TEST(ASteadyTick, AllocatesNothingForAnimationParticlesOrTheInterface) {
    EXPECT_EQ(allocations_of(R"(
        local rig = cairn.spawn { Model = { asset = "game:rig" }, Animator = {} }
        rig.Animator:play(rig.Animator.clips[1])
        cairn.spawn { parent = rig, Socket = { joint = rig.Animator.joints[2] } }
        cairn.spawn { Particles = { rate = 600 } }
        cairn.spawn { Modal = {}, Panel = {}, children = { { Text = { text = "Still" } }, { Button = { text = "Go" } } } })"),
              0);
}

/// Giving an agent a new goal is not part of a steady tick, because it allocates a table of distances.
TEST(ASteadyTick, AllocatesNothingForMovingAgents) {
    EXPECT_EQ(allocations_of(R"(
        local row = ("...#...."):rep(12)
        local grid = cairn.spawn { NavGrid = { map = { row, ("."):rep(96), row:reverse() } } }.NavGrid
        local agents = {}
        for index = 0, 5 do
          local from = index % 2 * 60 + index
          agents[index] = cairn.spawn { position = grid:cell_center(from, 1), Agent = { speed = 3 } }.Agent
          agents[index]:go_to(grid:cell_center(index % 2 == 0 and 95 - index or index, 1))
        end)",
                             "assert(self.t < 1 or agents[0].status == 'moving')"),
              0);
}

} // namespace
} // namespace cairn

#endif
