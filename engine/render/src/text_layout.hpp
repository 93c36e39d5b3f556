#pragma once

#include "font.hpp"

#include <cairn/ui/text.hpp>

namespace cairn {

struct PlacedGlyph {
    std::uint32_t id = 0;
    /// The pen, on the baseline.
    Vec2 position{0};
};

/// Where one Text lies, in pixels from the picture's top left.
struct TextLayout {
    /// Of the panel: the letters and the padding around them. Whole numbers.
    Vec2 origin{0};
    Vec2 size{0};
    double font_size = 0;
    /// Spaces are left out.
    std::vector<PlacedGlyph> glyphs;
};

/// More than a picture can show legibly. Of a longer text only the start is laid out, or the end if it is anchored at
/// the bottom.
inline constexpr std::size_t most_text_bytes = 32768;

/// `scale` is the pixels in one of the text's own units.
TextLayout lay_out(Font& font, const Text& text, glm::ivec2 picture_size, double scale);

} // namespace cairn
