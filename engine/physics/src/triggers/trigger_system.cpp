#include "trigger_system.hpp"

#include "bodies/poses.hpp"
#include "physics_world.hpp"

#include <cairn/world/queries.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace cairn {
namespace {

/// The bounds of a body over the whole of its last displacement, `travel`.
JPH::AABox swept_bounds(const JPH::Body& body, const Vec3& travel) {
    JPH::AABox bounds = body.GetWorldSpaceBounds();
    JPH::AABox before = bounds;
    before.Translate(to_jolt(-travel));
    bounds.Encapsulate(before);
    return bounds;
}

bool shapes_overlap(const JPH::Body& volume, const JPH::Body& other) {
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> found;
    other.GetTransformedShape().CollideShape(volume.GetShape(), JPH::Vec3::sOne(), volume.GetCenterOfMassTransform(),
                                             {}, volume.GetCenterOfMassPosition(), found);
    return found.HadHit();
}

/// Whether `other` passed through the volume in its last displacement, `travel`, which is relative to the volume.
bool crossed(const JPH::Body& volume, const JPH::Body& other, const Vec3& travel) {
    // A shorter move cannot take either through the other.
    if (glm::length(travel) <= std::max(volume.GetShape()->GetInnerRadius(), other.GetShape()->GetInnerRadius())) {
        return false;
    }
    const JPH::RShapeCast cast(volume.GetShape(), JPH::Vec3::sOne(),
                               volume.GetCenterOfMassTransform().PostTranslated(to_jolt(travel)), to_jolt(-travel));
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> found;
    other.GetTransformedShape().CastShape(cast, {}, volume.GetCenterOfMassPosition(), found);
    return found.HadHit() && found.mHit.mFraction > 0;
}

} // namespace

TriggerSystem::TriggerSystem(World& world, PhysicsWorld& physics)
    : world_(world), physics_(physics), states_(world), overlaps_(world, "on_trigger_enter", "on_trigger_exit") {}

Status TriggerSystem::build(Entity entity, AssignedField assigned) {
    if (world_.loading) {
        return {};
    }
    return collider_pose(world_, entity).and_then([&](const Pose& pose) { return build_at(entity, pose, assigned); });
}

