#include "function_tables.hpp"

#include <cairn/api/asset_access.hpp>
#include <cairn/assets/library.hpp>
#include <cairn/schema/field.hpp>

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cstring>

namespace cairn {
namespace {

constexpr FieldOptions side{.unit = "px", .range = Range{1, Image::longest_side}};

struct TextureData {
    int width = 1;
    int height = 1;
    Color color;
    std::vector<Color> pixels;
    std::string bytes;
    bool hdr = false;

    static const Record& schema() {
        static const Record record{
            "TextureData",
            "A texture's pixels, in rows from the top. Give one of `color`, `pixels` and `bytes`.",
            {
                field<&TextureData::width>("width", "Across.", side),
                field<&TextureData::height>("height", "Down.", side),
                field<&TextureData::color>("color", "Of every pixel."),
                field<&TextureData::pixels>("pixels", "Each one's colour. Write a normal or a height as `\"#rrggbb\"`, "
                                                      "which is stored as it stands."),
                field<&TextureData::bytes>("bytes", "Red, green, blue and alpha of each, as stored: the quickest way."),
                field<&TextureData::hdr>("hdr",
                                         "Whether to store linear half floats, which may pass 1, and not sRGB bytes."),
            },
        };
        return record;
    }
};

struct TextureInfo {
    int width = 1;
    int height = 1;
    int faces = 1;
    bool hdr = false;

