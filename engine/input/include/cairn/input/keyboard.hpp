// What is printed on the keys. A key is given by its USB HID usage.
#pragma once

#include <cairn/input/controls.hpp>

#include <optional>

namespace cairn {

using KeyboardLayout = decltype(InputRecord::layout);

/// What the key types with no modifier. Zero for one that is the same on every layout, such as Enter or Space.
char32_t character_on(const KeyboardLayout& layout, int key);

/// The key that types a character, if any does.
std::optional<int> key_with_character(const KeyboardLayout& layout, char32_t character);

/// The key for a shortcut such as Ctrl+C, by its letter from `a` to `z`. Where no key types it, as on a Russian
/// layout, it is the key in the letter's US place.
int shortcut_key(const KeyboardLayout& layout, char letter);

} // namespace cairn
