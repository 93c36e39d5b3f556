#include <cairn/sim/save_slots.hpp>

#include <cairn/core/log.hpp>
#include <cairn/core/outputs.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/sim/game_requests.hpp>
#include <cairn/sim/net_service.hpp>
#include <cairn/sim/rollback.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/state/save.hpp>

#include <algorithm>
#include <future>
#include <set>

namespace cairn {
namespace {

/// A save that another thread is writing, or has written.
struct BackgroundSave {
    /// It must be released on the world's thread.
    SharedSnapshot snapshot;
    std::shared_future<Status> outcome;
    /// Whether parts wait to hear its outcome.
    bool is_observed = false;
};

struct SaveSlots {
    BackgroundSaves background = BackgroundSaves::none;
    std::multimap<std::string, BackgroundSave> writing;
    /// The slots and infos that were requested as the game ended.
    std::vector<std::pair<std::string, Value>> at_end;
    /// Set while the world's state comes from a host: the slots that it has been saved to.
    std::optional<std::set<std::string>> with_hosts_state;
};

SaveSlots& slots_of(const World& world) {
    return *world.service<SaveSlots>();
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

Status write_save(Storage& storage, const std::string& file, const Snapshot& snapshot, const Value& info) {
    if (!storage.folder.empty()) {
        CAIRN_TRY(check_output(storage.folder / file, {"a Cairn save", is_save}));
    }
    CAIRN_TRY(check_own_save(storage, file));
    const Result<std::string> bytes = save_snapshot(snapshot, {.info = info, .game = storage.game.to_value()});
    CAIRN_TRY(bytes);
    return storage.write(file, *bytes);
}

/// A guest's autosave would otherwise replace the player's own game with the host's.
Status back_up_own_save(const World& world, const std::string& slot) {
    std::optional<std::set<std::string>>& replaced = slots_of(world).with_hosts_state;
    Storage& storage = *world.service<Storage>();
    if (!replaced || replaced->contains(slot)) {
        return {};
    }
    if (const std::string file = slot_file(slot); storage.has(file)) {
        int number = 1;
        while (storage.has(fmt("{}.before-joining-{}", file, number))) {
            ++number;
        }
        const std::string backup = fmt("{}.before-joining-{}", file, number);
        CAIRN_TRY(storage.read(file).and_then([&](const std::string& bytes) { return storage.write(backup, bytes); }));
        log::info(fmt("{} is replaced by a game that was joined, and is kept as {}", file, backup));
    }
    replaced->insert(slot);
    return {};
}

bool is_done(const BackgroundSave& save) {
    return save.outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Forgets those that have ended and that no part waits for.
void release_unobserved(SaveSlots& slots) {
    std::erase_if(slots.writing, [](const auto& entry) {
        const auto& [slot, save] = entry;
        const bool is_over = !save.is_observed && is_done(save);
        if (is_over && !save.outcome.get()) {
            log::warning(about_slot(slot, save.outcome.get().error()));
        }
        return is_over;
    });
}

/// The answer to a query about a save: true while its outcome is still to come, and nil once it is written.
Result<Value> answer_for(const Status& outcome) {
    return outcome.transform([] { return Value(); });
}

Result<Value> start_save(World& world, const std::string& slot, const Value& info) {
    SaveSlots& slots = slots_of(world);
    Storage& storage = *world.service<Storage>();
    for (auto [earlier, end] = slots.writing.equal_range(slot); earlier != end; ++earlier) {
        earlier->second.outcome.wait();
    }
    release_unobserved(slots);
    CAIRN_TRY(back_up_own_save(world, slot));
    const Result<SharedSnapshot> snapshot = take_snapshot(world);
    CAIRN_TRY(snapshot);
    prepare_to_save(**snapshot);
    const auto write = [&storage, file = slot_file(slot), &taken = **snapshot, info] {
        return write_save(storage, file, taken, info);
    };
    const bool is_observed = std::ranges::any_of(world.parts.registered(), [](const auto& store) {
        return store->handles("on_saved") || store->handles("on_save_failed");
    });
    if (storage.folder.empty() ||
        slots.background < (is_observed ? BackgroundSaves::all : BackgroundSaves::unobserved)) {
        return answer_for(write());
    }
    slots.writing.emplace(slot, BackgroundSave{*snapshot, std::async(std::launch::async, write), is_observed});
    return is_observed ? Value(true) : Value();
}

Result<Value> poll_save(World& world, const std::string& slot) {
    auto& writing = slots_of(world).writing;
    const auto save = std::ranges::find_if(
        writing, [&](const auto& entry) { return entry.first == slot && entry.second.is_observed; });
    // A replay that has ended leaves none behind.
    if (save == writing.end()) {
        return Value();
    }
    return is_done(save->second) ? answer_for(writing.extract(save).mapped().outcome.get()) : Value(true);
}

Status report_failure(World& world, std::string_view handler, const std::string& slot, const Error& error) {
    log::warning(about_slot(slot, error));
    return broadcast(world, handler, std::array<Value, 2>{slot, about_slot(slot, error)});
}

/// Tells the parts the outcome of a save, or asks for it again after the next tick.
Status report_save(World& world, const std::string& slot, const Result<Value>& answer) {
    if (!answer) {
        return report_failure(world, "on_save_failed", slot, answer.error());
    }
    if (answer->is_nil()) {
        return broadcast(world, "on_saved", std::array{Value(slot)});
    }
    const auto ask_again = [&world, slot] {
        const auto poll = [&] { return poll_save(world, slot); };
        return report_save(world, slot, world.service<Storage>()->query("finish saving " + slot, poll));
    };
    request_after_tick(world, ask_again, Repeatable::no);
    return {};
}

Status save_now(World& world, const std::string& slot, const Value& info) {
    const auto start = [&] { return start_save(world, slot, info); };
    return report_save(world, slot, world.service<Storage>()->query("save " + slot, start));
}

/// Reports the saves that were still being written after the last tick.
Status report_last_saves(World& world) {
    finish_writing(world);
    SaveSlots& slots = slots_of(world);
    slots.background = BackgroundSaves::none;
    for (const auto& [slot, save] : std::exchange(slots.writing, {})) {
        CAIRN_TRY(report_save(world, slot, answer_for(save.outcome.get())));
    }
    return finish_destruction(world);
}

/// A part whose `shutdown` requested a save.
struct LastSaver {
    Entity entity;
    PartStore* store = nullptr;
    Transcript transcript;
};

/// Other parts' `shutdown` have changed the world as if their entities were gone, for example by counting them out, so
/// it is taken back, and only those that save are run again.
Status save_at_end(World& world, const Snapshot& last_tick, std::span<const LastSaver> savers) {
    CAIRN_TRY(finish_destruction(world));
    world.ending = false;
    CAIRN_TRY(rewind(world, last_tick));
    const auto requests = std::exchange(slots_of(world).at_end, {});
    CAIRN_TRY(shut_down_scripts(world, [](Entity, PartStore&) { return Status(); }));
    const std::uint64_t last_serial = world.entities.shared_pool().last_serial;
    for (const LastSaver& saver : savers) {
        const auto shut_down = [&] { return call_part(world, saver.entity, *saver.store, "shutdown", {}); };
        if (!saver.entity.is_local() && world.entities.exists(saver.entity) && saver.store->has(saver.entity)) {
            CAIRN_TRY(saver.transcript.repeat(world, shut_down));
        }
    }
    // Their parts have not started.
    for (const Entity entity : world.entities.all(Side::shared)) {
        if (world.entities.serial(entity) > last_serial) {
            destroy(world, entity);
        }
    }
    for (const auto& [slot, info] : requests) {
        CAIRN_TRY(apply_pending_changes(world));
        CAIRN_TRY(save_now(world, slot, info));
    }
    return {};
}

} // namespace

void add_save_slots(World& world) {
    world.add_service<SaveSlots>();
}

void set_background_saves(World& world, BackgroundSaves which) {
    slots_of(world).background = which;
}

void finish_writing(World& world) {
    if (auto* slots = world.service<SaveSlots>()) {
        for (const auto& [slot, save] : slots->writing) {
            save.outcome.wait();
        }
        release_unobserved(*slots);
    }
}

void protect_own_saves(World& world) {
    if (std::optional<std::set<std::string>>& replaced = slots_of(world).with_hosts_state; !replaced) {
        replaced.emplace();
    }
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

std::string write_slot(World& world, const std::string& slot, const Value& info, const Snapshot& snapshot) {
    finish_writing(world);
    prepare_to_save(snapshot);
    const Status written = back_up_own_save(world, slot).and_then([&] {
        return write_save(*world.service<Storage>(), slot_file(slot), snapshot, info);
    });
    if (!written) {
        log::warning(about_slot(slot, written.error()));
    }
    return written ? "" : about_slot(slot, written.error());
}

Status request_save(World& world, const std::string& slot, Value info) {
    CAIRN_TRY(check_storage_name("a save", slot));
    if (const ScriptObject* script_object = find_script_object(info)) {
        return fail("a save's info must be plain data, and holds {}", script_object->description);
    }
    if (world.input.is_online() && !world.ending) {
        // Whoever runs the match writes it, from a tick that is confirmed.
        return defer(world, [&world, save = NetService::Save{slot, std::move(info), running_side(world)}] {
            net_service(world).saves.push_back(save);
            return Status();
        });
    }
    if (is_shared_online(world) && !net_service(world).is_host) {
        return {};
    }
    if (world.ending) {
        slots_of(world).at_end.emplace_back(slot, std::move(info));
    } else {
        const auto save = [&world, slot, info = std::move(info)] { return save_now(world, slot, info); };
        request_after_tick(world, save, Repeatable::no);
    }
    return {};
}

Result<std::optional<std::string>> request_load(World& world, const std::string& slot, bool must_load) {
    CAIRN_TRY(check_storage_name("a save", slot));
    if (world.input.is_online()) {
        return about_slot(slot, {"cannot be loaded online: load it before hosting"});
    }
    const Storage& storage = *world.service<Storage>();
    const Result<Value> read = storage.query("load " + slot, [&]() -> Result<Value> {
        finish_writing(world);
        Result<std::string> bytes = read_save(storage, slot_file(slot));
        CAIRN_TRY(bytes);
        return std::move(*bytes);
    });
    if (!read || read->get_if<std::string>() == nullptr) {
        return about_slot(slot, read.error_or(Error{"is damaged"}));
    }
    const auto load = [&world, slot, must_load, bytes = read->as<std::string>()] {
        const auto on_failure = [&](const Error& error) {
            return must_load ? in_file(error, slot_file(slot)) : report_failure(world, "on_load_failed", slot, error);
        };
        const auto restore = [&] {
            return restore_world(world, bytes).transform([&] { slots_of(world).with_hosts_state.reset(); });
        };
        return replace_state(world, restore, on_failure);
    };
    request_after_tick(world, load, Repeatable::no);
    return std::nullopt;
}

Status end_game(World& world) {
    CAIRN_TRY(report_last_saves(world));
    const bool may_save = std::ranges::any_of(world.parts.registered(), [](const auto& store) {
        return store->traits().scripted && store->count() > 0 && store->handles("shutdown");
    });
    const Result<SharedSnapshot> last_tick = may_save ? take_snapshot(world) : nullptr;
    CAIRN_TRY(last_tick);
    std::vector<LastSaver> savers;
    const auto& requests = slots_of(world).at_end;
    CAIRN_TRY(shut_down_scripts(world, [&](Entity entity, PartStore& store) {
        const std::size_t requested = requests.size();
        LastSaver part{entity, &store};
        Status status = part.transcript.record(world, [&] { return call_part(world, entity, store, "shutdown", {}); });
        if (requests.size() > requested) {
            savers.push_back(std::move(part));
        }
        return status;
    }));
    CAIRN_TRY(savers.empty() ? Status() : save_at_end(world, **last_tick, savers));
    return shut_down_world(world);
}

} // namespace cairn
