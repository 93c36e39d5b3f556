#include <cairn/runner/online.hpp>

#include <cairn/core/log.hpp>

#include <algorithm>

namespace cairn {

const std::shared_ptr<Network>& Online::network() {
    if (!network_) {
        network_ = with_faults(options_.network ? options_.network : real_network(), options_.faults, options_.seed);
    }
    return network_;
}

Result<GameDescription> Online::join_by_flags(const std::function<Status()>& idle) {
    Result<std::unique_ptr<Match>> match = Match::join(network(), *options_.join, describe_());
    CAIRN_TRY(match);
    match_ = std::move(*match);
    while (true) {
        Result<std::optional<GameDescription>> game = match_->poll_admission();
        CAIRN_TRY(game);
        if (*game) {
            return std::move(**game);
        }
        CAIRN_TRY(idle());
    }
}

Status Online::begin(Result<std::unique_ptr<Match>> match) {
    if (!match) {
        return end(std::unexpected(std::move(match.error())));
    }
    match_ = std::move(*match);
    match_->attach(world_, settings_, hooks_, {options_.ticks, options_.hash_every});
    return {};
}

Status Online::start(const Settings& settings) {
    settings_ = settings;
    if (options_.host) {
        return begin(Match::host(network(), *options_.host, describe_(), !options_.is_server));
    }
    return match_ ? begin(std::move(match_)) : Status();
}

Status Online::leave() {
    if (!match_) {
        return {};
    }
    Status settled = match_->settle();
    NetService& net = net_service(world_);
    rollbacks += std::exchange(net.status, {}).rollbacks;
    net.outbox.clear();
    bytes_sent += match_->bytes_sent();
    match_.reset();
    return settled;
}

Status Online::end(const Status& ending) {
    const std::string problem = ending ? "the host has ended the game" : summarize(ending.error());
    const Status outcome = is_by_flags_ ? ending : Status();
    CAIRN_TRY(leave());
    CAIRN_TRY(outcome);
    log::info(problem);
    net_service(world_).status.problem = problem;
    if (is_by_flags_) {
        world_.exit_code = world_.exit_code.value_or(0);
    }
    return {};
}

Status Online::handle(const NetService::Request& request) {
    NetService& net = net_service(world_);
    if (const auto* search = std::get_if<NetService::Search>(&request)) {
        net.games.clear();
        if (const Status started = finder_.search(network(), search->address, describe_()); !started) {
            net.status.problem = summarize(started.error());
        }
        return {};
    }
    const bool leaves = std::holds_alternative<NetService::Leave>(request);
    // The flags come before what a game does by itself as it starts.
    if (is_by_flags_ && !leaves) {
        return {};
    }
    CAIRN_TRY(leave());
    is_by_flags_ = false;
    if (options_.is_server) {
        world_.exit_code = world_.exit_code.value_or(0);
    } else if (const auto* host = std::get_if<HostOptions>(&request)) {
        return begin(Match::host(network(), *host, describe_(), /*has_player=*/true));
    } else if (const auto* join = std::get_if<JoinOptions>(&request)) {
        return begin(Match::join(network(), *join, describe_()));
    }
    return {};
}

bool Online::holds_requests() {
    // In seconds.
    constexpr double longest_wait = 3;
    const bool is_leaving = std::ranges::any_of(net_service(world_).requests, [](const NetService::Request& request) {
        return !std::holds_alternative<NetService::Search>(request);
    });
    if (!is_leaving || !match_ || !match_->has_undelivered_messages()) {
        leaving_since_.reset();
        return false;
    }
    leaving_since_ = leaving_since_.value_or(network()->now());
    return network()->now() - *leaving_since_ < longest_wait;
}

Status Online::update(std::int64_t frame) {
    NetService& net = net_service(world_);
    for (const NetService::Request& request :
         holds_requests() ? decltype(net.requests)() : std::exchange(net.requests, {})) {
        // Random clicks on a menu must not open ports.
        CAIRN_TRY(options_.random_input ? Status() : handle(request));
    }
    finder_.update(net.games);
    if (!match_) {
        return {};
    }
    CAIRN_TRY(match_->poll(frame));
    return match_->ending() ? end(Status(*match_->ending())) : Status();
}

} // namespace cairn
