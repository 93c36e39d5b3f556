// What comes out of OpenAL's loopback device, which mixes as a real one does.
#include "mixing_fixture.hpp"

namespace cairn {
namespace {

TEST_F(Mixing, ASoundIsInTheEarOnItsSideAndInBothWhenAhead) {
    const Capture beside = capture_at({4, 0, 0});
    EXPECT_GT(beside.level(right), 10 * beside.level(left));
    const Capture mirrored = capture_at({-4, 0, 0});
    EXPECT_NEAR(mirrored.level(left), beside.level(right), 1e-4);
    EXPECT_NEAR(mirrored.level(right), beside.level(left), 1e-4);
    const Capture ahead = capture_at({0, 0, -4});
    EXPECT_NEAR(ahead.level(left), ahead.level(right), 1e-4);
    // Within 3 dB of the same power.
    EXPECT_NEAR(20 * std::log10(ahead.loudness() / beside.loudness()), 0, 3);

    double last_ratio = 0;
    for (const double degrees : {-30, -15, 0, 15, 30}) {
        const Capture captured =
            capture_at(4.0 * Vec3(std::sin(glm::radians(degrees)), 0, -std::cos(glm::radians(degrees))));
        const double ratio = captured.level(right) / captured.loudness();
        EXPECT_GT(ratio, std::exchange(last_ratio, ratio)) << degrees;
    }
}

TEST_F(Mixing, EachDoublingOfDistanceTakesSixDecibelsUntilTheRange) {
    const double at_four = capture_at({0, 0, -4}).loudness();
    for (const double metres : {8, 16, 32, 64}) {
        EXPECT_NEAR(capture_at({0, 0, -metres}).loudness() / at_four, 4 / metres, 0.01 * 4 / metres);
    }
    // Inside the radius it only spreads: it stays between what it is at the radius ahead, and there to one side.
    const std::string_view wide = R"("radius": 8, "range": 1e6)";
    for (const double metres : {4, 1, 0}) {
        const double inside = capture_at({0, 0, -metres}, wide).loudness();
        EXPECT_GT(inside, 4 * at_four) << metres;
        EXPECT_LT(inside, capture_at({8, 0, 0}, wide).loudness()) << metres;
    }
    EXPECT_GT(capture_at({0, 0, -19}, R"("range": 20)").loudness(), 1e-4);
    EXPECT_LT(capture_at({0, 0, -21}, R"("range": 20)").loudness(), 1e-6);
    EXPECT_EQ(output.voices(), 0);
}

TEST_F(Mixing, TheCameraIsTheDefaultListenerHoweverFarFromTheOrigin) {
    const Vec3 far(1e9, 0, 0);
    const double beside = capture_at({4, 0, 0}).level(right);
    world.transforms.edit(camera) = {far, look_rotation({0, 0, 1})};
    EXPECT_NEAR(capture_at(far + Vec3(4, 0, 0)).level(left), beside, 1e-4);
    const Entity hero = make(R"({"Listener": {}})");
    EXPECT_NEAR(capture_at({4, 0, 0}).level(right), beside, 1e-4);
    part<Listener>(hero).facing = ListenerFacing::camera;
    EXPECT_NEAR(capture_at({4, 0, 0}).level(left), beside, 1e-4);
    world.hierarchy.set_visible(hero, false);
    EXPECT_LT(capture_at({4, 0, 0}).loudness(), 1e-6);
}

TEST_F(Mixing, AStereoFileKeepsItsSidesUnlessItIsSpatial) {
    record("duet.wav", {[](double time, int channel) { return sine(channel == left ? 440 : 650, time); }, 1, 2});
    const Entity duet = play(R"("asset": "game:duet", "spatial": false, "radius": 1)", {4, 0, 0});
    const Capture flat = capture();
    EXPECT_NEAR(flat.level(left, 440), 0.5, 1e-3);
    EXPECT_NEAR(flat.level(right, 650), 0.5, 1e-3);
    EXPECT_LT(flat.level(left, 650) + flat.level(right, 440), 1e-3);
    set(duet, "spatial", true);
    const Capture placed = capture();
    EXPECT_GT(placed.level(right, 440), 10 * placed.level(left, 440));
    EXPECT_NEAR(placed.level(right, 440), placed.level(right, 650), 1e-3);
}

TEST_F(Mixing, TheVolumesOfASoundItsBusAndTheMasterMultiply) {
    play(R"("spatial": false, "bus": "voices", "volume": 3)");
    EXPECT_NEAR(capture().level(left), 0.5 * 3 * 0.5, 1e-3);
    ok(call("sound.set_volume", {"master", 0.4}));
    ok(call("sound.set_volume", {"voices", 0.25}));
    ok(call("sound.set_volume", {"effects", 0}));
    EXPECT_NEAR(capture().level(right), 0.5 * 3 * 0.25 * 0.4, 1e-3);
}

TEST_F(Mixing, ManyLoudSoundsAreTurnedDownAndDoNotClip) {
    for (int count = 0; count < 20; ++count) {
        play(R"("spatial": false)");
    }
    const Capture captured = capture(30);
    EXPECT_LE(std::ranges::max(captured.samples), 1);
    EXPECT_LT(captured.level(left, 3 * 440), 0.02 * captured.level(left));
}

TEST_F(Mixing, SlowMotionLowersEffectsAndAPauseSilencesThemButNotMusic) {
    record("song.wav", tone(1000));
    play(R"("spatial": false, "volume": 0.5)");
    play(R"("asset": "game:song", "spatial": false, "volume": 0.5, "bus": "music")");
    world.time_scale = 0.5;
    const Capture slow = capture();
    EXPECT_NEAR(slow.level(left, 220), 0.25, 0.01);
    EXPECT_NEAR(slow.level(left, 1000), 0.25, 0.01);
    world.paused = true;
    const Capture paused = capture();
    EXPECT_LT(paused.level(left, 220), 1e-3);
    EXPECT_NEAR(paused.level(left, 1000), 0.25, 0.01);
}

TEST_F(Mixing, AnApproachingSourceHasADopplerShift) {
    const Entity car = play(R"("doppler": 1, "radius": 100, "range": 1e6)", {0, 0, -90});
    Capture captured;
    for (int tick = 0; tick < 12; ++tick) {
        world.transforms.edit(car).position.z += 343.0 / 5 / 60;
        captured.samples.append_range(capture(1).samples);
    }
    EXPECT_GT(captured.loudness(440 / (1 - 0.2)), 50 * captured.loudness(440));
}

TEST_F(Mixing, AShortSoundPlaysInFullEvenIfItEndsWithinOneFrame) {
    record("step.wav", tone(1000, 0.05));
    for (const int ticks_per_frame : {1, 2, 10}) {
        ok(call("sound.play", {"game:step"}));
        EXPECT_NEAR(capture(60 / ticks_per_frame, ticks_per_frame).seconds_of_tone(), 0.05, 0.001) << ticks_per_frame;
        EXPECT_EQ(output.voices(), 0);
    }
}

TEST_F(Mixing, ASoundThatTheDeviceFinishesBeforeASlowGameDoesIsNotPlayedAgain) {
    record("step.wav", tone(1000, 0.1));
    ok(call("sound.play", {"game:step"}));
    Capture captured;
    for (int frame = 0; frame < 10; ++frame) {
        captured.samples.append_range(capture(1).samples);
        mix(captured, 0.1);
    }
    EXPECT_NEAR(captured.seconds_of_tone(), 0.1, 0.001);
}

TEST_F(Mixing, SeekingAndResumingPlayFromTheGamesPosition) {
    record_ramp("short.wav", 2);
    record_ramp("long.flac", 6);
    for (const std::string id : {"game:short", "game:long"}) {
        const Entity clock = play(fmt(R"("asset": "{}", "spatial": false, "time": 0.5)", id));
        const auto position_played = [&] { return 10 * capture().samples.back(); };
        EXPECT_NEAR(position_played(), 0.7, 0.005);
        set(clock, "time", 1.2);
        EXPECT_NEAR(position_played(), 1.4, 0.005);
        world.paused = true;
        EXPECT_NEAR(position_played(), 0, 0.005);
        world.paused = false;
        EXPECT_NEAR(position_played(), 1.6, 0.02);
        destroy(world, clock);
        EXPECT_NEAR(position_played(), 0, 0.005);
    }
}

class Loops : public Mixing, public testing::WithParamInterface<std::string> {};

TEST_P(Loops, AreSeamlessAndContinueThroughAFrameOfManySeconds) {
    CAIRN_NEED_ENCODER(GetParam());
    // One is decoded in advance, and one is streamed.
    for (const double seconds : {0.25, 3.25}) {
        const std::string name = fmt("hum{}", std::lround(seconds));
        record(name + GetParam(), tone(440, seconds));
        const Entity hum = play(fmt(R"("asset": "game:{}", "spatial": false, "loop": true)", name));
        Capture captured = capture(1);
        mix(captured, 2 * seconds + 0.2);
        EXPECT_NEAR(captured.level(left), 0.5, 0.02);
        // One sample that is lost or doubled makes 0.029. A lossy format is inexact at a file's two ends.
        const bool lossy = GetParam() == ".ogg" || GetParam() == ".mp3";
        EXPECT_LT(captured.worst_click(440), lossy ? 0.02 : 0.001) << seconds;
        const int lap = static_cast<int>(seconds * rate);
        EXPECT_NEAR(captured.at(5000 + lap), captured.at(5000), 1e-3);
        destroy(world, hum);
    }
}

INSTANTIATE_TEST_SUITE_P(Sound, Loops, testing::Values(".wav", ".ogg", ".flac", ".mp3"),
                         [](const auto& each) { return each.param.substr(1); });

TEST_F(Mixing, TurningLoopingOffFinishesTheGamesCurrentLap) {
    record("drone.wav", tone(1000, 0.25));
    const Entity drone = play(R"("asset": "game:drone", "spatial": false, "loop": true)");
    // The device is a frame behind, and so still in the first lap.
    run(16);
    output.update(world);
    set(drone, "loop", false);
    EXPECT_NEAR(capture(60).seconds_of_tone(), 0.5, 0.001);
}

class TwoVoices : public Mixing {
protected:
    TwoVoices() : Mixing(2) {}
};

TEST_F(TwoVoices, AreAssignedByPriorityThenLoudnessAndAWaitingSoundStartsPartWay) {
    record("low.wav", tone(300));
    record("high.wav", tone(900));
    record_ramp("clock.wav", 2);
    const Entity faint = play(R"("asset": "game:low", "spatial": false, "volume": 0.1, "priority": 1)");
    const Entity loud = play(R"("spatial": false)");
    const Entity middling = play(R"("asset": "game:high", "spatial": false, "volume": 0.5)");
    play(R"("asset": "game:clock", "spatial": false, "priority": -1)");
    const Capture captured = capture();
    EXPECT_EQ(output.voices(), 2);
    EXPECT_NEAR(captured.level(left, 300), 0.05, 1e-3);
    EXPECT_NEAR(captured.level(left, 440), 0.5, 1e-3);
    EXPECT_LT(captured.level(left, 900), 1e-3);
    for (const Entity entity : {faint, loud, middling}) {
        destroy(world, entity);
    }
    EXPECT_NEAR(10 * capture().samples.back(), 0.4, 0.02);
}

TEST_F(Mixing, AReloadedFilePlaysAtOnceAndABrokenOneKeepsTheLast) {
    play(R"("spatial": false, "loop": true)");
    capture();
    folder.write("tone.wav", encode_sound(".wav", tone(650, 0.5)));
    assets.reload();
    EXPECT_NEAR(capture().level(left, 650), 0.5, 1e-3);
    folder.write("tone.wav", "RIFF");
    assets.reload();
    testing::internal::CaptureStderr();
    EXPECT_NEAR(capture().level(left, 650), 0.5, 1e-3);
    EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), "tone.wav: is not"));
}

TEST_F(Mixing, ChangingOrRemovingTheWorldStopsItsSounds) {
    play(R"("spatial": false)");
    capture();
    output.stop_all();
    EXPECT_EQ(output.voices(), 0);
    EXPECT_NEAR(capture().level(left), 0.5, 1e-3);
    World other(assets);
    ok(add_sound(other, {}));
    output.update(other);
    Capture captured;
    mix(captured, 0.2);
    EXPECT_LT(captured.loudness(), 1e-6);
}

} // namespace
} // namespace cairn
