#pragma once

#include <cairn/ui/font.hpp>

#include <map>
#include <span>

namespace cairn {

/// The glyphs in use, each rasterised at its real size and shelf-packed into one square image.
class GlyphAtlas {
public:
    static constexpr int initial_side = 512;
    static constexpr int max_side = 4096;

    struct Entry {
        /// The glyph's top left corner in the atlas.
        glm::ivec2 texel{0};
        glm::ivec2 size{0};
        /// From the pen position to the glyph's top left corner, in pixels.
        glm::ivec2 offset{0};
    };

    GlyphAtlas() { reset(initial_side); }

    /// Rasterises the glyph if it is not in the atlas yet. Null if there is no room for it.
    const Entry* find(ui::Font& font, const ui::GlyphKey& key);

    /// Removes every glyph, and sets the atlas's size.
    void reset(int side);

    int side() const { return side_; }
    /// The rows that are in use, from the top, at one byte a texel.
    std::span<const std::uint8_t> used_texels() const { return texels_; }
    /// Changes whenever the texels do.
    std::uint64_t version() const { return version_; }
    /// While this stays the same, so does the glyph at each place.
    std::uint64_t resets() const { return resets_; }

private:
    int side_ = 0;
    std::vector<std::uint8_t> texels_;
    /// By font fingerprint and glyph.
    std::map<std::pair<std::uint64_t, ui::GlyphKey>, Entry> entries_;
    /// Where the next glyph goes on the lowest shelf, which grows downwards to fit.
    glm::ivec2 next_{0};
    std::uint64_t version_ = 0;
    std::uint64_t resets_ = 0;
};

} // namespace cairn
