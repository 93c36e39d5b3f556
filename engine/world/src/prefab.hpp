#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

/// Replaces a description that has a `prefab` with the scene that it names, changed by the description's own keys
/// and by its `overrides`. Returns the name that the scene gave its root, by which its other entities refer to it.
Result<std::string> expand_prefab(AssetLibrary& assets, Value& description);

} // namespace cairn
