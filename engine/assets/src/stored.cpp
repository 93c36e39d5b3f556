#include <cairn/assets/stored.hpp>

#include <cairn/schema/json.hpp>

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

template <class T>
Result<T> read(std::string_view bytes) {
    Reader reader(bytes);
    T asset;
    reader(asset);
    if (!reader.took_all()) {
        return fail("the imported data is damaged");
    }
    return asset;
}

} // namespace

std::string to_bytes(const ModelData& model) {
    return write(model);
}

Result<ModelData> model_from_bytes(std::string_view bytes) {
    return read<ModelData>(bytes);
}

std::string to_bytes(const Image& image) {
    return write(image);
}

Result<Image> image_from_bytes(std::string_view bytes) {
    return read<Image>(bytes);
}

} // namespace cairn
