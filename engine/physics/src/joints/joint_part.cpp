#include "field_errors.hpp"
#include "joint_system.hpp"
#include "physics_world.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

constexpr Range distance_range{-1e6, 1e6};
constexpr Range load_range{0, 1e15};

Status check_fields_match_type(const Joint& joint, AssignedField assigned) {
    using enum JointType;
    struct FieldUse {
        FieldErrorFunction in_its_field;
        bool given;
        std::initializer_list<JointType> types;
    };
    const auto name_of = [](JointType type) { return names_of(type)[static_cast<int>(type)]; };
    for (const FieldUse& use : {
             FieldUse{field_error<&Joint::limits>, joint.limits.has_value(), {slider, distance}},
             FieldUse{field_error<&Joint::limits_degrees>, joint.limits_degrees.has_value(), {hinge, cone}},
             FieldUse{field_error<&Joint::swing_degrees>, joint.swing_degrees.has_value(), {cone}},
             FieldUse{
                 field_error<&Joint::spring_frequency>, joint.spring_frequency.has_value(), {hinge, slider, distance}},
             FieldUse{field_error<&Joint::friction>, joint.friction.has_value(), {hinge, slider, cone}},
             FieldUse{field_error<&Joint::motor_speed>, joint.motor_speed.has_value(), {hinge, slider}},
             FieldUse{field_error<&Joint::motor_target>, joint.motor_target.has_value(), {hinge, slider}},
             FieldUse{field_error<&Joint::motor_strength>, joint.motor_strength.has_value(), {hinge, slider, cone}},
             FieldUse{field_error<&Joint::motor_rotation>, joint.motor_rotation.has_value(), {cone}},
             FieldUse{field_error<&Joint::break_torque>, joint.break_torque.has_value(), {fixed, hinge, slider, cone}},
         }) {
        if (use.given && !std::ranges::contains(use.types, joint.type)) {
            return use.in_its_field(fail("a {} joint has none; it is for: {}", name_of(joint.type),
                                         join(use.types | std::views::transform(name_of)))
                                        .error(),
                                    assigned);
        }
    }
    return {};
}

Status check_numbers(const Joint& joint, AssignedField assigned) {
    if (!std::isnormal(glm::length(joint.axis))) {
        return field_error<&Joint::axis>(fail("must not be zero").error(), assigned);
    }
    if (joint.motor_speed && joint.motor_target) {
        const FieldErrorFunction in_motor_field = assigned && assigned->is<&Joint::motor_speed>()
                                                      ? field_error<&Joint::motor_speed>
                                                      : field_error<&Joint::motor_target>;
        return in_motor_field(fail("a motor has a motor_speed or a motor_target: set the other to nil first").error(),
                              assigned);
    }
    const FieldErrorFunction in_its_field =
        joint.limits ? field_error<&Joint::limits> : field_error<&Joint::limits_degrees>;
    const Vec2 limits = joint.limits.value_or(joint.limits_degrees.value_or(Vec2(0)));
    if (limits.x > limits.y) {
        return in_its_field(fail("the lower comes first, got {} and {}", limits.x, limits.y).error(), assigned);
    }
    if (joint.type == JointType::distance) {
        if (!joint.other && !joint.other_anchor) {
            return fail("a distance joint needs an `other` body, or an `other_anchor` in the world");
        }
        return limits.x < 0 ? in_its_field(fail("a distance cannot be negative, got {}", limits.x).error(), assigned)
                            : Status();
    }
    if (limits.x > 0 || limits.y < 0) {
        return in_its_field(
            fail("must include 0, which is where the joint starts, got {} and {}", limits.x, limits.y).error(),
            assigned);
    }
    return {};
}

