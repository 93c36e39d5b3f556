#include "saved_world.hpp"

#include <cairn/assets/inventory.hpp>
#include <cairn/assets/made.hpp>
#include <cairn/core/version.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/world/queries.hpp>
#include <cairn/world/warnings.hpp>

#include <algorithm>

namespace cairn {
namespace {

using Stage = PartStore::Stage;

/// Puts one saved world in place of whatever a world holds.
class Restorer {
public:
    Restorer(World& world, const SavedWorld& saved)
        : world_(world), saved_(saved), is_same_build_(saved.engine == engine_build()) {}

    /// With `timers`, those are put back in place of the saved ones.
    Status run(const std::vector<Timers::Running>* timers) {
        CAIRN_TRY(empty_world());
        const Result<std::vector<Asset<void>>> made = restore_made_assets(world_.assets, saved_.made_assets);
        CAIRN_TRY(made);
        world_.tick = saved_.tick;
        world_.game_ticks = saved_.game_ticks;
        world_.dt = saved_.dt;
        world_.input.records = {saved_.input, saved_.input};
        add_entities();
        CAIRN_TRY(run_hooks(&SaveHooks::prepare));
        for (const SavedWorld::Parts& parts : saved_.parts) {
            CAIRN_TRY(add_parts(parts));
        }
        CAIRN_TRY(start_native_parts());
        CAIRN_TRY(set_properties());
        // An ID is never used twice in a process, since scripts may still hold the old ones.
        const Timers::Id last_id =
            std::max(world_.timers.last_id(), saved_.timers.empty() ? 0 : saved_.timers.back().id);
        world_.timers.restore(timers != nullptr ? *timers : saved_timers(), last_id);
        CAIRN_TRY(run_hooks(&SaveHooks::restore));
        world_.random.state = saved_.random;
        return {};
    }

private:
    /// Scripts' `shutdown` is not called, since their entities are about to be restored.
    Status empty_world() {
        for (const auto& store : world_.parts.registered()) {
            for (const PartStore::Slot slot : store->order()) {
                if (slot != PartStore::no_slot && store->traits().scripted) {
                    store->stage(slot) = Stage::shutting_down;
                }
            }
        }
        for (const Entity entity : world_.entities.all()) {
            destroy(world_, entity);
        }
        return finish_destruction(world_);
    }

    Entity entity_at(std::uint32_t index) const { return {index, saved_.allocations.generations[index]}; }

    void add_entities() {
        world_.entities.restore(saved_.allocations);
        for (const SavedWorld::Node& node : saved_.nodes) {
            const Entity entity = world_.entities.recreate(node.index, node.serial);
            world_.hierarchy.add(entity);
            world_.hierarchy.attach(entity, node.parent != 0 ? entity_at(node.parent - 1) : Entity());
            world_.hierarchy.set_visible(entity, node.visible);
            world_.transforms.add(entity);
            world_.transforms.edit(entity) = node.pose;
            world_.entities.set_name(entity, node.name);
            for (const std::string& tag : node.tags) {
                world_.entities.set_tag(entity, tag, true);
            }
        }
    }

    Status run_hooks(Status (*SaveHooks::*step)(World&, const SavedState&)) {
        const Value nothing;
        for (const SaveHooks& hooks : world_.save_hooks) {
            const Value* state = saved_.systems.find(hooks.name);
            if (hooks.*step != nullptr) {
                CAIRN_TRY(
                    (hooks.*step)(world_, {state != nullptr ? *state : nothing, is_same_build_ && state != nullptr}));
            }
        }
        return {};
    }

    PartStore* store_for(const SavedWorld::Parts& parts) const {
        for (const auto& store : world_.parts.registered()) {
            if (store->name() == parts.type && store->traits().built_in == parts.built_in) {
                return store.get();
            }
        }
        return nullptr;
    }

    /// Where each saved column goes. Nothing for a field that is gone or no longer persistent.
    static std::vector<std::optional<std::size_t>> fields_for(const SavedWorld::Parts& parts, const Record& schema) {
        std::vector<std::optional<std::size_t>> fields;
        for (const SavedWorld::Column& column : parts.columns) {
            const Result<std::size_t> found = schema.find(column.field);
            fields.push_back(found && schema.fields[*found].is_persistent() ? std::optional(*found) : std::nullopt);
        }
        return fields;
    }

    Status add_parts(const SavedWorld::Parts& parts) {
        PartStore* store = stores_.emplace_back(store_for(parts));
        if (store == nullptr) {
            warn_once(world_, fmt("the save has parts named {}, which the game does not declare: they are left out",
                                  parts.type));
            return {};
        }
        const auto fields = fields_for(parts, store->schema());
        ByteReader values(parts.values);
        for (const std::uint32_t owner : parts.owners) {
            const Entity entity = entity_at(owner);
            const Result<PartStore::Slot> slot = store->has(entity) ? fail("is damaged") : store->add(entity);
            CAIRN_TRY(slot);
            for (std::size_t column = 0; column < fields.size(); ++column) {
                Value value = get_value(values);
                if (fields[column] && values.ok() && fits(*store, *fields[column], parts.columns[column], value)) {
                    CAIRN_TRY(store->set(*slot, *fields[column], std::move(value)));
                }
            }
            if (store->traits().scripted) {
                store->stage(*slot) = Stage::started;
            }
        }
        return values.ok() ? Status() : fail("is damaged");
    }

