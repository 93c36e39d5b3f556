#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

struct WindowSettings {
    int width = 1280;
    int height = 720;

    static const Record& schema();
};

/// Registers the interface's parts and functions, and binds the game's actions.
Status add_ui(World& world, const WindowSettings& window, const InputSettings& input);

/// First in every tick: the interface takes what is meant for it, and `world.input` gets the rest.
Status take_input(World& world, const InputRecord& input);

/// Last in every tick.
Status lay_out_ui(World& world);

} // namespace cairn
