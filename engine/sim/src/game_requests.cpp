#include <cairn/sim/game_requests.hpp>

#include "scene_change.hpp"

#include <cairn/assets/types/scene.hpp>
#include <cairn/core/profile.hpp>
#include <cairn/input/input_bytes.hpp>
#include <cairn/input/input_state.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/sim/net_service.hpp>
#include <cairn/sim/save_slots.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/native_part.hpp>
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
    /// What was injected for this tick.
    std::optional<InputRecord> chosen;
    /// What local code has injected in place of this machine's devices. No snapshot holds it.
    std::optional<InputRecord> own_injected;
    bool is_repeatable = true;
    /// Running the ticks that follow a restore.
    bool catching_up = false;
    /// Saves hold it, so that a patch to the first scene does not reach a later one.
    int scene_changes = 0;
};

GameRequests& requests_of(const World& world) {
    return *world.service<GameRequests>();
}

/// Treats held buttons as already held: otherwise the key that requests a load would request it again at once.
void keep_held_buttons(InputRecord& loaded, const InputRecord& live) {
    loaded.online = live.online;
    loaded.keys |= live.keys;
    loaded.mouse_buttons |= live.mouse_buttons;
    for (int pad = 0; pad < max_gamepads; ++pad) {
        loaded.gamepads[pad].buttons |= live.gamepads[pad].buttons;
        loaded.gamepads[pad].connected |= live.gamepads[pad].connected;
    }
}

/// Adds to this machine's devices what local code has injected or sent.
void add_own_input(World& world, InputRecord& devices) {
    if (std::optional<InputRecord> injected = std::exchange(requests_of(world).own_injected, std::nullopt)) {
        devices = std::move(*injected);
    }
    // One in every second tick stays within what a host takes.
    std::deque<std::string>& outbox = net_service(world).outbox;
    if (!outbox.empty() && (!world.input.is_online() || world.local_tick % 2 == 0)) {
        devices.messages.push_back(std::move(outbox.front()));
        outbox.pop_front();
    }
}

/// A replay knows a machine's own devices only from what its player sent.
InputRecord as_sent(const InputRecord& shared, int player) {
    const bool has_sent = player >= 1 && player <= max_players && shared.online->players[player - 1];
    return has_sent ? shared.online->players[player - 1]->devices : InputRecord{.viewport = shared.viewport};
}

Status run_on_load(World& world) {
    const OnLoadScope* scope = world.service<OnLoadScope>();
    CAIRN_TRY(scope != nullptr ? scope->set(true) : Status());
    CAIRN_TRY(broadcast(world, "on_load", {}));
    return scope != nullptr ? scope->set(false) : Status();
}

