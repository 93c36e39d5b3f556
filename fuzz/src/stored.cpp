// Fuzz targets for packs and recordings. A mutated byte would fail their checksums, so an input is the payload,
// which is wrapped in a valid container here. An input that starts with the format's magic bytes is a complete file.
#include "fuzz_world.hpp"

#include <cairn/assets/packs/pack.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/script/edits.hpp>
#include <cairn/sim/recording.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/state/save.hpp>

#include <ranges>

namespace cairn::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t version = 1;

// Packs.

/// Precedes each entry, so that one can grow or shrink without corrupting those after it.
constexpr std::string_view entry_separator = "<entry>";

/// An entry is its section in one byte, its name up to a zero byte, and its contents.
void wrap_pack(const fs::path& path, std::string_view input) {
    PackWriter writer(path);
    for (const auto piece : std::views::split(input, entry_separator) | std::views::take(32)) {
        if (const std::string_view entry(piece); !entry.empty()) {
            const auto [name, bytes] = split_at_zero(entry.substr(1));
            writer.add({static_cast<Pack::Section>(entry[0]), std::string(name), std::string(bytes)});
        }
    }
    must(writer.finish());
}

Status run_pack(std::string_view input) {
    const fs::path path = empty_folder() / pack_file;
    input.starts_with("CAIRNPAK") ? must(write_file(path, input)) : wrap_pack(path, input);
    const Result<std::shared_ptr<const Pack>> pack = Pack::open(path);
    CAIRN_TRY(pack);
    const Result<Settings> settings = load_settings(**pack);
    CAIRN_TRY(settings);
    FuzzWorld game;
    CAIRN_TRY(game.open({.pack = *pack}, small_settings(*settings)));
    return game.use_assets();
}

Inputs pack_fixtures() {
    return {{"1.pack", stored_file("1.pack")}};
}

// Recordings.

std::string wrap_recording(std::string_view events) {
    const auto size = static_cast<std::uint32_t>(events.size());
    ByteWriter out{"CAIRNREC"};
    out.put(version, size, ~size, static_cast<std::uint32_t>(hash_bytes(events)));
    return out.bytes.append(events);
}

std::string unwrap_recording(std::string_view file) {
    ByteReader in(file);
    in.take(12);
    std::string events;
    while (in.left() > 0) {
        events += in.take(in.get<std::array<std::uint32_t, 3>>()[0]);
    }
    return events;
}

/// Spawns entities that input and edits can affect.
Status spawn_test_scene(FuzzWorld& game) {
    static const Inputs scenes = files_in("fuzz/seeds/scenes");
    CAIRN_TRY(game.add_lua());
    CAIRN_TRY(game.spawn(scenes.at("interface.json")));
    CAIRN_TRY(game.spawn(R"({"Log": {}, "Character": {}, "PlayerController": {}})"));
    return game.spawn(R"({"Camera": {}, "FlyCamera": {}})").transform([](Entity) {});
}

/// Replays like `Replayer`, but without comparing checkpoints.
Status replay(RecordingReader& reader, FuzzWorld& game) {
    constexpr int max_events = 40;
    game.world.service<Storage>()->interceptor = [&](const std::string&, const Storage::Query&) -> Result<Value> {
        const std::optional<RecordedEvent> event = reader.next().value_or(std::nullopt);
        const auto* answer = event ? std::get_if<recorded::QueryResult>(&*event) : nullptr;
        return answer != nullptr ? answer->value : fail("is not in the recording");
    };
    for (int count = 0;; ++count) {
        const Result<std::optional<RecordedEvent>> event = reader.next();
        CAIRN_TRY(event);
        if (!*event) {
            return game.play(0);
        }
        if (const auto* step = std::get_if<recorded::Tick>(&**event); step != nullptr && count < max_events) {
            CAIRN_TRY(tick(game.world, step->input));
        } else if (const auto* edit = std::get_if<recorded::Edit>(&**event); edit != nullptr && count < max_events) {
            CAIRN_TRY(apply_edit(game.world, edit->change));
        }
    }
}

Status run_recording(std::string_view input) {
    Result<RecordingReader> reader =
        RecordingReader::open(input.starts_with("CAIRNREC") ? std::string(input) : wrap_recording(input));
    CAIRN_TRY(reader);
    const Result<Settings> settings = decode<Settings>(reader->header().settings);
    CAIRN_TRY(settings);
    FuzzWorld game;
    game.world.input.records.current = reader->header().initial_input;
    CAIRN_TRY(game.open(sample_assets(), small_settings(*settings)));
    CAIRN_TRY(spawn_test_scene(game));
    return replay(*reader, game);
}

/// A recording with every kind of event.
std::string record_edits() {
    FuzzWorld game;
    must(game.open());
    must(spawn_test_scene(game));
    const Entity entity = game.world.entities.all().back();
    InputRecord typing;
    typing.text = "é";
    typing.keys.set(44);
    const std::string empty_save = [] {
        FuzzWorld other;
        must(other.open());
        return must(save_world(other.world, {.compressed = false}));
    }();
    const fs::path path = empty_folder() / "edits.replay";
    RecordingWriter writer;
    must(writer.open(path, {.settings = Map(), .files = {{"main.lua", 1}}}));
    for (const RecordedEvent& event : std::vector<RecordedEvent>{
             recorded::Tick{typing},
             Checkpoint{{"transforms", 1}},
             recorded::Edit{edit_field(entity, *must(game.world.parts.find("Camera")), "near", 0.5)},
             recorded::Edit{edit_property(entity, "position", Vec3(1, 2, 3))},
             recorded::Edit{edit_call(entity, "add_part", {"Body", Map{{"mass", 2}}})},
             recorded::Edit{edit_run_lua("cairn.list_saves()", entity)},
             recorded::QueryResult{"list", List{Map{{"slot", "1"}}}},
             recorded::Edit{edit_run_lua("cairn.stored('a')", entity)},
             recorded::QueryResult{"stored", "[1]"},
             recorded::Edit{edit_run_lua("cairn.store('a', 1)", entity)},
             recorded::QueryResult{"store", Value()},
             recorded::Tick{},
             recorded::Edit{edit_load_save("1")},
             recorded::QueryResult{"load", empty_save},
             recorded::Reload{"main.lua"},
             recorded::Failure{"it died"},
         }) {
        writer.add(event);
    }
    must(writer.flush());
    return must(read_file(path));
}

Inputs recording_fixtures() {
    const std::string stored = stored_file("1.replay");
    return {{"1.replay", stored}, {"1.events", unwrap_recording(stored)}, {"edits", unwrap_recording(record_edits())}};
}

} // namespace

std::vector<Target> stored_targets() {
    return {{"packs", run_pack, pack_fixtures}, {"recordings", run_recording, recording_fixtures}};
}

} // namespace cairn::fuzz
