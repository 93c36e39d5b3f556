#include "readers.hpp"

#include <cairn/assets/types/scene.hpp>
#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

constexpr int scene_version = 1;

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

Result<Value> read_description(AssetLoader& loader, const std::string& id, Provenance& provenance) {
    const AssetType& type = SceneAsset::asset_type();
    // For a model too, so that a scene file which takes its ID later is noticed.
    const Result<AssetFile> file = loader.locate(type, id, provenance);
    if (loader.catalog.get(type, id) == nullptr && loader.catalog.get(LoadedModel::asset_type(), id) != nullptr) {
        return model_file(loader, id, provenance).transform([](const auto& model) { return describe_nodes(*model); });
    }
    return file.and_then([&](const AssetFile& found) { return read_source(type, found, provenance); })
        .and_then([](const SourceFile& source) { return parse_document(source.contents, source.name, scene_version); });
}

Result<SceneAsset> read_scene(AssetLoader& loader, const std::string& id, Provenance& provenance) {
    Result<Value> description = read_description(loader, id, provenance);
    CAIRN_TRY(description);
    std::set<std::string> mentions;
    collect_ids(*description, /*in_model=*/false, mentions);
    return SceneAsset{std::move(*description), {mentions.begin(), mentions.end()}};
}

} // namespace

const AssetType& SceneAsset::asset_type() {
    // Nothing holds a scene between two spawns, and they are small.
    static const AssetTypeOf<SceneAsset> type(
        {.name = "scene", .extensions = {".scene.json"}, .is_text = true, .stays_loaded = true}, {.read = read_scene});
    return type;
}

} // namespace cairn
