#include "readers.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

constexpr int material_version = 1;

Result<LoadedMaterial> read_material(AssetLoader& loader, const std::string& id, Provenance& provenance) {
    // A model's file must outlast the loading of the images that are in it.
    const Result<Asset<ModelFile>> held = id.contains('#') ? model_file(loader, SplitId(id).file, provenance) : nullptr;
    Result<std::pair<Material, Value>> written = read_material_fields(loader, id, provenance);
    CAIRN_TRY(written);
    Result<LoadedMaterial> loaded = resolve_material(loader, std::move(written->first));
    if (!loaded) {
        const Value& place = value_at(written->second, loaded.error().field);
        if (id.contains('#')) {
            loaded.error().field.clear();
        }
        return at(place, std::move(loaded.error()));
    }
    return loaded;
}

/// A shader that has changed may need other images.
void refresh_shader_users(AssetLoader& loader) {
    for (AssetCache<void>* materials : {&loader.cache(LoadedMaterial::asset_type()), &loader.inline_materials}) {
        for (const std::string& id : materials->ids()) {
            auto& slot = *materials->find(id);
            const auto asset = std::static_pointer_cast<LoadedMaterial>(slot.asset.lock());
            if (asset->material.shader.text.empty() || (slot.error && materials != &loader.inline_materials)) {
                continue;
            }
            Result<LoadedMaterial> fresh = resolve_material(loader, asset->material);
            if (fresh) {
                overwrite_asset(*asset, std::move(*fresh));
            }
            slot.error = fresh ? std::nullopt : std::optional(fresh.error());
        }
    }
}

LoadedMaterial detach_material(const LoadedMaterial& loaded) {
    return {loaded.material};
}

Status attach_material(AssetLoader& loader, LoadedMaterial& detached) {
    return resolve_material(loader, std::move(detached.material)).transform([&](LoadedMaterial&& resolved) {
        detached = std::move(resolved);
    });
}

Status serialize_material(Archive& archive, AssetLoader& loader, LoadedMaterial& loaded) {
    Value fields = encode_changes(loaded.material);
    archive(fields);
    if (!archive.is_reading()) {
        return {};
    }
    return decode<Material>(std::move(fields)).and_then([&](Material&& material) {
        loaded.material = std::move(material);
        return attach_material(loader, loaded);
    });
}

} // namespace

const AssetType& LoadedMaterial::asset_type() {
    static const AssetTypeOf<LoadedMaterial> type(
        {.name = "material", .extensions = {".material.json"}, .is_text = true, .after_reload = refresh_shader_users},
        {.read = read_material,
         .placeholder = placeholder_material,
         .serialize = serialize_material,
         .detach = detach_material,
         .attach = attach_material});
    return type;
}

Result<std::pair<Material, Value>> read_material_fields(AssetLoader& loader, const std::string& id,
                                                        Provenance& provenance) {
    const SplitId split(id);
    if (split.piece.empty()) {
        const AssetType& type = LoadedMaterial::asset_type();
        Result<Value> document =
            loader.locate(type, id, provenance)
                .and_then([&](const AssetFile& file) { return read_source(type, file, provenance); })
                .and_then(
                    [](const SourceFile& file) { return parse_document(file.contents, file.name, material_version); });
        CAIRN_TRY(document);
        return decode<Material>(*document).transform([&](Material&& read) { return std::pair(read, *document); });
    }
    Result<Asset<ModelFile>> model = model_file(loader, split.file, provenance);
    CAIRN_TRY(model);
    Result<std::size_t> index = (*model)->find((*model)->data.materials, split.piece, "material");
    CAIRN_TRY(index);
    Material material = (*model)->data.materials[*index].material;
    for (const MapSlot& slot : map_slots) {
        if (std::string& image = (material.*slot.map).image.text; image.starts_with('#')) {
            image = model_image_id(loader, **model, image.substr(1), provenance);
        }
    }
    return std::pair(std::move(material), Value());
}

Result<LoadedMaterial> resolve_material(AssetLoader& loader, Material material) {
    std::set<std::string> images;
    for (const MapSlot& slot : map_slots) {
        if (const std::string& id = (material.*slot.map).image.text; !id.empty()) {
            images.insert(loader.canonical(Image::asset_type(), id));
        }
    }
    const std::vector<Asset<void>> held = load_images(loader, images);

    LoadedMaterial loaded{std::move(material)};
    const auto load_image = [&](const std::string& id, Asset<Image>& into, const std::string& field) -> Status {
        Result<Asset<Image>> image = id.empty() ? nullptr : loader.load<Image>(id, IfMissing::placeholder);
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
    Result<Asset<Shader>> shader = loader.load<Shader>(loaded.material.shader.text, IfMissing::fail);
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

Result<Asset<LoadedMaterial>> inline_material(AssetLoader& loader, const Material& material) {
    Hasher hasher;
    hash(hasher, encode(material));
    const std::string key = std::to_string(hasher.finish());
    if (const auto* slot = loader.inline_materials.find(key)) {
        return std::static_pointer_cast<const LoadedMaterial>(slot->asset.lock());
    }
    Result<LoadedMaterial> resolved = resolve_material(loader, material);
    CAIRN_TRY(resolved);
    std::shared_ptr<LoadedMaterial> shared = share_asset(std::move(*resolved));
    loader.inline_materials.put(key, shared);
    return shared;
}

LoadedMaterial placeholder_material() {
    static_assert(map_slots.front().map == &Material::texture);
    return {.material = {.shading = Shading::unlit, .double_sided = true},
            .maps = {std::make_shared<Image>(placeholder_image())}};
}

} // namespace cairn
