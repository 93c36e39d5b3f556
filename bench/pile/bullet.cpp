// The pile scene in Bullet, on one thread with its default solver settings.
#include "pile.hpp"

#include <btBulletDynamicsCommon.h>

#include <array>
#include <cmath>
#include <deque>
#include <string>

namespace {

btRigidBody::btRigidBodyConstructionInfo describe_body(btCollisionShape& shape, float mass, const btVector3& position) {
    btVector3 inertia(0, 0, 0);
    shape.calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo body(mass, nullptr, &shape, inertia);
    body.m_startWorldTransform.setOrigin(position);
    // Bullet multiplies the frictions of a touching pair, where Jolt takes their geometric mean.
    body.m_friction = std::sqrt(pile::friction);
    body.m_angularDamping = pile::angular_damping;
    return body;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: bench_pile_bullet TICKS\n", stderr);
        return 2;
    }
    const int ticks = std::stoi(argv[1]);

    btBoxShape slab({pile::ground_half_width, pile::ground_half_height, pile::ground_half_width});
    btBoxShape box({pile::box_half_side, pile::box_half_side, pile::box_half_side});
    btSphereShape sphere(pile::sphere_radius);
    btCapsuleShape capsule(pile::capsule_radius, pile::capsule_cylinder_height);
    const std::array<btCollisionShape*, 3> shapes{&box, &sphere, &capsule};

    // Declared before the world, whose destructor still touches them.
    btRigidBody ground(describe_body(slab, 0, {0, -pile::ground_half_height, 0}));
    std::deque<btRigidBody> bodies;

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
    world.setGravity({0, -pile::gravity, 0});

    world.addRigidBody(&ground);
    for (const auto& [shape, x, y, z] : pile::placements()) {
        btRigidBody& body = bodies.emplace_back(describe_body(*shapes[shape], pile::mass, {x, y, z}));
        body.setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(&body);
    }

    const double milliseconds = pile::mean_milliseconds(ticks, [&] { world.stepSimulation(pile::time_step, 0); });

    double height_sum = 0;
    for (const btRigidBody& body : bodies) {
        height_sum += body.getCenterOfMassPosition().y();
    }
    pile::report(milliseconds, height_sum / bodies.size());
}
