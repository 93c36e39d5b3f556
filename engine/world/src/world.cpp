#include <cairn/world/world.hpp>

#include <cairn/assets/library.hpp>
#include <cairn/core/profile.hpp>
#include <cairn/schema/patch.hpp>
#include <cairn/world/doomed_locals.hpp>
#include <cairn/world/guessed_writes.hpp>
#include <cairn/world/player_option.hpp>
#include <cairn/world/spawned_locals.hpp>
#include <cairn/world/tweens.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

using Stage = PartStore::Stage;

/// Returns whether the part needs its `shutdown`: it has started, and is not ending already.
bool begin_shutdown(Entity entity, PartStore& store) {
    const PartStore::Slot slot = store.slot_of(entity);
    return slot != PartStore::no_slot && std::exchange(store.stage(slot), Stage::shutting_down) == Stage::started;
}

/// Children before parents, and types in the reverse of their updating order.
Status each_to_shut_down(World& world, std::span<const Entity> entities, bool scripted, const auto& shut_down) {
    const auto stores = world.parts.ordered();
    for (const Entity entity : std::views::reverse(entities)) {
        for (PartStore* store : std::views::reverse(*stores)) {
            if (store->traits().scripted == scripted && begin_shutdown(entity, *store)) {
                CAIRN_TRY(shut_down(entity, *store));
            }
        }
    }
    return {};
}

Status shut_down_all(World& world, std::span<const Entity> entities, bool scripted) {
    return each_to_shut_down(world, entities, scripted, [&](Entity entity, PartStore& store) {
        return call_part(world, entity, store, "shutdown", {});
    });
}

/// A save does not hold such an asset, so it could not be loaded.
Status check_no_local_asset(Value& value) {
    Status status;
    each_value(value, [&](const Value& inner) {
        if (const auto* id = inner.get_if<std::string>(); id != nullptr && is_local_asset(*id)) {
            status = fail("a shared part cannot use '{}', which local code made", *id);
        }
    });
    return status;
}

/// Some destroyed entities and all under them, in an order that has each parent before its children.
std::vector<Entity> parents_first(const World& world, std::span<const Entity> destroyed) {
    std::vector<Entity> ordered;
    for (const Entity entity : destroyed) {
        if (const Entity parent = world.hierarchy.parent(entity); !parent || world.entities.alive(parent)) {
            world.hierarchy.walk(entity, [&](Entity below) {
                ordered.push_back(below);
                return true;
            });
        }
    }
    return ordered;
}

Status release(World& world, Entity entity) {
    for (const auto& store : world.parts.registered()) {
        if (store->has(entity)) {
            CAIRN_TRY(store->remove(store->slot_of(entity)));
        }
    }
    world.transforms.touch(entity);
    world.hierarchy.attach(entity, {});
    world.entities.release(entity);
    return {};
}

/// A table that lies on a cycle comes from a script whole, and fits a list or a map that may hold anything.
bool is_linked_table_for(const Type& type, const Value& value) {
    const auto* object = value.get_if<ScriptObject>();
    return object != nullptr && object->description.starts_with("a table that is linked") && type.element &&
           type.element->kind == Kind::any;
}

Status start_part(World& world, const NewPart& part) {
    const PartStore::Slot slot = part.store->slot_of(part.entity);
    if (world.ending || !world.entities.alive(part.entity) || slot == PartStore::no_slot ||
        part.store->stage(slot) != Stage::created) {
        return {};
    }
    part.store->stage(slot) = Stage::started;
    std::optional<FirstRunScope> first_run;
    if (part.entity.is_local()) {
        first_run.emplace(world);
    }
    Status started = call_part(world, part.entity, *part.store, "init", {});
    if (!started) {
        // A part that failed to start gets no shutdown.
        if (part.store->slot_of(part.entity) == slot) {
            part.store->stage(slot) = Stage::created;
        }
        Value place;
        place.origin = part.origin;
        return at(place, std::move(started.error()));
    }
    return {};
}

} // namespace

World::World(AssetLibrary& library) : assets(library) {}

World::~World() = default;

Status check_access(const World& world, Entity entity, Effect effect) {
    if (effect == Effect::reads && !can_read(world, entity)) {
        return fail("shared code cannot read a local_only entity, which differs from machine to machine: write to it, "
                    "send it a message, or read it from a local part");
    }
    // A frame's writes are all undone.
    if (effect != Effect::reads && !entity.is_local() && world.access == Access::local && !world.frame_undo) {
        return fail("a local_only part cannot change what is shared, since that would happen on this machine alone");
    }
    return {};
}

