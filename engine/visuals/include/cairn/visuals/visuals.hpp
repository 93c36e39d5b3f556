#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/assets/material_changes.hpp>
#include <cairn/visuals/lighting.hpp>

namespace cairn {

/// Registers Model, Camera, Light, Environment and Decal, and `cairn.camera` and `cairn.debug`.
Status add_visuals(World& world);

/// Lays each Model's `material_changes` over its materials again, if any asset has been edited or reloaded.
Status refresh_changed_materials(World& world);

struct Model {
    AssetId asset{"core:box"};
    MaterialChoice material;
    std::map<std::string, MaterialChoice> materials;
    Color tint;
    bool cast_shadows = true;
    bool receive_shadows = true;
    bool receive_decals = true;
    double cull_margin = 0;
    MaterialChanges material_changes;
    std::map<std::string, MaterialChanges> material_changes_by_name;

    /// What the fields above name, loaded.
    struct Loaded {
        /// Null if `asset` is empty.
        Asset<LoadedModel> model;
        /// Null if `material` is nil.
        Asset<LoadedMaterial> material;
        std::map<std::string, Asset<LoadedMaterial>> materials;
        /// By the name in the model's file, those that have changes, with them.
        std::map<std::string, Asset<LoadedMaterial>> changed;

        /// What one of the model's pieces is drawn with.
        const Asset<LoadedMaterial>& material_of(const LoadedModel::Piece& piece) const {
            const auto found = changed.find(piece.material_name);
            return found != changed.end() ? found->second : unchanged_material_of(piece);
        }

        const Asset<LoadedMaterial>& unchanged_material_of(const LoadedModel::Piece& piece) const {
            const auto named = materials.find(piece.material_name);
            if (named != materials.end() && named->second) {
                return named->second;
            }
            return material ? material : piece.material;
        }
    } loaded;

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    void shutdown(const Self& self) const;
    Status changed(const Self& self, std::string_view field);
};

} // namespace cairn
