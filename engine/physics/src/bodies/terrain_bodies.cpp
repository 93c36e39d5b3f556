#include "terrain_bodies.hpp"

#include "shapes/terrain_shape.hpp"

#include <cairn/physics/character.hpp>
#include <cairn/world/native_part.hpp>

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace cairn {
namespace {

/// Wakes the bodies over an area, and appends to `buried` those whose centre the ground has risen over. The triangles
/// are one-sided, so such a body would fall for ever. `rise_at(entity, point)` is the most that it has risen there.
void wake_bodies_over(const World& world, JoltSystem& jolt, const TerrainSurface& surface, const GridRect& area,
                      const auto& rise_at, std::vector<std::pair<Entity, double>>& buried) {
    WorldBox box = surface.box_of(area.grown(1), {});
    box.half_size += Vec3(0.1, 1e12, 0.1);
    const JoltOrigin& origin = jolt.origin();
    for (const JPH::BodyID id : jolt.wake_bodies_in(origin.to_local(box))) {
        const JPH::Body& body = jolt.body(id);
        const bool falls = body.IsDynamic() || store_of<Character>(world).has(entity_of(body));
        const Vec3 middle = origin.to_world(body.GetCenterOfMassPosition());
        const std::optional<TerrainSurfacePoint> above = surface.point_at(middle.x, middle.z);
        const double depth = above ? above->position.y - middle.y : -1;
        const bool known = std::ranges::contains(buried, entity_of(body), &std::pair<Entity, double>::first);
        if (falls && depth >= 0 && !known && depth <= rise_at(entity_of(body), above->position)) {
            buried.emplace_back(entity_of(body),
                                above->position.y - origin.to_world(body.GetWorldSpaceBounds().mMin).y);
        }
    }
}

bool is_plausible_placement(const TerrainPlacement& placement) {
    return glm::length(placement.centre) < 1e13 && std::abs(glm::length(placement.heading) - 1) < 1e-3 &&
           glm::all(glm::greaterThan(placement.step, Vec3(1e-12))) && glm::length(placement.step) < 1e9 &&
           glm::all(glm::greaterThanEqual(placement.middle, Vec3(0))) && glm::length(placement.middle) < 1e5;
}

} // namespace

const JPH::Body* TerrainBodies::body_of(const JoltSystem& jolt, Entity entity) const {
    const auto state = std::ranges::find(states_, entity, &State::entity);
    return state == states_.end() ? nullptr : &jolt.body(state->id);
}

Status TerrainBodies::add(JoltSystem& jolt, Entity entity, const TerrainSurface& surface) {
    JPH::BodyCreationSettings settings(make_terrain_shape(surface, jolt.origin().place).GetPtr(), JPH::Vec3::sZero(),
                                       to_jolt(surface.placement.rotation()), JPH::EMotionType::Static,
                                       object_layer(BroadPhaseTree::fixed, LayerTable::default_layer));
    settings.mUserData = std::bit_cast<JPH::uint64>(entity);
    settings.mCollisionGroup = jolt.collision_group(entity, entity, /*uses_filter=*/false);
    Result<JPH::Body*> body = jolt.add(settings);
    CAIRN_TRY(body);
    jolt.wake_around(**body);
    states_.push_back({entity, (*body)->GetID(), (*body)->GetShape(), surface, surface.height_field->revision(),
                       (*body)->GetWorldSpaceBounds()});
    return {};
}

void TerrainBodies::remove(JoltSystem& jolt, Entity entity) {
    if (const auto state = std::ranges::find(states_, entity, &State::entity); state != states_.end()) {
        jolt.remove(jolt.body(state->id), state->bounds);
        states_.erase(state);
    }
}

void TerrainBodies::follow_origin(JoltSystem& jolt, const JoltOrigin& old) {
    for (State& state : states_) {
        state.shape = make_terrain_shape(state.surface, jolt.origin().place);
        state.bounds.Translate(jolt.origin().to_local(old.place));
        jolt.body_interface().SetShape(state.id, state.shape, false, JPH::EActivation::DontActivate);
        jolt.mark_changed(state.id);
    }
}

void TerrainBodies::update_bounds(JoltSystem& jolt) const {
    for (const State& state : states_) {
        if (state.revision != state.surface.height_field->revision()) {
            jolt.update_bounds(state.id);
        }
    }
}

std::vector<HeightField::Change> TerrainBodies::take_changes(State& state, const TerrainSurface& surface) {
    const HeightField& field = *surface.height_field;
    std::vector changes = std::exchange(state.changes, {});
    if (state.reshaped || state.surface.height_field != surface.height_field) {
        // About the most that other detail can have raised it by.
        const double rise = 4 * std::max(field.options().detail, 2.0) + field.map().cell_size.x / 8;
        return {{field.samples(), static_cast<float>(rise)}};
    }
    changes.append_range(field.changes_since(std::exchange(state.revision, field.revision())));
    return changes;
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
        const bool has_body = state != states_.end();
        const TerrainSurface unmoved{surface.height_field, has_body ? state->surface.placement : surface.placement};
        const std::vector changes = has_body ? take_changes(*state, surface) : std::vector<HeightField::Change>();
        if (!has_body || !terrain.collide || state->replaced || state->reshaped || state->surface != surface) {
            remove(jolt, entity);
            if (!terrain.collide) {
                return {};
            }
            CAIRN_TRY(add(jolt, entity, surface));
            state = states_.end() - 1;
        }
        JPH::Body& body = jolt.body(state->id);
        jolt.mark_changed(state->id);
        body.SetFriction(static_cast<float>(terrain.friction));
        body.SetRestitution(static_cast<float>(terrain.restitution));
        if (!changes.empty()) {
            jolt.body_interface().NotifyShapeChanged(state->id, JPH::Vec3::sZero(), false,
                                                     JPH::EActivation::DontActivate);
            state->bounds = body.GetWorldSpaceBounds();
        }
        double rise = 0;
        for (const HeightField::Change& change : changes) {
            rise += change.rise * surface.placement.step.y;
            wake_bodies_over(world, jolt, surface, change.area, [&](Entity, const Vec3&) { return rise; }, buried);
        }
        if (unmoved.placement != surface.placement) {
            const auto rise_at = [&](Entity over, const Vec3& point) {
                const std::optional<TerrainSurfacePoint> before = unmoved.point_at(point.x, point.z);
                // The terrain's own children have moved with it.
                return before && !world.hierarchy.contains(entity, over) ? point.y - before->position.y : -1;
            };
            wake_bodies_over(world, jolt, surface, surface.height_field->samples(), rise_at, buried);
        }
        return {};
    };
    const Status synced = each_terrain(world, std::cref(sync_one));
    return synced.transform([&] { return std::move(buried); });
}

