#include "image_readers.hpp"

#include <webp/decode.h>

namespace cairn {

Result<Image> read_webp(std::string_view bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) {
        return fail("is a WebP whose header is damaged");
    }
    if (features.has_animation != 0) {
        return fail("is an animated WebP: save one frame of it");
    }
    Result<Image> image = allocate_image(features.width, features.height);
    CAIRN_TRY(image);
    std::vector<std::uint8_t>& pixels = image->pixels;
    if (WebPDecodeRGBAInto(data, bytes.size(), pixels.data(), pixels.size(), features.width * 4) == nullptr) {
        return fail("is a WebP that is damaged or cut short");
    }
    return image;
}

} // namespace cairn
