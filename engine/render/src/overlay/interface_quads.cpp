#include "interface_quads.hpp"

#include "gpu/picture.hpp"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

using ui::Rect;

/// In pixels. Above it, spacing by whole pixels looks even, and four bitmaps of each glyph would waste the atlas.
constexpr double max_subpixel_font_size = 48;

glm::vec4 corners_of(const Rect& rect) {
    return {rect.from, rect.to};
}

double clamped_radius(const Rect& rect, double radius) {
    return std::min({radius, rect.size().x / 2, rect.size().y / 2});
}

/// The part of a line that lies within a rectangle (Liang and Barsky, 1984), if any does.
std::optional<std::pair<Vec2, Vec2>> clip_segment(const Rect& rect, Vec2 from, Vec2 to) {
    const Vec2 delta = to - from;
    double enters = 0;
    double leaves = 1;
    for (const int axis : {0, 1}) {
        if (delta[axis] != 0) {
            const double first = (rect.from[axis] - from[axis]) / delta[axis];
            const double second = (rect.to[axis] - from[axis]) / delta[axis];
            enters = std::max(enters, std::min(first, second));
            leaves = std::min(leaves, std::max(first, second));
        }
    }
    const std::pair ends(from + delta * enters, from + delta * leaves);
    // Checking the ends rejects a line that is parallel to an axis and outside, and one too long to clip in doubles.
    const Rect near = rect.grown(1);
    return enters <= leaves && near.contains(ends.first) && near.contains(ends.second) ? std::optional(ends)
                                                                                       : std::nullopt;
}

} // namespace

std::span<const Quad> InterfaceQuads::build(std::span<const ui::DrawItem> draw_list, glm::ivec2 picture_size) {
    // A full atlas first drops the glyphs of earlier frames, then grows. At its largest, what does not fit is left out.
    for (int side = atlas_.side(); !add_all(draw_list, picture_size) && side <= GlyphAtlas::max_side; side *= 2) {
        atlas_.reset(side);
    }
    batches_.back().end = quads_.size();
    return quads_;
}

/// Returns whether every glyph fitted in the atlas.
bool InterfaceQuads::add_all(std::span<const ui::DrawItem> draw_list, glm::ivec2 picture_size) {
    quads_.clear();
    batches_.assign(1, {});
    first_quads_.clear();
    bool fitted = true;
    for (const ui::DrawItem& item : draw_list) {
        first_quads_.push_back(quads_.size());
        const Rect clip = item.clip.intersection({Vec2(0), picture_size});
        if (item.color.a > 0 && !clip.is_empty() && item.transform.scale() > 1e-3) {
            base_quad_ = {.color = encoded(item.color), .clip = corners_of(clip)};
            transform_ = item.transform;
            clip_ = transform_.inverse().bounds(clip);
            fitted &= std::visit([&](const auto& shape) { return add(shape); }, item.shape);
        }
    }
    return fitted;
}

glm::vec4 InterfaceQuads::encoded(const Color& color) {
    const Vec3 linear(color.r, color.g, color.b);
    auto* found = std::ranges::find(encodings_, linear, &std::pair<Vec3, glm::vec3>::first);
    if (found == encodings_.end()) {
        found = &encodings_[encodings_made_++ % encodings_.size()];
        *found = {linear, to_picture_color(color)};
    }
    return {found->second, std::min(color.a, 1.0)};
}

Quad& InterfaceQuads::add_quad(const Rect& rect, Quad::Fill fill) {
    Quad& quad = quads_.emplace_back(base_quad_);
    quad.centre = transform_(rect.centre());
    quad.half_size = rect.size() * (transform_.scale() / 2);
    quad.direction = transform_.axis / transform_.scale();
    quad.fill = static_cast<float>(fill);
    return quad;
}

bool InterfaceQuads::add(const ui::Box& box) {
    // The box is cut down to just outside the clip rectangle, so that a box of any size stays precise as floats.
    const double radius = std::min(clamped_radius(box.rect, box.radius), ui::unbounded_rect.to.x);
    const Rect rect = box.rect.intersection(clip_.grown(2 * radius + box.outline + box.blur + 1));
    if (!rect.is_empty() && !rect.grown(box.blur).intersection(clip_).is_empty()) {
        Quad& quad = add_quad(rect, Quad::Fill::color);
        quad.radius = static_cast<float>(radius * transform_.scale());
        quad.outline = static_cast<float>(box.outline * transform_.scale());
        quad.blur = static_cast<float>(box.blur * transform_.scale());
    }
    return true;
}

