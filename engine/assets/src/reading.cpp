// From an ID to an asset of each type.
#include "built_in.hpp"
#include "loader.hpp"
#include "reconcile.hpp"
#include "references.hpp"

#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

constexpr int scene_version = 1;
constexpr int material_version = 1;

Result<std::string> read_text_of(const AssetFile& file, Provenance& provenance) {
    provenance.note(file.location());
    Result<std::string> text = file.package->read_text(file.pin->file);
    return text ? text : in_file(std::move(text.error()), file.label());
}

Result<Value> read_document(const AssetFile& file, int newest_version, Provenance& provenance) {
    return read_text_of(file, provenance).and_then([&](const std::string& text) {
        return parse_document(text, file.label(), newest_version);
    });
}

/// Only what is drawn: an ID in a game's own field may not be needed for a long time.
void collect_ids(const Value& value, bool in_model, std::set<std::string>& ids) {
    if (const auto* text = value.get_if<std::string>(); text != nullptr && in_model && text->contains(':')) {
        ids.insert(*text);
    } else if (const auto* list = value.get_if<List>()) {
        for (const Value& item : *list) {
            collect_ids(item, in_model, ids);
        }
    } else if (const auto* map = value.get_if<Map>()) {
        for (const Entry& entry : *map) {
            collect_ids(entry.value, in_model || entry.key == "Model", ids);
        }
    }
}

} // namespace

Result<AssetFile> AssetLibrary::Loader::locate(AssetKind kind, const std::string& id, Provenance& provenance) const {
    if (id.starts_with("made:")) {
        return fail("there is no {} '{}': it is of another kind, or was released and has no user left", name_of(kind),
                    id);
    }
    provenance.lookups.push_back(Provenance::look_up(catalog, kind, id));
    return catalog.find(kind, id, built_in_ids(kind));
}

Status AssetLibrary::Loader::plan(Job<ModelFile>& job) {
    Result<AssetFile> file = locate(AssetKind::model, job.id, job.provenance);
    CAIRN_TRY(file);
    job.label = file->label();
    job.work = [context = ImportContext{options, *cache}, from = *file](Provenance& provenance) {
        return import_model_file(context, from, provenance).transform([&](ModelData&& data) {
            return ModelFile(from, std::move(data));
        });
    };
    return {};
}

Status AssetLibrary::Loader::plan(Job<Image>& job) {
    const auto from_file = [&](const std::filesystem::path& path, const std::string& label, bool is_upright) {
        job.label = label;
        job.work = [context = ImportContext{options, *cache}, path, label, is_upright](Provenance& provenance) {
            return import_image_file(context, path, label, provenance).transform([&](Image&& stored) {
                return turn_upright(std::move(stored),
                                    is_upright ? orientation_of_file(context, path, label) : Orientation());
            });
        };
    };
    const SplitId id(job.id);
    if (id.piece.empty()) {
        return locate(AssetKind::image, job.id, job.provenance).transform([&](const AssetFile& file) {
            from_file(file.location(), file.label(), /*is_upright=*/true);
        });
    }
    Result<Asset<ModelFile>> model = model_file(id.file, job.provenance);
    CAIRN_TRY(model);
    Result<std::size_t> index = (*model)->find((*model)->data.pictures, id.piece, "image");
    CAIRN_TRY(index);
    const ModelData::Picture& picture = (*model)->data.pictures[*index];
    const AssetFile& file = (*model)->file;
    if (picture.reference.empty()) {
        job.label = picture_label(file, picture.name);
        job.work = [context = ImportContext{options, *cache}, label = job.label,
                    bytes = Asset<std::string>(*model, &picture.bytes)](Provenance&) {
            return import_image_bytes(context, *bytes, label);
        };
        return {};
    }
    const std::string shared = shared_picture_id(**model, picture.name, job.provenance);
    if (catalog.get(AssetKind::image, shared) != nullptr) {
        return locate(AssetKind::image, shared, job.provenance).transform([&](const AssetFile& own) {
            from_file(own.location(), own.label(), /*is_upright=*/false);
        });
    }
    const Result<FoundFile> found = find_reference(catalog.current(*file.package).files, file.pin->file,
                                                   picture.reference, (*model)->data.loose_references);
    if (!found) {
        return fail("{}: {}", file.label(), found.error().message);
    }
    from_file(file.package->root / found->path, file.package->prefix + found->path, /*is_upright=*/false);
    return {};
}

