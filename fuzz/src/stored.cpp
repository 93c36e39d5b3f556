// Fuzz targets for Cairn's own binary formats. A mutated byte would fail their checksums, so an input is the payload,
// which is wrapped in a valid container here. An input that starts with the format's magic bytes is a complete file.
#include "fuzz_world.hpp"

#include <cairn/assets/packs/pack.hpp>
#include <cairn/core/compress.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/version.hpp>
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

std::string stored_file(const std::string& name) {
    return must(read_file(in_checkout("apps/tests/formats") / name));
}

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

// Saves.

std::string wrap_save(std::string_view body) {
    ByteWriter out{"CAIRNSAV"};
    out.put(version);
    put_value(out, {});
    out.put(false);
    out.bytes += body;
    out.put(hash_bytes(out.bytes));
    return std::move(out.bytes);
}

std::string unwrap_save(std::string_view file) {
    ByteReader in(file);
    in.take(save_magic.size());
    const auto written = in.get<std::uint32_t>();
    get_value(in);
    if (written >= 2) {
        get_value(in);
    }
    const bool is_compressed = in.get<bool>();
    const std::string_view body = in.take(in.left() - sizeof(std::uint64_t));
    return is_compressed ? must(decompress(body, 1U << 20U)) : std::string(body);
}

/// A save's body starts with the name of the build that wrote it. An input has one byte in its place, so that it means
/// the same to every build: `=` stands for this build, whose private state is then read too.
std::string with_build(std::string_view input) {
    ByteWriter out;
    out.put_all(input.starts_with('=') ? engine_build() : "another");
    return out.bytes.append(input.substr(input.empty() ? 0 : 1));
}

std::string without_build(std::string_view body, char mark) {
    ByteReader in(body);
    in.get_text();
    return mark + std::string(in.take(in.left()));
}

Status run_save(std::string_view input) {
    const std::string file = input.starts_with("CAIRNSAV") ? std::string(input) : wrap_save(with_build(input));
    CAIRN_TRY(save_info(file));
    FuzzWorld game;
    must(game.open());
    must(game.add_lua());
    const Status loaded = load_world(game.world, file);
    const Status played = game.play(3);
    CAIRN_TRY(loaded);
    CAIRN_TRY(played);
    CAIRN_TRY(save_world(game.world, {.compressed = false}));
    return shut_down_world(game.world);
}

Inputs save_fixtures() {
    const std::string stored = stored_file("1.save");
    Inputs saves{{"1.save", stored}, {"1.body", without_build(unwrap_save(stored), '-')}};
    for (const auto& [name, scene] : files_in("fuzz/seeds/scenes")) {
        FuzzWorld game;
        must(game.open());
        must(game.add_lua());
        must(game.spawn(scene));
        must(game.spawn(R"({"Log": {}})"));
        game.start_activity();
        must(game.play(4));
        const std::string body = unwrap_save(must(save_world(game.world)));
        saves[name + ".same"] = without_build(body, '=');
        saves[name + ".other"] = without_build(body, '-');
    }
    return saves;
}

} // namespace

std::vector<Target> stored_targets() {
    return {{"packs", run_pack, pack_fixtures},
            {"recordings", run_recording, recording_fixtures},
            {"saves", run_save, save_fixtures}};
}

} // namespace cairn::fuzz
