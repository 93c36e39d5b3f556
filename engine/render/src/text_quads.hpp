#pragma once

#include "glyph_atlas.hpp"
#include "text_layout.hpp"

namespace cairn {

/// A glyph or a panel as shaders/text.vert reads it. Lengths are whole pixels.
struct Quad {
    glm::vec2 origin{0};
    glm::vec2 size{0};
    /// sRGB-encoded, with straight alpha.
    glm::vec4 color{0};
    /// A glyph's top left in the atlas.
    glm::vec2 texel{0};
    /// Of a panel's corners. Zero for a glyph.
    float radius = 0;
};

/// Turns texts into quads, and keeps the atlas that those refer to.
class TextQuads {
public:
    explicit TextQuads(Font font) : font_(std::move(font)) {}

    /// In the order of drawing, and valid until the next call.
    std::span<const Quad> build(std::span<const Text* const> texts, glm::ivec2 picture_size, double scale);

    const GlyphAtlas& atlas() const { return atlas_; }

private:
    /// A text is laid out again only when it or the picture has changed.
    struct Remembered {
        Text text;
        glm::ivec2 picture_size{0};
        double scale = 0;
        TextLayout layout;
    };

    bool add_all();
    void add_panel(const Remembered& placed);
    bool add_glyphs(const Remembered& placed);

    Font font_;
    GlyphAtlas atlas_;
    std::vector<Remembered> texts_;
    std::vector<Quad> quads_;
};

} // namespace cairn
