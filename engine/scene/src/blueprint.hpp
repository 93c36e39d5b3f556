#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/scene/spawn.hpp>

#include <algorithm>

namespace cairn {

/// A description as a flat list of entities, with every prefab in it expanded. An index of -1 means none.
struct Blueprint {
    struct Node {
        /// Without its children.
        Value description;
        /// Comes before it in the list.
        int parent = -1;
        int scope = -1;
        /// In a prefab: a hash of its name and its place among siblings of that name, and of those of its ancestors.
        /// Overrides do not change it.
        std::uint64_t key = 0;
        /// The node after its last descendant.
        int end = 0;
    };

    /// A prefab that lies in no other.
    struct Instance {
        std::string prefab;
        /// The node of its root.
        int first = 0;
    };

    /// The names of one prefab's entities, which its fields refer to before any others of the same name.
    struct Scope {
        int outer = -1;
        /// Nodes, in order. The last is none if a child of that name was left out.
        std::map<std::string, std::vector<int>> names;
    };

    std::vector<Node> nodes;
    std::vector<Scope> scopes;
    std::vector<Instance> instances;
    /// The assets that its models need, loaded in parallel.
    std::vector<Asset<void>> preloaded;
    /// Whether a name that it does not hold is taken as nil, and not looked for in the world.
    bool is_alone = false;

    /// The node that a name means in the fields of `from`, which is none for a child that was left out. Of several in
    /// one scope, it is the first of those that share the most ancestors with `from`.
    std::optional<int> find(const std::string& name, int from) const;
};

// With `report`, these two only check: they pass each error to it and continue, and run no script.

Result<Blueprint> make_blueprint(AssetLibrary& assets, Value description, const Report& report = {});

/// Gives each node's properties and parts to its entity, and starts the new parts. `entities` is by node: where it has
/// none, one is made, and where it has a dead one, the node is skipped. After an error, what was made is destroyed.
Status instantiate(World& world, Blueprint blueprint, std::vector<Entity>& entities, const Report& report = {});

/// Notes which entities the blueprint's prefabs have become, if the world has `add_prefab_instances`.
void note_prefab_instances(World& world, const Blueprint& blueprint, std::span<const Entity> entities);

/// With `report`, an error goes to that instead.
inline Status report_or_return(Status status, const Report& report) {
    if (status || !report) {
        return status;
    }
    report(std::move(status.error()));
    return {};
}

inline bool is_part_name(std::string_view key) {
    return !key.empty() && key.front() >= 'A' && key.front() <= 'Z';
}

/// Whether a description's key says where its entity is.
inline bool is_place_key(const Value& key) {
    constexpr std::array keys{"parent",         "position",       "rotation", "rotation_degrees",
                              "world_position", "world_rotation", "look_at"};
    return key.get_if<std::string>() != nullptr && std::ranges::contains(keys, key.as<std::string>());
}

/// `false` in place of a part's fields leaves out one that a prefab has.
inline bool is_left_out(const Value& fields) {
    return fields == Value(false);
}

} // namespace cairn
