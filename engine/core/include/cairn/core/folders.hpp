#pragma once

#include <filesystem>

namespace cairn {

/// The folder with the engine's `bin` and `share`, which is the parent of the program's folder. A C++ game is built
/// elsewhere, so it has a link to that folder beside its program, named as the program with `.cairn` added.
std::filesystem::path engine_folder();

/// The folder for Cairn's caches: `CAIRN_CACHE`, or else one in the user's cache folder. Empty if there is neither.
std::filesystem::path cache_folder();

/// The folder in which each game has a folder for this user's saves. Empty if the user has no data folder.
std::filesystem::path data_folder();

} // namespace cairn
