#include "space.hpp"

#include "characters.hpp"
#include "joints.hpp"
#include "poses.hpp"
#include "triggers.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

#include <cmath>

namespace cairn {
namespace {

constexpr double top_speed = 1000;

/// In radians a second: 200, or what a smaller body needs to roll at 100 m/s.
double top_spin_of(const JPH::Shape& shape) {
    const Vec3 half = from_jolt(shape.GetLocalBounds().GetExtent());
    std::array sides{half.x, half.y, half.z};
    std::ranges::sort(sides);
    // A coin, a ball and a pencil all roll on their middle one.
    return std::max(200.0, 100 / std::max(sides[1], 1e-4));
}

/// Jolt takes an inertia below 1e-6 kg m^2 for a mistake, and uses that of a ball of radius 1 m in its place.
void set_inertia(JPH::Body& body, double mass) {
    JPH::MassProperties solid = body.GetShape()->GetMassProperties();
    const float size = solid.mInertia.GetDiagonal3().ReduceMax();
    solid.mInertia = solid.mInertia * (1 / size);
    JPH::Mat44 axes{};
    JPH::Vec3 moments{};
    if (std::isnormal(size) && solid.DecomposePrincipalMomentsOfInertia(axes, moments)) {
        const Vec3 inertia = from_jolt(moments) * (mass * size / solid.mMass);
        body.GetMotionProperties()->SetInverseInertia(to_jolt(1.0 / inertia), axes.GetQuaternion());
    }
}

Edges edges_of(const Body& part) {
    if (part.motion != Motion::dynamic) {
        return Edges::sharp;
    }
    return part.shapes.size() > 1 ? Edges::barely_rounded : Edges::rounded;
}

JPH::EMotionType motion_type_of(Motion motion) {
    constexpr std::array types{JPH::EMotionType::Dynamic, JPH::EMotionType::Static, JPH::EMotionType::Kinematic};
    return types[static_cast<int>(motion)];
}

} // namespace

std::unexpected<Error> in_field_unless(Error error, std::string_view name, std::string_view assigned) {
    return name == assigned ? std::unexpected(std::move(error)) : in_field(std::move(error), name);
}

Space::Space(World& world, PhysicsSettings settings, NamedLayers layers, JobPool& pool)
    : world_(world), settings_(std::move(settings)), layers_(std::move(layers)), pool_(pool), links_(world),
      watcher_(world.transforms.add_watcher(/*hears_of_new=*/false)), touches_(world),
      triggers_(std::make_unique<Triggers>(world, *this)), joints_(std::make_unique<Joints>(world, *this)),
      characters_(std::make_unique<Characters>(world, *this)) {
    on_terrain_shutdown(world, [this](Entity entity) {
        if (engine_) {
            terrains_.remove(*engine_, entity);
        }
        return touches_.end_all(entity);
    });
}

Space::~Space() = default;

Engine& Space::started_engine() {
    if (!engine_) {
        start_jolt();
        const auto by_index = [this](std::uint32_t a, std::uint32_t b) {
            const std::span generations = world_.entities.generations();
            return pass_through({a, generations[a]}, {b, generations[b]});
        };
        engine_ = std::make_unique<Engine>(settings_, layers_, by_index, pool_);
    }
    return *engine_;
}

void Space::set_gravity(const Vec3& gravity) {
    if (std::exchange(settings_.gravity, gravity) != gravity && engine_) {
        engine_->system().SetGravity(to_jolt(gravity));
        engine_->wake_within(JPH::AABox::sBiggest());
    }
}

Entity Space::carrier_of(Entity entity) {
    for (Entity above = entity; above; above = world_.hierarchy.parent(above)) {
        const Body* part = parts_.find(above);
        if ((part != nullptr && part->motion == Motion::dynamic) || characters_->part_of(above) != nullptr) {
            return above;
        }
    }
    return entity;
}

bool Space::ignores(Entity a, Entity b) {
    const auto lists = [this](Entity owner, Entity other) {
        const Body* body = parts_.find(owner);
        const Character* character = characters_->part_of(owner);
        return (body != nullptr && std::ranges::contains(body->ignore, other)) ||
               (character != nullptr && std::ranges::contains(character->ignore, other));
    };
    return lists(a, b) || lists(b, a);
}

bool Space::pass_through(Entity a, Entity b) {
    // A character's body cannot be moved by the step, so it would hold down a lift or a seesaw.
    const auto stands_on = [this](Entity owner, Entity other) {
        const Character* character = characters_->part_of(owner);
        return character != nullptr && character->ground == other;
    };
    return ignores(a, b) || joints_->separates(a, b) || stands_on(a, b) || stands_on(b, a);
}

void Space::regroup(Entity entity) {
    const bool choosy = !parts_.find(entity)->ignore.empty() || joints_->holds(entity);
    links_.find(entity)->body->SetCollisionGroup(engine_->group_of(entity, carrier_of(entity), choosy));
}

JPH::Body* Space::solid_of(Entity entity) {
    const Link* link = links_.find(entity);
    return link != nullptr ? link->body : characters_->body_of(entity);
}

Result<Space::Link> Space::starting_link(Entity entity) {
    if (loading_ && loading_->links.contains(entity.index)) {
        return loading_->links.at(entity.index).first;
    }
    return collider_pose(world_, entity).transform([](const Pose& pose) { return Link{.pose = pose}; });
}

Status Space::build(Entity entity, std::string_view assigned) {
    Engine& engine = started_engine();
    Body& part = *parts_.find(entity);
    Result<Link> link = starting_link(entity);
    CAIRN_TRY(link);
    Result<int> layer = layers_.find(part.layer);
    if (!layer) {
        return in_field_unless(std::move(layer.error()), "layer", assigned);
    }
    const bool is_dynamic = part.motion == Motion::dynamic;
    auto collider = (is_dynamic ? require_solid(part.shapes, "a dynamic body") : Status()).and_then([&] {
        return colliders_.get(world_, entity, part.shapes, link->pose.scale, edges_of(part));
    });
    if (!collider) {
        return in_field_unless(std::move(collider.error()), "shapes", assigned);
    }

    const BodyTree tree = part.motion == Motion::fixed ? BodyTree::fixed : BodyTree::moving;
    JPH::BodyCreationSettings settings(collider->GetPtr(), to_jolt(link->pose.position), to_jolt(link->pose.rotation),
                                       motion_type_of(part.motion), object_layer(tree, *layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    // A mesh has no inertia to calculate, and only a dynamic body uses its own.
    settings.mOverrideMassProperties = is_dynamic ? JPH::EOverrideMassProperties::CalculateInertia
                                                  : JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride = {static_cast<float>(part.mass), JPH::Mat44::sIdentity()};
    settings.mMaxLinearVelocity = top_speed;
    settings.mMaxAngularVelocity = static_cast<float>(top_spin_of(**collider));
    // Jolt sweeps such a body only in the steps in which it moves far for its size.
    settings.mMotionQuality = is_dynamic ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;

    remove(entity);
    Result<JPH::Body*> body = engine.add(settings);
    CAIRN_TRY(body);
    if (is_dynamic) {
        set_inertia(**body, part.mass);
    }
    link->body = *body;
    link->jumps = jumps_above(world_, entity);
    links_.put(entity, *link);
    watch(entity);
    regroup(entity);
    tune(entity);
    if (!is_dynamic) {
        engine.wake_around(**body);
    }
    if (part.motion == Motion::fixed) {
        triggers_->review_visits_by(entity);
    }
    return {};
}

void Space::remove(Entity entity) {
    if (Link* link = links_.find(entity)) {
        joints_->release(entity);
        engine_->remove(*link->body);
        *link = {};
    }
}

void Space::tune(Entity entity) {
    Body& part = *parts_.find(entity);
    JPH::Body& body = *links_.find(entity)->body;
    body.SetFriction(static_cast<float>(part.friction));
    body.SetRestitution(static_cast<float>(part.restitution));
    if (!body.IsStatic()) {
        JPH::MotionProperties& motion = *body.GetMotionProperties();
        motion.SetLinearDamping(static_cast<float>(part.linear_damping));
        motion.SetAngularDamping(static_cast<float>(part.angular_damping));
        motion.SetGravityFactor(static_cast<float>(part.gravity_scale));
        engine_->bodies().ActivateBody(body.GetID());
    }
    const std::pair velocities(part.velocity, part.angular_velocity);
    set_velocities(entity, part.velocity, part.angular_velocity);
    if (world_.loading) {
        std::tie(part.velocity, part.angular_velocity) = velocities;
    }
}

void Space::set_velocities(Entity entity, const Vec3& linear, const Vec3& angular) {
    Body& part = *parts_.find(entity);
    Link& link = *links_.find(entity);
    const bool moves = !link.body->IsStatic();
    part.velocity = moves ? limited(linear, top_speed) : Vec3(0);
    part.angular_velocity =
        moves ? limited(angular, link.body->GetMotionProperties()->GetMaxAngularVelocity()) : Vec3(0);
    part.sleeping = false;
    if (moves) {
        // Nothing would start a slow kinematic body again once sleep had stopped it.
        link.body->SetAllowSleeping(part.can_sleep && !(link.body->IsKinematic() && has_velocity(part)));
        engine_->bodies().SetLinearAndAngularVelocity(link.body->GetID(), to_jolt(part.velocity),
                                                      to_jolt(part.angular_velocity));
        // Jolt judges rest by distance moved, and would cut a gentle push short.
        if (has_velocity(part)) {
            link.body->ResetSleepTimer();
        }
        part.sleeping = !link.body->IsActive();
    }
}

void Space::read_velocities(Entity entity) {
    Body& part = *parts_.find(entity);
    const JPH::Body& body = *links_.find(entity)->body;
    part.velocity = from_jolt(body.GetLinearVelocity());
    part.angular_velocity = from_jolt(body.GetAngularVelocity());
    part.sleeping = !body.IsActive();
}

Status Space::end_meetings(Entity entity) {
    CAIRN_TRY(touches_.end_all(entity));
    return triggers_->end_visits_by(entity);
}

Result<JPH::Body*> Space::placed_body(Entity entity) {
    CAIRN_TRY(sync());
    const Link* link = links_.find(entity);
    return link != nullptr ? Result<JPH::Body*>(link->body) : fail("the body has not been started");
}

Status Space::sync() {
    // What a frame does to poses is not the simulation's.
    if (world_.frame_undo) {
        return {};
    }
    // Following one body can report those under it again.
    while (!moved_.empty() || world_.transforms.moved_count(watcher_) > 0) {
        if (moved_.empty()) {
            world_.transforms.take_moved(watcher_, moved_);
            std::ranges::sort(moved_, std::greater(), &Entity::index);
        }
        const Entity entity = moved_.back();
        moved_.pop_back();
        if (Link* link = links_.find(entity); link != nullptr && world_.entities.alive(entity)) {
            Status followed = follow_entity(entity, *link);
            watch(entity);
            if (!followed) {
                return blame(world_, entity, "Body", std::move(followed.error()));
            }
        }
        triggers_->note_moved(entity);
        CAIRN_TRY(characters_->follow_entity(entity));
    }
    return triggers_->place();
}

Status Space::follow_entity(Entity entity, Link& link) {
    Result<Pose> pose = collider_pose(world_, entity);
    CAIRN_TRY(pose);
    if (!same_scale(pose->scale, link.pose.scale)) {
        return build(entity);
    }
    if (link.body->IsDynamic() && glm::distance(pose->position, link.pose.position) > 1e-6) {
        world_.transforms.jump(entity);
    }
    const std::uint32_t jumps = jumps_above(world_, entity);
    const bool jumped = std::exchange(link.jumps, jumps) != jumps;
    if (jumped) {
        link.driven_from.reset();
        regroup(entity);
    }
    if (pose->position == link.pose.position && pose->rotation == link.pose.rotation) {
        return {};
    }
    if (link.body->IsKinematic() && !jumped && !link.driven_from) {
        link.driven_from = link.pose;
        driven_.push_back(entity);
    }
    link.pose.position = pose->position;
    link.pose.rotation = pose->rotation;
    regroup(entity);
    engine_->wake_around(*link.body);
    engine_->bodies().SetPositionAndRotation(link.body->GetID(), to_jolt(pose->position), to_jolt(pose->rotation),
                                             JPH::EActivation::Activate);
    engine_->wake_around(*link.body);
    return {};
}

} // namespace cairn
