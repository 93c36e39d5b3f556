#include "space.hpp"

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>

namespace cairn {
namespace {

class StaticBodies final : public JPH::BodyFilter {
public:
    explicit StaticBodies(const World& world) : world_(world) {}

    bool ShouldCollideLocked(const JPH::Body& body) const override {
        const Entity entity = entity_of(body);
        return body.IsStatic() && world_.entities.alive(entity) && store_of<Body>(world_).has(entity);
    }

private:
    const World& world_;
};

} // namespace

Result<bool> overlaps_static_body(World& world, const Vec3& centre, const Vec3& size) {
    Space& space = Space::of(world);
    CAIRN_TRY(space.sync());
    if (space.engine() == nullptr) {
        return false;
    }
    JPH::BoxShape box(to_jolt(size / 2.0), 0);
    box.SetEmbedded();
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> found;
    space.engine()->system().GetNarrowPhaseQueryNoLock().CollideShape(
        &box, JPH::Vec3::sOne(), JPH::RMat44::sTranslation(to_jolt(centre)), {}, to_jolt(centre), found, {}, {},
        StaticBodies(world));
    return found.HadHit();
}

} // namespace cairn
