#pragma once

#include <cairn/runner/tape.hpp>

#include <cairn/core/ending.hpp>
#include <cairn/render/renderer.hpp>
#include <cairn/runner/run.hpp>
#include <cairn/script/edits.hpp>
#include <cairn/sim/random_input.hpp>
#include <cairn/world/frame.hpp>

namespace cairn {

/// The game's own, or those of the recording that is to be replayed.
Result<Settings> settings_for(const RunOptions& options);

/// The picture's size that a run starts with.
glm::ivec2 first_size(const RunOptions& options, const Settings& settings);

/// With the user's cache.
LibraryOptions library_options(const RunOptions& options, JobPool& jobs);

RendererOptions renderer_options(const RunOptions& options, const Settings& settings, Window* window);

std::string describe(const ImportProgress& progress);

/// One loaded game, from its first tick to its last, with the timings that `--stats` reports.
class Game {
public:
    Game(const RunOptions& options, JobPool& jobs);

    /// Long imports are logged, and given to `show_progress` if there is one. Until it returns there is nothing to
    /// lose, so an interrupt ends the process at once.
    Status load(const Settings& settings, const InputRecord& picture,
                const std::function<void(const ImportProgress&)>& show_progress = {});

    /// Between ticks, in a window. See `reload_game`.
    Result<std::vector<Error>> reload(const std::vector<std::string>& files);

    /// Before `load`. It gets what the game prints, as standard output does.
    std::function<void(std::string_view)> on_print;

    World& world() { return world_; }
    const FrameCounts& last_frame() const { return last_frame_; }

    /// Whether the game has quit, has been interrupted, has had the ticks that were asked for, or has come to the end
    /// of its recording.
    bool is_over() const;
    /// The ticks of this run, which a save that is loaded does not change.
    std::int64_t steps() const { return steps_; }
    bool is_replaying() const { return replayer_.has_value(); }

    /// A replay and random input take the place of `devices`.
    Status tick(const InputRecord& devices);
    /// Between ticks. It is recorded.
    Result<EditOutcome> edit(const Value& change);
    /// From now on the game takes the input that it is given.
    Status end_replay();

    struct Moment {
        /// The input that no tick has had yet.
        InputRecord pending;
        /// Seconds since the last frame.
        double dt = 0;
        double text_scale = 1;
        /// From the tick before (0) to the last one (1). Only after `interpolate`.
        double blend = 1;
        std::span<const Text> overlay;
        std::span<const OverlayMesh> meshes;
    };

    /// From now on, keeps what is needed to draw frames between ticks.
    void interpolate() { interpolator_.emplace(world_); }

    /// Runs `frame_update` and draws, leaving the world as it was.
    Status draw(Renderer& renderer, const Moment& moment);

    /// How many frames in a row have failed in the renderer, and not in the game's own code.
    int lost_frames() const { return lost_frames_; }

    /// Draws the last tick as it stands.
    Status draw_last_tick(Renderer& renderer, double text_scale, std::span<const Text> overlay = {});

    /// The same where no one is there to mend a shader, so that one which does not compile is an error.
    Status draw_checked(Renderer& renderer);

    /// Writes the screenshot, which is the renderer's last frame, and the stats. Then shuts every part down and returns
    /// the exit code. With no renderer there is no screenshot. A file that cannot be written stops none of the rest.
    Result<int> finish(Renderer* renderer);

private:
    Status open_assets(const Settings& settings, const std::function<void(const ImportProgress&)>& show_progress);
    Status start_tape(const Settings& settings, const InputRecord& picture);
    Status start_scripts(const Settings& settings);
    Status after_step();
    /// Just before the process is ended, on any thread.
    void record_death(const std::string& cause);
    /// An error, with what the recording has to say of it.
    Status noted(Status status);
    Status write_stats(const Renderer* renderer);

    const RunOptions& options_;
    JobPool& jobs_;
    AssetLibrary assets_;
    World world_{assets_};
    std::optional<Interpolator> interpolator_;
    std::optional<Recorder> recorder_;
    std::optional<Replayer> replayer_;
    std::optional<RandomInput> random_input_;
    std::int64_t steps_ = 0;
    std::vector<double> tick_ms_;
    std::vector<double> frame_ms_;
    FrameCounts last_frame_;
    int lost_frames_ = 0;
    std::optional<ending::Patience> patience_;
    std::optional<ending::LastWords> last_words_;
};

Result<int> run_headless(const RunOptions& options, JobPool& jobs);
Result<int> run_windowed(const RunOptions& options, JobPool& jobs);

} // namespace cairn
