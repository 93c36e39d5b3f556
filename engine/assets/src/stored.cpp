#include <cairn/assets/stored.hpp>

#include <cairn/assets/heightmap.hpp>
#include <cairn/assets/model_check.hpp>
#include <cairn/schema/json.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

namespace cairn {
namespace {

/// `Candidate` is `T` or `const T`, so that one list of members serves for writing and for reading.
template <class Candidate, class T>
concept Is = std::same_as<std::remove_const_t<Candidate>, T>;

void members(auto& visit, Is<Image> auto& image) {
    visit(image.width, image.height, image.format, image.levels, image.faces, image.pixels);
}

void members(auto& visit, Is<Heightmap> auto& map) {
    visit(map.width, map.height, map.cell_size, map.min_height, map.max_height, map.above_sea, map.scale_guessed,
          map.voids, map.samples, map.tiles);
}

void members(auto& visit, Is<MorphTarget> auto& morph) {
    visit(morph.positions, morph.normals);
}

void members(auto& visit, Is<Lod> auto& lod) {
    visit(lod.indices, lod.error);
}

void members(auto& visit, Is<Mesh> auto& mesh) {
    visit(mesh.vertices, mesh.indices, mesh.min, mesh.max, mesh.topology, mesh.tangents, mesh.second_uvs, mesh.colors,
          mesh.influences, mesh.morphs, mesh.lods);
}

void members(auto& visit, Is<ModelData::Primitive> auto& primitive) {
    visit(primitive.mesh, primitive.material);
}

void members(auto& visit, Is<ModelData::Group> auto& group) {
    visit(group.name, group.primitives, group.morph_names, group.morph_weights);
}

void members(auto& visit, Is<ModelData::Picture> auto& picture) {
    visit(picture.name, picture.bytes, picture.reference);
}

void members(auto& visit, Is<ModelData::NamedMaterial> auto& named) {
    visit(named.name, named.material);
}

void members(auto& visit, Is<ModelData::Node> auto& node) {
    visit(node.name, node.parent, node.pose, node.group, node.skin, node.camera, node.light, node.morph_weights,
          node.instances);
}

void members(auto& visit, Is<ModelData::Skin> auto& skin) {
    visit(skin.joints, skin.inverse_binds);
}

void members(auto& visit, Is<ModelData::Channel> auto& channel) {
    visit(channel.node, channel.target, channel.interpolation, channel.times, channel.values);
}

void members(auto& visit, Is<ClipEvent> auto& event) {
    visit(event.time, event.name);
}

void members(auto& visit, Is<ModelData::Clip> auto& clip) {
    visit(clip.name, clip.duration, clip.channels, clip.events);
}

void members(auto& visit, Is<ModelData::Fitting> auto& fitting) {
    visit(fitting.fields, fitting.aim);
}

void members(auto& visit, Is<ModelData> auto& model) {
    visit(model.nodes, model.groups, model.materials, model.pictures, model.skins, model.clips, model.cameras,
          model.lights, model.loose_references, model.warnings);
}

template <class T>
constexpr bool is_plain = std::is_trivially_copyable_v<T>;

class Writer {
public:
    void operator()(const auto&... values) { (put(values), ...); }

