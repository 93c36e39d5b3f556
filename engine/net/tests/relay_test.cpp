#include "session/input_relay.hpp"
#include "support.hpp"

namespace cairn {
namespace {

constexpr int key = 4;

PlayerInput with_key(bool is_down) {
    PlayerInput input;
    input.devices.keys[key] = is_down;
    return input;
}

/// Two players, in frames of a tenth of a second from time zero.
class Relay : public testing::Test {
protected:
    Relay() {
        relay.add_input(1, 0, {}, 0);
        relay.add_input(2, 0, {}, 0);
        relay.start(0, 0, 0);
    }

    InputRelay relay{0.1};
};

TEST_F(Relay, ConfirmsAFrameOnceEveryoneHasSentIt) {
    relay.add_input(1, 1, with_key(true), 0.05);
    EXPECT_EQ(relay.take_frame(0.06), nullptr);
    relay.add_input(2, 1, {}, 0.07);
    const auto frame = relay.take_frame(0.07);
    ASSERT_NE(frame, nullptr);
    EXPECT_TRUE(frame->players[0]->devices.keys[key]);
    EXPECT_FALSE(frame->players[1]->devices.keys[key]);
    EXPECT_FALSE(frame->players[2]);
}

TEST_F(Relay, GoesOnWithoutALatePlayerAndLosesNoneOfTheirTaps) {
    for (int frame = 1; frame <= 4; ++frame) {
        relay.add_input(1, frame, {}, 0.4);
        ASSERT_NE(relay.take_frame(0.4), nullptr);
    }
    relay.add_input(2, 1, with_key(true), 0.45);
    relay.add_input(2, 2, with_key(false), 0.45);
    for (const auto& [frame, is_down] : {std::pair(5, true), {6, false}}) {
        relay.add_input(1, frame, {}, 0.45);
        relay.add_input(2, frame, {}, 0.45);
        EXPECT_EQ(relay.take_frame(0.55)->players[1]->devices.keys[key], is_down);
    }
}

TEST_F(Relay, ReleasesTheKeysOfASilentPlayer) {
    relay.add_input(2, 1, with_key(true), 0);
    EXPECT_TRUE(relay.take_frame(0.4)->players[1]->devices.keys[key]);
    EXPECT_TRUE(relay.take_frame(0.45)->players[1]->devices.keys[key]);
    EXPECT_FALSE(relay.take_frame(0.6)->players[1]->devices.keys[key]);
}

TEST_F(Relay, TakesNoFrameTwiceOrFarAhead) {
    relay.add_input(2, 3, {}, 0);
    EXPECT_FALSE(relay.accepts(2, 3, 0));
    EXPECT_TRUE(relay.accepts(2, 4, 0));
    EXPECT_FALSE(relay.accepts(2, 1000, 0));
}

} // namespace
} // namespace cairn
