#pragma once

#include <cairn/assets/asset_type.hpp>

namespace cairn {

/// A font as it is stored, which the ui module opens.
struct FontFile {
    /// For errors.
    std::string file;
    std::string bytes;
    std::uint32_t revision = 0;

    static Result<FontFile> parse(SourceFile source) {
        return FontFile{std::move(source.name), std::move(source.contents)};
    }

    static const AssetType& asset_type() {
        static const AssetTypeOf<FontFile> type(
            {.name = "font", .extensions = {".ttf", ".otf"}},
            {.parse = parse, .size = [](const FontFile& font) { return font.bytes.size(); }});
        return type;
    }
};

} // namespace cairn
