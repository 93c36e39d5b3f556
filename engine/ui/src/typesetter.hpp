// From shaped lines to rows of a given width. Lengths are in ems.
#pragma once

#include <cairn/ui/font.hpp>

#include <span>

namespace cairn::ui {

/// What lies between two tabs.
struct Cell {
    /// In the order of reading.
    std::vector<ShapedGlyph> glyphs;
    double width = 0;
    /// The level of its first strong letter: 1 if it reads from right to left.
    std::uint8_t level = 0;
    /// What ends a row that breaks at a soft hyphen. Empty if the cell has none.
    std::vector<ShapedGlyph> hyphen;
};

/// What lies between two newlines.
using Line = std::vector<Cell>;

/// A glyph in its row.
struct Sort {
    ShapedGlyph glyph;
    double x = 0;
};

/// A line, or as much of it as fits across the room.
struct SetRow {
    /// In the order of reading.
    std::vector<Sort> sorts;
    /// Without the spaces at its end, which hang outside it.
    double width = 0;
};

double width_of(std::span<const ShapedGlyph> glyphs);

/// Rows no wider than `room`. A word is broken, between its letters, only if it does not fit in a row of its own.
/// `columns` has the width of each.
std::vector<SetRow> set_rows(std::span<const Line> lines, std::span<const double> columns, double room);

} // namespace cairn::ui
