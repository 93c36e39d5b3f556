#include "text_quads.hpp"

#include "picture.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// In a text's own units.
constexpr double panel_radius = 5;
/// In pixels. Above it, spacing by whole pixels looks even, and four pictures of each glyph would waste the atlas.
constexpr double largest_finely_placed_size = 48;

bool same_layout(const Text& a, const Text& b) {
    return a.anchor == b.anchor && a.offset == b.offset && a.size == b.size && a.padding == b.padding &&
           a.text == b.text;
}

} // namespace

std::span<const Quad> TextQuads::build(std::span<const Text* const> texts, glm::ivec2 picture_size, double scale) {
    texts_.resize(texts.size());
    for (std::size_t index = 0; index < texts.size(); ++index) {
        const Text& text = *texts[index];
        Remembered& last = texts_[index];
        if (last.picture_size != picture_size || last.scale != scale || !same_layout(last.text, text)) {
            last = {text, picture_size, scale, lay_out(font_, text, picture_size, scale)};
        }
        last.text.color = text.color;
        last.text.background = text.background;
    }

    // A full atlas first drops the glyphs of earlier frames, then grows. At its largest, what does not fit is left out.
    for (int side = atlas_.side(); !add_all() && side <= GlyphAtlas::largest_side; side *= 2) {
        atlas_.reset(side);
    }
    return quads_;
}

/// Whether every glyph fitted in the atlas.
bool TextQuads::add_all() {
    quads_.clear();
    bool fitted = true;
    for (const Remembered& placed : texts_) {
        add_panel(placed);
        fitted &= add_glyphs(placed);
    }
    return fitted;
}

void TextQuads::add_panel(const Remembered& placed) {
    const TextLayout& layout = placed.layout;
    const double radius = std::clamp(std::min(layout.size.x, layout.size.y) / 2, 0.0, panel_radius * placed.scale);
    // Cut to just outside the picture, so that a panel of any size stays within what floats and the rasterizer hold.
    const Vec2 margin(std::ceil(radius));
    const Vec2 from = glm::max(layout.origin, -margin);
    const Vec2 to = glm::min(layout.origin + layout.size, Vec2(placed.picture_size) + margin);
    if (placed.text.background.a > 0 && from.x < to.x && from.y < to.y) {
        quads_.push_back({from, to - from, to_screen(placed.text.background), {}, static_cast<float>(radius)});
    }
}

bool TextQuads::add_glyphs(const Remembered& placed) {
    const double font_size = placed.layout.font_size;
    const glm::vec4 color = to_screen(placed.text.color);
    const double steps = font_size <= largest_finely_placed_size ? GlyphKey::phases : 1;
    const Vec2 middle = Vec2(placed.picture_size) / 2.0;
    const Vec2 reach = middle + 1.5 * font_size;

    for (const PlacedGlyph& glyph : placed.layout.glyphs) {
        if (!glm::all(glm::lessThan(glm::abs(glyph.position - middle), reach))) {
            continue;
        }
        const double x = std::round(glyph.position.x * steps) / steps;
        const glm::ivec2 pen(std::floor(x), std::round(glyph.position.y));
        const GlyphKey key{
            .id = glyph.id,
            .size = static_cast<int>(std::lround(font_size * 64)),
            .phase = static_cast<int>((x - pen.x) * GlyphKey::phases),
        };
        const GlyphAtlas::Entry* entry = atlas_.find(font_, key);
        if (entry == nullptr) {
            return false;
        }
        if (entry->size.x > 0 && entry->size.y > 0) {
            quads_.push_back({pen + entry->offset, entry->size, color, entry->texel});
        }
    }
    return true;
}

} // namespace cairn