    static const Record& schema() {
        static const Record record{
            "TextureInfo",
            "What `cairn.texture.info` gives.",
            {
                field<&TextureInfo::width>("width", "Across.", side),
                field<&TextureInfo::height>("height", "Down.", side),
                field<&TextureInfo::faces>("faces", "6 for a cube map.", {.range = Range{1, 6}}),
                field<&TextureInfo::hdr>("hdr", "Whether it holds linear light, which may pass 1."),
            },
        };
        return record;
    }
};

void write_pixel(Image& image, std::size_t index, const Color& color) {
    const glm::dvec4 linear(color.r, color.g, color.b, color.a);
    if (image.format == PixelFormat::rgba16f) {
        const std::uint64_t halves = glm::packHalf4x16(glm::min(linear, 65504.0));
        std::memcpy(&image.pixels[index * sizeof halves], &halves, sizeof halves);
        return;
    }
    for (int channel = 0; channel < 4; ++channel) {
        const double stored = channel < 3 ? linear_to_srgb(linear[channel]) : linear[channel];
        image.pixels[index * 4 + channel] = static_cast<std::uint8_t>(std::lround(std::clamp(stored, 0.0, 1.0) * 255));
    }
}

Color read_pixel(const Image& image, std::size_t index) {
    if (image.format == PixelFormat::rgba16f) {
        std::uint64_t halves = 0;
        std::memcpy(&halves, &image.pixels[index * sizeof halves], sizeof halves);
        const glm::vec4 linear = glm::unpackHalf4x16(halves);
        return {linear.r, linear.g, linear.b, linear.a};
    }
    const auto stored = [&](std::size_t channel) { return image.pixels[index * 4 + channel] / 255.0; };
    return {srgb_to_linear(stored(0)), srgb_to_linear(stored(1)), srgb_to_linear(stored(2)), stored(3)};
}

Result<std::size_t> pixel_index(const Image& image, int x, int y) {
    if (is_compressed(image.format) || image.faces != 1) {
        return fail("the pixels of a compressed image or a cube map are out of reach: use a PNG");
    }
    if (x < 0 || y < 0 || x >= image.width || y >= image.height) {
        return fail("the pixel ({}, {}) is outside (0, 0) to ({}, {})", x, y, image.width - 1, image.height - 1);
    }
    return static_cast<std::size_t>(y) * image.width + x;
}

Result<Image> to_image(const TextureData& data) {
    const std::size_t count = static_cast<std::size_t>(data.width) * data.height;
    if (data.hdr && count * 8 > std::size_t{1} << 30U) {
        return fail("{} by {} half floats are more than the 1 GiB that a texture may take", data.width, data.height);
    }
    if (!data.pixels.empty() && data.pixels.size() != count) {
        return fail("pixels: {} by {} needs {} colours, got {}", data.width, data.height, count, data.pixels.size());
    }
    if (!data.bytes.empty() && (data.hdr || !data.pixels.empty())) {
        return fail("bytes: they go with neither 'pixels' nor 'hdr'");
    }
    if (!data.bytes.empty() && data.bytes.size() != count * 4) {
        return fail("bytes: {} by {} needs {}, got {}", data.width, data.height, count * 4, data.bytes.size());
    }
    Image image{data.width,
                data.height,
                {data.bytes.begin(), data.bytes.end()},
                data.hdr ? PixelFormat::rgba16f : PixelFormat::rgba8};
    if (!data.bytes.empty()) {
        return image;
    }
    image.pixels.resize(image.expected_bytes());
    for (std::size_t index = 0; index < data.pixels.size(); ++index) {
        write_pixel(image, index, data.pixels[index]);
    }
    if (data.pixels.empty()) {
        write_pixel(image, 0, data.color);
        const std::size_t step = byte_size(image.format, 1, 1);
        for (std::size_t at = step; at < image.pixels.size(); ++at) {
            image.pixels[at] = image.pixels[at - step];
        }
    }
    return image;
}

Result<std::string> new_texture(const Self& self, const TextureData& data) {
    return to_image(data).transform(
        [&](Image&& image) { return self.world.assets.add(std::move(image), running_side(self.world)); });
}

Result<std::string> copy_texture(const Self& self, const AssetId& id) {
    AssetLibrary& assets = self.world.assets;
    return read_asset<Image>(self.world, id.text).transform([&](const Asset<Image>& shared) {
        return assets.add(*shared, running_side(self.world));
    });
}

Status set_texture(const Self& self, const AssetId& id, const TextureData& data) {
    CAIRN_TRY(check_asset_edit(self.world, id.text));
    return self.world.assets.edit(id.text, [&](Image& image) {
        return to_image(data).transform([&](Image&& fresh) { image = std::move(fresh); });
    });
}

/// Retained, so that a loop over the pixels of one that nothing draws does not load it for each.
Result<Asset<Image>> retained_image(const World& world, const AssetId& id) {
    Result<Asset<Image>> image = read_asset<Image>(world, id.text);
    if (image && !is_made_asset(id.text) && !world.assets.is_saved(Image::asset_type(), id.text)) {
        world.assets.retain(id.text, *image, running_side(world));
    }
    return image;
}

Result<TextureInfo> info(const Self& self, const AssetId& id) {
    return read_asset<Image>(self.world, id.text).transform([](const auto& image) {
        return TextureInfo{image->width, image->height, image->faces, is_hdr(image->format)};
    });
}

Result<Color> get_pixel(const Self& self, const AssetId& id, int x, int y) {
    const Result<Asset<Image>> image = retained_image(self.world, id);
    CAIRN_TRY(image);
    return pixel_index(**image, x, y).transform([&](std::size_t index) { return read_pixel(**image, index); });
}

Status set_pixel(const Self& self, const AssetId& id, int x, int y, const Color& color) {
    CAIRN_TRY(check_asset_edit(self.world, id.text));
    return self.world.assets.edit(id.text, [&](Image& image) {
        return pixel_index(image, x, y).transform([&](std::size_t index) {
            // The file's own mipmaps would still show the old pixel.
            image.levels = 1;
            image.pixels.resize(image.expected_bytes());
            write_pixel(image, index, color);
        });
    });
}

} // namespace

std::vector<Function> texture_functions() {
    using enum Effect;
    return {
        allow_local(function<new_texture>("texture.new", {"data"}, writes, "Makes an image, and gives its ID.")),
        allow_local(function<copy_texture>("texture.copy", {"id"}, writes, "The ID of a copy of any image, to edit.")),
        allow_local(
            function<set_texture>("texture.set", {"id", "data"}, writes, "Replaces an image for all its users.")),
        function<info>("texture.info", {"id"}, reads, "An image's size and kind."),
        function<get_pixel>(
            "texture.get_pixel", {"id", "x", "y"}, reads,
            "A pixel's linear colour, with (0, 0) at the top left. The image is then retained, even with no user."),
        allow_local(function<set_pixel>("texture.set_pixel", {"id", "x", "y", "color"}, writes,
                                        "Changes one for all its users.")),
    };
}

} // namespace cairn
