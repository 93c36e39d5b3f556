#include "sound_fixture.hpp"

namespace cairn {
namespace {

class Formats : public testing::TestWithParam<std::string> {
protected:
    /// Noise, which no format can store in a few bytes.
    static std::string hiss() {
        Random random;
        return encode_sound(GetParam(), {[&](double, int) { return random.next() - 0.5; }, 1});
    }
};

TEST_P(Formats, AFileDecodesToWhatWasRecordedFromAnyFrame) {
    CAIRN_NEED_ENCODER(GetParam());
    const Signal signal{[](double time, int channel) { return sine(channel == 0 ? 440 : 650, time); }, 0.5, 2, 44100};
    const SoundFile file{"song", encode_sound(GetParam(), signal)};
    ok(check_sound(file));
    const std::shared_ptr<const SoundClip> clip = ok(open_clip(file));
    EXPECT_EQ(clip->seconds(), 0.5);
    SoundDecoder decoder(clip);
    for (const int start : {15000, 5001}) {
        decoder.seek(start);
        std::array<float, 400> samples{};
        ASSERT_EQ(decoder.read(samples), 200);
        for (int index = 0; index < 400; ++index) {
            const int frame = start + index / 2;
            ASSERT_NEAR(samples[index], signal.wave(frame / 44100.0, index % 2), 0.025) << frame;
        }
    }
}

TEST_P(Formats, AFileThatIsCutShortIsNamedOrPlaysWhatItHas) {
    CAIRN_NEED_ENCODER(GetParam());
    const std::string whole = hiss();
    for (const std::size_t size : {std::size_t{0}, std::size_t{11}, std::size_t{30}, whole.size() / 2}) {
        const SoundFile file{"sounds/hiss", whole.substr(0, size)};
        if (GetParam() == ".wav" && size > 30) {
            // A recorder that was interrupted leaves just such a file.
            EXPECT_NEAR(ok(open_clip(file))->seconds(), 0.5, 0.01);
        } else {
            EXPECT_TRUE(error_of(check_sound(file)).starts_with("sounds/hiss: ")) << size;
        }
    }
}

TEST_P(Formats, ChangedBytesGiveAnErrorOrFiniteSamples) {
    CAIRN_NEED_ENCODER(GetParam());
    const std::string whole = hiss();
    Random random;
    for (int round = 0; round < 60; ++round) {
        SoundFile file{"hiss", whole};
        for (int change = 0; change < 4; ++change) {
            const std::size_t reach = round % 2 == 0 ? 80 : whole.size();
            file.bytes[random.next_bits() % reach] = static_cast<char>(random.next_bits());
        }
        const Result<std::shared_ptr<const SoundClip>> clip = open_clip(file);
        if (!clip) {
            EXPECT_EQ(clip.error().file, "hiss");
            continue;
        }
        std::vector<float> samples(48000);
        SoundDecoder(*clip).read(samples);
        EXPECT_TRUE(std::ranges::all_of(samples, [](float sample) { return std::abs(sample) <= 2; }));
    }
}

INSTANTIATE_TEST_SUITE_P(Sound, Formats, testing::Values(".wav", ".ogg", ".flac", ".mp3"),
                         [](const auto& each) { return each.param.substr(1); });

TEST(Clips, AnUnplayableFileIsRejectedWithItsNameAndTheReason) {
    const auto problem = [](const std::string& bytes) { return error_of(check_sound({"a.wav", bytes})); };
    const auto silence = [](double, int) { return 0.0; };
    EXPECT_EQ(problem("<html>Not found</html>"), "a.wav: is not a WAV, Ogg, FLAC or MP3 file");
    EXPECT_EQ(problem(encode_sound(".wav", {silence, 0})), "a.wav: has no samples");
    EXPECT_EQ(problem(encode_sound(".wav", {silence, 0.01, 6})), "a.wav: has 6 channels: export it as mono or stereo");
    EXPECT_TRUE(contains(problem(encode_sound(".wav", {silence, 1, 1, 50})), "a.wav: has 50 samples a second"));
}

TEST(Clips, NotANumberIsSilence) {
    const SoundFile file{"a.wav", encode_sound(".wav", {[](double, int) { return std::nan(""); }, 0.01})};
    std::array<float, 2> samples{1, 1};
    SoundDecoder(ok(open_clip(file))).read(samples);
    EXPECT_EQ(samples, (std::array<float, 2>{0, 0}));
}

/// Two seconds whose bit rate varies, from loud noise to a tone.
std::string varied_mp3() {
    Random random;
    return encode_sound(".mp3",
                        {[&](double time, int) { return time < 0.2 ? random.next() - 0.5 : sine(440, time); }, 2});
}

std::vector<float> samples_from(const std::string& bytes, std::int64_t frame) {
    SoundDecoder decoder(ok(open_clip({"song", bytes})));
    decoder.seek(frame);
    std::vector<float> samples(300'000);
    samples.resize(decoder.read(samples));
    return samples;
}

TEST(Mp3, WithNoIndexItsLengthIsCountedAndEveryPartIsReached) {
    CAIRN_NEED_ENCODER(".mp3");
    const std::string whole = varied_mp3();
    const std::string bare = whole.substr(whole.find("\xFF\xFB", 4));
    ASSERT_FALSE(bare.contains("Xing"));
    const std::int64_t frames = ok(open_clip({"song", bare}))->frames;
    // Without the index, the encoder's lead-in and its last block's padding are part of it.
    EXPECT_NEAR(frames, 96000 + 1152, 1152);
    ok(check_sound({"song", bare}));
    const std::vector<float> all = samples_from(bare, 0);
    ASSERT_EQ(all.size(), frames);
    const std::vector<float> end = samples_from(bare, 90001);
    ASSERT_EQ(end.size(), frames - 90001);
    for (std::size_t index = 0; index < end.size(); ++index) {
        ASSERT_NEAR(end[index], all[90001 + index], 1e-5);
    }
}

TEST(Mp3, TagsAndPaddingAroundItChangeNothing) {
    CAIRN_NEED_ENCODER(".mp3");
    using namespace std::string_literals;
    const std::string whole = varied_mp3();
    const std::string tag = "ID3\x03\0\0\0\0\0\x05"s + "\xFF\xFB\x90\0\0"s;
    const std::string zeros(100'000, '\0');
    for (const std::string& file : {tag + zeros.substr(0, 64) + whole, zeros + whole, tag + tag + whole, "junk" + whole,
                                    whole + zeros, whole + "TAG" + zeros.substr(0, 125)}) {
        EXPECT_EQ(ok(open_clip({"song", file}))->seconds(), 2);
        ok(check_sound({"song", file}));
        EXPECT_TRUE(samples_from(file, 50000) == samples_from(whole, 50000));
    }
}

TEST(Mp3, TwoThatWereJoinedAreAsLongAsBoth) {
    CAIRN_NEED_ENCODER(".mp3");
    const std::string both = varied_mp3() + std::string(5000, '\0') + varied_mp3();
    const std::int64_t frames = ok(open_clip({"song", both}))->frames;
    EXPECT_NEAR(frames, 2 * 96000, 4 * 1152);
    EXPECT_EQ(samples_from(both, 0).size(), frames);
}

} // namespace
} // namespace cairn
