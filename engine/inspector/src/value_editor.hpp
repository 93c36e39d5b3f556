#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// What an entity that is dragged from the tree is carried as.
inline constexpr const char* dragged_entity = "entity";

/// Draws rows of a two-column table for a value of any type. It knows no part, only the schema.
class ValueEditor {
public:
    /// Gives whether the value was changed.
    bool row(const World& world, const Field& field, Value& value);

    /// An entity that was clicked, until it is taken.
    Entity followed;

private:
    bool members(const World& world, const Type& type, Value& value);
    bool leaf(const World& world, const Field& field, const Type& type, Value& value);
    bool rotation(Quat& value);
    bool entity(const World& world, Value& value);

    /// The angles that are being dragged, since those worked out from a rotation can jump.
    unsigned turning_ = 0;
    Vec3 degrees_{0};
};

/// The name, or else the parts, for a list.
std::string title_of(const World& world, Entity entity);

} // namespace cairn
