#pragma once

#include <cairn/net/game_description.hpp>
#include <cairn/net/network.hpp>
#include <cairn/sim/net_service.hpp>
#include <cairn/sim/recording.hpp>

namespace cairn {

/// What a `Match` needs of whoever runs its world.
struct MatchHooks {
    /// Applies and records an edit, with the world at its last confirmed tick.
    std::function<Status(const Value& edit)> edit;
    /// A tick is confirmed, or has failed with its confirmed input. `hashes` are null for most.
    std::function<void(const InputRecord& input, const Checkpoint* hashes)> confirmed;
    /// A rollback has brought the world back to the tick that it was at.
    std::function<void()> corrected;
    /// A guest's state has differed from the host's. The text says whose, when and in what.
    std::function<void(const std::string& mismatch)> mismatched;
};

struct MatchLimits {
    /// No later frame is run.
    std::optional<std::int64_t> last_frame;
    /// Frames between hashes, besides those of every second.
    std::optional<int> hash_every;
};

/// One machine's part in an online game, from hosting or joining to its end. docs/architecture.md has the design.
class Match {
public:
    /// Unless it `has_player`, it is a server.
    static Result<std::unique_ptr<Match>> host(std::shared_ptr<Network> network, HostOptions options,
                                               const GameDescription& game, bool has_player);
    static Result<std::unique_ptr<Match>> join(std::shared_ptr<Network> network, const JoinOptions& options,
                                               const GameDescription& game);
    /// Says goodbye, and on a real network waits a moment for that to be heard.
    ~Match();

    /// A guest's, before `attach`: the game to play, once the host has admitted it.
    Result<std::optional<GameDescription>> poll_admission();
    /// Gives it the world, which was set up with these settings.
    void attach(World& world, const Settings& settings, MatchHooks hooks, const MatchLimits& limits);

    /// Call it often. `frame` is how many ticks the world has run, which matters until it goes online.
    Status poll(std::int64_t frame);

    /// Whether the world is online, so that only `step` may run its ticks.
    bool is_playing() const;
    /// How many calls of `step` are due.
    int steps_due() const;
    /// From 0 to 1: how far the clock is between two of them.
    double blend() const;
    /// One tick of real time: takes back wrong guesses, catches up, and runs the next tick.
    Status step(const InputRecord& devices);

    std::int64_t confirmed_frame() const;
    /// Set once it is over: an error, or nothing if the host has ended the game.
    const std::optional<Status>& ending() const;
    /// Whether this machine has a `cairn.net.send` that is in no confirmed tick yet.
    bool has_undelivered_messages() const;
    /// Takes back the ticks that are not confirmed.
    Status settle();
    /// With the headers of UDP and IPv4.
    std::size_t bytes_sent() const;

private:
    struct State;

    explicit Match(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// Looks for listed hosts of a game.
class HostFinder {
public:
    HostFinder();
    ~HostFinder();

    Status search(std::shared_ptr<Network> network, const std::string& address, const GameDescription& game);
    bool is_searching() const { return state_ != nullptr; }
    /// Adds those that have answered.
    void update(std::vector<FoundGame>& games);

private:
    struct State;

    std::unique_ptr<State> state_;
};

} // namespace cairn
