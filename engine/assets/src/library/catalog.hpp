#pragma once

#include "import_cache.hpp"
#include "manifest.hpp"

#include <cairn/assets/library.hpp>

namespace cairn {

/// A folder of assets with one name before the colon.
struct Package {
    std::string name;
    std::filesystem::path root;
    /// What goes before a file's path in messages: the way from the game's folder to this one.
    std::string prefix;
    /// Sorted.
    std::vector<std::string> files;
    Manifest manifest;
    /// If given, its files are in this, each under its path with `prefix` before it.
    std::shared_ptr<const Pack> pack;

    Result<std::string> read_bytes(const std::string& file) const;
    Result<std::string> read_text(const std::string& file) const;
};

/// The file behind an ID.
struct AssetFile {
    std::string id;
    /// The one that holds the file, which may override the one in the ID.
    std::shared_ptr<const Package> package;
    const ManifestEntry* entry = nullptr;

    std::filesystem::path location() const { return package->root / entry->file; }
    std::string label() const { return package->prefix + entry->file; }
};

/// Which file each ID names, as the packages' folders stood when they were scanned.
class Catalog {
public:
    /// With no packages.
    Catalog() = default;

    /// Lists the folders, and brings each assets.json up to date if the options say so.
    static Result<Catalog> scan(const LibraryOptions& options, ImportCache& cache);

    /// What a pack holds of it. `includes` says which files, by their paths from the game's folder.
    std::string to_bytes(const std::function<bool(const std::string&)>& includes) const;

    /// Null if there is none. Its file may be gone.
    const AssetFile* get(const AssetType& type, const std::string& id) const;

    /// Fails if the file is missing, with an error that suggests the nearest ID.
    Result<AssetFile> find(const AssetType& type, const std::string& id) const;

    /// The ID that a file has. Empty if it has none.
    std::string id_of(const Package& package, const std::string& file) const;

    /// For an unknown ID that spells the end of just one file's path: that file's ID. Else empty.
    std::string id_for_path(const AssetType& type, const std::string& id) const;

    /// The IDs whose files exist, sorted.
    std::vector<std::string> ids(const AssetType& type) const;

    /// The same package as it was last scanned, for one that a loaded asset still holds.
    const Package& current(const Package& package) const;

    const Package& game() const { return *game_; }
    std::span<const std::shared_ptr<const Package>> packages() const { return packages_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    static Result<Catalog> unpack(const LibraryOptions& options);
    void add(const std::shared_ptr<const Package>& package);

    std::shared_ptr<const Package> game_ = std::make_shared<Package>();
    std::vector<std::shared_ptr<const Package>> packages_;
    std::map<std::pair<const AssetType*, std::string>, AssetFile> files_;
    std::map<std::filesystem::path, std::string> ids_by_location_;
    std::vector<std::string> warnings_;
};

} // namespace cairn
