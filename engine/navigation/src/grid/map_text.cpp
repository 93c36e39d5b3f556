#include <cairn/navigation/map_text.hpp>

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>

namespace cairn::nav {
namespace {

constexpr std::string_view blanks = " \t\r";

/// Iterates over the lines that are not blank, with surrounding white space trimmed.
class LineReader {
public:
    explicit LineReader(std::string_view text) : rest_(text) { advance(); }

    /// Empty at the end.
    std::string_view line() const { return line_; }
    int number() const { return number_; }

    void advance() {
        for (line_ = {}; line_.empty() && !rest_.empty(); ++number_) {
            const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
            line_ = rest_.substr(0, end);
            rest_.remove_prefix(std::min(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1), rest_.size()));
            line_.remove_prefix(std::min(line_.find_first_not_of(blanks), line_.size()));
            line_ = line_.substr(0, line_.find_last_not_of(blanks) + 1);
        }
    }

    std::vector<std::string_view> split_words() const {
        std::vector<std::string_view> found;
        for (std::size_t begin = 0; begin < line_.size();) {
            const std::size_t end = std::min(line_.find_first_of(blanks, begin), line_.size());
            found.push_back(line_.substr(begin, end - begin));
            begin = line_.find_first_not_of(blanks, end);
        }
        return found;
    }

    /// In lower case.
    std::string first_word() const { return lower_case(line_.substr(0, line_.find_first_of(blanks))); }

    std::unexpected<Error> at_line(std::unexpected<Error> failure) const {
        failure.error().line = std::max(number_, 1);
        return failure;
    }

private:
    std::string_view rest_;
    std::string_view line_;
    int number_ = 0;
};

Result<int> read_number(const LineReader& lines, std::string_view word, std::string_view name, int min, int max) {
    int number = 0;
    const char* end = std::to_address(word.end());
    if (const auto parsed = std::from_chars(std::to_address(word.begin()), end, number);
        parsed.ec != std::errc() || parsed.ptr != end || number < min || number > max) {
        return lines.at_line(fail("the {} must be a whole number from {} to {}, got '{:.40}'", name, min, max, word));
    }
    return number;
}

std::optional<std::uint8_t> cost_of(char letter) {
    if (letter >= '1' && letter <= '9') {
        return letter - '0';
    }
    if (std::string_view(".GS").contains(letter)) {
        return 1;
    }
    return std::string_view("#@OTW").contains(letter) ? std::optional<std::uint8_t>(0) : std::nullopt;
}

Status read_header(LineReader& lines, Map& map) {
    for (; lines.first_word() != "map"; lines.advance()) {
        const std::string key = lines.first_word();
        if (key == "width" || key == "height") {
            const std::vector<std::string_view> words = lines.split_words();
            Result<int> side = read_number(lines, words.size() == 2 ? words[1] : lines.line(), key, 1, Grid::max_side);
            CAIRN_TRY(side);
            (key == "width" ? map.width : map.height) = *side;
        } else if (key != "type") {
            return lines.at_line(fail("expected 'type', 'height', 'width' or 'map', got '{:.40}'", lines.line()));
        }
    }
    if (map.width == 0 || map.height == 0) {
        return lines.at_line(fail("the header has no '{}'", map.width == 0 ? "width" : "height"));
    }
    lines.advance();
    return {};
}

Status read_row(const LineReader& lines, Map& map) {
    const std::string_view row = lines.line();
    if (row.size() > Grid::max_side) {
        return lines.at_line(fail("a row has at most {} cells, and this one has {}", Grid::max_side, row.size()));
    }
    for (std::size_t column = 0; column < row.size(); ++column) {
        const std::optional<std::uint8_t> cost = cost_of(row[column]);
        if (!cost) {
            return lines.at_line(
                fail("column {} has {:?}: a cell is '.', a cost from 1 to 9, or a wall ('#', '@' or 'T')", column + 1,
                     row.substr(column, 1)));
        }
        map.costs.push_back(*cost);
    }
    if (std::ssize(row) != map.width) {
        return lines.at_line(fail("this row has {} cells, and the map is {} wide", row.size(), map.width));
    }
    return {};
}

} // namespace

Result<Map> parse_map(std::string_view text) {
    LineReader lines(text);
    Map map;
    if (const std::string first = lines.first_word(); first == "type" || first == "height" || first == "width") {
        CAIRN_TRY(read_header(lines, map));
    } else {
        map.width = static_cast<int>(std::min<std::size_t>(lines.line().size(), Grid::max_side));
    }
    const int max_rows = map.height == 0 ? Grid::max_side : map.height;
    int rows = 0;
    for (; !lines.line().empty(); lines.advance()) {
        if (++rows > max_rows) {
            return lines.at_line(fail("too many rows: the map can have {}", max_rows));
        }
        CAIRN_TRY(read_row(lines, map));
    }
    if (rows < std::max(map.height, 1)) {
        return lines.at_line(rows == 0 ? fail("the map has no rows")
                                       : fail("the map ends after {} of its {} rows", rows, map.height));
    }
    map.height = rows;
    return map;
}

Result<Scenario> parse_scenario(std::string_view text, const Grid& grid) {
    LineReader lines(text);
    if (lines.first_word() == "version") {
        lines.advance();
    }
    Scenario scenario;
    for (; !lines.line().empty(); lines.advance()) {
        const std::vector<std::string_view> words = lines.split_words();
        if (words.size() < 9) {
            return lines.at_line(fail("expected 9 columns (bucket, map, width, height, start x and y, goal x and y, "
                                      "length), got {}",
                                      words.size()));
        }
        // Columns are counted from the end, because the map's name may contain spaces.
        const std::span columns = std::span(words).last(7);
        if (columns[0] != std::to_string(grid.width()) || columns[1] != std::to_string(grid.height())) {
            return lines.at_line(fail("this is for a map of {:.10} by {:.10}, and the map is {} by {}", columns[0],
                                      columns[1], grid.width(), grid.height()));
        }
        constexpr std::array names{"start's x", "start's y", "goal's x", "goal's y"};
        std::array<int, 4> numbers{};
        for (std::size_t index = 0; index < names.size(); ++index) {
            const int side = index % 2 == 0 ? grid.width() : grid.height();
            Result<int> number = read_number(lines, columns[index + 2], names[index], 0, side - 1);
            CAIRN_TRY(number);
            numbers[index] = *number;
        }
        scenario.tasks.push_back({grid.cell(numbers[0], numbers[1]), grid.cell(numbers[2], numbers[3])});
        scenario.lines.push_back(lines.number());
    }
    return scenario;
}

} // namespace cairn::nav
