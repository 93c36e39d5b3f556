#include "discovery.hpp"

#include "link/dtls.hpp"

#include <cairn/core/bytes.hpp>
#include <cairn/core/hash.hpp>

#include <algorithm>

namespace cairn {
namespace {

constexpr std::string_view question_magic = "CAIRN?";
constexpr std::string_view answer_magic = "CAIRN!";
constexpr std::size_t question_size = 128;
constexpr std::size_t max_title = 80;
/// In one call, and in one list.
constexpr std::size_t most = 64;

} // namespace

std::uint64_t discovery_key(const GameDescription& game) {
    Hasher hasher;
    hasher.add_text(game.engine);
    for (const auto& [file, hash] : game.files) {
        hasher.add_text(file);
        hasher.add(hash);
    }
    return hasher.finish();
}

Result<Beacon> Beacon::open(Network& network, const SocketAddress& game, const GameDescription& description) {
    // Only a port of every address gets broadcasts.
    const bool is_loopback = !game.is_v6 && game.host[0] == 127;
    auto port = network.open({.host = is_loopback ? game.host : decltype(game.host)(), .port = discovery_port},
                             /*shared=*/true);
    CAIRN_TRY(port);
    Beacon beacon;
    beacon.port_ = std::move(*port);
    beacon.key_ = discovery_key(description);
    beacon.game_port_ = game.port;
    beacon.title_ = description.settings.title.substr(0, max_title);
    return beacon;
}

void Beacon::answer(int players, int most_players) {
    for (std::size_t count = 0; count < most; ++count) {
        const std::optional<Datagram> question = port_->receive();
        if (!question) {
            return;
        }
        ByteReader in(question->bytes);
        if (in.left() >= question_size && in.take(question_magic.size()) == question_magic &&
            in.get<std::uint64_t>() == key_) {
            ByteWriter out{std::string(answer_magic)};
            out.put(in.get<std::uint64_t>(), game_port_, static_cast<std::uint8_t>(players),
                    static_cast<std::uint8_t>(most_players));
            out.put_all(title_);
            port_->send({question->peer, std::move(out.bytes)});
        }
    }
}

Result<GameSearch> GameSearch::start(Network& network, const std::string& address, std::uint64_t key) {
    const Result<SocketAddress> target =
        os::resolve_address(fmt("{}:{}", address.empty() ? "255.255.255.255" : address, discovery_port));
    CAIRN_TRY(target);
    auto port = network.open({.is_v6 = target->is_v6}, /*shared=*/false);
    CAIRN_TRY(port);
    GameSearch search;
    search.network_ = &network;
    search.port_ = std::move(*port);
    search.nonce_ = secure_random();
    search.started_at_ = network.now();
    ByteWriter out{std::string(question_magic)};
    out.put(key, search.nonce_);
    out.bytes.resize(question_size);
    search.question_ = {*target, std::move(out.bytes)};
    return search;
}

bool GameSearch::update(std::vector<FoundGame>& games) {
    constexpr int questions = 3;
    constexpr double interval = 0.3;
    const double elapsed = network_->now() - started_at_;
    if (asked_ < questions && elapsed >= asked_ * interval) {
        port_->send(question_);
        ++asked_;
    }
    for (std::size_t count = 0; count < most; ++count) {
        std::optional<Datagram> answer = port_->receive();
        if (!answer) {
            break;
        }
        ByteReader in(answer->bytes);
        const bool is_answer = in.take(answer_magic.size()) == answer_magic && in.get<std::uint64_t>() == nonce_;
        answer->peer.port = in.get<std::uint16_t>();
        FoundGame game{.address = to_string(answer->peer)};
        game.players = in.get<std::uint8_t>();
        game.max_players = in.get<std::uint8_t>();
        game.title = in.get_text().substr(0, max_title);
        if (is_answer && in.ok() && games.size() < most &&
            !std::ranges::contains(games, game.address, &FoundGame::address)) {
            games.push_back(std::move(game));
        }
    }
    return elapsed < (questions + 2) * interval;
}

} // namespace cairn
