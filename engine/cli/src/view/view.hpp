#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// `cairn view`: shows one file, by running the scripts in viewer_scripts/ as a game. `import` is JSON, or empty.
/// Returns the process's exit code.
int view_file(const std::filesystem::path& file, const std::string& import, const std::string& clip,
              RunOptions options);

} // namespace cairn
