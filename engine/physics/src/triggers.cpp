#include "triggers.hpp"

#include "poses.hpp"
#include "space.hpp"

#include <cairn/world/queries.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace cairn {
namespace {

/// Around a body, all the way along the last `travel` that it made.
JPH::AABox swept_bounds(const JPH::Body& body, const Vec3& travel) {
    JPH::AABox bounds = body.GetWorldSpaceBounds();
    JPH::AABox before = bounds;
    before.Translate(to_jolt(-travel));
    bounds.Encapsulate(before);
    return bounds;
}

bool overlaps(const JPH::Body& volume, const JPH::Body& visitor) {
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> found;
    visitor.GetTransformedShape().CollideShape(volume.GetShape(), JPH::Vec3::sOne(), volume.GetCenterOfMassTransform(),
                                               {}, volume.GetCenterOfMassPosition(), found);
    return found.HadHit();
}

/// Whether the two met on the way, when the visitor has just come `travel` as seen from the volume.
bool crossed(const JPH::Body& volume, const JPH::Body& visitor, const Vec3& travel) {
    // A shorter move cannot take either through the other.
    if (glm::length(travel) <= std::max(volume.GetShape()->GetInnerRadius(), visitor.GetShape()->GetInnerRadius())) {
        return false;
    }
    const JPH::RShapeCast cast(volume.GetShape(), JPH::Vec3::sOne(),
                               volume.GetCenterOfMassTransform().PostTranslated(to_jolt(travel)), to_jolt(-travel));
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> found;
    visitor.GetTransformedShape().CastShape(cast, {}, volume.GetCenterOfMassPosition(), found);
    return found.HadHit() && found.mHit.mFraction > 0;
}

} // namespace

Triggers::Triggers(World& world, Space& space)
    : world_(world), space_(space), links_(world), visits_(world, "on_trigger_enter", "on_trigger_exit") {}

Status Triggers::build(Entity entity, std::string_view assigned) {
    if (world_.loading) {
        return {};
    }
    return collider_pose(world_, entity).and_then([&](const Pose& pose) { return build_at(entity, pose, assigned); });
}

