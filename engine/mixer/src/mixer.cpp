#include "mixer.hpp"

#include <AL/al.h>
#include <AL/alext.h>

#include <algorithm>
#include <cstdarg>
#include <dlfcn.h>

namespace cairn::audio {
namespace {

ALsizei pull_from_feed(ALvoid* feed, ALvoid* into, ALsizei bytes) noexcept {
    const std::span samples(static_cast<float*>(into), bytes / sizeof(float));
    return static_cast<ALsizei>(static_cast<Feed*>(feed)->pull(samples) * sizeof(float));
}

/// OpenAL Soft 1.25 takes any `dlerror` after its `dlopen` for a failure, and libsystemd, which libpulse loads, leaves
/// one as it starts. Once they are loaded there is none. A machine without libpulse has nothing to load.
void load_pulse_first() {
    [[maybe_unused]] static void* const library = dlopen("libpulse.so.0", RTLD_NOW);
}

/// ALSA prints eight lines whenever it finds no card.
void silence_alsa_on_this_thread() {
    using Handler = void (*)(const char*, int, const char*, int, const char*, va_list);
    static void* const library = dlopen("libasound.so.2", RTLD_NOW | RTLD_NOLOAD);
    if (void* set_handler = library != nullptr ? dlsym(library, "snd_lib_error_set_local") : nullptr) {
        reinterpret_cast<Handler (*)(Handler)>(set_handler)([](auto...) {});
    }
}

} // namespace

void Mixer::Close::operator()(ALCdevice* device) const {
    alcCloseDevice(device);
}

void Mixer::Close::operator()(ALCcontext* context) const {
    alcSetThreadContext(nullptr);
    alcDestroyContext(context);
}

std::unique_ptr<Mixer> Mixer::open(Speaker::Output output) {
    const bool to_memory = output == Speaker::Output::memory;
    if (!to_memory) {
        load_pulse_first();
    }
    auto mixer = std::make_unique<Mixer>();
    mixer->device_.reset(to_memory ? alcLoopbackOpenDeviceSOFT(nullptr) : alcOpenDevice(nullptr));
    if (!mixer->device_) {
        return nullptr;
    }
    // The limiter turns many loud sounds down, where they would otherwise clip.
    std::vector<ALCint> wishes{ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, ALC_MONO_SOURCES, 256, ALC_MAX_AUXILIARY_SENDS, 0};
    if (to_memory) {
        wishes.append_range(std::array{ALC_FREQUENCY, Speaker::memory_rate, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                       ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_OUTPUT_MODE_SOFT,
                                       ALC_STEREO_BASIC_SOFT});
    }
    wishes.push_back(0);
    mixer->context_.reset(alcCreateContext(mixer->device_.get(), wishes.data()));
    if (!mixer->context_) {
        return nullptr;
    }
    mixer->make_current();
    // A playback's gain has the falloff in it, so that it is known which are loudest.
    alDistanceModel(AL_NONE);
    alcSetThreadContext(nullptr);
    return mixer;
}

std::future<std::unique_ptr<Mixer>> Mixer::open_in_background() {
    return std::async(std::launch::async, [] {
        silence_alsa_on_this_thread();
        return open(Speaker::Output::device);
    });
}

void Mixer::make_current() const {
    alcSetThreadContext(context_.get());
}

bool Mixer::connected() const {
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(device_.get(), ALC_CONNECTED, 1, &connected);
    return connected != ALC_FALSE;
}

void Mixer::render(std::span<float> samples) {
    alcRenderSamplesSOFT(device_.get(), samples.data(), static_cast<ALCsizei>(samples.size() / 2));
}

Voice::Voice(Feed::Start start, const Playback& playback) : feed_(std::move(start)) {
    constexpr float highest_gain = 1000;
    alGenBuffers(1, &buffer_);
    alBufferCallbackSOFT(buffer_, spatial() ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32, feed_.rate(),
                         pull_from_feed, &feed_);
    alGenSources(1, &source_);
    alSourcei(source_, AL_BUFFER, static_cast<ALint>(buffer_));
    alSourcei(source_, AL_SOURCE_RELATIVE, AL_TRUE);
    alSourcei(source_, AL_DIRECT_CHANNELS_SOFT, spatial() ? AL_FALSE : AL_REMIX_UNMATCHED_SOFT);
    alSourcef(source_, AL_MAX_GAIN, highest_gain);
    follow(playback);
    alSourcePlay(source_);
}

Voice::~Voice() {
    // Stopping waits for a mix that is under way, and no later one pulls from the feed.
    alSourceStop(source_);
    alDeleteSources(1, &source_);
    alDeleteBuffers(1, &buffer_);
}

void Voice::follow(const Playback& playback) {
    feed_.end_after(playback.loop ? std::nullopt : std::optional(playback.laps));
    alSourcef(source_, AL_GAIN, static_cast<float>(playback.gain));
    alSourcef(source_, AL_PITCH, static_cast<float>(playback.pace));
    if (spatial()) {
        const glm::vec3 offset = playback.offset;
        alSource3f(source_, AL_POSITION, offset.x, offset.y, offset.z);
        // With some size it surrounds a listener who walks through it, and does not flip from ear to ear.
        alSourcef(source_, AL_SOURCE_RADIUS, static_cast<float>(playback.radius / 4));
    }
}

bool Voice::finished() const {
    ALint state = AL_STOPPED;
    alGetSourcei(source_, AL_SOURCE_STATE, &state);
    return state != AL_PLAYING;
}

} // namespace cairn::audio
