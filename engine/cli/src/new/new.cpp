#include "new.hpp"

#include "api/api.hpp"
#include "api/json_schemas.hpp"

#include <cairn/core/embedded.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/termination.hpp>
#include <cairn/sim/sim.hpp>

#include <algorithm>
#include <random>
#include <set>

namespace cairn {

std::span<const EmbeddedFile> game_template();

namespace {

/// The folder's name without its special characters, followed by 48 random bits.
std::string unique_save_folder(const std::filesystem::path& folder) {
    constexpr std::size_t max_length = 40;
    std::error_code ignored;
    const std::filesystem::path absolute = (std::filesystem::absolute(folder, ignored) / "").lexically_normal();
    std::string name = absolute.parent_path().filename().string();
    std::erase_if(name,
                  [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '_'; });
    std::random_device random;
    return fmt("{}-{:08x}{:04x}", name.empty() ? "game" : name.substr(0, max_length), random(), random() & 0xFFFFU);
}

} // namespace

Status new_game(const std::filesystem::path& folder, const SetUp& set_up) {
    std::map<std::string, std::string> editor_files;
    for (const std::string& schema : schema_names()) {
        editor_files[fmt(".cairn/{}.schema.json", schema)] = describe_api({.schema = schema}, set_up).value_or("");
    }
    Result<std::string> definitions = describe_api({}, set_up);
    CAIRN_TRY(definitions);
    editor_files[".cairn/cairn.lua"] = std::move(*definitions);
    std::vector<EmbeddedFile> files(game_template().begin(), game_template().end());
    constexpr std::string_view placeholder = "@SAVE_FOLDER@";
    std::string settings(contents_of(game_template(), settings_file));
    settings.replace(settings.find(placeholder), placeholder.size(), unique_save_folder(folder));
    std::ranges::find(files, settings_file, &EmbeddedFile::name)->contents = settings;
    for (const auto& [name, contents] : editor_files) {
        files.push_back({name, contents});
    }

    std::error_code ignored;
    const auto exists = [&](const EmbeddedFile& file) { return std::filesystem::exists(folder / file.name, ignored); };
    if (std::filesystem::is_regular_file(folder, ignored) || !list_files(folder).empty() ||
        std::ranges::any_of(files, exists)) {
        return fail("'{}' is not an empty folder, so nothing was written", folder.string());
    }
    const termination::UninterruptibleScope uninterruptible;
    std::set<std::filesystem::path, std::greater<>> created;
    for (const EmbeddedFile& file : files) {
        for (auto path = folder / file.name; !path.empty() && std::filesystem::symlink_status(path, ignored).type() ==
                                                                  std::filesystem::file_type::not_found;
             path = path.parent_path()) {
            created.insert(path);
        }
        if (Status written = write_file(folder / file.name, file.contents); !written) {
            // A partly written game would make the next attempt fail, so it is removed, deepest paths first.
            for (const std::filesystem::path& path : created) {
                std::filesystem::remove(path, ignored);
            }
            return in_file(std::move(written.error()), (folder / file.name).string());
        }
    }
    log::info(fmt("made a game in '{0}'. Play it with: cairn run \"{0}\"", folder.string()));
    return {};
}

} // namespace cairn
