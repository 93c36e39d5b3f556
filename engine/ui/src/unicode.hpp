// Unicode's algorithms, from ICU. None depends on the machine's locale or files, since layout is part of the
// simulation.
#pragma once

#include <cairn/ui/font.hpp>

#include <span>

namespace cairn::ui {

struct Character {
    char32_t code = 0;
    std::uint32_t first_byte = 0;
    /// What lies before it.
    Boundary boundary = Boundary::none;
    /// As for a glyph.
    std::uint8_t level = 0;
};

/// With the boundaries of their grapheme clusters (UAX #29). Bytes that are not UTF-8 come out as replacement
/// characters.
std::vector<Character> characters_of(std::string_view text);

struct AnalysedLine {
    std::vector<Character> characters;
    /// 1 if the line as a whole reads from right to left.
    std::uint8_t level = 0;
};

/// The same, with the places where the line may break (UAX #14) and its levels of direction (UAX #9).
AnalysedLine analyse_line(std::string_view line);

/// What lies between mandatory breaks. A break at the very end starts no line.
std::vector<std::string_view> lines_of(std::string_view text);

/// From the levels of a row's items in the order of reading, their indices from left to right.
std::vector<int> visual_order(std::span<const std::uint8_t> levels);

/// Whether it has no ink, and takes no room at the end of a row. A no-break space does take room.
bool is_blank(char32_t code);

/// In upper case, as UTF-8.
std::string capital_of(char32_t code);

} // namespace cairn::ui
