#include "game.hpp"

#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/platform/window.hpp>

#include <algorithm>
#include <chrono>
#include <thread>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// When each of a game's scripts, documents and images was last written.
using Stamps = std::map<std::string, fs::file_time_type>;

Stamps stamps_of(const fs::path& folder) {
    constexpr std::array watched{".lua", ".json", ".png", ".jpg", ".jpeg"};
    Stamps stamps;
    for (const std::string& file : list_files(folder)) {
        if (std::ranges::contains(watched, fs::path(file).extension().string())) {
            std::error_code ignored;
            stamps[file] = fs::last_write_time(folder / file, ignored);
        }
    }
    return stamps;
}

/// A window that plays the game, and after an error shows it until a file is saved.
class Player {
public:
    Player(const RunOptions& options, JobPool& jobs, Window& window, Renderer& renderer)
        : options_(options), jobs_(jobs), window_(window), renderer_(renderer) {}

    Result<int> run() {
        while (true) {
            // Taken before loading, so that a file which was read half written counts as saved once it is whole.
            Stamps stamps = stamps_of(options_.folder);
            playing_ = false;
            Result<int> exit_code = play();
            // A run of a set length, or one whose window is closed, has no one to wait for.
            if (exit_code || options_.ticks || !open_) {
                return exit_code;
            }
            log::error(describe(exit_code.error()));
            if (playing_) {
                stamps = stamps_of(options_.folder);
            }
            CAIRN_TRY(show_until_saved(exit_code.error(), stamps));
            if (!open_) {
                return 1;
            }
            log::info("a file was saved: starting again");
        }
    }

private:
    bool poll() { return open_ = window_.poll(input_); }

    Result<int> play() {
        Result<Settings> settings = load_settings(options_.folder);
        CAIRN_TRY(settings);
        window_.set_title(settings->title);
        Result<std::unique_ptr<Game>> loaded = Game::load(options_, *settings, jobs_, window_.size());
        CAIRN_TRY(loaded);
        Game& game = **loaded;
        game.interpolate();
        playing_ = true;

        last_frame_ = Clock::now();
        owed_ = 0;
        while (!game.is_over() && poll()) {
            CAIRN_TRY(advance(game));
        }
        if (!options_.screenshot.empty() || !options_.stats.empty()) {
            CAIRN_TRY(game.draw_last_tick(renderer_, window_.scale()));
        }
        return game.finish(&renderer_);
    }

    /// Runs the ticks that have come due, and draws one frame.
    Status advance(Game& game) {
        // A machine that cannot keep up slows the game down, instead of falling ever further behind.
        constexpr double most_owed = 0.25;
        constexpr Seconds most_work(0.1);
        // Nothing waits for the display while the window is hidden.
        constexpr Seconds shortest_frame(0.002);

        std::this_thread::sleep_for(shortest_frame - (Clock::now() - last_frame_));
        const Clock::time_point now = Clock::now();
        const double elapsed = Seconds(now - std::exchange(last_frame_, now)).count();
        const double dt = game.world().dt;
        owed_ = std::min(owed_ + elapsed, most_owed + dt);
        while (owed_ >= dt && !game.is_over() && Clock::now() - now < most_work) {
            CAIRN_TRY(game.tick(input_.next_tick()));
            owed_ -= dt;
        }
        window_.set_relative_mouse(game.world().input.relative_mouse);
        return game.draw(renderer_, {input_.pending(), elapsed, window_.scale(), std::min(owed_ / dt, 1.0)});
    }

    /// Returns when a file has changed or the window is closed.
    Status show_until_saved(const Error& error, const Stamps& stamps) {
        constexpr Seconds between_looks(0.1);
        const std::array page{
            Text{.text = "The game has stopped", .offset = {32, 24}, .size = 28, .color = {1, 0.25, 0.2}},
            Text{.text = describe(error) + "\n\nSave a file to start it again.", .offset = {32, 76}, .size = 19},
        };
        window_.set_relative_mouse(false);
        while (poll() && stamps_of(options_.folder) == stamps) {
            // What is pressed meanwhile must not reach the next run.
            input_.discard();
            CAIRN_TRY(renderer_.draw({.size = window_.size(), .text_scale = window_.scale(), .overlay = page}));
            std::this_thread::sleep_for(between_looks);
        }
        return {};
    }

    const RunOptions& options_;
    JobPool& jobs_;
    Window& window_;
    Renderer& renderer_;
    InputQueue input_;
    bool open_ = true;
    /// Whether the game has loaded.
    bool playing_ = false;
    Clock::time_point last_frame_;
    /// Seconds that have passed and not yet been simulated.
    double owed_ = 0;
};

} // namespace

Result<int> run_windowed(const RunOptions& options, JobPool& jobs) {
    // An error in the settings is met again, and shown, once there is a window to show it in.
    const Settings settings = load_settings(options.folder).value_or(Settings{.title = "Cairn"});
    Result<std::unique_ptr<Window>> window = Window::open({settings.title, first_size(options, settings)});
    CAIRN_TRY(window);
    Result<std::unique_ptr<Renderer>> renderer = Renderer::create(renderer_options(settings, window->get()));
    CAIRN_TRY(renderer);
    return Player(options, jobs, **window, **renderer).run();
}

} // namespace cairn
