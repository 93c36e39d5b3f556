#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// A service of an online world. No snapshot can bring a local entity back, so one that a guessed tick destroys is only
/// hidden and stopped until that tick is confirmed.
class DoomedLocals {
public:
    /// Null unless what the running code destroys may have to come back.
    static DoomedLocals* for_guess(const World& world);

    explicit DoomedLocals(World& world) : world_(world) {}

    /// If it `loses_parent`, it comes back with that parent, or when it is given another. Otherwise it does when the
    /// frame is taken back.
    void add(Entity entity, bool loses_parent);
    bool has(Entity entity) const;
    /// Makes one that has lost its parent come back with this one. Returns false for any other entity.
    bool give_parent(Entity entity, Entity parent);
    /// Call it after each rewind and each tick, with the frame that the world is then at.
    void revive(std::int64_t present);
    /// Destroys those of this frame and earlier ones.
    void destroy_up_to(std::int64_t confirmed);

    /// Set while a guessed frame is run or taken back.
    std::optional<std::int64_t> frame;

private:
    struct Doomed {
        Entity entity;
        std::int64_t frame = 0;
        bool was_visible = true;
        Entity parent;
        /// Another entity may have the parent's handle when the ticks are run again.
        std::string parent_label;
        std::vector<std::pair<Entity, PartStore*>> stopped;
    };

    World& world_;
    /// Oldest first.
    std::vector<Doomed> doomed_;
};

} // namespace cairn
