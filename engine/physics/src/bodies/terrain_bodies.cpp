#include "terrain_bodies.hpp"

#include "shapes/terrain_shape.hpp"

#include <cairn/physics/character.hpp>
#include <cairn/world/native_part.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace cairn {
namespace {

/// Wakes the bodies over an edited area, and appends to `buried` those whose centre is now under the surface. The
/// triangles are one-sided, so such a body would fall for ever.
void wake_bodies_over(const World& world, JoltSystem& jolt, const TerrainSurface& surface,
                      const HeightField::Change& change, double rise, std::vector<std::pair<Entity, double>>& buried) {
    WorldBox box = surface.box_of(change.area.grown(1), {});
    box.half_size += Vec3(0.1, 1e12, 0.1);
    for (const JPH::BodyID id :
         jolt.wake_bodies_in({to_jolt(box.centre - box.half_size), to_jolt(box.centre + box.half_size)})) {
        const JPH::Body& body = jolt.body(id);
        const bool falls = body.IsDynamic() || store_of<Character>(world).has(entity_of(body));
        const Vec3 middle = from_jolt(body.GetCenterOfMassPosition());
        const std::optional<TerrainSurfacePoint> above = surface.point_at(middle.x, middle.z);
        const double depth = above ? above->position.y - middle.y : -1;
        const bool known = std::ranges::contains(buried, entity_of(body), &std::pair<Entity, double>::first);
        if (falls && depth >= 0 && depth <= rise && !known) {
            buried.emplace_back(entity_of(body), above->position.y - body.GetWorldSpaceBounds().mMin.GetY());
        }
    }
}

} // namespace

const JPH::Body* TerrainBodies::body_of(Entity entity) const {
    const auto state = std::ranges::find(states_, entity, &State::entity);
    return state == states_.end() ? nullptr : state->body;
}

Status TerrainBodies::add(JoltSystem& jolt, Entity entity, const TerrainSurface& surface) {
    JPH::BodyCreationSettings settings(make_terrain_shape(surface).GetPtr(), to_jolt(surface.placement.centre),
                                       to_jolt(surface.placement.rotation()), JPH::EMotionType::Static,
                                       object_layer(BroadPhaseTree::fixed, LayerTable::default_layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    settings.mCollisionGroup = jolt.collision_group(entity, entity, /*uses_filter=*/false);
    Result<JPH::Body*> body = jolt.add(settings);
    CAIRN_TRY(body);
    jolt.wake_around(**body);
    states_.push_back({entity, *body, surface, surface.height_field->revision()});
    return {};
}

void TerrainBodies::remove(JoltSystem& jolt, Entity entity) {
    if (const auto state = std::ranges::find(states_, entity, &State::entity); state != states_.end()) {
        jolt.remove(*state->body);
        states_.erase(state);
    }
}

Result<std::vector<std::pair<Entity, double>>> TerrainBodies::sync(World& world, JoltSystem& jolt) {
    for (std::size_t index = states_.size(); index-- > 0;) {
        if (!world.entities.alive(states_[index].entity)) {
            remove(jolt, states_[index].entity);
        }
    }
    std::vector<std::pair<Entity, double>> buried;
    const auto sync_one = [&](Entity entity, const Terrain& terrain, const TerrainSurface& surface) -> Status {
        auto state = std::ranges::find(states_, entity, &State::entity);
        if (state == states_.end() || !terrain.collide || state->replaced ||
            state->surface.height_field != surface.height_field || state->surface.placement != surface.placement) {
            remove(jolt, entity);
            if (!terrain.collide) {
                return {};
            }
            CAIRN_TRY(add(jolt, entity, surface));
            state = states_.end() - 1;
        }
        state->body->SetFriction(static_cast<float>(terrain.friction));
        state->body->SetRestitution(static_cast<float>(terrain.restitution));
        std::vector changes = std::exchange(state->changes, {});
        changes.append_range(
            surface.height_field->changes_since(std::exchange(state->revision, surface.height_field->revision())));
        if (!changes.empty()) {
            jolt.body_interface().NotifyShapeChanged(state->body->GetID(), JPH::Vec3::sZero(), false,
                                                     JPH::EActivation::DontActivate);
        }
        double rise = 0;
        for (const HeightField::Change& change : changes) {
            rise += change.rise * surface.placement.step.y;
            wake_bodies_over(world, jolt, surface, change, rise, buried);
        }
        return {};
    };
    const Status synced = each_terrain(world, std::cref(sync_one));
    return synced.transform([&] { return std::move(buried); });
}

std::vector<TerrainBodies::Saved> TerrainBodies::save(World& world) const {
    std::vector<Saved> saved;
    for (const State& state : states_) {
        const HeightField& height_field = *state.surface.height_field;
        const bool replaced = state.replaced || height_field.is_stale() ||
                              part_of<Terrain>({world, state.entity}).height_field != state.surface.height_field;
        std::vector changes = state.changes;
        if (!replaced) {
            changes.append_range(height_field.changes_since(state.revision));
        }
        saved.push_back({state.entity, state.surface.placement, replaced, std::move(changes)});
    }
    return saved;
}

Status TerrainBodies::restore(World& world, JoltSystem& jolt, std::span<const Saved> saved) {
    const PartStore* terrains = world.parts.find(Terrain::schema());
    for (const auto& [entity, placement, replaced, changes] : saved) {
        if (terrains == nullptr || !world.entities.alive(entity) || !terrains->has(entity)) {
            continue;
        }
        // A tilted terrain fails in the next step, as it would have without the save.
        const std::shared_ptr<HeightField>& height_field = part_of<Terrain>({world, entity}).height_field;
        CAIRN_TRY(add(jolt, entity, {height_field, placement}));
        states_.back().replaced = replaced;
        states_.back().changes = changes;
    }
    return {};
}

} // namespace cairn
