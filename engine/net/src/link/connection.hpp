#pragma once

#include "channel.hpp"
#include "dtls.hpp"

namespace cairn {

/// A `Channel` over a `DtlsSession`, to one address.
class Connection {
public:
    Connection(std::unique_ptr<DtlsSession> session, const SocketAddress& peer, std::size_t max_message, double now)
        : channel(max_message), session_(std::move(session)), peer_(peer), heard_at_(now) {}

    /// Fails if the peer, who knows the code, has sent something malformed.
    Status receive(std::string_view datagram, double now);
    /// Sends what is due.
    void flush(Port& port, double now, std::uint64_t note);

    /// From now on, until the handshake is done, it sends no more bytes than it has received, starting with these.
    void limit_to_received(std::size_t bytes) { credit_ = bytes; }

    DtlsSession::Stage stage() const { return session_->stage(); }
    const SocketAddress& peer() const { return peer_; }
    /// Since it began, or last had an authentic packet.
    double silence(double now) const { return now - heard_at_; }
    /// Authentic bytes that have come since the last call.
    std::size_t take_bytes_received() { return std::exchange(bytes_received_, 0); }

    Channel channel;
    /// With the headers of UDP and IPv4.
    std::size_t bytes_sent = 0;

private:
    std::unique_ptr<DtlsSession> session_;
    SocketAddress peer_;
    double heard_at_;
    std::size_t bytes_received_ = 0;
    std::optional<std::size_t> credit_;
};

} // namespace cairn
