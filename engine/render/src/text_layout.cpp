#include "text_layout.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace cairn {
namespace {

/// In ems.
constexpr double column_gap = 1;
/// In pixels. A larger glyph would not fit in the atlas.
constexpr double largest_font_size = 2048;

// Lengths are in ems until `lay_out` places the rows.

/// What lies between two tabs.
struct Cell {
    std::vector<ShapedGlyph> glyphs;
    double width = 0;
};

/// What lies between two newlines.
using Line = std::vector<Cell>;

/// A line, or as much of it as fits across the picture.
struct Row {
    std::vector<PlacedGlyph> glyphs;
    double width = 0;
};

double width_of(std::span<const ShapedGlyph> glyphs) {
    return std::ranges::fold_left(glyphs | std::views::transform(&ShapedGlyph::advance), 0.0, std::plus());
}

std::string_view without_ending(std::string_view text, char ending) {
    return text.substr(0, text.size() - (text.ends_with(ending) ? 1 : 0));
}

std::vector<Line> shape_lines(Font& font, std::string_view text) {
    std::vector<Line> lines;
    for (const auto line : std::views::split(without_ending(text, '\n'), '\n')) {
        Line& cells = lines.emplace_back();
        for (const auto between_tabs : std::views::split(without_ending(std::string_view(line), '\r'), '\t')) {
            Cell& cell = cells.emplace_back();
            font.shape(std::string_view(between_tabs), cell.glyphs);
            cell.width = width_of(cell.glyphs);
        }
    }
    return lines;
}

/// Empty if no line has a tab.
std::vector<double> column_widths(std::span<const Line> lines) {
    std::vector<double> widths;
    for (const Line& line : lines) {
        if (line.size() > 1) {
            widths.resize(std::max(widths.size(), line.size()));
            for (std::size_t column = 0; column < line.size(); ++column) {
                widths[column] = std::max(widths[column], line[column].width);
            }
        }
    }
    return widths;
}

/// Sets glyphs into rows no wider than `room`, breaking between words where it can.
struct Typesetter {
    double room = 0;
    std::vector<Row> rows;
    double pen = 0;
    /// Where a row that continues the current cell starts.
    double indent = 0;

    void add_line(const Line& line, std::span<const double> columns) {
        rows.emplace_back();
        double start = 0;
        for (std::size_t column = 0; column < line.size(); ++column) {
            start += column > 0 ? columns[column - 1] + column_gap : 0;
            pen = start;
            // Keeping to a column that starts far to the right would leave a word or less on each row.
            indent = start <= room * 0.6 ? start : 0;
            add_cell(line[column].glyphs);
        }
    }

    void add_cell(std::span<const ShapedGlyph> glyphs) {
        while (!glyphs.empty()) {
            const auto word_end = std::ranges::find(glyphs, true, &ShapedGlyph::is_space);
            add_word({glyphs.begin(), word_end});
            const auto spaces_end = std::ranges::find(word_end, glyphs.end(), false, &ShapedGlyph::is_space);
            pen += width_of({word_end, spaces_end});
            glyphs = {spaces_end, glyphs.end()};
        }
    }

    void add_word(std::span<const ShapedGlyph> word) {
        make_room(width_of(word));
        for (const ShapedGlyph& glyph : word) {
            make_room(glyph.advance);
            rows.back().glyphs.emplace_back(glyph.id, Vec2(pen, 0) + glyph.offset);
            pen += glyph.advance;
            rows.back().width = pen;
        }
    }

    void make_room(double width) {
        // An accent has no width, and stays with its letter.
        if (width > 0 && pen + width > room && pen > indent) {
            if (!rows.back().glyphs.empty()) {
                rows.emplace_back();
            }
            pen = indent;
        }
    }
};

} // namespace

TextLayout lay_out(Font& font, const Text& text, glm::ivec2 picture_size, double scale) {
    // How far across and down the anchor is: 0, a half or 1.
    const int anchor = std::to_underlying(text.anchor);
    const Vec2 share = Vec2(glm::ivec2(anchor % 3, anchor / 3)) / 2.0;
    const Vec2 offset = text.offset * scale * (1.0 - 2.0 * share);
    const double padding = std::round(text.padding * scale);
    TextLayout layout{.font_size = std::clamp(text.size * scale, 1.0, largest_font_size)};

    const std::size_t excess = text.text.size() - std::min(text.text.size(), most_text_bytes);
    const std::string_view shown = std::string_view(text.text).substr(share.y == 1 ? excess : 0, most_text_bytes);
    const std::vector<Line> lines = shape_lines(font, shown);
    const std::vector<double> columns = column_widths(lines);

    // The offset is kept at the far side too, as far as it is a margin rather than a place.
    const double near_margin = share.x == 0.5 ? 0 : text.offset.x * scale;
    const double inset = near_margin + std::clamp(near_margin, 0.0, layout.font_size);
    Typesetter typesetter{.room = (picture_size.x - inset - 2 * padding) / layout.font_size};
    for (const Line& line : lines) {
        typesetter.add_line(line, columns);
    }
    if (typesetter.rows.empty()) {
        return layout;
    }

    const double width = std::ranges::max_element(typesetter.rows, {}, &Row::width)->width;
    const double row_height = std::round(font.line_height() * layout.font_size);
    layout.size = Vec2(std::ceil(width * layout.font_size), row_height * typesetter.rows.size()) + 2 * padding;
    layout.origin = glm::round((Vec2(picture_size) - layout.size) * share + offset);

    // Rows keep to the anchor's side, unless that would pull columns apart.
    const double alignment = columns.empty() ? share.x : 0;
    Vec2 baseline = layout.origin + padding + Vec2(0, std::round(font.ascent() * layout.font_size));
    for (const Row& row : typesetter.rows) {
        const Vec2 shift((width - row.width) * alignment, 0);
        for (const PlacedGlyph& glyph : row.glyphs) {
            layout.glyphs.emplace_back(glyph.id, baseline + (glyph.position + shift) * layout.font_size);
        }
        baseline.y += row_height;
    }
    return layout;
}

} // namespace cairn
