#include <cairn/assets/inventory.hpp>

#include "loader.hpp"

namespace cairn {
namespace {

std::size_t size_of(const auto&... arrays) {
    return (std::span(arrays).size_bytes() + ...);
}

std::size_t bytes_in(const LoadedModel& model) {
    std::set<const Mesh*> meshes;
    std::size_t bytes = 0;
    for (const LoadedModel::Piece& piece : model.pieces) {
        if (const Mesh& mesh = *piece.mesh; meshes.insert(&mesh).second) {
            bytes += size_of(mesh.vertices, mesh.indices, mesh.tangents, mesh.second_uvs, mesh.colors, mesh.influences);
        }
    }
    return bytes;
}

template <class T>
std::size_t bytes_in(const T& asset) {
    if constexpr (requires { asset.pixels; }) {
        return size_of(asset.pixels);
    } else if constexpr (requires { asset.samples; }) {
        return size_of(asset.samples, asset.tiles);
    } else if constexpr (requires { asset.bytes; }) {
        return size_of(asset.bytes);
    } else if constexpr (requires { asset.text; }) {
        return size_of(asset.text);
    } else {
        return sizeof asset;
    }
}

template <class T>
void list(AssetLibrary::Loader& loader, AssetKind kind, std::vector<LoadedAsset>& all) {
    for (const std::string& id : loader.shelf<T>().ids()) {
        const std::weak_ptr<T>& weak = loader.shelf<T>().find(id)->asset;
        const long users = weak.use_count();
        const Asset<T> asset = weak.lock();
        all.push_back({kind, id, users, bytes_in(*asset), asset});
    }
}

} // namespace

std::vector<LoadedAsset> loaded_assets(const AssetLibrary& library) {
    AssetLibrary::Loader& loader = library.loader();
    std::vector<LoadedAsset> all;
    list<Image>(loader, AssetKind::image, all);
    list<LoadedMaterial>(loader, AssetKind::material, all);
    list<LoadedModel>(loader, AssetKind::model, all);
    list<SceneAsset>(loader, AssetKind::scene, all);
    list<Shader>(loader, AssetKind::shader, all);
    list<Heightmap>(loader, AssetKind::heightmap, all);
    list<MapFile>(loader, AssetKind::map, all);
    list<SoundFile>(loader, AssetKind::sound, all);
    list<FontFile>(loader, AssetKind::font, all);
    return all;
}

} // namespace cairn
