#pragma once

#include <cairn/assets/asset_type.hpp>

namespace cairn {

/// The text of a NavGrid's map.
struct MapFile {
    /// For errors.
    std::string file;
    std::string text;
    std::uint32_t revision = 0;

    static Result<MapFile> parse(SourceFile source) {
        return MapFile{std::move(source.name), std::move(source.contents)};
    }

    static const AssetType& asset_type() {
        static const AssetTypeOf<MapFile> type(
            {.name = "map", .extensions = {".map"}, .is_text = true},
            {.parse = parse, .size = [](const MapFile& map) { return map.text.size(); }});
        return type;
    }
};

} // namespace cairn
