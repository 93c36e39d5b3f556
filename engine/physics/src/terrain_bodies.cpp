#include "terrain_bodies.hpp"

#include "terrain_shape.hpp"

#include <cairn/physics/character.hpp>
#include <cairn/world/native_part.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace cairn {
namespace {

/// Wakes the bodies over a changed part of the ground. Its triangles have only an upper side, so one whose middle is
/// now under them would fall for ever.
void disturb(const World& world, Engine& engine, const Ground& ground, const Relief::Change& change, double rise,
             std::vector<std::pair<Entity, double>>& buried) {
    WorldBox box = ground.box_of(change.area.grown(1), {});
    box.half_size += Vec3(0.1, 1e12, 0.1);
    for (const JPH::BodyID id :
         engine.wake_within({to_jolt(box.centre - box.half_size), to_jolt(box.centre + box.half_size)})) {
        const JPH::Body& body = engine.body(id);
        const bool falls = body.IsDynamic() || store_of<Character>(world).has(entity_of(body));
        const Vec3 middle = from_jolt(body.GetCenterOfMassPosition());
        const std::optional<GroundPoint> above = ground.point_at(middle.x, middle.z);
        const double depth = above ? above->position.y - middle.y : -1;
        const bool known = std::ranges::contains(buried, entity_of(body), &std::pair<Entity, double>::first);
        if (falls && depth >= 0 && depth <= rise && !known) {
            buried.emplace_back(entity_of(body), above->position.y - body.GetWorldSpaceBounds().mMin.GetY());
        }
    }
}

} // namespace

const JPH::Body* TerrainBodies::body_of(Entity entity) const {
    const auto link = std::ranges::find(links_, entity, &Link::entity);
    return link == links_.end() ? nullptr : link->body;
}

Status TerrainBodies::add(Engine& engine, Entity entity, const Ground& ground) {
    JPH::BodyCreationSettings settings(make_terrain_shape(ground).GetPtr(), to_jolt(ground.placement.centre),
                                       to_jolt(ground.placement.rotation()), JPH::EMotionType::Static,
                                       object_layer(BodyTree::fixed, NamedLayers::standard));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    settings.mCollisionGroup = engine.group_of(entity, entity, /*choosy=*/false);
    Result<JPH::Body*> body = engine.add(settings);
    CAIRN_TRY(body);
    engine.wake_around(**body);
    links_.push_back({entity, *body, ground, ground.relief->revision()});
    return {};
}

void TerrainBodies::remove(Engine& engine, Entity entity) {
    if (const auto link = std::ranges::find(links_, entity, &Link::entity); link != links_.end()) {
        engine.remove(*link->body);
        links_.erase(link);
    }
}

Result<std::vector<std::pair<Entity, double>>> TerrainBodies::follow(World& world, Engine& engine) {
    for (std::size_t index = links_.size(); index-- > 0;) {
        if (!world.entities.alive(links_[index].entity)) {
            remove(engine, links_[index].entity);
        }
    }
    std::vector<std::pair<Entity, double>> buried;
    const auto follow_one = [&](Entity entity, const Terrain& terrain, const Ground& ground) -> Status {
        auto link = std::ranges::find(links_, entity, &Link::entity);
        if (link == links_.end() || !terrain.collide || link->replaced || link->ground.relief != ground.relief ||
            link->ground.placement != ground.placement) {
            remove(engine, entity);
            if (!terrain.collide) {
                return {};
            }
            CAIRN_TRY(add(engine, entity, ground));
            link = links_.end() - 1;
        }
        link->body->SetFriction(static_cast<float>(terrain.friction));
        link->body->SetRestitution(static_cast<float>(terrain.restitution));
        std::vector changes = std::exchange(link->changes, {});
        changes.append_range(ground.relief->changes_since(std::exchange(link->revision, ground.relief->revision())));
        if (!changes.empty()) {
            engine.bodies().NotifyShapeChanged(link->body->GetID(), JPH::Vec3::sZero(), false,
                                               JPH::EActivation::DontActivate);
        }
        double rise = 0;
        for (const Relief::Change& change : changes) {
            rise += change.rise * ground.placement.step.y;
            disturb(world, engine, ground, change, rise, buried);
        }
        return {};
    };
    const Status followed = each_terrain(world, std::cref(follow_one));
    return followed.transform([&] { return std::move(buried); });
}

void TerrainBodies::save(World& world, ByteWriter& out) const {
    out.put_count(links_.size());
    for (const Link& link : links_) {
        const Relief& relief = *link.ground.relief;
        const bool replaced =
            link.replaced || relief.is_stale() || part_of<Terrain>({world, link.entity}).relief != link.ground.relief;
        out.put(link.entity, link.ground.placement, replaced);
        std::vector changes = link.changes;
        if (!replaced) {
            changes.append_range(relief.changes_since(link.revision));
        }
        out.put_all(changes);
    }
}

Status TerrainBodies::restore(World& world, Engine& engine, ByteReader& in) {
    const PartStore* terrains = world.parts.find(Terrain::schema());
    for (std::size_t left = in.get_length(); left > 0; --left) {
        const auto entity = in.get<Entity>();
        const auto placement = in.get<TerrainPlacement>();
        const auto replaced = in.get<bool>();
        std::vector changes = in.get_all<Relief::Change>();
        if (terrains == nullptr || !world.entities.alive(entity) || !terrains->has(entity)) {
            continue;
        }
        // One that is tilted fails in the next step, as it would have.
        const std::shared_ptr<Relief>& relief = part_of<Terrain>({world, entity}).relief;
        CAIRN_TRY(add(engine, entity, {relief, placement}));
        links_.back().replaced = replaced;
        links_.back().changes = std::move(changes);
    }
    return {};
}

} // namespace cairn