Result<Image> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                         std::type_identity<Image> /*tag*/) {
    Job<Image> job{id};
    CAIRN_TRY(plan(job));
    run(std::span(&job, 1));
    provenance.add(job.provenance);
    return std::move(job.result);
}

/// A picture beside the model goes by its own ID if it has one, so that there is one copy, which a mod can override.
/// Empty for one that is done without.
std::string AssetLibrary::Loader::shared_picture_id(const ModelFile& model, const std::string& name,
                                                    Provenance& provenance) {
    const auto picture = std::ranges::find(model.data.pictures, name, &ModelData::Picture::name);
    if (picture == model.data.pictures.end() || picture->reference.empty()) {
        return model.id_of(name);
    }
    const Package& package = catalog.current(*model.file.package);
    const bool loose = model.data.loose_references;
    const Result<FoundFile> found = find_reference(package.files, model.file.pin->file, picture->reference, loose);
    provenance.incomplete |= !found;
    if (found) {
        if (found->elsewhere && !loose) {
            warn(fmt("{}: '{}' is not there, so {} is used", model.file.label(), picture->reference, found->path));
        }
        const std::string id = catalog.id_of(package, found->path);
        return id.empty() ? model.id_of(name) : id;
    }
    // A file that was renamed still has its old name as its ID.
    std::string pinned = fmt("{}:{}", package.name, without_extension(file_name_of(picture->reference)));
    const bool may_be_here = loose || path_within(model.file.pin->file, picture->reference);
    if (may_be_here && catalog.get(AssetKind::image, pinned) != nullptr && catalog.find(AssetKind::image, pinned)) {
        warn(fmt("{}: '{}' is not there, so '{}' is used", model.file.label(), picture->reference, pinned));
        return pinned;
    }
    if (loose) {
        warn(fmt("{}: {}, so that map is left out", model.file.label(), found.error().message));
    }
    return loose ? "" : model.id_of(name);
}

/// A photo's own ID gives it upright, and a model's UVs follow its rows as they are stored.
std::string AssetLibrary::Loader::picture_id(const ModelFile& model, const std::string& name, Provenance& provenance) {
    const std::string shared = shared_picture_id(model, name, provenance);
    const auto is_turned = [this, shared] {
        const AssetFile* file = catalog.get(AssetKind::image, shared);
        return file != nullptr && !orientation_of_file({options, *cache}, file->location(), file->label()).is_upright();
    };
    const bool was_turned = is_turned();
    provenance.changes.emplace_back([is_turned, was_turned] { return is_turned() != was_turned; });
    return was_turned ? model.id_of(name) : shared;
}

Result<std::pair<Material, Value>> AssetLibrary::Loader::read_material(const std::string& id, Provenance& provenance) {
    const SplitId split(id);
    if (split.piece.empty()) {
        Result<Value> document = locate(AssetKind::material, id, provenance).and_then([&](const AssetFile& file) {
            return read_document(file, material_version, provenance);
        });
        CAIRN_TRY(document);
        return decode<Material>(*document).transform([&](Material&& read) { return std::pair(read, *document); });
    }
    Result<Asset<ModelFile>> model = model_file(split.file, provenance);
    CAIRN_TRY(model);
    Result<std::size_t> index = (*model)->find((*model)->data.materials, split.piece, "material");
    CAIRN_TRY(index);
    Material material = (*model)->data.materials[*index].material;
    for (const MapSlot& slot : map_slots) {
        if (std::string& image = (material.*slot.map).image.text; image.starts_with('#')) {
            image = picture_id(**model, image.substr(1), provenance);
        }
    }
    return std::pair(std::move(material), Value());
}

