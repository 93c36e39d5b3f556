#pragma once

#include <cairn/ui/font.hpp>

namespace cairn::ui {

/// A font, and another for the characters that it lacks.
struct Typeface {
    Font* font = nullptr;
    Font* fallback = nullptr;

    bool operator==(const Typeface&) const = default;
};

struct Character {
    char32_t code = 0;
    std::uint32_t first_byte = 0;
    /// An accent or the like, which belongs to the character before it.
    bool is_attached = false;
};

/// Bytes that are not UTF-8 come out as replacement characters.
std::vector<Character> characters_of(std::string_view text);

/// The glyphs of one line in the order of reading, each run of it in its own script, direction and font.
std::vector<ShapedGlyph> shape_line(const Typeface& face, std::string_view line);

} // namespace cairn::ui
