#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Stores the poses of the previous tick, so that frames can be drawn between ticks. A headless run has none, and so
/// pays nothing for it.
class Interpolator {
public:
    explicit Interpolator(World& world);

    /// Call it after every tick. Its cost follows the number of entities that moved.
    void capture();

    /// Call it when a rollback has brought the world back to the tick of the last `capture`. What is now elsewhere is
    /// shown to glide there over the next ticks.
    void correct();

    /// Writes into the world the poses at `blend` from the previous tick (0) to the last (1). Only inside a `Frame`.
    void apply(double blend);

private:
    struct LastPose {
        Pose pose;
        std::uint32_t teleport_count = 0;
    };

    /// From where an entity is to where it is shown, in its parent's space.
    struct Correction {
        Entity entity;
        Vec3 offset{0};
        Quat turn = no_rotation;
    };

    /// Calls `visit(entity, before, now)` for each entity that has moved since the last call, but not by a teleport.
    void take_moves(const auto& visit);

    World& world_;
    Transforms::Watcher watcher_;
    /// By entity index, as of the last tick.
    SignedArray<LastPose> last_poses_;
    /// The entities that moved in the last tick, with their poses before it.
    std::vector<std::pair<Entity, Pose>> moving_;
    std::vector<Entity> reported_;
    /// By entity index.
    std::map<std::int32_t, Correction> corrections_;
    std::uint32_t cuts_ = world_.cuts;
};

/// While one exists, the world is set up for one frame: interpolation and `frame_update` may change poses,
/// visibility and cosmetic parts, and nothing else. Its destructor undoes them all, so frames never reach the
/// simulation.
class Frame {
public:
    /// `pending` is the input that no tick has consumed yet, which is what mouse-look needs.
    Frame(World& world, const InputRecord& pending);
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

private:
    World& world_;
    Input::OwnView view_;
    Input::Records tick_input_;
};

} // namespace cairn
