#include "job_system.hpp"

#include <Jolt/Core/FixedSizeFreeList.h>
#include <Jolt/Core/JobSystemWithBarrier.h>
#include <Jolt/Physics/PhysicsSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <span>
#include <string_view>
#include <thread>

namespace cairn {
namespace {

class PoolJobSystem final : public JPH::JobSystemWithBarrier {
public:
    PoolJobSystem(JobPool& pool, JPH::PhysicsSystem& system)
        : JobSystemWithBarrier(JPH::cMaxPhysicsBarriers), pool_(pool), system_(system) {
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
        const JobFunction run = std::string_view(name) == "ContactRemovedCallbacks" ? without_listener(work) : work;
        JPH::uint32 index = 0;
        while ((index = jobs_.ConstructObject(name, color, this, run, dependencies)) == Jobs::cInvalidObjectIndex) {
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

    /// With a listener, a step's last job searches the old contacts for those that have ended, on one thread. That is a
    /// twentieth of a pile's step, and nothing here listens for them. No other job of the step still calls the
    /// listener.
    JobFunction without_listener(const JobFunction& work) {
        finish_contacts_ = work;
        return [this] {
            JPH::ContactListener* listener = system_.GetContactListener();
            system_.SetContactListener(nullptr);
            finish_contacts_();
            system_.SetContactListener(listener);
        };
    }

    JobPool& pool_;
    JPH::PhysicsSystem& system_;
    /// A member, so that the job's own function is too small to allocate.
    JobFunction finish_contacts_;
    Jobs jobs_;
    std::atomic<int> submitted_ = 0;
};

} // namespace

std::unique_ptr<JPH::JobSystem> make_job_system(JobPool& pool, JPH::PhysicsSystem& system) {
    return std::make_unique<PoolJobSystem>(pool, system);
}

} // namespace cairn
