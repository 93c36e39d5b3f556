#include "compressed_maps.hpp"

#include "check/lua_tokens.hpp"

#include <cairn/assets/images/compression.hpp>
#include <cairn/assets/packs/asset_bytes.hpp>
#include <cairn/assets/packs/packing.hpp>

#include <set>

namespace cairn {
namespace {

class MapPacker {
public:
    MapPacker(AssetLibrary& assets, PackWriter& writer) : assets_(assets), writer_(writer) {}

    void add(const LoadedMaterial& loaded) {
        for (std::size_t index = 0; index < map_slots.size(); ++index) {
            if (loaded.maps[index]) {
                add(map_slots[index], loaded.material.*map_slots[index].map, *loaded.maps[index]);
            }
        }
    }

    /// Finds `texture = "id"` and `texture = { image = "id" }`, in Lua or in JSON.
    void add_named_in(std::string_view text) {
        const std::vector<LuaToken> tokens = lua_tokens(text);
        for (auto token = tokens.begin(); token != tokens.end(); ++token) {
            const MapSlot* slot = std::ranges::find(map_slots, token->text, &MapSlot::field);
            for (const LuaToken& next :
                 std::span(token, slot != map_slots.end() ? tokens.end() : token) | std::views::take(6)) {
                if (next.kind == LuaToken::Kind::quoted && next.text.contains(':')) {
                    if (const Result<Asset<Image>> image = assets_.load<Image>(next.text)) {
                        add(*slot, {.image = {next.text}}, **image);
                    }
                    break;
                }
            }
        }
    }

private:
    void add(const MapSlot& slot, const TextureMap& map, const Image& image) {
        const std::optional<ImageUse> use = compression_for(assets_, slot, map, image);
        if (use && packed_.emplace(map.image.text, *use).second) {
            const std::shared_ptr<const Image> blocks = compressed_image(assets_, image, *use);
            writer_.add({Pack::Section::image, compressed_entry(image, *use), blocks ? to_bytes(*blocks) : ""});
        }
    }

    AssetLibrary& assets_;
    PackWriter& writer_;
    std::set<std::pair<std::string, ImageUse>> packed_;
};

} // namespace

void pack_compressed_maps(AssetLibrary& assets, PackWriter& writer) {
    MapPacker packer(assets, writer);
    for (const std::string& id : assets.ids(LoadedModel::asset_type())) {
        if (const Result<Asset<LoadedModel>> model = assets.load<LoadedModel>(id)) {
            for (const LoadedModel::Piece& piece : (*model)->pieces) {
                packer.add(*piece.material);
            }
        }
    }
    for (const std::string& id : assets.ids(LoadedMaterial::asset_type())) {
        if (const Result<Asset<LoadedMaterial>> material = assets.load<LoadedMaterial>(id)) {
            packer.add(**material);
        }
    }
    const std::set<std::string> scripts = shipped_scripts(assets);
    for (const std::string& file : assets.files()) {
        if (scripts.contains(file) || file.ends_with(".scene.json")) {
            packer.add_named_in(assets.read_text(file).value_or(""));
        }
    }
}

} // namespace cairn
