#pragma once

#include "world_fixture.hpp"

#include <cairn/sound/parts.hpp>
#include <cairn/sound/sound.hpp>
#include <cairn/visuals/visuals.hpp>

#include <sndfile.h>

#include <cmath>
#include <numbers>

namespace cairn {

/// A recording, as a function of seconds and the channel.
struct Signal {
    std::function<double(double seconds, int channel)> wave;
    double seconds = 1;
    int channels = 1;
    int rate = 48000;
};

inline double sine(double hertz, double seconds) {
    return 0.5 * std::sin(2 * std::numbers::pi * hertz * seconds);
}

/// A sine wave of amplitude 0.5.
inline Signal tone(double hertz, double seconds = 1) {
    return {[hertz](double time, int) { return sine(hertz, time); }, seconds};
}

/// A file of the format that the extension names.
inline std::string encode_sound(const std::string& extension, const Signal& signal) {
    const std::map<std::string, int> formats{{".wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT},
                                             {".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
                                             {".flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
                                             {".mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};
    const TempFolder folder;
    SF_INFO info{.samplerate = signal.rate, .channels = signal.channels, .format = formats.at(extension)};
    SNDFILE* file = sf_open((folder.path() / "sound").string().c_str(), SFM_WRITE, &info);
    std::vector<float> samples;
    for (int frame = 0; frame < std::lround(signal.seconds * signal.rate); ++frame) {
        for (int channel = 0; channel < signal.channels; ++channel) {
            samples.push_back(static_cast<float>(signal.wave(static_cast<double>(frame) / signal.rate, channel)));
        }
    }
    sf_write_float(file, samples.data(), std::ssize(samples));
    sf_close(file);
    return ok(read_file(folder.path() / "sound"));
}

/// The player needs no MP3 encoder, so the libraries for Windows have none.
#define CAIRN_NEED_ENCODER(extension) CAIRN_SKIP_UNLESS(!encode_sound(extension, tone(440, 0.1)).empty(), "an encoder")

/// A world with a camera at the origin, a bus `voices`, and `game:tone`: a second of 440 Hz.
class SoundFixture : public WorldFixture {
protected:
    explicit SoundFixture(int voices = 64) {
        ok(add_visuals(world));
        ok(add_sound(world, {.buses = {{"voices", {.volume = 0.5}}}, .voices = voices}));
        camera = make(R"({"Camera": {}})");
        record("tone.wav", tone(440));
    }

    void record(const std::string& file, const Signal& signal) {
        add_file(file, encode_sound(file.substr(file.rfind('.')), signal));
    }

    /// Spawns a Sound of `game:tone`, unless the fields name another asset.
    Entity play(std::string_view fields = "", const Vec3& position = Vec3(0)) {
        Value sound = Map{{"asset", "game:tone"}};
        merge(sound, ok(parse_json(fmt("{{{}}}", fields), "test")));
        return ok(spawn(world, Map{{"position", position}, {"Sound", sound}}));
    }

    Status try_set(Entity entity, const std::string& field, Value value) {
        PartStore& store = store_of<Sound>(world);
        return set_field(world, entity, store, ok(store.schema().find(field)), std::move(value), entity_lookup(world));
    }
    void set(Entity entity, const std::string& field, Value value) { ok(try_set(entity, field, std::move(value))); }

    Result<Value> call(const std::string& name, List arguments) {
        const Function& function = *std::ranges::find(world.functions, name, &Function::name);
        arguments.resize(function.parameters.size());
        CAIRN_TRY(conform_arguments(function, arguments, entity_lookup(world)));
        return function.invoke({world, {}}, arguments);
    }

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            advance_clock(world);
            ok(step_sound(world));
            ok(finish_destruction(world));
        }
    }

    Entity camera;
};

} // namespace cairn
