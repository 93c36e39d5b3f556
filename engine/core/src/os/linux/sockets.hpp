#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include <arpa/inet.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

// What differs between systems in common/udp_socket.cpp.
namespace cairn::os {

inline void start_sockets() {}

/// It never blocks. Negative after an error.
inline int open_udp_socket(int family) {
    return socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

inline void close_socket(int descriptor) {
    close(descriptor);
}

inline std::string describe_socket_error() {
    return std::generic_category().message(errno);
}

inline std::string describe_lookup_error(int error) {
    return gai_strerror(error);
}

} // namespace cairn::os
