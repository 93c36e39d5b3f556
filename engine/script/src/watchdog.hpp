#pragma once

#include <cairn/world/part_store.hpp>

#include <atomic>
#include <thread>

namespace cairn {

/// Ends the process when a script does not return. Nothing gentler works: compiled Lua ignores debug hooks.
class Watchdog {
public:
    /// With a limit of zero seconds it does nothing. Time does not count while `is_excused`, which its own thread asks.
    /// `last_words` is given the error just before the end, on that thread too.
    Watchdog(double limit, std::function<bool()> is_excused, std::function<void(const std::string&)> last_words);

    /// Lives for as long as one call into Lua. Calls may nest, and the outermost is the one that is timed.
    class Visit {
    public:
        Visit(Watchdog& watchdog, const PartStore* who);
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;
        ~Visit();

    private:
        Watchdog& watchdog_;
        const PartStore* outer_;
    };

private:
    void watch(const std::stop_token& stop, double limit) const;
    void step(int change);

    std::function<bool()> is_excused_;
    std::function<void(const std::string&)> last_words_;
    int depth_ = 0;
    /// Goes up on entering and on leaving Lua, so it is odd while a script runs.
    std::atomic<std::uint64_t> crossings_ = 0;
    std::atomic<const PartStore*> running_ = nullptr;
    std::jthread thread_;
};

} // namespace cairn