Result<LoadedMaterial> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                                  std::type_identity<LoadedMaterial> /*tag*/) {
    // A model's file must outlast the loading of the pictures that are in it.
    const Result<Asset<ModelFile>> held = id.contains('#') ? model_file(SplitId(id).file, provenance) : nullptr;
    Result<std::pair<Material, Value>> written = read_material(id, provenance);
    CAIRN_TRY(written);
    Result<LoadedMaterial> loaded = resolve(std::move(written->first));
    if (!loaded) {
        const Value& place = value_at(written->second, loaded.error().field);
        if (id.contains('#')) {
            loaded.error().field.clear();
        }
        return at(place, std::move(loaded.error()));
    }
    return loaded;
}

Result<Asset<LoadedMaterial>> AssetLibrary::Loader::material_of(const ModelFile& model, int index) {
    if (index < 0) {
        return written_material(*this, {});
    }
    const std::string& name = model.data.materials[index].name;
    const auto& chosen = model.file.pin->settings.materials;
    const auto choice = chosen.find(name);
    return get<LoadedMaterial>(choice != chosen.end() ? choice->second.text : model.id_of(name),
                               IfMissing::placeholder);
}

Result<LoadedModel> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                               std::type_identity<LoadedModel> /*tag*/) {
    LoadedModel loaded;
    if (std::optional<Mesh> mesh =
            catalog.get(AssetKind::model, id) == nullptr ? make_built_in_mesh(id) : std::nullopt) {
        provenance.lookups.push_back(Provenance::look_up(catalog, AssetKind::model, id));
        loaded.pieces.push_back({std::make_shared<Mesh>(std::move(*mesh)), *written_material(*this, {})});
        compute_bounds(loaded);
        return loaded;
    }
    const SplitId split(id);
    Result<Asset<ModelFile>> found = model_file(split.file, provenance);
    CAIRN_TRY(found);
    const Asset<ModelFile>& model = *found;
    for (const auto& [name, replacement] : model->file.pin->settings.materials) {
        if (Result<std::size_t> index = model->find(model->data.materials, name, "material"); !index) {
            return at(value_at(model->file.pin->import, "materials"), std::move(index.error()));
        }
    }
    Result<std::vector<PosedPrimitive>> selected = select_piece(*model, split.piece);
    CAIRN_TRY(selected);

    std::set<std::string> images;
    add_images_of(id, images);
    const std::vector<Asset<void>> held = load_images(images);
    for (PosedPrimitive& posed : *selected) {
        const int index = posed.primitive->material;
        Result<Asset<LoadedMaterial>> material = material_of(*model, index);
        CAIRN_TRY(material);
        loaded.pieces.push_back({
            .mesh = posed.deformed ? std::move(posed.deformed) : Asset<Mesh>(model, &posed.primitive->mesh),
            .material = std::move(*material),
            .material_name = index < 0 ? "" : model->data.materials[index].name,
            .transform = posed.transform,
            .node = posed.node,
            .undeformed = {model, &posed.primitive->mesh},
            .in_node = posed.in_node,
        });
    }
    loaded.source = Asset<ModelData>(model, &model->data);
    compute_bounds(loaded);
    return loaded;
}

/// For an ID of any kind. Only a model file that is loaded is looked into.
void AssetLibrary::Loader::add_images_of(const std::string& id, std::set<std::string>& images) {
    const auto add_maps_of = [&](const std::string& material_id) {
        Provenance unused;
        if (shelf<LoadedMaterial>().find(material_id) != nullptr) {
            return;
        }
        if (const auto written = read_material(material_id, unused)) {
            for (const MapSlot& slot : map_slots) {
                images.insert(canonical(AssetKind::image, (written->first.*slot.map).image.text));
            }
            images.erase("");
        }
    };
    if (catalog.get(AssetKind::image, id) != nullptr) {
        images.insert(id);
    }
    if (catalog.get(AssetKind::material, id) != nullptr) {
        add_maps_of(id);
    }
    const SplitId split(id);
    const auto* slot = shelf<ModelFile>().find(split.file);
    if (slot == nullptr) {
        return;
    }
    const Asset<ModelFile> model = slot->asset.lock();
    const auto named = model->groups.find(split.piece);
    std::span groups = split.piece.empty() ? model->data.groups : std::span<const ModelData::Group>();
    if (named != model->groups.end()) {
        groups = std::span(model->data.groups).subspan(named->second.first, 1);
    }
    std::set<std::string> names;
    for (const ModelData::Group& group : groups) {
        for (const ModelData::Primitive& primitive : group.primitives) {
            if (primitive.material >= 0) {
                names.insert(model->data.materials[primitive.material].name);
            }
        }
    }
    for (const std::string& name : names) {
        if (!model->file.pin->settings.materials.contains(name)) {
            add_maps_of(model->id_of(name));
        }
    }
}

