// Crowds on flat maps. apps/tests/games/storeys has levels that are baked.
#include "checked_crowd.hpp"
#include "support.hpp"

namespace cairn::nav {
namespace {

Map map_where(int width, int height, auto cost_at) {
    Map map{width, height};
    GridRect{{0, 0}, {width - 1, height - 1}}.each([&](int x, int y) { map.costs.push_back(cost_at(x, y)); });
    return map;
}

/// A room of 8 by 8 cells, with a dead end that leads east from it.
Map dead_end(int length, int width) {
    return map_where(8 + length, 8, [&](int x, int y) { return x < 8 || (y >= 3 && y < 3 + width); });
}

/// Two fields that are joined by a pass 24 cells long.
Map pass_of(int width) {
    return map_where(184, 80, [&](int x, int y) { return x < 80 || x >= 104 || std::abs(y - 39.5) < width / 2.0; });
}

struct Errand {
    Column from;
    /// Empty for an agent that stays idle.
    std::optional<Column> to;
    int size = 1;
};

/// Everyone must end where it was sent, or where it was.
void expect_all_end_in_place(const Map& map, const std::vector<Errand>& errands, int max_steps) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        CheckedCrowd test(map, /*diagonals=*/true, seed);
        for (const Errand& errand : errands) {
            test.add(errand.from, errand.size);
        }
        for (int agent = 0; agent < std::ssize(errands); ++agent) {
            if (errands[agent].to) {
                test.send(agent, *errands[agent].to);
            }
        }
        EXPECT_TRUE(test.run_until_rest(10 * max_steps)) << seed;
        EXPECT_EQ(test.violations, std::set<std::string>());
        for (int agent = 0; agent < std::ssize(errands); ++agent) {
            EXPECT_TRUE(test.column_of(agent) == errands[agent].to.value_or(errands[agent].from))
                << agent << ", seed " << seed;
        }
    }
}

/// Agents of mixed speeds and priorities are added, removed and given new goals, and then all must arrive.
void run_random_crowd(std::uint64_t seed, double walls, int large, std::int64_t budget) {
    constexpr int side = 16;
    Random random{seed};
    const auto random_below = [&](std::size_t bound) { return static_cast<int>(random.next_bits() % bound); };
    CheckedCrowd test(
        map_where(side, side,
                  [&](int /*x*/, int /*y*/) { return random.next() < walls ? 0 : 1 + random_below(8) / 7; }),
        seed % 4 != 0, seed);
    test.crowd.settings().budget = budget;
    const FloorGrid& grid = test.crowd.grid();
    const auto any_column = [&](std::uint8_t size) {
        return grid.column_of(test.crowd.places().random({{size}}, side, random));
    };
    const auto add = [&](std::uint8_t size) {
        AgentTraits traits = CheckedCrowd::traits_for(size, 0.05 + random.next() / 10);
        traits.priority = random_below(3);
        traits.radius += random_below(2) * 0.05;
        return test.add(any_column(size), size, traits);
    };
    const int count = static_cast<int>(side * side * (1 - walls) / 4);
    for (int index = 0; index < count; ++index) {
        const std::uint8_t size = index < large ? 2 : 1;
        const int agent = add(size);
        test.send(agent, any_column(size));
    }
    for (int tick = 0; tick < 400; ++tick) {
        int agent = large + random_below(count - large);
        if (tick % 20 == 0) {
            test.remove(agent);
            agent = add(1);
        }
        test.send(agent, any_column(1));
        test.tick();
    }
    EXPECT_TRUE(test.run_until_rest()) << "seed " << seed;
    EXPECT_EQ(test.violations, std::set<std::string>()) << "seed " << seed;
    EXPECT_EQ(test.unreachable, 0) << "seed " << seed;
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

TEST(Crowd, TheMinimumBudgetOnlyDelaysArrival) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        run_random_crowd(seed, 0.1, 0, 1000);
    }
}

TEST(Crowd, TwoLargeAgentsHeadOnPassUsingABay) {
    const Map map = ok(parse_map("##..############\n##..############\n................\n................"));
    expect_all_end_in_place(map, {{{0, 2}, Column(14, 2), 2}, {{14, 2}, Column(0, 2), 2}}, 150);
}

TEST(Crowd, TwoAgentsHeadOnPassUsingANicheWhereverItIs) {
    for (int niche = 1; niche < 10; ++niche) {
        expect_all_end_in_place(map_where(11, 2, [&](int x, int y) { return y == 1 || x == niche; }),
                                {{{0, 1}, Column(10, 1)}, {{10, 1}, Column(0, 1)}}, 100);
    }
}

