#pragma once

#include <cairn/world/entity_members.hpp>
#include <cairn/world/tweens.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

/// A part's field or an entity's property, behind one way to read and write it.
class NamedField {
public:
    static Result<NamedField> find(World& world, TweenTarget target, const std::string& name) {
        if (target.part != nullptr) {
            const Result<std::size_t> index = target.part->schema().find(name);
            CAIRN_TRY(index);
            if (target.part->schema().fields[*index].role == Role::derived) {
                return fail("'{}' is read-only", name);
            }
            return NamedField{world, target, *index};
        }
        const std::vector<Function>& members = entity_properties();
        const auto is_pose = [](const Function& member) {
            return member.form == Form::setter && member.effect == Effect::poses;
        };
        for (std::size_t index = 1; index < members.size(); ++index) {
            if (is_pose(members[index]) && members[index].name == name) {
                return NamedField{world, target, index};
            }
        }
        const std::vector names(std::from_range,
                                members | std::views::filter(is_pose) | std::views::transform(&Function::name));
        return fail("an entity has no '{}' to tween{}", name, suggest(name, names));
    }

    const Type& type() const {
        return target_.part != nullptr ? target_.part->schema().fields[index_].type
                                       : entity_properties()[index_].parameters[0].type;
    }

    Result<Value> get() const {
        // A property's getter stands just before its setter.
        return target_.part != nullptr ? target_.part->get(target_.part->slot_of(target_.entity), index_)
                                       : entity_properties()[index_ - 1].invoke({*world_, target_.entity}, {});
    }

    /// The start value: the field, merged over the part's property `<field>_base` if there is one.
    Result<Value> start() const {
        Result<Value> own = get();
        if (!own || target_.part == nullptr) {
            return own;
        }
        const std::span<const Function> methods = target_.part->methods();
        const auto base =
            std::ranges::find(methods, target_.part->schema().fields[index_].name + "_base", &Function::name);
        if (base == methods.end() || base->form != Form::getter) {
            return own;
        }
        return base->invoke({*world_, target_.entity}, {}).transform([&](Value&& whole) {
            merge(whole, std::move(*own));
            return whole;
        });
    }

    Status set(Value value) const {
        const EntityLookup lookup = entity_lookup(*world_);
        if (target_.part != nullptr) {
            return set_field(*world_, target_.entity, *target_.part, index_, std::move(value), lookup);
        }
        return set_entity_property({*world_, target_.entity}, entity_properties()[index_], std::move(value), lookup);
    }

private:
    NamedField(World& world, TweenTarget target, std::size_t index) : world_(&world), target_(target), index_(index) {}

    World* world_;
    TweenTarget target_;
    std::size_t index_;
};

} // namespace cairn
