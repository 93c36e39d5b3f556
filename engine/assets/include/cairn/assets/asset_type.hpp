#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/core/entity.hpp>
#include <cairn/core/error.hpp>

#include <optional>
#include <span>
#include <vector>

namespace cairn {

class Archive;
class AssetLoader;
struct AssetFile;
struct ImportContext;
struct PackEntry;
struct Provenance;
struct Record;

/// What a type of asset is called, and how its files are found and packed.
struct AssetTypeInfo {
    /// As scripts and messages spell it. With an `s`, it is the type's section in assets.json and in saves.
    std::string_view name;
    /// In lower case. Of two new files that differ by nothing else, the one with the earlier extension gets the name.
    std::vector<std::string_view> extensions;
    /// Whether its files are text, which is converted to UTF-8 as it is read.
    bool is_text = false;
    /// Describes a file's `import` in assets.json. Null if it has none.
    const Record* settings = nullptr;
    /// If not empty, only files with this extension take `settings`.
    std::string_view settings_extension;
    /// Whether one stays loaded when nothing uses it.
    bool stays_loaded = false;
    /// Its `core:` assets.
    std::vector<std::string> built_in_ids;
    /// What a pack holds of one file. If null, the file itself.
    Result<std::vector<PackEntry>> (*pack)(const ImportContext& context, const AssetFile& file) = nullptr;
    /// Runs at the end of each reload.
    void (*after_reload)(AssetLoader& loader) = nullptr;
};

/// A file that a type's `parse` is given.
struct SourceFile {
    /// As messages name it.
    std::string name;
    std::string contents;
};

/// What a type does with its struct `T`. It needs `parse` or `read`; the others may be null.
template <class T>
struct AssetFunctions {
    /// For an asset that is made from one file. An error that names no file is given this one's name.
    Result<T> (*parse)(SourceFile file) = nullptr;
    /// For an asset that is imported or needs other files. It notes in `provenance` all that it looks at.
    Result<T> (*read)(AssetLoader& loader, const std::string& id, Provenance& provenance) = nullptr;
    /// The bytes that it holds, for the inspector. If null, `sizeof(T)`.
    std::size_t (*size)(const T& asset) = nullptr;
    /// What is shown in place of one that failed to load, where `IfMissing::placeholder` is allowed.
    T (*placeholder)() = nullptr;
    /// For a type that games can make: writes a `made:` asset into a save, or reads one from untrusted bytes.
    Status (*serialize)(Archive& archive, AssetLoader& loader, T& asset) = nullptr;
    /// For such a type if it holds other assets: a cheap copy for snapshots that only names them, and that `serialize`
    /// writes as it does the original.
    T (*detach)(const T& asset) = nullptr;
    /// Loads what that copy names.
    Status (*attach)(AssetLoader& loader, T& detached) = nullptr;
};

/// All that the engine knows of one type of asset. The catalog, the loader, reloading, the inspector, `cairn check`,
/// packs and saves work through this. Each type has its own names, so `crate.glb` and `crate.png` are both
/// `game:crate`.
///
/// An asset is a struct with a `std::uint32_t revision` and a `static const AssetType& asset_type()`, which returns an
/// `AssetTypeOf`. See types/map.hpp for the shortest.
class AssetType : public AssetTypeInfo {
public:
    explicit AssetType(AssetTypeInfo info) : AssetTypeInfo(std::move(info)) {}
    AssetType(const AssetType&) = delete;
    AssetType& operator=(const AssetType&) = delete;
    virtual ~AssetType() = default;

    std::string section() const { return fmt("{}s", name); }

    // The type's `AssetFunctions`, for code that does not know its struct.

    virtual Result<std::shared_ptr<void>> read(AssetLoader& loader, const std::string& id,
                                               Provenance& provenance) const = 0;
    /// Moves `fresh` into `asset`, and raises the revision.
    virtual void overwrite(void* asset, void* fresh) const = 0;
    virtual std::size_t size(const void* asset) const = 0;
    /// Null if the type has none.
    virtual std::shared_ptr<void> placeholder() const = 0;
    virtual bool can_be_made() const = 0;
    /// For a type that can be made. Like `detach`, it returns contents, not a handle.
    virtual std::shared_ptr<void> copy(const void* asset) const = 0;
    virtual bool has_detach() const = 0;
    virtual std::shared_ptr<void> detach(const void* asset) const = 0;
    virtual Status attach(AssetLoader& loader, void* detached) const = 0;
    virtual std::shared_ptr<void> make_empty() const = 0;
    virtual Status serialize(Archive& archive, AssetLoader& loader, void* asset) const = 0;

protected:
    Result<SourceFile> read_source(AssetLoader& loader, const std::string& id, Provenance& provenance) const;
};

template <class T>
class AssetTypeOf final : public AssetType {
public:
    AssetTypeOf(AssetTypeInfo info, AssetFunctions<T> functions) : AssetType(std::move(info)), functions_(functions) {}

    Result<std::shared_ptr<void>> read(AssetLoader& loader, const std::string& id,
                                       Provenance& provenance) const override {
        Result<T> asset =
            functions_.read != nullptr ? functions_.read(loader, id, provenance) : parse(loader, id, provenance);
        CAIRN_TRY(asset);
        return share_asset(std::move(*asset));
    }

    void overwrite(void* asset, void* fresh) const override {
        overwrite_asset(*static_cast<T*>(asset), std::move(*static_cast<T*>(fresh)));
    }

    std::size_t size(const void* asset) const override {
        return functions_.size != nullptr ? functions_.size(*static_cast<const T*>(asset)) : sizeof(T);
    }

    std::shared_ptr<void> placeholder() const override {
        return functions_.placeholder != nullptr ? share_asset(functions_.placeholder()) : nullptr;
    }

    bool can_be_made() const override { return std::copy_constructible<T> && functions_.serialize != nullptr; }

    std::shared_ptr<void> copy([[maybe_unused]] const void* asset) const override {
        if constexpr (std::copy_constructible<T>) {
            return std::make_shared<T>(*static_cast<const T*>(asset));
        }
        return nullptr;
    }

    bool has_detach() const override { return functions_.detach != nullptr; }

    std::shared_ptr<void> detach(const void* asset) const override {
        return std::make_shared<T>(functions_.detach(*static_cast<const T*>(asset)));
    }

    Status attach(AssetLoader& loader, void* detached) const override {
        return functions_.attach != nullptr ? functions_.attach(loader, *static_cast<T*>(detached)) : Status();
    }

    std::shared_ptr<void> make_empty() const override { return share_asset(T()); }

    Status serialize(Archive& archive, AssetLoader& loader, void* asset) const override {
        return functions_.serialize(archive, loader, *static_cast<T*>(asset));
    }

private:
    Result<T> parse(AssetLoader& loader, const std::string& id, Provenance& provenance) const {
        Result<SourceFile> file = read_source(loader, id, provenance);
        CAIRN_TRY(file);
        const std::string file_name = file->name;
        Result<T> asset = functions_.parse(std::move(*file));
        if (!asset) {
            return in_file(std::move(asset.error()), file_name);
        }
        return asset;
    }

    AssetFunctions<T> functions_;
};

/// Every type, in the order of their sections in assets.json.
std::span<const AssetType* const> asset_types();

/// Adds a type to the engine's own, for the rest of the process. Call it before any library is opened.
void add_asset_type(const AssetType& type);

struct FileType {
    const AssetType* type = nullptr;
    /// One of the type's.
    std::string_view extension;
};

/// By its extension, in either case. Nothing for a file that is no asset.
std::optional<FileType> type_of_file(std::string_view path);

} // namespace cairn
