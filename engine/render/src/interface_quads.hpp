#pragma once

#include "glyph_atlas.hpp"

#include <cairn/ui/painting.hpp>

namespace cairn {

/// A glyph, a shape or an image as shaders/interface.vert reads it. Lengths are in pixels.
struct Quad {
    enum class Fill { glyph, color, image };

    glm::vec2 centre{0};
    glm::vec2 half_size{0};
    /// Where its own x axis points.
    glm::vec2 direction{1, 0};
    float radius = 0;
    float outline = 0;
    float blur = 0;
    /// A `Fill`.
    float fill = 0;
    /// sRGB-encoded, with straight alpha.
    glm::vec4 color{0};
    /// Corners, as all rectangles here are: of an image's part in shares of it, or of a glyph in the atlas's texels.
    glm::vec4 source{0};
    glm::vec4 clip{0};
};

/// Turns marks into quads, and keeps the atlas that those refer to.
class InterfaceQuads {
public:
    /// Quads that one call can draw, since they need no other image.
    struct Batch {
        std::uint32_t end = 0;
        /// Null if none needs any. It points into the marks.
        const Asset<Image>* image = nullptr;
    };

    /// In the order of drawing, and valid until the next call.
    std::span<const Quad> build(std::span<const ui::Mark> marks, glm::ivec2 picture_size);

    std::span<const Batch> batches() const { return batches_; }
    const GlyphAtlas& atlas() const { return atlas_; }

private:
    bool add_all(std::span<const ui::Mark> marks, glm::ivec2 picture_size);

    // Each starts from `ink_`, leaves out what is not within `clip_`, and says whether its glyphs fitted in the atlas.
    bool add(const ui::Box& box);
    bool add(const ui::Stroke& stroke);
    bool add(const ui::Sprite& sprite);
    bool add(const ui::Letters& letters);
    Quad& add_quad(const ui::Rect& rect, Quad::Fill fill);

    GlyphAtlas atlas_;
    std::vector<Quad> quads_;
    std::vector<Batch> batches_;
    /// Of the mark being added.
    Quad ink_;
    ui::Rect clip_;
};

} // namespace cairn
