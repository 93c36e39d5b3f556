#pragma once

#include "import_jobs.hpp"
#include "model_file.hpp"

#include <cairn/assets/heightmap.hpp>

#include <atomic>
#include <set>

namespace cairn {

/// `game:knight#Walk` as `game:knight` and `Walk`.
struct SplitId {
    explicit SplitId(const std::string& id)
        : file(id.substr(0, id.find('#'))), piece(id.substr(std::min(file.size() + 1, id.size()))) {}

    std::string file;
    std::string piece;
};

/// The inside of a library: loader.cpp keeps the shelves, and reading.cpp turns an ID into an asset of each type.
class AssetLibrary::Loader {
public:
    /// The loaded asset, read now if need be. For each type that `read` gives.
    template <class T>
    Result<std::shared_ptr<T>> get(const std::string& id, IfMissing missing);

    Result<Asset<ModelFile>> model_file(const std::string& id, Provenance& provenance);
    Result<LoadedMaterial> resolve(Material material);
    std::vector<Asset<void>> preload(std::span<const std::string> ids);

    /// The ID itself, unless it is a path that stands for one.
    std::string canonical(AssetKind kind, const std::string& id);

    Status scan();
    void reload();
    std::vector<Error> problems();

    /// Logs each message only once.
    void warn(const std::string& message);

    template <class T>
    Shelf<T>& shelf() {
        return std::get<Shelf<T>>(shelves_);
    }

    LibraryOptions options;
    std::unique_ptr<ImportCache> cache = std::make_unique<ImportCache>("", "");
    Catalog catalog;
    /// Materials written in place, by the hash of their fields.
    Shelf<LoadedMaterial> written_materials;
    std::multimap<std::string, Asset<void>> kept;
    std::uint64_t made_count = 0;
    std::uint64_t revision = 0;
    std::atomic<bool> importing = false;

private:
    /// Work that needs nothing of the loader's, and where its result goes.
    template <class T>
    struct Job {
        std::string id;
        std::string label;
        std::function<Result<T>(Provenance&)> work;
        Provenance provenance;
        Result<T> result = fail("it was not imported");
    };

    template <class T>
    void run(std::span<Job<T>> jobs);
    template <class T>
    std::vector<Asset<void>> load_together(const std::set<std::string>& ids);
    template <class T>
    void refresh();
    void refresh_shader_users();
    std::vector<Asset<void>> load_images(const std::set<std::string>& ids);

    Result<AssetFile> locate(AssetKind kind, const std::string& id, Provenance& provenance) const;
    Status plan(Job<Image>& job);
    Status plan(Job<ModelFile>& job);

    Result<Image> read(const std::string& id, Provenance& provenance, std::type_identity<Image> tag);
    Result<LoadedMaterial> read(const std::string& id, Provenance& provenance, std::type_identity<LoadedMaterial> tag);
    Result<LoadedModel> read(const std::string& id, Provenance& provenance, std::type_identity<LoadedModel> tag);
    Result<Shader> read(const std::string& id, Provenance& provenance, std::type_identity<Shader> tag);
    Result<SceneAsset> read(const std::string& id, Provenance& provenance, std::type_identity<SceneAsset> tag);
    Result<Heightmap> read(const std::string& id, Provenance& provenance, std::type_identity<Heightmap> tag);
    Result<MapFile> read(const std::string& id, Provenance& provenance, std::type_identity<MapFile> tag);
    template <AssetKind Kind>
    Result<WholeFile<Kind>> read(const std::string& id, Provenance& provenance,
                                 std::type_identity<WholeFile<Kind>> tag);

    /// As it is written, in its own file or in a model's, and the document that gives an error its line.
    Result<std::pair<Material, Value>> read_material(const std::string& id, Provenance& provenance);
    std::string shared_picture_id(const ModelFile& model, const std::string& name, Provenance& provenance);
    std::string picture_id(const ModelFile& model, const std::string& name, Provenance& provenance);
    Result<Asset<LoadedMaterial>> material_of(const ModelFile& model, int index);
    void add_images_of(const std::string& id, std::set<std::string>& images);

    std::tuple<Shelf<Image>, Shelf<LoadedMaterial>, Shelf<LoadedModel>, Shelf<Shader>, Shelf<SceneAsset>,
               Shelf<ModelFile>, Shelf<Heightmap>, Shelf<MapFile>, Shelf<SoundFile>, Shelf<FontFile>>
        shelves_;
    /// Nothing holds a scene between two spawns, and they are small.
    std::vector<Asset<void>> scenes_;
    /// During a reload, the model files that have been read, so that none is read again for each of its pieces.
    std::optional<std::vector<Asset<void>>> reloading_;
    /// Why a model file failed, for its other pieces.
    std::map<std::string, Error> failed_files_;
    std::optional<Error> scan_error_;
    std::map<std::pair<AssetKind, std::string>, std::string> paths_;
    std::set<std::string> warned_;
};

/// Of a material that is written in place.
Result<Asset<LoadedMaterial>> written_material(AssetLibrary::Loader& loader, const Material& material);

template <class T>
void AssetLibrary::Loader::run(std::span<Job<T>> jobs) {
    const auto labels = std::views::transform(jobs, &Job<T>::label) | std::ranges::to<std::vector>();
    importing = true;
    run_imports(options, labels, [&](std::size_t index) {
        Job<T>& job = jobs[index];
        job.result = job.work(job.provenance);
    });
    importing = false;
}

} // namespace cairn
