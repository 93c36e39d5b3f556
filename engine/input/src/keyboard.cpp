#include <cairn/input/keyboard.hpp>

namespace cairn {
namespace {

constexpr int key_a = 4;
/// From `key_a` on, with a space for each key that types no character.
constexpr std::u32string_view us_characters = U"abcdefghijklmnopqrstuvwxyz1234567890     -=[]\\ ;'`,./";
constexpr int end_key = key_a + us_characters.size();

} // namespace

char32_t character_on(const KeyboardLayout& layout, int key) {
    if (key < key_a || key >= end_key || us_characters[key - key_a] == U' ') {
        return 0;
    }
    const auto own = layout.find(key);
    return own == layout.end() ? us_characters[key - key_a] : own->second;
}

std::optional<int> key_with_character(const KeyboardLayout& layout, char32_t character) {
    for (const auto& [key, own] : layout) {
        if (own == character) {
            return key;
        }
    }
    const std::size_t place = us_characters.find(character);
    const int key = key_a + static_cast<int>(place);
    return place < us_characters.size() && character_on(layout, key) == character ? std::optional(key) : std::nullopt;
}

int shortcut_key(const KeyboardLayout& layout, char letter) {
    return key_with_character(layout, letter).value_or(key_a + letter - 'a');
}

} // namespace cairn
