// Ctrl-C and SIGTERM, a window that is closed early, and a GPU that fails under a window.
#include "command_fixture.hpp"
#include "failing_gpu.hpp"
#include "window_fixture.hpp"

#include <cairn/core/termination.hpp>
#include <cairn/runner/run.hpp>

#include <SDL3/SDL_events.h>

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stores_on_shutdown = R"(
    local P = cairn.part("P")
    function P:update() if cairn.time.tick == 5 then print("running") end end
    function P:shutdown() cairn.store("last", cairn.time.tick) print("shut down") end
    cairn.spawn { P = {} })";

/// Interrupts repeatedly, as a user would, and returns the exit code.
int interrupt_until_exit(Process& process) {
    eventually([&] { return !process.is_running() || (process.send(SIGINT), false); });
    return process.wait();
}

class Interrupt : public CommandTest {
protected:
    Interrupt() { game.write("main.lua", stores_on_shutdown); }
};

TEST_F(Interrupt, EndsAHeadlessRunGracefully) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        Process process(fmt("{} {}", tool, run_line(fmt("--record {} --stats {}", file("run.replay"), file("ended")))));
        ASSERT_TRUE(process.prints("running"));
        process.send(signal);
        EXPECT_EQ(process.wait(), 128 + signal);
        const Value stats = ok(parse_json(ok(read_text(output.path() / "ended")), "stats"));
        const Value stored = ok(parse_json(ok(read_text(output.path() / "saves/last.json")), "stored"));
        EXPECT_EQ(stored.find("value")->as<double>(), stats.find("ticks")->as<double>());
        EXPECT_TRUE(contains(run("--replay " + file("run.replay")).text,
                             fmt("replayed {:.0f} ticks; the state agrees", stats.find("ticks")->as<double>())));
    }
}

TEST_F(Interrupt, ASecondEndsAStuckScriptAndItsRecordingReachesThatTick) {
    game.write("cairn.json", R"({"script_timeout": 0})");
    game.write("main.lua", "cairn.after(0.11, function() print('stuck in', cairn.time.tick) while true do end end)");
    for (const char* flag : {"--record", "--replay"}) {
        Process process(fmt("{} {}", tool, run_line(fmt("{} {}", flag, file("run.replay")))));
        ASSERT_TRUE(process.prints("stuck in\t7"));
        EXPECT_EQ(interrupt_until_exit(process), 128 + SIGINT);
    }
}

TEST_F(Interrupt, OneIsEnoughWhileTheGameLoads) {
    game.write("cairn.json", R"({"script_timeout": 0})");
    game.write("main.lua", "print('loading') while true do end");
    Process process(fmt("{} {}", tool, run_line("")));
    ASSERT_TRUE(process.prints("loading"));
    process.send(SIGTERM);
    EXPECT_EQ(process.wait(), 128 + SIGTERM);
}

TEST_F(Interrupt, ThatIsHandledAtOnceDoesNotEndTheProcessAfterwards) {
    const auto handle_gracefully = [] {
        termination::install_handlers();
        if (const termination::GracefulExit waiting; std::raise(SIGTERM) != 0 || !termination::is_requested()) {
            std::_Exit(1);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        std::_Exit(0);
    };
    EXPECT_EXIT(handle_gracefully(), testing::ExitedWithCode(0), "");
}

TEST_F(Interrupt, EndsATestRunWithTheResultsSoFar) {
    game.write("tests/a_test.lua", R"(
        test("quick", function() end)
        test("long", function() print("waiting") while true do test.step(1) for _ = 1, 1e6 do end end end)
        test("late", function() end))");
    Process process(fmt("{} test {} --junit {}", tool, shell_quote(game_path), file("junit.xml")));
    ASSERT_TRUE(process.prints("waiting"));
    process.send(SIGINT);
    EXPECT_EQ(process.wait(), 128 + SIGINT);
    EXPECT_TRUE(contains(process.out().substr(process.out().find("waiting")), "shut down"));
    const std::string results = ok(read_text(output.path() / "junit.xml"));
    EXPECT_TRUE(contains(results, R"(<testsuites tests="2" failures="1")"));
    EXPECT_TRUE(contains(results, "the test was interrupted"));
}

TEST_F(Interrupt, LeavesNoPartialPack) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // An attempt may come too late, when the pack is already complete.
        EXPECT_TRUE(eventually([&] {
            const TempFolder place;
            Process process(
                fmt("{} pack {} -o {}", tool, shell_quote(game_path), shell_quote(place.path() / "new/out")));
            while (process.is_running() && !process.has_open_in(place.path())) {
                std::this_thread::sleep_for(std::chrono::microseconds(200));
            }
            if (process.is_running()) {
                process.send(signal);
            }
            const int code = process.wait();
            const bool is_bitwise_serializable = fs::exists(place.path() / "new/out/game.pack");
            EXPECT_EQ(std::distance(fs::directory_iterator(place.path()), {}), is_bitwise_serializable ? 1 : 0);
            return !is_bitwise_serializable && code == 128 + signal;
        }));
    }
}

