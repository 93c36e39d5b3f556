#pragma once

#include <cairn/world/part_store.hpp>

#include <atomic>
#include <thread>

namespace cairn {

/// Ends the process when a script does not return. It cannot be interrupted, because compiled Lua ignores debug hooks.
class Watchdog {
public:
    /// A limit of zero seconds disables it. Time does not count while `is_paused` returns true. `on_timeout` is called
    /// with the error just before the process ends. Both are called on the watchdog's own thread.
    Watchdog(double limit, std::function<bool()> is_paused, std::function<void(const std::string&)> on_timeout);

    /// Marks the duration of one call into Lua. Calls may nest, and only the outermost is timed.
    class Scope {
    public:
        Scope(Watchdog& watchdog, const PartStore* part);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Watchdog& watchdog_;
        const PartStore* outer_;
    };

private:
    void watch(const std::stop_token& stop, double limit) const;
    void change_depth(int change);

    std::function<bool()> is_paused_;
    std::function<void(const std::string&)> on_timeout_;
    int depth_ = 0;
    /// Is incremented on entering and on leaving Lua, so it is odd while a script runs.
    std::atomic<std::uint64_t> transitions_ = 0;
    std::atomic<const PartStore*> running_ = nullptr;
    std::jthread thread_;
};

} // namespace cairn
