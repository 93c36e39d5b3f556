#pragma once

#include "manifest.hpp"

namespace cairn {

/// The path of an asset's file without its extension.
std::string without_extension(const std::string& file);

/// Brings the entries of one type up to date with the `files` of that type that a package now has: finds those that
/// have moved, and names the new ones. No entry is dropped, and a file that matches several entries equally is given to
/// none.
void reconcile(ManifestEntries& entries, std::span<const std::string> files,
               const std::function<std::string(const std::string& file)>& hash_of);

} // namespace cairn