TEST_F(WindowTest, AnInterruptClosesItGracefully) {
    const TempFolder output;
    const std::string recording = shell_quote(output.path() / "run.replay");
    folder.write("cairn.json", R"({"title": "Stopping"})");
    folder.write("main.lua", stores_on_shutdown);
    start("Stopping", "--record " + recording);
    ASSERT_TRUE(game->prints("running"));
    game->send(SIGINT);
    EXPECT_EQ(game->wait(), 0);
    EXPECT_TRUE(contains(game->out(), "shut down"));
    EXPECT_TRUE(Process(fmt("{} run {} --headless --replay {}", tool, shell_quote(folder.path()), recording))
                    .prints("ticks; the state agrees"));
}

/// Plays in a fork of this process, where a test can reach what the tool would call.
class ForkedWindow : public WindowTest {
protected:
    [[noreturn]] void play() {
        setenv("DISPLAY", display.substr(display.find(':')).c_str(), 1);
        unsetenv("WAYLAND_DISPLAY");
        setenv("CAIRN_GPU", "software", 1);
        setenv("CAIRN_CACHE", (output.path() / "cache").c_str(), 1);
        std::_Exit(run_game(options));
    }

    std::string last_tick() const { return read_text(output.path() / "last.json").value_or("none"); }

    /// From its first frame on, `count` of the GPU's allocations fail.
    void play_on_a_failing_gpu(long count) {
        folder.write("main.lua", std::string(stores_on_shutdown) + R"(
            local frames = 0
            function P:frame_update() frames = frames + 1 end
            function P:update() if frames >= 9 then cairn.quit(7) end end)");
        options.ticks = 1'000'000;
        options.set_up = [count](World&) {
            failing_gpu::fail_after(0, count);
            return Status();
        };
        play();
    }

    TempFolder output;
    RunOptions options{.folder = folder.path(),
                       .size = glm::ivec2(64),
                       .saves = output.path(),
                       .tools = {.importers = {import_image}}};
};

TEST_F(ForkedWindow, ClosedWhileLoadingEndsWithoutWaitingForTheImport) {
    folder.write("endless.png", "");
    folder.write("main.lua", std::string(stores_on_shutdown) + " cairn.assets.load('game:endless')");
    options.tools.importers.image = [](std::string_view) -> Result<Image> {
        SDL_Event close{SDL_EVENT_WINDOW_CLOSE_REQUESTED};
        SDL_PushEvent(&close);
        std::this_thread::sleep_for(std::chrono::seconds(60));
        std::_Exit(2);
    };
    EXPECT_EXIT(play(), testing::ExitedWithCode(0), "importing endless.png");
    EXPECT_EQ(last_tick(), "none") << "a game that never started saves nothing over the last";
}

TEST_F(ForkedWindow, ContinuesAfterAFailedAllocation) {
    EXPECT_EXIT(play_on_a_failing_gpu(1), testing::ExitedWithCode(7), "a frame was dropped: the GPU cannot");
}

TEST_F(ForkedWindow, ShutsItsPartsDownIfTheGpuKeepsFailing) {
    EXPECT_EXIT(play_on_a_failing_gpu(1'000'000), testing::ExitedWithCode(1), "error: the GPU cannot .*no room");
    EXPECT_NE(last_tick(), "none");
}

} // namespace
} // namespace cairn
