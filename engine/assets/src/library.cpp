#include <cairn/assets/library.hpp>

#include "built_in.hpp"
#include "loader.hpp"

#include <cairn/core/jobs.hpp>

namespace cairn {
namespace {

template <class T>
std::string add_made(AssetLibrary::Loader& loader, T value) {
    std::string id = fmt("made:{}", ++loader.made_count);
    // A world that has gone back to a save gives the same IDs again.
    loader.kept.erase(id);
    loader.kept.emplace(id, loader.shelf<T>().put(id, std::move(value)));
    return id;
}

template <class T>
Status edit_in_place(AssetLibrary& library, AssetLibrary::Loader& loader, const std::string& id, const auto& change) {
    Result<std::shared_ptr<T>> asset = loader.get<T>(id, IfMissing::fail);
    CAIRN_TRY(asset);
    const std::uint32_t revision = (*asset)->revision;
    CAIRN_TRY(change(**asset));
    (*asset)->revision = revision + 1;
    library.keep(id, *asset);
    return {};
}

template <class T>
Status replace_in_place(AssetLibrary& library, AssetLibrary::Loader& loader, const std::string& id, T value) {
    ++loader.revision;
    return edit_in_place<T>(library, loader, id, [&](T& asset) {
        asset = std::move(value);
        return Status();
    });
}

} // namespace

AssetLibrary::AssetLibrary() : loader_(std::make_unique<Loader>()) {}

AssetLibrary::~AssetLibrary() = default;

Status AssetLibrary::open(LibraryOptions options) {
    std::error_code ignored;
    loader_->cache =
        std::make_unique<ImportCache>(options.cache, std::filesystem::weakly_canonical(options.root, ignored));
    loader_->options = std::move(options);
    return loader_->scan();
}

const std::filesystem::path& AssetLibrary::root() const {
    return loader_->options.root;
}

const std::vector<std::string>& AssetLibrary::files() const {
    return loader_->catalog.game().files;
}

Result<std::string> AssetLibrary::read_text(const std::string& file) const {
    return loader_->catalog.game().read_text(file);
}

const Pack* AssetLibrary::pack() const {
    return loader_->options.pack.get();
}

std::vector<std::filesystem::path> AssetLibrary::folders() const {
    return std::views::transform(loader_->catalog.packages(), &Package::root) | std::ranges::to<std::vector>();
}

std::vector<std::string> AssetLibrary::ids(AssetKind kind) const {
    std::set<std::string> all(std::from_range, built_in_ids(kind));
    all.insert_range(loader_->catalog.ids(kind));
    return {all.begin(), all.end()};
}

std::string AssetLibrary::id_of(const std::string& file) const {
    return loader_->catalog.id_of(loader_->catalog.game(), file);
}

Status AssetLibrary::find(AssetKind kind, const std::string& id) {
    const bool is_made = (kind == AssetKind::image && loader_->shelf<Image>().find(id) != nullptr) ||
                         (kind == AssetKind::material && loader_->shelf<LoadedMaterial>().find(id) != nullptr) ||
                         (kind == AssetKind::heightmap && loader_->shelf<Heightmap>().find(id) != nullptr) ||
                         (kind == AssetKind::model && loader_->shelf<LoadedModel>().find(id) != nullptr);
    if (id.starts_with("made:") ? is_made : std::ranges::contains(built_in_ids(kind), id)) {
        return {};
    }
    const SplitId split(loader_->canonical(kind, id));
    CAIRN_TRY(loader_->catalog.find(split.piece.empty() ? kind : AssetKind::model, split.file, built_in_ids(kind)));
    return {};
}

bool AssetLibrary::has_settings(const std::string& id) const {
    const AssetFile* file = loader_->catalog.get(AssetKind::image, id);
    return file != nullptr && !file->pin->import.is_nil();
}

std::vector<Error> AssetLibrary::lost_files() const {
    std::vector<Error> lost;
    for (const auto& package : loader_->catalog.packages()) {
        for (const AssetKind kind : asset_kinds) {
            for (const auto& [name, pin] : package->manifest.of(kind)) {
                const std::string id = name.contains(':') ? name : fmt("{}:{}", package->name, name);
                if (const auto found = pin.gone ? loader_->catalog.find(kind, id) : AssetFile(); !found) {
                    lost.push_back(in_file(found.error(), package->prefix + std::string(manifest_file)).error());
                }
            }
        }
    }
    return lost;
}

Result<Asset<Image>> AssetLibrary::image(const std::string& id, IfMissing missing) {
    return loader_->get<Image>(id, missing);
}

Result<Asset<LoadedMaterial>> AssetLibrary::material(const std::string& id, IfMissing missing) {
    return loader_->get<LoadedMaterial>(id, missing);
}

Result<Asset<LoadedModel>> AssetLibrary::model(const std::string& id, IfMissing missing) {
    return loader_->get<LoadedModel>(id, missing);
}

Result<Asset<Shader>> AssetLibrary::shader(const std::string& id) {
    return loader_->get<Shader>(id, IfMissing::fail);
}

Result<Asset<Heightmap>> AssetLibrary::heightmap(const std::string& id) {
    return loader_->get<Heightmap>(id, IfMissing::fail);
}

Result<Asset<SoundFile>> AssetLibrary::sound(const std::string& id) {
    return loader_->get<SoundFile>(id, IfMissing::fail);
}

Result<Asset<FontFile>> AssetLibrary::font(const std::string& id) {
    return loader_->get<FontFile>(id, IfMissing::fail);
}

Result<Asset<MapFile>> AssetLibrary::map(const std::string& id) {
    return loader_->get<MapFile>(id, IfMissing::fail);
}

Result<Asset<SceneAsset>> AssetLibrary::scene(const std::string& id) {
    return loader_->get<SceneAsset>(id, IfMissing::fail);
}

Result<Asset<ModelData>> AssetLibrary::model_data(const std::string& id) {
    Provenance unused;
    return loader_->model_file(loader_->canonical(AssetKind::model, id), unused).transform([](const auto& model) {
        return Asset<ModelData>(model, &model->data);
    });
}

Result<Asset<LoadedMaterial>> AssetLibrary::material(const Material& written) {
    return written_material(*loader_, written);
}

std::vector<Asset<void>> AssetLibrary::preload(std::span<const std::string> ids) {
    return loader_->preload(ids);
}

bool AssetLibrary::is_importing() const {
    return loader_->importing;
}

void AssetLibrary::reload() {
    loader_->reload();
}

std::vector<Error> AssetLibrary::problems() const {
    return loader_->problems();
}

std::uint64_t AssetLibrary::revision() const {
    return loader_->revision;
}

std::string AssetLibrary::add(Image image) {
    return add_made(*loader_, std::move(image));
}

std::string AssetLibrary::add(LoadedMaterial material) {
    return add_made(*loader_, std::move(material));
}

std::string AssetLibrary::add(LoadedModel model) {
    return add_made(*loader_, std::move(model));
}

Result<std::string> AssetLibrary::add(const std::function<Result<Heightmap>(JobPool&)>& make) {
    JobPool alone(1);
    loader_->importing = true;
    Result<Heightmap> made = make(loader_->options.jobs != nullptr ? *loader_->options.jobs : alone);
    loader_->importing = false;
    CAIRN_TRY(made);
    return add_made(*loader_, std::move(*made));
}

void AssetLibrary::keep(const std::string& id, Asset<void> asset) {
    const auto [first, last] = loader_->kept.equal_range(id);
    if (std::none_of(first, last, [&](const auto& entry) { return entry.second == asset; })) {
        loader_->kept.emplace(id, std::move(asset));
    }
}

bool AssetLibrary::release(const std::string& id) {
    return loader_->kept.erase(id) > 0;
}

Status AssetLibrary::edit(const std::string& id, const std::function<Status(Image&)>& change) {
    return edit_in_place<Image>(*this, *loader_, id, change);
}

Status AssetLibrary::replace(const std::string& id, LoadedMaterial material) {
    return replace_in_place(*this, *loader_, id, std::move(material));
}

Status AssetLibrary::replace(const std::string& id, LoadedModel model) {
    return replace_in_place(*this, *loader_, id, std::move(model));
}

Result<LoadedMaterial> AssetLibrary::resolve(Material material) {
    return loader_->resolve(std::move(material));
}

} // namespace cairn
