#include "check.hpp"

#include "string_uses.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/assets/types/font.hpp>
#include <cairn/assets/types/map.hpp>
#include <cairn/assets/types/scene.hpp>
#include <cairn/assets/types/sound.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/core/log.hpp>
#include <cairn/navigation/navigation.hpp>
#include <cairn/runner/game.hpp>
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
        StringUses uses(world_);
        run_scripts(settings, scripts);
        StringUses::Scripts values;
        for (const std::string& file : scripts) {
            values[file] = lua_values(read_text(folder / file).value_or(""));
        }
        uses.follow(world_, values);
        for (const std::string& id : assets_.ids(SceneAsset::asset_type())) {
            check_scene(id, uses);
        }
        for (const auto& [file, all] : values) {
            for (const LuaValue& value : std::views::filter(all, &LuaValue::is_string)) {
                check_id(value.text, file, value.line, uses.of_target(value.target, file));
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

    /// Loads it, and decodes what only a module above `assets` can.
    Status check_asset(const AssetType& type, const std::string& id) {
        const auto by = [](auto check) { return [check](const auto& asset) { return check(*asset); }; };
        const auto drop = [](const auto&) {};
        if (&type == &Shader::asset_type()) {
            return assets_.load<Shader>(id).and_then(by(compile_shader)).transform(drop);
        }
        if (&type == &MapFile::asset_type()) {
            return assets_.load<MapFile>(id).and_then(by(check_map));
        }
        if (&type == &SoundFile::asset_type()) {
            return assets_.load<SoundFile>(id).and_then(by(check_sound));
        }
        if (&type == &FontFile::asset_type()) {
            return assets_.load<FontFile>(id).and_then(by(check_font));
        }
        return assets_.load(type, id).transform(drop);
    }

    /// All but scenes, which need the game's parts.
    void check_assets() {
        std::vector<const AssetType*> types(std::from_range, asset_types());
        std::erase(types, &SceneAsset::asset_type());
        // What materials name comes first, so that its faults are reported without a material's field.
        std::ranges::stable_partition(
            types, [](const AssetType* type) { return type == &Image::asset_type() || type == &Shader::asset_type(); });
        for (const AssetType* type : types) {
            const std::vector<std::string> ids = assets_.ids(*type);
            for (const std::string& id : ids) {
                packages_.insert(id.substr(0, id.find(':')));
            }
            // A few at a time: enough for the cores, and never the whole game in memory.
            for (const auto some : std::views::chunk(ids, 2 * jobs_.threads())) {
                const std::vector<Asset<void>> held = assets_.preload(some);
                for (const std::string& id : some) {
                    note(check_asset(*type, id));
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

    void check_scene(const std::string& id, const StringUses& uses) {
        const Result<Asset<SceneAsset>> scene = assets_.load<SceneAsset>(id);
        if (note(scene)) {
            check_description(world_, (*scene)->description, [&](const Error& error) { tell(error); });
            note(finish_destruction(world_));
            check_ids((*scene)->description, uses);
        }
    }

    /// A game's own field has no other place where its ID would be checked, so there it is taken for one.
    void check_ids(const Value& value, const StringUses& uses) {
        if (const auto* text = value.get_if<std::string>(); text != nullptr && value.origin.file) {
            check_id(*text, *value.origin.file, value.origin.line, StringUse::asset);
        } else if (const auto* list = value.get_if<List>()) {
            std::ranges::for_each(*list, [&](const Value& item) { check_ids(item, uses); });
        } else if (const auto* map = value.get_if<Map>()) {
            for (const Entry& entry : *map) {
                const auto* key = entry.key.get_if<std::string>();
                if (key == nullptr || uses.of_field(*key) != StringUse::text) {
                    check_ids(entry.value, uses);
                }
            }
        }
    }

    /// Whether a text names a piece of a model, a file that is gone, or all but spells an ID.
    bool resembles_asset(const std::string& text) {
        const std::size_t slips = text.size() - text.find(':') > 6 ? 2 : 1;
        const auto is_near = [&](const std::string& id) { return edit_distance(text, id) <= slips; };
        const auto is_lost = [&](const Error& lost) { return lost.message.contains(fmt("'{}'", text)); };
        return text.contains('#') || type_of_file(text) || std::ranges::any_of(assets_.lost_files(), is_lost) ||
               std::ranges::any_of(asset_types(), [&](const AssetType* type) {
                   return std::ranges::any_of(assets_.ids(*type), is_near);
               });
    }

    /// If a text looks like a whole ID and may be used as one, that must exist.
    void check_id(const std::string& text, const std::string& file, int line, StringUse use) {
        const std::size_t colon = text.find(':');
        if (use == StringUse::text || colon == std::string::npos || !packages_.contains(text.substr(0, colon)) ||
            colon + 1 == text.size() || text[colon + 1] == ' ' || text.find_first_of("%\\") != std::string::npos) {
            return;
        }
        const auto covers = [&](const Error& old) {
            return old.file == file && old.line <= line && old.line + 10 > line &&
                   old.message.contains(fmt("'{}'", text));
        };
        const auto types = types_with_id(assets_, text);
        if (types || std::ranges::any_of(told_, covers)) {
            return;
        }
        if (use == StringUse::asset || resembles_asset(text)) {
            tell({.message = types.error().message, .file = file, .line = line});
        } else {
            log::warning(fmt("{}:{}: '{}' is spelt like an ID, and there is no such asset", file, line, text));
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
