#include <cairn/runner/replayer.hpp>

#include <cairn/core/differences.hpp>
#include <cairn/core/files.hpp>
#include <cairn/core/log.hpp>
#include <cairn/core/version.hpp>
#include <cairn/runner/file_hashes.hpp>
#include <cairn/script/edits.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/player_options.hpp>
#include <cairn/sim/storage.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// Formats 1 and 2 hashed the player's options, and a table once for each path to it.
bool was_hashed_otherwise(const World& world, const std::string& section) {
    const Result<PartStore*> store = world.parts.find(section);
    return store ? has_linked_tables(**store)
                 : section == "sound" || section == "bindings" || section == "cairn.ui.scale";
}

} // namespace

Result<Replayer> Replayer::open(const std::filesystem::path& path) {
    Result<RecordingReader> reader = read_file(path).and_then(RecordingReader::open);
    if (!reader) {
        return in_file(std::move(reader.error()), path.string());
    }
    return Replayer(std::move(*reader), path.string());
}

void Replayer::start(World& world, bool strict) {
    strict_ = strict;
    world_ = &world;
    if (header().engine != engine_build()) {
        log::warning(fmt("{} was recorded by Cairn {}, and this is {}: it may not replay exactly", file_,
                         header().engine, engine_build()));
    }
    world.service<Storage>()->interceptor = [this](const std::string& topic, const Storage::Query& question) {
        if (world_->input.is_online()) {
            return is_answered_online(topic) ? answer_online(topic, question) : question();
        }
        // A recording may lack readings of the clock. The state's hashes then show whether they mattered.
        const bool may_be_missing = topic.starts_with(clock_topic) || topic == options_topic;
        return may_be_missing && !has_answer(topic) ? question() : answer(topic);
    };
    advance();
}

void Replayer::advance() {
    Result<std::optional<RecordedEvent>> read = reader_.next();
    if (!read) {
        read_error_ = in_file(read.error(), file_).error();
    }
    next_ = std::move(read).value_or(std::nullopt);
}

bool Replayer::has_answer(const std::string& topic) const {
    const auto* recorded = next_ ? std::get_if<recorded::QueryResult>(&*next_) : nullptr;
    return recorded != nullptr && recorded->topic == topic;
}

Result<Value> Replayer::answer(const std::string& topic) {
    if (!has_answer(topic)) {
        unanswered_topic_ = unanswered_topic_.empty() ? topic : unanswered_topic_;
        return fail("is not in the recording");
    }
    Result<Value> value = std::move(std::get<recorded::QueryResult>(*next_).value);
    advance();
    return value;
}

Result<Value> Replayer::answer_online(const std::string& topic, const Storage::Query& question) {
    if (!online_answers_.contains(topic)) {
        RecordingReader ahead = reader_;
        for (std::optional<RecordedEvent> event = next_; event; event = ahead.next().value_or(std::nullopt)) {
            if (const auto* recorded = std::get_if<recorded::QueryResult>(&*event)) {
                online_answers_.try_emplace(recorded->topic, recorded->value);
            }
        }
    }
    // A replay runs local parts in every tick, so they may ask what they never did.
    return online_answers_.contains(topic) ? online_answers_.at(topic) : online_answers_[topic] = question();
}

Status Replayer::after_step(std::int64_t step) {
    if (const std::string topic = std::exchange(unanswered_topic_, ""); !topic.empty()) {
        CAIRN_TRY(report_divergence(step, fmt("the game asked to '{}'", topic)));
    }
    while (next_ && next_input() == nullptr) {
        const RecordedEvent event = std::move(*next_);
        advance();
        if (const auto* checkpoint = std::get_if<Checkpoint>(&event)) {
            CAIRN_TRY(has_diverged_ ? Status() : compare(*checkpoint, step));
        } else if (const auto* edit = std::get_if<recorded::Edit>(&event)) {
            has_edited_ = true;
            CAIRN_TRY(apply_edit(*world_, edit->change));
        } else if (const auto* reload = std::get_if<recorded::Reload>(&event)) {
            const std::string note = reload->files.empty()
                                         ? fmt("after tick {}, the recorded run was changed in the debugger", step)
                                         : fmt("after tick {}, the recorded run reloaded {}", step, reload->files);
            log::warning(note);
            reloads_ += "\n" + note;
        } else if (const auto* failure = std::get_if<recorded::Failure>(&event)) {
            log::info(fmt("the recorded run failed at tick {}, and this one has not: {}", step, failure->error));
        } else if (const auto& [topic, value] = std::get<recorded::QueryResult>(event); world_->input.is_online()) {
            online_answers_[topic] = value;
        } else {
            CAIRN_TRY(report_divergence(step, fmt("the game did not '{}'", topic)));
        }
    }
    return read_error_ ? std::unexpected(*read_error_) : Status();
}

