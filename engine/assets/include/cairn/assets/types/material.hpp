#pragma once

#include <cairn/assets/asset.hpp>
#include <cairn/assets/types/shader.hpp>

namespace cairn {

/// A material, with what it names.
struct LoadedMaterial {
    Material material;
    /// In the order of `map_slots`. Null where there is none.
    std::array<Asset<Image>, map_slots.size()> maps;
    /// Null if it has none.
    Asset<Shader> shader;
    /// The images of the shader's parameters, by name.
    std::map<std::string, Asset<Image>> shader_images;
    std::uint32_t revision = 0;

    static const AssetType& asset_type();
};

/// A field that holds the ID of a material, an inline material, or nil. Like an `AssetRef`, the engine loads
/// it. It is small, since every Model has one.
struct MaterialRef {
    std::string id;
    std::shared_ptr<const Material> in_place;
    /// Null for nil, and until it is loaded.
    Asset<LoadedMaterial> handle;
};

template <>
struct Codec<MaterialRef> {
    static Type type();
    static Value encode(const MaterialRef& ref);
    static MaterialRef decode(const Value& value);
    static Status load_assets(MaterialRef& ref, AssetLibrary& library);
};

} // namespace cairn
