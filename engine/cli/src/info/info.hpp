#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// `cairn info`: describes a model, an image, a material or a heightmap. `import` is JSON, or empty.
Result<std::string> describe_file(const std::filesystem::path& file, const std::string& import, bool as_json,
                                  const RunOptions& options);

} // namespace cairn