    bool fits(const PartStore& store, std::size_t index, const SavedWorld::Column& column, Value& value) {
        const Field& field = store.schema().fields[index];
        // A script's table is checked only when it is assigned, so it comes back as it was, whatever has been put in
        // it.
        const bool is_table = value.get_if<List>() != nullptr || value.get_if<Map>() != nullptr;
        if (store.traits().scripted && field.type.element && is_table && column.type_code == type_code(field.type)) {
            return true;
        }
        const Status conformed = conform(field.type, value, lookup_);
        if (!conformed && mismatched_.insert(&field).second) {
            warn_once(world_, fmt("{}.{} gets its default, as the saved value does not fit it: {}", store.name(),
                                  field.name, summarize(conformed.error())));
        }
        return conformed.has_value();
    }

    Status start_native_parts() {
        std::vector<Entity> entities = world_.entities.all();
        std::ranges::sort(entities, {}, [&](Entity entity) { return world_.entities.serial(entity); });
        std::vector<NewPart> parts;
        for (const Entity entity : entities) {
            for (PartStore* store : stores_) {
                if (store != nullptr && !store->traits().scripted && store->has(entity)) {
                    parts.push_back({entity, store});
                }
            }
        }
        return start_parts(world_, parts);
    }

    Status set_properties() {
        for (const Function& getter : world_.functions) {
            const Function* setter = persistent_setter(getter, world_.functions);
            const Value* value = setter != nullptr ? saved_.properties.find(getter.name) : nullptr;
            if (value != nullptr && getter.invoke({world_, {}}, {}) != *value) {
                List arguments{*value};
                CAIRN_TRY(conform_arguments(*setter, arguments, entity_lookup(world_)));
                CAIRN_TRY(setter->invoke({world_, {}}, arguments));
            }
        }
        return {};
    }

    std::vector<Timers::Running> saved_timers() {
        std::vector<Timers::Running> timers;
        for (const SavedWorld::SavedTimer& timer : saved_.timers) {
            PartStore* store = stores_[timer.type];
            if (store == nullptr || !store->has(entity_at(timer.owner))) {
                continue;
            }
            if (!store->handles(timer.method)) {
                warn_once(world_,
                          fmt("a saved timer is dropped, as {} has no method '{}'", store->name(), timer.method));
                continue;
            }
            const double now = store->traits().real_time ? static_cast<double>(world_.tick) : world_.game_ticks;
            timers.push_back({timer.id,
                              {timer.ticks, timer.repeats, entity_at(timer.owner), store, timer.method},
                              std::max(timer.due, now)});
        }
        return timers;
    }

    World& world_;
    const SavedWorld& saved_;
    bool is_same_build_;
    /// For each of the saved types. Null if the game no longer has it.
    std::vector<PartStore*> stores_;
    std::set<const Field*> mismatched_;
    /// A field may go on naming an entity that is gone.
    EntityLookup lookup_ = [](const Value& value) -> Result<Entity> {
        const auto* entity = value.get_if<Entity>();
        return entity != nullptr ? Result<Entity>(*entity) : fail("expected an entity, got {}", describe(value));
    };
};

} // namespace

Status restore_world(World& world, std::string_view bytes) {
    const Result<SavedWorld> saved = saved_world_from(bytes);
    CAIRN_TRY(saved);
    // An undamaged save can still fail half way, for example because an asset is missing.
    const bool holds_assets = holds_made_assets(saved->made_assets);
    const Result<SavedWorld> before = capture_world(world, holds_assets, [](const std::string&) {});
    CAIRN_TRY(before);
    const std::vector<Timers::Running> timers = world.timers.all(world);
    // What both worlds use must not be freed between them.
    const std::vector<LoadedAsset> held = loaded_assets(world.assets);

    world.loading = true;
    Status restored = Restorer(world, *saved).run(nullptr);
    if (!restored) {
        if (const Status undone = Restorer(world, *before).run(&timers); !undone) {
            restored.error().message += "; and the world could not be put back: " + summarize(undone.error());
        }
    }
    world.loading = false;
    return restored;
}

Status broadcast(World& world, std::string_view handler, std::span<const Value> arguments) {
    // Listed first, so that a part which a handler makes does not get it too.
    std::vector<std::pair<PartStore*, std::vector<Entity>>> listeners;
    for (PartStore* store : *world.parts.ordered()) {
        if (store->handles(handler)) {
            listeners.emplace_back(store, owners_of(*store));
        }
    }
    for (const auto& [store, owners] : listeners) {
        for (const Entity entity : owners) {
            if (world.entities.alive(entity) && store->has(entity)) {
                CAIRN_TRY(call_part(world, entity, *store, handler, arguments));
            }
        }
    }
    return {};
}

Status load_world(World& world, std::string_view bytes) {
    CAIRN_TRY(restore_world(world, bytes));
    return broadcast(world, "on_load", {});
}

} // namespace cairn
