#pragma once

#include <cairn/assets/library.hpp>

// Saves and restores `made:` assets. Later versions must be able to read this format.
namespace cairn {

/// The shared `made:` assets at one moment, and the count of IDs given so far.
class MadeAssets;

std::shared_ptr<const MadeAssets> snapshot_made_assets(AssetLibrary& library);
Status rewind_made_assets(AssetLibrary& library, const MadeAssets& snapshot);

/// As a save holds them. Any thread may call it.
Value to_value(const MadeAssets& snapshot);

/// For untrusted data. Those that the game had released stay loaded only while the result is held.
Result<std::vector<Asset<void>>> restore_made_assets(AssetLibrary& library, const Value& saved);

} // namespace cairn
