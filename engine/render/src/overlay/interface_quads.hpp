#pragma once

#include "glyph_atlas.hpp"

#include <cairn/ui/painting.hpp>

namespace cairn {

/// A glyph, a shape or an image as overlay/interface.vert reads it. Lengths are in pixels.
struct Quad {
    /// A `glyph` has one texel on each pixel, and a `filtered_glyph` need not.
    enum class Fill { glyph, color, image, filtered_glyph };

    glm::vec2 centre{0};
    glm::vec2 half_size{0};
    /// The direction of the quad's x axis.
    glm::vec2 direction{1, 0};
    float radius = 0;
    float outline = 0;
    float blur = 0;
    /// A `Fill`.
    float fill = 0;
    /// sRGB-encoded, with straight alpha.
    glm::vec4 color{0};
    /// A rectangle as two corners, like `clip`: an image's region in UVs, or a glyph's in the atlas's texels.
    glm::vec4 source{0};
    glm::vec4 clip{0};
};

/// Turns the interface's drawing commands into quads, and owns the glyph atlas that those refer to.
class InterfaceQuads {
public:
    /// A run of quads that use at most one image, and so take one draw call.
    struct Batch {
        std::uint32_t end = 0;
        /// Null if no quad uses an image. It points into the argument of `build`.
        const Asset<Image>* image = nullptr;
    };

    /// Returns the quads in drawing order. They are valid until the next call.
    std::span<const Quad> build(std::span<const ui::DrawItem> draw_list, glm::ivec2 picture_size);

    std::span<const Quad> all() const { return quads_; }
    std::span<const Batch> batches() const { return batches_; }
    /// The index of an item's first quad. One past the last item gives their count.
    std::uint32_t first_quad_of(std::size_t item) const {
        return item < first_quads_.size() ? first_quads_[item] : quads_.size();
    }
    const GlyphAtlas& atlas() const { return atlas_; }

    /// Set it if the quads will not be drawn pixel for pixel.
    bool is_filtered = false;

private:
    bool add_all(std::span<const ui::DrawItem> draw_list, glm::ivec2 picture_size);

    // Each starts from `base_quad_`, skips what is outside `clip_`, and returns whether its glyphs fitted in the atlas.
    bool add(const ui::Box& box);
    bool add(const ui::Stroke& stroke);
    bool add(const ui::Sprite& sprite);
    bool add(const ui::GlyphRun& run);
    bool add_transformed(const ui::GlyphRun& run);
    Quad& add_quad(const ui::Rect& rect, Quad::Fill fill);
    glm::vec4 encoded(const Color& color);

    GlyphAtlas atlas_;
    std::vector<Quad> quads_;
    std::vector<Batch> batches_;
    /// The colour and clip rectangle of the shape that is being added.
    Quad base_quad_;
    /// That rectangle in the shape's own space, and the way from there to the picture.
    ui::Rect clip_;
    ui::Similarity transform_;
    std::vector<std::uint32_t> first_quads_;
    /// Recent colours with their encodings, which cost more than the rest of a quad. The oldest is replaced.
    std::array<std::pair<Vec3, glm::vec3>, 8> encodings_{};
    std::size_t encodings_made_ = 0;
};

} // namespace cairn
