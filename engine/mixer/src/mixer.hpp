#pragma once

#include "feed.hpp"

#include <cairn/mixer/speaker.hpp>
#include <cairn/sound/playback.hpp>

#include <AL/alc.h>

#include <future>

/// All that knows of OpenAL.
namespace cairn::audio {

/// An open device. Each voice is used and destroyed while its mixer is current.
class Mixer {
public:
    /// Null if there is no device.
    static std::unique_ptr<Mixer> open(Speaker::Output output);
    /// For trying again: it prints nothing, and a slow sound server holds up no frame.
    static std::future<std::unique_ptr<Mixer>> open_in_background();

    /// On this thread.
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

/// One sound that is being mixed. A feed of one channel is placed in space, and one of two is played as it is.
class Voice {
public:
    Voice(Feed::Start start, const Playback& playback);
    Voice(const Voice&) = delete;
    Voice& operator=(const Voice&) = delete;
    ~Voice();

    void follow(const Playback& playback);
    bool spatial() const { return feed_.channels() == 1; }
    bool finished() const;

private:
    Feed feed_;
    unsigned buffer_ = 0;
    unsigned source_ = 0;
};

} // namespace cairn::audio
