#pragma once

#include "sample_stream.hpp"

#include <cairn/mixer/audio_output.hpp>
#include <cairn/sound/playback.hpp>

#include <AL/alc.h>

#include <future>

/// The only code that uses OpenAL.
namespace cairn::audio {

/// An open device. Each voice is used and destroyed while its mixer is current.
class Mixer {
public:
    /// Null if there is no device.
    static std::unique_ptr<Mixer> open(AudioOutput::Target target);
    /// For retries: it prints nothing, and a slow sound server does not delay a frame.
    static std::future<std::unique_ptr<Mixer>> open_in_background();

    /// Makes this mixer current on the calling thread.
    void make_current() const;
    /// False once the device is unplugged.
    bool connected() const;
    void render(std::span<float> samples);

private:
    struct Close {
        void operator()(ALCdevice* device) const;
        void operator()(ALCcontext* context) const;
    };

    std::unique_ptr<ALCdevice, Close> device_;
    std::unique_ptr<ALCcontext, Close> context_;
};

/// One sound that is being mixed. A mono stream is positioned in space, and a stereo stream is played directly.
class Voice {
public:
    Voice(SampleStream::Start start, const Playback& playback);
    Voice(const Voice&) = delete;
    Voice& operator=(const Voice&) = delete;
    ~Voice();

    void update(const Playback& playback);
    bool spatial() const { return stream_.channels() == 1; }
    bool finished() const;

private:
    SampleStream stream_;
    unsigned buffer_ = 0;
    unsigned source_ = 0;
};

} // namespace cairn::audio
