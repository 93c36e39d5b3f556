#include "support.hpp"

#include <cairn/core/termination.hpp>

#include <csignal>
#include <cstdio>
#include <thread>

namespace cairn {
namespace {

using namespace std::chrono_literals;

/// Installs the handlers, runs `body`, and waits to be ended by an interrupt.
void run_until_interrupted(const std::function<void()>& body) {
    termination::install_handlers();
    const termination::AbortHandler handler([] { std::fputs("aborted\n", stderr); });
    body();
    std::this_thread::sleep_for(30s);
}

TEST(Termination, AnInterruptWaitsForAnUninterruptibleScopeAndThenRunsAbortHandlers) {
    const auto body = [] {
        const termination::UninterruptibleScope uninterruptible;
        std::raise(SIGTERM);
        std::this_thread::sleep_for(100ms);
        std::fputs("finished\n", stderr);
    };
    EXPECT_EXIT(run_until_interrupted(body), testing::KilledBySignal(SIGTERM), "finished\naborted\n");
}

TEST(Termination, WithAGracefulExitOnlyALaterInterruptEndsTheProcess) {
    const auto body = [] {
        const termination::GracefulExit graceful_exit;
        std::raise(SIGTERM);
        std::this_thread::sleep_for(300ms);
        std::fputs(termination::is_requested() ? "requested\n" : "not seen\n", stderr);
        for (int attempt = 0; attempt < 300; ++attempt) {
            std::raise(SIGTERM);
            std::this_thread::sleep_for(100ms);
        }
    };
    EXPECT_EXIT(run_until_interrupted(body), testing::KilledBySignal(SIGTERM), "requested\naborted\n");
}

} // namespace
} // namespace cairn
