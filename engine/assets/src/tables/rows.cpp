#include "rows.hpp"

#include <algorithm>
#include <map>

namespace cairn {
namespace {

constexpr std::string_view no_break_space = "\u00A0";

class RowSplitter {
public:
    RowSplitter(std::string_view text, char separator, int line) : text_(text), separator_(separator), line_(line) {}

    /// Stops at a fault, with the rows before it in `rows`.
    Status split(std::vector<TextRow>& rows, std::size_t most) {
        for (int number = 1; !text_.empty() && rows.size() < most; ++number, ++line_) {
            TextRow row{line_, number};
            do {
                row.is_spaced = row.is_spaced || (!row.cells.empty() && text_.starts_with(' '));
                if (Status taken = take_cell(row.cells.emplace_back()); !taken) {
                    return std::unexpected(
                        Error{.message = fmt("row {}, column {}: {}", number, row.cells.size(), taken.error().message),
                              .line = row.line});
                }
            } while (take(separator_));
            take('\n');
            if (row.filled_count() > 0) {
                rows.push_back(std::move(row));
            }
        }
        return {};
    }

private:
    bool take(char letter) { return take({&letter, 1}); }

    bool take(std::string_view start) {
        const bool found = text_.starts_with(start);
        text_.remove_prefix(found ? start.size() : 0);
        return found;
    }

    void skip_spaces() {
        while (take(' ') || (separator_ != '\t' && take('\t')) || take(no_break_space)) {
        }
    }

    Status take_cell(std::string& cell) {
        skip_spaces();
        if (!take('"')) {
            const std::array ends{separator_, '\n'};
            cell = text_.substr(0, text_.find_first_of(ends.data(), 0, ends.size()));
            text_.remove_prefix(cell.size());
            while (cell.ends_with(' ') || cell.ends_with('\t') || cell.ends_with(no_break_space)) {
                cell.resize(cell.size() - (cell.ends_with(no_break_space) ? no_break_space.size() : 1));
            }
            return {};
        }
        while (true) {
            const std::size_t quote = text_.find('"');
            if (quote == std::string_view::npos) {
                return fail("its opening quote is never closed");
            }
            cell += text_.substr(0, quote);
            text_.remove_prefix(quote + 1);
            if (!take('"')) {
                break;
            }
            cell += '"';
        }
        line_ += static_cast<int>(std::ranges::count(cell, '\n'));
        skip_spaces();
        return text_.empty() || text_.starts_with('\n') || text_.starts_with(separator_)
                   ? Status()
                   : fail("text follows its closing quote: put the whole cell in quotes, and double the quotes in it");
    }

    std::string_view text_;
    char separator_;
    int line_;
};

/// The most rows near the start that have one number of cells, above one, and that number.
std::pair<int, std::size_t> evenness(std::string_view text, char separator) {
    constexpr std::size_t sample_size = 200;
    std::vector<TextRow> rows;
    std::ignore = RowSplitter(text, separator, 1).split(rows, sample_size);
    std::map<std::size_t, int> counts;
    std::pair<int, std::size_t> best;
    std::size_t header_size = 0;
    for (const TextRow& row : rows) {
        header_size = header_size == 0 && row.filled_count() > 1 ? row.cells.size() : header_size;
        best = row.cells.size() > 1 ? std::max(best, {++counts[row.cells.size()], row.cells.size()}) : best;
    }
    // Rows that are typed by hand leave out their last cells.
    const auto fitting = static_cast<int>(std::ranges::count_if(
        rows, [&](const TextRow& row) { return row.cells.size() > 1 && row.cells.size() <= header_size; }));
    return std::max(best, {fitting, header_size});
}

} // namespace

std::size_t TextRow::filled_count() const {
    return cells.size() - std::ranges::count(cells, std::string_view());
}

Result<SplitText> split_rows(std::string_view text, bool prefers_tabs) {
    SplitText split;
    // Excel reads such a line, and so other programs write one.
    const bool is_stated = text.size() >= 6 && lower_case(text.substr(0, 4)) == "sep=" && text[5] == '\n';
    if (is_stated) {
        split.separator = text[4];
        text.remove_prefix(6);
    } else if (prefers_tabs && text.contains('\t')) {
        split.separator = '\t';
    } else {
        // Commas are the likeliest to be in every row by chance, as decimal marks.
        const auto rate = [&](char separator) { return std::pair(separator, evenness(text, separator)); };
        const auto [best, rating] = std::ranges::max({rate('\t'), rate(';'), rate(','), rate('|')}, {},
                                                     [](const auto& rated) { return rated.second; });
        const int rows_split = rating.first;
        const bool is_one_column = rows_split == 0 || (rows_split == 1 && std::ranges::count(text, '\n') > 2);
        split.separator = !is_one_column ? best : prefers_tabs ? '\t' : ',';
    }
    CAIRN_TRY(RowSplitter(text, split.separator, is_stated ? 2 : 1).split(split.rows, text.size()));
    return split;
}

} // namespace cairn
