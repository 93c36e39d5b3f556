#pragma once

#include "win32.hpp"

#include <mswsock.h>
#include <ws2tcpip.h>

// What differs between systems in common/udp_socket.cpp.
namespace cairn::os {

inline void start_sockets() {
    static WSADATA data;
    [[maybe_unused]] static const int started = WSAStartup(MAKEWORD(2, 2), &data);
}

/// It never blocks. Negative after an error. A handle's upper 32 bits carry no information.
inline int open_udp_socket(int family) {
    start_sockets();
    const SOCKET opened =
        WSASocketW(family, SOCK_DGRAM, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (opened != INVALID_SOCKET) {
        u_long is_on = 1;
        ioctlsocket(opened, FIONBIO, &is_on);
        // Otherwise a peer whose port has closed makes the next receive fail, whoever has sent to it.
        BOOL reports_resets = FALSE;
        DWORD written = 0;
        WSAIoctl(opened, SIO_UDP_CONNRESET, &reports_resets, sizeof reports_resets, nullptr, 0, &written, nullptr,
                 nullptr);
    }
    return static_cast<int>(opened);
}

inline void close_socket(int descriptor) {
    closesocket(descriptor);
}

inline std::string describe_socket_error() {
    return last_error().message();
}

inline std::string describe_lookup_error(int error) {
    return std::system_category().message(error);
}

} // namespace cairn::os
