#include "heap.hpp"
#include "session/discovery.hpp"
#include "session/guest_node.hpp"
#include "session/host_node.hpp"
#include "support.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// A host on a network in memory, with no world.
class Nodes : public testing::Test {
protected:
    void pass(double seconds, const std::function<void()>& also = [] {}) {
        for (int step = 0; step < seconds / 0.005; ++step) {
            network.pass(0.005);
            host->pump();
            std::ranges::for_each(guests, &GuestNode::pump);
            also();
        }
    }

    GuestNode& join(const GameDescription& own, bool spectate = false) {
        guests.push_back(ok(GuestNode::open(network, {"127.0.0.1:1000", "code", spectate}, own)));
        pass(0.3);
        return *guests.back();
    }

    /// What the host says to a guest that sends these messages, and no others.
    std::string refusal_of(const std::vector<std::string>& messages) {
        const auto context = ok(DtlsContext::create("code", false));
        const auto port = ok(network.open({}, false));
        Connection connection(std::make_unique<DtlsSession>(*context), {.port = 1000}, max_host_message, network.now());
        connection.channel.send(to_bytes(message::Hello{game.engine}));
        connection.channel.send(to_bytes(message::WantState()));
        host->begin(0, 0);
        std::string reason = "none";
        pass(3, [&] {
            if (host->needs_state()) {
                host->provide_state(0, "state");
                std::ranges::for_each(messages, [&](const std::string& bytes) { connection.channel.send(bytes); });
            }
            while (const std::optional<Datagram> datagram = port->receive()) {
                ok(connection.receive(datagram->bytes, network.now()));
            }
            while (const std::optional<std::string> bytes = ok(connection.channel.take_message())) {
                const Message message = ok(message_from(*bytes));
                reason = std::holds_alternative<message::Refusal>(message) ? std::get<message::Refusal>(message).reason
                                                                           : reason;
            }
            connection.flush(*port, network.now(), 0);
        });
        return reason;
    }

    SimulatedNetwork network;
    GameDescription game{.engine = "1", .seed = 77, .files = {{"a.lua", 1}, {"b.lua", 2}}};
    std::unique_ptr<HostNode> host = ok(HostNode::open(network, {"127.0.0.1:1000", 2, 2, "code"}, game, true));
    std::vector<std::unique_ptr<GuestNode>> guests;
};

TEST_F(Nodes, AGuestTakesTheHostsSeedAndTheNextPlayer) {
    const GuestNode& guest = join({.engine = "1", .files = game.files});
    EXPECT_EQ(guest.adopted().value().seed, 77U);
    EXPECT_EQ(guest.player, 2);
}

TEST_F(Nodes, AFullGameTakesOnlySpectators) {
    join(game);
    EXPECT_TRUE(contains(error_of(join(game).ending.value()), "the game is full: its limit on players is 2"));
    const GuestNode& spectator = join(game, true);
    EXPECT_TRUE(spectator.adopted() && spectator.player == 0);
}

TEST_F(Nodes, AnotherVersionOrFileIsNamed) {
    const auto refusal = [&](const GameDescription& own) { return error_of(join(own).ending.value()); };
    EXPECT_TRUE(contains(refusal({.engine = "2"}), "the host has 1, and the guest 2"));
    EXPECT_TRUE(contains(refusal({.engine = "1", .files = {{"a.lua", 1}, {"b.lua", 3}}}), "b.lua differs"));
    EXPECT_TRUE(contains(refusal({.engine = "1", .files = {{"b.lua", 2}}}), "a.lua is only on the host"));
    EXPECT_TRUE(contains(refusal({.engine = "1", .files = {{"a.lua", 1}, {"b.lua", 2}, {"c.lua", 3}}}),
                         "c.lua is only on this machine"));
}

