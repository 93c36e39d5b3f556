#include "guessed_calls.hpp"
#include "host.hpp"
#include "part_declaration.hpp"
#include "script_store.hpp"
#include "spawn_reconciler.hpp"

#include <cairn/api/asset_access.hpp>
#include <cairn/core/files.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/world/queries.hpp>
#include <cairn/world/spawned_locals.hpp>
#include <cairn/world/warnings.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

PartStore& store_at(const Self& self, int type) {
    return *self.world.parts.registered()[type];
}

/// Declares a part type or, given `type`, redeclares that one.
Result<Value> declare_part(const Self& self, const std::string& name, Value fields, Value written_options,
                           bool built_in, std::optional<int> type) {
    const auto declare = [&]() -> Result<Value> {
        Result<PartOptions> options = decode<PartOptions>(std::move(written_options));
        CAIRN_TRY(options);
        Result<Record> record = declare_record(name, std::move(fields));
        CAIRN_TRY(record);
        record->doc = options->doc;
        if (type) {
            auto& store = static_cast<ScriptStore&>(store_at(self, *type));
            if (store.traits().order != options->order || store.traits().real_time != options->real_time) {
                return fail("the order and real_time of {} cannot change while the game runs: start it again", name);
            }
            store.redeclare(std::move(*record));
            return store.describe_fields();
        }
        const PartTraits traits{
            .order = options->order, .built_in = built_in, .scripted = true, .real_time = options->real_time};
        auto store = std::make_unique<ScriptStore>(self.world, std::move(*record), traits);
        Value layout = store->describe_fields();
        CAIRN_TRY(self.world.parts.add(std::move(store)));
        return layout;
    };
    Result<Value> layout = declare();
    if (!layout && !layout.error().field.empty()) {
        layout.error().part = name;
    }
    return layout;
}

void declare_method(const Self& self, int type, const std::string& name, const std::string& location) {
    static_cast<ScriptStore&>(store_at(self, type)).add_method(name, location);
}

/// The slow path of the setters in lua/templates/field.lua, for conversions and errors. It returns the conformed value,
/// which Lua stores if the field has a column.
Result<Value> set_script_field(const Self& self, Entity entity, int type, int field, Value value) {
    auto& store = static_cast<ScriptStore&>(store_at(self, type));
    const Field& declared = store.schema().fields[field];
    const EntityLookup lookup = entity_lookup(self.world);
    Status checked = self.world.frame_undo && declared.is_persistent()
                         ? fail("cannot be set in frame_update unless it is declared with saved = false")
                         : check_access(self.world, entity, Effect::writes).and_then([&] {
                               return conform(declared.type, value, entity.is_local() ? lookup : shared_only(lookup));
                           });
    if (!checked) {
        return in_part(self.world, entity, store.name(), in_field(std::move(checked.error()), declared.name).error());
    }
    store.set_in_row(store.slot_of(entity), field, value);
    return value;
}

/// Before and after shared code writes to the field of a local Lua part, online. Returns whether to write.
bool note_write(const Self& self, Entity entity, const std::string& part, const std::string& field, const Value& value,
                bool is_done) {
    GuessedWrites* guessed = GuessedWrites::for_write(self.world, entity);
    const Result<PartStore*> store = self.world.parts.find(part);
    if (guessed != nullptr && store && is_done) {
        guessed->end_write({entity, *store}, field, command_of(value));
    }
    return guessed == nullptr || !store || is_done || guessed->begin_write({entity, *store}, field, command_of(value));
}

void note_timer(const Self& self, Entity entity) {
    SpawnedLocals::note_timer(self.world, entity);
}

std::vector<Entity> all_entities(const Self& self) {
    std::vector<Entity> entities = self.world.entities.all();
    std::ranges::sort(entities, {}, [&](Entity entity) { return self.world.entities.serial(entity); });
    return entities;
}

