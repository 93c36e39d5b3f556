#include "query_filter.hpp"
#include "space.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace cairn {
namespace {

class StaticBodies final : public JPH::BodyFilter {
public:
    explicit StaticBodies(const World& world) : world_(world) {}

    bool ShouldCollideLocked(const JPH::Body& body) const override {
        const Entity entity = entity_of(body);
        return world_.entities.alive(entity) && store_of<Body>(world_).has(entity);
    }

private:
    const World& world_;
};

/// Keeps the nearest hit. Among equals it keeps the oldest entity's, since the order of Jolt's tree is not fixed.
class NearestTouch final : public JPH::CastShapeCollector {
public:
    explicit NearestTouch(const World& world) : world_(world) {}

    void OnBody(const JPH::Body& next) override { visiting = entity_of(next); }

    void AddHit(const JPH::ShapeCastResult& hit) override {
        const std::pair rank(hit.mFraction, world_.entities.serial(visiting));
        if (!entity || rank < std::pair(nearest.mFraction, world_.entities.serial(entity))) {
            entity = visiting;
            nearest = hit;
            UpdateEarlyOutFraction(std::min(GetEarlyOutFraction(), hit.mFraction * 1.0001F + 1e-9F));
        }
    }

    Entity visiting;
    Entity entity;
    JPH::ShapeCastResult nearest;

private:
    const World& world_;
};

class Touched final : public JPH::CollideShapeCollector {
public:
    void OnBody(const JPH::Body& next) override { visiting = entity_of(next); }

    void AddHit(const JPH::CollideShapeResult& /*hit*/) override {
        if (entities.empty() || entities.back() != visiting) {
            entities.push_back(visiting);
        }
    }

    Entity visiting;
    std::vector<Entity> entities;
};

/// A shape on its way.
struct Sweep {
    const JPH::Shape& shape;
    Vec3 origin;
    Vec3 unit;

    /// Has `cast_with(cast, base, collector)` try the stretch between two distances.
    std::optional<RayHit> between(const World& world, double from, double to, const auto& cast_with) const {
        const JPH::Vec3 base = to_jolt(origin + unit * from);
        NearestTouch found(world);
        cast_with(JPH::RShapeCast::sFromWorldTransform(&shape, JPH::Vec3::sOne(), JPH::RMat44::sTranslation(base),
                                                       to_jolt(unit * (to - from))),
                  base, found);
        if (!found.entity) {
            return std::nullopt;
        }
        return RayHit{found.entity, from_jolt(base) + from_jolt(found.nearest.mContactPointOn2),
                      -from_jolt(found.nearest.mPenetrationAxis.NormalizedOr(to_jolt(unit))),
                      from + found.nearest.mFraction * (to - from)};
    }
};

Result<Collider> query_collider(World& world, Shape& shape) {
    start_jolt();
    Result<Collider> collider = require_solid({&shape, 1}, "a query").and_then([&] {
        return Space::of(world).colliders().get(world, {}, {&shape, 1}, Vec3(1));
    });
    if (!collider) {
        collider.error().field.replace(0, std::string_view("[1]").size(), "shape");
    }
    return collider;
}

JPH::TransformedShape placed(const Ground& ground) {
    return {to_jolt(ground.placement.centre), to_jolt(ground.placement.rotation()), make_terrain_shape(ground), {}};
}

/// In ever longer stretches, since a hit is found only to a float's share of one.
std::optional<RayHit> sweep_bodies(const World& world, Engine& engine, const Sweep& sweep, double distance,
                                   const QueryFilter& filter) {
    const auto cast_with = [&](const JPH::RShapeCast& cast, JPH::Vec3Arg base, NearestTouch& found) {
        engine.system().GetNarrowPhaseQueryNoLock().CastShape(cast, {}, base, found, {}, {}, filter);
    };
    std::optional<RayHit> hit;
    double from = 0;
    while (!hit && from < distance) {
        const double to = std::min(8 * from + 50, distance);
        hit = sweep.between(world, std::exchange(from, to), to, cast_with);
    }
    return hit;
}

/// A few cells at a time, since every triangle under a stretch's box is tried.
std::optional<RayHit> sweep_ground(const World& world, Entity entity, const Ground& ground, const Sweep& sweep,
                                   double distance) {
    const WorldBox box = ground.box_of(ground.relief->root());
    const JPH::AABox own = sweep.shape.GetLocalBounds();
    const double radius = glm::length(box.half_size) + (own.GetSize() + sweep.shape.GetCenterOfMass().Abs()).Length();
    const double abreast = glm::dot(box.centre - sweep.origin, sweep.unit);
    const double end = std::min(distance, abreast + radius);
    const double stretch = std::max(8 * std::min(ground.placement.step.x, ground.placement.step.z), radius / 4096);
    const JPH::TransformedShape terrain = placed(ground);
    const auto cast_with = [&](const JPH::RShapeCast& cast, JPH::Vec3Arg base, NearestTouch& found) {
        found.visiting = entity;
        terrain.CastShape(cast, {}, base, found);
    };
    std::optional<RayHit> hit;
    double from = std::max(0.0, abreast - radius);
    while (!hit && from < end) {
        const double to = std::min(from + stretch, end);
        hit = sweep.between(world, std::exchange(from, to), to, cast_with);
    }
    return hit;
}

} // namespace

