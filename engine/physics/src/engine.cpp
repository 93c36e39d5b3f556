#include "engine.hpp"

#include "pool_jobs.hpp"
#include "terrain_shape.hpp"

#include <cairn/core/system.hpp>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <mutex>

namespace cairn {
namespace {

struct Trees final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override { return 3; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(std::to_underlying(tree_of(layer)));
    }
};

struct TreeFilter final : JPH::ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return tree_of(layer) == BodyTree::moving && BodyTree{tree.GetValue()} != BodyTree::triggers;
    }
};

struct PairFilter final : JPH::ObjectLayerPairFilter {
    explicit PairFilter(NamedLayers named) : layers(std::move(named)) {}

    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return layers.meet(named_layer_of(a), named_layer_of(b));
    }

    NamedLayers layers;
};

} // namespace

void start_jolt() {
    static std::once_flag once;
    std::call_once(once, [] {
        JPH::RegisterDefaultAllocator();
        // The solver sweeps through megabytes of contacts a dozen times in each step.
        static const JPH::AlignedAllocateFunction allocate = JPH::AlignedAllocate;
        JPH::AlignedAllocate = [](std::size_t size, std::size_t alignment) {
            void* block = allocate(size, alignment);
            prefer_huge_pages(block, size);
            return block;
        };
        static JPH::Factory factory;
        JPH::Factory::sInstance = &factory;
        JPH::RegisterTypes();
        register_terrain_shape();
    });
}

struct Engine::Parts {
    /// Jolt sets aside room for every allowed contact in each step, but pages that it never touches cost nothing.
    static JPH::uint scratch_bytes(const PhysicsSettings& settings) {
        return (8U << 20U) + 1024U * settings.max_contacts + 256U * settings.max_bodies;
    }

    Parts(const PhysicsSettings& settings, const NamedLayers& layers, JobPool& workers)
        : pool(workers), pair_filter(layers), scratch(scratch_bytes(settings)), jobs(make_job_system(pool)),
          jobs_alone(make_job_system(alone)) {}

    JobPool& pool;
    JobPool alone{1};
    Trees trees;
    TreeFilter tree_filter;
    PairFilter pair_filter;
    JPH::TempAllocatorImplWithMallocFallback scratch;
    std::unique_ptr<JPH::JobSystem> jobs;
    std::unique_ptr<JPH::JobSystem> jobs_alone;
};

Engine::Engine(const PhysicsSettings& settings, const NamedLayers& layers, PassThrough pass_through, JobPool& pool)
    : settings_(settings), parts_(std::make_unique<Parts>(settings, layers, pool)),
      groups_(make_group_filter(std::move(pass_through))) {
    // Tree nodes are allotted by the body limit, and a small limit would leave too few for `add` to work with.
    const JPH::uint room = std::max(settings.max_bodies, 4096);
    system_.Init(room, 0, 2 * settings.max_contacts, settings.max_contacts, parts_->trees, parts_->tree_filter,
                 parts_->pair_filter);
    system_.SetGravity(to_jolt(settings.gravity));
    JPH::PhysicsSettings tuning;
    // Jolt's own 2 cm shows: a box rests visibly sunk into the floor.
    tuning.mPenetrationSlop = 0.005F;
    // As a share of a swept body's radius. With Jolt's own quarter, a marble that is dropped stays sunk into the floor.
    tuning.mLinearCastMaxPenetration = 0.02F;
    system_.SetPhysicsSettings(tuning);
}

Engine::~Engine() = default;

JPH::TempAllocator& Engine::scratch() {
    return parts_->scratch;
}

JPH::CollisionGroup Engine::group_of(Entity entity, Entity carrier, bool choosy) const {
    return {choosy || entity != carrier ? groups_.GetPtr() : nullptr, carrier.index, entity.index};
}

Result<JPH::BodyID> Engine::take_id(const JPH::BodyCreationSettings& settings) {
    const auto saved = expected_.find({settings.mUserData, role_of(settings.mObjectLayer, *settings.GetShape())});
    if (saved != expected_.end()) {
        return saved->second.id;
    }
    if (free_ids_.empty()) {
        if (std::cmp_equal(ids_made_, settings_.max_bodies)) {
            return fail("there is room for {} bodies: raise physics.max_bodies in cairn.json", settings_.max_bodies);
        }
        free_ids_.emplace_back(ids_made_++, 0);
    }
    const JPH::BodyID id = free_ids_.back();
    free_ids_.pop_back();
    return id;
}