Result<MapFile> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                           std::type_identity<MapFile> /*tag*/) {
    Result<AssetFile> file = locate(AssetKind::map, id, provenance);
    CAIRN_TRY(file);
    return read_text_of(*file, provenance).transform([&](std::string text) {
        return MapFile{file->label(), std::move(text)};
    });
}

template <AssetKind Kind>
Result<WholeFile<Kind>> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                                   std::type_identity<WholeFile<Kind>> /*tag*/) {
    Result<AssetFile> file = locate(Kind, id, provenance);
    CAIRN_TRY(file);
    provenance.note(file->location());
    Result<std::string> bytes = file->package->read_bytes(file->pin->file);
    if (!bytes) {
        return in_file(std::move(bytes.error()), file->label());
    }
    return WholeFile<Kind>{file->label(), std::move(*bytes)};
}

template Result<SoundFile> AssetLibrary::Loader::read(const std::string&, Provenance&, std::type_identity<SoundFile>);
template Result<FontFile> AssetLibrary::Loader::read(const std::string&, Provenance&, std::type_identity<FontFile>);

Result<Shader> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                          std::type_identity<Shader> /*tag*/) {
    Result<AssetFile> file = locate(AssetKind::shader, id, provenance);
    CAIRN_TRY(file);
    Result<std::string> text = read_text_of(*file, provenance);
    CAIRN_TRY(text);
    return parse_shader(file->label(), *text, [&](const std::string& reference) {
        const Package& package = *file->package;
        return find_reference(package.files, file->pin->file, reference, false).and_then([&](const FoundFile& found) {
            provenance.note(package.root / found.path);
            return package.read_text(found.path);
        });
    });
}

Result<SceneAsset> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                              std::type_identity<SceneAsset> /*tag*/) {
    const bool is_model = catalog.get(AssetKind::scene, id) == nullptr && catalog.get(AssetKind::model, id) != nullptr;
    const Result<AssetFile> file = locate(AssetKind::scene, id, provenance);
    Result<Value> description =
        is_model ? model_file(id, provenance).transform([](const auto& model) { return describe_nodes(*model); })
                 : file.and_then([&](const AssetFile& from) { return read_document(from, scene_version, provenance); });
    CAIRN_TRY(description);
    std::set<std::string> mentions;
    collect_ids(*description, /*in_model=*/false, mentions);
    return SceneAsset{std::move(*description), {mentions.begin(), mentions.end()}};
}

Result<Heightmap> AssetLibrary::Loader::read(const std::string& id, Provenance& provenance,
                                             std::type_identity<Heightmap> /*tag*/) {
    Result<AssetFile> file = locate(AssetKind::heightmap, id, provenance);
    if (catalog.get(AssetKind::heightmap, id) == nullptr && catalog.get(AssetKind::image, id) != nullptr) {
        file = locate(AssetKind::image, id, provenance);
    }
    CAIRN_TRY(file);
    Job<Heightmap> job{id, file->label(),
                       [&](Provenance& noted) { return import_heightmap_file({options, *cache}, *file, noted); }};
    run(std::span(&job, 1));
    provenance.add(job.provenance);
    if (job.result && job.result->scale_guessed) {
        warn(fmt(
            "{} does not say its scale, so it has cells of {:.4g} m and heights from {:.4g} to {:.4g} m: the import "
            "settings `cell_size` and `height_range` give the true ones",
            job.label, job.result->cell_size.x, job.result->min_height, job.result->max_height));
    }
    return std::move(job.result);
}

} // namespace cairn
