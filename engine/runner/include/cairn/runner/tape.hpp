#pragma once

#include <cairn/runner/digests.hpp>
#include <cairn/runner/run.hpp>
#include <cairn/sim/recording.hpp>

#include <atomic>
#include <chrono>

namespace cairn {

/// Notes all that reaches a game from outside.
class Recorder {
public:
    /// With no `path` it records into the cache, and keeps the file only if the run dies.
    Recorder(World& world, std::filesystem::path path, std::optional<int> hash_every);
    ~Recorder();

    Status start(const RecordingHeader& header);
    void add(const RecordedEvent& event) { writer_.add(event); }

    /// Once the game has loaded, and after each tick. `step` counts the ticks. A disk that has filled up is a warning
    /// here, so that the player can go on, and an error from `finish`.
    Status after_step(std::int64_t step);
    Status finish();

    /// Gives a sentence that says where the recording is. Any thread may call it.
    std::string died_of(const std::string& error);

private:
    Status add_checkpoint();
    void flush();

    World& world_;
    std::filesystem::path path_;
    bool is_asked_for_;
    std::optional<int> hash_every_;
    RecordingWriter writer_;
    /// The first failure to write a recording that was asked for.
    Status written_;
    std::int64_t next_checkpoint_ = 0;
    std::atomic<bool> died_ = false;
    std::chrono::steady_clock::time_point last_flush_;
};

/// Plays a recording back into a game, and checks that it goes the same way.
class Replayer {
public:
    static Result<Replayer> open(const std::filesystem::path& path);

    const RecordingHeader& header() const { return reader_.header(); }

    /// Before any script runs.
    void start(World& world, bool must_agree);

    /// Once the game has loaded, and after each tick: does all that was recorded before the next one.
    Status after_step(std::int64_t step);

    /// Null at the end.
    const InputRecord* next_input() const;

    InputRecord take_input();

    /// Gives a sentence that says whether the recorded run did too.
    std::string died_of(const std::string& error, std::int64_t step) const;
    Status check_ending(std::int64_t step);

private:
    Replayer(RecordingReader reader, std::string file) : reader_(std::move(reader)), file_(std::move(file)) {}

    void advance();
    bool has_answer(const std::string& topic) const;
    Result<Value> answer(const std::string& topic);
    Status compare(const Checkpoint& recorded, std::int64_t step);
    /// An error, or if the replay need not agree, a warning the first time.
    Status diverged(std::int64_t step, const std::string& how);
    /// Lines that tell what differs from the recorded run. Each starts with a line break.
    std::string suspects() const;

    RecordingReader reader_;
    std::string file_;
    World* world_ = nullptr;
    bool must_agree_ = true;
    bool has_diverged_ = false;
    std::optional<RecordedEvent> next_;
    std::optional<Error> unreadable_;
    /// A question that the recording has no answer to.
    std::string unexpected_;
    std::int64_t last_agreed_ = -1;
    std::string reloads_;
};

} // namespace cairn
