#pragma once

#include "jolt.hpp"

#include <cairn/physics/physics.hpp>

#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayer.h>
#include <Jolt/Physics/Collision/ObjectLayer.h>

namespace cairn {

/// Which of Jolt's trees a body is in.
enum class BodyTree : std::uint8_t { fixed, moving, triggers };

/// The layers that a game has named, by number. A Jolt object layer is such a number and a tree.
class NamedLayers {
public:
    static constexpr int standard = 0;
    /// Touches nothing: for a destroyed entity's body, until the end of the tick.
    static constexpr int gone = 63;

    static Result<NamedLayers> make(const std::map<std::string, CollisionLayer>& declared);

    Result<int> find(const std::string& name) const;
    bool meet(int a, int b) const { return (meets_[a] >> b & 1U) != 0; }

private:
    std::vector<std::string> names_{"default"};
    /// For each layer, a bit for each that it collides with.
    std::array<std::uint64_t, gone + 1> meets_{};
};

constexpr JPH::ObjectLayer object_layer(BodyTree tree, int layer) {
    return static_cast<JPH::ObjectLayer>(4 * layer + static_cast<int>(tree));
}

constexpr BodyTree tree_of(JPH::ObjectLayer layer) {
    return static_cast<BodyTree>(layer % 4);
}

constexpr int named_layer_of(JPH::ObjectLayer layer) {
    return layer / 4;
}

inline JPH::SpecifiedBroadPhaseLayerFilter only(BodyTree tree) {
    return JPH::SpecifiedBroadPhaseLayerFilter(JPH::BroadPhaseLayer(std::to_underlying(tree)));
}

} // namespace cairn
