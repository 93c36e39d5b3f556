#include <cairn/assets/lookup.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

Result<std::vector<AssetKind>> kinds_of_piece(AssetLibrary& assets, const std::string& file, const std::string& piece) {
    const Result<Asset<ModelData>> model = assets.model_data(file);
    CAIRN_TRY(model);
    std::vector<AssetKind> kinds;
    std::vector<std::string> names;
    const auto look_in = [&](const auto& list, AssetKind kind) {
        for (const auto& item : list) {
            names.push_back(item.name);
            if (item.name == piece && !std::ranges::contains(kinds, kind)) {
                kinds.push_back(kind);
            }
        }
    };
    look_in((*model)->pictures, AssetKind::image);
    look_in((*model)->materials, AssetKind::material);
    look_in((*model)->groups, AssetKind::model);
    look_in((*model)->nodes, AssetKind::model);
    look_in((*model)->clips, AssetKind::model);
    if (kinds.empty()) {
        return fail("'{}' has no piece '{}'{}", file, piece, suggest(piece, names));
    }
    return kinds;
}

} // namespace

Result<std::vector<AssetKind>> kinds_named(AssetLibrary& assets, const std::string& id) {
    if (const std::size_t mark = id.find('#'); mark != std::string::npos) {
        return kinds_of_piece(assets, id.substr(0, mark), id.substr(mark + 1));
    }
    std::vector<AssetKind> kinds(std::from_range, asset_kinds | std::views::filter([&](AssetKind kind) {
                                                      return assets.find(kind, id).has_value();
                                                  }));
    if (!kinds.empty()) {
        return kinds;
    }
    for (const Error& lost : assets.lost_files()) {
        if (lost.message.contains(fmt("'{}'", id))) {
            return fail("{}", lost.message);
        }
    }
    std::vector<std::string> all;
    for (const AssetKind kind : asset_kinds) {
        all.append_range(assets.ids(kind));
    }
    return fail("there is no asset '{}'{}", id, suggest(id.contains(':') ? id : "game:" + id, all));
}

Result<Asset<void>> load_asset(AssetLibrary& assets, AssetKind kind, const std::string& id) {
    switch (kind) {
    case AssetKind::image:
        return assets.image(id);
    case AssetKind::material:
        return assets.material(id);
    case AssetKind::model:
        return assets.model(id);
    case AssetKind::scene:
        return assets.scene(id);
    case AssetKind::shader:
        return assets.shader(id);
    case AssetKind::map:
        return assets.map(id);
    case AssetKind::sound:
        return assets.sound(id);
    case AssetKind::font:
        return assets.font(id);
    case AssetKind::heightmap:
        return assets.heightmap(id);
    }
    return nullptr;
}

} // namespace cairn
