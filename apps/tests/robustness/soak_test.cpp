// A long game that must not grow. docs/robustness.md says how to run it for a million ticks.
#include "command_fixture.hpp"
#include "heap.hpp"

#include <cairn/import/model.hpp>
#include <cairn/runner/game.hpp>
#include <cairn/script/testing.hpp>

#include <algorithm>
#include <fstream>
#include <list>

namespace cairn {
namespace {

/// As in games/soak/parts/director.lua.
constexpr int ticks_in_round = 500;

int rounds_to_play() {
    const char* requested = std::getenv("CAIRN_SOAK_TICKS");
    return std::max(requested != nullptr ? std::stoi(requested) / ticks_in_round : 0, 24);
}

/// In kilobytes.
struct Memory {
    double heap = 0;
    double lua = 0;
    double resident = 0;
};

Memory measure(World& world) {
    const auto lua = static_cast<double>(reachable_script_bytes(world));
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return {static_cast<double>(heap_in_use()) / 1e3, lua / 1e3, pages * getpagesize() / 1e3};
}

/// The minimum of each measure. It ignores temporary allocations, and a leak still raises it.
Memory minimum_of(std::span<const Memory> samples) {
    const auto least = [&](double Memory::* kind) { return std::ranges::min(samples, {}, kind).*kind; };
    return {least(&Memory::heap), least(&Memory::lua), least(&Memory::resident)};
}

/// The minimum in each quarter of a run, which it prints. The first is for arrays and caches to reach their size.
std::vector<Memory> by_quarters(std::span<const Memory> samples) {
    const int rounds = static_cast<int>(samples.size());
    std::vector<Memory> quarters;
    for (int quarter = 0; quarter < 4; ++quarter) {
        const Memory least = minimum_of(samples.subspan(quarter * rounds / 4, rounds / 4));
        std::cout << fmt("to tick {:7}: C++ {:7.0f} kB, Lua {:6.0f} kB, resident {:7.0f} kB\n",
                         (quarter + 1) * rounds / 4 * ticks_in_round, least.heap, least.lua, least.resident);
        quarters.push_back(least);
    }
    return quarters;
}

class Soak : public CommandTest {
protected:
    Soak() {
        copy_into_game(test_files / "games/soak");
        for (const char* name : {"blip.wav", "checks.png", "pennant.gltf"}) {
            std::filesystem::copy(test_files / "formats/content" / name, game_path);
        }
    }

    /// Changes a number in a script and in the scene, and touches each kind of asset.
    void edit(Game& running, int round) const {
        std::vector<std::string> files{"parts/passer.lua", "yard.scene.json"};
        for (const std::string& name : files) {
            std::string text = ok(read_text(test_files / "games/soak" / name));
            game.write(name, text.insert(text.find("1.0") + 3, std::to_string(round)));
        }
        files.append_range(std::array{"main.lua", "things.lua", "blip.wav", "checks.png", "pennant.gltf"});
        for (const std::string& name : files) {
            std::filesystem::last_write_time(game_path / name, std::filesystem::file_time_type::clock::now());
        }
        for (const Error& error : ok(running.reload(files))) {
            ADD_FAILURE() << describe(error);
        }
    }

    void play_round(Game& running, int round, Renderer* renderer) const {
        for (int tick = 0; tick < ticks_in_round; ++tick) {
            ok(running.tick({}));
            if (tick == 300) {
                edit(running, round);
            }
            if (renderer != nullptr && tick % 200 == 150) {
                ok(running.draw_checked(*renderer, Game::FramePurpose::play));
            }
        }
    }

