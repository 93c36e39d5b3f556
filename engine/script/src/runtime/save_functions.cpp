// The `runtime.` functions behind lua/cairn/api/saves.lua: saves, snapshots and stored values.
#include "game_snapshots.hpp"
#include "host.hpp"

#include <cairn/core/log.hpp>
#include <cairn/input/input_state.hpp>
#include <cairn/sim/net_service.hpp>
#include <cairn/sim/save_slots.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/sim/stored_values.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/warnings.hpp>

#include <cmath>

namespace cairn {
namespace {

/// Why something could not be done, or nothing.
using Problem = std::optional<std::string>;

Problem problem_of(const Result<Value>& result, const std::string& file) {
    return result ? Problem() : summarize(in_file(result.error(), file).error());
}

Result<Value> to_value_result(const Status& status) {
    return status.transform([] { return Value(); });
}

Status save(const Self& self, const std::string& slot, Value info) {
    return request_save(self.world, slot, std::move(info));
}

Result<Problem> load(const Self& self, const std::string& slot) {
    return request_load(self.world, slot);
}

Result<Problem> delete_save(const Self& self, const std::string& slot) {
    CAIRN_TRY(check_storage_name("a save", slot));
    Storage& storage = *self.world.service<Storage>();
    const std::string file = slot + std::string(save_extension);
    if (is_shared_online(self.world)) {
        return fmt("{}: online, only local code can delete a save", file);
    }
    const auto remove = [&] {
        finish_writing(self.world);
        return to_value_result(check_own_save(storage, file).and_then([&] { return storage.remove(file); }));
    };
    return problem_of(storage.query("delete " + slot, remove), file);
}

Result<Value> list_saves(const Self& self) {
    const Storage& storage = *self.world.service<Storage>();
    if (is_shared_online(self.world)) {
        return List();
    }
    return storage.query("list", [&] {
        finish_writing(self.world);
        List saves;
        for (const std::string& file : storage.files()) {
            if (file.ends_with(save_extension)) {
                const Result<Value> info = read_save(storage, file).and_then(save_info);
                saves.emplace_back(Map{{"slot", file.substr(0, file.size() - save_extension.size())},
                                       {"info", info.value_or(Value())},
                                       {"problem", encode(problem_of(info, file))}});
            }
        }
        return saves;
    });
}

/// For its effect alone, which frames and local parts may not have.
void check_state_request(const Self& /*self*/) {}

Status restore(const Self& self, std::optional<std::string> bytes,
               const std::optional<std::vector<InputState>>& inputs) {
    std::vector<InputRecord> records;
    for (const InputState& state : inputs.value_or(std::vector<InputState>())) {
        Result<InputRecord> record = to_record(state, self.world.input.records.current);
        if (!record) {
            return in_field(std::move(record.error()), fmt("inputs[{}]", records.size() + 1));
        }
        records.push_back(std::move(*record));
    }
    return request_games_restore(self.world, std::move(bytes), std::move(records));
}

bool is_json_scalar(const Value& value) {
    const auto* number = value.get_if<double>();
    return value.is_nil() || value.get_if<bool>() != nullptr || value.get_if<std::string>() != nullptr ||
           (number != nullptr && std::isfinite(*number));
}

/// Fails for a value that would not survive a round trip through JSON.
Status check_storable(const Value& value) {
    if (const auto* list = value.get_if<List>()) {
        for (const Value& item : *list) {
            CAIRN_TRY(check_storable(item));
        }
    } else if (const auto* map = value.get_if<Map>()) {
        for (const Entry& entry : *map) {
            if (entry.key.get_if<std::string>() == nullptr) {
                return fail("a stored table is a list or has strings for keys, and this has {}", describe(entry.key));
            }
            CAIRN_TRY(check_storable(entry.value));
        }
    } else if (!is_json_scalar(value)) {
        return fail("booleans, finite numbers, strings and tables can be stored, but not {}", describe(value));
    }
    return {};
}

/// Shared code that has read nil online does not know what it would replace, such as a better score.
bool may_replace_online(World& world, const std::string& key, bool has_value) {
    NetService& net = net_service(world);
    if (has_value && net.keys_read_as_nil.contains(key) && !net.keys_stored.contains(key)) {
        warn_once(world, fmt("the stored value '{}' is kept as it was, because shared code read it as nil online: "
                             "read and store it in a local part",
                             key));
        return false;
    }
    net.keys_stored.insert(key);
    return true;
}

Problem store_now(World& world, const std::string& key, const Value& value, bool is_from_shared_online) {
    Storage& storage = *world.service<Storage>();
    const std::string file = key + ".json";
    const auto write = [&] {
        const bool writes = !is_from_shared_online || may_replace_online(world, key, storage.has(file));
        return to_value_result(writes ? write_stored(storage, file, value) : Status());
    };
    Problem problem = problem_of(storage.query("store " + key, write), file);
    // The failure is logged, as it is for a save, because few games check the result.
    if (problem) {
        log::warning(*problem);
    }
    return problem;
}

Result<Problem> store(const Self& self, const std::string& key, const Value& value) {
    CAIRN_TRY(check_storage_name("a stored value", key));
    CAIRN_TRY(check_storable(value));
    if (!is_shared_online(self.world)) {
        return store_now(self.world, key, value, /*is_from_shared_online=*/false);
    }
    const auto store_on_host = [&world = self.world, key, value] {
        const AccessScope scope(world, Access::local);
        if (net_service(world).is_host && !world.rerunning) {
            store_now(world, key, value, /*is_from_shared_online=*/true);
        }
        return Status();
    };
    return defer(self.world, store_on_host).transform([] { return Problem(); });
}

Result<Value> stored(const Self& self, const std::string& key) {
    CAIRN_TRY(check_storage_name("a stored value", key));
    const Storage& storage = *self.world.service<Storage>();
    const std::string file = key + ".json";
    if (is_shared_online(self.world)) {
        net_service(self.world).keys_read_as_nil.insert(key);
        return Value();
    }
    return storage.query("stored " + key, [&] {
        const Result<Value> value = read_stored(storage, file);
        // A player's damaged settings must not prevent the game from starting.
        if (const Problem problem = problem_of(value, file)) {
            log::warning(*problem);
        }
        return value.value_or(Value());
    });
}

} // namespace

std::vector<Function> save_functions() {
    using enum Effect;
    return {
        allow_local(function<save>("runtime.save", {"slot", "info"}, writes, "")),
        allow_local(function<load>("runtime.load", {"slot"}, writes, "")),
        allow_local(function<delete_save>("runtime.delete_save", {"slot"}, writes, "")),
        outside_query(function<list_saves>("runtime.list_saves", {}, writes, "")),
        function<check_state_request>("runtime.check_state_request", {}, writes, ""),
        function<restore>("runtime.restore", {"snapshot", "inputs"}, writes, ""),
        allow_local(function<store>("runtime.store", {"key", "value"}, writes, "")),
        outside_query(function<stored>("runtime.stored", {"key"}, writes, "")),
    };
}

} // namespace cairn
