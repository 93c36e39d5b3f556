#include "new.hpp"

#include "check/check.hpp"
#include <cairn/core/embedded.hpp>
#include <cairn/core/ending.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/sim/sim.hpp>

#include <algorithm>
#include <random>
#include <set>

namespace cairn {

std::span<const EmbeddedFile> game_template();

namespace {

/// What a player can recognise of the folder's name, then 48 random bits.
std::string unique_save_folder(const std::filesystem::path& folder) {
    constexpr std::size_t longest = 40;
    std::error_code ignored;
    const std::filesystem::path place = (std::filesystem::absolute(folder, ignored) / "").lexically_normal();
    std::string name = place.parent_path().filename().string();
    std::erase_if(name,
                  [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '_'; });
    std::random_device random;
    return fmt("{}-{:08x}{:04x}", name.empty() ? "game" : name.substr(0, longest), random(), random() & 0xFFFFU);
}

} // namespace

Status new_game(const std::filesystem::path& folder, const SetUp& set_up) {
    std::map<std::string, std::string> for_editors;
    for (const std::string& schema : schema_names()) {
        for_editors[fmt(".cairn/{}.schema.json", schema)] = describe_api({.schema = schema}, set_up).value_or("");
    }
    Result<std::string> definitions = describe_api({}, set_up);
    CAIRN_TRY(definitions);
    for_editors[".cairn/cairn.lua"] = std::move(*definitions);
    std::vector<EmbeddedFile> files(game_template().begin(), game_template().end());
    constexpr std::string_view placeholder = "@SAVE_FOLDER@";
    std::string settings(contents_of(game_template(), settings_file));
    settings.replace(settings.find(placeholder), placeholder.size(), unique_save_folder(folder));
    std::ranges::find(files, settings_file, &EmbeddedFile::name)->contents = settings;
    for (const auto& [name, contents] : for_editors) {
        files.push_back({name, contents});
    }

    std::error_code ignored;
    const auto is_there = [&](const EmbeddedFile& file) {
        return std::filesystem::exists(folder / file.name, ignored);
    };
    if (std::filesystem::is_regular_file(folder, ignored) || !list_files(folder).empty() ||
        std::ranges::any_of(files, is_there)) {
        return fail("'{}' is not an empty folder, so nothing was written", folder.string());
    }
    const ending::Whole whole;
    std::set<std::filesystem::path, std::greater<>> made;
    for (const EmbeddedFile& file : files) {
        for (auto path = folder / file.name; !path.empty() && std::filesystem::symlink_status(path, ignored).type() ==
                                                                  std::filesystem::file_type::not_found;
             path = path.parent_path()) {
            made.insert(path);
        }
        if (Status written = write_file(folder / file.name, file.contents); !written) {
            // Half a game would stand in the way of the next try. The deepest go first.
            for (const std::filesystem::path& path : made) {
                std::filesystem::remove(path, ignored);
            }
            return in_file(std::move(written.error()), (folder / file.name).string());
        }
    }
    log::info(fmt("made a game in '{0}'. Play it with: cairn run \"{0}\"", folder.string()));
    return {};
}

bool check_folder(const RunOptions& game, Pinning pinning) {
    int errors = 0;
    check_game(game, pinning, [&](const Error& error) {
        log::error(summarize(error));
        ++errors;
    });
    log::info(errors == 0 ? "no errors" : fmt("{} error{}", errors, errors == 1 ? "" : "s"));
    return errors == 0;
}

Result<std::string> describe_api(const ApiRequest& request, const SetUp& set_up) {
    JobPool jobs(1);
    AssetLibrary assets;
    World world(assets);
    CAIRN_TRY(set_up_world(world, {}, jobs, 0));
    CAIRN_TRY(set_up ? set_up(world) : Status());
    CAIRN_TRY(add_script(world, {}));
    if (!request.schema.empty()) {
        return json_schema(world, request.schema);
    }
    return request.markdown ? markdown_reference(world) : lua_definitions(world);
}

} // namespace cairn
