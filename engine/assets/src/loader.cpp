#include "loader.hpp"

#include "built_in.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/log.hpp>

namespace cairn {
namespace {

template <class T>
struct Traits;

template <>
struct Traits<Image> {
    static constexpr AssetKind kind = AssetKind::image;
    static std::optional<Image> placeholder() { return placeholder_image(); }
};

template <>
struct Traits<LoadedMaterial> {
    static constexpr AssetKind kind = AssetKind::material;
    static std::optional<LoadedMaterial> placeholder() { return placeholder_material(); }
};

template <>
struct Traits<LoadedModel> {
    static constexpr AssetKind kind = AssetKind::model;
    static std::optional<LoadedModel> placeholder() { return placeholder_model(); }
};

template <>
struct Traits<Shader> {
    static constexpr AssetKind kind = AssetKind::shader;
    static std::optional<Shader> placeholder() { return std::nullopt; }
};

template <>
struct Traits<SceneAsset> {
    static constexpr AssetKind kind = AssetKind::scene;
    static std::optional<SceneAsset> placeholder() { return std::nullopt; }
};

template <>
struct Traits<Heightmap> {
    static constexpr AssetKind kind = AssetKind::heightmap;
    static std::optional<Heightmap> placeholder() { return std::nullopt; }
};

template <>
struct Traits<MapFile> {
    static constexpr AssetKind kind = AssetKind::map;
    static std::optional<MapFile> placeholder() { return std::nullopt; }
};

template <AssetKind Kind>
struct Traits<WholeFile<Kind>> {
    static constexpr AssetKind kind = Kind;
    static std::optional<WholeFile<Kind>> placeholder() { return std::nullopt; }
};

template <class T>
void overwrite(T& asset, T fresh) {
    fresh.revision = asset.revision + 1;
    asset = std::move(fresh);
}

template <class T>
void add_problems(Shelf<T>& shelf, std::vector<Error>& problems) {
    for (const std::string& id : shelf.ids()) {
        const std::optional<Error>& error = shelf.find(id)->error;
        // Each piece of a broken file has the same.
        if (error && !std::ranges::contains(problems, error->message, &Error::message)) {
            problems.push_back(*error);
        }
    }
}

} // namespace

template <class T>
Result<std::shared_ptr<T>> AssetLibrary::Loader::get(const std::string& id, IfMissing missing) {
    const bool may_stand_in = missing == IfMissing::placeholder && options.placeholders;
    if (const auto* slot = shelf<T>().find(id)) {
        if (slot->placeholder && slot->error && !may_stand_in) {
            return std::unexpected(*slot->error);
        }
        return slot->asset.lock();
    }
    if (const std::string meant = canonical(Traits<T>::kind, id); meant != id) {
        return get<T>(meant, missing);
    }
    Provenance provenance;
    Result<T> loaded = read(id, provenance, std::type_identity<T>());
    if (loaded) {
        std::shared_ptr<T> asset = shelf<T>().put(id, std::move(*loaded), {.provenance = std::move(provenance)});
        if constexpr (std::same_as<T, SceneAsset>) {
            scenes_.push_back(asset);
        }
        return asset;
    }
    std::optional<T> stand_in = may_stand_in ? Traits<T>::placeholder() : std::nullopt;
    if (!stand_in) {
        return std::unexpected(std::move(loaded.error()));
    }
    return shelf<T>().put(id, std::move(*stand_in), {.error = std::move(loaded.error()), .placeholder = true});
}

template Result<std::shared_ptr<Image>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<LoadedMaterial>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<LoadedModel>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<Shader>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<SceneAsset>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<MapFile>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<SoundFile>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<FontFile>> AssetLibrary::Loader::get(const std::string&, IfMissing);
template Result<std::shared_ptr<Heightmap>> AssetLibrary::Loader::get(const std::string&, IfMissing);

Result<Asset<LoadedMaterial>> written_material(AssetLibrary::Loader& loader, const Material& material) {
    Hasher hasher;
    hash(hasher, encode(material));
    const std::string key = std::to_string(hasher.finish());
    if (const auto* slot = loader.written_materials.find(key)) {
        return slot->asset.lock();
    }
    Result<LoadedMaterial> resolved = loader.resolve(material);
    CAIRN_TRY(resolved);
    return loader.written_materials.put(key, std::move(*resolved));
}

std::string AssetLibrary::Loader::canonical(AssetKind kind, const std::string& id) {
    const SplitId split(id);
    const AssetKind file_kind = id.contains('#') ? AssetKind::model : kind;
    const bool is_model_scene = kind == AssetKind::scene && catalog.get(AssetKind::model, split.file) != nullptr;
    if (catalog.get(file_kind, split.file) != nullptr || is_model_scene) {
        return id;
    }
    const auto [path, is_new] = paths_.try_emplace({file_kind, split.file});
    if (is_new) {
        path->second = catalog.id_for_path(file_kind, split.file);
    }
    if (path->second.empty()) {
        return id;
    }
    warn(fmt("'{}' is a path, which will break if the file moves: its ID is '{}'", split.file, path->second));
    return path->second + id.substr(split.file.size());
}

Result<Asset<ModelFile>> AssetLibrary::Loader::model_file(const std::string& id, Provenance& provenance) {
    const std::vector<Asset<void>> held = load_together<ModelFile>({id});
    if (const auto* slot = shelf<ModelFile>().find(id)) {
        provenance.add(slot->provenance);
        return slot->asset.lock();
    }
    return std::unexpected(failed_files_.at(id));
}

template <class T>
std::vector<Asset<void>> AssetLibrary::Loader::load_together(const std::set<std::string>& ids) {
    constexpr bool is_model = std::same_as<T, ModelFile>;
    std::vector<Asset<void>> held;
    std::vector<Job<T>> jobs;
    for (const std::string& id : ids) {
        if (const auto* slot = shelf<T>().find(id)) {
            held.push_back(slot->asset.lock());
        } else if (!is_model || !failed_files_.contains(id)) {
            Job<T> job{id};
            if (Status planned = plan(job); !planned) {
                job.work = [planned](Provenance&) { return std::unexpected(planned.error()); };
            }
            jobs.push_back(std::move(job));
        }
    }
    run(std::span(jobs));
    for (Job<T>& job : jobs) {
        Result<T>& result = job.result;
        if (!result) {
            if constexpr (is_model) {
                failed_files_[job.id] = std::move(result.error());
            }
            continue;
        }
        if constexpr (is_model) {
            for (const std::string& warning : result->data.warnings) {
                warn(fmt("{}: {}", job.label, warning));
            }
        }
        held.push_back(shelf<T>().put(job.id, std::move(*result), {.provenance = std::move(job.provenance)}));
    }
    if (reloading_) {
        reloading_->append_range(held);
    }
    return held;
}

std::vector<Asset<void>> AssetLibrary::Loader::load_images(const std::set<std::string>& ids) {
    return load_together<Image>(ids);
}

std::vector<Asset<void>> AssetLibrary::Loader::preload(std::span<const std::string> ids) {
    std::vector<Asset<void>> held;
    std::vector<std::string> wanted;
    std::set<std::string> files;
    for (const std::string& id : ids) {
        if (shelf<LoadedModel>().find(id) == nullptr && shelf<LoadedMaterial>().find(id) == nullptr) {
            wanted.push_back(id);
            if (catalog.get(AssetKind::model, SplitId(id).file) != nullptr) {
                files.insert(SplitId(id).file);
            }
        }
    }
    held.append_range(load_together<ModelFile>(files));
    std::set<std::string> images;
    for (const std::string& id : wanted) {
        add_images_of(id, images);
    }
    held.append_range(load_images(images));
    return held;
}

Result<LoadedMaterial> AssetLibrary::Loader::resolve(Material material) {
    std::set<std::string> images;
    for (const MapSlot& slot : map_slots) {
        if (const std::string& id = (material.*slot.map).image.text; !id.empty()) {
            images.insert(canonical(AssetKind::image, id));
        }
    }
    const std::vector<Asset<void>> held = load_images(images);

    LoadedMaterial loaded{std::move(material)};
    const auto load_image = [&](const std::string& id, Asset<Image>& into, const std::string& field) -> Status {
        Result<Asset<Image>> image = id.empty() ? nullptr : get<Image>(id, IfMissing::placeholder);
        if (!image) {
            return in_field(std::move(image.error()), field);
        }
        into = std::move(*image);
        return {};
    };
    for (const auto& [slot, map] : std::views::zip(map_slots, loaded.maps)) {
        CAIRN_TRY(load_image((loaded.material.*slot.map).image.text, map, std::string(slot.field)));
    }
    if (loaded.material.shader.text.empty()) {
        if (!loaded.material.parameters.empty()) {
            return in_field(fail("only a material with a shader takes them").error(), "parameters");
        }
        return loaded;
    }
    Result<Asset<Shader>> shader = get<Shader>(loaded.material.shader.text, IfMissing::fail);
    if (!shader) {
        return in_field(std::move(shader.error()), "shader");
    }
    loaded.shader = std::move(*shader);
    auto needed = check_parameters(*loaded.shader, loaded.material.parameters);
    if (!needed) {
        return in_field(std::move(needed.error()), "parameters");
    }
    for (const auto& [name, id] : *needed) {
        CAIRN_TRY(load_image(id, loaded.shader_images[name], "parameters." + name));
    }
    return loaded;
}

Status AssetLibrary::Loader::scan() {
    Result<Catalog> scanned = Catalog::scan(options, *cache);
    CAIRN_TRY(scanned);
    catalog = std::move(*scanned);
    paths_.clear();
    failed_files_.clear();
    for (const std::string& warning : catalog.warnings()) {
        warn(warning);
    }
    return {};
}

template <class T>
void AssetLibrary::Loader::refresh() {
    for (const std::string& id : shelf<T>().ids()) {
        const auto* old = shelf<T>().find(id);
        if (old == nullptr || (!old->error && !old->provenance.is_stale(catalog))) {
            continue;
        }
        const std::shared_ptr<T> asset = old->asset.lock();
        Provenance provenance;
        Result<T> fresh = read(canonical(Traits<T>::kind, id), provenance, std::type_identity<T>());
        auto& slot = *shelf<T>().find(id);
        if (fresh) {
            overwrite(*asset, std::move(*fresh));
            slot = {asset, std::move(provenance)};
        } else {
            slot.error = std::move(fresh.error());
        }
    }
}

void AssetLibrary::Loader::reload() {
    const Status scanned = scan();
    scan_error_ = scanned ? std::nullopt : std::optional(scanned.error());
    failed_files_.clear();
    for (const std::string& id : shelf<ModelFile>().ids()) {
        if (shelf<ModelFile>().find(id)->provenance.is_stale(catalog)) {
            shelf<ModelFile>().forget(id);
        }
    }
    reloading_.emplace();
    refresh<Image>();
    refresh<Shader>();
    refresh<LoadedMaterial>();
    refresh_shader_users();
    refresh<LoadedModel>();
    refresh<SceneAsset>();
    refresh<Heightmap>();
    refresh<MapFile>();
    refresh<SoundFile>();
    refresh<FontFile>();
    reloading_.reset();
    ++revision;
}

/// A shader that has changed may need other images.
void AssetLibrary::Loader::refresh_shader_users() {
    for (Shelf<LoadedMaterial>* materials : {&shelf<LoadedMaterial>(), &written_materials}) {
        for (const std::string& id : materials->ids()) {
            auto& slot = *materials->find(id);
            const std::shared_ptr<LoadedMaterial> asset = slot.asset.lock();
            if (asset->material.shader.text.empty() || (slot.error && materials != &written_materials)) {
                continue;
            }
            Result<LoadedMaterial> fresh = resolve(asset->material);
            if (fresh) {
                overwrite(*asset, std::move(*fresh));
            }
            slot.error = fresh ? std::nullopt : std::optional(fresh.error());
        }
    }
}

std::vector<Error> AssetLibrary::Loader::problems() {
    std::vector<Error> found(scan_error_.has_value() ? 1 : 0, scan_error_.value_or(Error()));
    std::apply([&](auto&... each) { (add_problems(each, found), ...); }, shelves_);
    add_problems(written_materials, found);
    return found;
}

void AssetLibrary::Loader::warn(const std::string& message) {
    if (warned_.insert(message).second) {
        log::warning(message);
    }
}

} // namespace cairn
