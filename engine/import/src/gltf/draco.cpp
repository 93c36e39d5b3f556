#include "file.hpp"

#include <draco/compression/decode.h>

namespace cairn::gltf {
namespace {

Numbers read_attribute(const draco::Mesh& mesh, const draco::PointAttribute& attribute, const Json& accessor) {
    const std::size_t width = attribute.num_components();
    // Draco normalises by itself what its own data marks so, and encoders differ in whether they mark it.
    const float unit = attribute.normalized() ? 1 : unit_of(accessor);
    Numbers numbers{std::vector<float>(mesh.num_points() * width), width};
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<std::int8_t>(width), &numbers.values[point.value() * width])) {
            accessor.refuse("its Draco data is damaged");
        }
    }
    for (float& value : numbers.values) {
        value *= unit;
    }
    return numbers;
}

} // namespace

Decompressed read_draco(File& file, const Json& primitive, std::span<const std::string> attributes) {
    const Json compression = primitive.extension("KHR_draco_mesh_compression");
    const std::string_view bytes = file.view(compression["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        compression.refuse("its data is damaged: " + decoded.status().error_msg_string());
    }
    const draco::Mesh& mesh = *decoded.value();

    Decompressed result;
    file.spend_numbers(compression, std::size_t{mesh.num_faces()} * 3);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh.face(face)) {
            result.indices.push_back(corner.value());
        }
    }
    for (const std::string& name : attributes) {
        const Json id = compression["attributes"][name];
        if (!id) {
            continue;
        }
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
        if (attribute == nullptr || attribute->num_components() < 1 || attribute->num_components() > 4) {
            id.refuse("the Draco data has no such attribute");
        }
        file.spend_numbers(id, std::size_t{mesh.num_points()} * attribute->num_components());
        result.attributes[name] =
            read_attribute(mesh, *attribute, primitive["attributes"][name].lookup(file.root["accessors"]));
    }
    return result;
}

} // namespace cairn::gltf
