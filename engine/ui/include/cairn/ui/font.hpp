#pragma once

#include <cairn/core/error.hpp>
#include <cairn/core/math.hpp>

#include <memory>
#include <vector>

namespace cairn::ui {

class Font;

/// What lies between two characters, from the weakest. A row may end before a `word`, and with a hyphen before a
/// `syllable`. A caret may stand before any `letter`, which is a grapheme cluster.
enum class Boundary : std::uint8_t { none, letter, syllable, word };

/// Lengths are in ems, with y downwards.
struct ShapedGlyph {
    Font* font = nullptr;
    std::uint32_t id = 0;
    Vec2 offset{0};
    double advance = 0;
    /// The bytes of the text that it stands for, which other glyphs may share.
    std::uint32_t first_byte = 0;
    std::uint32_t end_byte = 0;
    /// How many times the direction has turned round it: odd where it runs from right to left.
    std::uint8_t level = 0;
    /// What lies before it.
    Boundary boundary = Boundary::none;
    bool is_space = false;
};

/// Bytes of a line that are in one script and one direction.
struct TextRun {
    std::uint32_t first_byte = 0;
    std::uint32_t end_byte = 0;
    /// An ISO 15924 tag.
    std::uint32_t script = 0;
    std::uint8_t level = 0;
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
    /// Takes the bytes of a TrueType or OpenType file, which need not be trusted.
    static Result<std::unique_ptr<Font>> open(std::string file);
    /// IBM Plex Sans, which the program holds.
    static std::unique_ptr<Font> built_in();
    ~Font();

    /// The same for fonts of the same bytes.
    std::uint64_t fingerprint() const;

    /// In ems: from the top of a line to its baseline, and to the top of the next.
    double ascent() const;
    double line_height() const;

    bool has(char32_t character) const;
    /// Fails at the first glyph that cannot be read.
    Status check_glyphs();

    /// Adds the glyphs of one run of `line` to `glyphs`, in the order of reading. Bytes that are not UTF-8 become
    /// replacement characters.
    void shape(std::string_view line, const TextRun& run, std::vector<ShapedGlyph>& glyphs);

    /// Empty for a glyph with no outline.
    GlyphBitmap rasterize(const GlyphKey& key);

private:
    struct State;
    explicit Font(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace cairn::ui