    std::vector<Memory> soak(bool draws, ScriptOptions::Jit jit = ScriptOptions::Jit::on) const {
        const int rounds = rounds_to_play();
        // As in a window, so that it can be reloaded.
        RunOptions options{.folder = game_path,
                           .record = output.path() / "soak.replay",
                           .random_input = true,
                           .saves = output.path(),
                           .tools = {all_importers()}};
        options.jit = jit;
        const Settings settings = ok(settings_for(options));
        JobPool jobs(1);
        Game running(options, jobs);
        ok(running.load(settings, {.viewport = {96, 54}}));
        running.enable_interpolation();
        const std::unique_ptr<Renderer> renderer =
            draws ? ok(Renderer::create(renderer_options(options, settings, nullptr))) : nullptr;

        std::vector<Memory> samples(rounds);
        for (int round = 0; round < rounds; ++round) {
            play_round(running, round, renderer.get());
            samples[round] = measure(running.world());
        }
        EXPECT_EQ(ok(evaluate(running.world(), "cairn.session.loads", {})), std::to_string(2 * rounds));

        return by_quarters(samples);
    }
};

TEST_F(Soak, KeepsMemoryFlat) {
    const std::vector<Memory> quarters = soak(/*draws=*/false);
    EXPECT_LT(quarters[3].heap - quarters[1].heap, 64);
    // What the compiler holds differs by 300 kB from run to run.
    EXPECT_LT(quarters[3].lua - quarters[1].lua, 200 + 300);
}

TEST_F(Soak, KeepsLuasOwnHeapFlat) {
    const std::vector<Memory> quarters = soak(/*draws=*/false, ScriptOptions::Jit::off);
    EXPECT_LT(quarters[3].lua - quarters[1].lua, 200);
}

/// A host on a bad link in memory, which a guest joins and another leaves in every round.
class HostSoak : public CommandTest {
protected:
    struct Machine {
        Machine(RunOptions own, JobPool& jobs) : options(std::move(own)), game(options, jobs) {}

        RunOptions options;
        Game game;
    };

    HostSoak() {
        copy_into_game(test_files / "games/online");
        // The game's own lists of who has come and gone would grow.
        game.write("parts/forget.lua", "cairn.every(1, function() game.joined, game.left, game.said = {}, {}, {} end)");
    }

    void add_machine(RunOptions options, ScriptOptions::Jit jit) {
        options.jit = jit;
        options.folder = game_path;
        options.random_input = true;
        options.saves = "";
        options.network = network;
        options.faults = {60, 10, 2};
        const Settings settings = ok(settings_for(options));
        Machine& added = joining.emplace_back(std::move(options), jobs);
        added.game.while_joining = [&] { return step(); };
        added.game.on_mismatch = [](const std::string& mismatch) { ADD_FAILURE() << mismatch; };
        ok(added.game.load(settings, {.viewport = {96, 54}}));
        machines.splice(machines.end(), joining);
    }

    Status step() {
        network->pass(1.0 / 120);
        for (Machine& machine : machines) {
            CAIRN_TRY(machine.game.update_network([] { return InputRecord(); }));
        }
        return {};
    }

    std::vector<Memory> soak(ScriptOptions::Jit jit) {
        add_machine({.host = HostOptions{.players = 1, .code = "soak"}}, jit);
        World& host = machines.front().game.world();
        std::vector<Memory> samples;
        for (int round = 1; round <= rounds_to_play(); ++round) {
            ok(step());
            add_machine({.seed = static_cast<std::uint64_t>(round),
                         .join = JoinOptions{net_service(host).status.address, "soak"}},
                        jit);
            while (host.tick < std::int64_t{round} * ticks_in_round) {
                ok(step());
            }
            EXPECT_EQ(net_service(machines.back().game.world()).status.state, NetState::playing);
            if (const auto oldest = std::next(machines.begin()); machines.size() > 3) {
                ok(oldest->game.finish(nullptr));
                machines.erase(oldest);
            }
            samples.push_back(measure(host));
        }
        return by_quarters(samples);
    }

    JobPool jobs{1};
    std::shared_ptr<SimulatedNetwork> network = std::make_shared<SimulatedNetwork>();
    std::list<Machine> machines;
    std::list<Machine> joining;
};

TEST_F(HostSoak, KeepsMemoryFlatWhileGuestsComeAndGo) {
    const std::vector<Memory> quarters = soak(ScriptOptions::Jit::on);
    EXPECT_LT(quarters[3].heap - quarters[1].heap, 500);
}

// Compiled code is in Lua's heap too. What runs once for each guest is compiled at a time that differs from run to run.
TEST_F(HostSoak, KeepsLuasOwnHeapFlat) {
    const std::vector<Memory> quarters = soak(ScriptOptions::Jit::off);
    EXPECT_LT(quarters[3].lua - quarters[1].lua, 50);
}

/// Only for a long run: the software driver retains megabytes for each kind of surface, and the last appears late.
TEST_F(Soak, DISABLED_KeepsMemoryFlatWhileDrawing) {
    const std::vector<Memory> quarters = soak(/*draws=*/true);
    EXPECT_LT(quarters[3].heap - quarters[2].heap, 5000);
}

} // namespace
} // namespace cairn
