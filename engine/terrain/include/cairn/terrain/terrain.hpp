#pragma once

#include <cairn/assets/asset_ref.hpp>
#include <cairn/assets/library.hpp>
#include <cairn/terrain/ground.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

/// Registers Terrain and `cairn.heightmap`.
Status add_terrain(World& world, JobPool& jobs);

enum class SplatChannel { none, red, green, blue, alpha };

constexpr auto names_of(SplatChannel /*tag*/) {
    return std::array{"none", "red", "green", "blue", "alpha"};
}

/// One covering of the ground, laid over those before it.
struct TerrainLayer {
    static constexpr std::size_t most = 8;

    Color color;
    DrawnAssetRef<Image> texture;
    DrawnAssetRef<Image> normal_map;
    double size = 4;
    double roughness = 1;
    double variation = 0.3;
    std::optional<Vec2> heights;
    std::optional<double> height_blend;
    Vec2 slopes_degrees{0, 90};
    double slope_blend_degrees = 8;
    SplatChannel splat = SplatChannel::none;

    static const Record& schema();
};

/// Copies of a model strewn over the ground.
struct Scatter {
    static constexpr std::size_t most = 16;
    /// The most spacings that `distance` may be, which bounds the copies in view.
    static constexpr double most_spacings = 250;

    DrawnAssetRef<LoadedModel> model;
    MaterialRef material;
    double spacing = 10;
    double coverage = 1;
    double clump_size = 200;
    std::optional<Vec2> heights;
    Vec2 slopes_degrees{0, 30};
    Vec2 scale{0.8, 1.2};
    double lean = 0;
    double distance = 500;
    bool cast_shadows = true;
    int seed = 0;

    static const Record& schema();
};

struct TerrainDebug {
    bool wireframe = false;
    bool levels = false;
    bool freeze = false;
    bool stitch = true;

    static const Record& schema();
};

struct Terrain {
    AssetRef<Heightmap> heightmap;
    DrawnAssetRef<Image> texture;
    std::vector<TerrainLayer> layers;
    DrawnAssetRef<Image> splat_map;
    std::optional<double> sea_level;
    Color sea_color{0.004, 0.03, 0.07};
    std::vector<Scatter> scatter;
    double pixel_error = 4;
    bool cast_shadows = true;
    bool collide = true;
    double friction = 0.5;
    double restitution = 0;
    TerrainDebug debug;
    /// What the field `_edits` was last set to. Reading the field asks the relief.
    std::string wanted_edits;

    /// Read it through `ground_of`. Null until the part has started.
    std::shared_ptr<Relief> relief;
    /// Rises whenever what is scattered may have changed, other than by an edit or a move.
    std::uint64_t scatter_revision = 0;

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    Status shutdown(const Self& self) const;
    Status changed(const Self& self, FieldId field);
    Status check_scale(const Self& self) const;
};

/// Of an entity that has a Terrain. Fails if that has not started, or is tilted, mirrored or sheared.
Result<Ground> ground_of(World& world, Entity entity);

/// Calls `visit` for each Terrain that has started, oldest first, and stops at an error.
Status each_terrain(World& world, const std::function<Status(Entity, const Terrain&, const Ground&)>& visit);

/// Has `listener` called whenever a Terrain is about to go.
void on_terrain_shutdown(World& world, std::function<Status(Entity)> listener);

} // namespace cairn
