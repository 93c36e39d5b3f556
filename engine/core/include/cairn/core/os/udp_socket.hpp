#pragma once

#include <cairn/core/error.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace cairn::os {

struct SocketAddress {
    /// An IPv4 address takes the first four bytes.
    std::array<std::uint8_t, 16> host{};
    bool is_v6 = false;
    std::uint16_t port = 0;

    auto operator<=>(const SocketAddress&) const = default;
};

/// Looks up `NAME:PORT` or `[IPV6]:PORT`, and prefers IPv4. A name that is not a number may take seconds.
Result<SocketAddress> resolve_address(std::string_view text);
std::string to_string(const SocketAddress& address);

struct Datagram {
    SocketAddress peer;
    std::string bytes;
};

/// It never blocks.
class UdpSocket {
public:
    /// Several sockets that are `shared` may have one port.
    static Result<UdpSocket> open(const SocketAddress& address, bool shared = false);
    UdpSocket(UdpSocket&& other) noexcept;
    UdpSocket& operator=(UdpSocket&&) = delete;
    ~UdpSocket();

    /// With the port that it was given, if it asked for any.
    SocketAddress address() const;
    /// One that cannot be sent is lost, as it might be on the way.
    void send(const Datagram& datagram) const;
    /// One of more than 2,048 bytes is cut short or lost.
    std::optional<Datagram> receive() const;

private:
    explicit UdpSocket(int descriptor) : descriptor_(descriptor) {}

    int descriptor_;
};

} // namespace cairn::os
