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

/// Registers the interface's parts and functions, binds the game's actions and reads its translations. `language` is
/// the one to fall back on.
Status add_ui(World& world, const WindowSettings& window, const InputSettings& input,
              const std::string& language = "en");

/// Runs first in every tick: the interface handles the input that it captures, and `world.input` gets the rest.
/// Local widgets take their share first, except in a tick that is run again.
Status handle_ui_input(World& world, const InputRecord& input);

/// The last tick's input without what local widgets captured. It is all that the shared game depends on, so it is
/// the input with which to run that tick again.
const InputRecord& shared_input(const World& world);

/// `cairn.ui.scale` on this machine.
double own_ui_scale(const World& world);

/// This machine's language, and the player's choice of it, which is empty while it follows the system.
const std::string& own_language(const World& world);
const std::string& chosen_language(const World& world);

/// Runs late in every tick: makes the rows that Lists show, and shows the chosen page of each Tabs.
Status step_ui(World& world);

/// Runs at the end of every tick: moves the focus off a widget that is gone, and into a Modal that has appeared. It
/// does no layout, which is computed on demand.
Status finish_ui_tick(World& world);

bool is_widget(World& world, Entity entity);

/// Where to click a widget, in pixels of the picture. Empty if the entity has no widget, or no part of it is visible.
std::optional<Vec2> centre_of_widget(World& world, Entity entity);

/// Whether a widget is on a WorldPanel and off the middle of the picture, where a captured pointer stays.
bool is_missed_by_captured_pointer(World& world, Entity entity);

/// Checks that the file is a font whose every glyph can be read. An error names the file.
Status check_font(const FontFile& file);

/// Totals of layout work since the world was created.
struct LayoutCounts {
    std::uint64_t widgets_placed = 0;
    std::uint64_t texts_shaped = 0;

    bool operator==(const LayoutCounts&) const = default;
};

LayoutCounts layout_counts(const World& world);

} // namespace cairn
