#pragma once

#include "manifest.hpp"

namespace cairn {

/// The path of an asset's file without its extension.
std::string without_extension(const std::string& file);

/// Brings the pins of one type up to date with the `files` of that type that a package now has: finds those that have
/// moved, and names the new ones. No pin is dropped, and none is given a file that another could have as good a claim
/// to.
void reconcile(Pins& pins, std::span<const std::string> files,
               const std::function<std::string(const std::string& file)>& hash_of);

} // namespace cairn
