#pragma once

#include <cairn/assets/made.hpp>
#include <cairn/core/paged_array.hpp>
#include <cairn/state/snapshot.hpp>
#include <cairn/world/part_values.hpp>

namespace cairn {

/// The shared entities in a snapshot, by index.
struct EntityTable {
    /// All of an index but its pose.
    struct Row {
        /// Of its entity, or of the next one to use it.
        std::uint32_t generation = 1;
        /// Zero if the index is free.
        std::uint64_t serial = 0;
        Entity parent;
        /// See `Hierarchy::attachment`.
        std::uint64_t attachment = 0;
        bool visible = true;
        std::string name;
        std::vector<std::string> tags;

        bool operator==(const Row&) const = default;
    };
    /// As bits, so that -0 differs from 0.
    using PoseBits = std::array<std::uint64_t, sizeof(Pose) / sizeof(std::uint64_t)>;

    const Row& row(std::int32_t index) const {
        static const Row unused;
        return rows[index] ? *rows[index] : unused;
    }
    Pose pose(std::int32_t index) const { return std::bit_cast<Pose>(poses[index]); }
    bool has(Entity entity) const {
        return !entity.is_local() && row(entity.index).serial != 0 && row(entity.index).generation == entity.generation;
    }

    PagedArray<std::shared_ptr<const Row>> rows;
    PagedArray<PoseBits> poses;
    std::shared_ptr<const Entities::Pool> pool;
    /// What the last refresh added, roughly.
    std::size_t new_bytes = 0;
};

/// Reads a world's shared entities as an `EntityTable` has them, with no copy of them all.
struct LiveEntities {
    EntityTable::Row row(std::int32_t index) const;
    const Pose& pose(std::int32_t index) const { return world.transforms.local(world.entities.at(index)); }
    bool has(Entity entity) const { return !entity.is_local() && world.entities.exists(entity); }

    const World& world;
    const Entities::Pool* pool = &world.entities.shared_pool();
};

struct Snapshot {
    struct Parts {
        PartStore* store = nullptr;
        std::shared_ptr<const PartStore::Layout> layout;
        std::shared_ptr<const PartValues> values;
    };

    struct Property {
        const Function* getter = nullptr;
        const Function* setter = nullptr;
        Value value;
    };

    struct System {
        std::string name;
        /// Null for a system that has nothing to save.
        std::shared_ptr<const SystemSnapshot> state;
    };

    std::int64_t tick = 0;
    double game_ticks = 0;
    double dt = 0;
    Random random;
    Input::Records input;
    EntityTable entities;
    /// In the order of registration.
    std::vector<Parts> parts;
    Timers::List timers;
    std::vector<Property> properties;
    /// In the order of `World::save_hooks`.
    std::vector<System> systems;
    std::shared_ptr<const MadeAssets> made_assets;
};

/// The snapshot of a system that has only `SaveHooks::save`.
struct ValueSnapshot final : SystemSnapshot {
    explicit ValueSnapshot(Value saved) : value(std::move(saved)) {}
    Value to_value() const override { return value; }

    Value value;
};

/// Keeps an `EntityTable` equal to a world's entities, by reading those that have changed. It is a service of each
/// world that has taken a snapshot.
class EntityTracker {
public:
    explicit EntityTracker(World& world);

    static EntityTracker& of(World& world);

    const EntityTable& refresh();
    /// Makes the world's shared entities those of `target`. Those that go must have no parts left.
    void rewind(const EntityTable& target);

private:
    World& world_;
    Transforms::Watcher watcher_;
    EntityTable table_;
    std::vector<Entity> moved_;
};

/// For a snapshot that was just taken without its entities.
SavedWorld to_saved_world(const Snapshot& snapshot, const LiveEntities& entities);

Status check_between_ticks(const World& world);

/// Sets a property, unless it has that value.
Status restore_property(World& world, const Function& getter, const Function& setter, const Value& value);

} // namespace cairn
