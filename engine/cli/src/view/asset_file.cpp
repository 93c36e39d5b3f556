#include "asset_file.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/import/heightmap.hpp>
#include <cairn/runner/game.hpp>
#include <cairn/schema/json.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

namespace fs = std::filesystem;

Result<OpenedFile> open_asset_file(const fs::path& given, const std::string& import, AssetLibrary& assets,
                                   LibraryOptions base_options) {
    std::error_code ignored;
    if (!fs::is_regular_file(given, ignored)) {
        return fail("there is no file '{}'", given.string());
    }
    const std::optional<FileType> found = type_of_file(given.string());
    const std::array viewable_types{&LoadedModel::asset_type(), &Image::asset_type(), &LoadedMaterial::asset_type(),
                                    &Heightmap::asset_type()};
    if (!found || !std::ranges::contains(viewable_types, found->type)) {
        return fail("'{}' is not a model, image, material or heightmap: those end in {}", given.string(),
                    join(viewable_types | std::views::transform(&AssetType::extensions) | std::views::join));
    }
    const fs::path file = fs::canonical(fs::absolute(given).parent_path(), ignored) / given.filename();
    OpenedFile asset_file{std::move(base_options), found->type};
    LibraryOptions& options = asset_file.options;
    options.root = file.parent_path();
    options.manifest_update = ManifestUpdate::none;
    while (options.root.has_relative_path() && !fs::exists(options.root / "assets.json", ignored) &&
           !fs::exists(options.root / settings_file, ignored)) {
        options.root = options.root.parent_path();
    }
    if (!import.empty()) {
        Result<Value> settings = parse_json(import, "--import");
        CAIRN_TRY(settings);
        options.single_file_import = std::move(*settings);
    } else if (options.root.has_relative_path()) {
        const Result<Settings> settings = load_settings(options.root);
        CAIRN_TRY(settings);
        options.packages = settings->packages;
        CAIRN_TRY(assets.open(options));
        asset_file.id = assets.id_of(file.lexically_relative(options.root).generic_string());
    }
    if (asset_file.id.empty()) {
        options.root = file.parent_path();
        options.packages.clear();
        options.single_file = file.filename().string();
        CAIRN_TRY(assets.open(options));
        asset_file.id = assets.id_of(options.single_file);
    }
    if (found->extension == ".png" && (assets.has_settings(asset_file.id) || looks_like_elevation(file))) {
        asset_file.type = &Heightmap::asset_type();
    }
    return asset_file;
}

} // namespace cairn
