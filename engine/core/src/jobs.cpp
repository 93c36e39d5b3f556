#include <cairn/core/jobs.hpp>

#include <taskflow/taskflow.hpp>

namespace cairn {

struct JobPool::Workers {
    explicit Workers(int count) : executor(count) {}

    void spin() {
        // A job that a spinning worker runs must not start a nested spin.
        thread_local bool spinning = false;
        if (!std::exchange(spinning, true)) {
            executor.corun_until([this] { return std::chrono::steady_clock::now() >= awake_until.load(); });
            spinning = false;
        }
    }

    std::atomic<std::chrono::steady_clock::time_point> awake_until;
    tf::Executor executor;
};

JobPool::JobPool(int threads)
    : threads_(threads > 0 ? threads : std::max(1, static_cast<int>(std::thread::hardware_concurrency()))) {
    if (threads_ > 1) {
        workers_ = std::make_unique<Workers>(threads_ - 1);
    }
}

JobPool::~JobPool() = default;

void JobPool::submit(std::function<void()> job) {
    if (workers_) {
        workers_->executor.silent_async([&workers = *workers_, job = std::move(job)] {
            job();
            workers.spin();
        });
    } else {
        job();
    }
}

void JobPool::for_each(std::size_t count, const std::function<void(std::size_t)>& job) {
    if (count <= 1 || threads_ == 1) {
        for (std::size_t index = 0; index < count; ++index) {
            job(index);
        }
        return;
    }
    struct Progress {
        std::atomic<std::size_t> taken;
        std::atomic<std::size_t> done;
    };
    // A worker may start only after every index is done, so the counters must outlive this call.
    const auto progress = std::make_shared<Progress>();
    const auto work = [progress, count, &job] {
        for (std::size_t index = progress->taken++; index < count; index = progress->taken++) {
            job(index);
            if (++progress->done == count) {
                progress->done.notify_all();
            }
        }
    };
    for (std::size_t worker = 1; worker < std::min<std::size_t>(threads_, count); ++worker) {
        submit(work);
    }
    work();
    for (std::size_t done = progress->done; done < count; done = progress->done) {
        progress->done.wait(done);
    }
}

void JobPool::stay_awake_for(std::chrono::microseconds time) {
    if (workers_) {
        workers_->awake_until = std::chrono::steady_clock::now() + time;
    }
}

} // namespace cairn
