#pragma once

#include "local_references.hpp"

#include <cairn/net/match.hpp>
#include <cairn/state/snapshot.hpp>
#include <cairn/world/doomed_locals.hpp>
#include <cairn/world/guessed_writes.hpp>

namespace cairn {

/// Runs a world ahead of its confirmed input on guesses, and takes back the ticks that were guessed wrong.
class Predictor {
public:
    struct Hooks {
        /// See `MatchHooks`. `confirmed_state` is valid during the call.
        std::function<Status(const InputRecord& input, const Checkpoint* hashes)> confirmed;
        std::function<void(const InputRecord& input)> failed;
        std::function<void()> corrected;
        /// Whether a frame's hashes are wanted.
        std::function<bool(std::int64_t frame)> is_hashed;
    };

    Predictor(World& world, Hooks hooks);

    /// The world is now at this confirmed frame, and `player` is this machine's.
    void reset(std::int64_t frame, int player);
    /// The confirmed input of the next frame.
    void add_frame(std::shared_ptr<const OnlineInput> input) { arrived_.push_back(std::move(input)); }
    /// What this machine has sent for a frame.
    void add_own(std::int64_t frame, PlayerInput input) { own_[frame] = std::move(input); }

    struct Goal {
        std::int64_t frame = 0;
        /// The most frames that may be unconfirmed.
        std::int64_t most_predicted = 0;
        /// Asked while catching up.
        std::function<bool()> has_time;
    };

    /// Corrects what has been run, and runs on towards the goal. Only the last tick is one that local parts take part
    /// in, with these devices. Returns whether there was such a tick.
    Result<bool> advance(const Goal& goal, const InputRecord& devices);
    /// Takes back the ticks that are not confirmed, for good.
    Status stop();

    /// A snapshot of the last confirmed frame.
    Result<SharedSnapshot> confirmed_state();
    std::int64_t confirmed() const { return confirmed_; }
    std::int64_t present() const { return confirmed_ + std::ssize(steps_); }
    /// The last frame whose input is known.
    std::int64_t known() const { return confirmed_ + std::ssize(arrived_); }
    /// Of the last confirmed frame.
    const OnlineInput& last_input() const { return *last_input_; }
    std::int64_t rollbacks() const { return rollbacks_; }

private:
    using Effects = std::vector<std::function<Status()>>;

    /// A tick that has been run.
    struct Step {
        /// Null if its input was confirmed when it ran, or see `wrong_in_a_row_`. The first guess always has one.
        SharedSnapshot before;
        Effects pending_before;
        std::shared_ptr<const OnlineInput> input;
        bool is_guess = false;
        Effects effects;
        std::optional<Checkpoint> hashes;
    };

    std::shared_ptr<const OnlineInput> guess_next() const;
    /// Returns false if the tick failed on a guess, and was taken back.
    Result<bool> run_next(bool is_real);
    /// `is_real` if local parts take part.
    Status run_tick(Step& step, bool is_real);
    /// Takes back `undone` ticks, the first of which is `step`. They are no longer in `steps_`.
    Status go_back_to(const Step& step, std::int64_t undone);
    /// Takes back a guessed tick that has failed. Fails with its error if that was a local part's.
    Status recover(Step& step, bool was_real, Error error);
    /// Brings local things in line with the ticks that have been run again, and the world is then at that frame.
    Status correct_locals(std::int64_t frame);
    Status confirm(Step step);
    Status settle();

    World& world_;
    DoomedLocals& doomed_;
    GuessedWrites& writes_;
    LocalReferences references_;
    /// After a rewind, until `correct_locals`: the frame that local things last saw.
    std::optional<std::int64_t> seen_by_locals_;
    Hooks hooks_;
    int player_ = 0;
    std::int64_t confirmed_ = 0;
    std::shared_ptr<const OnlineInput> last_input_ = std::make_shared<const OnlineInput>();
    /// Both are from the frame after the confirmed one.
    std::deque<Step> steps_;
    /// How many times running the very first guess has been wrong, as it is while a mouse or a stick moves. The guesses
    /// after that one are then not worth a snapshot or a hash. If they turn out right, they are run again with both.
    std::int64_t wrong_in_a_row_ = 0;
    std::deque<std::shared_ptr<const OnlineInput>> arrived_;
    std::map<std::int64_t, PlayerInput> own_;
    /// A frame that has failed on a guess, which is not guessed again.
    std::int64_t blocked_ = 0;
    std::int64_t rollbacks_ = 0;
};

} // namespace cairn
