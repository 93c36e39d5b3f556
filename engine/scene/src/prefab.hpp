#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/assets/types/scene.hpp>

namespace cairn {

// The alternative keys for a position, and for a rotation, in a description.
inline constexpr std::array position_keys{"position", "world_position"};
inline constexpr std::array rotation_keys{"rotation", "world_rotation", "rotation_degrees", "look_at"};

/// Takes a key's value out of a description. Nil if it has none.
Value take_key(Value& description, std::string_view key);

/// Empty if it has none.
std::string name_in(const Value& description);

/// Whether it or any of its children names a prefab.
bool uses_prefab(const Value& description);

/// What an expanded description no longer shows. A prefab's own fields may still refer to these names.
struct Expansion {
    /// What the scene, and any that it starts from, called the root.
    std::vector<std::string> roots;
    /// The names of the children that overrides removed, and of their descendants.
    std::vector<std::string> left_out;
    /// `SceneAsset::mentions` of those scenes.
    std::vector<std::string> mentions;
};

/// Replaces a description that has a `prefab` with the scene that it names, changed by the description's own keys
/// and by its `overrides`.
Result<Expansion> expand_prefab(AssetLibrary& assets, Value& description);

} // namespace cairn
