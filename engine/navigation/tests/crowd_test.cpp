// Crowds on seeded random maps. After every tick, a checker that uses only the agents' positions looks for violations.
#include "crowd/crowd.hpp"
#include "support.hpp"

#include <cairn/navigation/map_text.hpp>

#include <set>

namespace cairn::nav {
namespace {

Grid grid_of(std::string_view text, bool diagonals = true) {
    const Map map = ok(parse_map(text));
    return {map.width, map.height, map.costs, diagonals};
}

class CheckedCrowd {
public:
    explicit CheckedCrowd(Grid grid, std::uint64_t seed = 0) : crowd(std::move(grid), seed) {}

    int add(int x, int y, int size = 1, AgentTraits traits = {.step_time = 4 * one_tick}) {
        const int agent = crowd.add_agent(x, y, size, traits);
        last_.resize(std::max<std::size_t>(last_.size(), agent + 1));
        last_[agent] = {position_of(agent), static_cast<double>(one_tick) / static_cast<double>(traits.step_time),
                        size};
        return agent;
    }

    void remove(int agent) {
        crowd.remove_agent(agent);
        last_[agent] = {};
        travelling.erase(agent);
    }

    void send(int agent, Cell goal) {
        crowd.go_to(agent, goal);
        travelling.insert(agent);
    }

    void tick() {
        crowd.tick();
        for (const Crowd::Event& event : crowd.events()) {
            travelling.erase(event.agent);
            unreachable += event.arrived ? 0 : 1;
        }
        for (int agent = 0; agent < std::ssize(last_); ++agent) {
            if (last_[agent].size != 0) {
                check(agent);
            }
        }
    }

    /// Ticks until all agents are at rest. Returns false if that does not happen, or if any has not finished its order.
    bool run_until_rest(int max_ticks = 20'000) {
        do {
            tick();
        } while (!crowd.agents().active().empty() && --max_ticks > 0);
        return max_ticks > 0 && travelling.empty();
    }

    Crowd crowd;
    std::set<int> travelling;
    int unreachable = 0;
    std::set<std::string> violations;

private:
    struct Observation {
        std::array<double, 2> position{};
        double speed = 0;
        int size = 0;
    };

    std::array<double, 2> position_of(int agent) const {
        const Grid& grid = crowd.grid();
        const Move move = crowd.agents()[agent].moves.empty() ? Move{crowd.agents().cell_of(agent), stay, 0, 1}
                                                              : crowd.agents()[agent].moves[0];
        const double done =
            std::max(0.0, static_cast<double>(crowd.now() - move.start) / static_cast<double>(move.end - move.start));
        return {grid.x_of(move.from) + done * step_x[move.step], grid.y_of(move.from) + done * step_y[move.step]};
    }

    void check(int agent) {
        Observation& observed = last_[agent];
        const auto [x, y] = position_of(agent);
        if (std::hypot(x - observed.position[0], y - observed.position[1]) > observed.speed * 1.001) {
            violations.insert("too fast");
        }
        observed.position = {x, y};
        // Checks every cell that the agent's square touches, so that cutting a corner counts as being in a wall.
        for (int row = static_cast<int>(std::floor(y)); row < std::ceil(y) + observed.size; ++row) {
            for (int column = static_cast<int>(std::floor(x)); column < std::ceil(x) + observed.size; ++column) {
                if (!crowd.grid().contains(column, row) || crowd.grid().cost(crowd.grid().cell(column, row)) == 0) {
                    violations.insert("in a wall");
                }
            }
        }
        for (const Observation* other = last_.data(); other != &observed; ++other) {
            const double* there = other->position.data();
            const double dx =
                std::max(0.0, x < there[0] ? there[0] - x - observed.size + 1 : x - there[0] - other->size + 1);
            const double dy =
                std::max(0.0, y < there[1] ? there[1] - y - observed.size + 1 : y - there[1] - other->size + 1);
            if (other->size != 0 && dx * dx + dy * dy < 0.5 - 1e-6) {
                violations.insert("bodies overlap");
            }
        }
    }

