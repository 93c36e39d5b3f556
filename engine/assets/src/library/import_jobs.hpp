#pragma once

#include "asset_cache.hpp"

namespace cairn {

// The slow half of loading. These touch nothing but the cache, so any number can run at once. An error's message starts
// with the file's name, which leaves its place free for the line that asked for the asset. In a packed game they read
// what was imported under the same label.

struct ImportContext {
    const LibraryOptions& options;
    ImportCache& cache;
};

/// The file of an asset, as text or as bytes.
Result<SourceFile> read_source(const AssetType& type, const AssetFile& file, Provenance& provenance);
/// The `import` of a model's file.
ModelSettings model_settings(const AssetFile& file);

/// As it is stored.
Result<Image> import_image_file(const ImportContext& context, const std::filesystem::path& path,
                                const std::string& label, Provenance& provenance);

/// Upright for a file that cannot be read, which importing it reports.
Orientation orientation_of_file(const ImportContext& context, const std::filesystem::path& path,
                                const std::string& label);

/// The entry in which a pack holds that as a digit, for an image that is not stored upright.
std::string orientation_entry(const std::string& label);

/// For an image that is inside a model's file.
std::string embedded_image_label(const AssetFile& file, const std::string& name);

Result<Image> import_image_bytes(const ImportContext& context, std::string_view bytes, const std::string& label);

Result<ModelData> import_model_file(const ImportContext& context, const AssetFile& file, Provenance& provenance);

/// Not cached: a copy would be as slow to read as most sources, and would double the memory that is needed.
Result<Heightmap> import_heightmap_file(const ImportContext& context, const AssetFile& file, Provenance& provenance);

/// Calls `job` with each index of `labels`, on the options' pool, and reports progress if that takes long.
void run_imports(const LibraryOptions& options, std::span<const std::string> labels,
                 const std::function<void(std::size_t)>& job);

} // namespace cairn
