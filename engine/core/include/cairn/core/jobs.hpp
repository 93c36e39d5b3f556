#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace cairn {

/// The one pool of worker threads, shared by the engine and Jolt.
class JobPool {
public:
    /// `threads` counts the calling thread, which works too; zero means one for each core.
    explicit JobPool(int threads = 0);
    ~JobPool();

    int threads() const { return threads_; }

    /// Runs `job` on a worker soon, or immediately on the calling thread if there are no workers.
    void submit(std::function<void()> job);

    /// Calls `job` with each index below `count`, on this thread and the workers, and returns when all are done.
    void for_each(std::size_t count, const std::function<void(std::size_t)>& job);

    /// For this long from now, a worker that runs out of jobs spins instead of sleeping. That bridges the short gaps in
    /// heavy work, where a worker that slept may wake on another core, with a cold cache.
    void stay_awake_for(std::chrono::microseconds time);

private:
    struct Workers;
    int threads_;
    std::unique_ptr<Workers> workers_;
};

} // namespace cairn
