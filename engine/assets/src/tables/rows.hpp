#pragma once

#include <cairn/core/error.hpp>

#include <vector>

namespace cairn {

struct TextRow {
    /// Where it starts in the file, and its number in a spreadsheet. They differ after a cell of several lines.
    int line = 0;
    int number = 0;
    /// Without their quotes or the spaces outside those.
    std::vector<std::string> cells;
    /// Whether a space follows a separator, as in a sentence.
    bool is_spaced = false;

    std::size_t filled_count() const;
};

struct SplitText {
    char separator = ',';
    /// None is empty.
    std::vector<TextRow> rows;
};

/// Splits RFC 4180's CSV, at whichever of a comma, a semicolon, a tab and a bar gives the most even rows.
Result<SplitText> split_rows(std::string_view text, bool prefers_tabs);

} // namespace cairn
