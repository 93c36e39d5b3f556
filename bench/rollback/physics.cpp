// Times the physics' share of a snapshot and of a rewind, in the rounds that jolt.cpp runs.
#include <cairn/assets/library.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/rollback.hpp>
#include <cairn/sim/save_slots.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace cairn {
namespace {

constexpr int settling_ticks = 120;
constexpr int rollback_ticks = 8;

struct Totals {
    double saving = 0;
    double restoring = 0;
    int saves = 0;
};

/// Hooks are plain functions, so these cannot be captured.
SaveHooks physics;
Totals totals;

auto timed(double& milliseconds, const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    milliseconds += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return result;
}

void time_hooks(SaveHooks& hooks) {
    physics = hooks;
    hooks.snapshot = [](World& world) {
        ++totals.saves;
        return timed(totals.saving, [&] { return physics.snapshot(world); });
    };
    hooks.begin_rewind = [](World& world, const SystemSnapshot& target) {
        return timed(totals.restoring, [&] { return physics.begin_rewind(world, target); });
    };
    hooks.rewind = [](World& world, const SystemSnapshot& target) {
        return timed(totals.restoring, [&] { return physics.rewind(world, target); });
    };
}

Status simulate(const std::filesystem::path& game, int ticks, int threads) {
    JobPool jobs(threads);
    AssetLibrary assets;
    CAIRN_TRY(assets.open({.root = game, .manifest_update = ManifestUpdate::none}));
    World world(assets);
    CAIRN_TRY(set_up_world(world, {}, jobs, 0));
    time_hooks(*std::ranges::find(world.save_hooks, "physics", &SaveHooks::name));
    CAIRN_TRY(add_script(world, {}));
    CAIRN_TRY(load_game(world, {}));
    Rollback rollback(world, rollback_ticks, /*is_checked=*/false);
    for (int settling = 0; settling < settling_ticks; ++settling) {
        CAIRN_TRY(rollback.tick({}));
    }
    totals = {};
    for (int round = 0; round < ticks; ++round) {
        CAIRN_TRY(rollback.tick({}));
        CAIRN_TRY(rollback.repeat());
    }
    std::printf("save %f\nrestore %f\n", totals.saving / totals.saves, totals.restoring / ticks);
    return end_game(world);
}

} // namespace
} // namespace cairn

int main(int argc, char** argv) {
    if (argc != 4) {
        std::fputs("usage: bench_rollback_physics TICKS THREADS GAME\n", stderr);
        return 2;
    }
    const cairn::Status simulated = cairn::simulate(argv[3], std::stoi(argv[1]), std::stoi(argv[2]));
    if (!simulated) {
        std::fprintf(stderr, "%s\n", cairn::describe(simulated.error()).c_str());
    }
    return simulated ? 0 : 1;
}
