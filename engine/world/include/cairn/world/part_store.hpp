#pragma once

#include <cairn/core/dirty_set.hpp>
#include <cairn/core/signed_array.hpp>
#include <cairn/schema/field_id.hpp>
#include <cairn/schema/function.hpp>

namespace cairn {

class Hasher;
class PartValues;

/// The callbacks that run on every part of a type in turn.
enum class Phase { update, late_update, frame_update };

struct PartTraits {
    /// Types with a lower order update first; equal ones go by name.
    int order = 0;
    /// A game's own part shadows a built-in one of the same name.
    bool built_in = false;
    /// Whether it only describes what is shown, so that `frame_update` may set its fields for a frame.
    bool cosmetic = false;
    /// Scripted parts start after native ones and shut down before them, so they can rely on a Body being there.
    bool scripted = false;
    /// Whether it runs at normal speed, timers included, while the game is paused or slowed.
    bool real_time = false;
    /// Whether it acts on other entities, so that a local entity cannot have it.
    bool must_be_shared = false;
    /// Whether all code that writes its persistent members directly calls `mark_changed` or `mark_state_changed`, so
    /// that a snapshot need not read the parts that were left alone.
    bool marks_changes = false;
};

/// All the parts of one type, whether it was declared in C++ or in a script.
///
/// A part has the same slot until it is removed. This class tracks slots and their order; a subclass holds the data.
class PartStore {
public:
    /// Counts up from 0 for the parts of shared entities, and down from -2 for those of local ones.
    using Slot = std::int32_t;
    static constexpr Slot no_slot = -1;

    /// `editing` is a started part that is being given several fields at once: their assets are loaded as they are set,
    /// but `changed` is not called.
    enum class Stage : std::uint8_t { created, started, editing, shutting_down };

    explicit PartStore(PartTraits traits) : traits_(traits) {}
    PartStore(const PartStore&) = delete;
    PartStore& operator=(const PartStore&) = delete;
    virtual ~PartStore() = default;

    virtual const Record& schema() const = 0;
    virtual std::span<const Function> methods() const { return {}; }
    const std::string& name() const { return schema().name; }
    const PartTraits& traits() const { return traits_; }

    /// For an entity that exists.
    Slot slot_of(Entity entity) const { return slots_.contains(entity.index) ? slots_[entity.index] : no_slot; }
    bool has(Entity entity) const { return slot_of(entity) != no_slot; }
    Entity owner(Slot slot) const { return rows_[slot].owner; }
    Stage& stage(Slot slot) { return rows_[slot].stage; }

    /// The slots of one side's parts that run, oldest first, with `no_slot` in the gaps that others left.
    std::span<const Slot> order(Side side) const { return pool_of(side).order; }
    /// How much of `order` takes part in `phase`: a part's first update is in the tick after the one that made it.
    std::size_t running(Side side, Phase phase) const {
        return phase == Phase::frame_update ? order(side).size() : pool_of(side).running;
    }
    /// How many parts run.
    std::size_t count() const {
        return pools_[0].order.size() - pools_[0].gaps + pools_[1].order.size() - pools_[1].gaps;
    }

    /// Calls `visit(slot)` for each running part, oldest first. It may add parts, which are not visited.
    void each_slot(Side side, const auto& visit) const {
        for (std::size_t position = 0, count = order(side).size(); position < count; ++position) { // NOLINT(*-convert)
            if (const Slot slot = order(side)[position]; slot != no_slot) {
                visit(slot);
            }
        }
    }
    /// The shared parts, then the local ones.
    void each_slot(const auto& visit) const {
        each_slot(Side::shared, visit);
        each_slot(Side::local, visit);
    }

    /// Adds a part with its defaults, not yet started.
    Result<Slot> add(Entity entity);
    /// Takes the part out of `order`. It can still be read. Returns whether it was there.
    bool stop_updating(Slot slot);
    /// Puts a stopped part back, at the end.
    void resume_updating(Slot slot);
    Status remove(Slot slot);
    void begin_tick();

    virtual Result<Value> get(Slot slot, std::size_t field) = 0;
    /// Takes a conformed value. A started part may still refuse it, and then keeps the old one.
    virtual Status set(Slot slot, std::size_t field, Value value) = 0;

    /// While the result exists, the assets that the field refers to now stay loaded. Null if it can refer to none.
    virtual std::shared_ptr<const void> hold_assets(Slot /*slot*/, std::size_t /*field*/) { return nullptr; }

