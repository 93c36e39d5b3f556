#include <cairn/core/os/udp_socket.hpp>

#include "sockets.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

namespace cairn::os {
namespace {

union NativeAddress {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
};

NativeAddress to_native(const SocketAddress& address) {
    NativeAddress native{.v6 = {}};
    if (address.is_v6) {
        native.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(address.port)};
        std::memcpy(&native.v6.sin6_addr, address.host.data(), sizeof native.v6.sin6_addr);
    } else {
        native.v4 = {.sin_family = AF_INET, .sin_port = htons(address.port)};
        std::memcpy(&native.v4.sin_addr, address.host.data(), sizeof native.v4.sin_addr);
    }
    return native;
}

SocketAddress from_native(const NativeAddress& native) {
    SocketAddress address{.is_v6 = native.any.sa_family == AF_INET6};
    if (address.is_v6) {
        std::memcpy(address.host.data(), &native.v6.sin6_addr, sizeof native.v6.sin6_addr);
    } else {
        std::memcpy(address.host.data(), &native.v4.sin_addr, sizeof native.v4.sin_addr);
    }
    address.port = ntohs(address.is_v6 ? native.v6.sin6_port : native.v4.sin_port);
    return address;
}

} // namespace

Result<SocketAddress> resolve_address(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    std::string_view name = text.substr(0, colon);
    std::uint16_t port = 0;
    const char* end = text.data() + text.size();
    const auto [rest, problem] =
        std::from_chars(colon == std::string_view::npos ? end : text.data() + colon + 1, end, port);
    if (name.empty() || problem != std::errc() || rest != end) {
        return fail("expected an address and a port, as in 192.168.1.5:27800, got '{}'", text);
    }
    if (name.starts_with('[') && name.ends_with(']')) {
        name = name.substr(1, name.size() - 2);
    }
    start_sockets();
    const addrinfo hints{.ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (const int failed = getaddrinfo(std::string(name).c_str(), nullptr, &hints, &found); failed != 0) {
        return fail("the address of '{}' cannot be found: {}", name, describe_lookup_error(failed));
    }
    const addrinfo* chosen = found;
    for (const addrinfo* next = found; next != nullptr && chosen->ai_family != AF_INET; next = next->ai_next) {
        chosen = next->ai_family == AF_INET ? next : chosen;
    }
    NativeAddress native{.v6 = {}};
    std::memcpy(&native, chosen->ai_addr, std::min<std::size_t>(chosen->ai_addrlen, sizeof native));
    freeaddrinfo(found);
    SocketAddress address = from_native(native);
    address.port = port;
    return address;
}

std::string to_string(const SocketAddress& address) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(address.is_v6 ? AF_INET6 : AF_INET, address.host.data(), text.data(), text.size());
    return address.is_v6 ? fmt("[{}]:{}", std::string(text.data()), address.port)
                         : fmt("{}:{}", std::string(text.data()), address.port);
}

Result<UdpSocket> UdpSocket::open(const SocketAddress& address, bool shared) {
    UdpSocket opened(open_udp_socket(address.is_v6 ? AF_INET6 : AF_INET));
    const auto set = [&](int option, int value) {
        setsockopt(opened.descriptor_, SOL_SOCKET, option, reinterpret_cast<const char*>(&value), sizeof value);
    };
    set(SO_REUSEADDR, shared ? 1 : 0);
    set(SO_BROADCAST, 1);
    set(SO_RCVBUF, 1 << 20);
    const NativeAddress native = to_native(address);
    if (opened.descriptor_ < 0 || bind(opened.descriptor_, &native.any, sizeof native) != 0) {
        return fail("cannot listen on {}: {}", to_string(address), describe_socket_error());
    }
    return opened;
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

UdpSocket::~UdpSocket() {
    if (descriptor_ >= 0) {
        close_socket(descriptor_);
    }
}

SocketAddress UdpSocket::address() const {
    NativeAddress native{.v6 = {}};
    socklen_t size = sizeof native;
    getsockname(descriptor_, &native.any, &size);
    return from_native(native);
}

void UdpSocket::send(const Datagram& datagram) const {
    const NativeAddress native = to_native(datagram.peer);
    sendto(descriptor_, datagram.bytes.data(), static_cast<int>(datagram.bytes.size()), 0, &native.any, sizeof native);
}

std::optional<Datagram> UdpSocket::receive() const {
    std::array<char, 2048> buffer;
    NativeAddress native{.v6 = {}};
    socklen_t size = sizeof native;
    const auto received = recvfrom(descriptor_, buffer.data(), static_cast<int>(buffer.size()), 0, &native.any, &size);
    return received < 0 ? std::nullopt
                        : std::optional(Datagram{from_native(native), std::string(buffer.data(), received)});
}

} // namespace cairn::os
