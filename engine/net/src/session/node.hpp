#pragma once

#include "messages.hpp"

#include <cairn/input/online_input.hpp>
#include <cairn/net/game_description.hpp>
#include <cairn/sim/net_service.hpp>

namespace cairn {

/// One machine's end of an online game: its connections, and no world. One thread at a time may use it.
class Node {
public:
    /// What its world is to take, in order.
    using Arrival = std::variant<message::State, std::shared_ptr<const OnlineInput>>;

    virtual ~Node() = default;

    /// Receives and sends. It needs calling every few milliseconds.
    virtual void pump() = 0;
    /// In frames. Nothing until the game has started.
    virtual std::optional<double> clock() const = 0;
    /// The first says that this machine is ready, whatever its frame.
    virtual void send_input(std::int64_t frame, const PlayerInput& input) = 0;
    /// Those of a confirmed frame.
    virtual void report_hashes(std::int64_t frame, const Checkpoint& hashes) = 0;
    /// Says goodbye. `is_closed` once that has been heard.
    virtual void close() = 0;
    virtual bool is_closed() const = 0;

    void add_mismatch(std::string_view whose, std::string_view detail) {
        ++status.mismatches;
        mismatches.push_back(fmt("the state of {} differs from the host's {}", whose, detail));
    }

    std::deque<Arrival> arrivals;
    /// Those that have not been reported.
    std::vector<std::string> mismatches;
    /// It fills in the members that concern connections.
    NetStatus status;
    /// Zero for none.
    int player = 0;
    std::size_t bytes_sent = 0;
    /// Set when the game cannot go on: an error, or nothing if the host has simply ended it.
    std::optional<Status> ending;
};

/// In seconds.
inline constexpr double guest_timeout = 6;

} // namespace cairn
