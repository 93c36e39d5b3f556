#include "space.hpp"
#include "terrain_shape.hpp"

#include <cairn/schema/field.hpp>

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>

namespace cairn {
namespace {

/// Keeps the nearest hit. Among equals it keeps the oldest entity's, since the order of Jolt's tree is not fixed.
class NearestHit final : public JPH::CastRayCollector {
public:
    NearestHit(const World& world, const RayOptions& options) : world_(world), options_(options) {}

    void OnBody(const JPH::Body& next) override { visiting_ = &next; }

    void AddHit(const JPH::RayCastResult& hit) override {
        const Entity entity = entity_of(*visiting_);
        if (!world_.entities.alive(entity) || std::ranges::contains(options_.ignore, entity)) {
            return;
        }
        const std::pair rank(hit.mFraction, world_.entities.serial(entity));
        if (body == nullptr || rank < std::pair(nearest.mFraction, world_.entities.serial(entity_of(*body)))) {
            body = visiting_;
            nearest = hit;
            UpdateEarlyOutFraction(std::min(GetEarlyOutFraction(), hit.mFraction * 1.0001F + 1e-9F));
        }
    }

    const JPH::Body* body = nullptr;
    JPH::RayCastResult nearest;

private:
    const World& world_;
    const RayOptions& options_;
    const JPH::Body* visiting_ = nullptr;
};

/// Rays meet terrain in doubles, and as it is now, not as it was at the last step.
struct NoTerrain final : JPH::BodyFilter {
    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return body.GetShape()->GetSubType() != terrain_type;
    }
};

std::optional<RayHit> cast_at_bodies(const World& world, Engine& engine, const Vec3& origin, const Vec3& unit,
                                     double distance, const RayOptions& options) {
    JPH::RayCastSettings settings;
    settings.mTreatConvexAsSolid = false;
    NearestHit found(world, options);
    engine.system().GetNarrowPhaseQueryNoLock().CastRay({to_jolt(origin), to_jolt(unit * distance)}, settings, found,
                                                        {}, {}, NoTerrain());
    if (found.body == nullptr) {
        return std::nullopt;
    }
    RayHit hit{.entity = entity_of(*found.body), .distance = found.nearest.mFraction * distance};
    hit.point = origin + unit * hit.distance;
    hit.normal = from_jolt(found.body->GetWorldSpaceSurfaceNormal(found.nearest.mSubShapeID2, to_jolt(hit.point)));
    return hit;
}

} // namespace

const Record& RayOptions::schema() {
    static const Record record{
        "RayOptions",
        "Options of `cairn.physics.raycast`.",
        {field<&RayOptions::ignore>("ignore", "An entity or a list of them, whose bodies the ray passes through.")},
    };
    return record;
}

const Record& RayHit::schema() {
    static const Record record{
        "RayHit",
        "Where a ray met a body or a terrain.",
        {
            field<&RayHit::entity>("entity", "Whose it is."),
            field<&RayHit::point>("point", "In world space."),
            field<&RayHit::normal>("normal", "Out of the surface."),
            field<&RayHit::distance>("distance", "From the ray's origin.", {.unit = "m"}),
        },
    };
    return record;
}

Result<std::optional<RayHit>> raycast(World& world, const Vec3& origin, const Vec3& direction, double distance,
                                      const RayOptions& options) {
    constexpr double farthest = 1e9;
    if (!std::isnormal(glm::length(direction))) {
        return fail("the direction must not be zero, got {}", describe(direction));
    }
    if (!(glm::length(origin) <= farthest)) {
        return fail("the origin must be within {} m of the world's, got {}", farthest, describe(origin));
    }
    Space& space = Space::of(world);
    CAIRN_TRY(space.sync());
    distance = std::min(distance, farthest);
    const Vec3 unit = glm::normalize(direction);
    std::optional<RayHit> nearest = space.engine() != nullptr
                                        ? cast_at_bodies(world, *space.engine(), origin, unit, distance, options)
                                        : std::nullopt;
    CAIRN_TRY(each_terrain(world, [&](Entity entity, const Terrain& terrain, const Ground& ground) {
        if (terrain.collide && !std::ranges::contains(options.ignore, entity)) {
            if (const std::optional<GroundPoint> hit =
                    ground.cast(origin, unit, nearest ? nearest->distance : distance)) {
                nearest = {entity, hit->position, hit->normal, glm::distance(origin, hit->position)};
            }
        }
        return Status();
    }));
    return nearest;
}

} // namespace cairn