TEST(Crowd, IdleAgentsLeaveADeadEndForOneThatGoesToItsEndAndComeBack) {
    std::vector<Errand> single{{{0, 0}, Column(27, 3)}};
    std::vector<Errand> wide{{{0, 0}, Column(18, 3), 2}};
    for (int index = 0; index < 16; ++index) {
        single.push_back({{11 + index, 3}});
        wide.push_back({{10 + index / 2, 3 + index % 2}});
    }
    expect_all_end_in_place(dead_end(20, 1), single, 400);
    expect_all_end_in_place(dead_end(12, 2), wide, 1500);
}

TEST(Crowd, ADeadEndIsFilledWhateverOrderItsAgentsComeIn) {
    std::vector<Errand> filling;
    std::vector<Errand> reversing;
    std::vector<Errand> carts;
    for (int index = 0; index < 12; ++index) {
        filling.push_back({{7 - index % 6, 2 + index / 6}, Column(8 + index, 3)});
        reversing.push_back({{8 + index, 3}, Column(19 - index, 3)});
    }
    carts.reserve(4);
    for (int index = 0; index < 4; ++index) {
        carts.push_back({{10 + 2 * index, 3}, Column(16 - 2 * index, 3), 2});
    }
    expect_all_end_in_place(dead_end(12, 1), filling, 400);
    expect_all_end_in_place(dead_end(12, 1), reversing, 400);
    expect_all_end_in_place(dead_end(10, 2), carts, 400);
}

/// The ticks that `count` agents take to cross a pass. Every second one comes the other way if there are two teams.
int ticks_to_cross(int width, int count, bool is_mixed, int teams) {
    CheckedCrowd test(pass_of(width));
    for (int index = 0; index < count; ++index) {
        const int size = !is_mixed ? 1 : index % 50 == 7 ? 3 : index % 10 == 3 ? 2 : 1;
        const int place = index / teams;
        const Column west(4 + place / 25 * 3, 2 + place % 25 * 3);
        const Column east = west + Column(115, 0);
        AgentTraits traits = CheckedCrowd::traits_for(size, 4.0 / 60);
        traits.team = (index + place / 10) % teams;
        test.send(test.add(traits.team == 0 ? west : east, size, traits), traits.team == 0 ? east : west);
    }
    while (!test.travelling.empty() && test.ticks < 12'000) {
        test.tick();
    }
    EXPECT_EQ(test.travelling.size() + test.unreachable, 0);
    EXPECT_EQ(test.violations, std::set<std::string>());
    return test.ticks;
}

TEST(Crowd, MixedSizesGetThroughAPassNearlyAsSoonAsSmallAgents) {
    EXPECT_LE(ticks_to_cross(8, 500, /*is_mixed=*/true, 1), 1.5 * ticks_to_cross(8, 500, /*is_mixed=*/false, 1));
}

