#include "water_system.hpp"

#include "bodies/body_system.hpp"
#include "physics_world.hpp"
#include "ragdolls/ragdoll_system.hpp"

#include <cairn/core/differences.hpp>
#include <cairn/core/jobs.hpp>

#include <ranges>

namespace cairn {
namespace {

/// How far above the surface something must be to have left the water, so that ripples send no events.
constexpr double exit_clearance = 0.1;

} // namespace

void WaterSystem::Seen::serialize(Archive& archive) {
    archive(centre, half_size, numbers);
    archive.expect(glm::length(centre) + glm::length(half_size) < 1e30);
}

WaterSystem::WaterSystem(World& world, PhysicsWorld& physics)
    : world_(world), physics_(physics), pairs_(world, "on_water_enter", "on_water_exit") {
    on_water_shutdown(world, [this](Entity entity) {
        return physics_.is_rewinding() ? Status() : end_pairs_of(entity, /*is_water=*/true);
    });
}

void WaterSystem::find_waters() {
    list_waters(world_, waters_);
    index_.rebuild(waters_);
    near_.reserve(waters_.size());
}

std::span<const std::size_t> WaterSystem::waters_at(const WorldBox& box) {
    near_.clear();
    index_.for_each_near(box.centre.x, box.half_size.x + exit_clearance, [&](std::size_t index, const WorldBox& water) {
        const Vec3 gap = glm::abs(box.centre - water.centre) - box.half_size - water.half_size;
        if (std::max({gap.x, gap.y, gap.z}) < exit_clearance) {
            near_.push_back(index);
        }
    });
    std::ranges::sort(near_);
    return near_;
}

void WaterSystem::begin_step() {
    find_waters();
    seen_now_.clear();
    for (const PlacedWater& water : waters_) {
        const WorldBox box = water.bounds();
        const Vec3 current = water.part != nullptr ? water.part->current : Vec3(0);
        seen_now_.push_back({box.centre,
                             box.half_size,
                             {water.density(), water.drag(), water.waves.height, current.x, current.y, current.z,
                              water.part != nullptr ? water.part->flow : 0, water.placement.heading.y}});
    }
    JoltSystem& jolt = *physics_.jolt();
    for_each_differing_item(seen_, seen_now_, [&](const Seen& seen) {
        // Floats cannot tell where the top of so deep a box is.
        const double margin = 1 + 1e-6 * seen.half_size.y;
        jolt.wake_bodies_in(jolt.origin().to_local(WorldBox{seen.centre, seen.half_size + margin}));
    });
    seen_.swap(seen_now_);
    // What is asleep stays in its water. What has no body any more has had its events.
    for (auto& [key, pair] : pairs_.all()) {
        const Entity hips = physics_.ragdolls().hips_of(pair.second);
        const JPH::Body* body = physics_.bodies().body_of(hips ? hips : pair.second);
        pair.still_touching = body != nullptr && (!body->IsActive() || !body->IsDynamic());
    }
    if (hulls_.size() > 64 + 2 * std::size_t{jolt.system().GetNumBodies()}) {
        hulls_.clear();
    }
}

const Hull& WaterSystem::hull_of(const JPH::Shape& shape, bool is_watertight) {
    auto found = hulls_.find({&shape, is_watertight});
    if (found == hulls_.end()) {
        found = hulls_.try_emplace({&shape, is_watertight}, &shape, Hull(shape, is_watertight)).first;
    }
    return found->second.second;
}

void WaterSystem::note_depth(Entity water, Entity entity, double depth) {
    if (depth < -exit_clearance) {
        return;
    }
    const PairTracker::Key key = pairs_.key_of(water, entity);
    if (const auto pair = pairs_.all().find(key); pair != pairs_.all().end()) {
        pair->second.still_touching = true;
    } else if (depth > 0) {
        entering_.push_back({key, water, entity});
    }
}

bool WaterSystem::is_in_dry_hull(const Vec3& point, double mass) {
    if (!may_have_dry_hulls_) {
        return false;
    }
    JoltSystem& jolt = *physics_.jolt();
    const JPH::Vec3 place = jolt.origin().to_local(point);
    return std::ranges::any_of(jolt.bodies_in({place, place}, BroadPhaseTree::moving), [&](JPH::BodyID id) {
        const JPH::Body& body = jolt.body(id);
        const Body* part = physics_.bodies().part_of(entity_of(body));
        // A ship is not inside its own cargo.
        return part != nullptr && part->watertight && (part->mass > mass || body.IsKinematic()) &&
               hull_of(*body.GetShape(), true).contains(from_jolt(body.GetInverseCenterOfMassTransform() * place));
    });
}

void WaterSystem::find_floaters() {
    floaters_.clear();
    const JoltSystem& jolt = *physics_.jolt();
    for (const JPH::BodyID id : jolt.awake_bodies()) {
        JPH::Body& body = jolt.body(id);
        const Entity entity = entity_of(body);
        if (!body.IsDynamic() || !world_.entities.alive(entity)) {
            continue;
        }
        const WorldBox box = jolt.origin().to_world(body.GetWorldSpaceBounds());
        const Vec3 centre = jolt.origin().to_world(body.GetCenterOfMassPosition());
        // Where waters overlap, as where a river meets a lake, the highest counts.
        std::optional<std::pair<const PlacedWater*, WaterColumn>> highest;
        for (const std::size_t index : waters_at(box)) {
            const std::optional column = waters_[index].column_at(centre);
            if (column && centre.y > column->bottom && (!highest || column->level > highest->second.level)) {
                highest = {&waters_[index], *column};
            }
        }
        if (highest && !is_in_dry_hull(centre, physics_.bodies().part_of(entity)->mass)) {
            auto [water, column] = *highest;
            const Body& part = *physics_.bodies().part_of(entity);
            column.level -= centre.y;
            floaters_.push_back({&body, &hull_of(*body.GetShape(), part.watertight), water, column,
                                 -physics_.gravity().y * part.gravity_scale});
        }
    }
}

void WaterSystem::float_bodies(double dt, double before_end) {
    // Enough work to be worth handing to another thread.
    constexpr std::size_t batch = 16;
    if (waters_.empty()) {
        return;
    }
    find_floaters();
    const double seconds = wave_seconds(world_) - before_end;
    const auto float_batch = [&](std::size_t index) {
        for (Floater& each : std::span(floaters_).subspan(index * batch) | std::views::take(batch)) {
            const Vec3 centre = physics_.jolt()->origin().to_world(each.body->GetCenterOfMassPosition());
            const Surroundings surroundings{{each.water->waves, centre, seconds},
                                            each.column,
                                            each.water->density(),
                                            each.water->drag(),
                                            each.gravity};
            each.depth = float_body(*each.body, *each.hull, surroundings, dt);
        }
    };
    physics_.pool().for_each((floaters_.size() + batch - 1) / batch, std::cref(float_batch));
    NativeStore<Limb>& limbs = store_of<Limb>(world_);
    for (const Floater& each : floaters_) {
        const Entity entity = entity_of(*each.body);
        note_depth(each.water->entity, entity, each.depth);
        if (const Limb* limb = limbs.find(entity);
            limb != nullptr && physics_.ragdolls().hips_of(limb->owner) == entity) {
            note_depth(each.water->entity, limb->owner, each.depth);
        }
    }
}

std::optional<WaterPoint> WaterSystem::wet_character(Entity entity, const Vec3& feet) {
    std::optional<WaterPoint> water;
    for (const std::size_t index : waters_at({feet, {0, INFINITY, 0}})) {
        const std::optional found = water_at({&waters_[index], 1}, feet, wave_seconds(world_));
        water = found && (!water || found->height > water->height) ? found : water;
    }
    if (water && water->depth > -exit_clearance && is_in_dry_hull(feet, 0)) {
        return std::nullopt;
    }
    if (water) {
        note_depth(water->entity, entity, water->depth);
    }
    return water;
}

bool WaterSystem::can_be_wet(Entity entity) const {
    return physics_.body_of(entity) != nullptr || store_of<Ragdoll>(world_).has(entity);
}

Status WaterSystem::send_events() {
    std::vector<PairTracker::Key> leaving;
    for (auto& [key, pair] : pairs_.all()) {
        if (!pair.still_touching.exchange(true)) {
            leaving.push_back(key);
        }
    }
    CAIRN_TRY(pairs_.end(leaving));
    std::ranges::sort(entering_, {}, &Wet::key);
    for (const auto& [key, water, entity] : std::exchange(entering_, {})) {
        // An earlier handler may have removed either.
        if (world_.entities.alive(water) && world_.entities.alive(entity) && can_be_wet(entity)) {
            CAIRN_TRY(pairs_.begin(water, entity, std::nullopt));
        }
    }
    return {};
}

Status WaterSystem::end_pairs_of(Entity entity, bool is_water) {
    std::vector<PairTracker::Key> keys;
    is_water ? pairs_.find_by_first(entity, keys) : pairs_.find_by_second(entity, keys);
    return pairs_.end(keys);
}

void WaterSystem::rewind(const Snapshot& target) {
    entering_.clear();
    seen_ = target.seen;
    pairs_.rewind(target.pairs);
}

void WaterSystem::restore(std::vector<Seen> seen, const Value* pairs) {
    find_waters();
    // Each costs a search, so a list far longer than the game's own is dropped, which wakes what is in water.
    seen_ = seen.size() <= 2 * waters_.size() + 64 ? std::move(seen) : std::vector<Seen>();
    pairs_.restore(pairs,
                   [&](Entity water, Entity entity) { return world_.entities.exists(water) && can_be_wet(entity); });
}

} // namespace cairn
