#include "host.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/world/spawn.hpp>

#include <algorithm>

namespace cairn {

Status add_script(World& world, ScriptOptions options) {
    return world.add_service<Host>(world, std::move(options)).boot();
}

Status run_script(World& world, const std::string& file) {
    return Host::of(world).enter(Host::Hook::run_file, {}, file);
}

Status load_game(World& world, const Settings& settings) {
    const std::vector<std::string>& files = world.assets.files();
    const bool has_main = std::ranges::contains(files, "main.lua");
    if (!has_main && settings.start_scene.text.empty()) {
        return fail("there is no main.lua in '{}', and no start_scene in its cairn.json; `cairn new DIR` makes a game",
                    world.assets.root().string());
    }
    for (const std::string& file : files) {
        if (file.starts_with("parts/") && file.ends_with(".lua")) {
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
    return finish_destruction(world);
}

} // namespace cairn
