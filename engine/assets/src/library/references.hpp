#pragma once

#include <cairn/core/error.hpp>

#include <optional>

namespace cairn {

// Paths here are from a package's folder, with forward slashes.

std::string file_name_of(const std::string& path);

/// The path that `reference` means in the file `from`. Nothing if it is absolute or climbs out of the package.
std::optional<std::string> path_within(const std::string& from, std::string reference);

struct FoundFile {
    std::string path;
    /// Whether it is not where the reference says.
    bool elsewhere = false;
};

/// The one of a package's sorted `files` that `from` refers to. Letter case and the kind of slash do not matter. If it
/// is not there, the file of that name which is nearest counts, unless two are as near.
///
/// A path that leaves the package is an error, unless `loose`: then only its name counts.
Result<FoundFile> find_reference(std::span<const std::string> files, const std::string& from,
                                 const std::string& reference, bool loose);

} // namespace cairn
