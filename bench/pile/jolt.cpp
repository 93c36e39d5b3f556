// The floor of the pile scene: Jolt with no engine around it, set up as Cairn sets it up.
#include "pile.hpp"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <array>
#include <stdexcept>
#include <string>

namespace {

constexpr JPH::ObjectLayer static_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;
constexpr unsigned layer_count = 2;

constexpr unsigned max_bodies = 4096;
constexpr unsigned max_body_pairs = 65536;
constexpr unsigned max_contacts = 32768;
constexpr unsigned scratch_bytes = 64U << 20U;

void add_ground(JPH::BodyInterface& bodies) {
    const JPH::Vec3 half_size(pile::ground_half_width, pile::ground_half_height, pile::ground_half_width);
    JPH::BodyCreationSettings ground(new JPH::BoxShape(half_size), JPH::RVec3(0, -pile::ground_half_height, 0),
                                     JPH::Quat::sIdentity(), JPH::EMotionType::Static, static_layer);
    ground.mFriction = pile::friction;
    bodies.CreateAndAddBody(ground, JPH::EActivation::DontActivate);
}

std::vector<JPH::BodyID> add_pile(JPH::BodyInterface& bodies) {
    const std::array<JPH::ShapeRefC, 3> shapes{
        new JPH::BoxShape(JPH::Vec3::sReplicate(pile::box_half_side)),
        new JPH::SphereShape(pile::sphere_radius),
        new JPH::CapsuleShape(pile::capsule_cylinder_height / 2, pile::capsule_radius),
    };
    std::vector<JPH::BodyID> ids;
    for (const auto& [shape, x, y, z] : pile::placements()) {
        JPH::BodyCreationSettings body(shapes[shape], JPH::RVec3(x, y, z), JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Dynamic, moving_layer);
        body.mFriction = pile::friction;
        body.mAllowSleeping = false;
        body.mLinearDamping = 0;
        body.mAngularDamping = pile::angular_damping;
        body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = pile::mass;
        ids.push_back(bodies.CreateAndAddBody(body, JPH::EActivation::Activate));
    }
    return ids;
}

void simulate(int ticks, int threads) {
    JPH::ObjectLayerPairFilterTable layer_pairs(layer_count);
    layer_pairs.EnableCollision(moving_layer, static_layer);
    layer_pairs.EnableCollision(moving_layer, moving_layer);
    JPH::BroadPhaseLayerInterfaceTable trees(layer_count, layer_count);
    trees.MapObjectToBroadPhaseLayer(static_layer, JPH::BroadPhaseLayer(static_layer));
    trees.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(moving_layer));
    const JPH::ObjectVsBroadPhaseLayerFilterTable tree_filter(trees, layer_count, layer_pairs, layer_count);

    JPH::PhysicsSystem system;
    system.Init(max_bodies, 0, max_body_pairs, max_contacts, trees, tree_filter, layer_pairs);
    system.SetGravity(JPH::Vec3(0, -pile::gravity, 0));
    JPH::PhysicsSettings settings;
    settings.mPenetrationSlop = 0.005F;
    system.SetPhysicsSettings(settings);

    JPH::BodyInterface& bodies = system.GetBodyInterface();
    add_ground(bodies);
    const std::vector<JPH::BodyID> ids = add_pile(bodies);
    system.OptimizeBroadPhase();

    JPH::TempAllocatorImpl scratch(scratch_bytes);
    // The calling thread works too.
    JPH::JobSystemThreadPool jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1);
    const double milliseconds = pile::mean_milliseconds(ticks, [&] {
        if (system.Update(pile::time_step, 1, &scratch, &jobs) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt dropped contacts: raise max_body_pairs and max_contacts");
        }
    });

    double height_sum = 0;
    for (const JPH::BodyID id : ids) {
        height_sum += bodies.GetPosition(id).GetY();
    }
    pile::report(milliseconds, height_sum / ids.size());
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: bench_pile_jolt TICKS THREADS\n", stderr);
        return 2;
    }
    JPH::RegisterDefaultAllocator();
    JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
    simulate(std::stoi(argv[1]), std::stoi(argv[2]));
    JPH::UnregisterTypes();
    JPH::Factory::sInstance = nullptr;
}
