#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/navigation/map_text.hpp>

namespace cairn {

/// Detects the reloading of the asset that a map was read from. It is empty for a map that is not an asset.
struct MapWatch {
    /// Points into the asset, and so retains it.
    std::shared_ptr<const std::uint32_t> revision;
    std::uint32_t seen_revision = 0;

    std::uint32_t now() const { return revision ? *revision : 0; }
    bool has_changed() const { return revision && seen_revision != *revision; }
    void set_changed(bool is_changed) { seen_revision = now() - (is_changed ? 1 : 0); }
    /// Returns true once after each reload.
    bool take_change() { return revision && std::exchange(seen_revision, *revision) != *revision; }
};

/// Reads the value of `NavGrid::map`. If that names an asset, `watch` is set to watch it.
Result<nav::Map> read_map(AssetLibrary& assets, const Value& source, MapWatch& watch);

} // namespace cairn
