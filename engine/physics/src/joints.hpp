#pragma once

#include "by_slot.hpp"
#include "constraints.hpp"

#include <cairn/core/bytes.hpp>

#include <ranges>

namespace cairn {

class Space;

/// Keeps a Jolt constraint for each Joint that is not broken.
///
/// A joint waits for the next step to be fastened, so its bodies may start after it, and may still be put in place. It
/// waits again whenever one of them is rebuilt.
class Joints {
public:
    Joints(World& world, Space& space) : world_(world), space_(space), links_(world) {}

    /// Takes up a Joint as it is now, in place of whatever it was before.
    void add(Entity entity);
    void remove(Entity entity);
    /// Whether it is fastened, or waiting to be.
    bool has(Entity entity) { return links_.find(entity) != nullptr; }
    /// After a change that needs no fastening anew.
    void tune(Entity entity);

    /// Before the entity's Jolt body goes.
    void release(Entity body);
    /// Marks as broken the joints of a Body that is going for good.
    void sever(Entity body);
    bool holds(Entity body) const;
    /// Whether a joint keeps the two from colliding. From any thread, during a step.
    bool separates(Entity a, Entity b);

    Status fasten_waiting();
    /// After each step, of `dt` seconds.
    void break_strained(double dt);
    Status send_events();

    /// Null while it is waiting or broken.
    const JointConstraint* constraint_of(Entity entity);
    /// In newtons and newton metres.
    JointImpulses load_on(Entity entity);

    void save(ByteWriter& out);
    void restore(ByteReader& in);

private:
    struct Link {
        Entity body;
        Entity other;
        JPH::Ref<JointConstraint> constraint;
        /// When it was last unfastened, with any whole turns.
        std::optional<double> angle;

        explicit operator bool() const { return static_cast<bool>(body); }
    };

    /// Entities by serial, so oldest first.
    using ByAge = std::map<std::uint64_t, Entity>;

    /// Of the joints at either end of which a body is.
    auto joints_of(Entity body) const {
        const std::uint64_t key = std::bit_cast<std::uint64_t>(body);
        return std::ranges::subrange(by_body_.lower_bound({key, 0}), by_body_.upper_bound({key, ~std::uint64_t{0}}));
    }

    Result<JointRest> find_rest(Entity entity, const Joint& part);
    void fasten(Entity entity, const JointRest& rest);
    void unfasten(Link& link);
    void wake(const Link& link);

    World& world_;
    Space& space_;
    BySlot<Joint, Link> links_;
    /// By a body's handle and then a joint's serial.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Entity> by_body_;
    ByAge waiting_;
    /// Those that can break.
    ByAge fragile_;
    ByAge just_broken_;
    double last_step_ = 1;
};

} // namespace cairn
