#include <cairn/net/network.hpp>

#include <chrono>
#include <deque>

namespace cairn {
namespace {

class UdpPort final : public Port {
public:
    explicit UdpPort(os::UdpSocket socket) : socket_(std::move(socket)) {}

    SocketAddress address() const override { return socket_.address(); }
    void send(Datagram datagram) override { socket_.send(datagram); }
    std::optional<Datagram> receive() override { return socket_.receive(); }

private:
    os::UdpSocket socket_;
};

class RealNetwork final : public Network {
public:
    double now() const override {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }
    bool is_real() const override { return true; }

    Result<std::unique_ptr<Port>> open(const SocketAddress& address, bool shared) override {
        return os::UdpSocket::open(address, shared).transform([](os::UdpSocket&& socket) {
            return std::make_unique<UdpPort>(std::move(socket));
        });
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class FaultyPort final : public Port {
public:
    FaultyPort(std::unique_ptr<Port> port, const Network& network, const LinkFaults& faults, Random random)
        : port_(std::move(port)), network_(network), faults_(faults), random_(random) {}
    FaultyPort(const FaultyPort&) = delete;
    FaultyPort& operator=(const FaultyPort&) = delete;
    /// What has been sent still arrives.
    ~FaultyPort() override {
        for (auto& [time, datagram] : delayed_) {
            port_->send(std::move(datagram));
        }
    }

    SocketAddress address() const override { return port_->address(); }

    void send(Datagram datagram) override {
        const double milliseconds = (faults_.lag + faults_.jitter * (2 * random_.next() - 1)) / 2;
        if (100 * random_.next() >= faults_.loss) {
            delayed_.emplace(network_.now() + milliseconds / 1000, std::move(datagram));
        }
        send_due();
    }

    std::optional<Datagram> receive() override {
        send_due();
        return port_->receive();
    }

private:
    void send_due() {
        while (!delayed_.empty() && delayed_.begin()->first <= network_.now()) {
            port_->send(std::move(delayed_.extract(delayed_.begin()).mapped()));
        }
    }

    std::unique_ptr<Port> port_;
    const Network& network_;
    LinkFaults faults_;
    Random random_;
    std::multimap<double, Datagram> delayed_;
};

class FaultyNetwork final : public Network {
public:
    FaultyNetwork(std::shared_ptr<Network> network, const LinkFaults& faults, std::uint64_t seed)
        : network_(std::move(network)), faults_(faults), random_{seed} {}

    double now() const override { return network_->now(); }
    bool is_real() const override { return network_->is_real(); }

    Result<std::unique_ptr<Port>> open(const SocketAddress& address, bool shared) override {
        return network_->open(address, shared).transform([&](std::unique_ptr<Port>&& port) {
            const Random random{random_.next_bits() + port->address().port};
            return std::make_unique<FaultyPort>(std::move(port), *network_, faults_, random);
        });
    }

private:
    std::shared_ptr<Network> network_;
    LinkFaults faults_;
    Random random_;
};

} // namespace

class SimulatedNetwork::MemoryPort final : public Port {
public:
    MemoryPort(SimulatedNetwork& network, std::uint16_t number) : network_(network), number_(number) {
        network.ports_[number] = this;
    }
    MemoryPort(const MemoryPort&) = delete;
    MemoryPort& operator=(const MemoryPort&) = delete;
    ~MemoryPort() override { network_.ports_.erase(number_); }

    SocketAddress address() const override { return {.host = {127, 0, 0, 1}, .port = number_}; }

    void send(Datagram datagram) override {
        if (const auto found = network_.ports_.find(datagram.peer.port); found != network_.ports_.end()) {
            found->second->arrived_.push_back({address(), std::move(datagram.bytes)});
        }
    }

    std::optional<Datagram> receive() override {
        if (arrived_.empty()) {
            return std::nullopt;
        }
        Datagram first = std::move(arrived_.front());
        arrived_.pop_front();
        return first;
    }

private:
    SimulatedNetwork& network_;
    std::uint16_t number_;
    std::deque<Datagram> arrived_;
};

Result<std::unique_ptr<Port>> SimulatedNetwork::open(const SocketAddress& address, bool /*shared*/) {
    const std::uint16_t number = address.port != 0 ? address.port : ++last_free_port_;
    if (ports_.contains(number)) {
        return fail("cannot listen on {}: it is in use", to_string(address));
    }
    return std::make_unique<MemoryPort>(*this, number);
}

std::shared_ptr<Network> real_network() {
    return std::make_shared<RealNetwork>();
}

std::shared_ptr<Network> with_faults(std::shared_ptr<Network> network, const LinkFaults& faults, std::uint64_t seed) {
    if (faults.lag == 0 && faults.jitter == 0 && faults.loss == 0) {
        return network;
    }
    return std::make_shared<FaultyNetwork>(std::move(network), faults, seed);
}

} // namespace cairn
