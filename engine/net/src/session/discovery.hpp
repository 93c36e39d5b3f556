#pragma once

#include <cairn/net/game_description.hpp>
#include <cairn/net/network.hpp>
#include <cairn/sim/net_service.hpp>

// Finding hosts on the local network. These datagrams are not encrypted, and hold no code.
namespace cairn {

inline constexpr std::uint16_t discovery_port = 27799;

/// What hosts and searchers of one version of a game have in common.
std::uint64_t discovery_key(const GameDescription& game);

/// Answers searches, each with no more bytes than it had.
class Beacon {
public:
    /// `game` is the address that the host listens on.
    static Result<Beacon> open(Network& network, const SocketAddress& game, const GameDescription& description);

    void answer(int players, int most_players);

private:
    std::unique_ptr<Port> port_;
    std::uint64_t key_ = 0;
    std::uint16_t game_port_ = 0;
    std::string title_;
};

class GameSearch {
public:
    /// An empty address is the whole local network. Otherwise it has no port.
    static Result<GameSearch> start(Network& network, const std::string& address, std::uint64_t key);

    /// Returns false once it is over.
    bool update(std::vector<FoundGame>& games);

private:
    const Network* network_ = nullptr;
    std::unique_ptr<Port> port_;
    Datagram question_;
    std::uint64_t nonce_ = 0;
    int asked_ = 0;
    double started_at_ = 0;
};

} // namespace cairn
