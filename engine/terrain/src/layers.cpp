#include <cairn/terrain/terrain.hpp>

#include <ranges>

namespace cairn {
namespace {

/// Plants, rock and snow. A map of real elevations gets them at about their heights on Earth, and any other map at
/// fractions of its own range.
std::vector<TerrainLayer> default_layers(const Terrain& terrain, const Heightmap& map, double scale) {
    constexpr double far = 1e9;
    // In metres. It keeps snow off a plain.
    constexpr double least_span = 40;
    const double low = terrain.sea_level.value_or(map.above_sea ? 0 : map.min_height * scale);
    const double span = std::max(map.above_sea ? 4800 * scale : (map.max_height * scale - low) * 0.88, least_span);
    const auto band = [&](Color color, double from, double to, double blend, double variation) {
        return TerrainLayer{.color = color,
                            .variation = variation,
                            .heights = Vec2(low + from * span, low + to * span),
                            .height_blend = blend * span};
    };
    const TerrainLayer meadow{.color = {0.15, 0.185, 0.075}, .variation = 0.45};
    const TerrainLayer forest = band({0.052, 0.095, 0.047}, 0.06, 0.33, 0.07, 0.5);
    const TerrainLayer heath = band({0.2, 0.175, 0.11}, 0.4, far, 0.12, 0.45);
    const TerrainLayer scree = band({0.15, 0.132, 0.115}, 0.55, far, 0.1, 0.55);
    const TerrainLayer cliff{.color = {0.19, 0.172, 0.15}, .variation = 0.6, .slopes_degrees = {37, 90}};
    TerrainLayer snow = band({0.7, 0.72, 0.76}, 0.77, far, 0.06, 0.35);
    snow.slopes_degrees = {0, 46};
    const TerrainLayer sand{.color = {0.42, 0.35, 0.22},
                            .variation = 0.15,
                            .heights = Vec2(-far, low + 2),
                            .height_blend = 1.5,
                            .slopes_degrees = {0, 30},
                            .painted_only = !terrain.sea_level};
    const TerrainLayer road{.color = {0.25, 0.19, 0.13}, .variation = 0.2, .painted_only = true};
    std::vector layers{meadow, forest, heath, scree, cliff, snow, sand, road};
    constexpr std::array names{"meadow", "forest", "heath", "scree", "cliff", "snow", "sand", "road"};
    for (const auto& [layer, name] : std::views::zip(layers, names)) {
        layer.name = name;
    }
    return layers;
}

} // namespace

std::vector<TerrainLayer> layers_of(const Terrain& terrain, const TerrainSurface& surface, bool with_painted) {
    std::vector<TerrainLayer> layers = terrain.layers;
    if (layers.empty() && terrain.texture) {
        layers.push_back({.variation = 0});
    } else if (layers.empty()) {
        layers = default_layers(terrain, surface.height_field->map(), surface.placement.step.y);
    }
    while (!with_painted && layers.size() > 1 && layers.back().painted_only) {
        layers.pop_back();
    }
    return layers;
}

} // namespace cairn
