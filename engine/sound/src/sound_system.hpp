#pragma once

#include <cairn/sound/parts.hpp>
#include <cairn/sound/sound.hpp>

namespace cairn {

struct SoundBus {
    std::string name;
    double volume = 1;
    bool real_time = false;
};

/// A world's buses, its cache of loaded sounds and its playbacks.
class SoundSystem {
public:
    /// The bus that every other goes through.
    static constexpr std::size_t master = 0;

    explicit SoundSystem(const SoundSettings& settings);

    /// An error suggests the nearest name.
    Result<std::size_t> find_bus(const std::string& name) const;

    /// Null for an empty ID. A small file stays cached permanently, so that a one-shot does not read it every time.
    Result<std::shared_ptr<LoadedSound>> open(const AssetLibrary& assets, const AssetRef<SoundFile>& file);
    /// Reopens the files that were reloaded. A damaged one is logged, and its last valid version stays in use.
    void refresh(const AssetLibrary& assets);

    std::vector<SoundBus> buses{{"master"}, {"effects"}, {"music", 1, true}, {"interface", 1, true}};
    PlaybackList playback_list;
    /// A scratch buffer, reused from tick to tick.
    std::vector<Entity> ended;

private:
    std::map<std::string, std::shared_ptr<LoadedSound>> loaded_;
    std::uint64_t assets_revision_ = 0;
};

inline SoundSystem& sound_system_of(const World& world) {
    return *world.service<SoundSystem>();
}

/// The functions of `cairn.sound`.
std::vector<Function> sound_functions();

} // namespace cairn
