#pragma once

#include <cairn/assets/asset_ref.hpp>
#include <cairn/sound/parts.hpp>
#include <cairn/sound/sound.hpp>

namespace cairn {

struct SoundBus {
    std::string name;
    double volume = 1;
    bool real_time = false;
};

/// A world's buses, its loaded sounds and what is playing.
class SoundDesk {
public:
    /// The bus that every other goes through.
    static constexpr std::size_t master = 0;

    explicit SoundDesk(const SoundSettings& settings);

    /// An error suggests the nearest name.
    Result<std::size_t> find_bus(const std::string& name) const;

    /// Null for an empty ID. A small file stays loaded for good, so that a one-shot does not read it every time.
    Result<std::shared_ptr<LoadedSound>> open(const AssetLibrary& assets, const AssetRef<SoundFile>& file);
    /// Takes in the files that were reloaded. One that is now broken is logged, and its last good version stays.
    void refresh(const AssetLibrary& assets);

    std::vector<SoundBus> buses{{"master"}, {"effects"}, {"music", 1, true}, {"interface", 1, true}};
    Soundscape soundscape;
    /// Only memory, kept from tick to tick.
    std::vector<Entity> ended;

private:
    std::map<std::string, std::shared_ptr<LoadedSound>> loaded_;
    std::uint64_t assets_revision_ = 0;
};

inline SoundDesk& desk_of(const World& world) {
    return *world.service<SoundDesk>();
}

/// `cairn.sound`.
std::vector<Function> sound_functions();

} // namespace cairn
