#include "connection.hpp"

namespace cairn {

Status Connection::receive(std::string_view datagram, double now) {
    if (credit_) {
        *credit_ += datagram.size();
    }
    for (const std::string& packet : session_->receive(datagram, now)) {
        heard_at_ = now;
        bytes_received_ += packet.size();
        CAIRN_TRY(channel.receive(packet, now));
    }
    return {};
}

void Connection::flush(Port& port, double now, std::uint64_t note) {
    // So that a large message does not overflow a queue on the way.
    constexpr int most_packets = 16;
    constexpr std::size_t header_bytes = 28;
    session_->receive("", now);
    for (int count = 0; count < most_packets && stage() == DtlsSession::Stage::open; ++count) {
        credit_.reset();
        const std::optional<std::string> packet = channel.take_packet(now, note);
        if (!packet) {
            break;
        }
        session_->send(*packet);
    }
    for (std::string& datagram : session_->take_datagrams()) {
        if (!credit_ || *credit_ >= datagram.size()) {
            credit_ = credit_.transform([&](std::size_t credit) { return credit - datagram.size(); });
            bytes_sent += datagram.size() + header_bytes;
            port.send({peer_, std::move(datagram)});
        }
    }
}

} // namespace cairn
