#include "function_tables.hpp"

#include <cairn/api/asset_access.hpp>
#include <cairn/assets/lookup.hpp>
#include <cairn/assets/materials/material_changes.hpp>
#include <cairn/assets/types/scene.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// Fails if a shared material would use a local image, which no save holds.
Status check_material_images(const Material& material, Side side) {
    const auto check = [&](const std::string& id) {
        return side == Side::shared && is_local_asset(id)
                   ? fail("a shared material cannot use '{}', which local code made", id)
                   : Status();
    };
    for (const MapSlot& slot : map_slots) {
        CAIRN_TRY(check((material.*slot.map).image.text));
    }
    for (const auto& [name, value] : material.parameters) {
        CAIRN_TRY(value.get_if<std::string>() != nullptr ? check(value.as<std::string>()) : Status());
    }
    return {};
}

Status load(const Self& self, const std::vector<std::string>& ids) {
    AssetLibrary& assets = self.world.assets;
    const std::vector<Asset<void>> preloaded = assets.preload(ids);
    for (const std::string& id : ids) {
        const Result<std::vector<const AssetType*>> types = types_with_id(assets, id);
        CAIRN_TRY(types);
        for (const AssetType* type : *types) {
            Result<Asset<void>> asset = assets.load(*type, id);
            CAIRN_TRY(asset);
            assets.retain(id, std::move(*asset), running_side(self.world));
            // A scene is of no use without its models.
            const std::vector<std::string> mentions = type == &SceneAsset::asset_type()
                                                          ? (*assets.load<SceneAsset>(id))->mentions
                                                          : std::vector<std::string>();
            for (const Asset<void>& needed : assets.preload(mentions)) {
                assets.retain(id, needed, running_side(self.world));
            }
        }
    }
    return {};
}

Status load_one_or_many(const Self& self, Value ids) {
    const auto load_all = [&](const std::vector<std::string>& all) { return load(self, all); };
    return decode<std::vector<std::string>>(ids.get_if<std::string>() != nullptr ? List{ids} : ids).and_then(load_all);
}

Result<bool> release(const Self& self, const AssetId& id) {
    const Side side = running_side(self.world);
    if (side == Side::local && is_made_asset(id.text) && !is_local_asset(id.text)) {
        return fail("local code cannot release the shared asset '{}'", id.text);
    }
    return self.world.assets.release(id.text, side);
}

Result<bool> exists(const Self& self, const AssetId& id, std::optional<const AssetType*> type) {
    CAIRN_TRY(check_asset_read(self.world, id.text));
    const Result<std::vector<const AssetType*>> types = types_with_id(self.world.assets, id.text);
    return types && (!type || std::ranges::contains(*types, *type));
}

std::vector<std::string> list(const Self& self, const AssetType* type) {
    return self.world.assets.ids(*type);
}

Result<std::string> new_material(const Self& self, std::optional<Material> fields) {
    CAIRN_TRY(fields ? check_material_images(*fields, running_side(self.world)) : Status());
    AssetLibrary& assets = self.world.assets;
    return assets.resolve(std::move(fields).value_or(Material())).transform([&](LoadedMaterial&& loaded) {
        return assets.add(std::move(loaded), running_side(self.world));
    });
}

Result<std::string> copy_material(const Self& self, const AssetId& id) {
    AssetLibrary& assets = self.world.assets;
    const Result<Asset<LoadedMaterial>> original = read_asset<LoadedMaterial>(self.world, id.text);
    CAIRN_TRY(original);
    CAIRN_TRY(check_material_images((*original)->material, running_side(self.world)));
    return assets.add(**original, running_side(self.world));
}

Result<Material> get_material(const Self& self, const AssetId& id) {
    return read_asset<LoadedMaterial>(self.world, id.text).transform([](const auto& loaded) {
        return loaded->material;
    });
}

Status set_material(const Self& self, const AssetId& id, Value changes) {
    AssetLibrary& assets = self.world.assets;
    const Result<Asset<LoadedMaterial>> old = assets.load<LoadedMaterial>(id.text);
    CAIRN_TRY(old);
    if (changes.as_table() == nullptr) {
        return fail("changes: expected a table of fields, got {}", describe(changes));
    }
    return with_changes((*old)->material, std::move(changes)).and_then([&](Material&& material) {
        return set_whole_material(self, id, std::move(material));
    });
}

} // namespace

Status set_whole_material(const Self& self, const AssetId& id, Material material) {
    CAIRN_TRY(check_asset_edit(self.world, id.text));
    CAIRN_TRY(check_material_images(material, is_local_asset(id.text) ? Side::local : Side::shared));
    AssetLibrary& assets = self.world.assets;
    return assets.resolve(std::move(material)).and_then([&](LoadedMaterial&& loaded) {
        return assets.replace(id.text, std::move(loaded));
    });
}

std::vector<Function> asset_functions() {
    using enum Effect;
    return {
        allow_local(function<load_one_or_many>(
            "assets.load", {"ids"}, writes,
            "Loads an ID, or a list of them side by side, and retains each until it is released.")),
        allow_local(function<release>(
            "assets.release", {"id"}, writes,
            "Lets a loaded, made or edited asset go with its last user. False if it was not retained.")),
        function<exists>("assets.exists", {"id", "type"}, reads, "Whether an asset has that ID."),
        function<list>("assets.list", {"type"}, reads, "The IDs of all files and built-in assets of a type, sorted."),
        allow_local(function<new_material>("material.new", {"fields"}, writes, "Makes a material, and gives its ID.")),
        allow_local(function<copy_material>("material.copy", {"id"}, writes,
                                            "The ID of a copy to edit. Its images are shared.")),
        function<get_material>("material.get", {"id"}, reads,
                               "Its fields. A write into them changes it, as `set` does."),
        allow_local(function<set_material>("material.set", {"id", "changes"}, writes,
                                           "Changes some fields, for all its users.")),
    };
}

} // namespace cairn
