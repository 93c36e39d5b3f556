#include "watchdog.hpp"

#include <cairn/core/log.hpp>

#include <condition_variable>
#include <cstdlib>

namespace cairn {

Watchdog::Watchdog(double limit, std::function<bool()> is_paused, std::function<void(const std::string&)> on_timeout)
    : is_paused_(std::move(is_paused)), on_timeout_(std::move(on_timeout)) {
    if (limit > 0) {
        thread_ = std::jthread([this, limit](const std::stop_token& stop) { watch(stop, limit); });
    }
}

Watchdog::Scope::Scope(Watchdog& watchdog, const PartStore* part)
    : watchdog_(watchdog), outer_(watchdog.running_.load(std::memory_order_relaxed)) {
    watchdog_.running_.store(part != nullptr ? part : outer_, std::memory_order_release);
    watchdog_.change_depth(+1);
}

Watchdog::Scope::~Scope() {
    watchdog_.change_depth(-1);
    watchdog_.running_.store(outer_, std::memory_order_release);
}

void Watchdog::change_depth(int change) {
    const bool was_outside = depth_ == 0;
    depth_ += change;
    if (was_outside || depth_ == 0) {
        transitions_.store(transitions_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    }
}

void Watchdog::watch(const std::stop_token& stop, double limit) const {
    // Counting checks instead of reading the clock prevents a suspended process from being mistaken for a stuck one.
    constexpr int checks_per_limit = 10;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    std::uint64_t seen = 0;
    int checks = 0;
    while (!sleeper.wait_for(lock, stop, std::chrono::duration<double>(limit / checks_per_limit),
                             [&] { return stop.stop_requested(); })) {
        const std::uint64_t now = transitions_.load(std::memory_order_relaxed);
        checks = now == std::exchange(seen, now) && now % 2 == 1 ? checks + (is_paused_() ? 0 : 1) : 0;
        if (checks == checks_per_limit) {
            const PartStore* part = running_.load(std::memory_order_acquire);
            const std::string error =
                fmt("{} has run for {} s without returning. If that is no endless loop, raise script_timeout in "
                    "cairn.json",
                    part != nullptr ? "the part " + part->name() : "a script outside any part (main.lua, or a timer)",
                    limit);
            log::error(error);
            if (on_timeout_) {
                on_timeout_(error);
            }
            std::_Exit(1);
        }
    }
}

} // namespace cairn
