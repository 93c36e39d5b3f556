#include <cairn/ui/font.hpp>

#include <cairn/core/embedded.hpp>
#include <cairn/core/hash.hpp>

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

#include <algorithm>

namespace cairn {

/// The build writes this function.
std::span<const EmbeddedFile> ui_files();

namespace ui {
namespace {

/// In 64ths of a pixel. A font can make a glyph of any size, and drawing it would take the memory.
constexpr FT_Pos longest_glyph_side = 4096 * 64;

template <auto destroy>
struct Destroy {
    void operator()(auto* object) const { destroy(object); }
};

template <class T, auto destroy>
using Owned = std::unique_ptr<T, Destroy<destroy>>;

} // namespace

struct Font::State {
    std::string file;
    std::uint64_t fingerprint = hash_bytes(file);
    Owned<FT_LibraryRec_, FT_Done_FreeType> library;
    Owned<FT_FaceRec_, FT_Done_Face> face;
    /// Works in the font's own units, so that one shaping serves every size.
    Owned<hb_font_t, hb_font_destroy> shaper;
    Owned<hb_buffer_t, hb_buffer_destroy> buffer{hb_buffer_create()};

    double in_ems(int units) const { return static_cast<double>(units) / face->units_per_EM; }
};

Result<std::unique_ptr<Font>> Font::open(std::string file) {
    auto state = std::make_unique<State>(std::move(file));
    if (const FT_Error error = FT_Init_FreeType(std::out_ptr(state->library))) {
        return fail("cannot start FreeType: error {}", error);
    }
    const auto* bytes = reinterpret_cast<const FT_Byte*>(state->file.data());
    const auto size = static_cast<FT_Long>(state->file.size());
    if (FT_New_Memory_Face(state->library.get(), bytes, size, 0, std::out_ptr(state->face)) != 0) {
        return fail("is not a TrueType or OpenType font, or is damaged");
    }
    if (!FT_IS_SCALABLE(state->face) || state->face->units_per_EM == 0) {
        return fail("has no outlines: it is a bitmap font, or is cut short");
    }
    const Owned<hb_blob_t, hb_blob_destroy> blob(
        hb_blob_create(state->file.data(), state->file.size(), HB_MEMORY_MODE_READONLY, nullptr, nullptr));
    const Owned<hb_face_t, hb_face_destroy> face(hb_face_create(blob.get(), 0));
    if (hb_face_get_glyph_count(face.get()) == 0) {
        return fail("is a kind of font that cannot be shaped: convert it to TrueType or OpenType");
    }
    state->shaper.reset(hb_font_create(face.get()));
    return std::unique_ptr<Font>(new Font(std::move(state)));
}

std::unique_ptr<Font> Font::built_in() {
    return open(std::string(contents_of(ui_files(), "font.ttf"))).value();
}

Font::Font(std::unique_ptr<State> state) : state_(std::move(state)) {}

Font::~Font() = default;

std::uint64_t Font::fingerprint() const {
    return state_->fingerprint;
}

double Font::ascent() const {
    return std::clamp(state_->in_ems(state_->face->ascender), 0.0, line_height());
}

double Font::line_height() const {
    return std::clamp(state_->in_ems(state_->face->height), 0.5, 4.0);
}

bool Font::has(char32_t character) const {
    hb_codepoint_t glyph = 0;
    return hb_font_get_nominal_glyph(state_->shaper.get(), character, &glyph) != 0;
}

Status Font::check_glyphs() {
    FT_Face face = state_->face.get();
    for (FT_Long glyph = 0; glyph < face->num_glyphs; ++glyph) {
        if (FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) != 0) {
            return fail("is damaged: glyph {} of {} cannot be read", glyph, face->num_glyphs);
        }
    }
    return {};
}

void Font::shape(std::string_view line, const TextRun& run, std::vector<ShapedGlyph>& glyphs) {
    hb_buffer_t* buffer = state_->buffer.get();
    const bool backwards = run.level % 2 == 1;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf8(buffer, line.data(), static_cast<int>(line.size()), run.first_byte,
                       static_cast<int>(run.end_byte - run.first_byte));
    hb_buffer_set_direction(buffer, backwards ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, static_cast<hb_script_t>(run.script));
    // Left open, the language would come from the player's locale.
    hb_buffer_set_language(buffer, hb_language_from_string("und", -1));
    hb_shape(state_->shaper.get(), buffer, nullptr, 0);
    if (backwards) {
        hb_buffer_reverse(buffer);
    }

    unsigned count = 0;
    const hb_glyph_info_t* found = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer, nullptr);
    for (unsigned index = 0, next = 0; index < count; ++index) {
        while (next < count && found[next].cluster <= found[index].cluster) {
            ++next;
        }
        glyphs.push_back({
            .font = this,
            .id = found[index].codepoint,
            .offset = {state_->in_ems(places[index].x_offset), state_->in_ems(-places[index].y_offset)},
            .advance = state_->in_ems(places[index].x_advance),
            .first_byte = found[index].cluster,
            .end_byte = next < count ? found[next].cluster : run.end_byte,
            .level = run.level,
        });
    }
}

GlyphBitmap Font::rasterize(const GlyphKey& key) {
    FT_Face face = state_->face.get();
    FT_Vector shift{key.phase * 64 / GlyphKey::phases, 0};
    FT_Set_Transform(face, nullptr, &shift);
    // At 72 dots an inch a point is a pixel. Light hinting sharpens only vertically, so the advances stay right.
    if (FT_Set_Char_Size(face, 0, key.size, 72, 72) != 0 ||
        FT_Load_Glyph(face, key.id, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0 ||
        std::max(face->glyph->metrics.width, face->glyph->metrics.height) > longest_glyph_side ||
        FT_Render_Glyph(face->glyph, FT_RENDER_MODE_LIGHT) != 0) {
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

} // namespace ui
} // namespace cairn