TEST_F(Nodes, AGuestMaySendNothingButItsOwnInput) {
    EXPECT_EQ(refusal_of({}), "none");
    pass(guest_timeout + 1);
    EXPECT_EQ(refusal_of({to_bytes(message::Frame())}), "this machine sent a message out of turn");
    EXPECT_EQ(refusal_of({to_bytes(message::State())}), "this machine sent a message out of turn");
    EXPECT_EQ(refusal_of({"\xff"}), "this machine sent a malformed message");
    EXPECT_EQ(refusal_of({to_bytes(message::Input{1, "\xff\xff"})}),
              "this machine sent input that is malformed or past the limits");
}

TEST_F(Nodes, AGuestIsLimitedInSizeAndRate) {
    EXPECT_EQ(refusal_of({std::string(max_guest_message + 1, 'x')}),
              "this machine sent a message of more than 65536 bytes");
    const std::string large = to_bytes(message::Hashes{.sections = {{std::string(60'000, 'x'), 0}}});
    EXPECT_EQ(refusal_of(std::vector(20, large)), "this machine sent more than 100000 bytes a second");
}

TEST_F(Nodes, AnUnknownSenderGetsNoMoreThanItSentAndNoMemory) {
    const auto context = ok(DtlsContext::create("guess", false));
    DtlsSession session(*context);
    session.receive("", 0);
    const std::string greeting = session.take_datagrams().at(0);
    std::size_t answers = 0;
    const auto send_each_length = [&] {
        for (std::size_t size = 0; size <= greeting.size(); ++size) {
            const auto port = ok(network.open({}, false));
            port->send({{.port = 1000}, greeting.substr(0, size)});
            pass(0.005);
            std::size_t received = 0;
            for (std::optional<Datagram> answer; (answer = port->receive()); ++answers) {
                received += answer->bytes.size();
            }
            EXPECT_LE(received, size);
        }
    };
    send_each_length();
    const std::size_t before = heap_in_use();
    for (int round = 0; round < 10; ++round) {
        send_each_length();
    }
    EXPECT_EQ(answers, 11U);
    EXPECT_LE(heap_in_use(), before + 1024);
    EXPECT_TRUE(host->is_closed());
}

TEST_F(Nodes, ASearchFindsOnlyAListedHostOfTheSameFiles) {
    game.settings.title = "Duel";
    Beacon beacon = ok(Beacon::open(network, {.port = 1000}, game));
    const auto search = [&](const GameDescription& wanted) {
        GameSearch searching = ok(GameSearch::start(network, "127.0.0.1", discovery_key(wanted)));
        std::vector<FoundGame> found;
        while (searching.update(found)) {
            beacon.answer(1, 4);
            network.pass(0.1);
        }
        return found;
    };
    const std::vector<FoundGame> found = search(game);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(std::tuple(found[0].address, found[0].title, found[0].players, found[0].max_players),
              std::tuple("127.0.0.1:1000", "Duel", 1, 4));
    EXPECT_TRUE(search({.engine = "1"}).empty());
}

/// Another machine's view of a network, whose clock runs at its own rate.
class OtherMachine final : public Network {
public:
    explicit OtherMachine(Network& network, double rate) : network_(network), rate_(rate) {}

    double now() const override { return 500 + rate_ * network_.now(); }
    bool is_real() const override { return false; }
    Result<std::unique_ptr<Port>> open(const SocketAddress& address, bool shared) override {
        return network_.open(address, shared);
    }

private:
    Network& network_;
    double rate_;
};

TEST_F(Nodes, AClockThatRunsOnePercentFastStaysWithinATickOfTheHosts) {
    OtherMachine fast(network, 1.01);
    GuestNode& guest = *guests.emplace_back(ok(GuestNode::open(fast, {"127.0.0.1:1000", "code"}, game)));
    host->begin(0, 0);
    host->send_input(0, {});
    std::int64_t frames = 0;
    pass(120, [&] {
        frames += std::ssize(std::exchange(host->arrivals, {}));
        host->note_progress(frames);
    });
    EXPECT_GT(host->clock().value(), 7000);
    EXPECT_NEAR(guest.clock().value(), host->clock().value(), 1);
    guests.clear();
}

} // namespace
} // namespace cairn
