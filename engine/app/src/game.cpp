#include "game.hpp"

#include <cairn/animation/animation.hpp>
#include <cairn/app/check.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/import/image.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/sim/sim.hpp>

#include <algorithm>
#include <chrono>
#include <numeric>

namespace cairn {
namespace {

/// Runs `work`, and adds the milliseconds that it took to `samples` if there is anywhere to report them.
Status timed(bool wanted, std::vector<double>& samples, const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    Status status = work();
    if (wanted) {
        samples.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return status;
}

/// Zero if there are no samples.
double quantile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.empty() ? 0 : samples[static_cast<std::size_t>(share * static_cast<double>(samples.size()))];
}

double mean(const std::vector<double>& samples) {
    return samples.empty() ? 0 : std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

Status write_output(const std::filesystem::path& path, const Result<std::string>& contents) {
    Status written = contents.and_then([&](const std::string& bytes) { return write_file(path, bytes); });
    return written ? written : in_file(std::move(written.error()), path.string());
}

} // namespace

glm::ivec2 first_size(const RunOptions& options, const Settings& settings) {
    return options.size.value_or(glm::ivec2(settings.window.width, settings.window.height));
}

RendererOptions renderer_options(const Settings& settings, Window* window) {
    const Antialiasing wish = settings.graphics.antialiasing;
    return {window, wish == Antialiasing::automatic ? std::nullopt : std::optional(wish == Antialiasing::msaa),
            settings.graphics.quality};
}

std::string describe(const ImportProgress& progress) {
    return fmt("importing {}{}", progress.file,
               progress.total > 1 ? fmt(" ({} of {})", progress.done + 1, progress.total) : "");
}

Game::Game(const RunOptions& options, JobPool& jobs) : options_(options), jobs_(jobs) {}

Status Game::load(const Settings& settings, glm::ivec2 viewport,
                  const std::function<void(const ImportProgress&)>& show_progress) {
    LibraryOptions library = library_options(options_.folder, jobs_);
    library.packages = settings.packages;
    library.pinning = options_.start ? Pinning::leave : Pinning::update;
    library.lone_file = options_.lone_file;
    library.lone_import = options_.lone_import;
    library.placeholders = !options_.headless;
    library.on_progress = [show_progress, logged = std::string()](const ImportProgress& progress) mutable {
        if (std::exchange(logged, progress.file) != progress.file) {
            log::info(describe(progress));
        }
        if (show_progress) {
            show_progress(progress);
        }
    };
    CAIRN_TRY(assets_.open(std::move(library)));
    world_.input.records.current.viewport = viewport;
    CAIRN_TRY(set_up_world(world_, settings, jobs_, options_.seed));
    if (options_.set_up) {
        CAIRN_TRY(options_.set_up(world_));
    }
    CAIRN_TRY(
        add_script(world_, {.timeout = settings.script_timeout, .jit = options_.jit, .live = !options_.headless}));
    return options_.start ? options_.start(world_) : load_game(world_, settings);
}

Result<std::vector<Error>> Game::reload(const std::vector<std::string>& files) {
    if (options_.start) {
        assets_.reload();
        return {};
    }
    return reload_game(world_, files);
}

bool Game::is_over() const {
    return world_.exit_code || (options_.ticks && world_.tick >= *options_.ticks);
}

Status Game::tick(const InputRecord& input) {
    CAIRN_TRY(timed(!options_.stats.empty(), tick_ms_, [&] { return cairn::tick(world_, input); }));
    if (interpolator_) {
        interpolator_->capture();
    }
    return {};
}

Status Game::draw(Renderer& renderer, const Moment& moment) {
    const bool measured = !options_.stats.empty();
    return timed(measured, frame_ms_, [&]() -> Status {
        const Frame frame(world_, moment.pending);
        if (interpolator_ && moment.blend < 1) {
            interpolator_->apply(moment.blend);
        }
        if (interpolator_) {
            interpolate_animation(world_, moment.blend);
        }
        CAIRN_TRY(run_phase(world_, Phase::frame_update, moment.dt));
        Result<FrameCounts> counts = renderer.draw({.world = &world_,
                                                    .size = moment.pending.viewport,
                                                    .text_scale = moment.text_scale,
                                                    .overlay = moment.overlay,
                                                    .wait = measured,
                                                    .blend = moment.blend});
        CAIRN_TRY(counts);
        last_frame_ = *counts;
        return {};
    });
}

Status Game::draw_last_tick(Renderer& renderer, double text_scale, std::span<const Text> overlay) {
    return draw(renderer, {without_amounts(world_.input.records.current), world_.tick_length, text_scale, 1, overlay});
}

Result<int> Game::finish(Renderer* renderer) {
    if (!options_.screenshot.empty()) {
        CAIRN_TRY(write_output(options_.screenshot, renderer->read_back().and_then(encode_png)));
    }
    if (!options_.stats.empty()) {
        CAIRN_TRY(write_stats(renderer));
    }
    CAIRN_TRY(shut_down_world(world_));
    return world_.exit_code.value_or(0);
}

Status Game::write_stats(const Renderer* renderer) {
    Result<std::uint64_t> hash = state_hash(world_);
    CAIRN_TRY(hash);
    const Map stats{
        {"ticks", static_cast<double>(world_.tick)},
        {"state_hash", fmt("{:016x}", *hash)},
        {"entities", static_cast<double>(world_.entities.count())},
        {"threads", jobs_.threads()},
        {"tick_ms", quantile(tick_ms_, 0.5)},
        {"mean_tick_ms", mean(tick_ms_)},
        {"p99_tick_ms", quantile(tick_ms_, 0.99)},
        {"frames", static_cast<double>(frame_ms_.size())},
        {"frame_ms", quantile(frame_ms_, 0.5)},
        {"draw_calls", last_frame_.draw_calls},
        {"triangles", static_cast<double>(last_frame_.triangles)},
        {"gpu", renderer != nullptr ? Value(renderer->device_name()) : Value()},
    };
    return write_output(options_.stats, to_json(stats));
}

} // namespace cairn
