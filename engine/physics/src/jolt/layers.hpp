#pragma once

#include "jolt.hpp"

#include <cairn/physics/physics.hpp>

#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/ObjectLayer.h>

namespace cairn {

/// Which of Jolt's broad-phase trees a body is in.
enum class BroadPhaseTree : std::uint8_t { fixed, moving, triggers };

/// Numbers a game's named collision layers, and says which collide. A Jolt object layer is such a number and a tree.
class LayerTable {
public:
    static constexpr int default_layer = 0;
    /// Collides with nothing. A destroyed entity's body is in this layer until the end of the tick.
    static constexpr int destroyed_layer = 63;

    static Result<LayerTable> make(const std::map<std::string, CollisionLayer>& declared);

    Result<int> find(const std::string& name) const;
    bool can_collide(int a, int b) const { return (masks_[a] >> b & 1U) != 0; }

private:
    std::vector<std::string> names_{"default"};
    /// For each layer, a bit for each layer that it collides with.
    std::array<std::uint64_t, destroyed_layer + 1> masks_{};
};

constexpr JPH::ObjectLayer object_layer(BroadPhaseTree tree, int layer) {
    return static_cast<JPH::ObjectLayer>(4 * layer + static_cast<int>(tree));
}

constexpr BroadPhaseTree tree_of(JPH::ObjectLayer layer) {
    return static_cast<BroadPhaseTree>(layer % 4);
}

constexpr int named_layer_of(JPH::ObjectLayer layer) {
    return layer / 4;
}

inline JPH::SpecifiedBroadPhaseLayerFilter only_tree(BroadPhaseTree tree) {
    return JPH::SpecifiedBroadPhaseLayerFilter(JPH::BroadPhaseLayer(std::to_underlying(tree)));
}

} // namespace cairn
