#include "link/connection.hpp"
#include "support.hpp"

#include <algorithm>

namespace cairn {
namespace {

/// Two channels, over a link that does to packets whatever `carry` does.
struct ChannelPair {
    void run(double seconds, const std::function<std::vector<double>()>& carry) {
        for (const double end = now + seconds; now < end; now += 0.002) {
            for (int from = 0; from < 2; ++from) {
                while (const std::optional<std::string> packet = ends[from].take_packet(now, 0)) {
                    EXPECT_LE(packet->size(), DtlsSession::max_payload);
                    for (const double delay : carry()) {
                        flying.emplace(now + delay, std::pair(1 - from, *packet));
                    }
                }
            }
            for (; !flying.empty() && flying.begin()->first <= now; flying.erase(flying.begin())) {
                const auto& [to, packet] = flying.begin()->second;
                ok(ends[to].receive(packet, now));
            }
            while (std::optional<std::string> message = ok(ends[1].take_message())) {
                received.push_back(std::move(*message));
            }
        }
    }

    std::array<Channel, 2> ends{Channel(1U << 24U), Channel(1U << 24U)};
    std::multimap<double, std::pair<int, std::string>> flying;
    std::vector<std::string> received;
    double now = 0;
};

TEST(Channels, DeliverInOrderThoughPacketsAreLostDoubledAndReordered) {
    ChannelPair pair;
    Random random{1};
    std::vector<std::string> sent;
    for (int index = 0; index < 300; ++index) {
        sent.emplace_back(random.next_bits() % (index % 50 == 0 ? 100'000 : 40), static_cast<char>(index));
        pair.ends[0].send(sent.back());
    }
    pair.run(20, [&] {
        std::vector<double> delays(random.next_bits() % 3);
        std::ranges::generate(delays, [&] { return 0.2 * random.next(); });
        return delays;
    });
    EXPECT_EQ(pair.received, sent);
    EXPECT_EQ(pair.ends[0].backlog(), 0U);
}

TEST(Channels, MeasureTheRoundTripAndTheLoss) {
    ChannelPair pair;
    Random random{2};
    pair.run(120, [&] { return random.next() < 0.2 ? std::vector<double>() : std::vector{0.04}; });
    EXPECT_NEAR(pair.ends[0].round_trip(), 0.08, 0.006);
    EXPECT_NEAR(pair.ends[0].loss(), 0.2, 0.08);
}

TEST(Channels, MakeUpForALostInputWithinTwoTicksAndNotARoundTrip) {
    ChannelPair pair;
    const auto half_a_trip = [] { return std::vector{0.1}; };
    pair.run(2, half_a_trip);
    pair.ends[0].send("jump");
    pair.run(0.001, [] { return std::vector<double>(); });
    pair.run(0.1 + 2.0 / 60, half_a_trip);
    EXPECT_EQ(pair.received, std::vector<std::string>{"jump"});
}

TEST(Channels, RefuseALongMessageByItsFirstPacket) {
    Channel sender(100);
    Channel receiver(100);
    sender.send(std::string(50'000, 'x'));
    ok(receiver.receive(*sender.take_packet(0, 0), 0));
    EXPECT_EQ(error_of(receiver.take_message()), "sent a message of more than 100 bytes");
}

struct SessionPair {
    SessionPair(std::string_view host_code, std::string_view guest_code)
        : host_context(ok(DtlsContext::create(host_code, true))),
          guest_context(ok(DtlsContext::create(guest_code, false))) {
        for (int round = 0; round < 5; ++round) {
            guest.receive("", 0);
            for (const std::string& datagram : guest.take_datagrams()) {
                if (round == 0 || host.stage() == DtlsSession::Stage::unverified) {
                    host.expect({});
                }
                host.receive(datagram, 0);
            }
            for (const std::string& datagram : host.take_datagrams()) {
                guest.receive(datagram, 0);
            }
        }
    }

    std::unique_ptr<DtlsContext> host_context;
    std::unique_ptr<DtlsContext> guest_context;
    DtlsSession host{*host_context};
    DtlsSession guest{*guest_context};
};

TEST(Sessions, OpenWithACodeHoweverItIsTyped) {
    const SessionPair pair("ABCDE-FGH", " abcde fgh\n");
    EXPECT_EQ(pair.host.stage(), DtlsSession::Stage::open);
    EXPECT_EQ(pair.guest.stage(), DtlsSession::Stage::open);
}

TEST(Sessions, AreRefusedAtBothEndsWithAnotherCode) {
    const SessionPair pair("ABCDE", "ABCDF");
    EXPECT_EQ(pair.host.stage(), DtlsSession::Stage::refused);
    EXPECT_EQ(pair.guest.stage(), DtlsSession::Stage::refused);
}

TEST(Sessions, HideTheTextAndIgnoreWhatIsAlteredCutShortOrReplayed) {
    SessionPair pair("code", "code");
    pair.guest.send("a secret");
    const std::string datagram = pair.guest.take_datagrams().at(0);
    EXPECT_FALSE(datagram.contains("secret"));
    for (std::size_t place = 0; place < datagram.size(); ++place) {
        std::string altered = datagram;
        altered[place] = static_cast<char>(altered[place] ^ 0x40);
        EXPECT_TRUE(pair.host.receive(altered, 0).empty()) << place;
        EXPECT_TRUE(pair.host.receive(datagram.substr(0, place), 0).empty()) << place;
    }
    EXPECT_EQ(pair.host.receive(datagram, 0), std::vector<std::string>{"a secret"});
    EXPECT_TRUE(pair.host.receive(datagram, 0).empty());
    EXPECT_EQ(pair.host.stage(), DtlsSession::Stage::open);
}

TEST(Codes, HaveTwentyLettersAndDiffer) {
    EXPECT_EQ(make_code().size(), 23U);
    EXPECT_NE(make_code(), make_code());
}

} // namespace
} // namespace cairn
