#pragma once

#include <cairn/assets/library.hpp>
#include <cairn/assets/types/font.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

struct WindowSettings {
    int width = 1280;
    int height = 720;
    bool fullscreen = false;
    bool resizable = true;
    bool vsync = true;

    static const Record& schema();
};

/// Registers the interface's parts and functions, and binds the game's actions.
Status add_ui(World& world, const WindowSettings& window, const InputSettings& input);

/// First in every tick: the interface takes what is meant for it, and `world.input` gets the rest.
Status take_input(World& world, const InputRecord& input);

/// Last in every tick: moves the focus off what has gone, and into a Modal that has come. Sizes and places are worked
/// out only when something asks for them.
Status lay_out_ui(World& world);

bool is_widget(World& world, Entity entity);

/// Where to click a widget, in pixels of the picture. Nothing if the entity has no widget, or none of it shows.
std::optional<Vec2> centre_of_widget(World& world, Entity entity);

/// Whether the file is a font whose every glyph can be read. An error names the file.
Status check_font(const FontFile& file);

/// Since the world was made.
struct LayoutCounts {
    std::uint64_t widgets_placed = 0;
    std::uint64_t texts_shaped = 0;

    bool operator==(const LayoutCounts&) const = default;
};

LayoutCounts layout_counts(const World& world);

} // namespace cairn
