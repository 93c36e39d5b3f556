#include "paragraph.hpp"

#include "unicode.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cairn::ui {
namespace {

/// In pixels. A larger glyph would not fit in the atlas.
constexpr double max_font_size = 2048;

std::vector<Line> shape_lines(const Typeface& face, std::string_view text) {
    std::vector<Line> lines;
    for (const std::string_view line : split_lines(text)) {
        Line& cells = lines.emplace_back();
        for (const auto between_tabs : std::views::split(line, '\t')) {
            cells.push_back(shape_cell(face, std::string_view(between_tabs)));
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

double widest_row(std::span<const TextRow> rows) {
    return rows.empty() ? 0 : std::ranges::max_element(rows, {}, &TextRow::width)->width;
}

/// The x coordinate at `fraction` of the way through a glyph, in its reading direction.
double x_within(const RowGlyph& row_glyph, double fraction) {
    return row_glyph.x + row_glyph.glyph.advance * (row_glyph.glyph.level % 2 == 1 ? 1 - fraction : fraction);
}

} // namespace

std::string_view truncate_text(std::string_view text, Anchor anchor) {
    const std::size_t excess = text.size() - std::min(text.size(), max_text_bytes);
    return text.substr(anchor_fraction(anchor).y == 1 ? excess : 0, max_text_bytes);
}

bool Paragraph::set(std::string_view text, const Typeface& face, double font_size) {
    text = text.substr(0, max_text_bytes);
    font_size = std::clamp(font_size, 1.0, max_font_size);
    const bool reshaped = text != text_ || face != face_;
    if (reshaped || font_size != font_size_) {
        font_size_ = font_size;
        wrapped_for_.reset();
    }
    if (reshaped) {
        text_ = text;
        face_ = face;
        lines_ = shape_lines(face, text);
        columns_ = column_widths(lines_);
        natural_width_ = widest_row(break_into_rows(lines_, columns_, unlimited_width));
    }
    return reshaped;
}

double Paragraph::row_height() const {
    return std::round(face_.font->line_height() * font_size_);
}

Vec2 Paragraph::natural_size() const {
    return {std::ceil(natural_width_ * font_size_), lines_.empty() ? 0 : row_height() * lines_.size()};
}

Vec2 Paragraph::wrap(double max_width, double alignment) {
    max_width = max_width >= natural_size().x ? unlimited_width : max_width;
    if (std::exchange(wrapped_for_, Vec2(max_width, alignment)) == Vec2(max_width, alignment)) {
        return size_;
    }
    std::vector<TextRow> rows = break_into_rows(lines_, columns_, max_width / font_size_);
    const double width = widest_row(rows);
    size_ = {std::ceil(width * font_size_), row_height() * rows.size()};

    glyphs_.clear();
    Vec2 baseline(0, std::round(face_.font->ascent() * font_size_));
    for (const TextRow& row : rows) {
        // Rows are not aligned if the text has columns, because that would pull the columns apart.
        const double shift = columns_.empty() ? (width - row.width) * alignment : 0;
        for (const auto& [glyph, x] : row.glyphs_in_row) {
            if (!glyph.is_space) {
                glyphs_.push_back({glyph.font, glyph.id, baseline + (Vec2(x + shift, 0) + glyph.offset) * font_size_});
            }
        }
        baseline.y += row_height();
    }
    first_row_ = rows.empty() ? std::vector<RowGlyph>() : std::move(rows.front().glyphs_in_row);
    return size_;
}

double Paragraph::caret_at(std::size_t byte) const {
    double x = 0;
    for (const RowGlyph& row_glyph : first_row_) {
        const ShapedGlyph& glyph = row_glyph.glyph;
        if (glyph.advance > 0 && byte < glyph.end_byte) {
            // A ligature's width is divided evenly among its bytes.
            const double into = byte - std::min<std::size_t>(byte, glyph.first_byte);
            return x_within(row_glyph, into / (glyph.end_byte - glyph.first_byte)) * font_size_;
        }
        x = glyph.advance > 0 ? x_within(row_glyph, 1) : x;
    }
    return x * font_size_;
}

std::size_t Paragraph::byte_at(double x) const {
    std::size_t best = 0;
    double best_distance = unlimited_width;
    for (const RowGlyph& row_glyph : first_row_) {
        const std::uint32_t bytes = row_glyph.glyph.end_byte - row_glyph.glyph.first_byte;
        for (std::uint32_t into = 0; row_glyph.glyph.advance > 0 && into <= std::min(bytes, 16U); ++into) {
            const double distance = std::abs(x_within(row_glyph, static_cast<double>(into) / bytes) * font_size_ - x);
            if (distance < best_distance) {
                best_distance = distance;
                best = row_glyph.glyph.first_byte + into;
            }
        }
    }
    return best;
}

} // namespace cairn::ui
