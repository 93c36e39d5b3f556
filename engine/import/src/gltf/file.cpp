// Buffers, buffer views and accessors: section 3.6 of the glTF 2.0 specification, and EXT_meshopt_compression.
#include "file.hpp"

#include <cairn/assets/models/model_check.hpp>

#include <meshoptimizer.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace cairn::gltf {
namespace {

/// Calls `visit` with a value of the C++ type of a `componentType`.
auto with_component(const Json& type, const auto& visit) {
    switch (type.integer()) {
    case 5120:
        return visit(std::int8_t());
    case 5121:
        return visit(std::uint8_t());
    case 5122:
        return visit(std::int16_t());
    case 5123:
        return visit(std::uint16_t());
    case 5125:
        return visit(std::uint32_t());
    case 5126:
        return visit(float());
    default:
        type.throw_error(fmt("{} is not a component type", type.integer()));
    }
}

/// The byte layout of an accessor's items, or of one of a sparse accessor's two lists.
struct AccessorLayout {
    AccessorLayout(File& file, const Json& json, const Json& component_type, std::size_t item_count,
                   std::size_t item_width)
        : type(component_type), count(item_count), width(item_width) {
        const std::size_t size = width * with_component(type, [](auto component) { return sizeof component; });
        const Json view = json["bufferView"].lookup(file.root["bufferViews"]);
        stride = view["byteStride"].integer(0) == 0 ? size : view["byteStride"].integer();
        if (stride < size || stride > 252) {
            view["byteStride"].throw_error(fmt("expected {} to 252, got {}", size, stride));
        }
        bytes = file.view(json["bufferView"]);
        const std::size_t start = json["byteOffset"].integer(0);
        const std::size_t end = count == 0 ? start : start + (count - 1) * stride + size;
        if (end > bytes.size()) {
            json.throw_error(fmt("its {} items end at byte {}, and its buffer view has {}", count, end, bytes.size()));
        }
        bytes.remove_prefix(start);
    }

    template <class T>
    std::vector<T> read() const {
        std::vector<T> values(count * width);
        with_component(type, [&](auto component) {
            for (std::size_t item = 0; item < count; ++item) {
                for (std::size_t part = 0; part < width; ++part) {
                    std::memcpy(&component, bytes.data() + item * stride + part * sizeof component, sizeof component);
                    values[item * width + part] = static_cast<T>(static_cast<double>(component));
                }
            }
        });
        return values;
    }

    Json type;
    std::size_t count;
    std::size_t width;
    std::size_t stride = 0;
    std::string_view bytes;
};

void require_unsigned(const Json& type) {
    if (!std::ranges::contains(std::array{5121U, 5123U, 5125U}, type.integer())) {
        type.throw_error("indices must be unsigned whole numbers");
    }
}

int base64_digit(char letter) {
    static constexpr auto digits = [] {
        constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<int, 256> table{};
        table.fill(-1);
        for (int digit = 0; digit < 64; ++digit) {
            table[static_cast<unsigned char>(alphabet[digit])] = digit;
        }
        return table;
    }();
    return digits[static_cast<unsigned char>(letter)];
}

void apply_filter(const Json& filter, std::string& bytes, std::size_t count, std::size_t stride) {
    const bool four_parts = stride == 4 || stride == 8;
    const std::array fits{true, four_parts, stride == 8, true, four_parts};
    const std::array<void (*)(void*, std::size_t, std::size_t), 5> decoders{
        nullptr, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp, meshopt_decodeFilterColor};
    const std::size_t choice = filter.choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}, "NONE");
    if (!fits[choice]) {
        filter.throw_error(fmt("it does not work with a stride of {}", stride));
    }
    if (decoders[choice] != nullptr) {
        decoders[choice](bytes.data(), count, stride);
    }
}

} // namespace

std::optional<std::string> embedded_bytes(const Json& uri) {
    const std::string text = uri.text();
    if (!text.starts_with("data:")) {
        return std::nullopt;
    }
    const std::size_t comma = text.find(',');
    if (comma == std::string::npos || !text.substr(0, comma).ends_with(";base64")) {
        uri.throw_error("a data URI must be in base64");
    }
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3);
    unsigned pending = 0;
    unsigned bits = 0;
    for (std::size_t at = comma + 1; at < text.size() && text[at] != '='; ++at) {
        const int digit = base64_digit(text[at]);
        if (digit < 0) {
            uri.throw_error(fmt("character {} is not base64", at + 1));
        }
        pending = pending << 6U | static_cast<unsigned>(digit);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes += static_cast<char>(pending >> bits);
        }
    }
    return bytes;
}

std::string decode_uri(const Json& uri) {
    const std::string text = uri.text();
    std::string path;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char code = 0;
        const char* digits = &text[at + 1];
        const bool escaped =
            text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        path += escaped ? static_cast<char>(code) : text[at];
        at += escaped ? 2 : 0;
    }
    return path;
}

float normalization_scale(const Json& accessor) {
    return with_component(accessor["componentType"], [&]<class Component>(Component) {
        const bool normalized = std::integral<Component> && accessor["normalized"].flag();
        return normalized ? 1.0F / static_cast<float>(std::numeric_limits<Component>::max()) : 1.0F;
    });
}

void File::count_numbers(const Json& json, std::size_t count) {
    numbers_ += count;
    if (numbers_ > limits::numbers) {
        json.throw_error(fmt("with this the file holds {} numbers, and the limit is {}", numbers_, limits::numbers));
    }
}

