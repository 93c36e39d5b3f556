#include "commands.hpp"

#include <cairn/app/check.hpp>
#include <cairn/core/embedded.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/sim/sim.hpp>

#include <algorithm>

namespace cairn {

std::span<const EmbeddedFile> game_template();

Status new_game(const std::filesystem::path& folder) {
    Result<std::string> definitions = describe_api(ApiFormat::lua);
    CAIRN_TRY(definitions);
    std::vector<EmbeddedFile> files(game_template().begin(), game_template().end());
    files.push_back({".cairn/cairn.lua", *definitions});

    std::error_code ignored;
    const auto is_there = [&](const EmbeddedFile& file) {
        return std::filesystem::exists(folder / file.name, ignored);
    };
    if (std::filesystem::is_regular_file(folder, ignored) || !list_files(folder).empty() ||
        std::ranges::any_of(files, is_there)) {
        return fail("'{}' is not an empty folder, so nothing was written", folder.string());
    }
    for (const EmbeddedFile& file : files) {
        if (Status written = write_file(folder / file.name, file.contents); !written) {
            return in_file(std::move(written.error()), (folder / file.name).string());
        }
    }
    log::info(fmt("made a game in '{0}'. Play it with: cairn run \"{0}\"", folder.string()));
    return {};
}

int check_folder(const std::filesystem::path& folder, bool prune) {
    int errors = 0;
    check_game(folder, prune ? Pinning::prune : Pinning::update, [&](const Error& error) {
        log::error(summarize(error));
        ++errors;
    });
    log::info(errors == 0 ? "no errors" : fmt("{} error{}", errors, errors == 1 ? "" : "s"));
    return errors == 0 ? 0 : 1;
}

Result<std::string> describe_api(ApiFormat format) {
    JobPool jobs(1);
    AssetLibrary assets;
    World world(assets);
    CAIRN_TRY(set_up_world(world, {}, jobs, 0));
    CAIRN_TRY(add_script(world, {}));
    return format == ApiFormat::lua ? lua_definitions(world) : markdown_reference(world);
}

} // namespace cairn