/// The numbers may come from a save.
Entity handle_of(double index, double generation) {
    const bool is_in_range = std::abs(index) < 0x1p31 && generation >= 1 && generation < Entities::vacant;
    return is_in_range ? Entity{static_cast<std::int32_t>(index), static_cast<std::uint32_t>(generation)} : Entity();
}

Entity entity_at(const Self& self, double index, double generation) {
    const Entity entity = handle_of(index, generation);
    return self.world.entities.exists(entity) ? entity : Entity();
}

bool is_possible_handle(const Self& self, double index, double generation) {
    const Entity entity = handle_of(index, generation);
    return entity && !entity.is_local() && self.world.entities.generations().contains(entity.index);
}

// The runtime's own reads, which any code may cause.

bool is_alive(const Self& self, double index, double generation) {
    return self.world.entities.alive(handle_of(index, generation));
}

std::optional<std::string> name_of_entity(const Self& self, double index, double generation) {
    const Entity entity = entity_at(self, index, generation);
    return entity ? std::optional(self.world.entities.name(entity)) : std::nullopt;
}

Status check_script_access(const Self& self, int index, bool writes) {
    return check_access(self.world, {index, 1}, writes ? Effect::writes : Effect::reads);
}

/// The local entity that a save refers to: one that was made at the same point under the same name, or else by name.
Entity find_local(const Self& self, double serial, const std::optional<std::string>& name) {
    if (const auto* locals = self.world.service<SpawnedLocals>(); locals != nullptr && serial >= 0 && serial < 0x1p53) {
        if (const auto known = locals->counterparts.find(static_cast<std::uint64_t>(serial));
            known != locals->counterparts.end()) {
            return self.world.entities.alive(known->second) ? known->second : Entity();
        }
    }
    Entity found;
    for (const Entity entity : self.world.entities.all(Side::local)) {
        const bool has_serial = static_cast<double>(self.world.entities.serial(entity)) == serial;
        if (self.world.entities.name(entity) == name && (has_serial || (!found && !name->empty()))) {
            found = entity;
        }
    }
    return found;
}

/// The part types' IDs, in update order.
std::vector<int> part_order(const Self& self) {
    const auto registered = self.world.parts.registered();
    const auto stores = self.world.parts.ordered();
    std::vector<int> ids;
    for (const PartStore* store : *stores) {
        ids.push_back(static_cast<int>(std::ranges::find(registered, store, &std::unique_ptr<PartStore>::get) -
                                       registered.begin()));
    }
    return ids;
}

std::vector<Entity> part_owners(const Self& self, int type) {
    return owners_of(store_at(self, type));
}

Result<bool> player_connected(const Self& self, int player) {
    return self.world.input.connected(player);
}

void seed_random(const Self& self, double seed) {
    // So that `math.randomseed(7)` gives what `--seed 7` does.
    const bool is_integer = seed >= 0 && seed < 0x1p63 && seed == std::floor(seed);
    Random& random = self.world.access == Access::local ? self.world.local_random : self.world.random;
    random.state = is_integer ? static_cast<std::uint64_t>(seed) : std::bit_cast<std::uint64_t>(seed);
}

std::vector<std::string> script_files(const Self& self) {
    std::vector<std::string> files = self.world.assets.files();
    std::erase_if(files, [](const std::string& file) { return !file.ends_with(".lua"); });
    return files;
}

Result<std::string> read_script(const Self& self, const std::string& file) {
    Result<std::string> text = self.world.assets.read_text(file);
    return text ? text : in_file(std::move(text.error()), file);
}

std::string suggest_name(const Self& /*self*/, const std::string& unknown, std::vector<std::string> valid) {
    std::ranges::sort(valid);
    return suggest(unknown, valid);
}

void warn_unhandled(const Self& self, const std::string& message, const std::string& location) {
    warn_if_unhandled(self.world, location, message);
}

void warn(const Self& self, const std::string& text) {
    warn_once(self.world, text);
}

