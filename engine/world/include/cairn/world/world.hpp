#pragma once

#include <cairn/core/random.hpp>
#include <cairn/input/input.hpp>
#include <cairn/world/entities.hpp>
#include <cairn/world/part_store.hpp>
#include <cairn/world/timers.hpp>
#include <cairn/world/transforms.hpp>

#include <typeindex>

namespace cairn {

class AssetLibrary;
class Profile;
struct World;

/// What a system's `SaveHooks` are given while a save is loaded.
struct SavedState {
    /// What its `save` returned, in this version or an earlier one. Nil if the save has nothing under its name.
    const Value& state;
    /// Whether this same build of the engine wrote it. State in a private layout may be read only then; otherwise the
    /// system rebuilds its state from its parts' fields.
    bool is_same_build = false;
};

/// Saves, restores and hashes the state of a system that is not in any part's fields. Any member but the name may be
/// empty.
///
/// Loading shuts down every native part, brings the entities back with their poses, calls each `prepare`, adds the
/// parts with their fields, runs native parts' `init`, and calls each `restore`.
struct SaveHooks {
    /// Saves contain it, so it must never change.
    std::string name;
    /// Between ticks. It changes nothing. A string may hold any bytes.
    Result<Value> (*save)(World& world) = nullptr;
    Status (*prepare)(World& world, const SavedState& saved) = nullptr;
    Status (*restore)(World& world, const SavedState& saved) = nullptr;
    /// Adds its state to the state hash.
    void (*hash)(World& world, Hasher& hasher) = nullptr;
};

/// Everything that a running game is. There is no other state, so several worlds can share a process.
struct World {
    explicit World(AssetLibrary& library);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    AssetLibrary& assets;
    Entities entities;
    Hierarchy hierarchy;
    Transforms transforms{hierarchy};
    PartRegistry parts;
    /// What scripts see under `cairn.`; a name such as `input.down` makes its table.
    std::vector<Function> functions;
    Timers timers;
    Input input;
    Random random;

    std::vector<SaveHooks> save_hooks;

    /// Zero while the game loads, and 1 in the first update. It goes on while the game is paused.
    std::int64_t tick = 0;
    /// Real seconds in a tick.
    double tick_length = 1.0 / 60;
    /// What the game has set, which applies from the next tick.
    double time_scale = 1;
    bool paused = false;
    /// Seconds of the game's time in this tick: `tick_length` scaled, and zero while paused.
    double dt = 1.0 / 60;
    /// The game's clock, in ticks of full length.
    double game_ticks = 0;

    /// Set when the game asks to end.
    std::optional<int> exit_code;
    /// The game is being shut down, so parts that are made now are never started.
    bool ending = false;
    /// A save is being loaded: a native `init` leaves its fields as they are, spawns nothing and sends nothing.
    bool loading = false;
    /// Where systems note the time that they take. Null unless the inspector is open.
    Profile* profile = nullptr;

    /// Destroyed, and waiting for the end of the tick.
    std::vector<Entity> destroyed;

    /// While a frame is being shown, how to undo each change made to a part or to visibility. See frame.hpp.
    std::optional<std::vector<std::function<void()>>> frame_undo;

    /// A higher module's state for this world, such as the physics, found by its type.
    template <class Service, class... Arguments>
    Service& add_service(Arguments&&... arguments) {
        const auto service = std::make_shared<Service>(std::forward<Arguments>(arguments)...);
        services_[typeid(Service)] = service;
        return *service;
    }

    /// Null if there is none.
    template <class Service>
    Service* service() const {
        const auto found = services_.find(typeid(Service));
        return found == services_.end() ? nullptr : static_cast<Service*>(found->second.get());
    }

private:
    std::map<std::type_index, std::shared_ptr<void>> services_;
};

struct Self {
    World& world;
    Entity entity;
};

/// An entity with no parts. `spawn` makes one with its parts.
Entity create_entity(World& world, Entity parent = {});

/// The entity and all under it stop running and being found now, and are removed by `finish_destruction`.
void destroy(World& world, Entity entity);

/// Shuts down and removes everything destroyed so far, and whatever that destroys in turn.
Status finish_destruction(World& world);

/// Runs every part's `shutdown`, newest entity first, and empties the world. Lua parts shut down while every entity
/// still exists, so that they can find and read anything.
Status shut_down_world(World& world);

/// A part that was just added to an entity.
struct NewPart {
    Entity entity;
    PartStore* store = nullptr;
    /// Where it was written, for errors.
    Origin origin;
};

/// Runs `init` on each part that is still there, native parts first.
Status start_parts(World& world, std::span<const NewPart> parts);

/// Runs the part's `shutdown` and removes it at once. Does nothing if the entity has no such part.
Status remove_part(World& world, Entity entity, PartStore& store);

/// Checks `value` and writes it to a field of a part that the entity has.
Status set_field(World& world, Entity entity, PartStore& store, std::size_t field, Value value,
                 const EntityLookup& lookup);

/// `PartStore::call`, with the entity and the part named in any error.
Status call_part(World& world, Entity entity, PartStore& store, std::string_view method,
                 std::span<const Value> arguments);

/// Calls `handler`, such as `on_damage`, on each running part of the entity that has it.
Status send(World& world, Entity entity, std::string_view handler, std::span<const Value> arguments);

/// Counts the next tick, and works out its `dt`.
void advance_clock(World& world);

/// `real_seconds` have passed. Each part type gets the time of its own clock, game or real, and none is
/// updated with a `dt` of zero.
Status run_phase(World& world, Phase phase, double real_seconds);

/// Accepts an entity that exists, or the name of a living one.
EntityLookup entity_lookup(const World& world);

/// The same error, naming the entity and the part unless it already names an entity.
std::unexpected<Error> in_part(const World& world, Entity entity, std::string_view part, Error error);

} // namespace cairn
