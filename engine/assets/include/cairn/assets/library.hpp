#pragma once

#include <cairn/assets/kinds.hpp>
#include <cairn/assets/loaded.hpp>

#include <filesystem>

namespace cairn {

class JobPool;
class Pack;
struct Heightmap;

/// What is done with an assets.json that is out of date. `prune` also forgets the files that are gone.
enum class Pinning { update, prune, leave };

struct ImportProgress {
    /// The first that is not finished.
    std::string file;
    std::size_t done = 0;
    std::size_t total = 0;
};

struct LibraryOptions {
    /// The game's folder, which is the package `game`.
    std::filesystem::path root;
    Importers importers;
    /// If given, everything comes from this, and no folder is looked at.
    std::shared_ptr<const Pack> pack;
    /// More packages' folders, from `root`. A later one can override the IDs of those before it.
    std::vector<std::string> packages;
    Pinning pinning = Pinning::update;
    /// If given, `root` is no package but just the folder of this one file.
    std::string lone_file;
    /// That file's import settings.
    Value lone_import;
    /// Where imports are kept. Empty for nowhere.
    std::filesystem::path cache;
    /// Null to decode on one thread.
    JobPool* jobs = nullptr;
    /// Called on the loading thread several times a second, once imports have taken noticeably long.
    std::function<void(const ImportProgress&)> on_progress;
    /// Whether `IfMissing::placeholder` is granted. `AssetLibrary::problems` then tells of each.
    bool placeholders = false;
};

/// A placeholder is only for what is shown: it must never reach the simulation.
enum class IfMissing { fail, placeholder };

/// The description of an entity, as `spawn` takes it.
struct SceneAsset {
    Value description;
    /// The IDs in it, for `preload`.
    std::vector<std::string> mentions;
    std::uint32_t revision = 0;
};

/// The text of a NavGrid's map.
struct MapFile {
    /// For errors.
    std::string file;
    std::string text;
    std::uint32_t revision = 0;
};

/// A file as it is stored, for the module that can decode it.
template <AssetKind Kind>
struct WholeFile {
    /// For errors.
    std::string file;
    std::string bytes;
    std::uint32_t revision = 0;
};

using SoundFile = WholeFile<AssetKind::sound>;
using FontFile = WholeFile<AssetKind::font>;

/// Finds, loads and reloads assets by ID: `package:name`, or `package:name#piece` for a piece of a model file.
/// `core:` is the engine, `game:` the game's folder, and `made:` what the game has built. See docs/assets.md.
///
/// It is for one thread. Loading waits for the result, so its speed never shows in a simulation.
class AssetLibrary {
public:
    /// With only `core:` assets until it is opened.
    AssetLibrary();
    ~AssetLibrary();

    /// Scans the packages. What is already loaded stays as it is.
    Status open(LibraryOptions options);

    const std::filesystem::path& root() const;
    /// Every file of the game's own package, as `list_files` gives them.
    const std::vector<std::string>& files() const;
    /// One of those, as text. An error gives the cause alone.
    Result<std::string> read_text(const std::string& file) const;
    /// The folder of each package.
    std::vector<std::filesystem::path> folders() const;
    /// Null unless the game is packed.
    const Pack* pack() const;

    /// Those of whole files and built-in assets, sorted.
    std::vector<std::string> ids(AssetKind kind) const;
    /// The ID of a file of the game's own package. Empty if it has none.
    std::string id_of(const std::string& file) const;
    /// Whether the ID names a file, a built-in or a made asset of this kind, without loading it or looking for a piece.
    Status find(AssetKind kind, const std::string& id);
    /// Whether the image of this ID has import settings, which only a heightmap needs.
    bool has_settings(const std::string& id) const;
    /// An error for each pinned file that is gone.
    std::vector<Error> lost_files() const;

    Result<Asset<Image>> image(const std::string& id, IfMissing missing = IfMissing::fail);
    Result<Asset<LoadedMaterial>> material(const std::string& id, IfMissing missing = IfMissing::fail);
    Result<Asset<LoadedModel>> model(const std::string& id, IfMissing missing = IfMissing::fail);
    Result<Asset<Shader>> shader(const std::string& id);
    /// An elevation file, or else the PNG image of that ID.
    Result<Asset<Heightmap>> heightmap(const std::string& id);
    Result<Asset<MapFile>> map(const std::string& id);
    Result<Asset<SoundFile>> sound(const std::string& id);
    Result<Asset<FontFile>> font(const std::string& id);
    /// A scene file, or else a model file's nodes as entities.
    Result<Asset<SceneAsset>> scene(const std::string& id);
    /// What a model file holds, without loading its pictures.
    Result<Asset<ModelData>> model_data(const std::string& id);

    /// For a material that is written in place. Equal ones share one copy.
    Result<Asset<LoadedMaterial>> material(const Material& written);

    /// Imports these and the images that they need, side by side on the worker pool. They stay loaded while the result
    /// is kept. What fails is left for the call that needs it to report.
    std::vector<Asset<void>> preload(std::span<const std::string> ids);

    /// Whether an import is under way. The one member that any thread may call.
    bool is_importing() const;

    /// Scans the packages again, and reads anew each loaded asset whose files have changed. One that now fails stays
    /// as it was, and is tried again next time.
    void reload();
    /// Why each placeholder is shown, and each reload has failed.
    std::vector<Error> problems() const;

    /// Rises whenever a loaded material or model is changed in place, so that what was worked out from them can be kept
    /// until then.
    std::uint64_t revision() const;

    // What a game makes, keeps and edits.

    /// Gives an asset a new `made:` ID, and keeps it.
    std::string add(Image image);
    std::string add(LoadedMaterial material);
    std::string add(LoadedModel model);
    /// The same for what is slow to make, which counts as an import meanwhile. `make` may use the worker pool.
    Result<std::string> add(const std::function<Result<Heightmap>(JobPool&)>& make);

    /// Keeps an asset loaded, with or without users, until its ID is released.
    void keep(const std::string& id, Asset<void> asset);
    /// False if it was not kept.
    bool release(const std::string& id);

    /// Changes an asset for all of its users, and keeps it so that the change lasts.
    Status edit(const std::string& id, const std::function<Status(Image&)>& change);
    Status replace(const std::string& id, LoadedMaterial material);
    Status replace(const std::string& id, LoadedModel model);

    /// Loads what a material names.
    Result<LoadedMaterial> resolve(Material material);

    class Loader;
    /// For this module's own functions.
    Loader& loader() const { return *loader_; }

private:
    std::unique_ptr<Loader> loader_;
};

} // namespace cairn
