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

TEST_P(Fuzz, TakesEverySeed) {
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

/// fuzz/findings/outcomes.txt has a line for each: its path, a colon, and words of what it must now give.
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

} // namespace
} // namespace cairn::fuzz
