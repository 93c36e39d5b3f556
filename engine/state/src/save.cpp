#include "saved_world.hpp"

#include <cairn/assets/made.hpp>
#include <cairn/core/version.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/world/warnings.hpp>

#include <algorithm>

namespace cairn {
namespace {

using Warn = std::function<void(const std::string&)>;

void capture_entities(const World& world, SavedWorld& saved) {
    saved.allocations = world.entities.allocations();
    saved.nodes.reserve(world.entities.count());
    for (const Entity root : world.entities.all()) {
        if (world.hierarchy.parent(root)) {
            continue;
        }
        world.hierarchy.walk(root, [&](Entity entity) {
            const Entity parent = world.hierarchy.parent(entity);
            saved.nodes.push_back({entity.index, world.entities.serial(entity), parent ? parent.index + 1 : 0,
                                   world.hierarchy.visible(entity), world.transforms.local(entity),
                                   world.entities.name(entity), world.entities.tags(entity)});
            return true;
        });
    }
}

Result<SavedWorld::Parts> capture_parts(PartStore& store, const Warn& warn) {
    const std::vector<Field>& fields = store.schema().fields;
    SavedWorld::Parts parts{store.name(), store.traits().built_in};
    for (const Field& field : fields) {
        if (field.is_persistent()) {
            parts.columns.push_back({field.name, type_code(field.type)});
        }
    }
    ByteWriter values;
    for (const PartStore::Slot slot : store.order()) {
        if (slot == PartStore::no_slot) {
            continue;
        }
        parts.owners.push_back(store.owner(slot).index);
        for (std::size_t field = 0; field < fields.size(); ++field) {
            if (!fields[field].is_persistent()) {
                continue;
            }
            const Result<Value> value = store.get(slot, field);
            CAIRN_TRY(value);
            if (const ScriptObject* script_object = find_script_object(*value)) {
                warn(fmt("{}.{} holds {}, which a save cannot keep. Declare the field with saved = false, and set it "
                         "again in on_load",
                         store.name(), fields[field].name, script_object->description));
            }
            put_value(values, *value);
        }
    }
    parts.values = std::move(values.bytes);
    return parts;
}

void capture_timers(const World& world, std::span<const PartStore* const> types, SavedWorld& saved, const Warn& warn) {
    for (const Timers::Running& running : world.timers.all(world)) {
        const Timer& timer = running.timer;
        if (timer.method.empty()) {
            warn(fmt("a timer or a coroutine{} is waiting with a function, which a save cannot keep. Name a part's "
                     "method instead, as in cairn.after(2, self, \"open\"), or start it again in on_load",
                     timer.part != nullptr ? " of " + timer.part->name() : ""));
            continue;
        }
        const auto type = static_cast<std::uint32_t>(std::ranges::find(types, timer.part) - types.begin());
        saved.timers.push_back(
            {running.id, running.due, timer.ticks, timer.repeats, timer.entity.index, type, timer.method});
    }
}

} // namespace

const Function* persistent_setter(const Function& getter, std::span<const Function> functions) {
    if (getter.form != Form::getter) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(functions, [&](const Function& other) {
        return other.form == Form::setter && other.effect >= Effect::writes && other.name == getter.name;
    });
    return found == functions.end() ? nullptr : &*found;
}

Result<SavedWorld> capture_world(World& world, bool for_disk, const Warn& warn) {
    if (!world.destroyed.empty() || world.frame_undo) {
        return fail("a world can be saved and loaded only between ticks");
    }
    SavedWorld saved{
        .engine = std::string(engine_build()),
        .tick = world.tick,
        .game_ticks = world.game_ticks,
        .dt = world.dt,
        .random = world.random.state,
        .input = world.input.records.current,
        .made_assets = save_made_assets(world.assets, for_disk),
    };
    capture_entities(world, saved);

    std::vector<const PartStore*> types;
    const auto stores = world.parts.ordered();
    for (PartStore* store : *stores) {
        Result<SavedWorld::Parts> parts = capture_parts(*store, warn);
        CAIRN_TRY(parts);
        if (!parts->owners.empty()) {
            types.push_back(store);
            saved.parts.push_back(std::move(*parts));
        }
    }
    capture_timers(world, types, saved, warn);

    for (const Function& property : world.functions) {
        if (persistent_setter(property, world.functions) != nullptr) {
            Result<Value> value = property.invoke({world, {}}, {});
            CAIRN_TRY(value);
            saved.properties.as_table()->push_back({property.name, std::move(*value)});
        }
    }
    for (const SaveHooks& hooks : world.save_hooks) {
        if (hooks.save != nullptr) {
            Result<Value> state = hooks.save(world);
            CAIRN_TRY(state);
            saved.systems.as_table()->push_back({hooks.name, std::move(*state)});
        }
    }
    return saved;
}

Result<std::string> save_world(World& world, const SaveOptions& options) {
    if (const ScriptObject* script_object = find_script_object(options.info)) {
        return fail("a save's info is plain data, and cannot hold {}", script_object->description);
    }
    Result<SavedWorld> saved =
        capture_world(world, options.for_disk, [&](const std::string& message) { warn_once(world, message); });
    CAIRN_TRY(saved);
    saved->info = options.info;
    saved->game = options.game;
    return to_bytes(*saved, options.for_disk);
}

} // namespace cairn
