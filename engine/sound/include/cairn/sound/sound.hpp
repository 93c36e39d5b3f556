#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// The `sound` of cairn.json.
struct SoundSettings {
    std::map<std::string, double> buses;

    static const Record& schema();
};

Status add_sound(World& world, const SoundSettings& settings);

/// In every tick, paused or not.
Status step_sound(World& world);

} // namespace cairn
