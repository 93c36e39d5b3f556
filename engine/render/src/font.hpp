#pragma once

#include <cairn/core/error.hpp>
#include <cairn/core/math.hpp>

#include <memory>
#include <vector>

namespace cairn {

/// Lengths are in ems, with y downwards.
struct ShapedGlyph {
    std::uint32_t id = 0;
    Vec2 offset{0};
    double advance = 0;
    bool is_space = false;
};

/// One picture of a glyph.
struct GlyphKey {
    static constexpr int phases = 4;

    std::uint32_t id = 0;
    /// The font's size in 64ths of a pixel.
    int size = 0;
    /// How far right of a whole pixel the pen stands, out of `phases`.
    int phase = 0;

    auto operator<=>(const GlyphKey&) const = default;
};

struct GlyphBitmap {
    /// From the pen to the top left pixel.
    glm::ivec2 offset{0};
    glm::ivec2 size{0};
    /// A byte a pixel, rows from the top.
    std::vector<std::uint8_t> coverage;
};

/// A typeface, shaped by HarfBuzz and drawn by FreeType.
class Font {
public:
    /// The bytes of a TrueType or OpenType file, which must outlive the font.
    static Result<Font> open(std::string_view file);
    Font(Font&&) noexcept;
    ~Font();

    /// In ems: from the top of a line to its baseline, and to the top of the next.
    double ascent() const;
    double line_height() const;

    /// Adds the glyphs of one left-to-right run to `glyphs`. Bytes that are not UTF-8 become replacement characters.
    void shape(std::string_view text, std::vector<ShapedGlyph>& glyphs);

    /// Empty for a glyph with no outline.
    GlyphBitmap rasterize(const GlyphKey& key);

private:
    struct State;
    explicit Font(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace cairn
