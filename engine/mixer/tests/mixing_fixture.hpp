#pragma once

#include "sound_fixture.hpp"

#include <cairn/mixer/audio_output.hpp>

#include <complex>
#include <numeric>

namespace cairn {

inline constexpr int rate = AudioOutput::memory_rate;
inline constexpr int left = 0;
inline constexpr int right = 1;

struct Capture {
    std::vector<float> samples;

    int frames() const { return static_cast<int>(samples.size() / 2); }
    double at(int frame, int ear = left) const { return samples.at(2 * frame + ear); }

    /// The amplitude of one frequency, in the last tenth of a second.
    double level(int ear, double hertz = 440) const {
        constexpr int count = rate / 10;
        std::complex<double> sum;
        for (int index = 0; index < count; ++index) {
            sum += at(frames() - count + index, ear) * std::polar(1.0, 2 * std::numbers::pi * hertz * index / rate);
        }
        return 2 * std::abs(sum) / count;
    }
    double loudness(double hertz = 440) const { return std::hypot(level(left, hertz), level(right, hertz)); }

    /// How far a sample strays from the sine of this frequency that its two neighbours are on, at worst.
    double worst_click(double hertz, int from = 2000) const {
        const double turn = 2 * std::cos(2 * std::numbers::pi * hertz / rate);
        double worst = 0;
        for (int frame = from; frame + 1 < frames(); ++frame) {
            worst = std::max(worst, std::abs(at(frame + 1) + at(frame - 1) - turn * at(frame)));
        }
        return worst;
    }

    /// For how long a tone of amplitude 0.5 must have sounded, to give this energy.
    double seconds_of_tone() const {
        return std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0) / 0.125 / 2 / rate;
    }
};

class Mixing : public SoundFixture {
protected:
    using SoundFixture::SoundFixture;

    /// Mixes without running a tick or a frame.
    void mix(Capture& captured, double seconds) {
        const std::size_t old_size = captured.samples.size();
        captured.samples.resize(old_size + 2 * std::lround(seconds * rate));
        output.render(std::span(captured.samples).subspan(old_size));
    }

    Capture capture(int frames = 12, int ticks_per_frame = 1) {
        Capture captured;
        for (int frame = 0; frame < frames; ++frame) {
            run(ticks_per_frame);
            output.update(world);
            mix(captured, ticks_per_frame / 60.0);
        }
        return captured;
    }

    Capture capture_at(const Vec3& position, std::string_view fields = R"("radius": 1, "range": 1e6)") {
        const Entity entity = play(fields, position);
        Capture captured = capture();
        destroy(world, entity);
        return captured;
    }

    /// Each sample is a tenth of the seconds into the file, so the output shows the playback position.
    void record_ramp(const std::string& file, double seconds) {
        record(file, {[](double time, int) { return time / 10; }, seconds});
    }

    AudioOutput output{AudioOutput::Target::memory};
};

} // namespace cairn