    std::string bytes;

private:
    template <class T>
    void put(const T& value) {
        if constexpr (is_plain<T>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (!std::ranges::range<T>) {
            members(*this, value);
        } else {
            put(std::uint64_t{value.size()});
            if constexpr (is_plain<typename T::value_type>) {
                bytes.append(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
            } else {
                for (const auto& item : value) {
                    put(item);
                }
            }
        }
    }

    void put(const Map& fields) { put(to_json(fields)); }
    void put(const Material& material) { put(encode_changes(material)); }
};

class Reader {
public:
    explicit Reader(std::string_view bytes) : rest_(bytes) {}

    void operator()(auto&... values) { (get(values), ...); }

    bool took_all() const { return sound_ && rest_.empty(); }

private:
    void copy(void* to, std::size_t size) {
        sound_ &= size <= rest_.size();
        if (sound_ && size > 0) {
            std::memcpy(to, rest_.data(), size);
            rest_.remove_prefix(size);
        }
    }

    template <class T>
    void get(T& value) {
        if constexpr (is_plain<T>) {
            copy(&value, sizeof value);
        } else if constexpr (!std::ranges::range<T>) {
            members(*this, value);
        } else {
            std::uint64_t count = 0;
            get(count);
            if constexpr (using Item = T::value_type; is_plain<Item>) {
                sound_ &= count <= rest_.size() / sizeof(Item);
                // In one pass: `resize` would write every item once more. The bytes may not be aligned.
                const auto item = [bytes = rest_.data()](std::size_t index) {
                    Item read;
                    std::memcpy(&read, bytes + index * sizeof read, sizeof read);
                    return read;
                };
                if constexpr (sizeof(Item) == 1) {
                    value.assign_range(std::span(reinterpret_cast<const Item*>(rest_.data()), sound_ ? count : 0));
                } else {
                    value.assign_range(std::views::iota(0UZ, sound_ ? count : 0) | std::views::transform(item));
                }
                rest_.remove_prefix(std::span(value).size_bytes());
            } else {
                while (sound_ && value.size() < count) {
                    get(value.emplace_back());
                }
            }
        }
    }

    void get(bool& flag) {
        std::uint8_t byte = 0;
        get(byte);
        flag = byte != 0;
    }

    void get(Map& fields) {
        std::string text;
        get(text);
        Result<Value> parsed = parse_json(text, "");
        sound_ &= parsed && parsed->as_table() != nullptr;
        fields = sound_ ? std::move(*parsed->as_table()) : Map();
    }

    void get(Material& material) {
        Map fields;
        get(fields);
        Result<Material> decoded = decode<Material>(std::move(fields));
        sound_ &= decoded.has_value();
        material = std::move(decoded).value_or(Material());
    }

    std::string_view rest_;
    bool sound_ = true;
};

template <class T>
std::string write(const T& asset) {
    Writer writer;
    writer(asset);
    return std::move(writer.bytes);
}

bool is_sound(const Image& image) {
    const auto fits = [](int side) { return side >= 1 && side <= Image::longest_side; };
    const int most_levels = std::bit_width(static_cast<unsigned>(std::max(image.width, image.height)));
    return fits(image.width) && fits(image.height) && image.format <= PixelFormat::bc7 && image.levels >= 1 &&
           image.levels <= most_levels && (image.faces == 1 || (image.faces == 6 && image.width == image.height)) &&
           image.pixels.size() == image.expected_bytes();
}

bool is_sound(const Heightmap& map) {
    const auto is_height = [](double height) { return std::abs(height) <= 2 * Heightmap::greatest_height; };
    const auto is_cell = [](double size) { return size > 0 && size <= 1e9; };
    return check_heightmap_size(map.width, map.height) && map.samples.size() == map.sample_index(0, map.height) &&
           std::ssize(map.tiles) ==
               std::int64_t{Heightmap::tiles_along(map.width)} * Heightmap::tiles_along(map.height) &&
           is_cell(map.cell_size.x) && is_cell(map.cell_size.y) && is_height(map.min_height) &&
           is_height(map.max_height) && std::ranges::all_of(map.tiles, [&](Heightmap::Tile tile) {
               return is_height(tile.base) && is_height(tile.step);
           });
}

bool is_sound(const ModelData& model) {
    std::vector<std::size_t> depths;
    for (const ModelData::Node& node : model.nodes) {
        if (node.parent >= std::ssize(depths)) {
            return false;
        }
        depths.push_back(node.parent < 0 ? 1 : depths[node.parent] + 1);
    }
    return std::ranges::all_of(depths, [](std::size_t depth) { return depth <= 2 * limits::depth; }) &&
           check_items(model);
}

template <class T>
Result<T> read(std::string_view bytes, bool checked = true) {
    Reader reader(bytes);
    T asset;
    reader(asset);
    if (!reader.took_all() || (checked && !is_sound(asset))) {
        return fail("the imported data is damaged");
    }
    return asset;
}

} // namespace

std::string to_bytes(const ModelData& model) {
    return write(model);
}

Result<ModelData> model_from_bytes(std::string_view bytes) {
    return read<ModelData>(bytes, /*checked=*/false);
}

Result<ModelData> sound_model_from_bytes(std::string_view bytes) {
    return read<ModelData>(bytes);
}

std::string to_bytes(const Image& image) {
    return write(image);
}

Result<Image> image_from_bytes(std::string_view bytes) {
    return read<Image>(bytes);
}

std::string to_bytes(const Heightmap& map) {
    return write(map);
}

Result<Heightmap> heightmap_from_bytes(std::string_view bytes) {
    return read<Heightmap>(bytes);
}

} // namespace cairn
