#pragma once

#include "blueprint.hpp"

#include <cairn/scene/prefab_instances.hpp>

namespace cairn {

/// What has changed between two versions of one prefab, as they are with no overrides.
class PrefabPatch {
public:
    PrefabPatch(World& world, std::vector<Blueprint::Node> old, Blueprint fresh);

    /// `entities` are a copy's, by the keys of the old nodes.
    Status apply(const std::map<std::uint64_t, Entity>& entities) const;
    /// Adds those of them that it changes or removes.
    void list_changes(const std::map<std::uint64_t, Entity>& entities, PrefabChanges& changes) const;

private:
    World& world_;
    std::vector<Blueprint::Node> old_;
    Blueprint fresh_;
    /// By node, or -1.
    std::vector<int> old_of_fresh_;
};

} // namespace cairn
