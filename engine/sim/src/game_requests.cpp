#include <cairn/sim/game_requests.hpp>

#include <cairn/assets/inventory.hpp>
#include <cairn/assets/types/scene.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/outputs.hpp>
#include <cairn/core/profile.hpp>
#include <cairn/input/input_bytes.hpp>
#include <cairn/input/input_state.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/queries.hpp>

#include <algorithm>

namespace cairn {
namespace {

struct GameRequests {
    std::vector<std::function<Status()>> pending;
    /// What came from outside for this tick, whether or not it was used.
    InputRecord devices;
    /// For the next tick.
    std::optional<InputRecord> injected;
    InputRecord chosen;
    /// Running the ticks that follow a restore.
    bool catching_up = false;
};

GameRequests& requests_of(const World& world) {
    return *world.service<GameRequests>();
}

Status apply_pending_changes(World& world) {
    const auto run = [&](std::string_view name, Status (*system)(World&)) {
        const ProfileZone zone(world.profile, Profile::Group::system, name);
        return system(world);
    };
    CAIRN_TRY(run("destruction", finish_destruction));
    CAIRN_TRY(run("interface", finish_ui_tick));
    trim_query_index(world);
    // A body that was moved since the step must count as teleported in this tick's frames, not the next one's.
    return run("physics", sync_physics);
}

std::string slot_file(const std::string& slot) {
    return slot + std::string(save_extension);
}

std::string about_slot(const std::string& slot, const Error& error) {
    return summarize(in_file(error, slot_file(slot)).error());
}

/// A save that is cut short counts, and so does one that a failing disk has filled with zeros.
bool is_save(std::string_view start) {
    return save_magic.starts_with(start.substr(0, save_magic.size())) ||
           start.find_first_not_of('\0') == std::string_view::npos;
}

Status write_save(World& world, const std::string& file, const Value& info) {
    Storage& storage = *world.service<Storage>();
    if (!storage.folder.empty()) {
        CAIRN_TRY(check_output(storage.folder / file, {"a Cairn save", is_save}));
    }
    CAIRN_TRY(check_own_save(storage, file));
    const Result<std::string> bytes = save_world(world, {.info = info, .game = storage.game.to_value()});
    CAIRN_TRY(bytes);
    return storage.write(file, *bytes);
}

Status report_failure(World& world, std::string_view handler, const std::string& slot, const Error& error) {
    log::warning(about_slot(slot, error));
    return broadcast(world, handler, std::array<Value, 2>{slot, about_slot(slot, error)});
}

/// Treats held buttons as already held: otherwise the key that requests a load would request it again at once.
void keep_held_buttons(InputRecord& loaded, const InputRecord& live) {
    loaded.keys |= live.keys;
    loaded.mouse_buttons |= live.mouse_buttons;
    for (int pad = 0; pad < max_gamepads; ++pad) {
        loaded.gamepads[pad].buttons |= live.gamepads[pad].buttons;
        loaded.gamepads[pad].connected |= live.gamepads[pad].connected;
    }
}

Status restore_with_input(World& world, const std::string& bytes, bool keep_buttons) {
    const InputRecord live = world.input.records.current;
    CAIRN_TRY(restore_world(world, bytes));
    if (keep_buttons) {
        keep_held_buttons(world.input.records.current, live);
    }
    return {};
}

Status catch_up(World& world, std::span<const InputRecord> inputs) {
    GameRequests& state = requests_of(world);
    Status ticked = apply_pending_changes(world);
    state.catching_up = true;
    for (std::size_t next = 0; next < inputs.size() && ticked && !world.exit_code; ++next) {
        state.injected.reset();
        ticked = tick(world, inputs[next]);
    }
    state.catching_up = false;
    return ticked;
}

struct SceneChange {
    std::vector<Entity> keep;