Status Triggers::build_at(Entity entity, const Pose& pose, std::string_view assigned) {
    Engine& engine = space_.started_engine();
    Trigger& part = *links_.parts.find(entity);
    Result<int> layer = space_.layers().find(part.layer);
    if (!layer) {
        return in_field_unless(std::move(layer.error()), "layer", assigned);
    }
    auto collider = require_solid(part.shapes, "a trigger").and_then([&] {
        return space_.colliders().get(world_, entity, part.shapes, pose.scale);
    });
    if (!collider) {
        return in_field_unless(std::move(collider.error()), "shapes", assigned);
    }
    JPH::BodyCreationSettings settings(collider->GetPtr(), to_jolt(pose.position), to_jolt(pose.rotation),
                                       JPH::EMotionType::Static, object_layer(BodyTree::triggers, *layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);

    if (const Link* old = links_.find(entity)) {
        engine.remove(*old->body);
        --count_;
    }
    Result<JPH::Body*> body = engine.add(settings);
    CAIRN_TRY(body);
    ++count_;
    ask_for_review(entity, links_.put(entity, {*body, pose, pose.position, jumps_above(world_, entity)}));
    space_.watch(entity);
    return {};
}

Status Triggers::remove(Entity entity) {
    if (Link* link = links_.find(entity)) {
        space_.engine()->remove(*link->body);
        *link = {};
        --count_;
    }
    std::vector<Pairings::Key> keys;
    visits_.with_first(entity, keys);
    return visits_.end(keys);
}

void Triggers::note_moved(Entity entity) {
    if (links_.find(entity) != nullptr) {
        moved_.push_back(entity);
    }
}

Status Triggers::place() {
    std::ranges::sort(moved_, std::greater(), &Entity::index);
    while (!moved_.empty()) {
        const Entity entity = moved_.back();
        moved_.pop_back();
        if (Link* link = links_.find(entity); link != nullptr && world_.entities.alive(entity)) {
            space_.watch(entity);
            if (Status followed = follow_entity(entity, *link); !followed) {
                return blame(world_, entity, "Trigger", std::move(followed.error()));
            }
        }
    }
    return {};
}

Status Triggers::follow_entity(Entity entity, Link& link) {
    Result<Pose> pose = collider_pose(world_, entity);
    CAIRN_TRY(pose);
    if (!same_scale(pose->scale, link.pose.scale)) {
        return build_at(entity, *pose, "");
    }
    const std::uint32_t jumps = jumps_above(world_, entity);
    if (std::exchange(link.jumps, jumps) != jumps) {
        link.reviewed_at = pose->position;
    } else if (pose->position == link.pose.position && pose->rotation == link.pose.rotation) {
        return {};
    }
    link.pose.position = pose->position;
    link.pose.rotation = pose->rotation;
    space_.engine()->bodies().SetPositionAndRotation(link.body->GetID(), to_jolt(pose->position),
                                                     to_jolt(pose->rotation), JPH::EActivation::DontActivate);
    ask_for_review(entity, link);
    return {};
}

void Triggers::ask_for_review(Entity entity, Link& link) {
    if (!std::exchange(link.needs_review, true)) {
        to_review_.push_back(entity);
    }
}

void Triggers::review_visits_by(Entity visitor) {
    keys_.clear();
    visits_.with_second(visitor, keys_);
    for (const Pairings::Key& key : keys_) {
        const Entity trigger = visits_.all().at(key).first;
        if (Link* link = links_.find(trigger)) {
            ask_for_review(trigger, *link);
        }
    }
}

void Triggers::add_check(Entity trigger, Entity visitor, const Vec3& travel) {
    // One that is destroyed leaves when it is shut down.
    if (world_.entities.alive(trigger) && world_.entities.alive(visitor)) {
        checks_.push_back({visits_.key_of(trigger, visitor), trigger, visitor, travel});
    }
}

void Triggers::gather_checks() {
    Engine& engine = *space_.engine();
    checks_.clear();
    keys_.clear();
    for (const auto& [visitor, travel] : movers_) {
        // It may be left over from a step that failed.
        const JPH::Body* body = space_.solid_of(visitor);
        if (body == nullptr) {
            continue;
        }
        for (const JPH::BodyID id : engine.within(swept_bounds(*body, travel), BodyTree::triggers)) {
            add_check(entity_of(engine.body(id)), visitor, travel);
        }
        visits_.with_second(visitor, keys_);
    }
    for (const Entity trigger : to_review_) {
        if (const Link* link = links_.find(trigger); link != nullptr && link->needs_review) {
            const JPH::AABox reach = swept_bounds(*link->body, link->pose.position - link->reviewed_at);
            for (const JPH::BodyID id : engine.within(reach, BodyTree::moving)) {
                add_check(trigger, entity_of(engine.body(id)), Vec3(0));
            }
            visits_.with_first(trigger, keys_);
        }
    }
    for (const Pairings::Key& key : keys_) {
        const Pairings::Pair& visit = visits_.all().at(key);
        add_check(visit.first, visit.second, Vec3(0));
    }
    // Of a pair's checks, the one that knows how far the visitor came is kept.
    std::ranges::sort(checks_, {}, [](const Check& check) {
        return std::tuple(check.key, -glm::length(check.travel), check.travel.x, check.travel.y, check.travel.z);
    });
    checks_.erase(std::ranges::unique(checks_, {}, &Check::key).begin(), checks_.end());
}

Triggers::Finding Triggers::examine(const Check& check, bool was_inside) {
    const Link& link = *links_.find(check.trigger);
    const JPH::Body& visitor = *space_.solid_of(check.visitor);
    if (visitor.IsStatic() || world_.hierarchy.contains(check.visitor, check.trigger) ||
        !space_.layers().meet(named_layer_of(link.body->GetObjectLayer()), named_layer_of(visitor.GetObjectLayer()))) {
        return Finding::outside;
    }
    if (overlaps(*link.body, visitor)) {
        return Finding::inside;
    }
    const Vec3 travel = check.travel - (link.pose.position - link.reviewed_at);
    return !was_inside && crossed(*link.body, visitor, travel) ? Finding::crossed : Finding::outside;
}

void Triggers::review() {
    gather_checks();
    for (const Check& check : checks_) {
        const bool was_inside = visits_.all().contains(check.key);
        const Finding finding = examine(check, was_inside);
        if (was_inside && finding == Finding::outside) {
            exits_.push_back(check.key);
        } else if (!was_inside && finding != Finding::outside) {
            entries_.emplace_back(check, finding);
        }
    }
    for (const Entity trigger : to_review_) {
        if (Link* link = links_.find(trigger)) {
            link->needs_review = false;
            link->reviewed_at = link->pose.position;
        }
    }
    to_review_.clear();
    movers_.clear();
}

Status Triggers::send_events() {
    CAIRN_TRY(visits_.end(exits_));
    exits_.clear();
    for (const auto& [check, finding] : entries_) {
        // An earlier handler may have done away with either: a coin is picked up only once.
        const JPH::Body* visitor = space_.solid_of(check.visitor);
        if (world_.entities.alive(check.trigger) && world_.entities.alive(check.visitor) &&
            links_.find(check.trigger) != nullptr && visitor != nullptr && !visitor->IsStatic()) {
            CAIRN_TRY(visits_.begin(check.trigger, check.visitor, std::nullopt));
            if (finding == Finding::crossed) {
                CAIRN_TRY(visits_.end({&check.key, 1}));
            }
        }
    }
    entries_.clear();
    return {};
}

Status Triggers::end_visits_by(Entity visitor) {
    std::vector<Pairings::Key> keys;
    visits_.with_second(visitor, keys);
    return visits_.end(keys);
}

std::vector<Entity> Triggers::inside(Entity trigger) {
    keys_.clear();
    visits_.with_first(trigger, keys_);
    std::vector<Entity> visitors;
    for (const Pairings::Key& key : keys_) {
        if (const Entity visitor = visits_.all().at(key).second; world_.entities.alive(visitor)) {
            visitors.push_back(visitor);
        }
    }
    return visitors;
}

void Triggers::save(ByteWriter& out) {
    links_.parts.each([&](Entity entity, const Trigger& /*part*/) {
        if (const Link* link = links_.find(entity)) {
            out.put(true, entity, link->pose, link->reviewed_at, link->needs_review);
        }
    });
    out.put(false);
}

Status Triggers::restore(ByteReader& in, const Value* visits) {
    moved_.clear();
    to_review_.clear();
    movers_.clear();
    exits_.clear();
    entries_.clear();
    visits_.restore(visits, [this](Entity trigger, Entity visitor) {
        return links_.parts.has(trigger) && space_.solid_of(visitor) != nullptr;
    });
    std::map<std::uint32_t, Link> saved;
    while (in.get<bool>()) {
        const auto entity = in.get<Entity>();
        saved[entity.index] = {.pose = in.get<Pose>(), .reviewed_at = in.get<Vec3>(), .needs_review = in.get<bool>()};
    }
    for (const Entity entity : owners_of(links_.parts)) {
        const auto old = saved.find(entity.index);
        Status built =
            (old != saved.end() ? old->second.pose : collider_pose(world_, entity)).and_then([&](const Pose& pose) {
                return build_at(entity, pose, "");
            });
        if (!built) {
            return blame(world_, entity, "Trigger", std::move(built.error()));
        }
        if (old != saved.end()) {
            links_.find(entity)->reviewed_at = old->second.reviewed_at;
            links_.find(entity)->needs_review = old->second.needs_review;
        }
    }
    return {};
}

} // namespace cairn