/// Also sets `joint.body`, if it is not given.
Status check_ends(const Self& self, Joint& joint, AssignedField assigned) {
    const World& world = self.world;
    NativeStore<Body>& bodies = store_of<Body>(world);
    Entity body = joint.body;
    for (Entity above = self.entity; above && !body; above = world.hierarchy.parent(above)) {
        body = bodies.has(above) ? above : Entity();
    }
    if (!body) {
        return fail("there is no Body on its entity or above it: add one, or name another entity as its `body`");
    }
    for (const auto& [in_its_field, end] :
         {std::pair(&field_error<&Joint::body>, body), std::pair(&field_error<&Joint::other>, joint.other)}) {
        if (end && !world.entities.exists(end)) {
            return in_its_field(fail("that entity was destroyed").error(), assigned);
        }
        if (end && !bodies.has(end)) {
            return in_its_field(fail("entity {} has no Body", world.entities.label(end)).error(), assigned);
        }
    }
    if (body == joint.other) {
        return fail("it cannot join entity {} to itself", world.entities.label(body));
    }
    const auto moves = [&](Entity end) { return end && bodies.find(end)->motion != Motion::fixed; };
    if (!moves(body) && !moves(joint.other) && !world.loading) {
        return fail("neither of its ends can move: entity {} is static, and so is {}", world.entities.label(body),
                    joint.other ? "entity " + world.entities.label(joint.other) : "the world");
    }
    joint.body = body;
    PartStore& joints = store_of<Joint>(world);
    joints.mark_changed(joints.slot_of(self.entity));
    return {};
}

Status check_settings(const Joint& joint, AssignedField assigned) {
    CAIRN_TRY(check_fields_match_type(joint, assigned));
    return check_numbers(joint, assigned);
}

JointSystem& joint_system(const Self& self) {
    return PhysicsWorld::of(self.world).joints();
}

double angle(const Self& self) {
    const JointConstraint* constraint = joint_system(self).constraint_of(self.entity);
    return constraint != nullptr ? constraint->angle() : 0;
}

double distance(const Self& self) {
    const JointConstraint* constraint = joint_system(self).constraint_of(self.entity);
    return constraint != nullptr ? constraint->distance() : 0;
}

double force(const Self& self) {
    return joint_system(self).load_on(self.entity).linear;
}

double torque(const Self& self) {
    return joint_system(self).load_on(self.entity).angular;
}

} // namespace

const Record& JointRest::schema() {
    constexpr FieldOptions place{.range = Range{-1e9, 1e9}};
    static const Record record{
        "JointRest",
        "Where a joint is attached to each of its ends.",
        {
            field<&JointRest::position>("position", "In the space of its `body`.", place),
            field<&JointRest::rotation>("rotation", "In the same space. It turns -Z to the axis."),
            field<&JointRest::other_position>("other_position", "In the space of `other`, or of the world.", place),
            field<&JointRest::other_rotation>("other_rotation", "In the same space."),
            field<&JointRest::length>("length", "The distance between the two anchors.",
                                      {.unit = "m", .range = Range{0, 1e9}}),
        },
    };
    return record;
}

