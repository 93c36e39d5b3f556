#include <cairn/core/jobs.hpp>

#include <taskflow/taskflow.hpp>

namespace cairn {

struct JobPool::Workers {
    explicit Workers(int count) : executor(count) {}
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
        workers_->executor.silent_async(std::move(job));
    } else {
        job();
    }
}

} // namespace cairn