Status defer(World& world, std::function<Status()> effect) {
    if (world.deferred == nullptr || world.access == Access::local) {
        return effect();
    }
    world.deferred->push_back(std::move(effect));
    return {};
}

Entity create_entity(World& world, Entity parent, Side side) {
    const Entity entity = world.entities.create(std::max({side, parent.side(), running_side(world)}));
    world.hierarchy.add(entity);
    world.hierarchy.attach(entity, parent);
    world.transforms.add(entity);
    return entity;
}

void destroy(World& world, Entity entity) {
    if (!world.entities.alive(entity)) {
        return;
    }
    std::vector<Entity> doomed;
    world.hierarchy.walk(entity, [&](Entity below) {
        if (!world.entities.alive(below)) {
            return false;
        }
        if (below.is_local() && world.access != Access::local) {
            if (SpawnedLocals::Spawn* spawn = SpawnedLocals::find(world, below)) {
                spawn->was_destroyed_by_shared_code = true;
            }
            if (DoomedLocals::for_guess(world) != nullptr) {
                doomed.push_back(below);
                return false;
            }
        }
        world.entities.mark_destroyed(below);
        world.destroyed.push_back(below);
        for (const auto& store : world.parts.registered()) {
            if (store->has(below)) {
                store->stop_updating(store->slot_of(below));
            }
        }
        return true;
    });
    for (const Entity local : doomed) {
        DoomedLocals::for_guess(world)->add(local, /*loses_parent=*/local != entity);
    }
}

Status finish_destruction(World& world) {
    // Nothing is released until every shutdown has run, so that each can still read the others.
    constexpr int max_rounds = 100'000;
    int rounds = 0;
    for (std::size_t done = 0; done < world.destroyed.size();) {
        if (++rounds > max_rounds) {
            return fail("shutdowns have destroyed more entities {} times in a row: does one spawn and destroy another "
                        "of itself?",
                        max_rounds);
        }
        const std::vector<Entity> batch = parents_first(world, std::span(world.destroyed).subspan(done));
        done = world.destroyed.size();
        CAIRN_TRY(shut_down_all(world, batch, /*scripted=*/true));
        CAIRN_TRY(shut_down_all(world, batch, /*scripted=*/false));
    }
    const std::vector<Entity> all = parents_first(world, world.destroyed);
    for (const Entity entity : std::views::reverse(all)) {
        CAIRN_TRY(release(world, entity));
    }
    world.destroyed.clear();
    return {};
}

Status shut_down_scripts(World& world, const std::function<Status(Entity, PartStore&)>& shut_down) {
    world.ending = true;
    std::vector<Entity> entities = world.entities.all();
    std::ranges::sort(entities, {}, [&](Entity entity) { return world.entities.serial(entity); });
    return each_to_shut_down(world, entities, /*scripted=*/true, shut_down);
}

Status shut_down_world(World& world) {
    CAIRN_TRY(shut_down_scripts(
        world, [&](Entity entity, PartStore& store) { return call_part(world, entity, store, "shutdown", {}); }));
    for (const Entity entity : world.entities.all()) {
        destroy(world, entity);
    }
    return finish_destruction(world);
}

Status start_parts(World& world, std::span<const NewPart> parts) {
    for (const bool scripted : {false, true}) {
        for (const NewPart& part : parts) {
            if (part.store->traits().scripted == scripted) {
                CAIRN_TRY(start_part(world, part));
            }
        }
    }
    return {};
}

Status remove_part(World& world, Entity entity, PartStore& store) {
    const PartStore::Slot slot = store.slot_of(entity);
    if (slot == PartStore::no_slot || store.stage(slot) == Stage::shutting_down) {
        return {};
    }
    Status shut = begin_shutdown(entity, store) ? call_part(world, entity, store, "shutdown", {}) : Status();
    world.timers_of(entity.side()).drop_those_of(entity, store);
    drop_tweens(world, {entity, &store});
    CAIRN_TRY(store.remove(slot));
    return shut;
}