std::vector<TerrainBodies::Saved> TerrainBodies::snapshot(World& world) const {
    std::vector<Saved> saved;
    for (const State& state : states_) {
        const HeightField& height_field = *state.surface.height_field;
        const Terrain& terrain = part_of<Terrain>({world, state.entity});
        const bool replaced = state.replaced || terrain.solids != state.surface.solids;
        const bool reshaped =
            state.reshaped || height_field.is_stale() || terrain.height_field != state.surface.height_field;
        std::vector changes = state.changes;
        if (!reshaped) {
            changes.append_range(height_field.changes_since(state.revision));
        }
        saved.push_back(
            {state.entity, state.id, state.surface.placement, state.bounds, replaced, reshaped, std::move(changes)});
    }
    return saved;
}

std::vector<JoltSystem::TerrainCollider> TerrainBodies::rewind(World& world, std::span<const Saved> target,
                                                               const JoltOrigin& present, const JoltOrigin& origin) {
    const std::vector<State> old = std::exchange(states_, {});
    std::vector<JoltSystem::TerrainCollider> colliders;
    for (const auto& [entity, id, placement, bounds, replaced, reshaped, changes] : target) {
        const Terrain& terrain = part_of<Terrain>({world, entity});
        const TerrainSurface surface{terrain.height_field, placement, terrain.solids};
        const auto same = std::ranges::find(old, surface, &State::surface);
        const JPH::RefConst<JPH::Shape> shape =
            same != old.end() && origin == present ? same->shape : make_terrain_shape(surface, origin.place);
        // From this revision on, so that the writes which rewound the heights wake nothing.
        states_.push_back(
            {entity, id, shape, surface, surface.height_field->revision(), bounds, replaced, reshaped, changes});
        colliders.emplace_back(id, shape);
    }
    return colliders;
}

Status TerrainBodies::restore(World& world, JoltSystem& jolt, std::span<const Saved> saved) {
    const PartStore* terrains = world.parts.find(Terrain::schema());
    for (const auto& [entity, id, placement, bounds, replaced, reshaped, changes] : saved) {
        if (terrains == nullptr || entity.is_local() || !world.entities.alive(entity) || !terrains->has(entity) ||
            body_of(jolt, entity) != nullptr || !is_plausible_placement(placement)) {
            continue;
        }
        // A tilted terrain fails in the next step, as it would have without the save.
        const Terrain& terrain = part_of<Terrain>({world, entity});
        const std::shared_ptr<HeightField>& height_field = terrain.height_field;
        CAIRN_TRY(add(jolt, entity, {height_field, placement, terrain.solids}));
        State& state = states_.back();
        state.bounds = bounds;
        state.replaced = replaced;
        // Each change costs a search for bodies, so a list far longer than a height field keeps is not followed.
        state.reshaped = reshaped || changes.size() > 4096;
        for (const HeightField::Change& change : changes) {
            if (!change.area.empty() && change.area.within(height_field->samples()) == change.area) {
                state.changes.push_back(change);
            }
        }
    }
    return {};
}

} // namespace cairn
