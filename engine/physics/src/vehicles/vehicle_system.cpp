#include "vehicle_system.hpp"

#include "bodies/body_system.hpp"
#include "physics_world.hpp"
#include "wheel_tester.hpp"

#include <ranges>

namespace cairn {
namespace {

// Jolt writes a flag, the controller's numbers, 17 words for each wheel, and 5 more words.
constexpr std::size_t wheel_size = 68;
constexpr std::size_t tail_size = 20;
/// In m/s.
constexpr double max_speed = 1e5;

/// Until the first step, Jolt leaves unset the three vectors after a wheel's third word, and the one that starts the
/// tail.
std::string without_unset_words(std::string solver, std::size_t wheels) {
    for (std::size_t wheel = 1; wheel <= wheels; ++wheel) {
        solver.replace(solver.size() - tail_size - wheel * wheel_size + 12, 36, 36, '\0');
    }
    return solver.replace(solver.size() - tail_size, 12, 12, '\0');
}

/// A wheel's third word is the ID of its ground, which is only compared with that of none.
bool is_plausible_solver(std::string solver, std::size_t wheels, double mass) {
    if (solver.size() < 1 + wheels * wheel_size + tail_size || solver.front() != 1) {
        return false;
    }
    for (std::size_t wheel = 1; wheel <= wheels; ++wheel) {
        solver.replace(solver.size() - tail_size - wheel * wheel_size + 8, 4, 4, '\0');
    }
    return are_floats_within(std::string_view(solver).substr(1, solver.size() - 5), 1e9 + 1e3 * mass);
}

} // namespace

void VehicleSystem::State::serialize(Archive& archive) {
    auto count = static_cast<std::uint8_t>(wheels.size());
    archive(entity, solver, driver.steering, driver.shift_left, speed, rpm, count);
    wheels.resize(count);
    for (WheelState& wheel : wheels) {
        archive(wheel.ground, wheel.point, wheel.normal, wheel.slip, wheel.load, wheel.lift, wheel.spin, wheel.angle,
                wheel.steering);
        archive.expect(!wheel.ground.is_local());
    }
    archive.expect(std::abs(driver.steering) <= 1 && driver.shift_left <= 1 && std::abs(speed) <= max_speed);
}

VehicleSystem::VehicleSystem(World& world, PhysicsWorld& physics) : world_(world), physics_(physics), states_(world) {}

VehicleSystem::~VehicleSystem() = default;

void VehicleSystem::add(Entity entity) {
    invalidate(entity);
    states_.edit(entity) = {.entity = entity,
                            .wheels = std::vector<WheelState>(states_.parts.find(entity)->wheels.size())};
}

void VehicleSystem::remove(Entity entity) {
    invalidate(entity);
    states_.edit(entity) = {};
}

void VehicleSystem::invalidate(Entity entity) {
    if (const PartStore::Slot slot = states_.parts.slot_of(entity); slot < std::ssize(built_)) {
        built_[slot].reset();
    }
}

VehicleSystem::Built& VehicleSystem::built_for(PartStore::Slot slot, JPH::Body& body) {
    const Entity entity = states_.parts.owner(slot);
    const Vec3& scale = physics_.bodies().pose_of(entity).scale;
    const float inverse_mass = body.GetMotionProperties()->GetInverseMass();
    built_.resize(std::max<std::size_t>(built_.size(), slot + 1));
    std::unique_ptr<Built>& built = built_[slot];
    if (built && built->entity == entity && built->body == &body && built->shape == body.GetShape() &&
        built->inverse_mass == inverse_mass && built->scale == scale) {
        return *built;
    }
    tester_ = tester_ != nullptr ? tester_ : make_wheel_tester(world_);
    built = std::make_unique<Built>(entity, &body, body.GetShape(), inverse_mass, scale,
                                    Drivetrain(states_.parts.at(slot), body, scale));
    JPH::VehicleConstraint& constraint = built->drivetrain.constraint();
    constraint.SetVehicleCollisionTester(tester_);
    constraint.SaveState(writer_);
    built->fresh_solver = without_unset_words(std::string(writer_.take()), constraint.GetWheels().size());
    return *built;
}

/// Jolt wakes nothing when the ground goes from under wheels, so a parked vehicle feels for it now and then.
bool VehicleSystem::needs_step(const Vehicle& part, const State& state, const JPH::Body& body) {
    constexpr std::uint64_t ticks_between_checks = 15;
    if (part.throttle != 0 || part.steering != state.driver.steering ||
        (part.steering != 0 && part.type == VehicleType::tracked)) {
        physics_.jolt()->body_interface().ActivateBody(body.GetID());
    }
    const auto is_on_moving_ground = [&](const WheelState& wheel) {
        const JPH::Body* ground = physics_.body_of(wheel.ground);
        return ground != nullptr && ground->IsActive();
    };
    return body.IsActive() || (world_.tick + world_.entities.serial(state.entity)) % ticks_between_checks == 0 ||
           std::ranges::any_of(state.wheels, is_on_moving_ground);
}

void VehicleSystem::begin_step() {
    stepping_.clear();
    for (const PartStore::Slot slot : states_.parts.order(Side::shared)) {
        const Entity entity = slot != PartStore::no_slot ? states_.parts.owner(slot) : Entity();
        JPH::Body* body = states_.find(entity) != nullptr && world_.entities.alive(entity)
                              ? physics_.bodies().body_of(entity)
                              : nullptr;
        if (body == nullptr || !body->IsDynamic() || !needs_step(states_.parts.at(slot), states_.at(slot), *body)) {
            continue;
        }
        Vehicle& part = states_.parts.at(slot);
        State& state = states_.edit_slot(slot);
        const Built& built = built_for(slot, *body);
        JPH::VehicleConstraint& constraint = built.drivetrain.constraint();
        const bool is_fresh = state.solver.size() != built.fresh_solver.size();
        StateReader reader(is_fresh ? built.fresh_solver : state.solver);
        constraint.RestoreState(reader);
        const int old_gear = part.gear;
        if (is_fresh) {
            // One that is spawned at speed is already rolling.
            state.speed = -(body->GetRotation().Conjugated() * body->GetLinearVelocity()).GetZ();
            built.drivetrain.roll_at(part, state.speed);
        }
        built.drivetrain.drive(part, state.driver, state.speed, world_.dt);
        if (part.gear != old_gear) {
            states_.parts.mark_state_changed(slot);
        }
        constraint.SetConstraintPriority(~static_cast<std::uint32_t>(world_.entities.serial(entity)));
        physics_.jolt()->system().AddConstraint(&constraint);
        physics_.jolt()->system().AddStepListener(&constraint);
        stepping_.push_back(slot);
    }
}

void VehicleSystem::read_wheels(State& state, const Built& built) const {
    JoltSystem& jolt = *physics_.jolt();
    const JPH::Body& body = *built.body;
    const double dt = world_.dt / substep_count(world_.dt);
    JPH::Vec3 ground_velocity = JPH::Vec3::sZero();
    state.wheels.resize(built.drivetrain.constraint().GetWheels().size());
    for (JPH::uint index = 0; index < state.wheels.size(); ++index) {
        const JPH::Wheel& wheel = *built.drivetrain.constraint().GetWheel(index);
        WheelState read{.lift = built.drivetrain.rest_length(index) - wheel.GetSuspensionLength(),
                        .spin = wheel.GetAngularVelocity(),
                        .angle = wheel.GetRotationAngle(),
                        .steering = -wheel.GetSteerAngle()};
        if (wheel.HasContact()) {
            ground_velocity = wheel.GetContactPointVelocity();
            const JPH::Vec3 relative = body.GetPointVelocity(wheel.GetContactPosition()) - ground_velocity;
            read.ground = entity_of(jolt.body(wheel.GetContactBodyID()));
            read.point = jolt.origin().to_world(wheel.GetContactPosition());
            read.normal = from_jolt(wheel.GetContactNormal());
            read.slip = glm::length(
                Vec2(relative.Dot(wheel.GetContactLongitudinal()) - read.spin * wheel.GetSettings()->mRadius,
                     relative.Dot(wheel.GetContactLateral())));
            read.load = wheel.GetSuspensionLambda() / dt;
        }
        if (!body.IsActive() && std::abs(read.lift - state.wheels[index].lift) > 0.02) {
            jolt.body_interface().ActivateBody(body.GetID());
        }
        state.wheels[index] = read;
    }
    const double speed = -(body.GetRotation().Conjugated() * (body.GetLinearVelocity() - ground_velocity)).GetZ();
    state.speed = std::clamp(speed, -max_speed, max_speed);
    state.rpm = built.drivetrain.rpm();
}

void VehicleSystem::end_step() {
    for (const PartStore::Slot slot : stepping_) {
        JPH::VehicleConstraint& constraint = built_[slot]->drivetrain.constraint();
        physics_.jolt()->system().RemoveStepListener(&constraint);
        physics_.jolt()->system().RemoveConstraint(&constraint);
        State& state = states_.edit_slot(slot);
        built_[slot]->drivetrain.select_neutral();
        constraint.SaveState(writer_);
        state.solver = writer_.take();
        read_wheels(state, *built_[slot]);
        // The step resets the sleep timer of one whose engine runs, even while it is asleep.
        physics_.jolt()->mark_changed(built_[slot]->body->GetID());
    }
}

void VehicleSystem::find_nodes(const Vehicle& part, Built& built) const {
    const Asset<ModelData> model = model_data_of(world_, built.entity);
    if (built.model.lock() == model && built.nodes.size() == part.wheels.size()) {
        return;
    }
    built.model = model;
    built.nodes.assign(part.wheels.size(), {.node = -1});
    const std::vector<Affine> rest = model ? rest_transforms(*model) : std::vector<Affine>();
    for (int node = 0; node < std::ssize(rest); ++node) {
        for (const auto& [wheel, placed] : std::views::zip(part.wheels, built.nodes)) {
            placed = wheel.node == model->nodes[node].name ? PlacedNode{node, rest[node][3], rotation_of(rest[node])}
                                                           : placed;
        }
    }
}

void VehicleSystem::pose_wheels() {
    for (const PartStore::Slot slot : stepping_) {
        const Vehicle& part = states_.parts.at(slot);
        const State& state = states_.at(slot);
        Built& built = *built_[slot];
        find_nodes(part, built);
        placed_.clear();
        for (const auto& [wheel, now, rest] : std::views::zip(part.wheels, state.wheels, built.nodes)) {
            const Vec3 centre = wheel.position.value_or(Vec3(0));
            const Vec3 lift(0, now.lift / built.scale.y, 0);
            const Quat roll = glm::angleAxis(-now.angle, Vec3(1, 0, 0));
            const Quat turn = glm::angleAxis(-now.steering * glm::sign(built.scale.x), Vec3(0, 1, 0)) * roll;
            if (world_.entities.alive(wheel.entity) && world_.hierarchy.parent(wheel.entity) == state.entity) {
                Pose& pose = world_.transforms.edit(wheel.entity);
                pose.position = centre + lift;
                pose.rotation = turn * wheel.rest_rotation.value_or(no_rotation);
            }
            // The two wheels of a node that is a whole axle lift it together, and cannot steer it.
            if (const auto axle = std::ranges::find(placed_, rest.node, &PlacedNode::node); axle != placed_.end()) {
                const WheelState& first =
                    state.wheels[std::ranges::find(built.nodes, rest.node, &PlacedNode::node) - built.nodes.begin()];
                *axle = {rest.node,
                         centre + (lift + Vec3(0, first.lift / built.scale.y, 0)) / 2.0 +
                             roll * (rest.position - centre),
                         roll * rest.rotation};
            } else if (rest.node >= 0) {
                placed_.push_back({rest.node, centre + lift + turn * (rest.position - centre), turn * rest.rotation});
            }
        }
        if (!placed_.empty()) {
            std::ranges::sort(placed_, {}, &PlacedNode::node);
            place_nodes(world_, state.entity, placed_);
        }
    }
}

void VehicleSystem::rewind(const Snapshot& target) {
    states_.rewind(target, [](std::size_t /*slot*/, const State& /*old*/) {});
}

void VehicleSystem::restore(std::span<const State> saved) {
    for (const State& vehicle : saved) {
        const State* state = states_.find(vehicle.entity);
        const Body* body = state != nullptr ? physics_.bodies().part_of(vehicle.entity) : nullptr;
        if (state != nullptr && state->wheels.size() == vehicle.wheels.size() &&
            is_plausible_solver(vehicle.solver, vehicle.wheels.size(), body != nullptr ? body->mass : 0)) {
            states_.edit(vehicle.entity) = vehicle;
        }
    }
}

} // namespace cairn
