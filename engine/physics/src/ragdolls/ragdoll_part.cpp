#include "physics_world.hpp"
#include "ragdoll_system.hpp"
#include "water/water_system.hpp"

#include <cairn/animation/humanoid.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/visuals/visuals.hpp>

#include <ranges>

namespace cairn {
namespace {

RagdollSystem& ragdolls_of(const Self& self) {
    return PhysicsWorld::of(self.world).ragdolls();
}

std::vector<Entity> living_limbs(const Self& self) {
    const auto is_limb = [&](Entity limb) {
        return self.world.entities.alive(limb) && store_of<Limb>(self.world).has(limb);
    };
    return {std::from_range, std::views::filter(part_of<Ragdoll>(self).limbs, is_limb)};
}

Result<Entity> limb_for(const Self& self, const std::string& joint) {
    const Asset<ModelData> model = model_data_of(self.world, self.entity);
    const std::vector<Entity> limbs = living_limbs(self);
    if (limbs.empty() || !model) {
        return fail("it has limbs only while it is active");
    }
    const std::vector names(std::from_range, std::views::transform(model->nodes, &ModelData::Node::name));
    const auto found = std::ranges::find(names, joint);
    if (found == names.end()) {
        return fail("the model has no joint '{}'{}", joint, suggest(joint, names));
    }
    // Parents come first, so the last that carries it is the nearest.
    const auto carries = [&](Entity limb) {
        return std::ranges::any_of(part_of<Limb>({self.world, limb}).nodes, [&](const PlacedNode& placed) {
            return is_under(*model, static_cast<int>(found - names.begin()), placed.node);
        });
    };
    const auto last = std::ranges::find_last_if(limbs, carries);
    return last.empty() ? limbs.front() : last.front();
}

bool is_face_up(const Self& self) {
    return !part_of<Ragdoll>(self).limbs.empty() && ragdolls_of(self).facing_of(self.entity).y > 0;
}

double fastest_limb(const Self& self) {
    double fastest = 0;
    for (const Entity limb : living_limbs(self)) {
        const Body* body = store_of<Body>(self.world).find(limb);
        fastest = std::max(fastest, body != nullptr ? glm::length(body->velocity) : 0);
    }
    return fastest;
}

} // namespace

const Record& Ragdoll::schema() {
    constexpr FieldOptions state{.role = Role::state};
    static const Record record{
        "Ragdoll",
        "Lets physics take over the skeleton of its entity's Model, with limbs that are fitted to the mesh.",
        {
            field<&Ragdoll::active>("active", "Whether physics poses it. Turning it off blends back to the animation."),
            field<&Ragdoll::mass>("mass", "Of all its limbs, when they are next made.",
                                  {.unit = "kg", .range = Range{0.01, 1e7}}),
            field<&Ragdoll::strength>("strength", "How hard its muscles work to follow the animation. 0 is limp.",
                                      zero_to_one),
            field<&Ragdoll::balance>("balance",
                                     "How firmly it is held up where the animation has it. At 0 it falls, its entity "
                                     "follows it, any Character is switched off, and any Agent waits.",
                                     zero_to_one),
            field<&Ragdoll::recovery>("recovery", "How long blending back takes.",
                                      {.unit = "s", .range = Range{0, 1000}}),
            field<&Ragdoll::layer>("layer", "That of its limbs, when they are next made."),
            field<&Ragdoll::limbs>("_limbs", "Their entities, parents first.", state),
            field<&Ragdoll::position>("_position", "Its entity's, at the last step.", state),
            field<&Ragdoll::velocity>("_velocity", "Its entity's, in the last step.",
                                      {.range = Range{-1000, 1000}, .role = Role::state}),
            field<&Ragdoll::is_new>("_is_new", "Whether its limbs have yet to get the animation's speed.", state),
            field<&Ragdoll::holds_character>("_holds_character", "Whether it has switched a Character off.", state),
        },
    };
    return record;
}

const Record& Limb::schema() {
    static const Record record{
        "Limb",
        "Marks one of the bodies that an active Ragdoll has made.",
        {
            field<&Limb::owner>("owner", "The entity that has the Ragdoll."),
            field<&Limb::joint>("joint", "The joint of its model that this one moves."),
            field<&Limb::nodes>("_nodes", "The nodes that it carries."),
        },
    };
    return record;
}

std::vector<Function> Ragdoll::methods() {
    return {
        function<limb_for>("limb", {"joint"}, Effect::reads, "The entity whose Body carries a joint of the model."),
        getter<living_limbs>("limbs", "Their entities, with the hips first. Empty unless it is active."),
        getter<is_face_up>("face_up", "Whether it lies on its back, to choose a clip to get up with."),
        getter<fastest_limb>("speed", "That of its fastest limb, in m/s. It is 0 once it lies still."),
    };
}

Status Ragdoll::init(const Self& self) {
    if (self.world.loading) {
        return {};
    }
    if (Result<int> found = PhysicsWorld::of(self.world).layers().find(layer); !found) {
        return in_field(std::move(found.error()), "layer");
    }
    // A clone makes limbs of its own.
    limbs.clear();
    position.reset();
    CAIRN_TRY(start_parts(self.world, std::array{NewPart{self.entity, &store_of<Model>(self.world)}}));
    CAIRN_TRY(ragdolls_of(self).plan_of(self.entity));
    return ragdolls_of(self).follow_active(self.entity);
}

Status Ragdoll::shutdown(const Self& self) {
    if (self.world.loading || self.world.ending) {
        return {};
    }
    CAIRN_TRY(ragdolls_of(self).remove_limbs(self.entity, 0));
    PhysicsWorld& physics = PhysicsWorld::of(self.world);
    const bool stays_wet = physics.is_rewinding() || physics.body_of(self.entity) != nullptr;
    return stays_wet ? Status() : physics.water().end_pairs_of(self.entity, /*is_water=*/false);
}

Status Ragdoll::changed(const Self& self, FieldId field) {
    if (field.is<&Ragdoll::layer>()) {
        CAIRN_TRY(PhysicsWorld::of(self.world).layers().find(layer));
    }
    if (field.is<&Ragdoll::strength>() && strength == 0 && balance == 0 && !is_new && !limbs.empty()) {
        return ragdolls_of(self).drive(self.entity, *this);
    }
    if (field.is<&Ragdoll::balance>()) {
        std::ranges::for_each(living_limbs(self), [&](Entity limb) { PhysicsWorld::of(self.world).wake(limb); });
    }
    return field.is<&Ragdoll::active, &Ragdoll::balance>() ? ragdolls_of(self).follow_active(self.entity) : Status();
}

} // namespace cairn
