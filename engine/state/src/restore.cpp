// Loads a save, by taking the shared world down and building it again.
#include <cairn/state/save.hpp>

#include "saved_values.hpp"
#include "snapshot_data.hpp"

#include <cairn/assets/inventory.hpp>
#include <cairn/core/version.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/world/queries.hpp>
#include <cairn/world/warnings.hpp>

#include <algorithm>

namespace cairn {
namespace {

using Stage = PartStore::Stage;

/// Scripts' `shutdown` is not called, since their entities are about to be restored.
Status remove_shared_entities(World& world) {
    for (const auto& store : world.parts.registered()) {
        if (store->traits().scripted) {
            store->each_slot(Side::shared, [&](PartStore::Slot slot) { store->stage(slot) = Stage::shutting_down; });
        }
    }
    for (const Entity entity : world.entities.all(Side::shared)) {
        destroy(world, entity);
    }
    return finish_destruction(world);
}

/// Puts one saved world in place of whatever a world holds.
class Restorer {
public:
    Restorer(World& world, const SavedWorld& saved)
        : world_(world), saved_(saved), is_same_build_(saved.engine == engine_build()),
          takes_unsaved_(world.input.is_online()) {}

    Status run() {
        CAIRN_TRY(remove_shared_entities(world_));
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
        world_.timers.restore(std::make_shared<const std::vector<Timers::Running>>(saved_timers()));
        CAIRN_TRY(run_hooks(&SaveHooks::restore));
        world_.random.state = saved_.random;
        return {};
    }

private:
    Entity entity_at(std::int32_t index) const { return saved_.entity_at(index); }

