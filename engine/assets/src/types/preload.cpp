#include "readers.hpp"

namespace cairn {

void add_images_of(AssetLoader& loader, const std::string& id, std::set<std::string>& images) {
    const auto add_maps_of = [&](const std::string& material_id) {
        Provenance unused;
        if (loader.is_loaded(LoadedMaterial::asset_type(), material_id)) {
            return;
        }
        if (const auto written = read_material_fields(loader, material_id, unused)) {
            for (const MapSlot& slot : map_slots) {
                images.insert(loader.canonical(Image::asset_type(), (written->first.*slot.map).image.text));
            }
            images.erase("");
        }
    };
    if (loader.catalog.get(Image::asset_type(), id) != nullptr) {
        images.insert(id);
    }
    if (loader.catalog.get(LoadedMaterial::asset_type(), id) != nullptr) {
        add_maps_of(id);
    }
    const SplitId split(id);
    const auto* slot = loader.model_files.find(split.file);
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
        if (!model->settings.materials.contains(name)) {
            add_maps_of(model->id_of(name));
        }
    }
}

std::vector<Asset<void>> preload(AssetLoader& loader, std::span<const std::string> ids) {
    std::vector<Asset<void>> held;
    std::vector<std::string> wanted;
    std::set<std::string> files;
    for (const std::string& id : ids) {
        if (!loader.is_loaded(LoadedModel::asset_type(), id) && !loader.is_loaded(LoadedMaterial::asset_type(), id)) {
            wanted.push_back(id);
            if (loader.catalog.get(LoadedModel::asset_type(), SplitId(id).file) != nullptr) {
                files.insert(SplitId(id).file);
            }
        }
    }
    held.append_range(load_model_files(loader, files));
    std::set<std::string> images;
    for (const std::string& id : wanted) {
        add_images_of(loader, id, images);
    }
    held.append_range(load_images(loader, images));
    return held;
}

} // namespace cairn
