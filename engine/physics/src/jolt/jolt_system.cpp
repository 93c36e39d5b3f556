#include "jolt_system.hpp"

#include "job_system.hpp"
#include "shapes/terrain_shape.hpp"

#include <cairn/core/os/process.hpp>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <mutex>

namespace cairn {
namespace {

struct BroadPhaseLayers final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override { return 3; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(std::to_underlying(tree_of(layer)));
    }
};

struct BroadPhaseFilter final : JPH::ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return tree_of(layer) == BroadPhaseTree::moving && BroadPhaseTree{tree.GetValue()} != BroadPhaseTree::triggers;
    }
};

struct LayerPairFilter final : JPH::ObjectLayerPairFilter {
    explicit LayerPairFilter(LayerTable table) : layers(std::move(table)) {}

    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return layers.can_collide(named_layer_of(a), named_layer_of(b));
    }

    LayerTable layers;
};

/// Jolt calls it from any thread, but holds a lock meanwhile.
struct SleepListener final : JPH::BodyActivationListener {
    explicit SleepListener(JoltSystem& owner) : jolt(owner) {}

    void OnBodyActivated(const JPH::BodyID& /*id*/, JPH::uint64 /*user_data*/) override {}
    void OnBodyDeactivated(const JPH::BodyID& id, JPH::uint64 /*user_data*/) override { jolt.mark_changed(id); }

    JoltSystem& jolt;
};

} // namespace

void init_jolt() {
    static std::once_flag once;
    std::call_once(once, [] {
        JPH::RegisterDefaultAllocator();
        // The solver passes over megabytes of contacts a dozen times in each step, so huge pages help.
        static const JPH::AlignedAllocateFunction allocate = JPH::AlignedAllocate;
        JPH::AlignedAllocate = [](std::size_t size, std::size_t alignment) {
            void* block = allocate(size, alignment);
            os::prefer_huge_pages(block, size);
            return block;
        };
        static JPH::Factory factory;
        JPH::Factory::sInstance = &factory;
        JPH::RegisterTypes();
        register_terrain_shape();
    });
}

struct JoltSystem::Internals {
    /// Jolt reserves memory for `max_contacts` in each step, but pages that it never touches cost nothing.
    static JPH::uint temp_bytes(const PhysicsSettings& settings) {
        return (8U << 20U) + 1024U * settings.max_contacts + 256U * settings.max_bodies;
    }

    Internals(JoltSystem& owner, const PhysicsSettings& settings, const LayerTable& layers, JobPool& workers)
        : pool(workers), pair_filter(layers), sleep_listener(owner), temp_allocator(temp_bytes(settings)),
          jobs(make_job_system(pool, owner.system_)),
          single_thread_jobs(make_job_system(single_thread, owner.system_)) {}

    JobPool& pool;
    JobPool single_thread{1};
    BroadPhaseLayers broad_phase_layers;
    BroadPhaseFilter broad_phase_filter;
    LayerPairFilter pair_filter;
    SleepListener sleep_listener;
    JPH::TempAllocatorImplWithMallocFallback temp_allocator;
    std::unique_ptr<JPH::JobSystem> jobs;
    std::unique_ptr<JPH::JobSystem> single_thread_jobs;
};

JoltSystem::JoltSystem(const PhysicsSettings& settings, const LayerTable& layers, PassThrough pass_through,
                       JobPool& pool)
    : settings_(settings), internals_(std::make_unique<Internals>(*this, settings, layers, pool)),
      group_filter_(make_group_filter(std::move(pass_through))) {
    // Jolt sizes its pool of tree nodes from the body limit, and a small limit would leave too few for `add`.
    const JPH::uint capacity = std::max(settings.max_bodies, 4096);
    system_.Init(capacity, 0, 2 * settings.max_contacts, settings.max_contacts, internals_->broad_phase_layers,
                 internals_->broad_phase_filter, internals_->pair_filter);
    system_.SetBodyActivationListener(&internals_->sleep_listener);
    JPH::PhysicsSettings tuning;
    // With Jolt's default of 2 cm, a resting box sinks visibly into the floor.
    tuning.mPenetrationSlop = 0.005F;
    // A fraction of a swept body's radius. With Jolt's default of 0.25, a dropped marble stays sunk in the floor.
    tuning.mLinearCastMaxPenetration = 0.02F;
    system_.SetPhysicsSettings(tuning);
}

JoltSystem::~JoltSystem() = default;

JPH::TempAllocator& JoltSystem::temp_allocator() {
    return internals_->temp_allocator;
}

void JoltSystem::update_bounds(JPH::BodyID id) {
    system_.SaveBodyState(body(id), writer_);
    StateReader reader(writer_.take());
    system_.RestoreBodyState(body(id), reader);
}

void JoltSystem::set_gravity(const Vec3& gravity) {
    system_.SetGravity(to_jolt(gravity));
    captured_.contacts.reset();
}

const JoltOrigin& JoltSystem::origin_for(const Vec3& position) {
    if (system_.GetNumBodies() == 0 && !loading_ && !origin_.reaches(position)) {
        move_origin(JoltOrigin::near(position));
    }
    return origin_;
}

void JoltSystem::move_origin(const JoltOrigin& origin) {
    for (JPH::AABox& box : to_wake_) {
        box.Translate(origin.to_local(origin_.place));
    }
    origin_ = origin;
}

void JoltSystem::place_again(JPH::BodyID id, const Vec3& position) {
    body_interface().SetPosition(id, origin_.to_local(position), JPH::EActivation::DontActivate);
    mark_changed(id);
    // Every body leaves its place in the trees.
    ++added_since_rebuild_;
}