Status restore_and_catch_up(World& world, const std::function<Status()>& restore, std::span<const InputRecord> inputs) {
    GameRequests& state = requests_of(world);
    const std::optional<InputRecord> live_injection = state.injected;
    const std::shared_ptr<const OnlineInput> online = world.input.records.current.online;
    CAIRN_TRY(restore());
    world.input.records.current.online = online;
    CAIRN_TRY(run_on_load(world));
    Status ticked = apply_pending_changes(world);
    const bool was_rerunning = std::exchange(world.rerunning, true);
    state.catching_up = true;
    for (std::size_t next = 0; next < inputs.size() && ticked && !world.exit_code; ++next) {
        state.injected.reset();
        InputRecord input = inputs[next];
        input.online = online ? std::make_shared<const OnlineInput>(continued(*online)) : nullptr;
        ticked = tick(world, input);
    }
    state.catching_up = false;
    world.rerunning = was_rerunning;
    // The tick that asked for the restore injected this for the one that now follows.
    state.injected = state.injected ? state.injected : live_injection;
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

Status change_scene(const Self& self, Value scene, std::optional<SceneChange> options) {
    if (const auto* id = scene.get_if<std::string>()) {
        CAIRN_TRY(self.world.assets.load<SceneAsset>(*id));
        scene = Map{{"prefab", scene}};
    } else if (scene.as_table() == nullptr) {
        return fail("expected a scene's ID or a description to spawn, got {}", describe(scene));
    } else if (const ScriptObject* script_object = find_script_object(scene)) {
        return fail("the description must be plain data, and holds {}", script_object->description);
    }
    const auto replace = [&world = self.world, scene, keep = std::move(options).value_or(SceneChange()).keep] {
        return replace_scene(world, scene, keep, ++requests_of(world).scene_changes).transform_error([](Error error) {
            error.message += error.file.empty() ? " (in what cairn.change_scene was given)" : "";
            return error;
        });
    };
    request_after_tick(self.world, replace, Repeatable::yes);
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
    return to_state(captured_input(self.world));
}

Status inject_input(const Self& self, const InputState& state) {
    return to_record(state, self.world.input.records.current).transform([&](InputRecord&& record) {
        GameRequests& requests = requests_of(self.world);
        (self.world.access == Access::local ? requests.own_injected : requests.injected) = std::move(record);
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
    world.save_hooks.push_back({
        .name = "scene changes",
        .save = [](World& from) -> Result<Value> { return encode(requests_of(from).scene_changes); },
        .restore =
            [](World& into, const SavedState& saved) {
                requests_of(into).scene_changes = std::min(decode<int>(saved.state).value_or(0), 1 << 30);
                return Status();
            },
    });
    world.add_service<Storage>();
    add_save_slots(world);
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
        allow_local(function<inject_input>("input.inject", {"input"}, writes,
                                           "The next tick takes this in place of the devices.")),
        function<hash_as_text>("state_hash", {}, runs_parts, "A hash of the world as it is now, in 16 hex digits."),
    });
}

void request_after_tick(World& world, std::function<Status()> request, Repeatable repeatable) {
    GameRequests& state = requests_of(world);
    state.pending.push_back(std::move(request));
    state.is_repeatable = state.is_repeatable && repeatable == Repeatable::yes;
}

std::vector<std::function<Status()>>& pending_requests(World& world) {
    return requests_of(world).pending;
}

bool take_is_repeatable(World& world) {
    GameRequests& state = requests_of(world);
    // A snapshot does not hold what is left for the next step.
    return std::exchange(state.is_repeatable, state.pending.empty()) && state.pending.empty();
}

Status replace_state(World& world, const std::function<Status()>& restore,
                     const std::function<Status(const Error&)>& on_failure) {
    const InputRecord live = world.input.records.current;
    if (const Status restored = restore(); !restored) {
        return on_failure(restored.error());
    }
    ++world.cuts;
    keep_held_buttons(world.input.records.current, live);
    return run_on_load(world);
}

Status request_restore(World& world, std::function<Status()> restore, std::vector<InputRecord> inputs) {
    if (requests_of(world).catching_up) {
        return fail("a snapshot cannot be restored in the ticks that are catching up after another");
    }
    const auto request = [&world, restore = std::move(restore), inputs = std::move(inputs)] {
        const auto explain = [](Error error) {
            error.message += " (restoring a snapshot)";
            return error;
        };
        const auto go_back = [&] { return restore().transform_error(explain); };
        return inputs.empty() ? replace_state(world, go_back, [](const Error& error) { return std::unexpected(error); })
                              : restore_and_catch_up(world, go_back, inputs);
    };
    request_after_tick(world, request, Repeatable::no);
    return {};
}

const InputRecord& choose_input(World& world, const InputRecord& devices) {
    GameRequests& state = requests_of(world);
    state.devices = devices;
    if (!world.rerunning) {
        std::optional<InputRecord>& own = world.input.next_own;
        if (devices.online && !own) {
            own = as_sent(devices, net_service(world).local_player);
        }
        add_own_input(world, devices.online ? *own : state.devices);
    }
    state.chosen = std::exchange(state.injected, std::nullopt);
    if (state.chosen) {
        state.chosen->online = devices.online;
        state.chosen->messages = state.devices.messages;
    }
    return state.chosen ? *state.chosen : state.devices;
}

const InputRecord& captured_input(const World& world) {
    const GameRequests& state = requests_of(world);
    return state.chosen ? state.devices : shared_input(world);
}

Status apply_pending_changes(World& world) {
    const auto run = [&](std::string_view name, Status (*system)(World&)) {
        const ProfileZone zone(world.profile, Profile::Group::system, name);
        return system(world);
    };
    do {
        CAIRN_TRY(run("events", send_pending_exits));
        CAIRN_TRY(run("destruction", finish_destruction));
    } while (has_pending_exits(world));
    CAIRN_TRY(run("interface", finish_ui_tick));
    trim_query_index(world);
    // A body that was moved since the step must count as teleported in this tick's frames, not the next one's.
    return run("physics", sync_physics);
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
