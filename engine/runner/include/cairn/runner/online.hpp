#pragma once

#include <cairn/net/match.hpp>
#include <cairn/runner/run.hpp>

namespace cairn {

/// Starts and ends a game's matches, as its flags and `cairn.net` ask.
class Online {
public:
    /// `describe` is called only when the network is used.
    Online(const RunOptions& options, World& world, MatchHooks hooks, std::function<GameDescription()> describe)
        : options_(options), world_(world), hooks_(std::move(hooks)), describe_(std::move(describe)) {}

    /// For `--join`, before the world is set up: calls `idle` until the host has answered, and returns the game to
    /// play.
    Result<GameDescription> join_by_flags(const std::function<Status()>& idle);
    /// Once the world is set up, and before its scripts run.
    Status start(const Settings& settings);
    /// Call it often. `frame` is how many ticks the world has run.
    Status update(std::int64_t frame);
    /// Takes back the ticks that are not confirmed, and says goodbye.
    Status leave();

    /// Null unless the world is online.
    Match* playing() const { return match_ && match_->is_playing() ? match_.get() : nullptr; }
    /// Whether the game must run no tick of its own: it is online, or its flags make it wait to be.
    bool holds_ticks() const { return playing() != nullptr || (match_ && is_by_flags_); }
    /// Whether it is hosting, joining or playing.
    bool has_match() const { return match_ != nullptr; }
    bool is_searching() const { return finder_.is_searching(); }

    /// Of the matches that have been left.
    double rollbacks = 0;
    std::size_t bytes_sent = 0;

private:
    const std::shared_ptr<Network>& network();
    Status begin(Result<std::unique_ptr<Match>> match);
    Status handle(const NetService::Request& request);
    /// Whether leaving must wait for the last messages to arrive.
    bool holds_requests();
    Status end(const Status& ending);

    const RunOptions& options_;
    World& world_;
    MatchHooks hooks_;
    std::function<GameDescription()> describe_;
    Settings settings_;
    std::shared_ptr<Network> network_;
    std::unique_ptr<Match> match_;
    bool is_by_flags_ = options_.host || options_.join;
    HostFinder finder_;
    std::optional<double> leaving_since_;
};

} // namespace cairn
