#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// What has happened to a world's Models. Some of the entities may be gone.
struct ModelChanges {
    /// Whether all that was known is void, because the world is another or someone else has followed it meanwhile.
    /// `changed` then holds every Model.
    bool restarted = false;
    /// A Model was added, removed or had a field set.
    std::vector<Entity> changed;
    std::vector<Entity> moved;
};

/// Tells a renderer what is new since its last frame, so that what stands still costs it nothing. A world that is
/// never followed keeps no record.
class ModelFollower {
public:
    /// Valid until the next call.
    const ModelChanges& catch_up(World& world);

private:
    /// Lives while this is the world's one follower.
    std::weak_ptr<void> ticket_;
    ModelChanges changes_;
};

/// `set_field` does this. Call it after writing to a Model's member directly.
void note_model_change(World& world, Entity entity);

} // namespace cairn
