#include "watchdog.hpp"

#include <cairn/core/log.hpp>

#include <condition_variable>
#include <cstdlib>

namespace cairn {

Watchdog::Watchdog(double limit, std::function<bool()> is_excused, std::function<void(const std::string&)> last_words)
    : is_excused_(std::move(is_excused)), last_words_(std::move(last_words)) {
    if (limit > 0) {
        thread_ = std::jthread([this, limit](const std::stop_token& stop) { watch(stop, limit); });
    }
}

Watchdog::Visit::Visit(Watchdog& watchdog, const PartStore* who)
    : watchdog_(watchdog), outer_(watchdog.running_.load(std::memory_order_relaxed)) {
    watchdog_.running_.store(who != nullptr ? who : outer_, std::memory_order_release);
    watchdog_.step(+1);
}

Watchdog::Visit::~Visit() {
    watchdog_.step(-1);
    watchdog_.running_.store(outer_, std::memory_order_release);
}

void Watchdog::step(int change) {
    const bool was_outside = depth_ == 0;
    depth_ += change;
    if (was_outside || depth_ == 0) {
        crossings_.store(crossings_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    }
}

void Watchdog::watch(const std::stop_token& stop, double limit) const {
    // Counting looks instead of reading the clock keeps a suspended process from being taken for a stuck one.
    constexpr int looks_in_limit = 10;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    std::uint64_t seen = 0;
    int looks = 0;
    while (!never.wait_for(lock, stop, std::chrono::duration<double>(limit / looks_in_limit),
                           [&] { return stop.stop_requested(); })) {
        const std::uint64_t now = crossings_.load(std::memory_order_relaxed);
        looks = now == std::exchange(seen, now) && now % 2 == 1 ? looks + (is_excused_() ? 0 : 1) : 0;
        if (looks == looks_in_limit) {
            const PartStore* part = running_.load(std::memory_order_acquire);
            const std::string error =
                fmt("{} has run for {} s without returning. If that is no endless loop, raise script_timeout in "
                    "cairn.json",
                    part != nullptr ? "the part " + part->name() : "a script outside any part (main.lua, or a timer)",
                    limit);
            log::error(error);
            if (last_words_) {
                last_words_(error);
            }
            std::_Exit(1);
        }
    }
}

} // namespace cairn
