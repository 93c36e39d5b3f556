// OpenAL reads its settings once, so each of these runs in a process of its own, with a driver that writes a file.
#include "sound_fixture.hpp"

#include <cairn/mixer/audio_output.hpp>

#include <iostream>
#include <thread>

namespace cairn {
namespace {

class Devices : public SoundFixture {
protected:
    Devices() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

    /// Runs `game` with an output whose device is the file, and ends the process.
    void with_device(const std::filesystem::path& file, const std::function<void(AudioOutput&)>& game) {
        folder.write("openal.conf", fmt("[wave]\nfile = {}\n", file.string()));
        setenv("ALSOFT_CONF", (folder.path() / "openal.conf").c_str(), 1);
        setenv("ALSOFT_DRIVERS", "wave", 1);
        {
            AudioOutput output;
            game(output);
        }
        std::filesystem::remove_all(folder.path());
        std::_Exit(0);
    }

    void show_frames(AudioOutput& output) {
        for (int frame = 0; frame < 5; ++frame) {
            run(1);
            output.update(world);
        }
    }
};

TEST_F(Devices, AMissingDeviceGivesOneWarningWhenTheFirstSoundPlays) {
    const auto game = [&](AudioOutput& output) {
        show_frames(output);
        std::cerr << "playing\n";
        for (int round = 0; round < 2; ++round) {
            play();
            show_frames(output);
            output.stop_all();
        }
    };
    EXPECT_EXIT(with_device(folder.path() / "missing/out.wav", game), testing::ExitedWithCode(0),
                "^playing\n[^\n]*there is no audio device, so the game is silent\n$");
}

TEST_F(Devices, TheMixersOwnThreadPlaysASoundToItsEndWhileVoicesAreCreatedAndDestroyed) {
    record("long.ogg", tone(440, 3.5));
    const auto game = [&](AudioOutput& output) {
        for (int frame = 0; frame < 100; ++frame) {
            const Entity brief = play(R"("asset": "game:long")");
            run(1);
            output.update(world);
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            destroy(world, brief);
        }
        play(R"("pitch": 4)");
        show_frames(output);
        std::cerr << output.voices();
        for (int wait = 0; wait < 1000 && output.voices() > 0; ++wait) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            output.update(world);
        }
        std::cerr << " then " << output.voices();
    };
    EXPECT_EXIT(with_device(folder.path() / "out.wav", game), testing::ExitedWithCode(0), "^1 then 0$");
}

TEST_F(Devices, ADeviceThatAppearsLaterPlaysTheCurrentSounds) {
    const auto game = [&](AudioOutput& output) {
        play(R"("loop": true)");
        show_frames(output);
        std::cerr << output.voices();
        std::filesystem::create_directory(folder.path() / "missing");
        for (int wait = 0; wait < 1000 && output.voices() == 0; ++wait) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            output.update(world);
        }
        std::cerr << " then " << output.voices();
    };
    EXPECT_EXIT(with_device(folder.path() / "missing/out.wav", game), testing::ExitedWithCode(0), "\n0 then 1$");
}

} // namespace
} // namespace cairn
