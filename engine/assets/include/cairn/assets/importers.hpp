#pragma once

#include <cairn/assets/models/model_data.hpp>
#include <cairn/assets/types/image.hpp>

#include <filesystem>

namespace cairn {

struct Heightmap;
struct HeightmapSettings;

enum class UpAxis { y, z };
enum class FrontAxis { minus_z, plus_z, minus_x, plus_x };

constexpr auto names_of(UpAxis /*tag*/) {
    return std::array{"+y", "+z"};
}

constexpr auto names_of(FrontAxis /*tag*/) {
    return std::array{"-z", "+z", "-x", "+x"};
}

struct ClipSettings {
    std::string from;
    double start = 0;
    std::optional<double> end;
    std::vector<ClipEvent> events;

    static const Record& schema();
};

/// The `import` of a model in assets.json. All of it applies after the file's own units and axes have been converted.
struct ModelSettings {
    double scale = 1;
    UpAxis up = UpAxis::y;
    FrontAxis front = FrontAxis::minus_z;
    bool lods = true;
    std::map<std::string, AssetId> materials;
    std::vector<std::string> hide;
    std::map<std::string, ClipSettings> clips;

    static const Record& schema();
};

/// Reads a file that another one refers to, by the path that it gives. An error says what was wrong with that path.
using ReadReference = std::function<Result<std::string>(const std::string& reference)>;

struct ModelSource {
    /// In lower case, with its dot.
    std::string extension;
    std::string_view bytes;
    /// The only way to other files, such as a `.bin` or a `.mtl`. Images are left to the library.
    ReadReference read;
};

/// From source formats to assets. The tool passes the import module's, which a shipped game will not link.
///
/// They take untrusted bytes and may run on several threads at once. Their errors give the cause and the place within
/// the file; the caller names the file.
struct Importers {
    Result<Image> (*image)(std::string_view bytes) = nullptr;
    Result<ModelData> (*model)(const ModelSource& source, const ModelSettings& settings) = nullptr;
    /// It reads the file itself, which may be too large to hold beside the result.
    Result<Heightmap> (*heightmap)(const std::filesystem::path& file, const HeightmapSettings& settings) = nullptr;
    /// Reads the orientation of an image's file, which `image` gives as it is stored.
    Orientation (*orientation)(std::string_view bytes) = nullptr;
};

} // namespace cairn
