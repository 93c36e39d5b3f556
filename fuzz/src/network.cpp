// Fuzz targets for all that comes from the network. DTLS would refuse a mutated datagram, so those behind it are given
// the plain text, as a peer who knows the code could send it.
#include "fuzz_world.hpp"
#include "session/discovery.hpp"
#include "session/guest_node.hpp"
#include "session/host_node.hpp"

#include <cairn/input/input_bytes.hpp>
#include <cairn/schema/binary.hpp>

#include <ranges>

namespace cairn::fuzz {
namespace {

constexpr std::string_view packet_separator = "<next>";
constexpr std::uint16_t host_port = 1000;

std::vector<std::string> packets_in(std::string_view input) {
    return std::views::split(input, packet_separator) | std::views::take(64) |
           std::ranges::to<std::vector<std::string>>();
}

std::string join_packets(const std::vector<std::string>& packets) {
    return join(packets, packet_separator);
}

PlayerInput busy_input() {
    PlayerInput input{.devices = {.mouse_position = {3, 4}, .wheel = 1, .text = "é"}, .actions = {{0.5, true, 2}}};
    input.devices.keys.set(44);
    ByteWriter out;
    put_value(out, Map{{"say", List{1, "hello"}}});
    input.devices.messages.push_back(out.bytes);
    return input;
}

/// One end of an open connection, which sends whatever it is given.
struct Peer {
    void exchange(double now) {
        while (const std::optional<Datagram> datagram = port->receive()) {
            if (!connection) {
                session->expect(datagram->peer);
                session->receive(datagram->bytes, now);
                if (session->stage() == DtlsSession::Stage::shaking_hands) {
                    connection.emplace(std::move(session), datagram->peer, max_host_message, now);
                } else {
                    port->send({datagram->peer, session->take_datagrams().at(0)});
                }
            } else {
                must(connection->receive(datagram->bytes, now));
            }
        }
        if (connection) {
            connection->flush(*port, now, to_note(now * 60));
        }
    }

