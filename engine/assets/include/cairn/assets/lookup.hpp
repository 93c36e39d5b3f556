#pragma once

#include <cairn/assets/library.hpp>

namespace cairn {

/// The types of asset that have this ID, of which there is at least one. A piece's file is loaded to find out. A clip
/// counts as a model.
Result<std::vector<const AssetType*>> types_with_id(AssetLibrary& assets, const std::string& id);

/// An argument that is the name of an asset type.
template <>
struct Codec<const AssetType*> {
    static Type type();
    static Value encode(const AssetType* type) { return std::string(type->name); }
    static const AssetType* decode(const Value& value);
};

} // namespace cairn
