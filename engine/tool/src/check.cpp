#include "check.hpp"

#include "lua_strings.hpp"

#include <cairn/app/game.hpp>
#include <cairn/assets/lookup.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/navigation/navigation.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/sound/clip.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

class Checker {
public:
    explicit Checker(const Report& report) : report_(report) {}

    void run(const RunOptions& game, Pinning pinning) {
        const std::filesystem::path& folder = game.folder;
        Result<Settings> loaded = load_settings(folder);
        note(loaded);
        const Settings settings = std::move(loaded).value_or(Settings());
        LibraryOptions options = library_options(game, jobs_);
        options.packages = settings.packages;
        options.pinning = pinning;
        // Without a catalog, every ID would be wrong.
        const bool has_assets = note(assets_.open(options));
        const ScriptOptions quiet{.timeout = settings.script_timeout, .print = [](std::string_view) {}};
        if (!note(set_up_world(world_, settings, jobs_, 0)) || (game.set_up && !note(game.set_up(world_))) ||
            !note(add_script(world_, quiet))) {
            return;
        }
        std::vector scripts = has_assets ? assets_.files() : list_files(folder);
        std::erase_if(scripts, [](const std::string& file) { return !file.ends_with(".lua"); });
        for (const std::string& file : scripts) {
            note(compile_script(world_, file));
        }
        if (!has_assets) {
            return;
        }
        std::ranges::for_each(assets_.lost_files(), [&](const Error& error) { tell(error); });
        check_assets();
        run_scripts(settings, scripts);
        for (const std::string& id : assets_.ids(AssetKind::scene)) {
            check_scene(id);
        }
        for (const std::string& file : scripts) {
            for (const auto& [text, line] : whole_strings(read_text(folder / file).value_or(""))) {
                check_id(text, file, line);
            }
        }
    }

private:
    /// A broken file is met again through all that uses it, and a fault in a script both by running and by reading it.
    void tell(const Error& error) {
        const auto is_same = [&](const Error& old) {
            return old.message == error.message &&
                   ((old.file == error.file && old.line == error.line) || (old.file.empty() && old.line == 0));
        };
        if (std::ranges::none_of(told_, is_same)) {
            told_.push_back(error);
            report_(error);
        }
    }

    template <class T>
    bool note(const Result<T>& result) {
        if (!result) {
            tell(result.error());
        }
        return result.has_value();
    }

    Status check_asset(AssetKind kind, const std::string& id) {
        const auto by = [](auto check) { return [check](const auto& asset) { return check(*asset); }; };
        const auto drop = [](const auto&) {};
        switch (kind) {
        case AssetKind::shader:
            return assets_.shader(id).and_then(by(compile_shader)).transform(drop);
        case AssetKind::map:
            return assets_.map(id).and_then(by(check_map));
        case AssetKind::sound:
            return assets_.sound(id).and_then(by(check_sound));
        case AssetKind::font:
            return assets_.font(id).and_then(by(check_font));
        default:
            return load_asset(assets_, kind, id).transform(drop);
        }
    }

    void check_assets() {
        for (const AssetKind kind : {AssetKind::image, AssetKind::shader, AssetKind::material, AssetKind::model,
                                     AssetKind::heightmap, AssetKind::map, AssetKind::sound, AssetKind::font}) {
            const std::vector<std::string> ids = assets_.ids(kind);
            for (const std::string& id : ids) {
                packages_.insert(id.substr(0, id.find(':')));
            }
            // A few at a time: enough for the cores, and never the whole game in memory.
            for (const auto some : std::views::chunk(ids, 2 * jobs_.threads())) {
                const std::vector<Asset<void>> held = assets_.preload(some);
                for (const std::string& id : some) {
                    note(check_asset(kind, id));
                }
            }
        }
    }

    /// As `load_game` does, but going on after an error.
    void run_scripts(const Settings& settings, std::span<const std::string> scripts) {
        for (const std::string& file : scripts) {
            if (is_part_file(file)) {
                note(run_script(world_, file));
            }
        }
        if (!note(load_game(world_, settings)) && std::ranges::contains(scripts, "main.lua")) {
            // For the parts that it declares, which scenes may use. What fails now may just follow from the error
            // above.
            std::ignore = run_script(world_, "main.lua");
        }
    }

    void check_scene(const std::string& id) {
        const Result<Asset<SceneAsset>> scene = assets_.scene(id);
        if (note(scene)) {
            check_description(world_, (*scene)->description, [&](const Error& error) { tell(error); });
            note(finish_destruction(world_));
            check_ids((*scene)->description);
        }
    }

    void check_ids(const Value& value) {
        if (const auto* text = value.get_if<std::string>(); text != nullptr && value.origin.file) {
            check_id(*text, *value.origin.file, value.origin.line);
        } else if (const auto* list = value.get_if<List>()) {
            std::ranges::for_each(*list, [&](const Value& item) { check_ids(item); });
        } else if (const auto* map = value.get_if<Map>()) {
            std::ranges::for_each(*map, [&](const Entry& entry) { check_ids(entry.value); });
        }
    }

    /// If a text looks like a whole ID, that must exist.
    void check_id(const std::string& text, const std::string& file, int line) {
        const std::size_t colon = text.find(':');
        if (colon == std::string::npos || !packages_.contains(text.substr(0, colon)) || colon + 1 == text.size() ||
            text[colon + 1] == ' ' || text.find_first_of("%\\") != std::string::npos) {
            return;
        }
        const auto covers = [&](const Error& old) {
            return old.file == file && old.line <= line && old.line + 10 > line &&
                   old.message.contains(fmt("'{}'", text));
        };
        if (const auto kinds = kinds_named(assets_, text); !kinds && std::ranges::none_of(told_, covers)) {
            tell({.message = kinds.error().message, .file = file, .line = line});
        }
    }

    const Report& report_;
    JobPool jobs_;
    AssetLibrary assets_;
    World world_{assets_};
    std::set<std::string> packages_{"core", "game"};
    std::vector<Error> told_;
};

} // namespace

void check_game(const RunOptions& game, Pinning pinning, const Report& report) {
    if (std::error_code ignored; !std::filesystem::is_directory(game.folder, ignored)) {
        report(fail("'{}' is not a folder", game.folder.string()).error());
        return;
    }
    Checker(report).run(game, pinning);
}

} // namespace cairn
