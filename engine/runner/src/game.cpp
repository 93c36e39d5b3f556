#include <cairn/runner/game.hpp>

#include <cairn/animation/animation.hpp>
#include <cairn/assets/images/png.hpp>
#include <cairn/assets/packs/pack.hpp>
#include <cairn/core/folders.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/os/files.hpp>
#include <cairn/core/profile.hpp>
#include <cairn/core/version.hpp>
#include <cairn/runner/debugger.hpp>
#include <cairn/runner/outputs.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/sim/player_options.hpp>
#include <cairn/sim/save_slots.hpp>
#include <cairn/sim/storage.hpp>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

namespace cairn {
namespace {

/// Runs `work`, and adds the milliseconds that it took to `samples` if `enabled`.
Status timed(bool enabled, std::vector<double>& samples, const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    Status status = work();
    if (enabled) {
        samples.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return status;
}

/// Zero if there are no samples.
double quantile(std::vector<double> samples, double fraction) {
    std::ranges::sort(samples);
    return samples.empty() ? 0 : samples[static_cast<std::size_t>(fraction * static_cast<double>(samples.size()))];
}

double mean(const std::vector<double>& samples) {
    return samples.empty() ? 0 : std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

std::filesystem::path save_folder_of(const GameIdentity& game) {
    return (data_folder().empty() ? std::filesystem::path("saves") : data_folder()) /
           os::to_file_name(game.folder_name());
}

} // namespace

std::string describe(const ImportProgress& progress) {
    return fmt("importing {}{}", progress.file,
               progress.total > 1 ? fmt(" ({} of {})", progress.done + 1, progress.total) : "");
}

Game::Game(const RunOptions& options, JobPool& jobs)
    : options_(options), jobs_(jobs),
      online_(options, world_, match_hooks(), std::bind_front(&Game::description, this)) {}

Game::~Game() {
    if (options_.tools.debugger) {
        options_.tools.debugger->end_game();
    }
    finish_writing(world_);
}

Status Game::open_assets(const Settings& settings, const std::function<void(const ImportProgress&)>& show_progress) {
    LibraryOptions library = library_options(options_, jobs_);
    library.packages = settings.packages;
    library.manifest_update = options_.start ? ManifestUpdate::none : ManifestUpdate::update;
    library.single_file = options_.single_file;
    library.single_file_import = options_.single_file_import;
    library.placeholders = !options_.headless && !options_.pack;
    library.on_progress = [show_progress, logged = std::string()](const ImportProgress& progress) mutable {
        if (std::exchange(logged, progress.file) != progress.file) {
            log::info(describe(progress));
        }
        if (show_progress) {
            show_progress(progress);
        }
    };
    return assets_.open(std::move(library));
}

Status Game::start_recording_or_replay(const InputRecord& initial_input) {
    if (replayer_) {
        replayer_->start(world_, !options_.unchecked);
        return {};
    }
    if (options_.random_input) {
        random_input_.emplace(options_.seed, settings_.input, initial_input);
    }
    const bool is_on_network = (options_.host || options_.join) && !options_.network;
    if (options_.record.empty() && !is_on_network && (options_.headless || options_.start)) {
        return {};
    }
    return recorder_.emplace(world_, options_.record, options_.hash_every)
        .start({std::string(engine_build()), seed_, encode(settings_), initial_input, file_hashes()});
}

GameDescription Game::description() {
    GameDescription game{std::string(engine_build()), seed_, settings_, file_hashes()};
    game.files.erase(std::string(settings_file));
    return game;
}

MatchHooks Game::match_hooks() {
    return {
        .edit = [this](const Value& change) -> Status {
            const Result<EditOutcome> outcome = record_and_apply(change);
            CAIRN_TRY(outcome);
            return outcome->refused ? fail("the host's state cannot be loaded: {}", outcome->text) : Status();
        },
        .confirmed =
            [this](const InputRecord& input, const Checkpoint* hashes) {
                if (recorder_) {
                    recorder_->add_confirmed(input, hashes);
                }
                if (ignores_quit()) {
                    world_.exit_code.reset();
                }
            },
        .corrected =
            [this] {
                if (interpolator_) {
                    interpolator_->correct();
                }
            },
        .mismatched =
            [this](const std::string& mismatch) {
                const std::string note = recorder_ ? recorder_->retain() : "";
                log::warning(fmt("{}, so it takes the host's{}{}", mismatch, note.empty() ? "" : "\n", note));
                if (on_mismatch) {
                    on_mismatch(mismatch);
                }
            },
    };
}

void Game::record_abort(const std::string& cause) {
    if (const std::string note = recorder_ ? recorder_->report_failure(cause) : ""; !note.empty()) {
        log::info(note);
    }
}

const FileHashes& Game::file_hashes() {
    if (!file_hashes_) {
        file_hashes_ = content_hashes(assets_);
    }
    return *file_hashes_;
}

Status Game::with_new_world(const Settings& settings, const std::function<Status(World&, const Settings&)>& use) {
    LibraryOptions library = library_options(options_, jobs_);
    library.packages = settings.packages;
    library.manifest_update = ManifestUpdate::none;
    library.placeholders = !options_.headless && !options_.pack;
    AssetLibrary assets;
    CAIRN_TRY(assets.open(std::move(library)));
    World world(assets);
    CAIRN_TRY(set_up_world(world, settings, jobs_, 0));
    CAIRN_TRY(options_.set_up ? options_.set_up(world) : Status());
    return use(world, settings);
}

Status Game::start_scripts() {
    const Settings& settings = settings_;
    Debugger* debugger = options_.tools.debugger.get();
    const auto echo = [this, debugger](std::string_view line) {
        if (on_print) {
            on_print(line);
        }
        if (debugger != nullptr) {
            debugger->on_print(line);
        }
    };
    const auto on_timeout = [this](const std::string& error) {
        record_abort(error);
        if (options_.tools.debugger) {
            options_.tools.debugger->on_timeout();
        }
    };
    CAIRN_TRY(add_script(world_, {.timeout = settings.script_timeout,
                                  .jit = options_.jit,
                                  .print = print ? print : options_.print,
                                  .on_print = echo,
                                  .live = !options_.headless && !options_.pack,
                                  .on_timeout = on_timeout,
                                  .files_hash = [this] { return hash_bytes(to_bytes(file_hashes())); },
                                  .with_new_world = std::bind_front(&Game::with_new_world, this, settings)}));
    if (debugger != nullptr) {
        debugger->begin_game(*this);
    }
    CAIRN_TRY(load_with_options(world_, is_replaying(),
                                [&] { return options_.start ? options_.start(world_) : load_game(world_, settings); }));
    if (!options_.load.empty()) {
        const Result<EditOutcome> loaded = edit(edit_load_save(options_.load));
        CAIRN_TRY(loaded);
        return loaded->refused ? fail("{}", loaded->text) : Status();
    }
    return {};
}

Status Game::load(const Settings& settings, const InputRecord& initial_input,
                  const std::function<void(const ImportProgress&)>& show_progress) {
    if (!options_.replay.empty()) {
        Result<Replayer> replayer = Replayer::open(options_.replay);
        CAIRN_TRY(replayer);
        replayer_ = std::move(*replayer);
    }
    CAIRN_TRY(open_assets(settings, show_progress));
    settings_ = settings;
    if (options_.join) {
        const auto sleep = [] {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            return Status();
        };
        Result<GameDescription> game = online_.join_by_flags(while_joining ? while_joining : sleep);
        CAIRN_TRY(game);
        settings_ = std::move(game->settings);
        seed_ = game->seed;
    }
    world_.input.records.current = replayer_ ? replayer_->header().initial_input : initial_input;
    CAIRN_TRY(set_up_world(world_, settings_, jobs_, replayer_ ? replayer_->header().seed : seed_));
    Storage& storage = *world_.service<Storage>();
    storage.game = identify_game(settings, assets_);
    // Nothing that a replayed game does, even as its parts shut down, may touch the player's own saves.
    storage.folder = replayer_ ? "" : options_.saves.value_or(save_folder_of(storage.game));
    set_background_saves(world_, options_.headless ? BackgroundSaves::unobserved : BackgroundSaves::all);
    if (options_.sync_test > 0) {
        rollback_.emplace(world_, options_.sync_test, /*is_checked=*/true);
    }
    if (options_.set_up) {
        CAIRN_TRY(options_.set_up(world_));
    }
    CAIRN_TRY(online_.start(settings_));
    CAIRN_TRY(start_recording_or_replay(initial_input));
    CAIRN_TRY(with_recording_note(start_scripts()));
    graceful_exit_.emplace();
    abort_handler_.emplace([this] { record_abort("the process was ended during a step"); });
    return after_step();
}

Result<std::vector<Error>> Game::reload(const std::vector<std::string>& files) {
    if (options_.start) {
        assets_.reload();
        return {};
    }
    if (online_.has_match()) {
        return std::vector{Error{"files are not reloaded online, where every machine must have the same"}};
    }
    CAIRN_TRY(undo_failure());
    if (timeline_) {
        timeline_->forget();
    }
    if (recorder_) {
        recorder_->add(recorded::Reload{join(files)});
    }
    file_hashes_.reset();
    if (rollback_) {
        rollback_->forget();
    }
    return reload_game(world_, files);
}

bool Game::is_over() const {
    const bool has_run_out =
        (options_.ticks && steps_ >= *options_.ticks) || (replayer_ && replayer_->next_input() == nullptr);
    return world_.exit_code || termination::is_requested() || (has_run_out && !is_in_past()) ||
           (options_.tools.debugger && options_.tools.debugger->wants_end());
}

Status Game::with_recording_note(Status status) {
    if (!status && (recorder_ || replayer_)) {
        Error& error = status.error();
        const std::string note = recorder_ ? recorder_->report_failure(summarize(error))
                                           : replayer_->describe_failure(summarize(error), steps_);
        error.traceback += (error.traceback.empty() || note.empty() ? "" : "\n") + note;
    }
    return status;
}

Status Game::after_step() {
    if (recorder_) {
        return recorder_->after_step(steps_);
    }
    Status replayed = replayer_ ? replayer_->after_step(steps_) : Status();
    if (replayer_ && replayer_->take_has_edited() && timeline_) {
        timeline_->cut();
    }
    return replayed;
}

Status Game::tick(const InputRecord& devices) {
    Debugger* debugger = options_.tools.debugger.get();
    if (debugger != nullptr) {
        debugger->begin_tick();
    }
    Status ticked = is_in_past() ? timeline_->replay() : run_new_tick(devices);
    CAIRN_TRY(debugger != nullptr ? debugger->end_tick(std::move(ticked)) : ticked);
    if (interpolator_) {
        interpolator_->capture();
    }
    return {};
}

Status Game::run_new_tick(const InputRecord& devices) {
    const InputRecord input = replayer_       ? replayer_->take_input()
                              : random_input_ ? random_input_->next_tick()
                                              : devices;
    if (world_.profile != nullptr) {
        world_.profile->begin_tick();
    }
    ++steps_;
    if (recorder_) {
        recorder_->add(recorded::Tick{input});
    }
    const auto run = [&] {
        const Status ticked = rollback_   ? rollback_->tick(input).and_then([&] { return rollback_->repeat(); })
                              : timeline_ ? timeline_->record(input)
                                          : cairn::tick(world_, input);
        return with_recording_note(ticked).and_then([&] { return after_step(); });
    };
    CAIRN_TRY(timed(!options_.stats.empty(), tick_ms_, run));
    if (ignores_quit()) {
        CAIRN_TRY(record_and_apply(edit_cancel_quit()));
    } else if (replayer_ && replayer_->next_input() != nullptr && input.online) {
        // Online, local parts are not replayed exactly, and they may quit.
        world_.exit_code.reset();
    }
    return {};
}

Status Game::update_network(const std::function<InputRecord()>& devices) {
    if (replayer_ || is_in_past()) {
        net_service(world_).requests.clear();
        net_service(world_).saves.clear();
        return {};
    }
    CAIRN_TRY(online_.update(steps_));
    if (online_.has_match()) {
        timeline_.reset();
    }
    Match* match = online_.playing();
    for (int due = match != nullptr ? match->steps_due() : 0; due > 0 && !is_over(); --due) {
        if (world_.profile != nullptr) {
            world_.profile->begin_tick();
        }
        const InputRecord input = random_input_ ? random_input_->next_tick() : devices();
        CAIRN_TRY(timed(!options_.stats.empty(), tick_ms_, [&] { return with_recording_note(match->step(input)); }));
        steps_ = match->confirmed_frame();
        if (ignores_quit()) {
            world_.exit_code.reset();
        }
        if (interpolator_) {
            interpolator_->capture();
        }
    }
    steps_ = match != nullptr ? match->confirmed_frame() : steps_;
    return {};
}

Result<EditOutcome> Game::edit(const Value& change) {
    if (const Status editable = check_editable(); !editable) {
        return EditOutcome{true, editable.error().message};
    }
    if (is_in_past()) {
        return EditOutcome{true, "the past cannot be edited: choose \"Play from here\" first"};
    }
    return record_and_apply(change);
}

Result<EditOutcome> Game::record_and_apply(const Value& change) {
    if (recorder_) {
        recorder_->add(recorded::Edit{change});
    }
    if (rollback_) {
        rollback_->forget();
    }
    if (timeline_) {
        timeline_->cut();
    }
    Result<EditOutcome> outcome = apply_edit(world_, change);
    CAIRN_TRY(with_recording_note(outcome.transform([](const EditOutcome&) {})));
    if (interpolator_) {
        interpolator_->capture();
    }
    return outcome;
}

Status Game::end_replay() {
    if (replayer_) {
        CAIRN_TRY(replayer_->check_ending(steps_));
        world_.service<Storage>()->interceptor = nullptr;
        replayer_.reset();
    }
    return {};
}

Status Game::draw(Renderer& renderer, const FrameParameters& parameters) {
    const bool measured = !options_.stats.empty();
    return timed(measured, frame_ms_, [&]() -> Status {
        const Frame frame(world_, parameters.pending);
        if (interpolator_ && parameters.blend < 1) {
            interpolator_->apply(parameters.blend);
        }
        if (interpolator_) {
            interpolate_animation(world_, parameters.blend);
        }
        const int failed_before = std::exchange(failed_frames_, 0);
        if (parameters.runs_parts) {
            CAIRN_TRY(with_recording_note(run_phase(world_, Phase::frame_update, parameters.dt)));
        }
        Result<FrameCounts> counts = renderer.draw({.world = &world_,
                                                    .size = parameters.pending.viewport,
                                                    .text_scale = parameters.text_scale,
                                                    .overlay = parameters.overlay,
                                                    .meshes = parameters.meshes,
                                                    .wait = parameters.purpose != FramePurpose::play,
                                                    .blend = parameters.blend,
                                                    .settles = parameters.purpose == FramePurpose::screenshot,
                                                    .shown_target = parameters.shown_target,
                                                    .graphics = &graphics_options(world_)});
        failed_frames_ = counts ? 0 : failed_before + 1;
        CAIRN_TRY(counts);
        last_frame_ = std::move(*counts);
        if (measured) {
            frame_cpu_ms_.push_back(1000 * last_frame_.cpu_seconds);
        }
        return {};
    });
}

Status Game::draw_last_tick(Renderer& renderer, double text_scale, FramePurpose purpose,
                            std::span<const Text> overlay) {
    return draw(
        renderer,
        {without_deltas(world_.input.own().current), world_.tick_length, text_scale, 1, overlay, {}, {}, purpose});
}

Status Game::draw_checked(Renderer& renderer, FramePurpose purpose) {
    CAIRN_TRY(draw_last_tick(renderer, world_.input.own().current.display_scale, purpose));
    const std::vector<Error> problems = renderer.problems();
    return problems.empty() ? Status() : std::unexpected(problems.front());
}

Result<int> Game::finish(Renderer* renderer) {
    // A game may save as it ends, and must not replace its save by one of the past.
    CAIRN_TRY(timeline_ ? timeline_->seek(timeline_->last()) : Status());
    CAIRN_TRY(end_replay());
    Status outcome;
    const auto collect_error = [&](Status status) {
        if (!status) {
            if (!outcome) {
                log::error(describe(outcome.error()));
            }
            outcome = std::move(status);
        }
    };
    collect_error(online_.leave());
    collect_error(recorder_ ? recorder_->finish() : Status());
    if (!options_.screenshot.empty() && renderer != nullptr) {
        const Result<std::string> png = renderer->read_back().and_then(encode_png);
        collect_error(png ? write_output(options_.screenshot, png_kind, *png)
                          : in_file(png.error(), options_.screenshot.string()));
    }
    if (!options_.stats.empty()) {
        collect_error(write_stats(renderer));
    }
    // This is where a game saves for the last time.
    collect_error(with_recording_note(end_game(world_)));
    CAIRN_TRY(outcome);
    return world_.exit_code.value_or(0);
}

void Game::take_tick_times_if_slower(const Game& other) {
    if (quantile(other.tick_ms_, 0.99) > quantile(tick_ms_, 0.99)) {
        tick_ms_ = other.tick_ms_;
    }
}

Status Game::write_stats(const Renderer* renderer) {
    Result<std::uint64_t> hash = state_hash(world_);
    CAIRN_TRY(hash);
    const Map stats{
        {"ticks", static_cast<double>(steps_)},
        {"state_hash", fmt("{:016x}", *hash)},
        {"entities", static_cast<double>(world_.entities.count())},
        {"threads", jobs_.threads()},
        {"tick_ms", quantile(tick_ms_, 0.5)},
        {"mean_tick_ms", mean(tick_ms_)},
        {"p99_tick_ms", quantile(tick_ms_, 0.99)},
        {"rollbacks", online_.rollbacks},
        {"bytes_sent", static_cast<double>(online_.bytes_sent)},
        {"frames", static_cast<double>(frame_ms_.size())},
        {"frame_ms", quantile(frame_ms_, 0.5)},
        {"frame_cpu_ms", quantile(frame_cpu_ms_, 0.5)},
        {"passes", static_cast<double>(last_frame_.passes.size())},
        {"bytes_uploaded", static_cast<double>(last_frame_.bytes_uploaded)},
        {"texture_bytes", static_cast<double>(last_frame_.texture_bytes)},
        {"draw_calls", last_frame_.draw_calls},
        {"triangles", static_cast<double>(last_frame_.triangles)},
        {"gpu", renderer != nullptr ? Value(renderer->device_name()) : Value()},
    };
    return write_output(options_.stats, stats_kind, to_json(stats));
}

} // namespace cairn
