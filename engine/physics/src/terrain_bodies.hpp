#pragma once

#include "engine.hpp"

#include <cairn/terrain/terrain.hpp>

namespace cairn {

/// Keeps one static Jolt body for each Terrain that collides.
class TerrainBodies {
public:
    /// Before a step: catches up with new, moved and edited terrains. Gives the bodies that edits have buried, each
    /// with how far it must rise.
    Result<std::vector<std::pair<Entity, double>>> follow(World& world, Engine& engine);
    void remove(Engine& engine, Entity entity);

    void save(World& world, ByteWriter& out) const;
    /// Once the terrains and their edits are back.
    Status restore(World& world, Engine& engine, ByteReader& in);

    /// Null if it has none.
    const JPH::Body* body_of(Entity entity) const;

private:
    struct Link {
        Entity entity;
        JPH::Body* body = nullptr;
        Ground ground;
        std::uint64_t revision = 0;
        // What had happened to the terrain between the last step and the save that this came from.
        bool replaced = false;
        std::vector<Relief::Change> changes;
    };

    Status add(Engine& engine, Entity entity, const Ground& ground);

    std::vector<Link> links_;
};

} // namespace cairn
