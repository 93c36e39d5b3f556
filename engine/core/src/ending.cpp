#include <cairn/core/ending.hpp>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <semaphore.h>

namespace cairn::ending {
namespace {

using namespace std::chrono_literals;

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};
/// In place of the count of `Whole`s, once no more may begin.
constexpr int closed = -1;

struct State {
    /// The first signal, or zero.
    std::atomic<int> asked_by = 0;
    /// Posting to it is one of the few things that a signal's handler may do.
    sem_t heard{};
    std::atomic<int> patient = 0;
    /// Whether a `Patience` lived when the signal came. It may have done its work before the watcher wakes.
    std::atomic<bool> is_awaited = false;
    std::atomic<int> wholes = 0;
    std::recursive_mutex mutex;
    std::vector<const std::function<void()>*> last_words;
    std::terminate_handler usual_end = nullptr;
};

/// Never destroyed, since a signal may come while the program's statics are.
State& state() {
    static State& only = *new State;
    return only;
}

void hear(int signal) {
    if (state().patient > 0) {
        state().is_awaited = true;
    }
    int none = 0;
    state().asked_by.compare_exchange_strong(none, signal);
    sem_post(&state().heard);
}

void wait_for_signal() {
    while (sem_wait(&state().heard) != 0) {
    }
}

void say_last_words() {
    // Never unlocked: what the last words use must stay as it is until the end.
    state().mutex.lock();
    // A disk that does not answer is not waited for.
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    for (int none = 0; !state().wholes.compare_exchange_strong(none, closed); none = 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            break;
        }
        std::this_thread::sleep_for(1ms);
    }
    for (const std::function<void()>* say : std::exchange(state().last_words, {})) {
        (*say)();
    }
}

void watch() {
    wait_for_signal();
    if (state().is_awaited) {
        // `timeout` and some shells send one interrupt twice.
        std::this_thread::sleep_for(200ms);
        while (sem_trywait(&state().heard) == 0) {
        }
        wait_for_signal();
    }
    say_last_words();
    pass_on();
}

[[noreturn]] void end_uncaught() {
    try {
        if (const std::exception_ptr uncaught = std::current_exception()) {
            std::rethrow_exception(uncaught);
        }
    } catch (const std::bad_alloc&) {
        std::fputs("cairn: error: there is no more memory\n", stderr);
        now(1);
    } catch (...) {
        state().usual_end();
    }
    std::abort();
}

void take_over() {
    sem_init(&state().heard, 0, 0);
    std::thread(watch).detach();
    for (const int signal : interrupts) {
        // As `nohup` and a shell's background jobs ask.
        if (std::signal(signal, hear) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
    std::signal(SIGXFSZ, SIG_IGN);
    state().usual_end = std::set_terminate(end_uncaught);
}

} // namespace

void listen() {
    static std::once_flag once;
    std::call_once(once, take_over);
}

bool is_asked() {
    return state().asked_by != 0;
}

void pass_on() {
    if (const int signal = state().asked_by; signal != 0) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
        // The first process of a container outlives its own signals.
        std::_Exit(128 + signal);
    }
}

void now(int exit_code) {
    say_last_words();
    std::_Exit(exit_code);
}

Patience::Patience() {
    ++state().patient;
}

Patience::~Patience() {
    --state().patient;
}

Whole::Whole() {
    for (int count = 0; !state().wholes.compare_exchange_weak(count, count + 1); count = std::max(count, 0)) {
        state().wholes.wait(closed);
    }
}

Whole::~Whole() {
    --state().wholes;
}

LastWords::LastWords(std::function<void()> say) : say_(std::move(say)) {
    const std::scoped_lock lock(state().mutex);
    state().last_words.push_back(&say_);
}

LastWords::~LastWords() {
    const std::scoped_lock lock(state().mutex);
    std::erase(state().last_words, &say_);
}

} // namespace cairn::ending
