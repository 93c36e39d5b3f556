#pragma once

#include "jolt/jolt_system.hpp"

#include <cairn/terrain/terrain.hpp>

namespace cairn {

template <>
inline constexpr bool is_bitwise_serializable<HeightField::Change> = true;

/// Maintains one static Jolt body for each Terrain that collides.
class TerrainBodies {
public:
    /// A terrain's body as of the last step, and what has happened to the terrain since.
    struct Saved {
        Entity entity;
        JPH::BodyID id;
        TerrainPlacement placement;
        JPH::AABox bounds;
        bool replaced = false;
        bool reshaped = false;
        std::vector<HeightField::Change> changes;

        void serialize(Archive& archive) {
            archive(entity, replaced, reshaped, changes);
            cairn::serialize(archive, bounds);
            archive.unchecked(placement.centre, placement.heading, placement.step, placement.middle);
        }
    };

    /// Call it before a step to apply new, moved and edited terrains. Returns the bodies that those have buried, each
    /// with the distance that it must be raised.
    Result<std::vector<std::pair<Entity, double>>> sync(World& world, JoltSystem& jolt);
    void remove(JoltSystem& jolt, Entity entity);
    void follow_origin(JoltSystem& jolt, const JoltOrigin& old);
    /// Lets queries find ground that was raised since the last step, as they do after a load or a rewind.
    void update_bounds(JoltSystem& jolt) const;

    std::vector<Saved> snapshot(World& world) const;
    /// Call it after the terrains and their edits have been rewound, and rewind Jolt with the result.
    std::vector<JoltSystem::TerrainCollider> rewind(World& world, std::span<const Saved> target,
                                                    const JoltOrigin& present, const JoltOrigin& origin);
    /// Call it after the terrains and their edits have been restored.
    Status restore(World& world, JoltSystem& jolt, std::span<const Saved> saved);

    /// Null if the entity has no terrain body.
    const JPH::Body* body_of(const JoltSystem& jolt, Entity entity) const;

private:
    struct State {
        Entity entity;
        JPH::BodyID id;
        JPH::RefConst<JPH::Shape> shape;
        TerrainSurface surface;
        std::uint64_t revision = 0;
        /// As of the last sync. The body's own may already include later edits.
        JPH::AABox bounds;
        // Set only by a load or a rewind: what happened to the terrain between the last step and the snapshot.
        // It was `replaced` if it got other solids, and `reshaped` if it got another height field.
        bool replaced = false;
        bool reshaped = false;
        std::vector<HeightField::Change> changes;
    };

    /// How the ground of a body has changed since the last sync.
    static std::vector<HeightField::Change> take_changes(State& state, const TerrainSurface& surface);
    Status add(JoltSystem& jolt, Entity entity, const TerrainSurface& surface);

    std::vector<State> states_;
};

} // namespace cairn