Status TriggerSystem::build_at(Entity entity, const Pose& pose, AssignedField assigned) {
    JoltSystem& jolt = physics_.ensure_jolt();
    Trigger& part = *states_.parts.find(entity);
    // A hull that names no model is given its entity's.
    states_.parts.mark_changed(states_.parts.slot_of(entity));
    Result<int> layer = physics_.layers().find(part.layer);
    if (!layer) {
        return field_error<&Trigger::layer>(std::move(layer.error()), assigned);
    }
    auto collider = reject_meshes(part.shapes, "a trigger").and_then([&] {
        return physics_.colliders().get(world_, entity, part.shapes, pose.scale, EdgeRounding::rounded,
                                        physics_.saved_geometries(entity, /*is_trigger=*/true));
    });
    if (!collider) {
        return field_error<&Trigger::shapes>(std::move(collider.error()), assigned);
    }
    JPH::BodyCreationSettings settings(collider->shape.GetPtr(), jolt.origin_for(pose.position).to_local(pose.position),
                                       to_jolt(pose.rotation), JPH::EMotionType::Static,
                                       object_layer(BroadPhaseTree::triggers, *layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);

    if (const State* old = states_.find(entity)) {
        jolt.remove(jolt.body(old->id));
        --count_;
    }
    Result<JPH::Body*> body = jolt.add(settings);
    CAIRN_TRY(body);
    ++count_;
    mark_dirty(states_.edit(entity) = {entity, (*body)->GetID(), pose, pose.position,
                                       world_.transforms.teleport_stamp(entity),
                                       /*is_dirty=*/false, collider->geometries});
    physics_.watch(entity);
    return {};
}

Status TriggerSystem::remove(Entity entity) {
    if (const State* state = states_.find(entity)) {
        physics_.jolt()->remove(physics_.jolt()->body(state->id));
        states_.edit(entity) = {};
        --count_;
    }
    std::vector<PairTracker::Key> keys;
    overlaps_.find_by_first(entity, keys);
    return overlaps_.end(keys);
}

void TriggerSystem::mark_moved(Entity entity) {
    if (states_.find(entity) != nullptr) {
        moved_.push_back(entity);
    }
}

Status TriggerSystem::sync_moved() {
    std::ranges::sort(moved_, std::greater(), &Entity::index);
    while (!moved_.empty()) {
        const Entity entity = moved_.back();
        moved_.pop_back();
        if (states_.find(entity) != nullptr && world_.entities.alive(entity)) {
            physics_.watch(entity);
            if (Status synced = sync_from_entity(states_.edit(entity)); !synced) {
                return in_part(world_, entity, "Trigger", std::move(synced.error()));
            }
        }
    }
    return {};
}

Status TriggerSystem::sync_from_entity(State& state) {
    const Entity entity = state.entity;
    Result<Pose> pose = collider_pose(world_, entity);
    CAIRN_TRY(pose);
    if (!same_scale(pose->scale, state.pose.scale)) {
        return build_at(entity, *pose, {});
    }
    const std::uint32_t teleports = world_.transforms.teleport_stamp(entity);
    if (std::exchange(state.teleports, teleports) != teleports) {
        state.checked_position = pose->position;
    } else if (pose->position == state.pose.position && pose->rotation == state.pose.rotation) {
        return {};
    }
    state.pose.position = pose->position;
    state.pose.rotation = pose->rotation;
    physics_.jolt()->body_interface().SetPositionAndRotation(state.id,
                                                             physics_.jolt()->origin().to_local(pose->position),
                                                             to_jolt(pose->rotation), JPH::EActivation::DontActivate);
    physics_.jolt()->mark_changed(state.id);
    mark_dirty(state);
    return {};
}

void TriggerSystem::follow_origin() {
    for (std::size_t slot = 0; slot < states_.table().size; ++slot) {
        if (const State& state = states_.at(slot); state.entity) {
            physics_.jolt()->place_again(state.id, state.pose.position);
        }
    }
}

void TriggerSystem::mark_dirty(State& state) {
    if (!std::exchange(state.is_dirty, true)) {
        dirty_.push_back(state.entity);
    }
}

void TriggerSystem::recheck_overlaps_of(Entity other) {
    keys_.clear();
    overlaps_.find_by_second(other, keys_);
    for (const PairTracker::Key& key : keys_) {
        const Entity trigger = overlaps_.all().at(key).first;
        if (states_.find(trigger) != nullptr) {
            mark_dirty(states_.edit(trigger));
        }
    }
}

void TriggerSystem::add_candidate(Entity trigger, Entity other, const Vec3& travel) {
    // A destroyed entity gets its exit event when it is shut down.
    if (world_.entities.alive(trigger) && world_.entities.alive(other)) {
        candidates_.push_back({overlaps_.key_of(trigger, other), trigger, other, travel});
    }
}

void TriggerSystem::gather_candidates() {
    JoltSystem& jolt = *physics_.jolt();
    candidates_.clear();
    keys_.clear();
    for (const auto& [other, travel] : movers_) {
        // The entry may be left over from a step that failed.
        const JPH::Body* body = physics_.body_of(other);
        if (body == nullptr) {
            continue;
        }
        for (const JPH::BodyID id : jolt.bodies_in(swept_bounds(*body, travel), BroadPhaseTree::triggers)) {
            add_candidate(entity_of(jolt.body(id)), other, travel);
        }
        overlaps_.find_by_second(other, keys_);
    }
    for (const Entity trigger : dirty_) {
        if (const State* state = states_.find(trigger); state != nullptr && state->is_dirty) {
            const JPH::AABox box = swept_bounds(jolt.body(state->id), state->pose.position - state->checked_position);
            for (const JPH::BodyID id : jolt.bodies_in(box, BroadPhaseTree::moving)) {
                add_candidate(trigger, entity_of(jolt.body(id)), Vec3(0));
            }
            overlaps_.find_by_first(trigger, keys_);
        }
    }
    for (const PairTracker::Key& key : keys_) {
        const PairTracker::Pair& overlap = overlaps_.all().at(key);
        add_candidate(overlap.first, overlap.second, Vec3(0));
    }
    // Of a pair's duplicates, the one with the longest `travel` is used.
    std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
        return std::tuple(candidate.key, -glm::length(candidate.travel), candidate.travel.x, candidate.travel.y,
                          candidate.travel.z);
    });
    candidates_.erase(std::ranges::unique(candidates_, {}, &Candidate::key).begin(), candidates_.end());
}