TEST(Crowd, TwoTeamsOfMixedSizesPassEachOther) {
    EXPECT_LT(ticks_to_cross(12, 600, /*is_mixed=*/true, 2), 12'000);
}

TEST(Crowd, CooperationClearsADoorwayThatUncooperativeAgentsJam) {
    for (const bool cooperative : {true, false}) {
        CheckedCrowd test(map_where(11, 5, [](int x, int y) { return x != 5 || y == 2; }));
        test.crowd.settings().cooperative = cooperative;
        for (int index = 0; index < 10; ++index) {
            test.send(test.add({index % 2, index / 2}), {10 - index % 2, index / 2});
            test.send(test.add({10 - index % 2, index / 2}), {index % 2, index / 2});
        }
        EXPECT_EQ(test.run_until_rest(5000), cooperative);
        EXPECT_TRUE(test.violations.empty());
    }
}

/// Two rooms of 15 by 21 cells, with a passage four cells long between them.
Map two_rooms() {
    return map_where(34, 21, [](int x, int y) { return x < 15 || x > 18 || y == 10; });
}

TEST(Crowd, ADoorThatIsUsedBothWaysPassesWholeFiles) {
    const auto ticks_with = [](int westbound) {
        CheckedCrowd test(two_rooms());
        for (int index = 0; index < 40; ++index) {
            const Column west(index * 7 % 10, index / 2);
            const Column east(33 - west.x, 20 - west.y);
            const bool goes_west = index % 2 < westbound;
            test.send(test.add(goes_west ? east : west), goes_west ? west : east);
        }
        EXPECT_TRUE(test.run_until_rest());
        EXPECT_EQ(test.violations, std::set<std::string>());
        return test.ticks;
    };
    EXPECT_LT(ticks_with(1), 1.6 * ticks_with(0));
}

TEST(Crowd, OneAgentGetsThroughADoorAgainstAFileThatNeverEnds) {
    CheckedCrowd test(two_rooms());
    std::vector<int> file;
    const int alone = test.add({33, 0});
    while (test.column_of(alone) != Column(0, 0) && test.ticks < 3000) {
        if (test.ticks == 300) {
            test.send(alone, {0, 0});
        }
        if (test.ticks % 8 == 0 && file.size() < 30) {
            const int row = 1 + test.ticks / 8 % 20;
            if (std::ranges::none_of(file, [&](int agent) { return test.column_of(agent) == Column(8, row); })) {
                test.send(file.emplace_back(test.add({8, row})), {33, row});
            }
        }
        std::erase_if(file, [&](int agent) {
            const bool is_through = test.column_of(agent).x > 26;
            if (is_through) {
                test.remove(agent);
            }
            return is_through;
        });
        test.tick();
    }
    EXPECT_LT(test.ticks, 3000);
    EXPECT_EQ(test.violations, std::set<std::string>());
}

TEST(Crowd, WorkAndMemoryStayWithinTheirBoundsOnALargeGrid) {
    constexpr int side = 2048;
    // Walls with a gap at alternate ends, so that no way is straight.
    CheckedCrowd test(
        map_where(side, side, [](int x, int y) { return x % 600 != 599 || (x / 600 % 2 == 0 ? y > 1200 : y < 800); }));
    for (int index = 0; index < 100; ++index) {
        test.send(test.add({0, index * 20}, 1, CheckedCrowd::traits_for(1, 1)), {side - 1, side - 1 - index * 20});
    }
    int most_pages = 0;
    while (!test.travelling.empty() && test.ticks < 10'000) {
        test.tick();
        most_pages = std::max(most_pages, test.crowd.grid().loaded_pages());
        ASSERT_LE(test.crowd.work_done(), test.crowd.settings().budget * 2);
        ASSERT_LE(test.crowd.field_bytes(), 100 * 32'000);
    }
    EXPECT_TRUE(test.run_until_rest(100));
    EXPECT_EQ(test.unreachable, 0);
    EXPECT_EQ(test.violations, std::set<std::string>());
    EXPECT_LT(most_pages, test.crowd.grid().tile_count() / 4);
    EXPECT_EQ(test.crowd.work_done(), 0);
    EXPECT_EQ(test.crowd.field_bytes(), 0);
}

// The scenario's last column is the optimum with diagonals of length root two. The search counts a diagonal as 1.4, so
// it can choose a path that is up to 1% longer.
TEST(PathFinder, MatchesMovingAiOptimalLengths) {
    CAIRN_NEED_SHARED_DATA();
    CheckedCrowd test(ok(parse_map(ok(read_text(shared_data("mapf/den520d.map"))))));
    const FloorGrid& grid = test.crowd.grid();
    const auto length_of = [&](const std::vector<Cell>& cells) {
        double length = 0;
        for (std::size_t index = 1; index < cells.size(); ++index) {
            length += glm::distance(grid.centre_of(cells[index]), grid.centre_of(cells[index - 1]));
        }
        return length;
    };
    std::istringstream lines(ok(read_text(shared_data("mapf/den520d-random-1.scen"))));
    std::string word;
    lines >> word >> word;
    for (int count = 0; count < 100; ++count) {
        std::array<std::int16_t, 4> ends{};
        double optimum = 0;
        ASSERT_TRUE(lines >> word >> word >> word >> word >> ends[0] >> ends[1] >> ends[2] >> ends[3] >> optimum);
        const Cell start = grid.cell_of({ends[0], ends[1]});
        const Cell goal = grid.cell_of({ends[2], ends[3]});
        const double length = length_of(test.crowd.paths().find(start, goal, {}, false));
        EXPECT_GE(length, optimum - 1e-4);
        EXPECT_LE(length, optimum * 1.01);
        EXPECT_LE(length_of(test.crowd.paths().find(start, goal, {}, true)), length + 1e-4);
    }
}

} // namespace
} // namespace cairn::nav
