// `cairn paths`, and the crowd example.
#include "process.hpp"

#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

class PathsTest : public testing::Test {
protected:
    /// Each task is a start and a goal, as "x y x y". Returns the exit code.
    int solve(std::string_view map, std::string_view size, const std::vector<std::string>& tasks,
              std::string_view flags = "--first") {
        std::string scenario = "version 1\n";
        for (const std::string& task : tasks) {
            scenario += fmt("0\ta.map\t{}\t{}\t0\n", size, task);
        }
        folder.write("a.map", map);
        folder.write("a.scen", scenario);
        Process process(
            fmt("{0} paths {1}/a.map {1}/a.scen --output {1}/out.json {2}", tool, shell_quote(folder.path()), flags));
        const int code = process.wait();
        log = process.log();
        return code;
    }

    Value output(std::string_view name = "out.json") const {
        return ok(parse_json(ok(read_text(folder.path() / name)), name));
    }

    TempFolder folder;
    std::string log;
};

TEST_F(PathsTest, WritesThePathsOfTheFirstAgents) {
    ASSERT_EQ(solve("...\n##.", "3 2", {"0 0 2 1", "2 0 1 0"}, "--agents 1"), 0) << log;
    const Value result = output();
    EXPECT_EQ(*result.find("solved"), Value(true));
    EXPECT_EQ(*result.find("sum_of_costs"), Value(3));
    EXPECT_EQ(*result.find("lower_bound"), Value(3));
    EXPECT_GT(result.find("milliseconds")->as<double>(), 0);
    EXPECT_EQ(*result.find("paths"), ok(parse_json("[[[0, 0], [1, 0], [2, 0], [2, 1]]]", "")));
}

TEST_F(PathsTest, ABadInstanceIsNamedByFileAndLine) {
    EXPECT_EQ(solve("...\n.?.", "3 2", {"0 0 1 0"}), 1);
    EXPECT_TRUE(contains(log, "a.map:2: column 2"));
    EXPECT_EQ(solve("..#.", "4 1", {"0 0 1 0", "1 0 3 0"}), 1);
    EXPECT_TRUE(contains(log, "a.scen:3: agent 2: the goal (3, 0) is unreachable"));
    EXPECT_EQ(solve("....", "4 1", {"0 0 4 0"}), 1);
    EXPECT_TRUE(contains(log, "a.scen:2: the goal's x must be a whole number from 0 to 3"));
    EXPECT_EQ(solve("....", "4 1", {"0 0 1 0"}, "--agents 2"), 1);
    EXPECT_TRUE(contains(log, "has 1 agents, and 2 are needed"));
    EXPECT_EQ(solve("....", "4 1", {"0 0 1 0"}, "--time-limit nan"), 2);
}

// Twelve cannot reverse their order in a corridor, and have too many arrangements for a proof of that.
TEST_F(PathsTest, AnUnsolvedInstanceEndsAtTheTimeLimit) {
    std::vector<std::string> tasks(12);
    for (int agent = 0; agent < 12; ++agent) {
        tasks[agent] = fmt("{} 0 {} 0", agent, 59 - agent);
    }
    EXPECT_EQ(solve(std::string(60, '.'), "60 1", tasks, "--time-limit 0.2"), 1);
    EXPECT_TRUE(contains(log, "within the time limit of 0.2 s"));
    EXPECT_EQ(*output().find("solved"), Value(false));
}

TEST_F(PathsTest, TheCrowdExampleReplaysExactly) {
    const auto hash = [&](std::string_view flags) {
        Process process(fmt("{} run {} --headless --ticks 600 --stats {}/stats.json {}", tool,
                            shell_quote(examples / "crowd"), shell_quote(folder.path()), flags));
        EXPECT_EQ(process.wait(), 0) << process.log();
        return *output("stats.json").find("state_hash");
    };
    const Value first = hash("--threads 1");
    EXPECT_EQ(hash("--threads 3 --jit off"), first);
    EXPECT_NE(hash("--seed 1"), first);
}

} // namespace
} // namespace cairn
