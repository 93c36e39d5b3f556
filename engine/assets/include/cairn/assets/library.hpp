#pragma once

#include <cairn/assets/image.hpp>
#include <cairn/assets/material.hpp>
#include <cairn/assets/mesh.hpp>

#include <filesystem>

namespace cairn {

/// A counted handle: there is one copy however many use it, and it is freed with its last user.
template <class T>
using Asset = std::shared_ptr<const T>;

/// Turns a file's bytes into an image. The tool passes the import module's, which a shipped game will not link.
using ImageImporter = Result<Image> (*)(std::string_view bytes);

/// Finds and loads assets by ID: `core:name` for the engine's own and `game:name` for a file in the game's folder.
///
/// A file's name is its path without the extension, or any ending of that which no other file of its kind shares:
/// `art/wood/crate.png` is `game:crate`, `game:wood/crate` and `game:art/wood/crate`.
class AssetLibrary {
public:
    /// With no game, only `core:` assets.
    AssetLibrary() = default;
    AssetLibrary(std::filesystem::path root, ImageImporter import_image);

    const std::filesystem::path& root() const { return root_; }
    /// Every file of the game, as `list_files` gives them.
    const std::vector<std::string>& files() const { return files_; }

    Result<Asset<Mesh>> mesh(const std::string& id);
    Result<Asset<Image>> image(const std::string& id);
    Result<Asset<Material>> material(const std::string& id);
    /// The description of an entity, as `spawn` takes it.
    Result<Asset<Value>> scene(const std::string& id);

private:
    struct FileKind;
    template <class T>
    using Cache = std::map<std::string, std::weak_ptr<const T>>;

    Result<std::string> locate(const std::string& id, const FileKind& kind);
    Result<Value> read_document(const std::string& file, int newest_version) const;

    std::filesystem::path root_;
    ImageImporter import_image_ = nullptr;
    std::vector<std::string> files_;
    /// The file found for each kind's name and ID.
    std::map<std::pair<std::string_view, std::string>, std::string> located_;
    Cache<Mesh> meshes_;
    Cache<Image> images_;
    // Nothing holds these between two spawns, and they are small, so they are kept.
    std::map<std::string, Asset<Material>> materials_;
    std::map<std::string, Asset<Value>> scenes_;
};

} // namespace cairn