    std::vector<Observation> last_;
};

/// Agents of mixed speeds and priorities are added, removed and given new goals, and then all must arrive.
void run_random_crowd(std::uint64_t seed, double walls, int large, std::int64_t budget) {
    constexpr int side = 16;
    Random random{seed};
    const auto random_below = [&](std::size_t bound) { return static_cast<int>(random.next_bits() % bound); };
    std::vector<std::uint8_t> costs(side * side);
    std::ranges::generate(costs, [&] { return random.next() < walls ? 0 : 1 + random_below(8) / 7; });
    CheckedCrowd test(Grid(side, side, costs, seed % 2 == 1), seed);
    test.crowd.settings().budget = budget;
    const Grid& grid = test.crowd.grid();
    std::vector<Cell> walkable;
    const Cell middle = test.crowd.grid().nearest_walkable(side / 2, side / 2, 2, side);
    for (Cell cell = 0; cell < grid.cell_count(); ++cell) {
        if (!test.crowd.find_path(middle, cell, 1, false).empty()) {
            walkable.push_back(cell);
        }
    }
    const auto add = [&](int size) {
        const Cell cell = walkable[random_below(walkable.size())];
        return test.add(grid.x_of(cell), grid.y_of(cell), size,
                        {.step_time = one_tick * (768 + random_below(768)) / 256, .priority = random_below(3)});
    };
    const int count = static_cast<int>(walkable.size()) / 4;
    for (int index = 0; index < count; ++index) {
        test.send(add(index < large ? 2 : 1), walkable[random_below(walkable.size())]);
    }
    for (int tick = 0; tick < 200; ++tick) {
        int agent = large + random_below(count - large);
        if (tick % 10 == 0) {
            test.remove(agent);
            agent = add(1);
        }
        test.send(agent, walkable[random_below(walkable.size())]);
        test.tick();
    }
    EXPECT_TRUE(test.run_until_rest()) << "seed " << seed;
    EXPECT_EQ(test.violations, std::set<std::string>()) << "seed " << seed;
    EXPECT_LE(test.unreachable, large) << "seed " << seed;
}

TEST(Crowd, AllArriveWithoutTouchingOnRandomMaps) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        run_random_crowd(seed, 0.2, 0, 60'000);
    }
}

TEST(Crowd, ALargeAgentMixesWithSmallOnes) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        run_random_crowd(seed, 0.03, 1, 60'000);
    }
}

TEST(Crowd, SeveralLargeAgentsGetThroughAmongWalls) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        run_random_crowd(seed, 0.08, 3, 60'000);
    }
}

TEST(Crowd, TwoLargeAgentsHeadOnPassUsingABay) {
    for (const Time step_time : {4 * one_tick, 30 * one_tick}) {
        CheckedCrowd test(grid_of("##..############\n##..############\n................\n................"));
        const Grid& grid = test.crowd.grid();
        test.send(test.add(0, 2, 2, {.step_time = step_time}), grid.cell(14, 2));
        test.send(test.add(14, 2, 2, {.step_time = step_time}), grid.cell(0, 2));
        EXPECT_TRUE(test.run_until_rest(150 * step_time / one_tick));
        EXPECT_EQ(test.crowd.agents().cell_of(0), grid.cell(14, 2));
        EXPECT_EQ(test.crowd.agents().cell_of(1), grid.cell(0, 2));
        EXPECT_TRUE(test.violations.empty());
    }
}

TEST(Crowd, ALargeAgentBacksOffToLetSmallOnesOutOfADeadEnd) {
    CheckedCrowd test(grid_of("......######\n............\n............\n......######"));
    for (int index = 0; index < 4; ++index) {
        test.add(8 + index / 2, 1 + index % 2);
    }
    const int cart = test.add(6, 1, 2);
    test.send(cart, test.crowd.grid().cell(10, 1));
    EXPECT_TRUE(test.run_until_rest());
    EXPECT_EQ(test.crowd.agents().cell_of(cart), test.crowd.grid().cell(10, 1));
    EXPECT_TRUE(test.violations.empty());
}

TEST(Crowd, TheMinimumBudgetOnlyDelaysArrival) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        run_random_crowd(seed, 0.1, 0, 1000);
    }
}

