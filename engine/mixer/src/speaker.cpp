#include <cairn/mixer/speaker.hpp>

#include "mixer.hpp"

#include <cairn/core/log.hpp>

#include <algorithm>
#include <unordered_map>

namespace cairn {
namespace {

using Stage = Playback::Stage;
using Clock = std::chrono::steady_clock;

/// Between tries at opening a device, while there is none and something to hear.
constexpr std::chrono::milliseconds retry_period(500);

/// What the speaker knows of a playback.
struct Track {
    /// Held, so that no other can have its address.
    std::shared_ptr<const Playback> playback;
    std::optional<audio::Voice> voice;
    /// The frames in which it was first and last listed.
    std::uint64_t first_frame = 0;
    std::uint64_t last_frame = 0;
    /// The device has come to its end, which is before the game does if that cannot keep up.
    bool played_out = false;
};

/// The greater is heard.
auto claim_to_voice(const Track* track) {
    // So that two of about the same loudness do not keep taking a voice from each other.
    constexpr double holders_edge = 1.25;
    const Playback& playback = *track->playback;
    return std::tuple(playback.priority, playback.real_time, playback.gain * (track->voice ? holders_edge : 1),
                      track->first_frame);
}

} // namespace

struct Speaker::State {
    void follow(const Soundscape& soundscape);
    void list_audible(const Soundscape& soundscape);
    bool open();
    void give_voice(Track& track);

    Output output = Output::device;
    /// Set while there is no device.
    std::optional<Clock::time_point> next_try;
    std::future<std::unique_ptr<audio::Mixer>> opening;
    /// Before `tracks`, so that it outlives their voices.
    std::unique_ptr<audio::Mixer> mixer;
    audio::SampleCache samples;
    std::unordered_map<const Playback*, Track> tracks;
    std::vector<Track*> audible;
    std::uint64_t frame = 0;
};

void Speaker::State::follow(const Soundscape& soundscape) {
    ++frame;
    if (mixer) {
        mixer->make_current();
        if (!mixer->connected()) {
            // Whatever is the default device now takes over.
            for (auto& [playback, track] : tracks) {
                track.voice.reset();
            }
            mixer.reset();
        }
    }
    list_audible(soundscape);
    std::erase_if(tracks, [&](const auto& entry) { return entry.second.last_frame != frame; });
    if (audible.empty() || !open()) {
        return;
    }
    if (std::ssize(audible) > soundscape.voices) {
        const auto cut = audible.begin() + soundscape.voices;
        std::ranges::nth_element(audible, cut, std::greater(), claim_to_voice);
        std::for_each(cut, audible.end(), [](Track* track) { track->voice.reset(); });
        audible.erase(cut, audible.end());
    }
    for (Track* track : audible) {
        if (track->voice) {
            track->voice->follow(*track->playback);
        } else {
            give_voice(*track);
        }
    }
}

/// Also takes the voices from those that are not.
void Speaker::State::list_audible(const Soundscape& soundscape) {
    // 80 dB below full scale.
    constexpr double faintest = 1e-4;
    audible.clear();
    for (const std::shared_ptr<Playback>& playback : soundscape.playbacks) {
        if (playback->stage == Stage::waiting || playback->stage == Stage::stopped) {
            continue;
        }
        Track& track = tracks[playback.get()];
        if (!track.playback) {
            track.playback = playback;
            track.first_frame = frame;
        }
        track.last_frame = frame;
        // A device that is unplugged stops its voices too.
        const bool finished = track.voice && track.voice->finished() && mixer->connected();
        track.played_out = (track.played_out || finished) && !playback->loop;
        const bool is_over =
            track.played_out || (playback->stage == Stage::ended && !track.voice && track.first_frame != frame);
        const bool is_audible = !is_over && playback->gain >= faintest && playback->pace > 0;
        if (!is_audible || finished || (track.voice && track.voice->spatial() != playback->spatial)) {
            track.voice.reset();
        }
        if (is_audible) {
            audible.push_back(&track);
        }
    }
}

bool Speaker::State::open() {
    if (mixer) {
        return true;
    }
    if (!next_try) {
        mixer = audio::Mixer::open(output);
        if (!mixer) {
            next_try = Clock::now() + retry_period;
            log::warning("there is no audio device, so the game is silent");
        }
    } else if (opening.valid() && opening.wait_for(Clock::duration(0)) == std::future_status::ready) {
        mixer = opening.get();
        next_try = Clock::now() + retry_period;
    } else if (!opening.valid() && output == Output::device && Clock::now() >= *next_try) {
        opening = audio::Mixer::open_in_background();
    }
    if (mixer) {
        next_try.reset();
        mixer->make_current();
    }
    return mixer != nullptr;
}

void Speaker::State::give_voice(Track& track) {
    // More than the ticks of any one frame.
    constexpr double longest_lag = 0.5;
    const Playback& playback = *track.playback;
    // A new sound is heard from its very start, though some ticks have passed. Any other joins in where the game is.
    const bool is_new = track.first_frame == frame && playback.age < longest_lag;
    if (is_new || playback.stage == Stage::playing) {
        track.voice.emplace(audio::Feed::Start{.clip = playback.clip,
                                               .samples = samples.find(playback.clip),
                                               .seconds = is_new ? playback.from : playback.time,
                                               .lap = is_new ? 0 : playback.laps,
                                               .channels = playback.spatial ? 1 : 2},
                            playback);
    }
}

Speaker::Speaker(Output output) : state_(std::make_unique<State>(output)) {}

Speaker::~Speaker() {
    silence();
}

void Speaker::follow(const World& world) {
    if (const Soundscape* soundscape = soundscape_of(world); soundscape != nullptr) {
        state_->follow(*soundscape);
    } else {
        silence();
    }
}

void Speaker::silence() {
    state_->follow({});
}

void Speaker::render(std::span<float> samples) {
    if (state_->mixer && state_->output == Output::memory) {
        state_->mixer->render(samples);
    } else {
        std::ranges::fill(samples, 0.0F);
    }
}

int Speaker::voices() const {
    return static_cast<int>(
        std::ranges::count_if(state_->tracks, [](const auto& entry) { return entry.second.voice.has_value(); }));
}

} // namespace cairn
