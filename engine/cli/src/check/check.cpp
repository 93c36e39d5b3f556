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
#include <cairn/scene/spawn.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/sim.hpp>
#include <cairn/sound/clip.hpp>
#include <cairn/ui/translation_check.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

class Checker {
public:
    explicit Checker(const Report& report) : report_(report) {}

    void run(const RunOptions& game, ManifestUpdate manifest_update) {
        const std::filesystem::path& folder = game.folder;
        Result<Settings> loaded = load_settings(folder);
        report_if_failed(loaded);
        const Settings settings = std::move(loaded).value_or(Settings());
        LibraryOptions options = library_options(game, jobs_);
        options.packages = settings.packages;
        options.manifest_update = manifest_update;
        // If the library cannot be opened, asset checks are skipped: every ID would be reported as unknown.
        const bool has_assets = report_if_failed(assets_.open(options));
        const ScriptOptions quiet{.timeout = settings.script_timeout, .print = [](std::string_view) {}};
        if (!report_if_failed(set_up_world(world_, settings, jobs_, 0)) ||
            (game.set_up && !report_if_failed(game.set_up(world_))) || !report_if_failed(add_script(world_, quiet))) {
            return;
        }
        std::vector scripts = has_assets ? assets_.files() : list_files(folder);
        std::erase_if(scripts, [](const std::string& file) { return !file.ends_with(".lua"); });
        for (const std::string& file : scripts) {
            report_if_failed(compile_script(world_, file));
        }
        if (!has_assets) {
            return;
        }
        for (Error& error : assets_.missing_files()) {
            error.message += error.message.ends_with("is gone") ? ": put it back, or run `cairn check --prune`" : "";
            report_once(error);
        }
        check_assets();
        StringUses uses(world_);
        run_scripts(settings, scripts);
        StringUses::Scripts values;
        for (const std::string& file : scripts) {
            values[file] = lua_values(read_text(folder / file).value_or(""));
        }
        uses.add_scripts(world_, values);
        for (const std::string& id : assets_.ids(SceneAsset::asset_type())) {
            check_scene(id, uses);
        }
        for (const auto& [file, all] : values) {
            for (const LuaValue& value : std::views::filter(all, &LuaValue::is_string)) {
                check_id(value.text, file, value.line, uses.of_target(value.target, file));
                if (value.target.function.ends_with("translate") && value.target.argument == 0) {
                    keys_.push_back({value.text, file, value.line});
                }
            }
        }
        const TranslationFindings findings = check_translations(world_, keys_);
        std::ranges::for_each(findings.errors, [&](const Error& error) { report_once(error); });
        std::ranges::for_each(findings.warnings, [](const Error& warning) { log::warning(summarize(warning)); });
    }

private:
    /// Reports each error once. A broken file fails again in every asset that uses it, and an error in a script is
    /// found both by running it and by reading its source.
    void report_once(const Error& error) {
        const auto is_same = [&](const Error& earlier) {
            return earlier.message == error.message && ((earlier.file == error.file && earlier.line == error.line) ||
                                                        (earlier.file.empty() && earlier.line == 0));
        };
        if (std::ranges::none_of(reported_, is_same)) {
            reported_.push_back(error);
            report_(error);
        }
    }

    template <class T>
    bool report_if_failed(const Result<T>& result) {
        if (!result) {
            report_once(result.error());
        }
        return result.has_value();
    }

    /// Loads an asset. Types whose contents only a module above `assets` can decode are also decoded.
    Status check_asset(const AssetType& type, const std::string& id) {
        const auto dereference = [](auto check) { return [check](const auto& asset) { return check(*asset); }; };
        const auto discard = [](const auto&) {};
        if (&type == &Shader::asset_type()) {
            return assets_.load<Shader>(id).and_then(dereference(compile_shader)).transform(discard);
        }
        if (&type == &MapFile::asset_type()) {
            return assets_.load<MapFile>(id).and_then(dereference(check_map));
        }
        if (&type == &SoundFile::asset_type()) {
            return assets_.load<SoundFile>(id).and_then(dereference(check_sound));
        }
        if (&type == &FontFile::asset_type()) {
            return assets_.load<FontFile>(id).and_then(dereference(check_font));
        }
        return assets_.load(type, id).transform(discard);
    }

    /// Checks every asset type except scenes, which need the game's parts.
    void check_assets() {
        std::vector<const AssetType*> types(std::from_range, asset_types());
        std::erase(types, &SceneAsset::asset_type());
        // Images and shaders come first, so that their errors are not reported under a field of a material that uses
        // them.
        std::ranges::stable_partition(
            types, [](const AssetType* type) { return type == &Image::asset_type() || type == &Shader::asset_type(); });
        for (const AssetType* type : types) {
            const std::vector<std::string> ids = assets_.ids(*type);
            for (const std::string& id : ids) {
                packages_.insert(id.substr(0, id.find(':')));
            }
            // Loading in batches uses every core without holding the whole game in memory.
            for (const auto batch : std::views::chunk(ids, 2 * jobs_.threads())) {
                const std::vector<Asset<void>> held = assets_.preload(batch);
                for (const std::string& id : batch) {
                    report_if_failed(check_asset(*type, id));
                }
            }
        }
    }

