#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

/// By path from the game's folder.
using Digests = std::map<std::string, std::uint64_t>;

/// Of each of the game's scripts, settings and assets. A packed game gives those of the files that it was made from.
Digests content_digests(const AssetLibrary& assets);

/// For a pack.
std::string to_bytes(const Digests& digests);
Digests digests_from(std::string_view bytes);

} // namespace cairn