JPH::CollisionGroup JoltSystem::collision_group(Entity entity, Entity carrier, bool uses_filter) const {
    return {uses_filter || entity != carrier ? group_filter_.GetPtr() : nullptr,
            static_cast<JPH::uint32>(carrier.index), static_cast<JPH::uint32>(entity.index)};
}

Result<JPH::BodyID> JoltSystem::allocate_id(const JPH::BodyCreationSettings& settings) {
    if (loading_) {
        const BodyRole role = role_of(settings.mObjectLayer, *settings.GetShape());
        if (const auto saved = loading_->unused_ids.extract({settings.mUserData, role})) {
            return saved.mapped();
        }
    }
    captured_.free_ids.reset();
    if (free_ids_.empty()) {
        if (std::cmp_equal(ids_allocated_, settings_.max_bodies)) {
            return fail("there is room for {} bodies: raise physics.max_bodies in cairn.json", settings_.max_bodies);
        }
        free_ids_.emplace_back(ids_allocated_++, 0);
    }
    const JPH::BodyID id = free_ids_.back();
    free_ids_.pop_back();
    return id;
}

Result<JPH::Body*> JoltSystem::add(const JPH::BodyCreationSettings& settings) {
    Result<JPH::BodyID> id = allocate_id(settings);
    CAIRN_TRY(id);
    return &create_body(*id, settings, JPH::EActivation::Activate);
}

JPH::Body& JoltSystem::create_body(JPH::BodyID id, const JPH::BodyCreationSettings& settings,
                                   JPH::EActivation activation) {
    bodies_.resize(std::max<std::size_t>(bodies_.size(), id.GetIndex() + 1));
    bodies_[id.GetIndex()] = body_interface().CreateBodyWithID(id, settings);
    body_interface().AddBody(id, activation);
    mark_changed(id);
    // Adding bodies one by one unbalances the tree and uses up its nodes, and Jolt rebuilds it only in a step.
    if (++added_since_rebuild_ > std::max(512U, system_.GetNumBodies() / 2)) {
        rebuild_trees();
    }
    return body(id);
}

void JoltSystem::remove(const JPH::Body& body, const JPH::AABox& bounds) {
    const JPH::BodyID id = body.GetID();
    if (tree_of(body.GetObjectLayer()) != BroadPhaseTree::triggers) {
        wake_around(bounds);
    }
    destroy_body(id);
    free_ids_.emplace_back(id.GetIndex(), static_cast<JPH::uint8>(id.GetSequenceNumber() + 1));
    captured_.free_ids.reset();
}

void JoltSystem::destroy_body(JPH::BodyID id) {
    body_interface().RemoveBody(id);
    body_interface().DestroyBody(id);
    bodies_[id.GetIndex()] = nullptr;
    mark_changed(id);
    has_removed_since_step_ = true;
    captured_.contacts.reset();
}

void JoltSystem::wake_around(JPH::AABox bounds) {
    bounds.ExpandBy(JPH::Vec3::sReplicate(2 * system_.GetPhysicsSettings().mSpeculativeContactDistance));
    to_wake_.push_back(bounds);
}

void JoltSystem::flush_deferred() {
    if (added_since_rebuild_ > std::max(128U, system_.GetNumBodies() / 16)) {
        rebuild_trees();
    }
    for (const JPH::AABox& box : to_wake_) {
        wake_bodies_in(box);
    }
    to_wake_.clear();
}

void JoltSystem::rebuild_trees() {
    system_.OptimizeBroadPhase();
    added_since_rebuild_ = 0;
}

std::span<const JPH::BodyID> JoltSystem::bodies_in(const JPH::AABox& box, BroadPhaseTree tree) {
    collector_.Reset();
    system_.GetBroadPhaseQuery().CollideAABox(box, collector_, only_tree(tree));
    // The tree's node bounds and order depend on its history, which must not affect the result.
    std::sort(collector_.mHits.begin(), collector_.mHits.end());
    const auto misses = [&](JPH::BodyID id) { return !body(id).GetWorldSpaceBounds().Overlaps(box); };
    return {collector_.mHits.begin(), std::ranges::remove_if(collector_.mHits, misses).begin()};
}

std::span<const JPH::BodyID> JoltSystem::wake_bodies_in(const JPH::AABox& box) {
    const std::span<const JPH::BodyID> found = bodies_in(box, BroadPhaseTree::moving);
    for (const JPH::BodyID id : found) {
        body_interface().ActivateBody(id);
    }
    return found;
}

Status JoltSystem::step(double dt, JPH::ContactListener* listener) {
    seams_.listener = listener;
    seams_.step_length = static_cast<float>(dt);
    added_since_rebuild_ = 0;
    has_removed_since_step_ = false;
    captured_.contacts.reset();
    const JPH::uint awake = system_.GetNumActiveBodies(JPH::EBodyType::RigidBody);
    const bool is_heavy = awake > 1000;
    // With few bodies, the step takes less time than waking a worker.
    JPH::JobSystem* jobs = awake < 64 ? internals_->single_thread_jobs.get() : internals_->jobs.get();
    internals_->pool.stay_awake_for(std::chrono::milliseconds(is_heavy ? 100 : 0));
    const JPH::EPhysicsUpdateError error = system_.Update(static_cast<float>(dt), 1, &internals_->temp_allocator, jobs);
    internals_->pool.stay_awake_for(std::chrono::milliseconds(is_heavy ? 2 : 0));
    if (error != JPH::EPhysicsUpdateError::None) {
        return fail("there is room for {} contacts between bodies: raise physics.max_contacts in cairn.json",
                    settings_.max_contacts);
    }
    return {};
}

} // namespace cairn