bool InterfaceQuads::add(const ui::Stroke& stroke) {
    if (const auto ends = clip_segment(clip_.grown(stroke.width), stroke.from, stroke.to)) {
        const auto [from, to] = *ends;
        const double length = glm::distance(from, to);
        const Vec2 centre = (from + to) / 2.0;
        Quad& quad =
            add_quad(Rect{centre, centre}.grown(Vec2(length + stroke.width, stroke.width) / 2.0), Quad::Fill::color);
        quad.direction = length > 1e-6 ? glm::normalize(transform_.turned(to - from)) : Vec2(1, 0);
        quad.radius = quad.half_size.y;
    }
    return true;
}

bool InterfaceQuads::add(const ui::Sprite& sprite) {
    const Rect rect = sprite.rect.intersection(ui::unbounded_rect);
    if (rect.intersection(clip_).is_empty()) {
        return true;
    }
    if (const Asset<Image>* bound = batches_.back().image; bound != nullptr && *bound != sprite.image) {
        batches_.back().end = quads_.size();
        batches_.emplace_back();
    }
    batches_.back().image = &sprite.image;
    Quad& quad = add_quad(rect, Quad::Fill::image);
    quad.radius = static_cast<float>(clamped_radius(rect, sprite.radius) * transform_.scale());
    quad.source = corners_of(sprite.region);
    return true;
}

/// Glyphs are rasterised at the next of a few sizes above the one that shows, so that a tween does not fill the atlas.
bool InterfaceQuads::add_transformed(const ui::GlyphRun& run) {
    constexpr double sizes_in_octave = 4;
    constexpr double max_size = 256;
    const double size = std::clamp(
        std::exp2(std::ceil(std::log2(run.font_size * transform_.scale()) * sizes_in_octave) / sizes_in_octave), 4.0,
        max_size);
    const double texel = run.font_size / size;
    const Rect bounds = clip_.grown(1.5 * run.font_size);
    for (const ui::PlacedGlyph& glyph : run.glyphs) {
        const Vec2 pen = run.origin + glyph.position;
        if (!bounds.contains(pen)) {
            continue;
        }
        const GlyphAtlas::Entry* entry =
            atlas_.find(*glyph.font, {glyph.id, static_cast<int>(std::lround(size * 64)), 0, run.bold, run.italic});
        if (entry == nullptr) {
            return false;
        }
        if (const Rect rect{pen + Vec2(entry->offset) * texel, pen + Vec2(entry->offset + entry->size) * texel};
            !rect.is_empty()) {
            add_quad(rect, Quad::Fill::filtered_glyph).source = corners_of({entry->texel, entry->texel + entry->size});
        }
    }
    return true;
}

bool InterfaceQuads::add(const ui::GlyphRun& run) {
    if (transform_.axis != Vec2(1, 0) || is_filtered) {
        return add_transformed(run);
    }
    // A move alone leaves glyphs on whole pixels.
    const Vec2 shift = std::exchange(transform_.origin, Vec2(0));
    const double steps = run.font_size <= max_subpixel_font_size ? ui::GlyphKey::phases : 1;
    const Rect bounds = clip_.moved(shift).grown(1.5 * run.font_size);
    for (const ui::PlacedGlyph& glyph : run.glyphs) {
        const Vec2 position = run.origin + shift + glyph.position;
        if (!bounds.contains(position)) {
            continue;
        }
        const double x = std::round(position.x * steps) / steps;
        const glm::ivec2 pen(std::floor(x), std::round(position.y));
        const ui::GlyphKey key{
            .id = glyph.id,
            .size = static_cast<int>(std::lround(run.font_size * 64)),
            .phase = static_cast<int>((x - pen.x) * ui::GlyphKey::phases),
            .bold = run.bold,
            .italic = run.italic,
        };
        const GlyphAtlas::Entry* entry = atlas_.find(*glyph.font, key);
        if (entry == nullptr) {
            return false;
        }
        if (const Rect rect{pen + entry->offset, pen + entry->offset + entry->size}; !rect.is_empty()) {
            add_quad(rect, Quad::Fill::glyph).source = corners_of({entry->texel, entry->texel + entry->size});
        }
    }
    return true;
}

} // namespace cairn
