#include <cairn/runner/tape.hpp>

#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/system.hpp>
#include <cairn/runner/outputs.hpp>
#include <cairn/sim/storage.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Also clears out all but the newest few that earlier runs have left.
fs::path place_in_cache() {
    constexpr std::size_t most_kept = 20;
    std::error_code ignored;
    const fs::path folder = (cache_folder().empty() ? fs::temp_directory_path(ignored) : cache_folder()) / "recordings";
    const std::vector<std::string> old = list_files(folder, 1);
    for (std::size_t index = 0; index + most_kept < old.size(); ++index) {
        fs::remove(folder / old[index], ignored);
    }
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    return folder / fmt("{}-{:04x}.replay", now.time_since_epoch().count(), std::random_device()() & 0xFFFFU);
}

} // namespace

Recorder::Recorder(World& world, fs::path path, std::optional<int> hash_every)
    : world_(world), path_(std::move(path)), is_asked_for_(!path_.empty()), hash_every_(hash_every) {
    path_ = is_asked_for_ ? path_ : place_in_cache();
    world.service<Storage>()->go_between = [this](const std::string& topic, const Storage::Question& question) {
        Result<Value> answer = question();
        add(recorded::Answer{topic, answer});
        return answer;
    };
}

Recorder::~Recorder() {
    world_.service<Storage>()->go_between = nullptr;
    if (!is_asked_for_ && !died_) {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }
}

Status Recorder::start(const RecordingHeader& header) {
    last_flush_ = Clock::now();
    CAIRN_TRY(check_output(path_, recording_kind));
    Status opened = writer_.open(path_, header);
    // A game goes on without a recording that no one asked for.
    return opened || !is_asked_for_ ? Status() : in_file(std::move(opened.error()), path_.string());
}

void Recorder::flush() {
    last_flush_ = Clock::now();
    if (Status flushed = writer_.flush(); !flushed && is_asked_for_ && written_) {
        written_ = in_file(std::move(flushed.error()), path_.string());
        log::warning(fmt("{}, so the recording ends here", summarize(written_.error())));
    }
}

Status Recorder::add_checkpoint() {
    return state_hashes(world_).transform([&](const StateHashes& hashes) { add(to_checkpoint(hashes)); });
}

Status Recorder::after_step(std::int64_t step) {
    const auto second = static_cast<std::int64_t>(std::ceil(1 / world_.tick_length));
    if (step >= next_checkpoint_) {
        const Clock::time_point start = Clock::now();
        CAIRN_TRY(add_checkpoint());
        // Unasked, a large world is hashed seldom enough to take a thousandth of the time.
        const double cost = std::chrono::duration<double>(Clock::now() - start).count();
        const auto seconds = is_asked_for_ ? 1 : static_cast<std::int64_t>(std::ceil(1000 * cost));
        next_checkpoint_ = step + hash_every_.value_or(second * seconds);
    }
    if (step % second == 0 || Clock::now() - last_flush_ > std::chrono::seconds(1)) {
        flush();
    }
    return {};
}

Status Recorder::finish() {
    // What parts ask as they shut down is past the end of a replay.
    world_.service<Storage>()->go_between = nullptr;
    if (!is_asked_for_) {
        return {};
    }
    CAIRN_TRY(add_checkpoint());
    flush();
    return written_;
}

std::string Recorder::died_of(const std::string& error) {
    if (died_.exchange(true)) {
        return "";
    }
    add(recorded::Failure{error});
    return writer_.flush() ? fmt("This run was recorded. To see it again, add --replay \"{}\"", path_.string()) : "";
}

} // namespace cairn
