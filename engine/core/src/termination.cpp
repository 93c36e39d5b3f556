#include <cairn/core/termination.hpp>

#include <cairn/core/os/signals.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace cairn::termination {
namespace {

using namespace std::chrono_literals;

/// The value of `State::uninterruptible_scopes` once the process is ending and no new scope may begin.
constexpr int closed = -1;

struct State {
    /// The first interrupt's number, or zero.
    std::atomic<int> interrupt = 0;
    std::atomic<int> graceful_exits = 0;
    /// Whether a `GracefulExit` existed at the interrupt. It may be destroyed before the interrupt thread wakes.
    std::atomic<bool> is_graceful = false;
    std::atomic<int> uninterruptible_scopes = 0;
    std::recursive_mutex mutex;
    std::vector<const std::function<void()>*> abort_handlers;
    std::terminate_handler previous_terminate_handler = nullptr;
};

/// Never destroyed, because a signal may arrive while the program's statics are being destroyed.
State& state() {
    static State& instance = *new State;
    return instance;
}

void on_interrupt(int interrupt) {
    if (state().graceful_exits > 0) {
        state().is_graceful = true;
    }
    int none = 0;
    state().interrupt.compare_exchange_strong(none, interrupt);
}

void run_abort_handlers() {
    // Never unlocked, so that no `AbortHandler`, or what it uses, is destroyed before the process ends.
    state().mutex.lock();
    // The wait is limited, because a scope may be blocked on a disk that does not respond.
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    for (int none = 0; !state().uninterruptible_scopes.compare_exchange_strong(none, closed); none = 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            break;
        }
        std::this_thread::sleep_for(1ms);
    }
    for (const std::function<void()>* callback : std::exchange(state().abort_handlers, {})) {
        (*callback)();
    }
}

void run_interrupt_thread() {
    os::wait_for_interrupt();
    if (state().is_graceful) {
        // `timeout` and some shells send one interrupt twice.
        std::this_thread::sleep_for(200ms);
        os::discard_queued_interrupts();
        os::wait_for_interrupt();
    }
    run_abort_handlers();
    exit_if_requested();
}

[[noreturn]] void on_terminate() {
    try {
        if (const std::exception_ptr uncaught = std::current_exception()) {
            std::rethrow_exception(uncaught);
        }
    } catch (const std::bad_alloc&) {
        std::fputs("cairn: error: there is no more memory\n", stderr);
        exit_now(1);
    } catch (...) {
        state().previous_terminate_handler();
    }
    std::abort();
}

} // namespace

void install_handlers() {
    static std::once_flag once;
    std::call_once(once, [] {
        // This comes first because it also creates the state, which a signal handler may not do.
        state().previous_terminate_handler = std::set_terminate(on_terminate);
        os::catch_interrupts(on_interrupt);
        os::ignore_file_size_signal();
        std::thread(run_interrupt_thread).detach();
    });
}

bool is_requested() {
    return state().interrupt != 0;
}

void exit_if_requested() {
    if (const int interrupt = state().interrupt; interrupt != 0) {
        os::exit_by_interrupt(interrupt);
    }
}

void exit_now(int exit_code) {
    run_abort_handlers();
    std::_Exit(exit_code);
}

GracefulExit::GracefulExit() {
    ++state().graceful_exits;
}

GracefulExit::~GracefulExit() {
    --state().graceful_exits;
}

UninterruptibleScope::UninterruptibleScope() {
    std::atomic<int>& scopes = state().uninterruptible_scopes;
    for (int count = 0; !scopes.compare_exchange_weak(count, count + 1); count = std::max(count, 0)) {
        scopes.wait(closed);
    }
}

UninterruptibleScope::~UninterruptibleScope() {
    --state().uninterruptible_scopes;
}

AbortHandler::AbortHandler(std::function<void()> callback) : callback_(std::move(callback)) {
    const std::scoped_lock lock(state().mutex);
    state().abort_handlers.push_back(&callback_);
}

AbortHandler::~AbortHandler() {
    const std::scoped_lock lock(state().mutex);
    std::erase(state().abort_handlers, &callback_);
}

} // namespace cairn::termination