const Record& Joint::schema() {
    static const Record record{
        "Joint",
        "Attaches a body to another, or to the world, in the poses that they have at the next step.",
        {
            field<&Joint::type>("type", "Which motions it allows.", {.resets = "_rest"}),
            field<&Joint::body>("body", "If not given, the nearest entity with a Body, from its own upwards.",
                                {.resets = "_rest"}),
            field<&Joint::other>("other", "The other body. The world if not given.", {.resets = "_rest"}),
            field<&Joint::anchor>("anchor", "Where it is, in its entity's space.",
                                  {.unit = "m", .range = distance_range, .resets = "_rest"}),
            field<&Joint::axis>("axis", "Of a `hinge`, `slider` or `cone`, in its entity's space.",
                                {.range = distance_range, .resets = "_rest"}),
            field<&Joint::other_anchor>("other_anchor",
                                        "Where it holds the other end, in that one's space. If not given: at `anchor`, "
                                        "or for `distance` at the other's origin.",
                                        {.unit = "m", .range = distance_range, .resets = "_rest"}),
            field<&Joint::limits>("limits",
                                  "A `slider`'s least and most travel, or a `distance` joint's least and most length. "
                                  "If not given: none, or the length that it starts with.",
                                  {.unit = "m", .range = distance_range}),
            field<&Joint::limits_degrees>("limits_degrees",
                                          "The least and most turn of a `hinge` or `cone` about its axis.",
                                          {.range = Range{-180, 180}}),
            field<&Joint::swing_degrees>("swing_degrees", "How far a `cone` lets its axis lean. 45 if not given.",
                                         {.range = Range{0, 180}}),
            field<&Joint::spring_frequency>("spring_frequency", "Makes the limits a spring with this frequency.",
                                            {.unit = "Hz", .range = Range{1e-3, 1000}}),
            field<&Joint::spring_damping>("spring_damping",
                                          "The damping ratio: 0 oscillates for ever, and 1 stops without overshooting.",
                                          {.range = Range{0, 100}}),
            field<&Joint::friction>("friction",
                                    "The force or torque needed to slide or turn it, while it has no motor.",
                                    {.unit = "N or N m", .range = load_range}),
            field<&Joint::motor_speed>("motor_speed", "Drives a `slider` or `hinge` at this speed.",
                                       {.unit = "m/s or rad/s", .range = Range{-1000, 1000}}),
            field<&Joint::motor_target>("motor_target",
                                        "Drives a `slider` to this `distance`, or a `hinge` to this `angle`.",
                                        {.unit = "m or rad", .range = distance_range}),
            field<&Joint::motor_rotation>("motor_rotation",
                                          "Drives a `cone` until its body has this rotation in the other's space.",
                                          {.added_after_release = true}),
            field<&Joint::motor_frequency>("motor_frequency", "How stiffly the motor holds a target or a rotation.",
                                           {.unit = "Hz", .range = Range{0.01, 60}, .added_after_release = true}),
            field<&Joint::motor_strength>("motor_strength",
                                          "The motor's largest force or torque. No limit if not given.",
                                          {.unit = "N or N m", .range = load_range}),
            field<&Joint::break_force>("break_force", "It breaks when `force` exceeds this.",
                                       {.unit = "N", .range = load_range}),
            field<&Joint::break_torque>("break_torque", "It breaks when `torque` exceeds this.",
                                        {.unit = "N m", .range = load_range}),
            field<&Joint::collide>("collide", "Whether the two bodies still collide with each other."),
            field<&Joint::broken>("broken", "Set when it breaks or loses a body. Clearing it attaches the joint again.",
                                  {.role = Role::state}),
            field<&Joint::rest>("_rest", "Computed when the joint is attached.", {.role = Role::state}),
        },
    };
    return record;
}

std::vector<Function> Joint::methods() {
    return {
        getter<angle>(
            "angle",
            "How far a `hinge` or `cone` has turned about its axis: within its limits, or with none from -π to π."),
        getter<distance>("distance", "A `slider`'s travel along its axis, or a `distance` joint's length, in metres."),
        getter<force>("force", "The force that held the ends together in the last step, in newtons."),
        getter<torque>("torque", "The torque that stopped the ends from turning in the last step, in N m."),
    };
}

Status Joint::init(const Self& self) {
    if (is_rewinding(self)) {
        return {};
    }
    if (!broken) {
        CAIRN_TRY(check_settings(*this, {}));
        CAIRN_TRY(check_ends(self, *this, {}));
    }
    // A clone is attached at its own pose, not at its original's.
    if (!self.world.loading) {
        rest.reset();
    }
    joint_system(self).add(self.entity);
    return {};
}

void Joint::shutdown(const Self& self) {
    if (!is_rewinding(self)) {
        joint_system(self).remove(self.entity);
    }
}

Status Joint::changed(const Self& self, FieldId field) {
    const bool is_registered = joint_system(self).has(self.entity);
    const bool reattaches =
        field.is<&Joint::type, &Joint::body, &Joint::other, &Joint::anchor, &Joint::axis, &Joint::other_anchor>() ||
        (field.is<&Joint::broken>() && !broken && !is_registered);
    if (!broken) {
        CAIRN_TRY(check_settings(*this, field));
        CAIRN_TRY(reattaches ? check_ends(self, *this, field) : Status());
    }
    if (reattaches) {
        rest.reset();
    }
    if (reattaches || broken || field.is<&Joint::rest>()) {
        joint_system(self).add(self.entity);
    } else {
        joint_system(self).apply_settings(self.entity);
    }
    return {};
}

} // namespace cairn
