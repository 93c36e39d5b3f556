#include "joints.hpp"
#include "space.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

constexpr Range reaches{-1e6, 1e6};
constexpr Range loads{0, 1e15};

/// What is wrong with a joint, and the field that is most to blame.
std::unexpected<Error> wrong(std::string_view field, std::string_view assigned, std::unexpected<Error> failure) {
    return in_field_unless(std::move(failure.error()), field, assigned);
}

Status check_fields_suit_type(const Joint& joint, std::string_view assigned) {
    using enum JointType;
    struct Use {
        const char* field;
        bool given;
        std::initializer_list<JointType> types;
    };
    const auto name_of = [](JointType type) { return names_of(type)[static_cast<int>(type)]; };
    for (const Use& use : {
             Use{"limits", joint.limits.has_value(), {slider, distance}},
             Use{"limits_degrees", joint.limits_degrees.has_value(), {hinge, cone}},
             Use{"swing_degrees", joint.swing_degrees.has_value(), {cone}},
             Use{"spring_frequency", joint.spring_frequency.has_value(), {hinge, slider, distance}},
             Use{"friction", joint.friction.has_value(), {hinge, slider, cone}},
             Use{"motor_speed", joint.motor_speed.has_value(), {hinge, slider}},
             Use{"motor_target", joint.motor_target.has_value(), {hinge, slider}},
             Use{"motor_strength", joint.motor_strength.has_value(), {hinge, slider}},
             Use{"break_torque", joint.break_torque.has_value(), {fixed, hinge, slider, cone}},
         }) {
        if (use.given && !std::ranges::contains(use.types, joint.type)) {
            return wrong(use.field, assigned,
                         fail("a {} joint has none; it is for: {}", name_of(joint.type),
                              join(use.types | std::views::transform(name_of))));
        }
    }
    return {};
}

Status check_numbers(const Joint& joint, std::string_view assigned) {
    if (!std::isnormal(glm::length(joint.axis))) {
        return wrong("axis", assigned, fail("must not be zero"));
    }
    if (joint.motor_speed && joint.motor_target) {
        return wrong(assigned == "motor_speed" ? assigned : "motor_target", assigned,
                     fail("a motor has a motor_speed or a motor_target: set the other to nil first"));
    }
    const char* field = joint.limits ? "limits" : "limits_degrees";
    const Vec2 limits = joint.limits.value_or(joint.limits_degrees.value_or(Vec2(0)));
    if (limits.x > limits.y) {
        return wrong(field, assigned, fail("the lower comes first, got {} and {}", limits.x, limits.y));
    }
    if (joint.type == JointType::distance) {
        if (!joint.other && !joint.other_anchor) {
            return fail("a distance joint needs an `other` body, or an `other_anchor` in the world");
        }
        return limits.x < 0 ? wrong(field, assigned, fail("a distance cannot be negative, got {}", limits.x))
                            : Status();
    }
    if (limits.x > 0 || limits.y < 0) {
        return wrong(field, assigned,
                     fail("must include 0, which is where the joint starts, got {} and {}", limits.x, limits.y));
    }
    return {};
}

