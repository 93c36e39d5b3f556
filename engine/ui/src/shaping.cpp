// Directions follow the implicit rules of Unicode's bidirectional algorithm (UAX #9) for letters, numbers and what lies
// between them. Its embedding codes and its pairing of brackets are left out.
#include "shaping.hpp"

#include <hb.h>

#include <algorithm>

namespace cairn::ui {
namespace {

constexpr char32_t zero_width_joiner = 0x200d;

enum class Way { neutral, rightwards, leftwards };

/// What decides the run that a character is in.
struct Traits {
    hb_script_t script = HB_SCRIPT_COMMON;
    Way way = Way::neutral;
    bool is_digit = false;
    std::uint8_t level = 0;
};

hb_unicode_general_category_t category_of(char32_t code) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

bool is_mark(char32_t code) {
    const hb_unicode_general_category_t category = category_of(code);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

/// Punctuation and accents take the script before them, and accents its direction too.
std::vector<Traits> traits_of(std::span<const Character> characters) {
    std::vector<Traits> all;
    for (const Character& character : characters) {
        Traits traits = all.empty() ? Traits() : all.back();
        if (!character.is_attached) {
            const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character.code);
            const bool shared =
                script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN;
            const bool leftwards = hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL;
            traits.script = shared ? traits.script : script;
            traits.is_digit = category_of(character.code) == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER;
            traits.way = leftwards ? Way::leftwards : Way::rightwards;
            traits.way = shared || traits.is_digit ? Way::neutral : traits.way;
        }
        all.push_back(traits);
    }
    return all;
}

void assign_levels(std::span<const Character> characters, std::span<Traits> all) {
    const auto first = std::ranges::find_if(all, [](const Traits& traits) { return traits.way != Way::neutral; });
    const Way base = first == all.end() ? Way::rightwards : first->way;

    // A number goes with the letters before it, and takes in its separators and its per cent sign.
    Way before = base;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const char32_t code = characters[index].code;
        const bool separates =
            std::u32string_view(U".,:/").contains(code) && index + 1 < all.size() && all[index + 1].is_digit;
        all[index].is_digit |= index > 0 && all[index - 1].is_digit && (separates || code == U'%');
        all[index].way = all[index].is_digit ? before : all[index].way;
        before = all[index].way == Way::neutral ? before : all[index].way;
    }

    before = base;
    for (auto at = all.begin(); at != all.end(); ++at) {
        if (at->way == Way::neutral) {
            const auto end = std::find_if(at, all.end(), [](const Traits& each) { return each.way != Way::neutral; });
            const Way shared = end != all.end() && end->way == before ? before : base;
            std::for_each(at, end, [&](Traits& each) { each.way = shared; });
        }
        before = at->way;
        if (at->way == Way::leftwards) {
            at->level = at->is_digit ? 2 : 1;
        } else {
            at->level = base == Way::leftwards ? 2 : 0;
        }
    }
}

} // namespace

std::vector<Character> characters_of(std::string_view text) {
    const std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> buffer(hb_buffer_create(), hb_buffer_destroy);
    hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, static_cast<int>(text.size()));
    unsigned count = 0;
    const hb_glyph_info_t* decoded = hb_buffer_get_glyph_infos(buffer.get(), &count);
    std::vector<Character> characters;
    characters.reserve(count);
    for (const hb_glyph_info_t& each : std::span(decoded, count)) {
        const bool is_attached =
            !characters.empty() && (is_mark(each.codepoint) || each.codepoint == zero_width_joiner ||
                                    characters.back().code == zero_width_joiner);
        characters.push_back({each.codepoint, each.cluster, is_attached});
    }
    return characters;
}

std::vector<ShapedGlyph> shape_line(const Typeface& face, std::string_view line) {
    const std::vector<Character> characters = characters_of(line);
    std::vector<Traits> traits = traits_of(characters);
    assign_levels(characters, traits);

    std::vector<ShapedGlyph> glyphs;
    TextRun run;
    Font* run_font = nullptr;
    const auto finish_run = [&](std::uint32_t end_byte) {
        run.end_byte = end_byte;
        if (run_font != nullptr) {
            run_font->shape(line, run, glyphs);
        }
    };
    for (std::size_t index = 0; index < characters.size(); ++index) {
        const Character& character = characters[index];
        const bool falls_back =
            face.fallback != face.font && !face.font->has(character.code) && face.fallback->has(character.code);
        Font* font = falls_back ? face.fallback : face.font;
        if (!character.is_attached &&
            (font != run_font || traits[index].script != run.script || traits[index].level != run.level)) {
            finish_run(character.first_byte);
            run = {.first_byte = character.first_byte, .script = traits[index].script, .level = traits[index].level};
            run_font = font;
        }
    }
    finish_run(static_cast<std::uint32_t>(line.size()));
    return glyphs;
}

} // namespace cairn::ui
