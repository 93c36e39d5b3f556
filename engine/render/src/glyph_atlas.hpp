#pragma once

#include <cairn/ui/font.hpp>

#include <map>
#include <span>

namespace cairn {

/// The glyphs in use, each at its real size, packed on shelves into one square picture.
class GlyphAtlas {
public:
    static constexpr int first_side = 512;
    static constexpr int largest_side = 4096;

    struct Entry {
        /// Its top left in the atlas.
        glm::ivec2 texel{0};
        glm::ivec2 size{0};
        /// From the pen to its top left in the picture.
        glm::ivec2 offset{0};
    };

    GlyphAtlas() { reset(first_side); }

    /// Draws the glyph in if it is not there yet. Null if there is no room for it.
    const Entry* find(ui::Font& font, const ui::GlyphKey& key);

    /// Forgets every glyph.
    void reset(int side);

    int side() const { return side_; }
    /// The rows from the top that hold anything, at a byte a texel.
    std::span<const std::uint8_t> used_texels() const { return texels_; }
    /// Changes whenever the texels do.
    std::uint64_t version() const { return version_; }

private:
    int side_ = 0;
    std::vector<std::uint8_t> texels_;
    /// By the font's fingerprint too.
    std::map<std::pair<std::uint64_t, ui::GlyphKey>, Entry> entries_;
    /// Where the next glyph goes on the lowest shelf, which grows downwards to fit.
    glm::ivec2 next_{0};
    std::uint64_t version_ = 0;
};

} // namespace cairn
