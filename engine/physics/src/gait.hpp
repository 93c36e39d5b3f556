#pragma once

#include "engine.hpp"

#include <cairn/physics/character.hpp>

#include <Jolt/Physics/Character/CharacterVirtual.h>

namespace cairn {

class Space;

/// A character's capsule keeps this far from everything, in metres, and its feet are as far below it.
inline constexpr float character_padding = 0.02F;

/// Whether it is more than a warning of what lies ahead.
inline bool is_touch(const JPH::CharacterVirtual::Contact& contact) {
    return contact.mHadCollision || contact.mDistance < character_padding;
}

/// Moves one character through one tick, after the bodies have moved.
///
/// Jolt's virtual character only does the sweeps: all that lasts from tick to tick is in the Character.
class Gait final : JPH::CharacterContactListener, JPH::BodyFilter {
public:
    /// `own` is the character's body, which gives its layer and group. `pushed` gets the dynamic bodies that it pushes.
    Gait(Space& space, Character& part, JPH::CharacterVirtual& capsule, const JPH::Body& own,
         std::vector<JPH::BodyID>& pushed);
    ~Gait() override;

    bool has_room_for(const JPH::Shape& shape) const;
    /// Returns how far the ground has turned it about Y, in radians.
    double go(double dt);

private:
    bool ShouldCollideLocked(const JPH::Body& body) const override;
    void OnAdjustBodyVelocity(const JPH::CharacterVirtual* character, const JPH::Body& body, JPH::Vec3& linear,
                              JPH::Vec3& angular) override;
    bool OnContactValidate(const JPH::CharacterVirtual* character, const JPH::BodyID& id,
                           const JPH::SubShapeID& solid) override;
    void OnContactAdded(const JPH::CharacterVirtual* character, const JPH::BodyID& id, const JPH::SubShapeID& solid,
                        JPH::RVec3Arg point, JPH::Vec3Arg normal, JPH::CharacterContactSettings& settings) override;
    void OnContactPersisted(const JPH::CharacterVirtual* character, const JPH::BodyID& id, const JPH::SubShapeID& solid,
                            JPH::RVec3Arg point, JPH::Vec3Arg normal, JPH::CharacterContactSettings& settings) override;
    void OnContactSolve(const JPH::CharacterVirtual* character, const JPH::BodyID& id, const JPH::SubShapeID& solid,
                        JPH::RVec3Arg point, JPH::Vec3Arg normal, JPH::Vec3Arg surface_velocity,
                        const JPH::PhysicsMaterial* material, JPH::Vec3Arg velocity, JPH::Vec3& deflected) override;

    Vec3 position() const { return from_jolt(capsule_.GetPosition()); }
    void slide(const Vec3& velocity, double dt);
    void push_bodies(const Vec3& velocity, double dt);
    double ride_ground(double dt);
    void walk(double dt);
    bool floor_is_within(double depth) const;
    void keep_to_floor(double level_travel);
    double top_of_edge(const Vec3& contact, const Vec3& across) const;
    bool climb_step(const Vec3& wanted, const Vec3& achieved, double dt);
    bool is_firmly_held() const;
    void lose_blocked_velocity();
    void note_ground(bool grounded);
    void weigh_down_ground(double dt);

    Space& space_;
    Engine& engine_;
    Character& part_;
    JPH::CharacterVirtual& capsule_;
    const JPH::Body& own_;
    std::vector<JPH::BodyID>& pushed_;
    JPH::DefaultBroadPhaseLayerFilter trees_;
    JPH::DefaultObjectLayerFilter layers_;
    Vec3 gravity_;
    /// While it is being carried by the ground, which is no obstacle to that.
    bool riding_ = false;
    /// While it moves along the ground that it stands on.
    bool striding_ = false;
    /// While it walks on the ground: the highest that it may step, in the world.
    std::optional<double> highest_step_;
};

} // namespace cairn
