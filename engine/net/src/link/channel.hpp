#pragma once

#include <cairn/core/bytes.hpp>
#include <cairn/core/error.hpp>

#include <deque>
#include <map>
#include <optional>
#include <utility>

namespace cairn {

/// Carries messages in order over packets that may be lost, doubled or reordered.
///
/// The messages are a stream, cut into numbered pieces. A small piece, such as a tick's input, rides in three packets
/// in a row, so that a loss costs one tick and not a round trip. Any piece is sent again when it is overdue.
class Channel {
public:
    /// The other end is refused if it sends a longer message.
    explicit Channel(std::size_t max_message) : max_message_(max_message) {}

    void send(std::string_view message);
    /// Nothing if none is due. `note` is a number that only the newest packet's copy of matters.
    std::optional<std::string> take_packet(double now, std::uint64_t note);

    /// For untrusted bytes. After an error the channel must not be used.
    Status receive(std::string_view packet, double now);
    Result<std::optional<std::string>> take_message();
    /// The note of a packet that has come since the last call.
    std::optional<std::uint64_t> take_note() { return std::exchange(note_, std::nullopt); }

    /// The bytes that the other end has not acknowledged.
    std::size_t backlog() const { return unsent_.bytes.size() - unsent_offset_ + in_flight_bytes_; }
    /// In seconds.
    double round_trip() const { return round_trip_.value_or(0.1); }
    /// The share of recent packets that have not come.
    double loss() const { return loss_; }

private:
    struct Piece {
        std::string bytes;
        double sent_at = 0;
        int sends = 0;
        bool is_acknowledged = false;
    };

    static constexpr std::size_t max_window = 512;
    static constexpr double min_window = 48;

    void put_header(ByteWriter& out, double now, std::uint64_t note);
    bool is_due(const Piece& piece, double now) const;
    void measure(std::uint64_t number, std::uint16_t stamp, std::uint64_t echo, double now);
    void acknowledge(std::uint64_t next, std::string_view later);

    std::size_t max_message_;

    ByteWriter unsent_;
    std::size_t unsent_offset_ = 0;
    /// From the first that is not acknowledged, whose number is `first_piece_`.
    std::deque<Piece> in_flight_;
    std::uint64_t first_piece_ = 0;
    std::size_t in_flight_bytes_ = 0;
    /// How many pieces may be in flight.
    double window_ = min_window;
    double window_cut_at_ = 0;
    std::uint64_t packets_sent_ = 0;
    double last_sent_at_ = -1;

    std::string received_;
    std::size_t received_offset_ = 0;
    std::uint64_t next_piece_ = 0;
    std::map<std::uint64_t, std::string> early_;
    /// The bytes of the pieces that have come since the last packet was sent.
    std::size_t unacknowledged_bytes_ = 0;

    std::uint64_t newest_packet_ = 0;
    /// Of that packet: its sender's clock in milliseconds, and when it came.
    std::optional<std::pair<std::uint16_t, double>> stamp_;
    std::optional<std::uint64_t> note_;
    std::optional<double> round_trip_;
    double deviation_ = 0.02;
    double loss_ = 0;
};

} // namespace cairn
