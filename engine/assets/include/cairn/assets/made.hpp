#pragma once

#include <cairn/assets/library.hpp>

// Saves and restores the shared `made:` assets, and the game's edits of other assets. Later versions must be able to
// read this format.
namespace cairn {

/// Those assets at one moment, and the count of IDs given so far. It is no user of any asset, so it does not change
/// how long a released one lasts.
class MadeAssets;

/// The same object until something changes. No image, mesh or heightmap is copied until it is about to change.
std::shared_ptr<const MadeAssets> snapshot_made_assets(AssetLibrary& library);
/// Those that the game had released stay loaded only while the result is held.
Result<std::vector<Asset<void>>> rewind_made_assets(AssetLibrary& library, const MadeAssets& snapshot);

/// As a save holds them: `count`, `complete`, and a section for each type with `[is retained, bytes]` by ID. Any thread
/// may call it.
Value to_value(const MadeAssets& snapshot);

/// For untrusted data. Those that the game had released stay loaded only while the result is held.
Result<std::vector<Asset<void>>> restore_made_assets(AssetLibrary& library, const Value& saved);

/// The next shared assets get these numbers in their IDs, and later ones count up from `count + 1`.
void plan_made_ids(AssetLibrary& library, std::vector<std::uint64_t> numbers, std::uint64_t count);

} // namespace cairn
