#pragma once

#include "jolt/jolt_system.hpp"

#include <cairn/terrain/terrain.hpp>

namespace cairn {

template <>
inline constexpr bool is_bitwise_serializable<HeightField::Change> = true;

/// Maintains one static Jolt body for each Terrain that collides.
class TerrainBodies {
public:
    struct Saved {
        Entity entity;
        TerrainPlacement placement;
        bool replaced = false;
        std::vector<HeightField::Change> changes;

        void serialize(Archive& archive) {
            archive(entity, replaced, changes);
            archive.unchecked(placement.centre, placement.heading, placement.step, placement.middle);
        }
    };

    /// Call it before a step to apply new, moved and edited terrains. Returns the bodies that edits have buried, each
    /// with the distance that it must be raised.
    Result<std::vector<std::pair<Entity, double>>> sync(World& world, JoltSystem& jolt);
    void remove(JoltSystem& jolt, Entity entity);

    std::vector<Saved> save(World& world) const;
    /// Call it after the terrains and their edits have been restored.
    Status restore(World& world, JoltSystem& jolt, std::span<const Saved> saved);

    /// Null if the entity has no terrain body.
    const JPH::Body* body_of(Entity entity) const;

private:
    struct State {
        Entity entity;
        JPH::Body* body = nullptr;
        TerrainSurface surface;
        std::uint64_t revision = 0;
        // Set only by `restore`: what happened to the terrain between the last step and the save.
        bool replaced = false;
        std::vector<HeightField::Change> changes;
    };

    Status add(JoltSystem& jolt, Entity entity, const TerrainSurface& surface);

    std::vector<State> states_;
};

} // namespace cairn
