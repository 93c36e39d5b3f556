#pragma once

#include "json.hpp"

#include <cairn/assets/importers.hpp>

namespace cairn::gltf {

/// An accessor's values as floats, item after item.
struct AccessorData {
    std::vector<float> values;
    std::size_t width = 1;

    std::size_t count() const { return values.size() / width; }

    /// `vector` gives the components that the accessor lacks.
    template <class Vector>
    Vector item(std::size_t index, Vector vector = Vector(0)) const {
        for (int part = 0; part < std::min(Vector::length(), static_cast<int>(width)); ++part) {
            vector[part] = values[index * width + part];
        }
        return vector;
    }
};

/// A glTF's JSON, and the buffers that it refers to. Each `index` is the JSON value that holds an index, so that an
/// error can name it.
class File {
public:
    File(const Value& document, std::string_view binary_chunk, const ReadReference& read)
        : root(document), binary_chunk_(binary_chunk), read_(read) {}

    std::string_view view(const Json& index);

    /// Reads a file beside the model.
    Result<std::string> read(const std::string& reference) const { return read_(reference); }

    /// Reads an accessor of one of these types, such as `VEC3`, with any component type.
    AccessorData numbers(const Json& index, std::initializer_list<std::string_view> types);
    std::vector<std::uint32_t> indices(const Json& index);

    /// Counts what is about to be allocated against the limits.
    void count_numbers(const Json& json, std::size_t count);
    void count_vertices(const Json& json, std::size_t count);

    Json root;

private:
    std::string_view buffer(const Json& index);
    std::string_view slice(const Json& view);
    std::string decompress(const Json& compression);

    template <class T>
    std::vector<T> read_accessor(const Json& accessor, std::size_t width);

    std::string_view binary_chunk_;
    const ReadReference& read_;
    std::map<std::size_t, std::string> buffers_;
    std::map<std::size_t, std::string> decompressed_views_;
    std::size_t numbers_ = 0;
    std::size_t vertices_ = 0;
};

/// The factor for an accessor's components: 1 unless the accessor is normalised.
float normalization_scale(const Json& accessor);

/// The bytes of a `data:` URI; nothing for any other.
std::optional<std::string> embedded_bytes(const Json& uri);
/// The URI with its percent escapes decoded.
std::string decode_uri(const Json& uri);

void read_images(File& file, ModelData& model);
/// Call this after `read_images`.
void read_materials(File& file, ModelData& model);
ModelData::Group read_group(File& file, const Json& mesh);

/// A primitive with KHR_draco_mesh_compression.
struct DracoPrimitive {
    std::map<std::string, AccessorData> attributes;
    std::vector<std::uint32_t> indices;
};

DracoPrimitive read_draco(File& file, const Json& primitive, std::span<const std::string> attributes);

} // namespace cairn::gltf
