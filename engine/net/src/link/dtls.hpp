#pragma once

#include <cairn/net/network.hpp>

#include <vector>

// DTLS 1.2 from Mbed TLS, with an ephemeral key exchange that the join code authenticates. Someone who only listens
// cannot test guesses at the code.
namespace cairn {

/// 100 random bits, in letters and digits that are hard to confuse.
std::string make_code();

/// From the system's source of randomness.
std::uint64_t secure_random();

/// What the sessions of one host, or of one guest, share.
class DtlsContext {
public:
    /// Letter case, spaces and dashes in the code do not matter.
    static Result<std::unique_ptr<DtlsContext>> create(std::string_view code, bool is_server);
    ~DtlsContext();

private:
    friend class DtlsSession;
    struct State;

    DtlsContext();

    std::unique_ptr<State> state_;
};

/// One end of a connection. It does no input or output of its own.
class DtlsSession {
public:
    enum class Stage : std::uint8_t {
        /// A server's, until its peer has shown that it receives what is sent to its address.
        unverified,
        shaking_hands,
        open,
        /// The other end has another code.
        refused,
        broken,
    };

    /// The context must outlive it.
    explicit DtlsSession(DtlsContext& context);
    ~DtlsSession();

    /// A server's: starts again, for a datagram from this address.
    void expect(const SocketAddress& peer);

    /// Returns the plain texts in it. An empty datagram only lets the handshake go on.
    std::vector<std::string> receive(std::string_view datagram, double now);
    /// Once it is open. At most `max_payload` bytes.
    void send(std::string_view plain);
    std::vector<std::string> take_datagrams();

    Stage stage() const;

    /// With its overheads, it stays under the 1,280 bytes that every path carries.
    static constexpr std::size_t max_payload = 1180;

private:
    struct State;

    std::unique_ptr<State> state_;
};

} // namespace cairn
