#pragma once

#include "support.hpp"
#include "test_rig.hpp"

#include <cairn/animation/animation.hpp>
#include <cairn/assets/library.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/input/input_queue.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/world/frame.hpp>

namespace cairn {

/// A game in a temporary folder. Each tick is followed by a frame halfway between it and the one before.
struct TestGame {
    using Files = std::map<std::string, std::string>;

    explicit TestGame(const Files& files, ScriptOptions::Jit jit = ScriptOptions::Jit::on, int threads = 1)
        : jobs(threads), jit_mode(jit) {
        for (const auto& [name, contents] : files) {
            folder.write(name, contents);
        }
        ok(assets.open(
            {.root = folder.path(), .importers = {.model = import_test_rig}, .manifest_update = ManifestUpdate::none}));
        settings = ok(load_settings(folder.path()));
        ok(set_up_world(world, settings, jobs, 0));
    }

    Status load(bool live = false) {
        CAIRN_TRY(add_script(
            world,
            {.jit = jit_mode, .print = [this](std::string_view line) { output += fmt("{}\n", line); }, .live = live}));
        CAIRN_TRY(load_game(world, settings));
        interpolator.emplace(world);
        return {};
    }

    Status play(int ticks) {
        for (int step = 0; step < ticks && !world.exit_code; ++step) {
            CAIRN_TRY(tick(world, input.next_tick()));
            interpolator->capture();
            const Frame frame(world, input.pending());
            interpolator->apply(0.5);
            interpolate_animation(world, 0.5);
            CAIRN_TRY(run_phase(world, Phase::frame_update, 0.01));
        }
        return {};
    }

    TempFolder folder;
    JobPool jobs;
    ScriptOptions::Jit jit_mode;
    AssetLibrary assets;
    Settings settings;
    World world{assets};
    InputQueue& input = world.add_service<InputQueue>();
    std::optional<Interpolator> interpolator;
    std::string output;
};

} // namespace cairn
