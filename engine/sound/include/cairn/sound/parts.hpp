#pragma once

#include <cairn/assets/asset_ref.hpp>
#include <cairn/assets/types/sound.hpp>
#include <cairn/sound/playback.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

/// The latest version of a sound file that could be read.
struct LoadedSound {
    Asset<SoundFile> file;
    /// Of `file`, when it was last looked at.
    std::uint32_t revision = 0;
    std::shared_ptr<const SoundClip> clip;
};

/// Whether it is playing, and where in its file, follows from ticks and the file's length alone.
struct Sound {
    AssetRef<SoundFile> asset;
    bool playing = true;
    double time = 0;
    bool loop = false;
    double volume = 1;
    double pitch = 1;
    std::string bus = "effects";
    bool spatial = true;
    double radius = 2;
    double range = 100;
    double doppler = 0;
    int priority = 0;
    bool destroy_at_end = false;

    /// Null if `asset` is empty.
    std::shared_ptr<LoadedSound> loaded;
    /// The place of `bus` in the world's list.
    std::size_t bus_index = 0;
    /// Null unless it is playing a file.
    std::shared_ptr<Playback> playback;

    static const Record& schema();
    static std::vector<Function> methods();
    Status init(const Self& self);
    void shutdown(const Self& self);
    Status changed(const Self& self, FieldId field);

    /// Stops the playback, and if it is `playing` begins another from `time`.
    void renew(const Self& self);
};

enum class ListenerFacing { entity, camera };

constexpr auto names_of(ListenerFacing /*tag*/) {
    return std::array{"entity", "camera"};
}

struct Listener {
    ListenerFacing facing = ListenerFacing::entity;

    static const Record& schema();
};

} // namespace cairn
