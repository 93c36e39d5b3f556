#include "font.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

namespace cairn {
namespace {

template <auto destroy>
struct Destroy {
    void operator()(auto* object) const { destroy(object); }
};

template <class T, auto destroy>
using Owned = std::unique_ptr<T, Destroy<destroy>>;

} // namespace

struct Font::State {
    Owned<FT_LibraryRec_, FT_Done_FreeType> library;
    Owned<FT_FaceRec_, FT_Done_Face> face;
    /// Works in the font's own units, so that one shaping serves every size.
    Owned<hb_font_t, hb_font_destroy> shaper;
    Owned<hb_buffer_t, hb_buffer_destroy> run{hb_buffer_create()};

    double in_ems(int units) const { return static_cast<double>(units) / face->units_per_EM; }
};

Result<Font> Font::open(std::string_view file) {
    auto state = std::make_unique<State>();
    if (const FT_Error error = FT_Init_FreeType(std::out_ptr(state->library))) {
        return fail("cannot start FreeType: error {}", error);
    }
    const auto* bytes = reinterpret_cast<const FT_Byte*>(file.data());
    const auto size = static_cast<FT_Long>(file.size());
    if (const FT_Error error = FT_New_Memory_Face(state->library.get(), bytes, size, 0, std::out_ptr(state->face))) {
        return fail("cannot read the font: FreeType error {}", error);
    }
    const Owned<hb_blob_t, hb_blob_destroy> blob(
        hb_blob_create(file.data(), file.size(), HB_MEMORY_MODE_READONLY, nullptr, nullptr));
    const Owned<hb_face_t, hb_face_destroy> face(hb_face_create(blob.get(), 0));
    state->shaper.reset(hb_font_create(face.get()));
    return Font(std::move(state));
}

Font::Font(std::unique_ptr<State> state) : state_(std::move(state)) {}

Font::Font(Font&&) noexcept = default;

Font::~Font() = default;

double Font::ascent() const {
    return state_->in_ems(state_->face->ascender);
}

double Font::line_height() const {
    return state_->in_ems(state_->face->height);
}

void Font::shape(std::string_view text, std::vector<ShapedGlyph>& glyphs) {
    hb_buffer_t* run = state_->run.get();
    hb_buffer_clear_contents(run);
    hb_buffer_add_utf8(run, text.data(), static_cast<int>(text.size()), 0, -1);
    hb_buffer_set_direction(run, HB_DIRECTION_LTR);
    // Left open, the language would come from the player's locale.
    hb_buffer_set_language(run, hb_language_from_string("und", -1));
    hb_buffer_guess_segment_properties(run);
    hb_shape(state_->shaper.get(), run, nullptr, 0);

    unsigned count = 0;
    const hb_glyph_info_t* found = hb_buffer_get_glyph_infos(run, &count);
    const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(run, nullptr);
    for (unsigned index = 0; index < count; ++index) {
        glyphs.push_back({
            .id = found[index].codepoint,
            .offset = {state_->in_ems(places[index].x_offset), state_->in_ems(-places[index].y_offset)},
            .advance = state_->in_ems(places[index].x_advance),
            .is_space = text[found[index].cluster] == ' ',
        });
    }
}

GlyphBitmap Font::rasterize(const GlyphKey& key) {
    FT_Face face = state_->face.get();
    FT_Vector shift{key.phase * 64 / GlyphKey::phases, 0};
    FT_Set_Transform(face, nullptr, &shift);
    // At 72 dots an inch a point is a pixel. Light hinting sharpens only vertically, so the advances stay right.
    if (FT_Set_Char_Size(face, 0, key.size, 72, 72) != 0 ||
        FT_Load_Glyph(face, key.id, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0) {
        return {};
    }
    const FT_Bitmap& drawn = face->glyph->bitmap;
    GlyphBitmap bitmap{
        .offset = {face->glyph->bitmap_left, -face->glyph->bitmap_top},
        .size = {drawn.width, drawn.rows},
    };
    for (int row = 0; row < bitmap.size.y; ++row) {
        bitmap.coverage.append_range(std::span(drawn.buffer + row * drawn.pitch, drawn.width));
    }
    return bitmap;
}

} // namespace cairn
