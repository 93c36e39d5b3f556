#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

/// Registers Model, Camera, Light and Environment, and `cairn.camera`.
Status add_visuals(World& world);

struct Model {
    AssetId asset{"core:box"};
    AssetOr<Material> material;
    bool cast_shadows = true;

    /// What the fields above name, loaded.
    struct Loaded {
        /// Null if `asset` is empty.
        Asset<Mesh> mesh;
        Material material;
        /// Null if the material has none.
        Asset<Image> texture;
    } loaded;

    static const Record& schema();
    Status init(const Self& self);
    Status changed(const Self& self, std::string_view field);
};

enum class LightType { directional, point, spot };

constexpr auto names_of(LightType /*tag*/) {
    return std::array{"directional", "point", "spot"};
}

/// Shines along its entity's -Z.
struct Light {
    LightType type = LightType::directional;
    Color color;
    double intensity = 1;
    double range = 20;
    double angle_degrees = 45;
    double softness = 0.2;
    bool shadows = false;
    double shadow_distance = 80;

    static const Record& schema();
};

struct Environment {
    Color ambient{0.2, 0.23, 0.28};
    Color background{0.1, 0.13, 0.18};

    static const Record& schema();
};

} // namespace cairn