TEST(Crowd, TwoAgentsHeadOnPassUsingANicheWhereverItIs) {
    for (int niche = 1; niche < 10; ++niche) {
        std::string text = "###########\n...........";
        text[niche] = '.';
        CheckedCrowd test(grid_of(text));
        const Grid& grid = test.crowd.grid();
        const int east = test.add(0, 1);
        const int west = test.add(10, 1);
        test.send(east, grid.cell(10, 1));
        test.send(west, grid.cell(0, 1));
        EXPECT_TRUE(test.run_until_rest(400)) << niche;
        EXPECT_EQ(test.crowd.agents().cell_of(east), grid.cell(10, 1));
        EXPECT_EQ(test.crowd.agents().cell_of(west), grid.cell(0, 1));
        EXPECT_TRUE(test.violations.empty());
    }
}

TEST(Crowd, CooperationClearsADoorwayThatUncooperativeAgentsJam) {
    for (const bool cooperative : {true, false}) {
        CheckedCrowd test(grid_of(".....#.....\n.....#.....\n...........\n.....#.....\n.....#....."));
        test.crowd.settings().cooperative = cooperative;
        for (int index = 0; index < 10; ++index) {
            test.send(test.add(index % 2, index / 2), test.crowd.grid().cell(10 - index % 2, index / 2));
            test.send(test.add(10 - index % 2, index / 2), test.crowd.grid().cell(index % 2, index / 2));
        }
        EXPECT_EQ(test.run_until_rest(2000), cooperative);
        EXPECT_TRUE(test.violations.empty());
    }
}

TEST(Crowd, WorkAndMemoryStayWithinTheirBoundsOnALargeGrid) {
    constexpr int side = 1024;
    Crowd crowd(Grid(side, side, std::vector<std::uint8_t>(side * side, 1), true));
    for (int index = 0; index < 100; ++index) {
        crowd.go_to(crowd.add_agent(0, index * 10, 1, {.step_time = one_tick}),
                    crowd.grid().cell(side - 1, side - 1 - index * 10));
    }
    int arrivals = 0;
    for (int tick = 0; tick < 2000; ++tick) {
        crowd.tick();
        arrivals += static_cast<int>(std::ranges::count(crowd.events(), true, &Crowd::Event::arrived));
        ASSERT_LE(crowd.work_done(), crowd.settings().budget * 11 / 10);
        ASSERT_LE(crowd.field_bytes(), 100 * 32'000);
    }
    EXPECT_EQ(arrivals, 100);
    EXPECT_EQ(crowd.work_done(), 0);
    EXPECT_EQ(crowd.field_bytes(), 0);
}

// The scenario's last column is the optimum with diagonals of length root two. The search counts a diagonal as 1.4, so
// it can choose a path that is up to 1% longer.
TEST(PathFinder, MatchesMovingAiOptimalLengths) {
    CAIRN_NEED_SHARED_DATA();
    Crowd crowd(grid_of(ok(read_text(shared_data("mapf/den520d.map")))));
    const Grid& grid = crowd.grid();
    const auto length_of = [&](const std::vector<Cell>& cells) {
        double length = 0;
        for (std::size_t index = 1; index < cells.size(); ++index) {
            length += std::hypot(grid.x_of(cells[index]) - grid.x_of(cells[index - 1]),
                                 grid.y_of(cells[index]) - grid.y_of(cells[index - 1]));
        }
        return length;
    };
    std::istringstream lines(ok(read_text(shared_data("mapf/den520d-random-1.scen"))));
    std::string word;
    lines >> word >> word;
    for (int count = 0; count < 100; ++count) {
        std::array<int, 4> ends{};
        double optimum = 0;
        ASSERT_TRUE(lines >> word >> word >> word >> word >> ends[0] >> ends[1] >> ends[2] >> ends[3] >> optimum);
        const Cell start = grid.cell(ends[0], ends[1]);
        const Cell goal = grid.cell(ends[2], ends[3]);
        const double length = length_of(crowd.find_path(start, goal, 1, false));
        EXPECT_GE(length, optimum - 1e-4);
        EXPECT_LE(length, optimum * 1.01);
        EXPECT_LE(length_of(crowd.find_path(start, goal, 1, true)), length + 1e-4);
    }
}

} // namespace
} // namespace cairn::nav
