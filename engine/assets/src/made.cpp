#include <cairn/assets/made.hpp>

#include "loader.hpp"

#include <cairn/assets/mesh_tools.hpp>
#include <cairn/schema/binary.hpp>

#include <cmath>

namespace cairn {
namespace {

using Loader = AssetLibrary::Loader;

/// A larger one would make every save slow, so a game must make it as it starts.
constexpr std::size_t most_saved_heights = 2049UZ * 2049;

void put(ByteWriter& out, const Image& image) {
    out.put(image.width, image.height, image.format, image.levels, image.faces);
    out.put_all(image.pixels);
}

Status get(ByteReader& in, Loader& /*loader*/, Image& image) {
    image = {.width = in.get<int>(), .height = in.get<int>()};
    image.format = in.get<PixelFormat>();
    image.levels = in.get<int>();
    image.faces = in.get<int>();
    image.pixels = in.get_all<std::uint8_t>();
    const auto longest = static_cast<unsigned>(std::max(image.width, image.height));
    const bool sound = std::min(image.width, image.height) >= 1 && longest <= Image::longest_side &&
                       image.format <= PixelFormat::bc7 && image.levels >= 1 &&
                       image.levels <= std::bit_width(longest) &&
                       (image.faces == 1 || (image.faces == 6 && image.width == image.height));
    return sound && image.pixels.size() == image.expected_bytes() ? Status() : fail("is damaged");
}

void put(ByteWriter& out, const LoadedMaterial& loaded) {
    put_value(out, encode_changes(loaded.material));
}

Status get(ByteReader& in, Loader& loader, LoadedMaterial& loaded) {
    return decode<Material>(get_value(in))
        .and_then([&](Material&& material) { return loader.resolve(std::move(material)); })
        .transform([&](LoadedMaterial&& resolved) { loaded = std::move(resolved); });
}

void put(ByteWriter& out, const LoadedModel& model) {
    out.put_count(model.pieces.size());
    for (const LoadedModel::Piece& piece : model.pieces) {
        const Mesh& mesh = *piece.mesh;
        out.put(piece.transform, mesh.topology);
        out.put_all(mesh.vertices);
        out.put_all(mesh.indices);
        out.put_all(mesh.tangents);
        out.put_all(mesh.second_uvs);
        out.put_all(mesh.colors);
        out.put_all(piece.material_name);
        put(out, *piece.material);
    }
}

Status get(ByteReader& in, Loader& loader, LoadedModel& model) {
    for (std::size_t left = in.get_length(); left > 0 && in.ok(); --left) {
        LoadedModel::Piece piece{.transform = in.get<Affine>()};
        Mesh mesh{.topology = in.get<Topology>()};
        mesh.vertices = in.get_all<Vertex>();
        mesh.indices = in.get_all<std::uint32_t>();
        mesh.tangents = in.get_all<glm::vec4>();
        mesh.second_uvs = in.get_all<glm::vec2>();
        mesh.colors = in.get_all<glm::vec4>();
        piece.material_name = in.get_text();
        if (mesh.topology > Topology::points || !std::isfinite(glm::length(piece.transform * glm::dvec4(1)))) {
            return fail("is damaged");
        }
        CAIRN_TRY(check_mesh(mesh));
        compute_bounds(mesh);
        piece.mesh = std::make_shared<Mesh>(std::move(mesh));
        auto material = decode<Material>(get_value(in)).and_then([&](const Material& written) {
            return written_material(loader, written);
        });
        CAIRN_TRY(material);
        piece.material = std::move(*material);
        model.pieces.push_back(std::move(piece));
    }
    compute_bounds(model);
    return {};
}

void put(ByteWriter& out, const Heightmap& map) {
    out.put(map.width, map.height, map.cell_size, map.min_height, map.max_height, map.above_sea);
    out.put_all(map.samples);
    out.put_all(map.tiles);
}

Status get(ByteReader& in, Loader& /*loader*/, Heightmap& map) {
    map = {in.get<int>(), in.get<int>(), in.get<Vec2>(), in.get<double>(), in.get<double>(), in.get<char>() != 0};
    map.samples = in.get_all<std::uint16_t>();
    map.tiles = in.get_all<Heightmap::Tile>();
    CAIRN_TRY(check_heightmap_size(map.width, map.height));
    const auto is_height = [](double height) { return std::abs(height) <= 2 * Heightmap::greatest_height; };
    const auto is_sound = [&](const Heightmap::Tile& tile) { return is_height(tile.base) && is_height(tile.step); };
    const bool sound = map.samples.size() == map.sample_index(0, map.height) &&
                       map.tiles.size() == map.tile_index(map.width - 1, map.height - 1) + 1 &&
                       std::ranges::all_of(map.tiles, is_sound) && map.cell_size.x > 0 && map.cell_size.y > 0 &&
                       is_height(map.cell_size.x + map.cell_size.y) && is_height(map.min_height) &&
                       is_height(map.max_height);
    return sound ? Status() : fail("is damaged");
}

template <class T>
std::string bytes_of(const T& asset) {
    ByteWriter out;
    put(out, asset);
    return std::move(out.bytes);
}

/// By ID: whether the game still keeps it, and its bytes.
template <class T>
Map save_all(Loader& loader) {
    Map saved;
    for (const std::string& id : loader.shelf<T>().ids()) {
        const Asset<T> asset = loader.shelf<T>().find(id)->asset.lock();
        if constexpr (std::same_as<T, Heightmap>) {
            if (asset->samples.size() > most_saved_heights) {
                continue;
            }
        }
        if (id.starts_with("made:")) {
            saved.push_back({id, List{loader.kept.contains(id), bytes_of(*asset)}});
        }
    }
    return saved;
}

template <class T>
Result<Asset<void>> restore_one(Loader& loader, const std::string& id, const std::string& bytes) {
    const auto* slot = loader.shelf<T>().find(id);
    std::shared_ptr<T> present = slot != nullptr ? slot->asset.lock() : nullptr;
    if (present && bytes_of(*present) == bytes) {
        return present;
    }
    T asset;
    ByteReader in(bytes);
    CAIRN_TRY(get(in, loader, asset));
    if (!in.ok()) {
        return fail("is damaged");
    }
    if (!present) {
        return loader.shelf<T>().put(id, std::move(asset));
    }
    asset.revision = present->revision + 1;
    *present = std::move(asset);
    ++loader.revision;
    return present;
}

template <class T>
Status restore_all(AssetLibrary& library, const Value* saved, std::vector<Asset<void>>& held) {
    const Map* entries = saved != nullptr ? saved->get_if<Map>() : nullptr;
    for (const Entry& entry : entries != nullptr ? std::span(*entries) : std::span<const Entry>()) {
        const auto* id = entry.key.get_if<std::string>();
        const auto* pair = entry.value.get_if<List>();
        if (id == nullptr || !id->starts_with("made:") || pair == nullptr || pair->size() != 2 ||
            pair->back().get_if<std::string>() == nullptr) {
            return fail("is damaged");
        }
        Result<Asset<void>> asset = restore_one<T>(library.loader(), *id, pair->back().as<std::string>());
        if (!asset) {
            return in_field(std::move(asset.error()), *id);
        }
        library.release(*id);
        if (pair->front() == Value(true)) {
            library.keep(*id, *asset);
        }
        held.push_back(std::move(*asset));
    }
    return {};
}

} // namespace

Value save_made_assets(const AssetLibrary& library, bool with_contents) {
    Loader& loader = library.loader();
    Map saved{{"count", static_cast<double>(loader.made_count)}};
    if (with_contents) {
        saved.push_back({"images", save_all<Image>(loader)});
        saved.push_back({"materials", save_all<LoadedMaterial>(loader)});
        saved.push_back({"models", save_all<LoadedModel>(loader)});
        saved.push_back({"heightmaps", save_all<Heightmap>(loader)});
    }
    return saved;
}

bool holds_made_assets(const Value& saved) {
    return saved.find("images") != nullptr;
}

Result<std::vector<Asset<void>>> restore_made_assets(AssetLibrary& library, const Value& saved) {
    const double* count = saved.find("count") != nullptr ? saved.find("count")->get_if<double>() : nullptr;
    if (count == nullptr || std::isnan(*count) || *count < 0 || *count > 0x1p53) {
        return fail("is damaged");
    }
    std::vector<Asset<void>> held;
    CAIRN_TRY(restore_all<Image>(library, saved.find("images"), held));
    CAIRN_TRY(restore_all<LoadedMaterial>(library, saved.find("materials"), held));
    CAIRN_TRY(restore_all<LoadedModel>(library, saved.find("models"), held));
    CAIRN_TRY(restore_all<Heightmap>(library, saved.find("heightmaps"), held));
    library.loader().made_count = static_cast<std::uint64_t>(*count);
    return held;
}

} // namespace cairn
