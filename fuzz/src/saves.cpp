// Fuzz targets for saves. An input is a piece of a save, which is given valid checksums here. Setting a world up takes
// far longer than loading a save, so each target has one, which it rewinds after each input.
#include "fuzz_world.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/version.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/state/save.hpp>

namespace cairn::fuzz {
namespace {

class ReusedWorld {
public:
    explicit ReusedWorld(Status (*start)(FuzzWorld&)) : start_(start) {}

    /// Loads the save, and then plays, saves and rewinds what it has loaded.
    Status try_save(std::string_view file) {
        if (!game_) {
            must(start_(game_.emplace()));
            at_start_ = must(take_snapshot(game_->world));
        }
        World& world = game_->world;
        const Status loaded = load_world(world, file);
        const Status played = loaded ? game_->play(3) : Status();
        if (loaded && played) {
            must(save_world(world, {.compressed = false}));
        }
        // An error may have left a tick half done.
        world.exit_code.reset();
        if (!finish_destruction(world) || !rewind(world, *at_start_)) {
            at_start_.reset();
            game_.reset();
        }
        return loaded ? played : loaded;
    }

private:
    Status (*start_)(FuzzWorld&);
    std::optional<FuzzWorld> game_;
    SharedSnapshot at_start_;
};

std::string wrap_save(std::string_view body) {
    ByteWriter out{std::string(save_magic)};
    out.put(std::uint32_t{1});
    put_value(out, {});
    out.put(false);
    out.bytes += body;
    out.put(hash_bytes(out.bytes));
    return std::move(out.bytes);
}

std::string body_of(const SavedWorld& saved) {
    Archive archive(Archive::Layout::save);
    archive(saved);
    return archive.take_bytes();
}

// The world and its systems.

/// A save's body starts with the name of the build that wrote it. An input has one byte in its place, so that it means
/// the same to every build: `=` stands for this build, whose private state is then read too.
std::string with_build(std::string_view input) {
    ByteWriter out;
    out.put_all(input.starts_with('=') ? engine_build() : "another");
    return out.bytes.append(input.substr(input.empty() ? 0 : 1));
}

std::string without_build(SavedWorld saved, char mark) {
    saved.engine.clear();
    return mark + body_of(saved).substr(1);
}

Status start_empty(FuzzWorld& game) {
    return game.open().and_then([&] { return game.add_lua(); });
}

Status run_save(std::string_view input) {
    static ReusedWorld world(start_empty);
    return world.try_save(input.starts_with(save_magic) ? std::string(input) : wrap_save(with_build(input)));
}

Inputs save_fixtures() {
    const std::string stored = stored_file("1.save");
    Inputs saves{{"1.save", stored}, {"1.body", without_build(must(saved_world_from(stored)), '-')}};
    for (const auto& [name, scene] : files_in("fuzz/seeds/scenes")) {
        FuzzWorld game;
        must(start_empty(game));
        must(game.spawn(scene));
        must(game.spawn(R"({"Log": {}})"));
        game.start_activity();
        must(game.play(4));
        SavedWorld saved = must(save_world(game.world).and_then(saved_world_from));
        // It would be most of each input, and has a target of its own.
        std::erase_if(*saved.systems.as_table(), [](const Entry& entry) { return entry.key == Value("lua"); });
        saves[name + ".same"] = without_build(saved, '=');
        saves[name + ".other"] = without_build(saved, '-');
    }
    return saves;
}

// Lua's state, and patches.

Status open_lua_game(FuzzWorld& game) {
    return game.open({.root = in_checkout("fuzz/game"), .manifest_update = ManifestUpdate::none});
}

Status start_lua_game(FuzzWorld& game) {
    const auto with_new_world = [](const auto& use) {
        FuzzWorld other;
        return open_lua_game(other).and_then([&] { return use(other.world, Settings()); });
    };
    CAIRN_TRY(open_lua_game(game));
    CAIRN_TRY(add_script(game.world, {.print = [](std::string_view) {}, .with_new_world = with_new_world}));
    return load_game(game.world, {});
}

/// Of fuzz/game, after a few ticks.
const SavedWorld& lua_game_save() {
    static const SavedWorld saved = [] {
        FuzzWorld game;
        must(start_lua_game(game));
        must(game.play(5));
        return must(save_world(game.world).and_then(saved_world_from));
    }();
    return saved;
}

Status try_lua_game_save(const SavedWorld& saved) {
    static ReusedWorld world(start_lua_game);
    return world.try_save(wrap_save(body_of(saved)));
}

Status run_lua_state(std::string_view input) {
    SavedWorld saved = lua_game_save();
    *saved.systems.find("lua")->find("graph") = std::string(input);
    return try_lua_game_save(saved);
}

Inputs lua_state_fixtures() {
    return {{"graph", lua_game_save().systems.find("lua")->find("graph")->as<std::string>()}};
}

/// An input's first byte chooses the piece of the save that the rest replaces.
Status run_patch(std::string_view input) {
    SavedWorld saved = lua_game_save();
    Value& lua = *saved.systems.find("lua");
    Value& start = *lua.find("start");
    const std::string piece(input.substr(input.empty() ? 0 : 1));
    *lua.find("files") = "before a patch";
    if (input.starts_with('w')) {
        *start.find("world") = wrap_save(with_build(piece));
    } else if (input.starts_with('g')) {
        *start.find("graph") = List{piece};
    } else if (input.starts_with('i')) {
        *start.find("inputs") = piece;
    } else if (input.starts_with('l')) {
        *lua.find("graph") = piece;
    } else {
        const Value systems = saved.systems;
        CAIRN_TRY(saved_world_from(wrap_save(with_build(piece))).transform([&](SavedWorld&& read) {
            saved = std::move(read);
        }));
        saved.systems = systems;
    }
    return try_lua_game_save(saved);
}

Inputs patch_fixtures() {
    SavedWorld saved = lua_game_save();
    const Value lua = *saved.systems.find("lua");
    const Value& start = *lua.find("start");
    saved.systems = Map();
    return {{"start's world", "w" + without_build(must(saved_world_from(start.find("world")->as<std::string>())), '=')},
            {"start's graph", "g" + start.find("graph")->as<List>().front().as<std::string>()},
            {"start's inputs", "i" + start.find("inputs")->as<std::string>()},
            {"graph", "l" + lua.find("graph")->as<std::string>()},
            {"world", "s" + without_build(saved, '=')}};
}

} // namespace

std::vector<Target> save_targets() {
    return {{"saves", run_save, save_fixtures},
            {"lua_state", run_lua_state, lua_state_fixtures},
            {"patches", run_patch, patch_fixtures}};
}

} // namespace cairn::fuzz
