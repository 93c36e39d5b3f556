#pragma once

#include <cairn/runner/run.hpp>

namespace cairn {

/// The file that `cairn view` or `cairn info` was given, as an asset.
struct OpenedFile {
    /// What the library that holds the asset was opened with.
    LibraryOptions options;
    const AssetType* type;
    std::string id;
};

/// Opens `assets` so that it holds the file, and writes nothing. A file inside a package gets that package's import
/// settings. If `import` is not empty, the file is opened by itself with that JSON as its import settings.
Result<OpenedFile> open_asset_file(const std::filesystem::path& given, const std::string& import, AssetLibrary& assets,
                                   LibraryOptions base_options);

} // namespace cairn
