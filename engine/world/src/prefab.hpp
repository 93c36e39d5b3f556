#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

// The keys by which a description can say each of these things.
inline constexpr std::array position_keys{"position", "world_position"};
inline constexpr std::array rotation_keys{"rotation", "world_rotation", "rotation_degrees", "look_at"};

/// Names that a prefab's own fields may refer to, and that its instance no longer shows.
struct PrefabNames {
    /// What the scene, and any that it starts from, called the root.
    std::vector<std::string> roots;
    /// Of the children that overrides took away, and all under them.
    std::vector<std::string> left_out;
};

/// Replaces a description that has a `prefab` with the scene that it names, changed by the description's own keys
/// and by its `overrides`.
Result<PrefabNames> expand_prefab(AssetLibrary& assets, Value& description);

} // namespace cairn