    /// Runs the scripts as `load_game` does, but continues after an error.
    void run_scripts(const Settings& settings, std::span<const std::string> scripts) {
        for (const std::string& file : scripts) {
            if (is_part_file(file)) {
                report_if_failed(run_script(world_, file));
            }
        }
        if (!report_if_failed(load_game(world_, settings)) && std::ranges::contains(scripts, "main.lua")) {
            // Scenes may use the parts that main.lua declares. Its errors are ignored, since they may follow from the
            // one above.
            std::ignore = run_script(world_, "main.lua");
        }
    }

    void check_scene(const std::string& id, const StringUses& uses) {
        const Result<Asset<SceneAsset>> scene = assets_.load<SceneAsset>(id);
        if (report_if_failed(scene)) {
            check_description(world_, (*scene)->description, [&](const Error& error) { report_once(error); });
            report_if_failed(finish_destruction(world_));
            check_ids((*scene)->description, uses);
        }
    }

    /// Checks the IDs in a scene. A string in a field of the game's own is taken for an asset ID, since nothing else
    /// would check it.
    void check_ids(const Value& value, const StringUses& uses) {
        if (const auto* text = value.get_if<std::string>(); text != nullptr && value.origin.file) {
            check_id(*text, *value.origin.file, value.origin.line, StringUse::asset);
        } else if (const auto* list = value.get_if<List>()) {
            std::ranges::for_each(*list, [&](const Value& item) { check_ids(item, uses); });
        } else if (const auto* map = value.get_if<Map>()) {
            const Value* shown = value.find("text");
            if (const Value* translates = value.find("translate");
                translates != nullptr && *translates == Value(true) && shown != nullptr &&
                shown->get_if<std::string>() != nullptr && shown->origin.file) {
                keys_.push_back({shown->as<std::string>(), *shown->origin.file, shown->origin.line});
            }
            for (const Entry& entry : *map) {
                const auto* key = entry.key.get_if<std::string>();
                if (key == nullptr || uses.of_field(*key) != StringUse::text) {
                    check_ids(entry.value, uses);
                }
            }
        }
    }

    /// Whether a string names a piece of a model, an asset file or a missing file, or is within a typo or two of an ID.
    bool resembles_asset(const std::string& text) {
        const std::size_t max_typos = text.size() - text.find(':') > 6 ? 2 : 1;
        const auto is_near = [&](const std::string& id) { return edit_distance(text, id) <= max_typos; };
        const auto is_lost = [&](const Error& lost) { return lost.message.contains(fmt("'{}'", text)); };
        return text.contains('#') || type_of_file(text) || std::ranges::any_of(assets_.missing_files(), is_lost) ||
               std::ranges::any_of(asset_types(), [&](const AssetType* type) {
                   return std::ranges::any_of(assets_.ids(*type), is_near);
               });
    }

    /// Reports a string that looks like a complete asset ID and may be used as one, if no such asset exists.
    void check_id(const std::string& text, const std::string& file, int line, StringUse use) {
        const std::size_t colon = text.find(':');
        if (use == StringUse::text || colon == std::string::npos || !packages_.contains(text.substr(0, colon)) ||
            colon + 1 == text.size() || text[colon + 1] == ' ' || text.find_first_of("%\\") != std::string::npos) {
            return;
        }
        const auto is_same_error = [&](const Error& earlier) {
            return earlier.file == file && earlier.line <= line && earlier.line + 10 > line &&
                   earlier.message.contains(fmt("'{}'", text));
        };
        const auto types = types_with_id(assets_, text);
        if (types || std::ranges::any_of(reported_, is_same_error)) {
            return;
        }
        if (use == StringUse::asset || resembles_asset(text)) {
            report_once({.message = types.error().message, .file = file, .line = line});
        } else {
            log::warning(fmt("{}:{}: '{}' looks like an asset ID, and there is no such asset", file, line, text));
        }
    }

    const Report& report_;
    JobPool jobs_;
    AssetLibrary assets_;
    World world_{assets_};
    std::set<std::string> packages_{"core", "game"};
    std::vector<Error> reported_;
    std::vector<KeyUse> keys_;
};

} // namespace

bool check_game(const RunOptions& game, ManifestUpdate manifest_update) {
    int errors = 0;
    const Report log_error = [&](const Error& error) {
        log::error(summarize(error));
        ++errors;
    };
    if (std::error_code ignored; std::filesystem::is_directory(game.folder, ignored)) {
        Checker(log_error).run(game, manifest_update);
    } else {
        log_error(fail("'{}' is not a folder", game.folder.string()).error());
    }
    log::info(errors == 0 ? "no errors" : fmt("{} error{}", errors, errors == 1 ? "" : "s"));
    return errors == 0;
}

} // namespace cairn