    static const Record& schema() {
        static const Record record{
            "SceneChange",
            "The last argument of `cairn.change_scene`.",
            {field<&SceneChange::keep>("keep",
                                       "Entities that stay, with their children and their place in the world.")},
        };
        return record;
    }
};

Status replace_scene(World& world, const Value& description, std::span<const Entity> keep) {
    // What both scenes use must not be freed between them.
    const std::vector<LoadedAsset> held = loaded_assets(world.assets);
    std::set<std::uint32_t> kept;
    for (const Entity entity : keep) {
        if (world.entities.alive(entity)) {
            world.hierarchy.walk(entity, [&](Entity below) { return kept.insert(below.index).second; });
        }
    }
    for (const Entity entity : keep) {
        const Entity parent = world.entities.alive(entity) ? world.hierarchy.parent(entity) : Entity();
        if (parent && !kept.contains(parent.index)) {
            if (Status moved = world.transforms.set_parent(entity, {}, /*keep_world=*/true); !moved) {
                return in_part(world, entity, "", std::move(moved.error()));
            }
        }
    }
    for (const Entity entity : world.entities.all()) {
        if (!kept.contains(entity.index)) {
            destroy(world, entity);
        }
    }
    CAIRN_TRY(finish_destruction(world));
    CAIRN_TRY(spawn(world, description));
    return {};
}

Status change_scene(const Self& self, Value scene, std::optional<SceneChange> options) {
    if (const auto* id = scene.get_if<std::string>()) {
        CAIRN_TRY(self.world.assets.load<SceneAsset>(*id));
        scene = Map{{"prefab", scene}};
    } else if (scene.as_table() == nullptr) {
        return fail("expected a scene's ID or a description to spawn, got {}", describe(scene));
    } else if (const ScriptObject* script_object = find_script_object(scene)) {
        return fail("the description must be plain data, and holds {}", script_object->description);
    }
    requests_of(self.world)
        .pending.emplace_back([&world = self.world, scene, keep = std::move(options).value_or(SceneChange()).keep] {
            return replace_scene(world, scene, keep);
        });
    return {};
}

bool paused(const Self& self) {
    return self.world.paused;
}

void set_paused(const Self& self, bool value) {
    self.world.paused = value;
}

double time_scale(const Self& self) {
    return self.world.time_scale;
}

Status set_time_scale(const Self& self, double scale) {
    if (scale != 0 && (scale < 0.001 || scale > 10)) {
        return fail("is 0, or from 0.001 to 10, got {}", scale);
    }
    self.world.time_scale = scale;
    return {};
}

InputState capture_input(const Self& self) {
    return to_state(requests_of(self.world).devices);
}

Status inject_input(const Self& self, const InputState& state) {
    return to_record(state, self.world.input.records.current).transform([&](InputRecord&& record) {
        requests_of(self.world).injected = std::move(record);
    });
}

Result<std::string> hash_as_text(const Self& self) {
    return state_hash(self.world).transform([](std::uint64_t hash) { return fmt("{:016x}", hash); });
}

Result<Value> save_injected(World& world) {
    const std::optional<InputRecord>& injected = requests_of(world).injected;
    ByteWriter out;
    if (injected) {
        put_input(out, {}, *injected);
    }
    return out.bytes;
}

Status restore_injected(World& world, const SavedState& saved) {
    const auto* bytes = saved.state.get_if<std::string>();
    ByteReader in(bytes != nullptr ? std::string_view(*bytes) : "");
    requests_of(world).injected = in.left() > 0 ? std::optional(get_input(in, {})) : std::nullopt;
    return in.ok() ? Status() : fail("is damaged");
}

} // namespace

void add_game_requests(World& world) {
    using enum Effect;
    world.add_service<GameRequests>();
    world.add_service<Storage>();
    world.save_hooks.push_back({.name = "injected input", .save = save_injected, .restore = restore_injected});
    world.functions.append_range(std::array{
        getter<paused>("time.paused", "From the next tick on, stops all but the interface and what is `real_time`."),
        setter<set_paused>("time.paused", writes),
        getter<time_scale>("time.scale", "Multiplies `dt` from the next tick on: 0, or from 0.001 to 10."),
        setter<set_time_scale>("time.scale", writes),
        function<change_scene>("change_scene", {"scene", "options"}, writes,
                               "After this tick, destroys every entity and spawns a scene's ID or a description."),
        function<capture_input>("input.capture", {}, reads,
                                "What the devices gave this tick, even if it was replaced."),
        function<inject_input>("input.inject", {"input"}, writes, "The next tick takes this in place of the devices."),
        function<hash_as_text>("state_hash", {}, runs_parts, "A hash of the world as it is now, in 16 hex digits."),
    });
}

Result<std::string> read_save(const Storage& storage, const std::string& file) {
    Result<std::string> bytes = storage.read(file);
    const Result<Value> writer = bytes.and_then(game_of_save);
    CAIRN_TRY(writer.and_then([&](const Value& game) { return storage.game.check_same_game(game); }));
    return bytes;
}

Status check_own_save(const Storage& storage, const std::string& file) {
    return storage.game.check_same_game(storage.read(file).and_then(game_of_save).value_or(Value()));
}

Status request_save(World& world, const std::string& slot, Value info) {
    CAIRN_TRY(check_storage_name("a save", slot));
    if (const ScriptObject* script_object = find_script_object(info)) {
        return fail("a save's info must be plain data, and holds {}", script_object->description);
    }
    requests_of(world).pending.emplace_back([&world, slot, info = std::move(info)] {
        const Result<Value> written = world.service<Storage>()->query(
            "save " + slot, [&] { return write_save(world, slot_file(slot), info).transform([] { return Value(); }); });
        return written ? broadcast(world, "on_saved", std::array{Value(slot)})
                       : report_failure(world, "on_save_failed", slot, written.error());
    });
    return {};
}

Result<std::optional<std::string>> request_load(World& world, const std::string& slot, bool must_load) {
    CAIRN_TRY(check_storage_name("a save", slot));
    const Storage& storage = *world.service<Storage>();
    const Result<Value> read = storage.query("load " + slot, [&]() -> Result<Value> {
        Result<std::string> bytes = read_save(storage, slot_file(slot));
        CAIRN_TRY(bytes);
        return std::move(*bytes);
    });
    if (!read || read->get_if<std::string>() == nullptr) {
        return about_slot(slot, read.error_or(Error{"is damaged"}));
    }
    requests_of(world).pending.emplace_back([&world, slot, must_load, bytes = read->as<std::string>()]() -> Status {
        const Status loaded = restore_with_input(world, bytes, /*keep_buttons=*/true);
        if (!loaded && must_load) {
            return in_file(loaded.error(), slot_file(slot));
        }
        return loaded ? broadcast(world, "on_load", {}) : report_failure(world, "on_load_failed", slot, loaded.error());
    });
    return std::nullopt;
}

void request_snapshot(World& world, std::function<Status(std::string)> take) {
    requests_of(world).pending.emplace_back(
        [&world, take = std::move(take)] { return save_world(world, {.compressed = false}).and_then(take); });
}

Status request_restore(World& world, std::string snapshot, std::vector<InputRecord> inputs) {
    if (const Result<Value> info = save_info(snapshot); !info) {
        return fail("the snapshot {}", info.error().message);
    }
    if (requests_of(world).catching_up) {
        return fail("a snapshot cannot be restored in the ticks that are catching up after another");
    }
    requests_of(world).pending.emplace_back(
        [&world, bytes = std::move(snapshot), inputs = std::move(inputs)]() -> Status {
            if (Status restored = restore_with_input(world, bytes, inputs.empty()); !restored) {
                restored.error().message += " (restoring a snapshot)";
                return restored;
            }
            CAIRN_TRY(broadcast(world, "on_load", {}));
            return catch_up(world, inputs);
        });
    return {};
}

const InputRecord& choose_input(World& world, const InputRecord& devices) {
    GameRequests& state = requests_of(world);
    state.devices = devices;
    if (!state.injected) {
        return state.devices;
    }
    state.chosen = *std::exchange(state.injected, std::nullopt);
    return state.chosen;
}

Status finish_step(World& world) {
    CAIRN_TRY(apply_pending_changes(world));
    // What these request in turn waits for the next tick, so a save cannot load itself for ever.
    for (const auto& request : std::exchange(requests_of(world).pending, {})) {
        CAIRN_TRY(request());
        CAIRN_TRY(apply_pending_changes(world));
    }
    return {};
}

} // namespace cairn