TriggerSystem::OverlapResult TriggerSystem::test_overlap(const Candidate& candidate, bool was_inside) {
    const State& state = *states_.find(candidate.trigger);
    const JPH::Body& volume = physics_.jolt()->body(state.id);
    const JPH::Body& other = *physics_.body_of(candidate.other);
    if (other.IsStatic() || world_.hierarchy.contains(candidate.other, candidate.trigger) ||
        !physics_.layers().can_collide(named_layer_of(volume.GetObjectLayer()),
                                       named_layer_of(other.GetObjectLayer()))) {
        return OverlapResult::outside;
    }
    if (shapes_overlap(volume, other)) {
        return OverlapResult::inside;
    }
    const Vec3 travel = candidate.travel - (state.pose.position - state.checked_position);
    return !was_inside && crossed(volume, other, travel) ? OverlapResult::crossed : OverlapResult::outside;
}

void TriggerSystem::update_overlaps() {
    gather_candidates();
    for (const Candidate& candidate : candidates_) {
        const bool was_inside = overlaps_.all().contains(candidate.key);
        const OverlapResult result = test_overlap(candidate, was_inside);
        if (was_inside && result == OverlapResult::outside) {
            exits_.push_back(candidate.key);
        } else if (!was_inside && result != OverlapResult::outside) {
            enters_.emplace_back(candidate, result);
        }
    }
    for (const Entity trigger : dirty_) {
        if (states_.find(trigger) != nullptr) {
            State& state = states_.edit(trigger);
            state.is_dirty = false;
            state.checked_position = state.pose.position;
        }
    }
    dirty_.clear();
    movers_.clear();
}

Status TriggerSystem::send_events() {
    CAIRN_TRY(overlaps_.end(exits_));
    exits_.clear();
    for (const auto& [candidate, result] : enters_) {
        // An earlier handler may have destroyed either entity. For example, a coin must be picked up only once.
        const JPH::Body* other = physics_.body_of(candidate.other);
        if (world_.entities.alive(candidate.trigger) && world_.entities.alive(candidate.other) &&
            states_.find(candidate.trigger) != nullptr && other != nullptr && !other->IsStatic()) {
            CAIRN_TRY(overlaps_.begin(candidate.trigger, candidate.other, std::nullopt));
            if (result == OverlapResult::crossed) {
                CAIRN_TRY(overlaps_.end({&candidate.key, 1}));
            }
        }
    }
    enters_.clear();
    return {};
}

Status TriggerSystem::end_overlaps_of(Entity other) {
    std::vector<PairTracker::Key> keys;
    overlaps_.find_by_second(other, keys);
    return overlaps_.end(keys);
}

std::vector<Entity> TriggerSystem::inside(Entity trigger) {
    keys_.clear();
    overlaps_.find_by_first(trigger, keys_);
    std::vector<Entity> visitors;
    for (const PairTracker::Key& key : keys_) {
        if (const Entity other = overlaps_.all().at(key).second; world_.entities.alive(other)) {
            visitors.push_back(other);
        }
    }
    return visitors;
}

void TriggerSystem::rewind(const Snapshot& target) {
    moved_.clear();
    movers_.clear();
    exits_.clear();
    enters_.clear();
    count_ = target.count;
    dirty_ = target.dirty;
    overlaps_.rewind(target.overlaps);
    states_.rewind(target.states,
                   [&](std::size_t slot, const State& /*old*/) { accept_rewound_pose(states_.at(slot).entity); });
}

void TriggerSystem::accept_rewound_pose(Entity entity) {
    if (const State* state = states_.find(entity)) {
        physics_.watch(entity);
        if (const std::uint32_t teleports = world_.transforms.teleport_stamp(entity); teleports != state->teleports) {
            states_.edit(entity).teleports = teleports;
        }
    }
}

Status TriggerSystem::restore(std::span<const State> saved, const Value* saved_overlaps) {
    overlaps_.restore(saved_overlaps, [this](Entity trigger, Entity other) {
        return states_.parts.has(trigger) && physics_.body_of(other) != nullptr;
    });
    std::map<std::uint32_t, State> by_index;
    for (const State& trigger : saved) {
        by_index[trigger.entity.index] = trigger;
    }
    for (const Entity entity : owners_of(states_.parts)) {
        const auto old = by_index.find(entity.index);
        Status built = collider_pose(world_, entity).and_then([&](const Pose& pose) {
            return build_at(entity, old != by_index.end() ? saved_pose_if_near(old->second.pose, pose) : pose, {});
        });
        if (!built) {
            return in_part(world_, entity, "Trigger", std::move(built.error()));
        }
        State& state = states_.edit(entity);
        if (old != by_index.end() && glm::distance(old->second.checked_position, state.pose.position) < 1e6) {
            state.checked_position = old->second.checked_position;
            state.is_dirty = old->second.is_dirty;
        }
    }
    return {};
}

} // namespace cairn
