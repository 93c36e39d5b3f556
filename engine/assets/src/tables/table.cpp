#include "table.hpp"

#include "numbers.hpp"
#include "rows.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace cairn {
namespace {

constexpr std::array<std::string_view, 7> formula_errors{"#div/0!", "#n/a",  "#name?", "#null!",
                                                         "#num!",   "#ref!", "#value!"};
constexpr std::array<std::string_view, 4> missing_numbers{"nan", "inf", "-inf", "n/a"};

/// Which decimal marks some cells can only be read with.
struct MarksSeen {
    bool point = false;
    bool comma = false;
};

class TableReader {
public:
    TableReader(char separator, const TextRow& header)
        : separator_(separator), header_(header), by_column_(header.cells.size()), has_numbers_(header.cells.size()) {}

    Result<Value> read(std::span<TextRow> rows) {
        CAIRN_TRY(check_header());
        for (const TextRow& row : rows) {
            CAIRN_TRY(survey(row));
        }
        List table;
        for (TextRow& row : rows) {
            Map entries;
            for (std::size_t column = 0; column < row.cells.size(); ++column) {
                if (!row.cells[column].empty()) {
                    Result<Value> value = value_at(row, column);
                    CAIRN_TRY(value);
                    entries.emplace_back(header_.cells[column], std::move(*value));
                }
            }
            table.emplace_back(std::move(entries));
        }
        return table;
    }

private:
    bool is_named(std::size_t column) const { return column < header_.cells.size() && !header_.cells[column].empty(); }

    std::unexpected<Error> doubt(const TextRow& row, std::size_t column, const std::string& cause) const {
        const std::string name =
            is_named(column) && &row != &header_ ? fmt("'{}'", header_.cells[column]) : fmt("{}", column + 1);
        return std::unexpected(
            Error{.message = fmt("row {}, column {}: {}", row.number, name, cause), .line = row.line});
    }

    Status check_header() const {
        std::set<std::string> names;
        for (const auto& [column, name] : std::views::enumerate(header_.cells)) {
            if (!name.empty() && !names.insert(lower_case(name)).second) {
                return doubt(header_, column, fmt("the header has '{}' twice", name));
            }
        }
        const auto is_no_name = [](const std::string& name) { return name.empty() || read_number(name, '.'); };
        return std::ranges::all_of(header_.cells, is_no_name)
                   ? doubt(header_, 0,
                           "a table starts with a header that names its columns, and this row has only numbers")
                   : Status();
    }

    Status survey(const TextRow& row) {
        for (const auto& [column, cell] : std::views::enumerate(row.cells)) {
            if (cell.empty()) {
                continue;
            }
            if (!is_named(column)) {
                return doubt(row, column,
                             fmt("{} has no name in the header, which is row {}: name the column, or put a cell that "
                                 "has '{}' in it in quotes",
                                 describe(cell), header_.number, separator_));
            }
            const bool with_point = read_number(cell, '.').has_value();
            const bool with_comma = read_number(cell, ',').has_value();
            has_numbers_[column] = has_numbers_[column] || with_point || with_comma;
            for (MarksSeen* seen : {&by_column_[column], &in_file_}) {
                seen->point |= with_point && !with_comma;
                seen->comma |= with_comma && !with_point;
            }
            if (by_column_[column].point && by_column_[column].comma) {
                return doubt(row, column,
                             fmt("'{}' has another decimal mark than the numbers above it: use one", cell));
            }
        }
        return {};
    }

    Result<Value> value_at(TextRow& row, std::size_t column) const {
        std::string& cell = row.cells[column];
        const std::optional<double> with_point = read_number(cell, '.');
        const std::optional<double> with_comma = read_number(cell, ',');
        if (with_point && with_comma && with_point != with_comma) {
            const MarksSeen own = by_column_[column];
            const MarksSeen seen = own.point || own.comma ? own : in_file_;
            if (seen.point != seen.comma) {
                return seen.point ? *with_point : *with_comma;
            }
            // Where the decimal mark is a comma, spreadsheets separate with semicolons.
            if (seen.comma || separator_ == ';' || cell.contains(',')) {
                return doubt(
                    row, column,
                    fmt("'{}' may be {} or {}: write thousands with no mark, or give the fraction one more digit", cell,
                        *with_point, *with_comma));
            }
        }
        if (with_point || with_comma) {
            return with_point ? *with_point : *with_comma;
        }
        const std::string word = cell.size() <= 8 ? lower_case(cell) : "";
        if (std::ranges::contains(formula_errors, word) ||
            (has_numbers_[column] && std::ranges::contains(missing_numbers, word))) {
            return doubt(row, column, fmt("'{}' is no value: mend its formula, or leave the cell empty", cell));
        }
        return word == "true" || word == "false" ? Value(word == "true") : Value(std::move(cell));
    }

