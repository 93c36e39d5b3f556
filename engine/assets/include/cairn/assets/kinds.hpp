#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace cairn {

/// Each kind has its own names, so `crate.glb` and `crate.png` are both `game:crate`: the field that is set decides.
/// A PNG is an image, which may also be asked for as a heightmap.
enum class AssetKind { image, material, model, scene, shader, heightmap, map, sound, font };

inline constexpr std::array asset_kinds{AssetKind::image, AssetKind::material, AssetKind::model,
                                        AssetKind::scene, AssetKind::shader,   AssetKind::heightmap,
                                        AssetKind::map,   AssetKind::sound,    AssetKind::font};

constexpr auto names_of(AssetKind /*tag*/) {
    return std::array{"image", "material", "model", "scene", "shader", "heightmap", "map", "sound", "font"};
}

constexpr std::string_view name_of(AssetKind kind) {
    return names_of(kind)[static_cast<std::size_t>(kind)];
}

/// In lower case. Of two new files that differ by nothing else, the one with the earlier extension gets the name.
std::span<const std::string_view> extensions_of(AssetKind kind);

struct FileType {
    AssetKind kind;
    /// One of `extensions_of(kind)`.
    std::string_view extension;
};

/// By its extension, in either case. Nothing for a file that is no asset.
std::optional<FileType> type_of_file(std::string_view path);

} // namespace cairn
