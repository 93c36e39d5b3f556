#pragma once

#include "bodies/pair_tracker.hpp"
#include "buoyancy.hpp"
#include "water_index.hpp"

#include <cairn/schema/archive.hpp>

#include <Jolt/Physics/Collision/Shape/Shape.h>

namespace cairn {

class PhysicsWorld;

/// Floats the bodies that are in water, and tells them and the characters when they enter and leave it.
class WaterSystem {
public:
    /// A water as of the last step. A change to it wakes what is in it.
    struct Seen {
        Vec3 centre{0};
        Vec3 half_size{0};
        /// Those of its numbers that move bodies.
        std::array<double, 8> numbers{};

        bool operator==(const Seen&) const = default;
        void serialize(Archive& archive);
    };

    struct Snapshot {
        std::vector<Seen> seen;
        PairTracker::Snapshot pairs;
    };

    WaterSystem(World& world, PhysicsWorld& physics);

    /// Call it for each watertight body. Until then, nothing is searched for them.
    void expect_dry_hulls() { may_have_dry_hulls_ = true; }
    /// Before the step: finds the waters, and wakes the bodies in those that have changed.
    void begin_step();
    /// Before each substep of `dt` seconds, which starts so long before the tick's end.
    void float_bodies(double dt, double before_end);
    /// The water that a character's feet are in or over. It notes whether they are in it.
    std::optional<WaterPoint> wet_character(Entity entity, const Vec3& feet);
    Status send_events();
    /// Sends the exit events of a body or a character that is being removed, or of a water.
    Status end_pairs_of(Entity entity, bool is_water);

    Snapshot snapshot() { return {seen_, pairs_.snapshot()}; }
    void rewind(const Snapshot& target);
    void restore(std::vector<Seen> seen, const Value* pairs);

private:
    struct Wet {
        PairTracker::Key key;
        Entity water;
        Entity entity;
    };

    struct Floater {
        JPH::Body* body = nullptr;
        const Hull* hull = nullptr;
        const PlacedWater* water = nullptr;
        /// Its level is from the body's centre of mass.
        WaterColumn column;
        double gravity = 0;
        double depth = 0;
    };

    bool can_be_wet(Entity entity) const;
    /// Whether a point is inside a watertight body that is kinematic, or heavier than `mass`.
    bool is_in_dry_hull(const Vec3& point, double mass);
    void find_waters();
    /// The indices of the waters that a box reaches or nearly does, in order. Valid until the next call.
    std::span<const std::size_t> waters_at(const WorldBox& box);
    void find_floaters();
    const Hull& hull_of(const JPH::Shape& shape, bool is_watertight);
    void note_depth(Entity water, Entity entity, double depth);

    World& world_;
    PhysicsWorld& physics_;
    /// The first of each is the water.
    PairTracker pairs_;
    std::vector<Seen> seen_;
    bool may_have_dry_hulls_ = false;
    // Of this step.
    std::vector<PlacedWater> waters_;
    WaterIndex index_;
    std::vector<std::size_t> near_;
    std::vector<Floater> floaters_;
    std::vector<Wet> entering_;
    std::vector<Seen> seen_now_;
    /// Each holds its shape, so that the address cannot be reused.
    std::map<std::pair<const JPH::Shape*, bool>, std::pair<JPH::RefConst<JPH::Shape>, Hull>> hulls_;
};

} // namespace cairn
