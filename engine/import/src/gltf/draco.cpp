#include "file.hpp"

#include <draco/compression/decode.h>

namespace cairn::gltf {
namespace {

AccessorData read_attribute(const draco::Mesh& mesh, const draco::PointAttribute& attribute, const Json& accessor) {
    const std::size_t width = attribute.num_components();
    // Draco itself normalises the attributes that its data marks as normalised, and encoders differ in whether they
    // mark them.
    const float unit = attribute.normalized() ? 1 : normalization_scale(accessor);
    AccessorData numbers{std::vector<float>(mesh.num_points() * width), width};
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<std::int8_t>(width), &numbers.values[point.value() * width])) {
            accessor.throw_error("its Draco data is damaged");
        }
    }
    for (float& value : numbers.values) {
        value *= unit;
    }
    return numbers;
}

} // namespace

DracoPrimitive read_draco(File& file, const Json& primitive, std::span<const std::string> attributes) {
    const Json compression = primitive.extension("KHR_draco_mesh_compression");
    const std::string_view bytes = file.view(compression["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        compression.throw_error("its data is damaged: " + decoded.status().error_msg_string());
    }
    const draco::Mesh& mesh = *decoded.value();

    DracoPrimitive result;
    file.count_numbers(compression, std::size_t{mesh.num_faces()} * 3);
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
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.integer()));
        if (attribute == nullptr || attribute->num_components() < 1 || attribute->num_components() > 4) {
            id.throw_error("the Draco data has no such attribute");
        }
        file.count_numbers(id, std::size_t{mesh.num_points()} * attribute->num_components());
        result.attributes[name] =
            read_attribute(mesh, *attribute, primitive["attributes"][name].lookup(file.root["accessors"]));
    }
    return result;
}

} // namespace cairn::gltf
