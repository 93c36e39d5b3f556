// Tests against Unicode's own test files, from Debian's unicode-data.
#include "text/unicode.hpp"

#include <support.hpp>

#include <unicode/unistr.h>

#include <algorithm>
#include <fstream>
#include <ranges>
#include <set>

namespace cairn::ui {
namespace {

const std::filesystem::path unicode_data = "/usr/share/unicode";

std::vector<std::string> cases_in(const std::string& name) {
    std::vector<std::string> cases;
    std::ifstream file(unicode_data / name);
    for (std::string line; std::getline(file, line);) {
        if (!line.empty() && !line.starts_with('#')) {
            cases.push_back(line);
        }
    }
    return cases;
}

std::vector<std::string> words_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::from_range, std::views::istream<std::string>(stream)};
}

std::string character_named(const std::string& hexadecimal) {
    return icu::UnicodeString(std::stoi(hexadecimal, nullptr, 16)).toUTF8String<std::string>();
}

/// A line such as `÷ 0041 × 0308 ÷ # comment`.
struct BreakCase {
    explicit BreakCase(const std::string& line) {
        const std::vector<std::string> words = words_of(line.substr(0, line.find('#')));
        for (std::size_t index = 0; index + 1 < words.size(); index += 2) {
            breaks_before.push_back(words[index] == "÷");
            text += character_named(words[index + 1]);
        }
    }

    std::string text;
    std::vector<bool> breaks_before;
};

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

class UnicodeFiles : public testing::Test {
protected:
    void SetUp() override { CAIRN_SKIP_UNLESS(std::filesystem::exists(unicode_data), "unicode-data"); }
};

TEST_F(UnicodeFiles, GraphemesEndWhereGraphemeBreakTestSays) {
    int checked = 0;
    for (const std::string& line : cases_in("auxiliary/GraphemeBreakTest.txt")) {
        // The file may be older than ICU's rules. These scissors stopped being a pictograph in Unicode 17.
        if (contains_any(line, {"D800", "2701"})) {
            continue;
        }
        const BreakCase expected(line);
        std::vector<bool> found;
        for (const Character& character : characters_of(expected.text)) {
            found.push_back(character.boundary != Boundary::none);
        }
        EXPECT_EQ(found, expected.breaks_before) << line;
        ++checked;
    }
    EXPECT_GT(checked, 500);
}

TEST_F(UnicodeFiles, LinesMayBreakWhereLineBreakTestSays) {
    int checked = 0;
    for (const std::string& line : cases_in("auxiliary/LineBreakTest.txt")) {
        // The file may be older than ICU's rules, and LB15, LB20a, LB21a and LB25 have changed since Unicode 15.0.
        const auto has = [&](std::string_view words) { return line.contains(words); };
        if (has("(SG)") || (has("(QU)") && has("(SP)")) || line.starts_with("× 002D") || has("05D0 × 002D") ||
            (has("(IS)") && has("(NU)"))) {
            continue;
        }
        const BreakCase expected(line);
        const std::vector<Character> characters = analyse_line(expected.text).characters;
        ASSERT_EQ(characters.size(), expected.breaks_before.size()) << line;
        for (std::size_t index = 1; index < characters.size(); ++index) {
            // Cairn never breaks inside a letter, as between a space and an accent on it.
            if (const Boundary found = characters[index].boundary; found != Boundary::none) {
                EXPECT_EQ(found > Boundary::grapheme, expected.breaks_before[index]) << line;
            }
        }
        ++checked;
    }
    EXPECT_GT(checked, 5000);
}

TEST_F(UnicodeFiles, CharactersLieInTheOrderThatBidiCharacterTestSays) {
    int checked = 0;
    for (const std::string& line : cases_in("BidiCharacterTest.txt")) {
        const auto fields = std::views::split(line, ';') | std::ranges::to<std::vector<std::string>>();
        // ICU departs from the rules for brackets and isolates under an override, for brackets nested past 63 deep, and
        // for an accent that a zero-width space parts from its bracket.
        const bool is_overridden =
            contains_any(line, {"202D", "202E"}) && contains_any(line, {"0028", "2066", "2067", "2068"});
        if (is_overridden || words_of(fields[0]).size() > 128 || line.contains("200B 200D 20D6")) {
            continue;
        }
        // A mark in front gives the line the direction that the case asks for.
        const std::string mark = std::array{"\u200e", "\u200f", ""}.at(std::stoi(fields[1]));
        std::string text = mark;
        for (const std::string& code : words_of(fields[0])) {
            text += character_named(code);
        }
        const AnalysedLine found = analyse_line(text);
        const std::vector levels(std::from_range, found.characters | std::views::drop(mark.empty() ? 0 : 1) |
                                                      std::views::transform(&Character::level));
        const std::vector<std::string> expected_levels = words_of(fields[3]);
        std::vector<std::string> order;
        for (const int index : visual_order(levels)) {
            // Embedding codes have no level, and no place.
            if (expected_levels.at(index) != "x") {
                order.push_back(std::to_string(index));
            }
        }
        ASSERT_EQ(order, words_of(fields[4])) << line;
        ASSERT_EQ(found.level, std::stoi(fields[2])) << line;
        ++checked;
    }
    EXPECT_GT(checked, 90000);
}

/// The text with a bar at each line break opportunity.
std::string with_breaks(std::string text) {
    for (const Character& character : std::views::reverse(analyse_line(text).characters)) {
        if (character.boundary > Boundary::grapheme) {
            text.insert(character.first_byte, "|");
        }
    }
    return text;
}

TEST(Unicode, NoLineStartsWithClosingPunctuationOrEndsWithOpening) {
    EXPECT_EQ(with_breaks("山に「行く」と。塔、ちょっと"), "山|に|「行|く」|と。|塔、|ちょっ|と");
    EXPECT_EQ(with_breaks("well-kept ( a ) 1,5 -3 10\u00a0m ! and/or"),
              "well-|kept |( a ) |1,5 |-3 |10\u00a0m ! |and/|or");
}

TEST(Unicode, ScriptsWithoutSpacesBreakBetweenTheWordsOfADictionary) {
    EXPECT_EQ(with_breaks("ฉันกินข้าว"), "ฉัน|กิน|ข้าว");
    EXPECT_EQ(with_breaks("ຂ້ອຍມັກແມວ"), "ຂ້ອຍ|ມັກ|ແມວ");
    EXPECT_EQ(with_breaks("ខ្ញុំស្រឡាញ់អ្នក"), "ខ្ញុំ|ស្រឡាញ់|អ្នក");
    EXPECT_EQ(with_breaks("မြန်မာကျောင်း"), "မြန်မာ|ကျောင်း");
}

TEST(Unicode, EveryMandatoryBreakEndsALine) {
    EXPECT_EQ(split_lines("a\nb\r\nc\rd\ve\ff\u0085g\u2028h\u2029\n"),
              (std::vector<std::string_view>{"a", "b", "c", "d", "e", "f", "g", "h", ""}));
}

} // namespace
} // namespace cairn::ui
