#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

/// Hashes of files' contents, by path from the game's folder.
using Digests = std::map<std::string, std::uint64_t>;

/// The digests of the game's scripts, settings and assets. For a packed game, those of the files it was made from.
Digests content_digests(const AssetLibrary& assets);

/// The form in which a pack stores them.
std::string to_bytes(const Digests& digests);
Digests digests_from(std::string_view bytes);

} // namespace cairn