const InputRecord* Replayer::next_input() const {
    const auto* tick = next_ ? std::get_if<recorded::Tick>(&*next_) : nullptr;
    return tick != nullptr ? &tick->input : nullptr;
}

InputRecord Replayer::take_input() {
    InputRecord input = *next_input();
    advance();
    return input;
}

Status Replayer::compare(const Checkpoint& recorded, std::int64_t step) {
    const Result<StateHashes> hashes = state_hashes(*world_);
    CAIRN_TRY(hashes);
    std::vector<std::string> names = differing_keys(recorded, to_checkpoint(*hashes));
    if (header().engine != engine_build()) {
        // Another version may have properties that this one lacks, and the other way round.
        const Checkpoint now = to_checkpoint(*hashes);
        std::erase_if(names, [&](const std::string& name) {
            return name.starts_with("cairn.") && recorded.contains(name) != now.contains(name);
        });
    }
    if (reader_.version() < 3) {
        std::erase_if(names, [&](const std::string& name) { return was_hashed_otherwise(*world_, name); });
    }
    if (names.empty()) {
        last_matching_step_ = step;
        return {};
    }
    std::string detail = fmt("the state differs in {}", join(names));
    if (last_matching_step_ < step - 1) {
        detail +=
            fmt("\nit last agreed at tick {}; record with --hash-every 1 to find the exact tick", last_matching_step_);
    }
    return report_divergence(step, detail);
}

std::string Replayer::describe_changes() const {
    const auto now = content_hashes(world_->assets);
    std::string lines = reloads_;
    for (const std::string& file : differing_keys(header().files, now)) {
        const char* change = !now.contains(file) ? "is gone" : header().files.contains(file) ? "has changed" : "is new";
        lines += fmt("\n{} {} since the recording", file, change);
    }
    if (header().engine != engine_build()) {
        lines += fmt("\nit was recorded by Cairn {}, and this is {}", header().engine, engine_build());
    }
    return lines;
}

Status Replayer::report_divergence(std::int64_t step, const std::string& detail) {
    if (std::exchange(has_diverged_, true)) {
        return {};
    }
    const std::string changes = describe_changes();
    const std::string hint = "\nno file has changed: does a tick read what frame_update left in a variable?";
    const Error error{fmt("the replay diverged at tick {}: {}{}", step, detail, changes.empty() ? hint : changes),
                      file_};
    if (!strict_) {
        log::warning(summarize(error));
    }
    return strict_ ? std::unexpected(error) : Status();
}

std::string Replayer::describe_failure(const std::string& error, std::int64_t step) const {
    const auto* failure = next_ ? std::get_if<recorded::Failure>(&*next_) : nullptr;
    return failure != nullptr && failure->error == error
               ? fmt("The recorded run failed with the same error, at tick {}.", step)
               : fmt("The recorded run did not have this error at tick {}.{}", step, describe_changes());
}

Status Replayer::check_ending(std::int64_t step) {
    if (world_->exit_code && next_input() != nullptr) {
        return report_divergence(step, "the game has quit");
    }
    log::info(
        fmt("replayed {} ticks; the state {}", step,
            last_matching_step_ == step ? "agrees" : fmt("was last seen to agree at tick {}", last_matching_step_)));
    return {};
}

} // namespace cairn