void File::count_vertices(const Json& json, std::size_t count) {
    vertices_ += count;
    if (vertices_ > limits::vertices) {
        json.throw_error(fmt("with this the file holds {} vertices, and the limit is {}", vertices_, limits::vertices));
    }
}

std::string_view File::buffer(const Json& index) {
    const Json buffer = index.lookup(root["buffers"]);
    const Json uri = buffer["uri"];
    if (!uri && (index.integer() != 0 || binary_chunk_.empty())) {
        buffer.throw_error("it has no uri, and is not a GLB's binary chunk");
    }
    if (uri && !buffers_.contains(index.integer())) {
        std::optional<std::string> embedded = embedded_bytes(uri);
        Result<std::string> bytes = embedded ? std::move(*embedded) : read_(decode_uri(uri));
        if (!bytes) {
            uri.throw_error(bytes.error().message);
        }
        buffers_[index.integer()] = std::move(*bytes);
    }
    const std::string_view bytes = uri ? buffers_[index.integer()] : binary_chunk_;
    const std::size_t length = buffer["byteLength"].integer();
    if (bytes.size() < length) {
        const std::string name = !uri || uri.text().starts_with("data:") ? "it" : decode_uri(uri);
        buffer.throw_error(fmt("{} is cut short: it should have {} bytes, and has {}", name, length, bytes.size()));
    }
    return bytes.substr(0, length);
}

std::string_view File::slice(const Json& view) {
    const std::string_view bytes = buffer(view["buffer"]);
    const std::size_t start = view["byteOffset"].integer(0);
    const std::size_t length = view["byteLength"].integer();
    if (start + length > bytes.size()) {
        view.throw_error(fmt("it ends at byte {}, and its buffer has {}", start + length, bytes.size()));
    }
    return bytes.substr(start, length);
}

std::string File::decompress(const Json& compression) {
    enum Mode : std::uint8_t { attributes, triangles, sequence };
    const std::size_t mode = compression["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"});
    const std::size_t count = compression["count"].integer();
    const std::size_t stride = compression["byteStride"].integer();
    const bool fits = mode == attributes ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
    if (!fits || (mode == triangles && count % 3 != 0)) {
        compression.throw_error(fmt("its mode does not work with {} items and a stride of {}", count, stride));
    }
    count_numbers(compression["count"], count * stride / sizeof(float));
    const std::string_view packed = slice(compression);
    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                          meshopt_decodeIndexSequence};
    std::string bytes(count * stride, '\0');
    if (decoders[mode](bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
                       packed.size()) != 0) {
        compression.throw_error("its compressed data is damaged");
    }
    if (mode == attributes) {
        apply_filter(compression["filter"], bytes, count, stride);
    }
    return bytes;
}

std::string_view File::view(const Json& index) {
    const Json view = index.lookup(root["bufferViews"]);
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        if (const Json compression = view.extension(name)) {
            if (!decompressed_views_.contains(index.integer())) {
                decompressed_views_[index.integer()] = decompress(compression);
            }
            return decompressed_views_[index.integer()];
        }
    }
    return slice(view);
}

template <class T>
std::vector<T> File::read_accessor(const Json& accessor, std::size_t width) {
    const Json type = accessor["componentType"];
    const std::size_t count = accessor["count"].integer();
    std::optional<AccessorLayout> items;
    if (accessor["bufferView"]) {
        items.emplace(*this, accessor, type, count, width);
    } else if (count > limits::vertices) {
        accessor["count"].throw_error(
            fmt("it is {}, and the limit for one with no data is {}", count, limits::vertices));
    }
    count_numbers(accessor["count"], count * width);
    std::vector<T> values = items ? items->read<T>() : std::vector<T>(count * width);

    const Json sparse = accessor["sparse"];
    if (!sparse) {
        return values;
    }
    const std::size_t changes = sparse["count"].integer();
    count_numbers(sparse["count"], changes * width);
    const Json index_type = sparse["indices"]["componentType"];
    require_unsigned(index_type);
    const auto places = AccessorLayout(*this, sparse["indices"], index_type, changes, 1).read<std::uint32_t>();
    const auto changed = AccessorLayout(*this, sparse["values"], type, changes, width).read<T>();
    for (std::size_t change = 0; change < changes; ++change) {
        if (places[change] >= count) {
            sparse["indices"].throw_error(
                fmt("the index {} is out of range: there are {} items", places[change], count));
        }
        std::copy_n(&changed[change * width], width, &values[places[change] * width]);
    }
    return values;
}

AccessorData File::numbers(const Json& index, std::initializer_list<std::string_view> types) {
    const Json accessor = index.lookup(root["accessors"]);
    const std::string_view type = types.begin()[accessor["type"].choice(types)];
    const std::size_t side = type == "SCALAR" ? 1 : type.back() - '0';
    const std::size_t width = type.starts_with("MAT") ? side * side : side;
    AccessorData numbers{read_accessor<float>(accessor, width), width};
    if (const float unit = normalization_scale(accessor); unit != 1) {
        for (float& value : numbers.values) {
            value = std::max(value * unit, -1.0F);
        }
    }
    return numbers;
}

std::vector<std::uint32_t> File::indices(const Json& index) {
    const Json accessor = index.lookup(root["accessors"]);
    accessor["type"].choice({"SCALAR"});
    require_unsigned(accessor["componentType"]);
    return read_accessor<std::uint32_t>(accessor, 1);
}

} // namespace cairn::gltf
