#include "typesetter.hpp"

#include "unicode.hpp"

#include <algorithm>
#include <ranges>

namespace cairn::ui {
namespace {

using Glyphs = std::span<const ShapedGlyph>;

constexpr double column_gap = 1;

/// Takes the glyphs up to the next boundary that is at least so strong.
Glyphs take_until(Glyphs& glyphs, Boundary least) {
    const auto end = std::ranges::find_if(glyphs.subspan(1), [&](auto& glyph) { return glyph.boundary >= least; });
    const Glyphs taken(glyphs.begin(), end);
    glyphs = glyphs.subspan(taken.size());
    return taken;
}

Glyphs without_last_spaces(Glyphs glyphs) {
    while (!glyphs.empty() && glyphs.back().is_space) {
        glyphs = glyphs.first(glyphs.size() - 1);
    }
    return glyphs;
}

struct Typesetter {
    double room = 0;
    std::vector<SetRow> rows;
    double pen = 0;
    /// Where a row that continues the current cell starts.
    double indent = 0;
    const Cell* cell = nullptr;
    /// The current cell's first glyph in the last row.
    std::size_t cell_start = 0;

    void add_line(const Line& line, std::span<const double> columns) {
        rows.emplace_back();
        double start = 0;
        for (std::size_t column = 0; column < line.size(); ++column) {
            start += column > 0 ? columns[column - 1] + column_gap : 0;
            pen = start;
            // Keeping to a column that starts far to the right would leave a word or less on each row.
            indent = start <= room * 0.6 ? start : 0;
            add_cell(line[column]);
        }
    }

    void add_cell(const Cell& next) {
        cell = &next;
        cell_start = rows.back().sorts.size();
        for (Glyphs rest = next.glyphs; !rest.empty();) {
            const Glyphs word = take_until(rest, Boundary::syllable);
            const bool may_need_hyphen = !rest.empty() && rest.front().boundary == Boundary::syllable;
            const Glyphs letters = without_last_spaces(word);
            if (!letters.empty()) {
                make_room(width_of(letters) + (may_need_hyphen ? width_of(next.hyphen) : 0), word.front().boundary);
            }
            for (Glyphs left = letters; !left.empty();) {
                const Glyphs letter = take_until(left, Boundary::letter);
                make_room(width_of(letter), Boundary::letter);
                add(letter);
                rows.back().width = pen;
            }
            add(word.subspan(letters.size()));
        }
        finish_cell();
    }

    void add(Glyphs glyphs) {
        for (const ShapedGlyph& glyph : glyphs) {
            rows.back().sorts.push_back({glyph, pen});
            pen += glyph.advance;
        }
    }

    /// Moves the last row's share of the cell from the order of reading to that on the page.
    void finish_cell() {
        const std::span sorts = std::span(rows.back().sorts).subspan(cell_start);
        if (std::ranges::all_of(sorts, [](const Sort& sort) { return sort.glyph.level == 0; })) {
            return;
        }
        double x = sorts.front().x;
        // Spaces at the end take the cell's direction (UAX #9, rule L1), and hang outside it.
        for (auto last = sorts.rbegin(); last != sorts.rend() && last->glyph.is_space; ++last) {
            last->glyph.level = cell->level;
            x -= cell->level == 1 ? last->glyph.advance : 0;
        }
        const std::vector levels(std::from_range,
                                 sorts | std::views::transform([](const Sort& sort) { return sort.glyph.level; }));
        for (const int index : visual_order(levels)) {
            sorts[index].x = x;
            x += sorts[index].glyph.advance;
        }
    }

    /// Starts a new row at the boundary, unless this much more fits.
    void make_room(double width, Boundary boundary) {
        if (width <= 0 || pen + width <= room || pen <= indent) {
            return;
        }
        if (rows.back().width > 0) {
            if (boundary == Boundary::syllable) {
                add_hyphen();
            }
            finish_cell();
            rows.emplace_back();
        }
        rows.back().sorts.clear();
        cell_start = 0;
        pen = indent;
    }

    /// It runs the way of the letter before it.
    void add_hyphen() {
        const std::vector<Sort>& sorts = rows.back().sorts;
        for (ShapedGlyph glyph : cell->hyphen) {
            glyph.level = sorts.empty() ? cell->level : sorts.back().glyph.level;
            add({&glyph, 1});
        }
        rows.back().width = pen;
    }
};

} // namespace

double width_of(Glyphs glyphs) {
    return std::ranges::fold_left(glyphs | std::views::transform(&ShapedGlyph::advance), 0.0, std::plus());
}

std::vector<SetRow> set_rows(std::span<const Line> lines, std::span<const double> columns, double room) {
    Typesetter typesetter{.room = room};
    for (const Line& line : lines) {
        typesetter.add_line(line, columns);
    }
    return std::move(typesetter.rows);
}

} // namespace cairn::ui
