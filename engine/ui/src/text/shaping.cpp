#include "shaping.hpp"

#include "unicode.hpp"

#include <hb.h>

#include <algorithm>

namespace cairn::ui {
namespace {

/// Punctuation and digits take the script of the preceding text.
std::uint32_t script_of(char32_t code, std::uint32_t before) {
    const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code);
    const bool is_shared = script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
    return is_shared ? before : static_cast<std::uint32_t>(script);
}

/// Sets `boundary` on the first glyph of each cluster, and `is_space` on every glyph.
void mark_boundaries(std::span<const Character> characters, std::span<ShapedGlyph> glyphs) {
    for (std::size_t index = 0; index < glyphs.size(); ++index) {
        ShapedGlyph& glyph = glyphs[index];
        const auto first = std::ranges::lower_bound(characters, glyph.first_byte, {}, &Character::first_byte);
        const auto end = std::ranges::lower_bound(first, characters.end(), glyph.end_byte, {}, &Character::first_byte);
        if (first != end) {
            const bool starts_cluster = index == 0 || glyphs[index - 1].first_byte != glyph.first_byte;
            glyph.boundary = starts_cluster ? first->boundary : Boundary::none;
            glyph.is_space = std::ranges::all_of(first, end, is_blank, &Character::code);
        }
    }
}

std::vector<ShapedGlyph> shape_runs(const Typeface& face, std::string_view line,
                                    std::span<const Character> characters) {
    std::vector<ShapedGlyph> glyphs;
    TextRun run{.script = HB_SCRIPT_COMMON};
    Font* run_font = nullptr;
    const auto finish_run = [&](std::uint32_t end_byte) {
        run.end_byte = end_byte;
        if (run_font != nullptr) {
            run_font->shape(line, run, glyphs);
        }
    };
    for (const Character& character : characters) {
        if (character.boundary == Boundary::none) {
            continue;
        }
        Font* font = face.font_for(character.code);
        const std::uint32_t script = script_of(character.code, run.script);
        if (font != run_font || script != run.script || character.level != run.level) {
            finish_run(character.first_byte);
            run = {.first_byte = character.first_byte, .script = script, .level = character.level};
            run_font = font;
        }
    }
    finish_run(static_cast<std::uint32_t>(line.size()));
    return glyphs;
}

} // namespace

Cell shape_cell(const Typeface& face, std::string_view text) {
    const auto [characters, level] = analyse_line(text);
    Cell cell{.glyphs = shape_runs(face, text, characters), .level = level};
    mark_boundaries(characters, cell.glyphs);
    cell.width = width_of(cell.glyphs);
    if (std::ranges::contains(characters, Boundary::soft_hyphen, &Character::boundary)) {
        cell.hyphen = shape_cell(face, "-").glyphs;
    }
    return cell;
}

} // namespace cairn::ui
