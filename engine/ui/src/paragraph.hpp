#pragma once

#include "shaping.hpp"

#include <cairn/ui/painting.hpp>

namespace cairn::ui {

/// More than a picture can show legibly.
inline constexpr std::size_t most_text_bytes = 32768;

/// Of a longer text, the start, or the end if it is anchored at the bottom.
std::string_view legible_part(std::string_view text, Anchor anchor);

/// A text that is shaped and set into rows, each only when what it depends on has changed. Lengths are in pixels.
///
/// A tab starts the next column, and a newline the next row.
class Paragraph {
public:
    /// Whether it had to be shaped anew.
    bool set(std::string_view text, const Typeface& face, double font_size);

    /// With no row wrapped.
    Vec2 natural_size() const;

    /// Sets rows no wider than `room`, and gives their size. `alignment` is 0 for the left and 1 for the right.
    Vec2 wrap(double room, double alignment);

    /// As last wrapped, with its top left at `origin`. Spaces are left out.
    Letters letters(Vec2 origin) const { return {placed_, origin, font_size_}; }

    // For a text of one row, as last wrapped.

    /// Where a caret before that byte stands.
    double caret_at(std::size_t byte) const;
    /// The reverse. It may lie inside a character.
    std::size_t byte_at(double x) const;

private:
    double row_height() const;

    std::string text_;
    Typeface face_;
    double font_size_ = 0;

    std::vector<Line> lines_;
    /// In ems. Empty if no line has a tab.
    std::vector<double> columns_;
    double natural_width_ = 0;

    /// The room and the alignment that what follows is for.
    std::optional<Vec2> wrapped_for_;
    Vec2 size_{0};
    std::vector<PlacedGlyph> placed_;
    std::vector<Sort> first_row_;
};

/// For a paragraph that is never wrapped.
inline constexpr double endless_room = 1e12;

} // namespace cairn::ui
