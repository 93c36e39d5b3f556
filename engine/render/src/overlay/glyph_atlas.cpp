#include "glyph_atlas.hpp"

#include <algorithm>

namespace cairn {

const GlyphAtlas::Entry* GlyphAtlas::find(ui::Font& font, const ui::GlyphKey& key) {
    if (const auto found = entries_.find({font.fingerprint(), key}); found != entries_.end()) {
        return &found->second;
    }
    const ui::GlyphBitmap bitmap = font.rasterize(key);
    const int used_rows = static_cast<int>(texels_.size()) / side_;
    // Texels are read one to a pixel with no filter, so glyphs need no gap between them.
    const glm::ivec2 corner = next_.x + bitmap.size.x <= side_ ? next_ : glm::ivec2(0, used_rows);
    const glm::ivec2 end = corner + bitmap.size;
    if (end.x > side_ || end.y > side_) {
        return nullptr;
    }
    texels_.resize(std::max(used_rows, end.y) * side_);
    for (int row = 0; row < bitmap.size.y; ++row) {
        std::copy_n(bitmap.coverage.begin() + row * bitmap.size.x, bitmap.size.x,
                    texels_.begin() + (corner.y + row) * side_ + corner.x);
    }
    next_ = {end.x, corner.y};
    ++version_;
    return &(entries_[{font.fingerprint(), key}] = {corner, bitmap.size, bitmap.offset});
}

void GlyphAtlas::reset(int side) {
    side_ = side;
    texels_.clear();
    entries_.clear();
    next_ = {0, 0};
    ++resets_;
    ++version_;
}

} // namespace cairn
