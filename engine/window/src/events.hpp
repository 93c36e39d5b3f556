#pragma once

#include <cairn/input/input_queue.hpp>
#include <cairn/input/keyboard.hpp>

#include <SDL3/SDL_events.h>

namespace cairn {

/// As the system has it now.
KeyboardLayout keyboard_layout();

/// Queues what an event of the keyboard, the mouse or the window means to a game, if anything.
/// `pixel_density` is the pixels in one unit of SDL's window coordinates.
void translate_window_event(const SDL_Event& event, double pixel_density, InputQueue& input);

/// Whether it is the press of Ctrl+V, Command+V or Shift+Insert, by the letter on the key.
bool is_paste(const SDL_Event& event);

} // namespace cairn