Result<JPH::Body*> Engine::add(const JPH::BodyCreationSettings& settings) {
    Result<JPH::BodyID> id = take_id(settings);
    CAIRN_TRY(id);
    JPH::Body* body = bodies().CreateBodyWithID(*id, settings);
    if (body == nullptr) {
        return fail("the save gives two bodies one ID");
    }
    bodies().AddBody(body->GetID(), JPH::EActivation::Activate);
    // Bodies added one by one make a lopsided tree, which only a step rebuilds, and use up its nodes.
    if (++added_since_rebuild_ > std::max(512U, system_.GetNumBodies() / 2)) {
        rebuild_trees();
    }
    return body;
}

void Engine::remove(JPH::Body& body) {
    const JPH::BodyID id = body.GetID();
    if (tree_of(body.GetObjectLayer()) != BodyTree::triggers) {
        wake_around(body);
    }
    bodies().RemoveBody(id);
    bodies().DestroyBody(id);
    free_ids_.emplace_back(id.GetIndex(), static_cast<JPH::uint8>(id.GetSequenceNumber() + 1));
}

void Engine::wake_around(const JPH::Body& body) {
    JPH::AABox reach = body.GetWorldSpaceBounds();
    reach.ExpandBy(JPH::Vec3::sReplicate(2 * system_.GetPhysicsSettings().mSpeculativeContactDistance));
    to_wake_.push_back(reach);
}

void Engine::settle() {
    if (added_since_rebuild_ > std::max(128U, system_.GetNumBodies() / 16)) {
        rebuild_trees();
    }
    for (const JPH::AABox& reach : to_wake_) {
        wake_within(reach);
    }
    to_wake_.clear();
}

void Engine::rebuild_trees() {
    system_.OptimizeBroadPhase();
    added_since_rebuild_ = 0;
}

std::span<const JPH::BodyID> Engine::within(const JPH::AABox& reach, BodyTree tree) {
    nearby_.Reset();
    system_.GetBroadPhaseQuery().CollideAABox(reach, nearby_, only(tree));
    // The tree's bounds and order depend on its history, which must not show.
    std::sort(nearby_.mHits.begin(), nearby_.mHits.end());
    const auto misses = [&](JPH::BodyID id) { return !body(id).GetWorldSpaceBounds().Overlaps(reach); };
    return {nearby_.mHits.begin(), std::ranges::remove_if(nearby_.mHits, misses).begin()};
}

std::span<const JPH::BodyID> Engine::wake_within(const JPH::AABox& reach) {
    const std::span<const JPH::BodyID> found = within(reach, BodyTree::moving);
    for (const JPH::BodyID id : found) {
        bodies().ActivateBody(id);
    }
    return found;
}

Status Engine::step(double dt, JPH::ContactListener* listener) {
    seams_.listener = listener;
    seams_.step_length = static_cast<float>(dt);
    added_since_rebuild_ = 0;
    const JPH::uint awake = system_.GetNumActiveBodies(JPH::EBodyType::RigidBody);
    const bool heavy = awake > 1000;
    // A few bodies are done sooner than a worker wakes.
    JPH::JobSystem* jobs = awake < 64 ? parts_->jobs_alone.get() : parts_->jobs.get();
    parts_->pool.stay_awake_for(std::chrono::milliseconds(heavy ? 100 : 0));
    const JPH::EPhysicsUpdateError error = system_.Update(static_cast<float>(dt), 1, &parts_->scratch, jobs);
    parts_->pool.stay_awake_for(std::chrono::milliseconds(heavy ? 2 : 0));
    if (error != JPH::EPhysicsUpdateError::None) {
        return fail("there is room for {} contacts between bodies: raise physics.max_contacts in cairn.json",
                    settings_.max_contacts);
    }
    return {};
}

} // namespace cairn
