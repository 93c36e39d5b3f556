#pragma once

#include <cairn/assets/asset_type.hpp>
#include <cairn/assets/importers.hpp>

namespace cairn {

inline constexpr std::string_view manifest_file = "assets.json";

/// The entry of assets.json that ties one name to a file.
struct ManifestEntry {
    /// From the package's folder, with forward slashes.
    std::string file;
    /// The hash of the file's contents when it was last seen.
    std::string hash;
    /// As it was written, so that it is written back the same.
    Value import;
    /// Where the file was, if it has since been renamed as a backup is. A new file there gets the name.
    std::string backup_of;

    // The rest is not stored.

    /// The file is not there, and was not found anywhere else.
    bool is_missing = false;
    /// For a missing file: the new files that could each be it.
    std::vector<std::string> candidates;
    /// The file is such a candidate, so it has its name only until that is settled.
    bool provisional = false;

    static const Record& schema();
};

/// Checks the `import` of an entry for a file of that type.
Status check_settings(const AssetType& type, const ManifestEntry& entry);

/// By name. A name that overrides another package's asset is that asset's whole ID.
using ManifestEntries = std::map<std::string, ManifestEntry>;

/// A package's assets.json.
struct Manifest {
    /// Empty for the name of its folder.
    std::string package;
    std::map<const AssetType*, ManifestEntries> entries;

    ManifestEntries& of(const AssetType& type) { return entries[&type]; }
    const ManifestEntries& of(const AssetType& type) const;
};

Result<Manifest> parse_manifest(std::string_view text, std::string_view file);

/// Sorted, with one line for each asset.
std::string manifest_text(const Manifest& manifest);

} // namespace cairn
