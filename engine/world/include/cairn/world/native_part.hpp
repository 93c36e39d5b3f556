#pragma once

#include <cairn/world/world.hpp>

#include <algorithm>
#include <deque>

namespace cairn {

/// The half of `NativeStore` that is the same for every struct, so that it is compiled once.
class NativeStoreBase : public PartStore {
public:
    const Record& schema() const final { return schema_; }
    std::span<const Function> methods() const final { return methods_; }

    Result<Value> get(Slot slot, std::size_t field) final;
    Status set(Slot slot, std::size_t field, Value value) final;
    std::shared_ptr<const void> hold_assets(Slot slot, std::size_t field) final;
    bool handles(std::string_view method) const final;
    Status call(Slot slot, std::string_view method, std::span<const Value> arguments) final;

protected:
    NativeStoreBase(World& world, PartTraits traits, const Record& schema, std::vector<Function> methods,
                    bool has_changed);

    World& world() const { return world_; }

private:
    virtual void* address(Slot slot) = 0;
    // Each calls the struct's own, if it has one.
    virtual Status init(Slot slot) = 0;
    virtual Status shutdown(Slot slot) = 0;
    virtual Status changed(Slot slot, FieldId field) = 0;

    World& world_;
    const Record& schema_;
    std::vector<Function> methods_;
    bool has_changed_;
};

/// The store for parts that are a C++ struct. Beside `schema()`, the struct may have any of these, each returning
/// `void` or `Status`:
///
///     init(const Self&)                 once all of its spawn's parts exist
///     update(const Self&, double dt)    also late_update and frame_update
///     shutdown(const Self&)
///     changed(const Self&, FieldId)     after that field of a started part is set; an error undoes it
///     check_scale(const Self&)          after its entity is scaled; an error undoes that
///
/// and `static std::vector<Function> methods()`, where a method named `on_...` receives that message. The assets that
/// its fields refer to are loaded before `init` and before `changed`.
template <Described Part>
class NativeStore final : public NativeStoreBase {
public:
    NativeStore(World& world, PartTraits traits)
        : NativeStoreBase(world, traits, Part::schema(), own_methods(), requires { &Part::changed; }) {}

    /// A part stays at one address until it is removed.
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
    static std::vector<Function> own_methods() {
        if constexpr (requires { Part::methods(); }) {
            return Part::methods();
        }
        return {};
    }

    void* address(Slot slot) override { return &at(slot); }

    Status init([[maybe_unused]] Slot slot) override {
        if constexpr (requires { &Part::init; }) {
            return invoke(slot, &Part::init);
        }
        return {};
    }

    Status shutdown([[maybe_unused]] Slot slot) override {
        if constexpr (requires { &Part::shutdown; }) {
            return invoke(slot, &Part::shutdown);
        }
        return {};
    }

    Status changed([[maybe_unused]] Slot slot, [[maybe_unused]] FieldId field) override {
        if constexpr (requires { &Part::changed; }) {
            return invoke(slot, &Part::changed, field);
        }
        return {};
    }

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
        const Self self{world(), owner(slot)};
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
        for (std::size_t position = 0; position < running(phase); ++position) {
            if (const Slot slot = order()[position]; slot != no_slot) {
                const Entity entity = owner(slot);
                if (Status ran = invoke(slot, callback, dt); !ran) {
                    return in_part(world(), entity, name(), std::move(ran.error()));
                }
            }
        }
        return {};
    }

    std::deque<Part> parts_;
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
