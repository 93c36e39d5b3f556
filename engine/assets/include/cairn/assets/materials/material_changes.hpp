#pragma once

#include <cairn/assets/materials/material.hpp>

namespace cairn {

/// Some of a Material's fields, conformed, to lay over a whole one.
struct MaterialChanges {
    Map fields;
};

/// Nil stands for no changes, which read back as an empty table.
template <>
struct Codec<MaterialChanges> {
    static Type type() { return {.kind = Kind::record, .optional = true, .record = &Material::schema()}; }
    static Value encode(const MaterialChanges& changes) { return changes.fields; }
    static MaterialChanges decode(const Value& value) {
        return {value.get_if<Map>() != nullptr ? value.as<Map>() : Map()};
    }
};

/// A map's settings and a shader's parameters are changed one by one too, so a map that is moved keeps its image.
Result<Material> with_changes(const Material& material, Value changes);

} // namespace cairn
