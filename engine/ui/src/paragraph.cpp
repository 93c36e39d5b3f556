#include "paragraph.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cairn::ui {
namespace {

using Sort = Paragraph::Sort;
using Line = Paragraph::Line;

/// In ems.
constexpr double column_gap = 1;
/// In pixels. A larger glyph would not fit in the atlas.
constexpr double largest_font_size = 2048;

/// A line, or as much of it as fits across the room. Lengths are in ems.
struct SetRow {
    std::vector<Sort> sorts;
    double width = 0;
};

double width_of(std::span<const ShapedGlyph> glyphs) {
    return std::ranges::fold_left(glyphs | std::views::transform(&ShapedGlyph::advance), 0.0, std::plus());
}

std::string_view without_ending(std::string_view text, char ending) {
    return text.substr(0, text.size() - (text.ends_with(ending) ? 1 : 0));
}

std::vector<Line> shape_lines(const Typeface& face, std::string_view text) {
    std::vector<Line> lines;
    for (const auto line : std::views::split(without_ending(text, '\n'), '\n')) {
        Line& cells = lines.emplace_back();
        for (const auto between_tabs : std::views::split(without_ending(std::string_view(line), '\r'), '\t')) {
            Paragraph::Cell& cell = cells.emplace_back(shape_line(face, std::string_view(between_tabs)));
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

/// From the order of reading to that on the page: mirrors each stretch of a level, from the deepest.
void turn_round(std::span<Sort> sorts) {
    for (const int level : {2, 1}) {
        const auto is_within = [&](const Sort& sort) { return sort.glyph.level >= level; };
        for (auto first = sorts.begin(); (first = std::find_if(first, sorts.end(), is_within)) != sorts.end();) {
            const std::span stretch(first, std::find_if_not(first, sorts.end(), is_within));
            double left = endless_room;
            double right = -endless_room;
            for (const Sort& sort : stretch) {
                left = std::min(left, sort.x);
                right = std::max(right, sort.x + sort.glyph.advance);
            }
            for (Sort& sort : stretch) {
                sort.x = left + right - sort.x - sort.glyph.advance;
            }
            first += std::ssize(stretch);
        }
    }
}

/// Sets glyphs into rows no wider than `room`, breaking between words where it can.
struct Typesetter {
    double room = 0;
    std::vector<SetRow> rows;
    double pen = 0;
    /// Where a row that continues the current cell starts.
    double indent = 0;
    /// The current cell's first glyph in the last row.
    std::size_t cell_start = 0;

    void add_lines(std::span<const Line> lines, std::span<const double> columns) {
        for (const Line& line : lines) {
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
    }

    void add_cell(std::span<const ShapedGlyph> glyphs) {
        cell_start = rows.back().sorts.size();
        while (!glyphs.empty()) {
            const auto word_end = std::ranges::find(glyphs, true, &ShapedGlyph::is_space);
            add_word({glyphs.begin(), word_end});
            const auto spaces_end = std::ranges::find(word_end, glyphs.end(), false, &ShapedGlyph::is_space);
            std::for_each(word_end, spaces_end, [&](const ShapedGlyph& space) { add(space); });
            glyphs = {spaces_end, glyphs.end()};
        }
        finish_cell();
    }

    void add_word(std::span<const ShapedGlyph> word) {
        make_room(width_of(word));
        for (const ShapedGlyph& glyph : word) {
            make_room(glyph.advance);
            add(glyph);
            rows.back().width = pen;
        }
    }

    void add(const ShapedGlyph& glyph) {
        rows.back().sorts.push_back({glyph, pen});
        pen += glyph.advance;
    }

    /// Spaces at the end hang outside the row.
    void finish_cell() {
        std::span sorts = std::span(rows.back().sorts).subspan(cell_start);
        while (!sorts.empty() && sorts.back().glyph.is_space) {
            sorts = sorts.first(sorts.size() - 1);
        }
        turn_round(sorts);
    }

    void make_room(double width) {
        // An accent has no width, and stays with its letter.
        if (width > 0 && pen + width > room && pen > indent) {
            if (rows.back().width > 0) {
                finish_cell();
                rows.emplace_back();
            }
            rows.back().sorts.clear();
            cell_start = 0;
            pen = indent;
        }
    }

    double width() const { return rows.empty() ? 0 : std::ranges::max_element(rows, {}, &SetRow::width)->width; }
};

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
        Typesetter typesetter{.room = endless_room};
        typesetter.add_lines(lines_, columns_);
        natural_width_ = typesetter.width();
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
    Typesetter typesetter{.room = room / font_size_};
    typesetter.add_lines(lines_, columns_);
    const double width = typesetter.width();
    size_ = {std::ceil(width * font_size_), row_height() * typesetter.rows.size()};

    placed_.clear();
    Vec2 baseline(0, std::round(face_.font->ascent() * font_size_));
    for (const SetRow& row : typesetter.rows) {
        // Rows keep to their side, unless that would pull columns apart.
        const double shift = columns_.empty() ? (width - row.width) * alignment : 0;
        for (const auto& [glyph, x] : row.sorts) {
            if (!glyph.is_space) {
                placed_.push_back({glyph.font, glyph.id, baseline + (Vec2(x + shift, 0) + glyph.offset) * font_size_});
            }
        }
        baseline.y += row_height();
    }
    first_row_ = typesetter.rows.empty() ? std::vector<Sort>() : std::move(typesetter.rows.front().sorts);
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
