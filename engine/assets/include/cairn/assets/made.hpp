#pragma once

#include <cairn/assets/library.hpp>

// Saves and restores `made:` assets. Later versions must be able to read this format.
namespace cairn {

/// The count of IDs given so far, and `with_contents` also the assets that are still loaded.
Value save_made_assets(const AssetLibrary& library, bool with_contents);

bool holds_made_assets(const Value& saved);

/// For untrusted data. Those that the game had released stay loaded only while the result is held.
Result<std::vector<Asset<void>>> restore_made_assets(AssetLibrary& library, const Value& saved);

} // namespace cairn