    void add_entities() {
        for (std::int32_t index = 0; index < std::max(saved_.pool.used, world_.entities.shared_pool().used); ++index) {
            world_.entities.vacate(index, index < saved_.pool.used ? saved_.generations[index] : 1);
        }
        world_.entities.restore_pool(saved_.pool);
        for (const SavedWorld::Node& node : saved_.nodes) {
            const Entity entity = entity_at(node.index);
            world_.entities.put(entity, node.serial);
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
    std::vector<std::optional<std::size_t>> fields_for(const SavedWorld::Parts& parts, const PartStore& store) const {
        const Record& schema = store.schema();
        std::vector<std::optional<std::size_t>> fields;
        for (const SavedWorld::Column& column : parts.columns) {
            const Result<std::size_t> found = schema.find(column.field);
            fields.push_back(
                found && (schema.fields[*found].is_persistent() || (takes_unsaved_ && store.traits().scripted))
                    ? std::optional(*found)
                    : std::nullopt);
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
        const auto fields = fields_for(parts, *store);
        ByteReader values(parts.values);
        for (const std::int32_t owner : parts.owners) {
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
        const bool is_games_cpp = !store.traits().scripted && !store.traits().built_in;
        if (is_games_cpp) {
            drop_unknown_keys(field.type, value);
        }
        const Status conformed = (is_games_cpp ? conform_shape : conform)(field.type, value, lookup_);
        if (!conformed && mismatched_.insert(&field).second) {
            warn_once(world_, fmt("{}.{} gets its default, as the saved value does not fit it: {}", store.name(),
                                  field.name, summarize(conformed.error())));
        }
        return conformed.has_value();
    }

    /// A patch may have renamed what a field names, such as a layer or a bus. A missing asset may come back.
    Status start_part(const NewPart& part) {
        while (true) {
            Status started = start_parts(world_, {&part, 1});
            if (started || started.error().part != part.store->name() || !part.store->has(part.entity)) {
                return started;
            }
            const std::string& path = started.error().field;
            const Result<std::size_t> index = part.store->schema().find(path.substr(0, path.find_first_of(".[")));
            const Field* field = index ? &part.store->schema().fields[*index] : nullptr;
            const PartStore::Slot slot = part.store->slot_of(part.entity);
            if (field == nullptr || field->load_assets != nullptr || field->type.kind == Kind::asset ||
                !field->is_persistent() || part.store->get(slot, *index) == field->initial) {
                return started;
            }
            warn_once(world_, fmt("{}.{} gets its default, as the saved value does not fit it: {}", part.store->name(),
                                  field->name, started.error().message));
            CAIRN_TRY(part.store->set(slot, *index, field->initial));
        }
    }

    Status start_native_parts() {
        std::vector<Entity> entities = world_.entities.all(Side::shared);
        std::ranges::sort(entities, {}, [&](Entity entity) { return world_.entities.serial(entity); });
        std::vector<NewPart> parts;
        for (const Entity entity : entities) {
            for (PartStore* store : stores_) {
                if (store != nullptr && !store->traits().scripted && store->has(entity)) {
                    parts.push_back({entity, store});
                }
            }
        }
        for (const NewPart& part : parts) {
            CAIRN_TRY(start_part(part));
        }
        return {};
    }

    Status set_properties() {
        for (const Function& getter : world_.functions) {
            const Function* setter = persistent_setter(getter, world_.functions);
            const Value* value = setter != nullptr ? saved_.properties.find(getter.name) : nullptr;
            if (value != nullptr) {
                CAIRN_TRY(restore_property(world_, getter, *setter, *value));
            }
        }
        return {};
    }

    std::vector<Timers::Running> saved_timers() {
        std::vector<Timers::Running> timers;
        for (const SavedWorld::SavedTimer& timer : saved_.timers) {
            PartStore* store = timer.type >= 0 ? stores_[timer.type] : nullptr;
            const Entity owner = timer.owner >= 0 ? entity_at(timer.owner) : Entity();
            if (timer.type >= 0 && (store == nullptr || !store->has(owner))) {
                continue;
            }
            if (store != nullptr && !timer.method.empty() && !store->handles(timer.method)) {
                warn_once(world_,
                          fmt("a saved timer is dropped, as {} has no method '{}'", store->name(), timer.method));
                continue;
            }
            const Timer restored{timer.ticks, timer.repeats, owner, store, timer.method};
            timers.push_back({timer.id, restored, std::max(timer.due, world_.timers.now(world_, restored))});
        }
        return timers;
    }

    World& world_;
    const SavedWorld& saved_;
    bool is_same_build_;
    /// The state that a host sends has the fields of Lua parts that are declared with `saved = false`.
    bool takes_unsaved_;
    /// For each of the saved types. Null if the game no longer has it.
    std::vector<PartStore*> stores_;
    std::set<const Field*> mismatched_;
    /// A field may go on naming an entity that is gone.
    EntityLookup lookup_ = [](const Value& value) -> Result<Entity> {
        const auto* entity = value.get_if<Entity>();
        return entity != nullptr && !entity->is_local() ? Result<Entity>(*entity)
                                                        : fail("expected an entity, got {}", describe(value));
    };
};

/// A local entity under a shared one.
struct LocalChild {
    Entity entity;
    Entity parent;
    std::uint64_t parent_serial = 0;
};

std::vector<LocalChild> detach_local_children(World& world) {
    std::vector<LocalChild> children;
    for (const Entity entity : world.entities.all(Side::local)) {
        if (const Entity parent = world.hierarchy.parent(entity); parent && !parent.is_local()) {
            children.push_back({entity, parent, world.entities.serial(parent)});
        }
    }
    std::ranges::sort(children, {}, [&](const LocalChild& child) { return world.hierarchy.attachment(child.entity); });
    for (const LocalChild& child : children) {
        std::ignore = world.transforms.set_parent(child.entity, {}, /*keep_world=*/false);
    }
    return children;
}

Status attach_local_children(World& world, std::span<const LocalChild> children,
                             const std::function<Entity(Entity)>& counterpart) {
    for (const LocalChild& child : children) {
        const Entity other = counterpart ? counterpart(child.parent) : Entity();
        const bool is_there =
            world.entities.alive(child.parent) && world.entities.serial(child.parent) == child.parent_serial;
        if (const Entity parent = other || !is_there ? other : child.parent; world.entities.alive(parent)) {
            CAIRN_TRY(world.transforms.set_parent(child.entity, parent, /*keep_world=*/false));
        } else {
            destroy(world, child.entity);
        }
    }
    return finish_destruction(world);
}

} // namespace

Status restore_world(World& world, std::string_view bytes) {
    CAIRN_TRY(check_between_ticks(world));
    Result<SavedWorld> saved = saved_world_from(bytes);
    CAIRN_TRY(saved);
    const SaveUpgrader* upgrader = world.service<SaveUpgrader>();
    CAIRN_TRY(upgrader != nullptr ? upgrader->before(*saved) : Status());
    // An undamaged save can still fail half way, for example because an asset is missing.
    const Result<SharedSnapshot> before = take_snapshot(world);
    CAIRN_TRY(before);
    // What both worlds use must not be freed between them.
    const std::vector<Asset<void>> held = hold_loaded_assets(world.assets);
    const std::vector<LocalChild> children = detach_local_children(world);

    world.loading = true;
    Status restored = Restorer(world, *saved).run();
    if (!restored) {
        const Status undone = remove_shared_entities(world).and_then([&] { return rewind(world, **before); });
        if (!undone) {
            restored.error().message += "; and the world could not be put back: " + summarize(undone.error());
        }
    }
    world.loading = false;
    ++world.cuts;
    const Status attached =
        attach_local_children(world, children, restored && upgrader != nullptr ? upgrader->counterpart : nullptr);
    CAIRN_TRY(restored ? attached : restored);
    return upgrader != nullptr ? upgrader->after() : Status();
}

Status broadcast(World& world, std::string_view handler, std::span<const Value> arguments, std::optional<Side> side) {
    const AccessScope scope(world, Access::any);
    // Listed first, so that a part which a handler makes does not get it too.
    std::vector<std::pair<PartStore*, std::vector<Entity>>> listeners;
    for (PartStore* store : *world.parts.ordered()) {
        if (store->handles(handler)) {
            listeners.emplace_back(store, owners_of(*store));
        }
    }
    for (const auto& [store, owners] : listeners) {
        for (const Entity entity : owners) {
            const auto call = [&world, entity, store, name = std::string(handler),
                               values = List(std::from_range, arguments)] {
                return world.entities.alive(entity) && store->has(entity)
                           ? call_part(world, entity, *store, name, values)
                           : Status();
            };
            if (!side || entity.side() == side) {
                CAIRN_TRY(entity.is_local() ? defer(world, call) : call());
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
