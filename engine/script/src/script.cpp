#include "heap/lua_state.hpp"
#include "runtime/host.hpp"
#include "runtime/script_store.hpp"
#include "spawn_reconciler.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/physics/reloaded_shapes.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/sim/game_requests.hpp>

#include <algorithm>
#include <ranges>
#include <set>

namespace cairn {
namespace {

/// From a `cairn.Report` of lua/cairn/core/errors.lua.
Error to_error(const Value& report) {
    const auto text = [&](std::string_view key) {
        return report.find(key) != nullptr ? report.find(key)->as<std::string>() : "";
    };
    const int line = report.find("line") != nullptr ? static_cast<int>(report.find("line")->as<double>()) : 0;
    return {text("message"), text("file"), line, text("entity"), text("part"), text("field"), text("traceback")};
}

} // namespace

Status add_script(World& world, ScriptOptions options) {
    std::set<std::pair<std::string_view, bool>> names;
    for (const Function& function : world.functions) {
        if (!names.emplace(function.name, function.form == Form::setter).second) {
            return fail("there is already a function named 'cairn.{}'", function.name);
        }
    }
    if (options.live) {
        world.add_service<SpawnReconciler>(world);
    }
    // The compiler's log is the one handler that its events can have.
    const bool notes_aborts = options.live && options.jit == ScriptOptions::Jit::on;
    Host& host = world.add_service<Host>(world, std::move(options));
    CAIRN_TRY(host.boot());
    CAIRN_TRY(notes_aborts ? host.call_module("cairn.tools.profiler", "note_aborts", {}) : Value());
    return {};
}

Status run_script(World& world, const std::string& file) {
    return Host::of(world).run_hook(Host::Hook::run_file, {}, file);
}

Status compile_script(World& world, const std::string& file) {
    return Host::of(world).run_hook(Host::Hook::compile_file, {}, file);
}

Status run_source(World& world, const std::string& name, std::string_view source, List arguments) {
    return Host::of(world).run_hook(Host::Hook::run_source, {}, List{name, std::string(source), std::move(arguments)});
}

Result<std::string> evaluate(World& world, const std::string& line, Entity it) {
    return Host::of(world)
        .call_module("cairn.tools.console", "evaluate", {line, it ? Value(it) : Value()})
        .and_then([](Value&& text) { return decode<std::string>(std::move(text)); });
}

bool is_part_file(std::string_view file) {
    return file.starts_with("parts/") && file.ends_with(".lua");
}

Status run_start(World& world, const Settings& settings) {
    const std::vector<std::string>& files = world.assets.files();
    const bool has_main = std::ranges::contains(files, "main.lua");
    if (!has_main && settings.start_scene.text.empty()) {
        return fail("there is no main.lua in '{}', and no start_scene in its cairn.json; `cairn new DIR` makes a game",
                    world.assets.root().string());
    }
    for (const std::string& file : files) {
        if (is_part_file(file)) {
            CAIRN_TRY(run_script(world, file));
        }
    }
    if (!settings.start_scene.text.empty()) {
        if (Result<Entity> scene = spawn(world, Map{{"prefab", settings.start_scene.text}}); !scene) {
            return in_file(std::move(scene.error()), settings_file);
        }
    }
    if (has_main) {
        CAIRN_TRY(run_script(world, "main.lua"));
    }
    CAIRN_TRY(apply_pending_changes(world));
    return LuaState::of(world).end_start();
}

Status load_game(World& world, const Settings& settings) {
    LuaState::of(world).begin_start().record(world);
    CAIRN_TRY(run_start(world, settings));
    return finish_step(world);
}

bool has_linked_tables(const PartStore& store) {
    return store.traits().scripted && static_cast<const ScriptStore&>(store).has_linked_tables();
}

Result<std::vector<Error>> reload_game(World& world, const std::vector<std::string>& files) {
    world.assets.reload();
    LuaState::of(world).code_revision += files.empty() ? 0 : 1;
    Host& host = Host::of(world);
    CAIRN_TRY(host.run_hook(Host::Hook::reload, {}, encode(files)));
    const Value reports = host.pop();
    LuaState::of(world).release_unused_code();
    std::vector errors(std::from_range, std::views::transform(reports.as<List>(), to_error));
    errors.append_range(world.service<SceneReloader>()->apply_scene_changes());
    errors.append_range(rebuild_reloaded_shapes(world));
    CAIRN_TRY(finish_step(world));
    return errors;
}

} // namespace cairn
