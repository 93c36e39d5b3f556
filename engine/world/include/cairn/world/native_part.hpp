#pragma once

#include <cairn/world/world.hpp>

#include <algorithm>
#include <deque>

namespace cairn {

/// Returns what `work` does, or an error for the exception that it throws, as a game's own C++ may.
auto catching(const auto& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return fail("there is not enough memory");
    } catch (const std::exception& exception) {
        return fail("C++ threw an exception: {}", exception.what());
    }
}

/// Which of a part's fields a rewind has changed.
class ChangedFields {
public:
    explicit ChangedFields(const Record& schema) : schema_(&schema) {}

    void add(std::size_t field) { bits_ |= bit_of(field); }
    bool is_empty() const { return bits_ == 0; }

    /// Whether any of these members is one.
    template <auto... Pointers>
    bool has() const {
        return any([](FieldId field) { return field.is<Pointers...>(); });
    }
    /// Whether any member but these is one.
    template <auto... Pointers>
    bool has_other_than() const {
        return any([](FieldId field) { return !field.is<Pointers...>(); });
    }

private:
    /// The fields from the 64th on share a bit.
    static std::uint64_t bit_of(std::size_t field) { return std::uint64_t{1} << std::min<std::size_t>(field, 63); }

    bool any(bool (*test)(FieldId)) const {
        for (std::size_t field = 0; field < schema_->fields.size(); ++field) {
            if ((bits_ & bit_of(field)) != 0 && test(FieldId(schema_->fields[field]))) {
                return true;
            }
        }
        return false;
    }

    const Record* schema_;
    std::uint64_t bits_ = 0;
};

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

    std::shared_ptr<const PartValues> values(bool is_repeated) final;
    Status begin_rewind(const Layout& target, const PartValues& values) final;
    Status rewind(const std::shared_ptr<const Layout>& target, const PartValues& values) final;
    Status end_rewind() final;

protected:
    /// Which callbacks the struct has.
    struct Callbacks {
        bool has_changed = false;
        bool has_init_or_shutdown = false;
        bool has_rewound = false;
    };

    NativeStoreBase(World& world, PartTraits traits, const Record& schema, std::vector<Function> methods,
                    Callbacks callbacks);
    ~NativeStoreBase() override;

    World& world() const { return world_; }

private:
    virtual void* address(Slot slot) = 0;
    // Each calls the struct's own, if it has one.
    virtual Status init(Slot slot) = 0;
    virtual Status shutdown(Slot slot) = 0;
    virtual Status changed(Slot slot, FieldId field) = 0;
    virtual Status rewound(Slot slot, const ChangedFields& fields) = 0;

    class Values;
    void capture(Values& into, bool is_tracked);
    const Values& refresh_captured();
    /// Whether a part whose fields a snapshot changes is shut down and started again.
    bool is_rebuilt() const {
        return !callbacks_.has_rewound && (callbacks_.has_changed || callbacks_.has_init_or_shutdown);
    }
    Status rewind_fields(Slot slot, const Values& target, bool is_new);

    World& world_;
    const Record& schema_;
    std::vector<Function> methods_;
    Callbacks callbacks_;
    /// The fields as of the last snapshot or rewind, or null.
    std::unique_ptr<Values> captured_;
    /// Between `rewind` and `end_rewind`.
    std::vector<std::pair<Slot, ChangedFields>> rewound_;
};

/// The store for parts that are a C++ struct. Beside `schema()`, the struct may have any of these, each returning
/// `void` or `Status`:
///
///     init(const Self&)                 once all of its spawn's parts exist
///     update(const Self&, double dt)    also late_update and frame_update
///     shutdown(const Self&)
///     changed(const Self&, FieldId)     after that field of a started part is set; an error undoes it
///     check_scale(const Self&)          after its entity is scaled; an error undoes that
///     rewound(const Self&, const ChangedFields&)
///                                       after a snapshot has set those fields. Without it, a part that has `init`,
///                                       `shutdown` or `changed` is shut down and started again instead
///
/// and `static std::vector<Function> methods()`, where a method named `on_...` receives that message. The assets that
/// its fields refer to are loaded before `init` and before `changed`.
template <Described Part>
class NativeStore final : public NativeStoreBase {
public:
    NativeStore(World& world, PartTraits traits)
        : NativeStoreBase(world, traits, Part::schema(), own_methods(),
                          {.has_changed = requires { &Part::changed; },
                           .has_init_or_shutdown = requires { &Part::init; } || requires { &Part::shutdown; },
                           .has_rewound = requires { &Part::rewound; }}) {}

    /// A part stays at one address until it is removed.
    Part& at(Slot slot) { return slot >= 0 ? parts_[slot] : local_parts_[-2 - slot]; }

    /// Null if the entity has none, or no longer exists.
    Part* find(Entity entity) {
        const Slot slot = slot_of(entity);
        return slot != no_slot && owner(slot) == entity ? &at(slot) : nullptr;
    }

    /// Calls `visit(entity, part)` for each running part of one side, oldest first.
    template <class Visit>
    void each(Side side, Visit visit) {
        each_slot(side, [&](Slot slot) { visit(owner(slot), at(slot)); });
    }

    /// The shared parts, then the local ones.
    template <class Visit>
    void each(Visit visit) {
        each_slot([&](Slot slot) { visit(owner(slot), at(slot)); });
    }

    Status run([[maybe_unused]] Side side, [[maybe_unused]] Phase phase, [[maybe_unused]] double dt) override {
        if constexpr (requires { &Part::update; }) {
            if (phase == Phase::update) {
                return run_each(side, phase, &Part::update, dt);
            }
        }
        if constexpr (requires { &Part::late_update; }) {
            if (phase == Phase::late_update) {
                return run_each(side, phase, &Part::late_update, dt);
            }
        }
        if constexpr (requires { &Part::frame_update; }) {
            if (phase == Phase::frame_update) {
                return run_each(side, phase, &Part::frame_update, dt);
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

    Status rewound([[maybe_unused]] Slot slot, [[maybe_unused]] const ChangedFields& fields) override {
        if constexpr (requires { &Part::rewound; }) {
            return invoke(slot, &Part::rewound, fields);
        }
        return {};
    }

    Status construct(Slot slot, Entity /*entity*/) override {
        std::deque<Part>& parts = slot >= 0 ? parts_ : local_parts_;
        parts.resize(std::max<std::size_t>(parts.size(), slot >= 0 ? slot + 1 : -1 - slot));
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
    Status run_each(Side side, Phase phase, Callback callback, double dt) {
        // By index, because a callback may add parts and so move the array.
        for (std::size_t position = 0; position < running(side, phase); ++position) {
            if (const Slot slot = order(side)[position]; slot != no_slot) {
                const Entity entity = owner(slot);
                if (Status ran = catching([&] { return invoke(slot, callback, dt); }); !ran) {
                    return in_part(world(), entity, name(), std::move(ran.error()));
                }
            }
        }
        return {};
    }

    std::deque<Part> parts_;
    std::deque<Part> local_parts_;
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
    return static_cast<NativeStore<Part>&>(world.parts.at(Part::schema()));
}

/// The part that a method was called on.
template <Described Part>
Part& part_of(const Self& self) {
    return *store_of<Part>(self.world).find(self.entity);
}

} // namespace cairn
