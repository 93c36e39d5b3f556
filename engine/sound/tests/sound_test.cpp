#include "sound_fixture.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

using Sounds = SoundFixture;

/// Counts the ends of its entity's Sound, and may then play another.
struct Jukebox {
    std::string next;
    int ends = 0;

    static const Record& schema() {
        static const Record record{"Jukebox", "", {field<&Jukebox::next>("next", "")}};
        return record;
    }

    static Status on_end(const Self& self) {
        Jukebox& jukebox = part_of<Jukebox>(self);
        ++jukebox.ends;
        PartStore& sounds = store_of<Sound>(self.world);
        if (const std::string asset = std::exchange(jukebox.next, ""); asset == "remove") {
            return remove_part(self.world, self.entity, sounds);
        } else if (!asset.empty()) { // NOLINT(readability-else-after-return)
            CAIRN_TRY(set_field(self.world, self.entity, sounds, 0, asset, {}));
            return call_part(self.world, self.entity, sounds, "play", {});
        }
        return {};
    }

    static std::vector<Function> methods() { return {function<on_end>("on_sound_end", {}, Effect::writes, "")}; }
};

TEST_F(Sounds, ASoundLastsItsFilesLengthDividedByItsPitch) {
    const Sound& plain = part<Sound>(play());
    const Sound& high = part<Sound>(play(R"("pitch": 2)"));
    run(29);
    EXPECT_NEAR(high.time, 58.0 / 60, 1e-9);
    run(1);
    EXPECT_FALSE(high.playing);
    run(29);
    EXPECT_TRUE(plain.playing);
    run(1);
    EXPECT_FALSE(plain.playing);
    EXPECT_EQ(plain.time, 0);
}

TEST_F(Sounds, ALoopRepeatsAndCanBePausedMovedAndEnded) {
    const Entity entity = play(R"("loop": true)");
    const Sound& sound = part<Sound>(entity);
    run(75);
    EXPECT_NEAR(sound.time, 0.25, 1e-9);
    set(entity, "playing", false);
    run(10);
    EXPECT_NEAR(sound.time, 0.25, 1e-9);
    EXPECT_TRUE(playback_list_of(world)->playbacks.empty());
    set(entity, "time", 100.5);
    set(entity, "playing", true);
    run(15);
    EXPECT_NEAR(sound.time, 0.75, 1e-9);
    set(entity, "loop", false);
    run(15);
    EXPECT_FALSE(sound.playing);
}

TEST_F(Sounds, MusicAndInterfaceBusesPlayInRealTime) {
    std::map<std::string, const Sound*> sounds;
    for (const std::string bus : {"effects", "voices", "music", "interface"}) {
        sounds[bus] = &part<Sound>(play(fmt(R"("bus": "{}")", bus)));
    }
    world.time_scale = 0.5;
    run(12);
    world.paused = true;
    run(18);
    for (const auto& [bus, sound] : sounds) {
        EXPECT_NEAR(sound->time, bus == "music" || bus == "interface" ? 0.5 : 0.1, 1e-9) << bus;
    }
}

TEST_F(Sounds, AOneShotIsAnEntityThatIsDestroyedAtItsEnd) {
    const Entity here = ok(call("sound.play", {"game:tone"})).as<Entity>();
    const Entity there = ok(call("sound.play", {"game:tone", Map{{"position", Vec3(1, 2, 3)}}})).as<Entity>();
    EXPECT_FALSE(part<Sound>(here).spatial);
    EXPECT_TRUE(part<Sound>(there).spatial);
    EXPECT_EQ(place_of(there), Vec3(1, 2, 3));
    run(59);
    EXPECT_EQ(world.entities.count(), 3);
    run(1);
    EXPECT_EQ(world.entities.count(), 1);
    run(60);
    EXPECT_TRUE(playback_list_of(world)->playbacks.empty());
}

TEST_F(Sounds, TheEndIsReportedOnceAndItsHandlerMayReplayOrRemoveTheSound) {
    ok(register_part<Jukebox>(world));
    record("short.wav", tone(440, 0.5));
    const auto jukebox = [&](std::string_view next) {
        return make(
            fmt(R"({{"Sound": {{"asset": "game:tone", "destroy_at_end": true}}, "Jukebox": {{"next": "{}"}}}})", next));
    };
    const Entity playlist = jukebox("game:short");
    const Entity remover = jukebox("remove");
    run(89);
    EXPECT_EQ(part<Jukebox>(playlist).ends, 1);
    run(1);
    EXPECT_FALSE(world.entities.exists(playlist));
    EXPECT_EQ(part<Jukebox>(remover).ends, 1);
}

TEST_F(Sounds, ErrorsAreNamedAndChangeNothing) {
    add_file("broken.ogg", "OggS");
    EXPECT_EQ(error_of(try_spawn(R"({"Sound": {"asset": "game:broken"}})")),
              "test:1: entity #2: Sound.asset: broken.ogg is not a WAV, Ogg, FLAC or MP3 file");
    EXPECT_TRUE(contains(error_of(try_spawn(R"({"Sound": {"bus": "musik"}})")), "Sound.bus: there is no bus 'musik'"));
    EXPECT_TRUE(contains(error_of(call("sound.play", {"game:tome"})), "game:tone"));
    EXPECT_TRUE(contains(error_of(call("sound.set_volume", {"music", -1})), "volume: must be at least 0"));
    const Entity entity = play();
    run(30);
    EXPECT_TRUE(contains(error_of(try_set(entity, "asset", "game:broken")), "broken.ogg"));
    run(15);
    EXPECT_NEAR(part<Sound>(entity).time, 0.75, 1e-9);
    EXPECT_EQ(world.entities.count(), 2);
}

} // namespace
} // namespace cairn
