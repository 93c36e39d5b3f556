#include "job_system.hpp"

#include <Jolt/Core/FixedSizeFreeList.h>
#include <Jolt/Core/JobSystemWithBarrier.h>
#include <Jolt/Physics/PhysicsSettings.h>

#include <span>
#include <thread>

namespace cairn {
namespace {

class PoolJobSystem final : public JPH::JobSystemWithBarrier {
public:
    explicit PoolJobSystem(JobPool& pool) : JobSystemWithBarrier(JPH::cMaxPhysicsBarriers), pool_(pool) {
        jobs_.Init(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsJobs);
    }

    /// A worker may still hold a reference to a job that the waiting thread has already run.
    ~PoolJobSystem() override {
        while (submitted_.load() != 0) {
            std::this_thread::yield();
        }
    }

    int GetMaxConcurrency() const override { return pool_.threads(); }

    JobHandle CreateJob(const char* name, JPH::ColorArg color, const JobFunction& work,
                        JPH::uint32 dependencies) override {
        JPH::uint32 index = 0;
        while ((index = jobs_.ConstructObject(name, color, this, work, dependencies)) == Jobs::cInvalidObjectIndex) {
            std::this_thread::yield();
        }
        Job* job = &jobs_.Get(index);
        JobHandle handle(job);
        if (dependencies == 0) {
            QueueJob(job);
        }
        return handle;
    }

protected:
    void QueueJob(Job* job) override {
        if (pool_.threads() == 1) {
            return;
        }
        job->AddRef();
        ++submitted_;
        pool_.submit([this, job] {
            job->Execute();
            job->Release();
            --submitted_;
        });
    }

    void QueueJobs(Job** jobs, JPH::uint count) override {
        for (Job* job : std::span(jobs, count)) {
            QueueJob(job);
        }
    }

    void FreeJob(Job* job) override { jobs_.DestructObject(job); }

private:
    using Jobs = JPH::FixedSizeFreeList<Job>;

    JobPool& pool_;
    Jobs jobs_;
    std::atomic<int> submitted_ = 0;
};

} // namespace

std::unique_ptr<JPH::JobSystem> make_job_system(JobPool& pool) {
    return std::make_unique<PoolJobSystem>(pool);
}

} // namespace cairn
