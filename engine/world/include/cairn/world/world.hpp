#pragma once

#include <cairn/core/random.hpp>
#include <cairn/input/input.hpp>
#include <cairn/world/entities.hpp>
#include <cairn/world/part_store.hpp>
#include <cairn/world/save_hooks.hpp>
#include <cairn/world/timers.hpp>
#include <cairn/world/transforms.hpp>

#include <typeindex>

namespace cairn {

class AssetLibrary;
class Profile;
struct World;

/// What the code that is running may touch.
enum class Access : std::uint8_t {
    /// Between ticks: a file's top level, `on_load`, a test, the inspector.
    any,
    /// Shared code in a tick. It may write to local things, but not read them.
    shared,
    /// A local part or timer. It may read shared things, but not write to them.
    local,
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
    Timers timers{Side::shared};
    Timers local_timers{Side::local};
    Input input;
    Random random;
    /// What `math.random` draws from in local code.
    Random local_random;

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
    /// `tick` and `game_ticks` for local timers. Neither goes back, or counts a tick that is run again.
    std::int64_t local_tick = 0;
    double local_game_ticks = 0;

    /// Counts every tick that is run, even again.
    std::uint64_t ticks_run = 0;

    /// See `AccessScope`.
    Access access = Access::any;
    /// A tick's shared code is running, or has called what is running.
    bool in_tick = false;
    /// The tick has been run before, and is run again after a rewind. Local things take no part in it.
    bool rerunning = false;
    /// Not null in an online tick, which may yet be taken back: what its shared code does outside the game. See
    /// `defer`.
    std::vector<std::function<Status()>>* deferred = nullptr;
    /// Counts the loads and restores after which frames must not interpolate.
    std::uint32_t cuts = 0;

    /// Set when the game asks to end.
    std::optional<int> exit_code;
    /// The game is being shut down, so parts that are made now are never started.
    bool ending = false;
    /// A save is being loaded, or a snapshot rewound to: a native `init` leaves its fields as they are, spawns nothing
    /// and sends nothing.
    bool loading = false;
    /// Where systems note the time that they take. Null unless the inspector is open.
    Profile* profile = nullptr;

    /// Destroyed, and waiting for the end of the tick.
    std::vector<Entity> destroyed;

    /// While a frame is being shown, how to undo each change made to a part or to visibility. See frame.hpp.
    std::optional<std::vector<std::function<void()>>> frame_undo;

    /// How far the frame that is being shown lies behind the last tick, in ticks. Zero outside frames.
    double frame_lag = 0;

    Timers& timers_of(Side side) { return side == Side::shared ? timers : local_timers; }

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

    /// Adds it if there is none.
    template <class Service, class... Arguments>
    Service& ensure_service(Arguments&&... arguments) {
        auto* found = service<Service>();
        return found != nullptr ? *found : add_service<Service>(std::forward<Arguments>(arguments)...);
    }

private:
    std::map<std::type_index, std::shared_ptr<void>> services_;
};

struct Self {
    World& world;
    Entity entity;
};

/// While one exists, the code that runs belongs to that side.
class AccessScope {
public:
    AccessScope(World& world, Access access) : world_(world), outer_(std::exchange(world.access, access)) {}
    AccessScope(World& world, Side side)
        : AccessScope(world, side == Side::local ? Access::local
                             : world.in_tick     ? Access::shared
                                                 : Access::any) {}
    AccessScope(const AccessScope&) = delete;
    AccessScope& operator=(const AccessScope&) = delete;
    ~AccessScope() { world_.access = outer_; }

private:
    World& world_;
    Access outer_;
};

/// Whether the code that is running may read the entity. Searches leave out those that it may not.
inline bool can_read(const World& world, Entity entity) {
    return !entity.is_local() || world.access != Access::shared;
}

/// Fails if the code that is running may not use the entity with that effect.
Status check_access(const World& world, Entity entity, Effect effect);

/// Does something that cannot be undone: now or, for shared code in an online tick, once that tick is confirmed.
Status defer(World& world, std::function<Status()> effect);

/// Whether the code that is running must get the same answers on other machines.
inline bool is_shared_online(const World& world) {
    return !world.input.is_own_view() && world.access != Access::local;
}

/// The side of what the running code makes, such as a timer with no owner.
inline Side running_side(const World& world) {
    return world.access == Access::local ? Side::local : Side::shared;
}

/// An entity with no parts. `spawn` makes one with its parts. It is local if that is asked for, if its parent is, or if
/// local code makes it.
Entity create_entity(World& world, Entity parent = {}, Side side = Side::shared);

/// The entity and all under it stop running and being found now, and are removed by `finish_destruction`.
void destroy(World& world, Entity entity);

/// Shuts down and removes everything destroyed so far, and whatever that destroys in turn.
Status finish_destruction(World& world);

/// Begins the game's end: passes each running Lua part to `shut_down`, newest entity first, and removes nothing, so
/// that they can find and read anything.
Status shut_down_scripts(World& world, const std::function<Status(Entity, PartStore&)>& shut_down);

/// Runs every part's `shutdown`, those of Lua parts first, and empties the world.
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
/// updated with a `dt` of zero. Local parts follow all the shared ones.
Status run_phase(World& world, Phase phase, double real_seconds);

/// Accepts an entity that exists, or the name of a living one.
EntityLookup entity_lookup(const World& world);
/// The same, but it refuses a local entity. `lookup` must outlive it.
EntityLookup shared_only(const EntityLookup& lookup);

/// The same error, naming the entity and the part unless it already names an entity.
std::unexpected<Error> in_part(const World& world, Entity entity, std::string_view part, Error error);

} // namespace cairn