Result<Value> record_clock(const Self& self, const std::string& name, const Value& reading) {
    return self.world.service<Storage>()->query(fmt("{}{}", clock_topic, name), [&] { return reading; });
}

/// For shared code online: the host's time at tick zero as x, and now as y.
std::optional<Vec3> online_time(const Self& self) {
    if (!is_shared_online(self.world)) {
        return std::nullopt;
    }
    const double start = self.world.input.records.current.online->start_time;
    return Vec3(start, start + static_cast<double>(self.world.tick) * self.world.tick_length, 0);
}

void print(const Self& self, const std::string& line) {
    Host::of(self.world).print(line);
}

void begin_run(const Self& self, const std::string& file) {
    self.world.service<SpawnReconciler>()->begin(file);
}

Status end_run(const Self& self, bool succeeded) {
    return self.world.service<SpawnReconciler>()->end(succeeded);
}

Result<Entity> spawn_in_run(const Self& self, Value description) {
    return self.world.service<SpawnReconciler>()->spawn(std::move(description));
}

Result<Entity> clone_in_run(const Self& self, Entity original) {
    return self.world.service<SpawnReconciler>()->clone(original);
}

} // namespace

std::vector<Function> runtime_functions() {
    using enum Effect;
    return {
        allow_local(function<declare_part>("runtime.declare_part", {"name", "fields", "options", "built_in", "type"},
                                           writes, "")),
        allow_local(function<declare_method>("runtime.declare_method", {"type", "name", "location"}, writes, "")),
        function<set_script_field>("runtime.set_field", {"entity", "type", "field", "value"}, reads, ""),
        function<note_write>("runtime.note_write", {"entity", "part", "field", "value", "is_done"}, runs_parts, ""),
        function<note_timer>("runtime.note_timer", {"entity"}, reads, ""),
        function<all_entities>("runtime.entities", {}, reads, ""),
        function<entity_at>("runtime.entity_at", {"index", "generation"}, reads, ""),
        function<is_possible_handle>("runtime.is_possible_handle", {"index", "generation"}, reads, ""),
        function<is_alive>("runtime.is_alive", {"index", "generation"}, reads, ""),
        function<name_of_entity>("runtime.name_of", {"index", "generation"}, reads, ""),
        function<check_script_access>("runtime.check_access", {"index", "writes"}, reads, ""),
        function<find_local>("runtime.find_local", {"serial", "name"}, reads, ""),
        function<part_order>("runtime.part_order", {}, reads, ""),
        function<part_owners>("runtime.part_owners", {"type"}, reads, ""),
        function<player_connected>("runtime.player_connected", {"player"}, reads, ""),
        allow_local(function<seed_random>("runtime.seed_random", {"seed"}, writes, "")),
        function<script_files>("runtime.script_files", {}, reads, ""),
        function<read_script>("runtime.read_script", {"file"}, reads, ""),
        function<suggest_name>("runtime.suggest", {"unknown", "valid"}, reads, ""),
        function<warn>("runtime.warn", {"text"}, reads, ""),
        function<warn_unhandled>("runtime.warn_unhandled", {"message", "location"}, reads, ""),
        outside_query(function<record_clock>("runtime.record_clock", {"name", "reading"}, writes, "")),
        allow_local(function<set_whole_material>("runtime.replace_material", {"id", "material"}, writes, "")),
        function<online_time>("runtime.online_time", {}, reads, ""),
        function<print>("runtime.print", {"line"}, reads, ""),
        function<begin_run>("runtime.begin_run", {"file"}, reads, ""),
        allow_local(function<end_run>("runtime.end_run", {"succeeded"}, runs_parts, "")),
        allow_local(function<spawn_in_run>("runtime.spawn_in_run", {"description"}, runs_parts, "")),
        allow_local(function<clone_in_run>("runtime.clone_in_run", {"original"}, runs_parts, "")),
    };
}

} // namespace cairn
