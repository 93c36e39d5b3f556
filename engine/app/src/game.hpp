#pragma once

#include <cairn/app/run.hpp>
#include <cairn/render/renderer.hpp>
#include <cairn/world/frame.hpp>

namespace cairn {

/// The picture's size that a run starts with.
glm::ivec2 first_size(const RunOptions& options, const Settings& settings);

RendererOptions renderer_options(const Settings& settings, Window* window);

std::string describe(const ImportProgress& progress);

/// One loaded game, from its first tick to its last, with the timings that `--stats` reports.
class Game {
public:
    Game(const RunOptions& options, JobPool& jobs);

    /// Long imports are logged, and given to `show_progress` if there is one.
    Status load(const Settings& settings, glm::ivec2 viewport,
                const std::function<void(const ImportProgress&)>& show_progress = {});

    /// Between ticks, in a window. See `reload_game`.
    Result<std::vector<Error>> reload(const std::vector<std::string>& files);

    World& world() { return world_; }

    /// Whether the game has quit or has had the ticks that were asked for.
    bool is_over() const;

    Status tick(const InputRecord& input);

    struct Moment {
        /// The input that no tick has had yet.
        InputRecord pending;
        /// Seconds since the last frame.
        double dt = 0;
        double text_scale = 1;
        /// From the tick before (0) to the last one (1). Only after `interpolate`.
        double blend = 1;
        std::span<const Text> overlay;
    };

    /// From now on, keeps what is needed to draw frames between ticks.
    void interpolate() { interpolator_.emplace(world_); }

    /// Runs `frame_update` and draws, leaving the world as it was.
    Status draw(Renderer& renderer, const Moment& moment);

    /// Draws the last tick as it stands.
    Status draw_last_tick(Renderer& renderer, double text_scale, std::span<const Text> overlay = {});

    /// Writes the screenshot, which is the renderer's last frame, and the stats. Then shuts every part down and returns
    /// the exit code.
    Result<int> finish(Renderer* renderer);

private:
    Status write_stats(const Renderer* renderer);

    const RunOptions& options_;
    JobPool& jobs_;
    AssetLibrary assets_;
    World world_{assets_};
    std::optional<Interpolator> interpolator_;
    std::vector<double> tick_ms_;
    std::vector<double> frame_ms_;
    FrameCounts last_frame_;
};

Result<int> run_headless(const RunOptions& options, JobPool& jobs);
Result<int> run_windowed(const RunOptions& options, JobPool& jobs);

} // namespace cairn
