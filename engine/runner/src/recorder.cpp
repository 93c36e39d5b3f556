#include <cairn/runner/recorder.hpp>

#include <cairn/core/files.hpp>
#include <cairn/core/folders.hpp>
#include <cairn/core/log.hpp>
#include <cairn/runner/outputs.hpp>
#include <cairn/runner/replayer.hpp>
#include <cairn/sim/storage.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// A new path for an automatic recording. It also deletes all but the newest of those that earlier runs have left.
fs::path automatic_recording_path() {
    constexpr std::size_t max_retained = 20;
    std::error_code ignored;
    const fs::path folder = (cache_folder().empty() ? fs::temp_directory_path(ignored) : cache_folder()) / "recordings";
    const std::vector<std::string> old = list_files(folder, 1);
    for (std::size_t index = 0; index + max_retained < old.size(); ++index) {
        fs::remove(folder / old[index], ignored);
    }
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    return folder / fmt("{}-{:04x}.replay", now.time_since_epoch().count(), std::random_device()() & 0xFFFFU);
}

} // namespace

Recorder::Recorder(World& world, fs::path path, std::optional<int> hash_every)
    : world_(world), path_(std::move(path)), is_requested_(!path_.empty()), hash_every_(hash_every) {
    path_ = is_requested_ ? path_ : automatic_recording_path();
    world.service<Storage>()->interceptor = [this](const std::string& topic, const Storage::Query& question) {
        Result<Value> answer = question();
        // Online only local code has queries, and it runs ahead of the confirmed ticks that are recorded.
        if (!world_.input.is_online() || Replayer::is_answered_online(topic)) {
            add(recorded::QueryResult{topic, answer});
        }
        return answer;
    };
}

Recorder::~Recorder() {
    world_.service<Storage>()->interceptor = nullptr;
    if (!is_requested_ && !is_retained_) {
        std::error_code ignored;
        writer_.close();
        fs::remove(path_, ignored);
    }
}

Status Recorder::start(const RecordingHeader& header) {
    last_flush_ = Clock::now();
    CAIRN_TRY(check_output(path_, recording_kind));
    Status opened = writer_.open(path_, header);
    // The game continues if an automatic recording cannot be opened.
    return opened || !is_requested_ ? Status() : in_file(std::move(opened.error()), path_.string());
}

void Recorder::add(const RecordedEvent& event) {
    if (!is_full_) {
        writer_.add(event);
    }
}

void Recorder::add_confirmed(const InputRecord& input, const Checkpoint* hashes) {
    add(recorded::Tick{input});
    if (hashes != nullptr) {
        add(*hashes);
    }
    if (Clock::now() - last_flush_ > std::chrono::seconds(1)) {
        flush();
    }
}

void Recorder::flush() {
    // A server may run for months.
    constexpr std::uintmax_t max_automatic_size = 256U << 20U;
    is_full_ = !is_requested_ && stamp_of(path_).size > max_automatic_size;
    last_flush_ = Clock::now();
    if (Status flushed = writer_.flush(); !flushed && is_requested_ && write_status_) {
        write_status_ = in_file(std::move(flushed.error()), path_.string());
        log::warning(fmt("{}, so the recording ends here", summarize(write_status_.error())));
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
        // An automatic recording hashes a large world less often, so that hashing takes a thousandth of the time.
        const double cost = std::chrono::duration<double>(Clock::now() - start).count();
        const auto seconds = is_requested_ ? 1 : static_cast<std::int64_t>(std::ceil(1000 * cost));
        next_checkpoint_ = step + hash_every_.value_or(second * seconds);
    }
    if (step % second == 0 || Clock::now() - last_flush_ > std::chrono::seconds(1)) {
        flush();
    }
    return {};
}

Status Recorder::finish() {
    // Storage queries that parts make as they shut down are not recorded, because a replay ends before them.
    world_.service<Storage>()->interceptor = nullptr;
    if (!is_requested_) {
        return {};
    }
    CAIRN_TRY(add_checkpoint());
    flush();
    return write_status_;
}

void Recorder::truncate(std::int64_t steps) {
    if (is_full_) {
        return;
    }
    flush();
    Result<RecordingReader> reader =
        is_stream(path_) ? fail("is a stream") : read_file(path_).and_then(RecordingReader::open);
    if (const Status opened = reader.and_then([&](auto& old) { return writer_.open(path_, old.header()); }); !opened) {
        log::warning(fmt("the recording will not replay past tick {}: {}", steps, opened.error().message));
        return;
    }
    std::int64_t ticks = 0;
    while (const std::optional<RecordedEvent> event = reader->next().value_or(std::nullopt)) {
        ticks += std::holds_alternative<recorded::Tick>(*event) ? 1 : 0;
        if (ticks > steps) {
            break;
        }
        if (!std::holds_alternative<recorded::Failure>(*event)) {
            writer_.add(*event);
        }
    }
    next_checkpoint_ = steps;
    has_failed_ = false;
    flush();
}

std::string Recorder::report_failure(const std::string& error) {
    if (has_failed_.exchange(true)) {
        return "";
    }
    add(recorded::Failure{error});
    return retain();
}

std::string Recorder::retain() {
    is_retained_ = true;
    return writer_.flush() && !is_full_
               ? fmt("This run was recorded. To see it again, add --replay \"{}\"", path_.string())
               : "";
}

} // namespace cairn
