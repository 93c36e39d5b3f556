#include <cairn/assets/lookup.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

Result<std::vector<const AssetType*>> types_of_piece(AssetLibrary& assets, const std::string& file,
                                                     const std::string& piece) {
    const Result<Asset<ModelData>> model = assets.model_data(file);
    CAIRN_TRY(model);
    std::vector<const AssetType*> types;
    std::vector<std::string> names;
    const auto look_in = [&](const auto& list, const AssetType& type) {
        for (const auto& item : list) {
            names.push_back(item.name);
            if (item.name == piece && !std::ranges::contains(types, &type)) {
                types.push_back(&type);
            }
        }
    };
    look_in((*model)->images, Image::asset_type());
    look_in((*model)->materials, LoadedMaterial::asset_type());
    look_in((*model)->groups, LoadedModel::asset_type());
    look_in((*model)->nodes, LoadedModel::asset_type());
    look_in((*model)->clips, LoadedModel::asset_type());
    if (types.empty()) {
        return fail("'{}' has no piece '{}'{}", file, piece, suggest(piece, names));
    }
    return types;
}

} // namespace

Result<std::vector<const AssetType*>> types_with_id(AssetLibrary& assets, const std::string& id) {
    if (const std::size_t mark = id.find('#'); mark != std::string::npos) {
        return types_of_piece(assets, id.substr(0, mark), id.substr(mark + 1));
    }
    std::vector<const AssetType*> types;
    for (const AssetType* type : asset_types()) {
        if (assets.find(*type, id)) {
            types.push_back(type);
        }
    }
    if (!types.empty()) {
        return types;
    }
    for (const Error& lost : assets.missing_files()) {
        if (lost.message.contains(fmt("'{}'", id))) {
            return fail("{}", lost.message);
        }
    }
    std::vector<std::string> all;
    for (const AssetType* type : asset_types()) {
        all.append_range(assets.ids(*type));
    }
    return fail("there is no asset '{}'{}", id, suggest(id.contains(':') ? id : "game:" + id, all));
}

Type Codec<const AssetType*>::type() {
    return {.kind = Kind::choice,
            .choices = {std::from_range, std::views::transform(asset_types(), [](const AssetType* type) {
                            return std::string(type->name);
                        })}};
}

const AssetType* Codec<const AssetType*>::decode(const Value& value) {
    return *std::ranges::find(asset_types(), value.as<std::string>(), &AssetType::name);
}

} // namespace cairn
