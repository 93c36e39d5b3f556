#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

/// Hashes of files' contents, by path from the game's folder.
using FileHashes = std::map<std::string, std::uint64_t>;

/// The hashes of the game's scripts, settings and assets. For a packed game, those of the files it was made from.
FileHashes content_hashes(const AssetLibrary& assets);

/// The form in which a pack stores them.
std::string to_bytes(const FileHashes& hashes);
FileHashes file_hashes_from(std::string_view bytes);

} // namespace cairn
