#include "info.hpp"

#include "view/asset_file.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/runner/game.hpp>
#include <cairn/schema/json.hpp>

#include <ranges>
#include <set>

namespace cairn {
namespace {

Value names_in(const auto& list) {
    return List(std::from_range, std::views::transform(list, [](const auto& item) { return Value(item.name); }));
}

Map properties_of(const LoadedModel& model) {
    const ModelData& data = *model.source;
    double vertices = 0;
    for (const LoadedModel::Piece& piece : model.pieces) {
        vertices += static_cast<double>(piece.mesh->vertices.size());
    }
    std::set<int> joints;
    for (const ModelData::Skin& skin : data.skins) {
        joints.insert_range(skin.joints);
    }
    List morphs;
    for (const ModelData::Group& group : data.groups) {
        morphs.append_range(group.morph_names);
    }
    Map seconds;
    for (const ModelData::Clip& clip : data.clips) {
        seconds.push_back({clip.name, std::round(clip.duration * 1e4) / 1e4});
    }
    return {
        {"triangles", static_cast<double>(count_triangles(model))},
        {"vertices", vertices},
        {"bounds", Map{{"min", model.min}, {"max", model.max}}},
        {"meshes", names_in(data.groups)},
        {"materials", names_in(data.materials)},
        {"images", names_in(data.images)},
        {"nodes", names_in(data.nodes)},
        {"joints", names_in(std::views::transform(joints, [&](int node) -> const auto& { return data.nodes[node]; }))},
        {"morphs", std::move(morphs)},
        {"clips", names_in(data.clips)},
        {"clip_seconds", std::move(seconds)},
        {"cameras", static_cast<int>(data.cameras.size())},
        {"lights", static_cast<int>(data.lights.size())},
    };
}

Map properties_of(const Image& image) {
    constexpr std::array formats{"rgba8", "rgba16f", "bc1", "bc2", "bc3", "bc4", "bc5", "bc6h", "bc6h_signed", "bc7"};
    return {{"width", image.width},
            {"height", image.height},
            {"format", formats[std::to_underlying(image.format)]},
            {"mipmaps", image.levels},
            {"faces", image.faces}};
}

Map properties_of(const Heightmap& map) {
    return {{"width", map.width},
            {"height", map.height},
            {"min_height", map.min_height},
            {"max_height", map.max_height},
            {"cell_size", encode(map.cell_size)},
            {"extent", encode(map.cell_size * Vec2(map.width - 1, map.height - 1))},
            {"voids", static_cast<double>(map.voids)},
            {"scale_guessed", map.scale_guessed}};
}

Map properties_of(const LoadedMaterial& loaded) {
    return encode_changes(loaded.material);
}

/// Formats a value for reading: numbers to six digits, and no brackets.
std::string plain_text(const Value& value) {
    if (const auto* list = value.get_if<List>()) {
        return list->empty() ? "none" : join(std::views::transform(*list, plain_text));
    }
    if (const auto* map = value.get_if<Map>()) {
        const auto pair = [](const Entry& entry) {
            return fmt("{} {}", plain_text(entry.key), plain_text(entry.value));
        };
        return map->empty() ? "none" : join(std::views::transform(*map, pair));
    }
    if (const auto* vector = value.get_if<Vec3>()) {
        return fmt("({:.6g}, {:.6g}, {:.6g})", vector->x, vector->y, vector->z);
    }
    return value.get_if<std::string>() != nullptr ? value.as<std::string>() : to_json_line(value);
}

} // namespace

Result<std::string> describe_file(const std::filesystem::path& file, const std::string& import, bool as_json,
                                  const RunOptions& options) {
    JobPool jobs;
    AssetLibrary assets;
    const Result<OpenedFile> asset_file = open_asset_file(file, import, assets, library_options(options, jobs));
    CAIRN_TRY(asset_file);
    const auto properties = [](const auto& asset) { return properties_of(*asset); };
    const Result<Map> found =
        asset_file->type == &LoadedModel::asset_type() ? assets.load<LoadedModel>(asset_file->id).transform(properties)
        : asset_file->type == &Image::asset_type()     ? assets.load<Image>(asset_file->id).transform(properties)
        : asset_file->type == &Heightmap::asset_type()
            ? assets.load<Heightmap>(asset_file->id).transform(properties)
            : assets.load<LoadedMaterial>(asset_file->id).transform(properties);
    CAIRN_TRY(found);
    Map all{{"id", asset_file->id}, {"kind", std::string(asset_file->type->name)}};
    all.append_range(*found);
    if (as_json) {
        return to_json(all);
    }
    std::string text;
    for (const Entry& entry : all) {
        text += fmt("{:<14}{}\n", entry.key.as<std::string>(), plain_text(entry.value));
    }
    return text;
}

} // namespace cairn