Status set_field(World& world, Entity entity, PartStore& store, std::size_t field, Value value,
                 const EntityLookup& lookup) {
    const Field& declared = store.schema().fields[field];
    const PartStore::Slot slot = store.slot_of(entity);
    const auto write = [&]() -> Status {
        if (declared.role == Role::derived) {
            return at(value, fail("is read-only"));
        }
        CAIRN_TRY(check_access(world, entity, Effect::writes));
        if (!store.traits().scripted || !is_linked_table_for(declared.type, value)) {
            CAIRN_TRY(conform(declared.type, value, entity.is_local() ? lookup : shared_only(lookup)));
        }
        if (!entity.is_local() && !store.traits().scripted && !world.frame_undo) {
            CAIRN_TRY(check_no_local_asset(value));
        }
        if (world.frame_undo && declared.is_persistent()) {
            if (!store.traits().cosmetic) {
                return fail("cannot be set in frame_update, which may change only what is shown");
            }
            Result<Value> old = store.get(slot, field);
            CAIRN_TRY(old);
            world.frame_undo->emplace_back(
                [&store, slot, field, old = *old] { std::ignore = store.set(slot, field, old); });
        }
        return store.set(slot, field, std::move(value));
    };
    if (Status written = write(); !written) {
        return in_part(world, entity, store.name(), in_field(std::move(written.error()), declared.name).error());
    }
    return {};
}

Status call_part(World& world, Entity entity, PartStore& store, std::string_view method,
                 std::span<const Value> arguments) {
    // A local part has had the messages of a tick that is run again.
    if (world.rerunning && entity.is_local() && method.starts_with("on_")) {
        return {};
    }
    const AccessScope scope(world, entity.side());
    if (Status called = store.call(store.slot_of(entity), method, arguments); !called) {
        return in_part(world, entity, store.name(), std::move(called.error()));
    }
    return {};
}

Status send(World& world, Entity entity, std::string_view handler, std::span<const Value> arguments) {
    const auto stores = world.parts.ordered();
    for (PartStore* store : *stores) {
        if (world.entities.alive(entity) && store->has(entity) &&
            store->stage(store->slot_of(entity)) != Stage::shutting_down && store->handles(handler)) {
            CAIRN_TRY(call_part(world, entity, *store, handler, arguments));
        }
    }
    return {};
}

void advance_clock(World& world) {
    const double pace = world.paused ? 0 : world.time_scale;
    ++world.tick;
    ++world.ticks_run;
    world.game_ticks += pace;
    world.dt = world.tick_length * pace;
    if (!world.rerunning) {
        ++world.local_tick;
        world.local_game_ticks += pace;
    }
    PlayerOptionBase::begin_ticks(world);
}

Status run_phase(World& world, Phase phase, double real_seconds) {
    const double game_seconds = phase == Phase::frame_update ? real_seconds * (world.dt / world.tick_length) : world.dt;
    const auto stores = world.parts.ordered();
    const auto run_side = [&](Side side) -> Status {
        const AccessScope scope(world, side);
        for (PartStore* store : *stores) {
            const bool real_time = store->traits().real_time;
            if (store->running(side, phase) > 0 && (real_time || world.dt > 0 || phase == Phase::frame_update)) {
                const ProfileZone zone(world.profile, Profile::Group::part, store->name());
                CAIRN_TRY(store->run(side, phase, real_time ? real_seconds : game_seconds));
            }
        }
        return {};
    };
    CAIRN_TRY(run_side(Side::shared));
    const Input::OwnView view(world.input);
    return world.rerunning ? Status() : run_side(Side::local);
}

EntityLookup shared_only(const EntityLookup& lookup) {
    return [&lookup](const Value& value) {
        return lookup(value).and_then([](Entity entity) {
            return entity.is_local() ? fail("a shared part's field cannot refer to a local_only entity, which a save "
                                            "does not hold: put it in a variable, or in a local part's field")
                                     : Result<Entity>(entity);
        });
    };
}

EntityLookup entity_lookup(const World& world) {
    return [&world](const Value& value) -> Result<Entity> {
        if (const auto* name = value.get_if<std::string>()) {
            const Entity named = world.entities.find(*name);
            return named && can_read(world, named) ? Result<Entity>(named)
                                                   : fail("there is no entity named '{}'", *name);
        }
        if (!world.entities.exists(value.as<Entity>())) {
            return fail("that entity was destroyed");
        }
        return value.as<Entity>();
    };
}

std::unexpected<Error> in_part(const World& world, Entity entity, std::string_view part, Error error) {
    if (error.entity.empty()) {
        error.entity = world.entities.label(entity);
        error.part = error.part.empty() ? part : error.part;
    }
    return std::unexpected(std::move(error));
}

} // namespace cairn