    std::unique_ptr<Port> port;
    std::unique_ptr<DtlsSession> session;
    std::optional<Connection> connection;
};

DtlsContext& context_of(bool is_server) {
    static const std::array contexts{must(DtlsContext::create("code", false)), must(DtlsContext::create("code", true))};
    return *contexts[is_server ? 1 : 0];
}

/// Runs the frames that a node has been given, in a game that listens to its players.
Status play_arrivals(Node& node) {
    constexpr int most_ticks = 8;
    FuzzWorld game;
    CAIRN_TRY(game.open());
    CAIRN_TRY(game.add_lua());
    CAIRN_TRY(game.spawn(R"({"Log": {}, "TextField": {}, "children": [{"Camera": {}, "FlyCamera": {}}]})"));
    for (const Node::Arrival& arrival : std::views::take(node.arrivals, most_ticks)) {
        if (const auto* frame = std::get_if<1>(&arrival)) {
            CAIRN_TRY(tick(game.world, to_record(*frame)));
        }
    }
    return {};
}

Status run_datagrams(std::string_view input) {
    static SimulatedNetwork network;
    static const auto host = must(HostNode::open(network, {"127.0.0.1:1000", 2, 8, "code"}, {}, true));
    static Beacon beacon = must(Beacon::open(network, {.port = host_port}, {}));
    const auto port = must(network.open({.port = 2000}, false));
    DtlsSession guest(context_of(false));
    guest.receive("", 0);
    std::size_t sent = 0;
    std::size_t received = 0;
    for (const std::string& packet : packets_in(input)) {
        guest.receive(packet, 0);
        for (const std::uint16_t number : {host_port, discovery_port}) {
            port->send({{.port = number}, packet});
        }
        sent += packet.size();
        host->pump();
        beacon.answer(1, 8);
        while (const std::optional<Datagram> answer = port->receive()) {
            received += answer->bytes.size();
        }
        must(received <= sent ? Status() : fail("a stranger was sent more than it sent"));
    }
    return {};
}

Inputs datagram_fixtures() {
    DtlsSession guest(context_of(false));
    guest.receive("", 0);
    ByteWriter question{"CAIRN?"};
    question.put(discovery_key({}));
    question.bytes.resize(128);
    return {{"greeting", guest.take_datagrams().at(0)}, {"search", question.bytes}};
}

/// Each packet is also the rest of an answer to a search, after the number that the search has asked with.
Status run_packets(std::string_view input) {
    SimulatedNetwork network;
    const auto beacon = must(network.open({.port = discovery_port}, false));
    GameSearch search = must(GameSearch::start(network, "127.0.0.1", 0));
    std::vector<FoundGame> games;
    search.update(games);
    const Datagram question = beacon->receive().value();
    Channel channel(max_guest_message);
    channel.send(std::string(5000, 'x'));
    for (const std::string& packet : packets_in(input)) {
        beacon->send({question.peer, "CAIRN!" + question.bytes.substr(14, 8) + packet});
        search.update(games);
        network.pass(0.01);
        channel.take_packet(network.now(), 0);
        CAIRN_TRY(channel.receive(packet, network.now()));
        CAIRN_TRY(channel.take_message());
        std::ignore = channel.take_note().and_then(clock_from);
    }
    return {};
}

Inputs packet_fixtures() {
    Channel channel(0);
    channel.send(std::string(2500, 'y'));
    channel.send("z");
    std::vector<std::string> packets;
    while (std::optional<std::string> packet = channel.take_packet(0, 70'000)) {
        packets.insert(packets.begin(), std::move(*packet));
    }
    return {{"backwards", join_packets(packets)}};
}

Status run_guest_messages(std::string_view input) {
    SimulatedNetwork network;
    HostNode host(network, must(network.open({.port = host_port}, false)), must(DtlsContext::create("code", true)),
                  {"", 1, 8}, {});
    Peer guest{must(network.open({}, false))};
    guest.connection.emplace(std::make_unique<DtlsSession>(context_of(false)), SocketAddress{.port = host_port},
                             max_host_message, 0);
    host.begin(0, 0);
    host.report_hashes(0, {{"transforms", 1}});
    for (const std::string& message : packets_in(input)) {
        guest.connection->channel.send(message);
        for (int step = 0; step < 4; ++step) {
            network.pass(0.02);
            guest.exchange(network.now());
            host.pump();
            if (host.needs_state()) {
                host.provide_state(0, "state");
            }
        }
    }
    CAIRN_TRY(host.status.players > 0 ? Status() : fail("the guest was dropped"));
    host.arrivals.erase(host.arrivals.begin(),
                        host.arrivals.end() - std::min<std::ptrdiff_t>(std::ssize(host.arrivals), 8));
    return play_arrivals(host);
}

Inputs guest_fixtures() {
    ByteWriter out;
    put_player(out, {}, busy_input());
    return {{"match", join_packets({to_bytes(message::Hello()), to_bytes(message::WantState()),
                                    to_bytes(message::Input{0, out.bytes}), to_bytes(message::Input{9, out.bytes}),
                                    to_bytes(message::Hashes{1, 0, {{"transforms", 2}}})})}};
}

Status run_host_messages(std::string_view input) {
    SimulatedNetwork network;
    Peer host{must(network.open({.port = host_port}, false)), std::make_unique<DtlsSession>(context_of(true))};
    const auto guest = must(GuestNode::open(network, {"127.0.0.1:1000", "code"}, {}));
    guest->ask_for_state();
    const auto pass = [&] {
        network.pass(0.02);
        guest->pump();
        host.exchange(network.now());
    };
    while (!host.connection || host.connection->stage() != DtlsSession::Stage::open) {
        pass();
    }
    for (const std::string& message : packets_in(input)) {
        host.connection->channel.send(message);
        pass();
        pass();
    }
    CAIRN_TRY(guest->ending.value_or(Status()));
    std::ignore = guest->clock();
    return play_arrivals(*guest);
}

Inputs host_fixtures() {
    ByteWriter out;
    put_online(out, {}, {.players = {busy_input(), std::nullopt, busy_input()}, .saves = {{"slot", "problem"}}});
    return {{"match", join_packets({to_bytes(message::Welcome{.player = 3, .settings = encode(Settings())}),
                                    to_bytes(message::State{5, "state"}), to_bytes(message::Frame{out.bytes})})}};
}

} // namespace

std::vector<Target> network_targets() {
    return {{"datagrams", run_datagrams, datagram_fixtures},
            {"packets", run_packets, packet_fixtures},
            {"guest_messages", run_guest_messages, guest_fixtures},
            {"host_messages", run_host_messages, host_fixtures}};
}

} // namespace cairn::fuzz