    /// Whether `call` would find a method of this name, such as `on_collision_enter`.
    virtual bool handles(std::string_view method) const = 0;
    /// The names that `handles` accepts.
    virtual std::vector<std::string> method_names() const;
    /// Calls `init`, `shutdown` or a handler on one part. One that the type lacks does nothing.
    virtual Status call(Slot slot, std::string_view method, std::span<const Value> arguments) = 0;
    virtual Status run(Side side, Phase phase, double dt) = 0;
    /// Lets a part refuse a scale that its entity has just been given.
    virtual Status check_scale(Slot /*slot*/) { return {}; }

    /// Adds the owner and the persistent fields of every running shared part.
    virtual Status hash(Hasher& hasher);

    // Snapshots. `set` marks its own writes.

    /// Notes a direct write to any of a part's persistent members.
    void mark_changed(Slot slot) {
        authored_changes_.mark(slot);
        state_changes_.mark(slot);
    }
    /// Notes a direct write to members whose role is `state` alone, which costs a snapshot less.
    void mark_state_changed(Slot slot) { state_changes_.mark(slot); }

    /// Which entity has each shared slot, and the order of updating.
    struct Layout {
        /// By slot. None for a free one.
        std::vector<Entity> owners;
        std::vector<Slot> order;
    };
    /// Between ticks. It is the same object until a part is added or removed.
    const std::shared_ptr<const Layout>& layout();
    /// The fields of the shared parts. Unless `is_repeated`, nothing is retained to make the next call quicker.
    virtual std::shared_ptr<const PartValues> values(bool is_repeated) = 0;

    /// Shuts down the parts that `rewind` will remove or cannot change in place, while the world is still whole.
    virtual Status begin_rewind(const Layout& target, const PartValues& values) = 0;
    /// Makes the shared parts those of a snapshot. Their entities exist by then.
    virtual Status rewind(const std::shared_ptr<const Layout>& target, const PartValues& values) = 0;
    /// Tells the parts that `rewind` changed in place, once those that it added have started.
    virtual Status end_rewind() { return {}; }

protected:
    virtual Status construct(Slot slot, Entity entity) = 0;
    virtual Status destruct(Slot slot) = 0;

    /// Gives the shared slots their owners and order, without constructing or destructing anything. A part in a slot
    /// whose owner changes is left at `stage_of_new`.
    void restore_layout(const std::shared_ptr<const Layout>& target, Stage stage_of_new);

    DirtySet authored_changes_;
    DirtySet state_changes_;

private:
    struct Row {
        Entity owner;
        /// Its index in `order`, or -1 once it has stopped updating.
        std::int32_t position = -1;
        Stage stage = Stage::created;
    };

    /// The slots of one side.
    struct Pool {
        /// How many slots have been given out.
        std::int32_t used = 0;
        std::vector<Slot> free;
        std::vector<Slot> order;
        std::size_t gaps = 0;
        std::size_t running = 0;
    };

    Pool& pool_of(Side side) { return pools_[std::to_underlying(side)]; }
    const Pool& pool_of(Side side) const { return pools_[std::to_underlying(side)]; }

    PartTraits traits_;
    /// By entity index.
    SignedArray<Slot> slots_;
    SignedArray<Row> rows_;
    std::array<Pool, 2> pools_;
    /// Null once it is out of date.
    std::shared_ptr<const Layout> layout_;
};

/// The part types of one world, by name.
class PartRegistry {
public:
    /// Fails if the name does not start with a capital, if the game already has a part of that name, or if a
    /// C++ part's table contradicts itself.
    Result<PartStore*> add(std::unique_ptr<PartStore> store);

    /// An error suggests the nearest name.
    Result<PartStore*> find(std::string_view name) const;
    PartStore* find(const Record& schema) const;
    /// Throws if the type has not been registered.
    PartStore& at(const Record& schema) const;

    /// In the order of registration, so an index into it stays valid.
    std::span<const std::unique_ptr<PartStore>> registered() const { return stores_; }
    /// In the order of updating. A copy of the pointer stays unchanged even if a callback declares another type.
    std::shared_ptr<const std::vector<PartStore*>> ordered() const { return ordered_; }

private:
    std::vector<std::unique_ptr<PartStore>> stores_;
    /// Each store's, side by side, since every `store_of` searches them.
    std::vector<const Record*> schemas_;
    std::shared_ptr<const std::vector<PartStore*>> ordered_ = std::make_shared<std::vector<PartStore*>>();
    std::map<std::string, PartStore*, std::less<>> by_name_;
};

} // namespace cairn
