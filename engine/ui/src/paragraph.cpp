#include "paragraph.hpp"

#include "unicode.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cairn::ui {
namespace {

/// In pixels. A larger glyph would not fit in the atlas.
constexpr double largest_font_size = 2048;

std::vector<Line> shape_lines(const Typeface& face, std::string_view text) {
    std::vector<Line> lines;
    for (const std::string_view line : lines_of(text)) {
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

double widest_of(std::span<const SetRow> rows) {
    return rows.empty() ? 0 : std::ranges::max_element(rows, {}, &SetRow::width)->width;
}

/// `share` of the way through a glyph, in its direction of reading.
double x_within(const Sort& sort, double share) {
    return sort.x + sort.glyph.advance * (sort.glyph.level % 2 == 1 ? 1 - share : share);
}

} // namespace

std::string_view legible_part(std::string_view text, Anchor anchor) {
    const std::size_t excess = text.size() - std::min(text.size(), most_text_bytes);
    return text.substr(share_of(anchor).y == 1 ? excess : 0, most_text_bytes);
}

bool Paragraph::set(std::string_view text, const Typeface& face, double font_size) {
    text = text.substr(0, most_text_bytes);
    font_size = std::clamp(font_size, 1.0, largest_font_size);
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
        natural_width_ = widest_of(set_rows(lines_, columns_, endless_room));
    }
    return reshaped;
}

double Paragraph::row_height() const {
    return std::round(face_.font->line_height() * font_size_);
}

Vec2 Paragraph::natural_size() const {
    return {std::ceil(natural_width_ * font_size_), lines_.empty() ? 0 : row_height() * lines_.size()};
}

Vec2 Paragraph::wrap(double room, double alignment) {
    room = room >= natural_size().x ? endless_room : room;
    if (std::exchange(wrapped_for_, Vec2(room, alignment)) == Vec2(room, alignment)) {
        return size_;
    }
    std::vector<SetRow> rows = set_rows(lines_, columns_, room / font_size_);
    const double width = widest_of(rows);
    size_ = {std::ceil(width * font_size_), row_height() * rows.size()};

    placed_.clear();
    Vec2 baseline(0, std::round(face_.font->ascent() * font_size_));
    for (const SetRow& row : rows) {
        // Rows keep to their side, unless that would pull columns apart.
        const double shift = columns_.empty() ? (width - row.width) * alignment : 0;
        for (const auto& [glyph, x] : row.sorts) {
            if (!glyph.is_space) {
                placed_.push_back({glyph.font, glyph.id, baseline + (Vec2(x + shift, 0) + glyph.offset) * font_size_});
            }
        }
        baseline.y += row_height();
    }
    first_row_ = rows.empty() ? std::vector<Sort>() : std::move(rows.front().sorts);
    return size_;
}

double Paragraph::caret_at(std::size_t byte) const {
    double x = 0;
    for (const Sort& sort : first_row_) {
        const ShapedGlyph& glyph = sort.glyph;
        if (glyph.advance > 0 && byte < glyph.end_byte) {
            // A ligature is shared out among its letters.
            const double into = byte - std::min<std::size_t>(byte, glyph.first_byte);
            return x_within(sort, into / (glyph.end_byte - glyph.first_byte)) * font_size_;
        }
        x = glyph.advance > 0 ? x_within(sort, 1) : x;
    }
    return x * font_size_;
}

std::size_t Paragraph::byte_at(double x) const {
    std::size_t best = 0;
    double least = endless_room;
    for (const Sort& sort : first_row_) {
        const std::uint32_t bytes = sort.glyph.end_byte - sort.glyph.first_byte;
        for (std::uint32_t into = 0; sort.glyph.advance > 0 && into <= std::min(bytes, 16U); ++into) {
            const double distance = std::abs(x_within(sort, static_cast<double>(into) / bytes) * font_size_ - x);
            if (distance < least) {
                least = distance;
                best = sort.glyph.first_byte + into;
            }
        }
    }
    return best;
}

} // namespace cairn::ui
