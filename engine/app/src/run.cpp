#include "game.hpp"

#include <cairn/core/log.hpp>

namespace cairn {

Result<int> run_headless(const RunOptions& options, JobPool& jobs) {
    Result<Settings> settings = settings_for(options);
    CAIRN_TRY(settings);
    const InputRecord no_input{.viewport = first_size(options, *settings)};
    Game game(options, jobs);
    CAIRN_TRY(game.load(*settings, no_input));

    const bool draws = options.render || !options.screenshot.empty();
    Result<std::unique_ptr<Renderer>> renderer =
        draws ? Renderer::create(renderer_options(*settings, nullptr)) : nullptr;
    CAIRN_TRY(renderer);

    while (!game.is_over()) {
        CAIRN_TRY(game.tick(no_input));
        if (options.render && !game.is_over()) {
            CAIRN_TRY(game.draw_checked(**renderer));
        }
    }
    if (draws) {
        CAIRN_TRY(game.draw_checked(**renderer));
    }
    return game.finish(renderer->get());
}

int run_game(const RunOptions& options) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(options.folder, ignored)) {
        log::error(fmt("'{}' is not a folder; a game is a folder with a main.lua, and `cairn new DIR` makes one",
                       options.folder.string()));
        return 1;
    }
    JobPool jobs(options.threads);
    const Result<int> exit_code = options.headless ? run_headless(options, jobs) : run_windowed(options, jobs);
    if (!exit_code) {
        log::error(describe(exit_code.error()));
    }
    return exit_code.value_or(1);
}

} // namespace cairn
