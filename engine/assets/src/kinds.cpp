#include <cairn/assets/kinds.hpp>

#include <cairn/core/text.hpp>

#include <vector>

namespace cairn {

std::span<const std::string_view> extensions_of(AssetKind kind) {
    static const std::array<std::vector<std::string_view>, asset_kinds.size()> extensions{{
        {".png", ".jpg", ".jpeg", ".webp", ".tga", ".dds", ".hdr"},
        {".material.json"},
        {".glb", ".gltf", ".fbx", ".dae", ".obj", ".3ds"},
        {".scene.json"},
        {".shader.glsl"},
        {".tif", ".tiff", ".hgt", ".r16", ".r32", ".raw"},
        {".map"},
        {".wav", ".ogg", ".flac", ".mp3"},
        {".ttf", ".otf"},
    }};
    return extensions[static_cast<std::size_t>(kind)];
}

std::optional<FileType> type_of_file(std::string_view path) {
    const std::string lowered = lower_case(path);
    for (const AssetKind kind : asset_kinds) {
        for (const std::string_view extension : extensions_of(kind)) {
            if (lowered.ends_with(extension)) {
                return FileType{kind, extension};
            }
        }
    }
    return std::nullopt;
}

} // namespace cairn
