#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

/// Registers Model, Camera, Light and Environment, and `cairn.camera`.
Status add_visuals(World& world);

struct Model {
    AssetId asset{"core:box"};
    MaterialChoice material;
    std::map<std::string, MaterialChoice> materials;
    Color tint;
    bool cast_shadows = true;

    /// What the fields above name, loaded.
    struct Loaded {
        /// Null if `asset` is empty.
        Asset<LoadedModel> model;
        /// Null if `material` is nil.
        Asset<LoadedMaterial> material;
        std::map<std::string, Asset<LoadedMaterial>> materials;

        /// What one of the model's pieces is drawn with.
        const Asset<LoadedMaterial>& material_of(const LoadedModel::Piece& piece) const {
            const auto named = materials.find(piece.material_name);
            if (named != materials.end() && named->second) {
                return named->second;
            }
            return material ? material : piece.material;
        }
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
