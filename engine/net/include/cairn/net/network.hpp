#pragma once

#include <cairn/core/os/udp_socket.hpp>
#include <cairn/core/random.hpp>

#include <map>
#include <memory>

namespace cairn {

using os::Datagram;
using os::SocketAddress;

/// Sends and receives datagrams, and never blocks.
class Port {
public:
    virtual ~Port() = default;

    virtual SocketAddress address() const = 0;
    virtual void send(Datagram datagram) = 0;
    virtual std::optional<Datagram> receive() = 0;
};

/// The clock and the ports of one or more machines.
class Network {
public:
    virtual ~Network() = default;

    /// In seconds, from any start.
    virtual double now() const = 0;
    /// Whether time passes by itself, so that connections need a thread to tend them while the game is busy.
    virtual bool is_real() const = 0;
    virtual Result<std::unique_ptr<Port>> open(const SocketAddress& address, bool shared) = 0;
};

/// UDP, and the steady clock.
std::shared_ptr<Network> real_network();

/// A network in memory, whose time passes only when it is told to. A datagram goes to the port of its number, whatever
/// its address.
class SimulatedNetwork final : public Network {
public:
    void pass(double seconds) { now_ += seconds; }

    double now() const override { return now_; }
    bool is_real() const override { return false; }
    Result<std::unique_ptr<Port>> open(const SocketAddress& address, bool shared) override;

private:
    class MemoryPort;

    double now_ = 0;
    std::map<std::uint16_t, MemoryPort*> ports_;
    std::uint16_t last_free_port_ = 40000;
};

/// What a link does to the datagrams that each of its ends sends.
struct LinkFaults {
    /// Milliseconds that are added to the round trip: half in each direction.
    double lag = 0;
    /// The most milliseconds by which a round trip is longer or shorter than that.
    double jitter = 0;
    /// In percent.
    double loss = 0;
};

/// The same network with those faults. It adds nothing if they are all zero.
std::shared_ptr<Network> with_faults(std::shared_ptr<Network> network, const LinkFaults& faults, std::uint64_t seed);

} // namespace cairn
