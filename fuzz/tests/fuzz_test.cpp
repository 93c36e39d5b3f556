#include "support.hpp"
#include "target.hpp"

#include <algorithm>
#include <ranges>

namespace cairn::fuzz {
namespace {

class Fuzz : public testing::TestWithParam<std::string> {
protected:
    static Target target() {
        const std::vector<Target> all = all_targets();
        return *std::ranges::find(all, GetParam(), &Target::name);
    }
};

TEST_P(Fuzz, AcceptsEverySeed) {
    const Inputs seeds = target().seeds();
    EXPECT_FALSE(seeds.empty());
    for (const auto& [name, input] : seeds) {
        SCOPED_TRACE(name);
        EXPECT_NO_THROW(EXPECT_EQ(error_of(target().run(input)), "no error"));
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, Fuzz,
                         testing::ValuesIn(std::vector(std::from_range,
                                                       all_targets() | std::views::transform(&Target::name))),
                         [](const auto& each) { return each.param; });

/// fuzz/findings/outcomes.txt has a line for each finding: its path, a colon, and part of the expected outcome.
TEST(Findings, EachHasItsOutcome) {
    const std::string outcomes = "\n" + ok(read_text(in_checkout("fuzz/findings/outcomes.txt")));
    for (const Target& target : all_targets()) {
        for (const auto& [name, input] : target.findings()) {
            const std::string label = fmt("\n{}/{}: ", target.name, name);
            ASSERT_TRUE(contains(outcomes, label));
            const std::string rest = outcomes.substr(outcomes.find(label) + label.size());
            EXPECT_TRUE(contains(error_of(target.run(input)), rest.substr(0, rest.find('\n')))) << label;
        }
    }
}

/// Private state has no stable layout, so findings in it cannot be stored as files. Instead, this overwrites each byte
/// of a seed in turn, starting at `word`, and returns all the error messages.
std::string corrupt_each_byte(const std::string& seed, std::string_view word, char byte) {
    const Target saves = save_targets().front();
    const std::string valid = saves.seeds().at(seed + ".json.same");
    std::string errors;
    for (std::size_t place = valid.find(word); place < valid.size(); ++place) {
        errors += error_of(saves.run(std::string(valid).replace(place, 1, 1, byte)));
    }
    return errors;
}

TEST(Findings, NoByteOfASavesBodiesCrashesIt) {
    EXPECT_TRUE(corrupt_each_byte("physics", "bodies", '\xff').contains("its bodies are damaged"));
    EXPECT_TRUE(corrupt_each_byte("terrain", "bodies", '\x7f').contains("its bodies are damaged"));
}

/// Among them are those that give a frame another instruction, size or function.
TEST(Findings, NoByteOfLuasStateCrashesIt) {
    const Target target = save_targets()[1];
    const std::string valid = target.seeds().at("graph");
    int refused = 0;
    for (std::size_t place = 0; place < valid.size(); ++place) {
        std::string forged = valid;
        forged[place] = static_cast<char>(forged[place] + (place % 2 == 0 ? 1 : -1));
        refused += error_of(target.run(forged)).contains("is damaged") ? 1 : 0;
    }
    EXPECT_GT(refused, 100);
    EXPECT_EQ(error_of(target.run(valid)), "no error");
}

} // namespace
} // namespace cairn::fuzz
