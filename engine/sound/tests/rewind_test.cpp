#include "rewind_trial.hpp"
#include "sound_fixture.hpp"

namespace cairn {
namespace {

using RewoundSounds = SoundFixture;

TEST_F(RewoundSounds, RandomPlayContinuesAsTheUnbrokenRunWithOnePlaybackForEachSound) {
    record("short.wav", tone(440, 0.1));
    RewindTrial trial{
        world,
        {R"({"Sound": {"asset": "game:tone", "bus": "music"}})", R"({"Sound": {"asset": "game:short", "loop": true}})",
         R"({"Sound": {"asset": "game:short", "destroy_at_end": true}})", R"({"Listener": {}, "Sound": {}})"},
        {{"Sound", "play", "[]"},
         {"Sound", "stop", "[]"},
         {"Sound", "time", "0.95"},
         {"Sound", "playing", "true"},
         {"Sound", "playing", "false"},
         {"Sound", "pitch", "2"},
         {"Sound", "loop", "false"},
         {"Sound", "asset", R"("game:tone")"},
         {"Sound", "bus", R"("music")"},
         {"Listener", "facing", R"("camera")"}},
        [&](Random& random) {
            world.dt = random.next() < 0.2 ? 0 : world.tick_length;
            ok(step_sound(world));
            if (!world.rerunning) {
                for (const std::shared_ptr<Playback>& playback : playback_list_of(world)->playbacks) {
                    EXPECT_EQ(playback->standing, Playback::Standing::settled);
                    EXPECT_TRUE(playback->stage == Playback::Stage::ended ||
                                part<Sound>(playback->entity).playback == playback);
                }
            }
        }};
    trial.run(12);
}

TEST_F(RewoundSounds, ARepeatedTickReadsTheVolumeThatItReadBeforeAndDoesNotChangeItTwice) {
    const auto volume = [&] { return ok(call("sound.get_volume", {"music"})).as<double>(); };
    const auto halve_in_two_ticks = [&] {
        run(1);
        EXPECT_EQ(volume(), 1);
        ok(call("sound.set_volume", {"music", volume() / 2}));
        run(1);
        EXPECT_EQ(volume(), 0.5);
    };
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    halve_in_two_ticks();
    ok(call("sound.set_volume", {"music", 3}));
    ok(rewind(world, *snapshot));
    world.rerunning = true;
    halve_in_two_ticks();
    world.rerunning = false;
    EXPECT_EQ(volume(), 3);
}

TEST_F(RewoundSounds, AVolumeThatOnlyTheRepeatedTickSetsIsKept) {
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    run(2);
    ok(rewind(world, *snapshot));
    world.rerunning = true;
    run(1);
    ok(call("sound.set_volume", {"music", 0}));
    run(1);
    world.rerunning = false;
    EXPECT_EQ(ok(call("sound.get_volume", {"music"})), Value(0));
}

TEST_F(RewoundSounds, TheVolumesInAnOlderSaveAreIgnored) {
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    SavedWorld saved = to_saved_world(*snapshot);
    saved.systems = Map{{"sound", Map{{"music", 0.25}}}};
    ok(restore_world(world, ok(to_bytes(saved, /*compressed=*/false))));
    EXPECT_EQ(ok(call("sound.get_volume", {"music"})), Value(1));
}

TEST_F(RewoundSounds, LocalCodePlaysALocalSoundWhichARepeatedTickDoesNotAdvance) {
    const AccessScope scope(world, Access::local);
    const Entity click = ok(call("sound.play", {"game:tone", Map{{"parent", camera}}})).as<Entity>();
    EXPECT_TRUE(click.is_local());
    run(6);
    world.rerunning = true;
    run(6);
    EXPECT_NEAR(part<Sound>(click).time, 0.1, 1e-9);
}

} // namespace
} // namespace cairn