/// Also finds `body`, if it is not given.
Status check_ends(const Self& self, Joint& joint, std::string_view assigned) {
    const World& world = self.world;
    NativeStore<Body>& bodies = store_of<Body>(world);
    Entity body = joint.body;
    for (Entity above = self.entity; above && !body; above = world.hierarchy.parent(above)) {
        body = bodies.has(above) ? above : Entity();
    }
    if (!body) {
        return fail("there is no Body on its entity or above it: add one, or name another entity as its `body`");
    }
    for (const auto& [field, end] : {std::pair("body", body), std::pair("other", joint.other)}) {
        if (end && !world.entities.exists(end)) {
            return wrong(field, assigned, fail("that entity was destroyed"));
        }
        if (end && !bodies.has(end)) {
            return wrong(field, assigned, fail("entity {} has no Body", world.entities.label(end)));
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
    return {};
}

Status check_settings(const Joint& joint, std::string_view assigned) {
    CAIRN_TRY(check_fields_suit_type(joint, assigned));
    return check_numbers(joint, assigned);
}

Joints& joints_of(const Self& self) {
    return Space::of(self.world).joints();
}

double angle(const Self& self) {
    const JointConstraint* constraint = joints_of(self).constraint_of(self.entity);
    return constraint != nullptr ? constraint->angle() : 0;
}

double distance(const Self& self) {
    const JointConstraint* constraint = joints_of(self).constraint_of(self.entity);
    return constraint != nullptr ? constraint->distance() : 0;
}

double force(const Self& self) {
    return joints_of(self).load_on(self.entity).linear;
}

double torque(const Self& self) {
    return joints_of(self).load_on(self.entity).angular;
}

} // namespace

const Record& JointRest::schema() {
    constexpr FieldOptions place{.range = Range{-1e9, 1e9}};
    static const Record record{
        "JointRest",
        "Where a joint is fastened to each of its ends.",
        {
            field<&JointRest::position>("position", "In the space of its `body`.", place),
            field<&JointRest::rotation>("rotation", "In the same space. It turns -Z to the axis."),
            field<&JointRest::other_position>("other_position", "In the space of `other`, or of the world.", place),
            field<&JointRest::other_rotation>("other_rotation", "In the same space."),
            field<&JointRest::length>("length", "Between the two.", {.unit = "m", .range = Range{0, 1e9}}),
        },
    };
    return record;
}

const Record& Joint::schema() {
    static const Record record{
        "Joint",
        "Fastens a body to another, or to the world, as the two stand at the next step.",
        {
            field<&Joint::type>("type", "What it leaves free."),
            field<&Joint::body>("body", "If not given, the nearest entity with a Body, from its own upwards."),
            field<&Joint::other>("other", "The other body. The world if not given."),
            field<&Joint::anchor>("anchor", "Where it is, in its entity's space.", {.unit = "m", .range = reaches}),
            field<&Joint::axis>("axis", "Of a `hinge`, `slider` or `cone`, in its entity's space.", {.range = reaches}),
            field<&Joint::other_anchor>("other_anchor",
                                        "Where it holds the other end, in that one's space. If not given: at `anchor`, "
                                        "or for `distance` at the other's origin.",
                                        {.unit = "m", .range = reaches}),
            field<&Joint::limits>("limits",
                                  "A `slider`'s least and most travel, or a `distance` joint's least and most length. "
                                  "If not given: none, or the length that it starts with.",
                                  {.unit = "m", .range = reaches}),
            field<&Joint::limits_degrees>("limits_degrees",
                                          "The least and most turn of a `hinge` or `cone` about its axis.",
                                          {.range = Range{-180, 180}}),
            field<&Joint::swing_degrees>("swing_degrees", "How far a `cone` lets its axis lean. 45 if not given.",
                                         {.range = Range{0, 180}}),
            field<&Joint::spring_frequency>("spring_frequency", "Makes the limits a spring that swings this often.",
                                            {.unit = "Hz", .range = Range{1e-3, 1000}}),
            field<&Joint::spring_damping>("spring_damping", "0 swings on, and 1 comes to rest without overshooting.",
                                          {.range = Range{0, 100}}),
            field<&Joint::friction>("friction", "What it takes to slide or turn it, while it has no motor.",
                                    {.unit = "N or N m", .range = loads}),
            field<&Joint::motor_speed>("motor_speed", "Drives a `slider` or `hinge` at this speed.",
                                       {.unit = "m/s or rad/s", .range = Range{-1000, 1000}}),
            field<&Joint::motor_target>("motor_target", "Or drives it to this `distance` or `angle`.",
                                        {.unit = "m or rad", .range = reaches}),
            field<&Joint::motor_strength>("motor_strength", "The most that the motor gives. No limit if not given.",
                                          {.unit = "N or N m", .range = loads}),
            field<&Joint::break_force>("break_force", "It breaks when `force` is more.", {.unit = "N", .range = loads}),
            field<&Joint::break_torque>("break_torque", "Or when `torque` is more.", {.unit = "N m", .range = loads}),
            field<&Joint::collide>("collide", "Whether the two bodies still collide with each other."),
            field<&Joint::broken>("broken", "Set when it breaks or loses a body. Clearing it fastens the joint anew.",
                                  {.role = Role::state}),
            field<&Joint::rest>("_rest", "Worked out when it is fastened.", {.role = Role::state}),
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
        getter<force>("force", "What it took to hold the ends together in the last step, in newtons."),
        getter<torque>("torque", "The same in N m, for keeping them from turning."),
    };
}

Status Joint::init(const Self& self) {
    if (!broken) {
        CAIRN_TRY(check_settings(*this, ""));
        CAIRN_TRY(check_ends(self, *this, ""));
    }
    // A clone is fastened where it stands, not where its original did.
    if (!self.world.loading) {
        rest.reset();
    }
    joints_of(self).add(self.entity);
    return {};
}

void Joint::shutdown(const Self& self) {
    joints_of(self).remove(self.entity);
}

Status Joint::changed(const Self& self, FieldId field) {
    const bool is_held = joints_of(self).has(self.entity);
    const bool fastens_anew =
        field.is<&Joint::type, &Joint::body, &Joint::other, &Joint::anchor, &Joint::axis, &Joint::other_anchor>() ||
        (field.is<&Joint::broken>() && !broken && !is_held);
    if (!broken) {
        CAIRN_TRY(check_settings(*this, field));
        CAIRN_TRY(fastens_anew ? check_ends(self, *this, field) : Status());
    }
    if (fastens_anew) {
        rest.reset();
    }
    if (fastens_anew || broken || field.is<&Joint::rest>()) {
        joints_of(self).add(self.entity);
    } else {
        joints_of(self).tune(self.entity);
    }
    return {};
}

} // namespace cairn
