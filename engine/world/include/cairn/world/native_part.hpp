#pragma once

#include <cairn/world/world.hpp>

#include <algorithm>
#include <deque>

namespace cairn {

/// The store for parts that are a C++ struct. Beside `schema()`, the struct may have any of these, each returning
/// `void` or `Status`:
///
///     init(const Self&)                         once all of its spawn's parts exist
///     update(const Self&, double dt)            also late_update and frame_update
///     shutdown(const Self&)
///     changed(const Self&, std::string_view)    after that field of a started part is set; an error undoes it
///     check_scale(const Self&)                  after its entity is scaled; an error undoes that
///
/// and `static std::vector<Function> methods()`, where a method named `on_...` receives that message.
template <Described Part>
class NativeStore final : public PartStore {
public:
    NativeStore(World& world, PartTraits traits) : PartStore(traits), world_(world) {
        if constexpr (requires { Part::methods(); }) {
            methods_ = Part::methods();
        }
    }

    const Record& schema() const override { return Part::schema(); }
    std::span<const Function> methods() const override { return methods_; }

    /// A part stays at one address for its life.
    Part& at(Slot slot) { return parts_[slot]; }

    /// Null if the entity has none.
    Part* find(Entity entity) { return has(entity) ? &at(slot_of(entity)) : nullptr; }

    /// Calls `visit(entity, part)` for each running part, oldest first.
    template <class Visit>
    void each(Visit visit) {
        for (const Slot slot : order()) {
            if (slot != no_slot) {
                visit(owner(slot), at(slot));
            }
        }
    }

    Result<Value> get(Slot slot, std::size_t field) override { return schema().fields[field].get(&at(slot)); }

    Status set(Slot slot, std::size_t field, Value value) override {
        const Field& declared = schema().fields[field];
        if constexpr (requires { &Part::changed; }) {
            if (stage(slot) == Stage::started) {
                const Value old = declared.get(&at(slot));
                declared.set(&at(slot), value);
                Status accepted = invoke(slot, &Part::changed, std::string_view(declared.name));
                if (!accepted) {
                    declared.set(&at(slot), old);
                }
                return accepted;
            }
        }
        declared.set(&at(slot), value);
        return {};
    }

    bool handles(std::string_view method) const override {
        return std::ranges::contains(methods_, method, &Function::name);
    }

    Status call(Slot slot, std::string_view method, std::span<const Value> arguments) override {
        if constexpr (requires { &Part::init; }) {
            if (method == "init") {
                return invoke(slot, &Part::init);
            }
        }
        if constexpr (requires { &Part::shutdown; }) {
            if (method == "shutdown") {
                return invoke(slot, &Part::shutdown);
            }
        }
        const auto found = std::ranges::find(methods_, method, &Function::name);
        if (found == methods_.end()) {
            return {};
        }
        List conformed(arguments.begin(), arguments.end());
        conformed.resize(found->parameters.size());
        CAIRN_TRY(conform_arguments(*found, conformed, entity_lookup(world_)));
        CAIRN_TRY(found->invoke({world_, owner(slot)}, conformed));
        return {};
    }

    Status run([[maybe_unused]] Phase phase, [[maybe_unused]] double dt) override {
        if constexpr (requires { &Part::update; }) {
            if (phase == Phase::update) {
                return run_each(phase, &Part::update, dt);
            }
        }
        if constexpr (requires { &Part::late_update; }) {
            if (phase == Phase::late_update) {
                return run_each(phase, &Part::late_update, dt);
            }
        }
        if constexpr (requires { &Part::frame_update; }) {
            if (phase == Phase::frame_update) {
                return run_each(phase, &Part::frame_update, dt);
            }
        }
        return {};
    }

    Status check_scale([[maybe_unused]] Slot slot) override {
        if constexpr (requires { &Part::check_scale; }) {
            return invoke(slot, &Part::check_scale);
        }
        return {};
    }

private:
    Status construct(Slot slot, Entity /*entity*/) override {
        parts_.resize(std::max<std::size_t>(parts_.size(), slot + 1));
        return {};
    }

    Status destruct(Slot slot) override {
        at(slot) = Part();
        return {};
    }

    template <class Callback, class... Arguments>
    Status invoke(Slot slot, Callback callback, Arguments... arguments) {
        const Self self{world_, owner(slot)};
        if constexpr (std::is_void_v<decltype((at(slot).*callback)(self, arguments...))>) {
            (at(slot).*callback)(self, arguments...);
            return {};
        } else {
            return (at(slot).*callback)(self, arguments...);
        }
    }

    template <class Callback>
    Status run_each(Phase phase, Callback callback, double dt) {
        // By index, because a callback may add parts and so move the array.
        for (std::size_t place = 0; place < running(phase); ++place) {
            if (const Slot slot = order()[place]; slot != no_slot) {
                const Entity entity = owner(slot);
                if (Status ran = invoke(slot, callback, dt); !ran) {
                    return blame(world_, entity, name(), std::move(ran.error()));
                }
            }
        }
        return {};
    }

    World& world_;
    std::deque<Part> parts_;
    std::vector<Function> methods_;
};

/// Makes `Part` known to the world by its schema's name.
template <Described Part>
Status register_part(World& world, PartTraits traits = {}) {
    CAIRN_TRY(world.parts.add(std::make_unique<NativeStore<Part>>(world, traits)));
    return {};
}

/// The store of a type that has been registered.
template <Described Part>
NativeStore<Part>& store_of(const World& world) {
    return *static_cast<NativeStore<Part>*>(world.parts.find(Part::schema()));
}

/// The part that a method was called on.
template <Described Part>
Part& part_of(const Self& self) {
    return *store_of<Part>(self.world).find(self.entity);
}

} // namespace cairn
