#pragma once

#include <cairn/core/termination.hpp>
#include <cairn/render/renderer.hpp>
#include <cairn/runner/file_hashes.hpp>
#include <cairn/runner/online.hpp>
#include <cairn/runner/recorder.hpp>
#include <cairn/runner/replayer.hpp>
#include <cairn/runner/run.hpp>
#include <cairn/script/edits.hpp>
#include <cairn/sim/random_input.hpp>
#include <cairn/sim/timeline.hpp>
#include <cairn/world/frame.hpp>

namespace cairn {

/// The game's settings, or those of the recording that is to be replayed.
Result<Settings> settings_for(const RunOptions& options);

/// The picture's size that a run starts with.
glm::ivec2 initial_picture_size(const RunOptions& options, const Settings& settings);

/// The asset library's options for a run, including the user's import cache.
LibraryOptions library_options(const RunOptions& options, JobPool& jobs);

RendererOptions renderer_options(const RunOptions& options, const Settings& settings, Window* window);

std::string describe(const ImportProgress& progress);

/// One loaded game, from its first tick to its last, with the timings that `--stats` reports.
class Game {
public:
    Game(const RunOptions& options, JobPool& jobs);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game();

    /// Long imports are logged, and passed to `show_progress` if there is one. Until it returns there is nothing to
    /// lose, so an interrupt ends the process at once.
    Status load(const Settings& settings, const InputRecord& initial_input,
                const std::function<void(const ImportProgress&)>& show_progress = {});

    /// Call it between ticks, and only in a windowed run. See `reload_game`.
    Result<std::vector<Error>> reload(const std::vector<std::string>& files);

    /// Set it before `load`. It receives what the game prints, which also goes to standard output.
    std::function<void(std::string_view)> on_print;
    /// If set, it takes the place of standard output.
    std::function<void(std::string_view)> print;

    /// Called again and again while `load` waits for a host to answer. By default it sleeps.
    std::function<Status()> while_joining;
    /// Receives each mismatch of an online game, which is also logged.
    std::function<void(const std::string&)> on_mismatch;

    World& world() { return world_; }
    const Online& online() const { return online_; }
    const FrameCounts& last_frame() const { return last_frame_; }

    /// Whether the game has quit, has been interrupted, has run the requested ticks, or has reached the end of its
    /// recording.
    bool is_over() const;
    /// The number of ticks in this run, which a load does not change. Online it is the host's, and counts those that
    /// are confirmed.
    std::int64_t steps() const { return steps_; }
    bool is_replaying() const { return replayer_.has_value(); }

    /// `devices` is ignored during a replay, or with random input.
    Status tick(const InputRecord& devices);
    /// Call it often, between ticks. Online it runs the ticks that are due, and calls `devices` for each. While
    /// `online().holds_ticks()`, `tick` must not be called.
    Status update_network(const std::function<InputRecord()>& devices);
    /// Applies and records an edit. Call it between ticks.
    Result<EditOutcome> edit(const Value& change);
    /// Stops replaying, so that later ticks use the input passed to `tick`.
    Status end_replay();

    /// Null unless `start_timeline` has been called. There is none online, or with `--sync-test`.
    Timeline* timeline() { return timeline_ ? &*timeline_ : nullptr; }
    void start_timeline();
    /// `tick` then plays the timeline back, and ignores the devices.
    bool is_in_past() const { return timeline_ && timeline_->is_in_past(); }
    /// Makes the present of the timeline's position, and drops the rest from it and from the recording. During a tick
    /// that is played back, the position is the one after it.
    void play_from_here();
    /// The same, after the debugger has run code that a replay cannot. The recording says so.
    void note_unrecorded_change();
    /// Goes back to before the last tick if it has failed, and plays from there.
    Status undo_failure();
    /// Fails with the reason, if the game cannot be changed by hand.
    Status check_editable() const;
    /// Call it often, between ticks. See `Debugger::poll`.
    Status poll_debugger();

    enum class FramePurpose {
        /// The GPU draws it while the game goes on.
        play,
        /// It is waited for, so that its counts are its own.
        statistics,
        /// It is also settled.
        screenshot,
    };

