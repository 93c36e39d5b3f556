// The floor of the rollback scenes: Jolt's own SaveState and RestoreState, set up as Cairn sets Jolt up.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr JPH::ObjectLayer static_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;
constexpr unsigned layer_count = 2;

constexpr unsigned max_bodies = 65536;
constexpr unsigned max_contacts = 131072;
constexpr unsigned scratch_bytes = 160U << 20U;

// Metres and seconds.
constexpr float time_step = 1.0F / 60.0F;
constexpr float friction = 0.5F;
constexpr float spacing = 1.5F;
constexpr int awake_count = 500;
constexpr int settling_ticks = 120;
constexpr int rollback_ticks = 8;

/// One state, in memory that is reused. Jolt's own recorder is a `std::stringstream`, which is several times slower.
class MemoryRecorder final : public JPH::StateRecorder {
public:
    void WriteBytes(const void* data, std::size_t size) override {
        if (position_ + size > bytes_.size()) {
            bytes_.resize(2 * (position_ + size));
        }
        std::memcpy(bytes_.data() + position_, data, size);
        position_ += size;
    }
    void ReadBytes(void* data, std::size_t size) override {
        std::memcpy(data, bytes_.data() + position_, size);
        position_ += size;
    }
    bool IsEOF() const override { return false; }
    bool IsFailed() const override { return false; }

    MemoryRecorder& from_start() {
        position_ = 0;
        return *this;
    }

private:
    std::vector<char> bytes_;
    std::size_t position_ = 0;
};

class Stopwatch {
public:
    void time(const auto& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        total_ += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        ++count_;
    }
    double mean_milliseconds() const { return total_ / count_; }

private:
    double total_ = 0;
    int count_ = 0;
};

/// Returns the boxes that stay awake: ten by ten stacks of five.
std::vector<JPH::BodyID> add_bodies(JPH::BodyInterface& bodies, int sleepers) {
    JPH::BodyCreationSettings ground(new JPH::BoxShape(JPH::Vec3(300, 1, 300), 0), JPH::RVec3(0, -1, 0),
                                     JPH::Quat::sIdentity(), JPH::EMotionType::Static, static_layer);
    ground.mFriction = friction;
    bodies.CreateAndAddBody(ground, JPH::EActivation::DontActivate);

    JPH::BodyCreationSettings box(new JPH::BoxShape(JPH::Vec3::sReplicate(0.5F)), JPH::RVec3::sZero(),
                                  JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, moving_layer);
    box.mFriction = friction;
    box.mLinearDamping = 0;
    box.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    box.mMassPropertiesOverride.mMass = 1;
    const auto add_box = [&](float x, int column, int level, int row, bool can_sleep) {
        box.mPosition = JPH::RVec3(x + spacing * column, 0.5F + level, spacing * row);
        box.mAllowSleeping = can_sleep;
        return bodies.CreateAndAddBody(box, JPH::EActivation::Activate);
    };
    std::vector<JPH::BodyID> awake;
    awake.reserve(awake_count);
    for (int index = 0; index < awake_count; ++index) {
        awake.push_back(add_box(0, index % 10, index / 100, index / 10 % 10, /*can_sleep=*/false));
    }
    for (int index = 0; index < sleepers; ++index) {
        add_box(30, index % 150, 0, index / 150, /*can_sleep=*/true);
    }
    return awake;
}

void simulate(int ticks, int threads, int sleepers) {
    JPH::ObjectLayerPairFilterTable layer_pairs(layer_count);
    layer_pairs.EnableCollision(moving_layer, static_layer);
    layer_pairs.EnableCollision(moving_layer, moving_layer);
    JPH::BroadPhaseLayerInterfaceTable trees(layer_count, layer_count);
    trees.MapObjectToBroadPhaseLayer(static_layer, JPH::BroadPhaseLayer(static_layer));
    trees.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(moving_layer));
    const JPH::ObjectVsBroadPhaseLayerFilterTable tree_filter(trees, layer_count, layer_pairs, layer_count);

    JPH::PhysicsSystem system;
    system.Init(max_bodies, 0, 2 * max_contacts, max_contacts, trees, tree_filter, layer_pairs);
    JPH::PhysicsSettings settings;
    settings.mPenetrationSlop = 0.005F;
    system.SetPhysicsSettings(settings);
    const std::vector<JPH::BodyID> awake = add_bodies(system.GetBodyInterface(), sleepers);
    system.OptimizeBroadPhase();

    JPH::TempAllocatorImpl scratch(scratch_bytes);
    // The calling thread works too.
    JPH::JobSystemThreadPool jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1);
    std::array<MemoryRecorder, rollback_ticks + 1> states;
    std::size_t tick = 0;
    const auto step = [&] {
        ++tick;
        if (system.Update(time_step, 1, &scratch, &jobs) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt dropped contacts: raise max_contacts");
        }
    };
    const auto save = [&] { system.SaveState(states[tick % states.size()].from_start()); };
    const auto restore = [&] {
        if (!system.RestoreState(states[tick % states.size()].from_start())) {
            throw std::runtime_error("Jolt could not restore its state");
        }
    };
    for (int settling = 0; settling < settling_ticks; ++settling) {
        step();
        save();
    }

    Stopwatch stepping;
    Stopwatch saving;
    Stopwatch restoring;
    Stopwatch rolling_back;
    for (int left = ticks; left > 0; --left) {
        stepping.time(step);
        saving.time(save);
        rolling_back.time([&] {
            tick -= rollback_ticks;
            restoring.time(restore);
            for (int again = 0; again < rollback_ticks; ++again) {
                step();
                save();
            }
        });
    }

    double height_sum = 0;
    for (const JPH::BodyID id : awake) {
        height_sum += system.GetBodyInterface().GetPosition(id).GetY();
    }
    std::printf("save %f\nrestore %f\nrollback %f\nchecksum %f\n", saving.mean_milliseconds(),
                restoring.mean_milliseconds(),
                stepping.mean_milliseconds() + saving.mean_milliseconds() + rolling_back.mean_milliseconds(),
                height_sum / awake_count);
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3 && argc != 4) {
        std::fputs("usage: bench_rollback_jolt TICKS THREADS [SLEEPERS]\n", stderr);
        return 2;
    }
    JPH::RegisterDefaultAllocator();
    JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
    simulate(std::stoi(argv[1]), std::stoi(argv[2]), argc == 4 ? std::stoi(argv[3]) : 0);
    JPH::UnregisterTypes();
    JPH::Factory::sInstance = nullptr;
}
