// What is heard across rewinds and loads.
#include "mixing_fixture.hpp"

#include <cairn/state/save.hpp>

namespace cairn {
namespace {

/// A game that takes a snapshot in every tick.
class Rollback : public Mixing {
protected:
    void tick() {
        advance_clock(world);
        update();
        ok(step_sound(world));
        ok(finish_destruction(world));
        snapshots[world.tick] = ok(take_snapshot(world));
    }

    void roll_back(std::int64_t ticks) {
        ok(rewind(world, *snapshots.at(world.tick - ticks)));
        world.rerunning = true;
        for (std::int64_t done = 0; done < ticks; ++done) {
            tick();
        }
        world.rerunning = false;
    }

    /// Runs frames of one tick each, with `after_tick` before the mixer's update.
    Capture listen(int frames, const std::function<void()>& after_tick = [] {}) {
        Capture captured;
        for (int frame = 0; frame < frames; ++frame) {
            tick();
            after_tick();
            output.update(world);
            mix(captured, 1.0 / 60);
        }
        return captured;
    }

    Entity play_ramp(std::string_view fields = "") {
        record_ramp("ramp.wav", 5);
        return play(fmt(R"("asset": "game:ramp", "spatial": false{})", fields));
    }

    /// The position in the ramp, in seconds, after some more frames.
    double position_after(int frames) { return 10 * listen(frames).samples.back(); }

