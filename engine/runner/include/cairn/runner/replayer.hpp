#pragma once

#include <cairn/sim/recording.hpp>

namespace cairn {

struct World;

/// Plays a recording back into a game, and checks that the state matches the recorded hashes.
class Replayer {
public:
    static Result<Replayer> open(const std::filesystem::path& path);

    /// Whether a recording of a match holds the answers to this query of local code.
    static bool is_answered_online(std::string_view topic) { return topic.starts_with("stored ") || topic == "list"; }

    const RecordingHeader& header() const { return reader_.header(); }

    /// Call it before any script runs. If `strict`, a divergence is an error; otherwise it is a warning.
    void start(World& world, bool strict);

    /// Call it once the game has loaded, and after each tick. It handles the recorded events up to the next tick.
    Status after_step(std::int64_t step);

    /// Null at the end of the recording.
    const InputRecord* next_input() const;

    InputRecord take_input();

    /// Whether an edit has been applied since the last call.
    bool take_has_edited() { return std::exchange(has_edited_, false); }

    /// Returns a sentence that says whether the recorded run failed with the same error.
    std::string describe_failure(const std::string& error, std::int64_t step) const;
    Status check_ending(std::int64_t step);

private:
    Replayer(RecordingReader reader, std::string file) : reader_(std::move(reader)), file_(std::move(file)) {}

    void advance();
    bool has_answer(const std::string& topic) const;
    Result<Value> answer(const std::string& topic);
    /// The latest answer that was recorded, or else the first to come.
    Result<Value> answer_online(const std::string& topic, const std::function<Result<Value>()>& question);
    Status compare(const Checkpoint& recorded, std::int64_t step);
    /// Reports the first divergence: as an error in a strict replay, and otherwise as a warning.
    Status report_divergence(std::int64_t step, const std::string& detail);
    /// Lines that say what differs from the recorded run. Each starts with a line break.
    std::string describe_changes() const;

    RecordingReader reader_;
    std::string file_;
    World* world_ = nullptr;
    bool strict_ = true;
    bool has_diverged_ = false;
    bool has_edited_ = false;
    std::optional<RecordedEvent> next_;
    std::optional<Error> read_error_;
    /// The topic of a storage query that the recording has no answer to.
    std::string unanswered_topic_;
    std::int64_t last_matching_step_ = -1;
    std::string reloads_;
    std::map<std::string, Result<Value>> online_answers_;
};

} // namespace cairn
