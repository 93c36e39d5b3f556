#include "check_saves.hpp"

#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/runner/game.hpp>
#include <cairn/sim/save_slots.hpp>
#include <cairn/sim/storage.hpp>

namespace cairn {
namespace {

/// The game's own saves and stored values are copies in memory, so that it can neither change nor delete them.
Status try_save(RunOptions options, JobPool& jobs, const std::filesystem::path& folder, const std::string& file) {
    const Result<Settings> settings = settings_for(options);
    CAIRN_TRY(settings);
    options.headless = true;
    options.saves = "";
    options.load = std::filesystem::path(file).stem().string();
    options.set_up = [&, set_up = options.set_up](World& world) -> Status {
        for (const std::string& other : list_files(folder, 1)) {
            if (other == file || other.ends_with(".json")) {
                const auto copy = [&](const std::string& bytes) {
                    return world.service<Storage>()->write(other, bytes);
                };
                CAIRN_TRY(read_file(folder / other).and_then(copy));
            }
        }
        return set_up ? set_up(world) : Status();
    };
    Game game(options, jobs);
    game.print = [](std::string_view) {};
    const InputRecord no_input{.viewport = initial_picture_size(options, *settings)};
    CAIRN_TRY(game.load(*settings, no_input));
    while (static_cast<double>(game.steps()) < settings->tick_rate && !game.is_over()) {
        CAIRN_TRY(game.tick(no_input));
    }
    return {};
}

} // namespace

bool check_saves(const RunOptions& game, const std::filesystem::path& folder) {
    std::vector<std::string> files = list_files(folder, 1);
    std::erase_if(files, [](const std::string& file) { return !file.ends_with(save_extension); });
    if (files.empty()) {
        log::error(fmt("there is no {} file in '{}'", save_extension, folder.string()));
        return false;
    }
    JobPool jobs;
    int failures = 0;
    for (const std::string& file : files) {
        log::info(fmt("loading {}", file));
        if (const Status played = try_save(game, jobs, folder, file); !played) {
            const std::string cause = summarize(played.error());
            log::error(cause.starts_with(file) ? cause : fmt("{}: {}", file, cause));
            ++failures;
        }
    }
    log::info(fmt("{} of {} saves load and play", std::ssize(files) - failures, files.size()));
    return failures == 0;
}

} // namespace cairn