    std::function<void()> update = [] {};
    std::map<std::int64_t, SharedSnapshot> snapshots{{0, ok(take_snapshot(world))}};
};

TEST_F(Rollback, AtEveryTickChangesNoSampleOfWhatIsHeard) {
    record("step.wav", tone(1000, 0.05));
    record("hum.wav", tone(300, 0.25));
    Entity gun;
    update = [&] {
        if (world.tick == 1) {
            play(R"("asset": "game:hum", "loop": true, "volume": 0.2)", {3, 0, 0});
            play(R"("spatial": false, "loop": true, "volume": 0.2, "bus": "music")");
            gun = play(R"("spatial": false, "volume": 0.2)");
        } else if (world.tick % 8 == 0) {
            ok(call_part(world, gun, store_of<Sound>(world), "play", {}));
        }
        if (world.tick % 5 == 0 || world.tick % 7 == 0) {
            ok(call("sound.play", {world.tick % 5 == 0 ? "game:step" : "game:hum", Map{{"volume", 0.2}}}));
        }
    };
    constexpr int frames = 600;
    const Capture unbroken = listen(frames);
    ok(rewind(world, *snapshots.at(0)));
    output.update(world);
    Capture silence;
    mix(silence, 1);

    Random random{1};
    const Capture rolled = listen(frames, [&] {
        for (std::uint64_t count = 1 + random.next_bits() % 2; count > 0; --count) {
            roll_back(std::min<std::int64_t>(world.tick, 1 + random.next_bits() % 12));
        }
    });
    int dropouts = 0;
    for (int frame = 0; frame < frames; ++frame) {
        const auto of_frame = [&](const Capture& captured) {
            return std::span(captured.samples).subspan(frame * rate / 30, rate / 30);
        };
        const auto is_near = [](float a, float b) { return std::abs(a - b) < 1e-4; };
        dropouts += std::ranges::equal(of_frame(rolled), of_frame(unbroken), is_near) ? 0 : 1;
    }
    EXPECT_GT(unbroken.seconds_of_tone(), 1);
    EXPECT_EQ(dropouts, 0);
}

TEST_F(Rollback, ASoundThatTheRerunSpawnsLaterOrUnderAnotherHandleKeepsItsPlayback) {
    std::int64_t start = 3;
    Entity entity;
    update = [&] {
        if (world.tick == 2 && start == 6) {
            make("{}");
        }
        entity = world.tick == start ? play(R"("spatial": false)") : entity;
    };
    Capture captured = listen(8);
    const std::shared_ptr<Playback> playback = part<Sound>(entity).playback;
    for (start = 4; start <= 6; ++start) {
        roll_back(world.tick - 1);
        captured.samples.append_range(listen(1).samples);
        EXPECT_EQ(part<Sound>(entity).playback, playback);
    }
    EXPECT_LT(captured.worst_click(440), 0.001);
    captured.samples.append_range(listen(90).samples);
    EXPECT_NEAR(captured.seconds_of_tone(), 1, 0.001);
}

TEST_F(Rollback, ASoundThatDidNotHappenStops) {
    listen(2);
    play(R"("spatial": false)");
    EXPECT_NEAR(listen(8).level(left), 0.5, 1e-3);
    roll_back(9);
    EXPECT_LT(listen(12).loudness(), 1e-6);
    EXPECT_EQ(output.voices(), 0);
}

TEST_F(Rollback, ASoundThatTheRerunStartsBeginsAtItsOffsetUnlessItIsOver) {
    record("step.wav", tone(1000, 0.05));
    record_ramp("ramp.wav", 5);
    listen(20);
    update = [&] {
        if (world.tick == 9) {
            ok(call("sound.play", {"game:ramp"}));
            ok(call("sound.play", {"game:step"}));
        }
    };
    roll_back(15);
    // Ticks 9 to 21.
    EXPECT_NEAR(position_after(1), 13.0 / 60, 0.005);
    EXPECT_EQ(output.voices(), 1);
}

TEST_F(Rollback, ARestartThatOnlyTheRerunMakesIsHeard) {
    const Entity ramp = play_ramp();
    listen(60);
    update = [&] { ok(world.tick == 55 ? call_part(world, ramp, store_of<Sound>(world), "play", {}) : Status()); };
    roll_back(8);
    EXPECT_NEAR(position_after(6), 0.2, 0.005);
}

TEST_F(Rollback, AnEffectResumesFromItsRestoredTimeIfNothingIsRunAgain) {
    play_ramp();
    listen(60);
    ok(rewind(world, *snapshots.at(54)));
    EXPECT_NEAR(position_after(6), 1, 0.005);
}

TEST_F(Rollback, MusicPlaysOnThroughARewindAndALoadAtThePlayersVolume) {
    const Entity music = play_ramp(R"(, "bus": "music")");
    listen(60);
    const std::string save = ok(save_world(world));
    const double saved_time = part<Sound>(music).time;
    ok(call("sound.set_volume", {"music", 2}));
    play(R"("spatial": false, "loop": true)");
    listen(60);

    ok(load_world(world, save));
    output.update(world);
    EXPECT_EQ(part<Sound>(music).time, saved_time);
    EXPECT_EQ(output.voices(), 1);
    EXPECT_NEAR(position_after(12), 2 * 2.2, 0.01);
    ok(rewind(world, *snapshots.at(30)));
    EXPECT_NEAR(position_after(12), 2 * 2.4, 0.01);
    roll_back(8);
    EXPECT_NEAR(position_after(12), 2 * 2.6, 0.01);
    EXPECT_NEAR(part<Sound>(music).time, 0.9, 1e-9);
}

TEST_F(Rollback, MusicThatEndsJustBeforeItsSoundIsNotRepeated) {
    play_ramp(R"(, "bus": "music")");
    listen(240);
    ok(rewind(world, *snapshots.at(180)));
    EXPECT_NEAR(position_after(54), 4.9, 0.005);
    EXPECT_NEAR(position_after(30), 0, 0.005);
}

TEST_F(Rollback, MusicThatEndsLongBeforeItsSoundResumesFromTheSoundsTime) {
    play_ramp(R"(, "bus": "music")");
    listen(240);
    ok(rewind(world, *snapshots.at(30)));
    EXPECT_NEAR(position_after(54), 4.9, 0.005);
    EXPECT_NEAR(position_after(36), 2, 0.005);
}

TEST_F(Rollback, MusicThatIsFarBehindItsSoundFadesOutAtTheSoundsEnd) {
    const Entity music = play_ramp(R"(, "bus": "music")");
    listen(294);
    const SharedSnapshot near_the_end = snapshots.at(294);
    set(music, "time", 1);
    listen(6);
    ok(rewind(world, *near_the_end));
    EXPECT_NEAR(position_after(6), 1.2, 0.005);
    EXPECT_FALSE(part<Sound>(music).playing);
    // Half way through the fade.
    EXPECT_NEAR(position_after(15), 1.45 / 2, 0.05);
    EXPECT_NEAR(position_after(20), 0, 0.005);
}

TEST_F(Rollback, ALocalSoundPlaysOnThroughEverything) {
    const std::string save = ok(save_world(world));
    make(R"({"local_only": true, "Sound": {"asset": "game:tone", "spatial": false}})");
    const Capture captured = listen(90, [&] {
        roll_back(world.tick);
        ok(world.tick == 20 ? restore_world(world, save) : Status());
    });
    EXPECT_NEAR(captured.seconds_of_tone(), 1, 0.001);
}

} // namespace
} // namespace cairn