    char separator_;
    const TextRow& header_;
    std::vector<MarksSeen> by_column_;
    std::vector<bool> has_numbers_;
    MarksSeen in_file_;
};

bool is_number(const std::string& cell) {
    return read_number(cell, '.') || read_number(cell, ',');
}

/// Whether the first row is typed unlike the others, and the second has names above a column of numbers.
bool may_be_split_title(std::span<const TextRow> rows) {
    if (rows.size() < 3 || rows[1].filled_count() < 2 || std::ranges::any_of(rows[1].cells, is_number)) {
        return false;
    }
    const auto has_name_above_numbers = [&](std::size_t column) {
        return !rows[1].cells[column].empty() && std::ranges::all_of(rows.subspan(2), [&](const TextRow& row) {
            return column < row.cells.size() && is_number(row.cells[column]);
        });
    };
    const bool is_set_off = rows[1].number > rows[0].number + 1 && rows[2].number == rows[1].number + 1;
    return (is_set_off || (rows[0].is_spaced && !rows[1].is_spaced)) &&
           std::ranges::any_of(std::views::iota(0UZ, rows[1].cells.size()), has_name_above_numbers);
}

} // namespace

std::size_t count_title_rows(std::span<const TextRow> rows) {
    constexpr std::size_t most = 20;
    const std::size_t widest = std::ranges::max(std::views::transform(rows, &TextRow::filled_count));
    std::size_t count = 0;
    for (std::size_t index = 0; index + 1 < std::min(rows.size(), most) && rows[index].filled_count() < widest;
         ++index) {
        const bool is_set_off =
            rows[index + 1].number > rows[index].number + 1 && rows[index + 1].filled_count() == widest;
        count = is_set_off || (count == index && rows[index].filled_count() == 1) ? index + 1 : count;
    }
    return count;
}

Result<Value> read_table(std::string_view text, bool prefers_tabs) {
    Result<SplitText> split = split_rows(text, prefers_tabs);
    CAIRN_TRY(split);
    if (split->rows.empty()) {
        return List();
    }
    const std::span rows = std::span(split->rows).subspan(count_title_rows(split->rows));
    // In a table of one column, a row with a stray separator looks like a header, and all above it like a title.
    const auto is_single = [](const TextRow& row) { return row.filled_count() == 1; };
    const bool is_mostly_single = 2 * std::ranges::count_if(rows.subspan(1), is_single) >= std::ssize(rows);
    const std::size_t title_size = split->rows.size() - rows.size();
    const bool is_set_off = title_size == 1 && rows[0].number > split->rows[0].number + 1;
    const auto doubt = [&](const std::string& choices) {
        return std::unexpected(
            Error{.message = fmt("row {} is either {}", rows[0].number, choices), .line = rows[0].line});
    };
    if (title_size > 0 && (rows.size() == 1 || (is_mostly_single && !is_set_off))) {
        return doubt(fmt("a header that no row fills, or has too many cells: put a cell that has '{}' in it in quotes",
                         split->separator));
    }
    if (title_size == 1 && !is_set_off && std::ranges::any_of(rows[0].cells, is_number)) {
        return doubt("a header under a title, or values under a header that lacks a name: leave an empty row under a "
                     "title");
    }
    if (may_be_split_title(rows)) {
        return doubt(fmt("the header or a title above it: put a title that has '{}' in it in quotes, or type a header "
                         "as the rows are",
                         split->separator));
    }
    return TableReader(split->separator, rows.front()).read(rows.subspan(1));
}

} // namespace cairn