Result<std::optional<RayHit>> shapecast(World& world, Shape shape, const Vec3& origin, const Vec3& direction,
                                        double distance, const QueryOptions& options) {
    Result<double> reach = checked_reach(origin, direction, distance);
    CAIRN_TRY(reach);
    Result<Collider> collider = query_collider(world, shape);
    CAIRN_TRY(collider);
    QueryFilter filter(world, options);
    CAIRN_TRY(filter.prepare());

    const Sweep sweep{**collider, origin, glm::normalize(direction)};
    Engine* engine = Space::of(world).engine();
    std::optional<RayHit> nearest =
        engine != nullptr ? sweep_bodies(world, *engine, sweep, *reach, filter) : std::nullopt;
    CAIRN_TRY(each_terrain(world, [&](Entity entity, const Terrain& terrain, const Ground& ground) {
        if (terrain.collide && filter.admits(entity, NamedLayers::standard)) {
            if (const auto hit = sweep_ground(world, entity, ground, sweep, nearest ? nearest->distance : *reach)) {
                nearest = hit;
            }
        }
        return Status();
    }));
    return nearest;
}

Result<std::vector<Entity>> overlap(World& world, Shape shape, const Vec3& position, const QueryOptions& options) {
    CAIRN_TRY(checked_reach(position, Vec3(1), 0));
    Result<Collider> collider = query_collider(world, shape);
    CAIRN_TRY(collider);
    QueryFilter filter(world, options);
    CAIRN_TRY(filter.prepare());

    const JPH::Vec3 base = to_jolt(position);
    const JPH::RMat44 centre = JPH::RMat44::sTranslation(base + (*collider)->GetCenterOfMass());
    JPH::CollideShapeSettings settings;
    settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    Touched found;
    if (Engine* engine = Space::of(world).engine()) {
        engine->system().GetNarrowPhaseQueryNoLock().CollideShape(*collider, JPH::Vec3::sOne(), centre, settings, base,
                                                                  found, {}, {}, filter);
    }
    CAIRN_TRY(each_terrain(world, [&](Entity entity, const Terrain& terrain, const Ground& ground) {
        if (terrain.collide && filter.admits(entity, NamedLayers::standard)) {
            JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
            placed(ground).CollideShape(*collider, JPH::Vec3::sOne(), centre, settings, base, any);
            if (any.HadHit()) {
                found.entities.push_back(entity);
            }
        }
        return Status();
    }));
    std::ranges::sort(found.entities, {}, [&](Entity entity) { return world.entities.serial(entity); });
    found.entities.erase(std::ranges::unique(found.entities).begin(), found.entities.end());
    return std::move(found.entities);
}

Result<bool> overlaps_static_body(World& world, const Vec3& centre, const Vec3& size) {
    Space& space = Space::of(world);
    CAIRN_TRY(space.sync());
    if (space.engine() == nullptr) {
        return false;
    }
    JPH::BoxShape box(to_jolt(size / 2.0), 0);
    box.SetEmbedded();
    JPH::CollideShapeSettings settings;
    settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> found;
    space.engine()->system().GetNarrowPhaseQueryNoLock().CollideShape(
        &box, JPH::Vec3::sOne(), JPH::RMat44::sTranslation(to_jolt(centre)), settings, to_jolt(centre), found,
        only(BodyTree::fixed), {}, StaticBodies(world));
    return found.HadHit();
}

} // namespace cairn