    struct FrameParameters {
        /// The input that no tick has consumed yet.
        InputRecord pending;
        /// Seconds since the last frame.
        double dt = 0;
        double text_scale = 1;
        /// Interpolates from the previous tick (0) to the last one (1). It needs `enable_interpolation`.
        double blend = 1;
        std::span<const Text> overlay;
        std::span<const OverlayMesh> meshes;
        /// As in `FrameRequest`.
        std::string_view shown_target;
        FramePurpose purpose = FramePurpose::play;
        /// Whether `frame_update` runs.
        bool runs_parts = true;
    };

    /// That of the frame which ends a run.
    FramePurpose last_frame_purpose() const {
        return options_.screenshot.empty() ? FramePurpose::statistics : FramePurpose::screenshot;
    }

    /// Starts capturing what is needed to draw frames between ticks.
    void enable_interpolation() { interpolator_.emplace(world_); }

    /// Runs `frame_update` and draws, leaving the world as it was.
    Status draw(Renderer& renderer, const FrameParameters& parameters);

    /// How many frames in a row have failed in the renderer, and not in the game's own code.
    int failed_frames() const { return failed_frames_; }

    /// Draws the last tick without interpolation.
    Status draw_last_tick(Renderer& renderer, double text_scale, FramePurpose purpose,
                          std::span<const Text> overlay = {});

    /// Like `draw_last_tick`, for unattended runs: a shader that does not compile is an error.
    Status draw_checked(Renderer& renderer, FramePurpose purpose);

    /// For the stats of several machines.
    void take_tick_times_if_slower(const Game& other);
    /// Writes the screenshot, which is the renderer's last frame, and the stats. Then shuts every part down and returns
    /// the exit code. With no renderer there is no screenshot. A failed write does not stop the other steps.
    Result<int> finish(Renderer* renderer);

private:
    Status open_assets(const Settings& settings, const std::function<void(const ImportProgress&)>& show_progress);
    Status start_recording_or_replay(const InputRecord& initial_input);
    GameDescription description();
    MatchHooks match_hooks();
    Result<EditOutcome> record_and_apply(const Value& change);
    /// Random input eventually presses a Quit button, which must not end a run of a set length.
    bool ignores_quit() const { return random_input_ && options_.ticks && world_.exit_code == 0; }
    const FileHashes& file_hashes();
    /// See `ScriptOptions::with_new_world`.
    Status with_new_world(const Settings& settings, const std::function<Status(World&, const Settings&)>& use);
    Status start_scripts();
    Status after_step();
    Status run_new_tick(const InputRecord& devices);
    /// Called on any thread, just before the process is ended.
    void record_abort(const std::string& cause);
    /// Passes an error to the recorder or the replayer, and adds their note to its traceback.
    Status with_recording_note(Status status);
    Status write_stats(const Renderer* renderer);

    const RunOptions& options_;
    JobPool& jobs_;
    /// A guest has its host's.
    Settings settings_;
    std::uint64_t seed_ = options_.seed;
    AssetLibrary assets_;
    World world_{assets_};
    /// Empty until they are needed, and after a reload.
    std::optional<FileHashes> file_hashes_;
    std::optional<Rollback> rollback_;
    std::optional<Timeline> timeline_;
    /// `steps_` at the timeline's position zero.
    std::int64_t timeline_origin_ = 0;
    std::optional<Interpolator> interpolator_;
    std::optional<Recorder> recorder_;
    std::optional<Replayer> replayer_;
    std::optional<RandomInput> random_input_;
    Online online_;
    std::int64_t steps_ = 0;
    std::vector<double> tick_ms_;
    std::vector<double> frame_ms_;
    std::vector<double> frame_cpu_ms_;
    FrameCounts last_frame_;
    int failed_frames_ = 0;
    std::optional<termination::GracefulExit> graceful_exit_;
    std::optional<termination::AbortHandler> abort_handler_;
};

Result<int> run_headless(const RunOptions& options, JobPool& jobs);
Result<int> run_windowed(const RunOptions& options, JobPool& jobs);
/// The same in a window that is already open.
Result<int> run_in_window(const RunOptions& options, JobPool& jobs, Window& window, Renderer& renderer);

} // namespace cairn
