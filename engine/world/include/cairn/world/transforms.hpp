#pragma once

#include <cairn/core/error.hpp>
#include <cairn/core/math.hpp>
#include <cairn/world/hierarchy.hpp>

#include <array>

namespace cairn {

/// Every entity's pose relative to its parent, and its world transform, computed only when it is read.
///
/// Each entity has a byte of flags, which say what must be notified of the next write to it: the cached world
/// transform, a watcher, or something further down the tree. The first write clears the subtree's flags, and later
/// writes see a zero byte and do nothing more.
class Transforms {
public:
    /// A system that wants to know which entities have moved.
    struct Watcher {
        std::uint8_t id = 0;
    };

    explicit Transforms(Hierarchy& hierarchy) : hierarchy_(hierarchy) {}

    /// Starts a new entity at its parent's origin.
    void add(Entity entity);

    const Pose& local(Entity entity) const { return local_[entity.index]; }

    /// The local pose, to write to at once.
    Pose& edit(Entity entity) {
        if (flags_[entity.index] != 0 || in_frame_) {
            touch(entity);
        }
        return local_[entity.index];
    }

    const Affine& world(Entity entity) {
        if ((flags_[entity.index] & world_valid) == 0) {
            compute_world(entity);
        }
        return world_[entity.index];
    }

    Vec3 world_position(Entity entity) { return hierarchy_.parent(entity) ? world(entity)[3] : local(entity).position; }
    Quat world_rotation(Entity entity) const;
    /// The world rotation of something that has `rotation` within the entity.
    Quat world_rotation_within(Entity entity, const Quat& rotation) const;
    /// For each axis, -1 if the scales of the entity and its ancestors together mirror it, and otherwise 1.
    Vec3 mirrors(Entity entity) const;

    /// Fails under a parent whose scale is zero.
    Status set_world_position(Entity entity, const Vec3& position);
    void set_world_rotation(Entity entity, const Quat& rotation);

    /// Fails, and changes nothing, if it would make a loop, would put a shared entity under a local one, or if the
    /// world pose cannot be kept.
    Status set_parent(Entity entity, Entity parent, bool keep_world);

    /// Notes that the entity's move in this tick is a teleport, which frames must not interpolate.
    void mark_teleported(Entity entity);
    /// Changes whenever the entity is teleported, and when its index is given to a new entity.
    std::uint32_t teleport_count(Entity entity) const { return teleport_counts_[entity.index]; }
    /// Changes whenever the entity or one of its ancestors is teleported.
    std::uint32_t teleport_stamp(Entity entity) const;

    /// With `reports_new`, every entity made from now on is reported to the watcher as if it had moved.
    Watcher add_watcher(bool reports_new);
    /// Reports the entity once, the next time that it or an ancestor is written.
    void watch(Watcher watcher, Entity entity);
    /// `edit`, for a watcher's own write to an entity that it goes on watching. Its descendants are still reported.
    Pose& edit_without_notifying(Watcher watcher, Entity entity) {
        flags_[entity.index] &= ~(first_watcher_bit << watcher.id);
        Pose& pose = edit(entity);
        watch(watcher, entity);
        return pose;
    }
    /// Replaces `moved` with the reports since the last call. Some may be of entities that are gone.
    void take_moved(Watcher watcher, std::vector<Entity>& moved);
    std::size_t moved_count(Watcher watcher) const { return watchers_[watcher.id].moved.size(); }

    /// Between these two, writes are hidden from watchers; the second undoes them all.
    void begin_frame() { in_frame_ = true; }
    void end_frame();
    /// Each entity that the frame has written so far, with the pose that it had before.
    std::span<const std::pair<Entity, Pose>> written_in_frame() const { return undo_; }

    /// How many world transforms have been computed.
    std::uint64_t computations() const { return computations_; }

    /// Scripts do what `edit` does through these, without a call. The arrays move when an entity is added.
    Pose* local_array() { return local_.origin(); }
    const std::uint8_t* flags_array() const { return flags_.origin(); }
    void touch(Entity entity);

private:
    /// The cached world transform is up to date.
    static constexpr std::uint8_t world_valid = 1;
    /// An entity under this one may have flags set.
    static constexpr std::uint8_t descendant_flagged = 2;
    static constexpr std::uint8_t first_watcher_bit = 4;

    struct WatcherState {
        bool reports_new = false;
        std::vector<Entity> moved;
    };

    void compute_world(Entity entity);
    void mark_stale(Entity root);
    Result<Pose> pose_under(Entity entity, Entity parent);
    Quat local_rotation_for(Quat world_rotation, Entity parent) const;

    Hierarchy& hierarchy_;
    SignedArray<Pose> local_;
    SignedArray<Affine> world_;
    SignedArray<std::uint8_t> flags_;
    SignedArray<std::uint32_t> teleport_counts_;
    std::array<WatcherState, 6> watchers_;
    std::uint8_t watcher_count_ = 0;
    bool in_frame_ = false;
    std::vector<std::pair<Entity, Pose>> undo_;
    std::vector<Entity> stale_chain_;
    std::uint64_t computations_ = 0;
};

} // namespace cairn
