// Crowds on seeded random maps. A checker that sees only where walkers are watches every tick.
#include "../src/crowd.hpp"
#include "support.hpp"

#include <cairn/navigation/map_text.hpp>

#include <set>

namespace cairn::nav {
namespace {

Grid grid_of(std::string_view text, bool diagonals = true) {
    const Map map = ok(parse_map(text));
    return {map.width, map.height, map.costs, diagonals};
}

class Scene {
public:
    explicit Scene(Grid grid, std::uint64_t seed = 0) : crowd(std::move(grid), seed) {}

    int add(int x, int y, int size = 1, Crowd::Traits traits = {.pace = 4 * Crowd::one_tick}) {
        const int walker = crowd.join(x, y, size, traits);
        last_.resize(std::max<std::size_t>(last_.size(), walker + 1));
        last_[walker] = {place_of(walker), static_cast<double>(Crowd::one_tick) / static_cast<double>(traits.pace),
                         size};
        return walker;
    }

    void remove(int walker) {
        crowd.leave(walker);
        last_[walker] = {};
        travelling.erase(walker);
    }

    void send(int walker, Cell goal) {
        crowd.go_to(walker, goal);
        travelling.insert(walker);
    }

    void tick() {
        crowd.tick();
        for (const Crowd::Event& event : crowd.events()) {
            travelling.erase(event.walker);
            unreachable += event.arrived ? 0 : 1;
        }
        for (int walker = 0; walker < std::ssize(last_); ++walker) {
            if (last_[walker].size != 0) {
                check(walker);
            }
        }
    }

    /// Until all are at rest. False if they never are.
    bool settle(int most_ticks = 20'000) {
        do {
            tick();
        } while (!crowd.stirred().empty() && --most_ticks > 0);
        return most_ticks > 0 && travelling.empty();
    }

    Crowd crowd;
    std::set<int> travelling;
    int unreachable = 0;
    std::set<std::string> faults;

private:
    struct Seen {
        std::array<double, 2> place{};
        double speed = 0;
        int size = 0;
    };

    std::array<double, 2> place_of(int walker) const {
        const Grid& grid = crowd.grid();
        const Crowd::Move move =
            crowd.moves(walker).empty() ? Crowd::Move{crowd.cell_of(walker), stay, 0, 1} : crowd.moves(walker)[0];
        const double done =
            std::max(0.0, static_cast<double>(crowd.now() - move.start) / static_cast<double>(move.end - move.start));
        return {grid.x_of(move.from) + done * step_x[move.step], grid.y_of(move.from) + done * step_y[move.step]};
    }

    void check(int walker) {
        Seen& seen = last_[walker];
        const auto [x, y] = place_of(walker);
        if (std::hypot(x - seen.place[0], y - seen.place[1]) > seen.speed * 1.001) {
            faults.insert("too fast");
        }
        seen.place = {x, y};
        // All the cells that its square touches, so that cutting a corner counts.
        for (int row = static_cast<int>(std::floor(y)); row < std::ceil(y) + seen.size; ++row) {
            for (int column = static_cast<int>(std::floor(x)); column < std::ceil(x) + seen.size; ++column) {
                if (!crowd.grid().contains(column, row) || crowd.grid().cost(crowd.grid().cell(column, row)) == 0) {
                    faults.insert("in a wall");
                }
            }
        }
        for (const Seen* other = last_.data(); other != &seen; ++other) {
            const double* there = other->place.data();
            const double across =
                std::max(0.0, x < there[0] ? there[0] - x - seen.size + 1 : x - there[0] - other->size + 1);
            const double down =
                std::max(0.0, y < there[1] ? there[1] - y - seen.size + 1 : y - there[1] - other->size + 1);
            if (other->size != 0 && across * across + down * down < 0.5 - 1e-6) {
                faults.insert("bodies overlap");
            }
        }
    }

    std::vector<Seen> last_;
};

/// Walkers of mixed speeds and priorities come, go and change their goals, and then all must arrive.
void stir_and_settle(std::uint64_t seed, double walls, int large, std::int64_t budget) {
    constexpr int side = 16;
    Random random{seed};
    const auto below = [&](std::size_t bound) { return static_cast<int>(random.next_bits() % bound); };
    std::vector<std::uint8_t> costs(side * side);
    std::ranges::generate(costs, [&] { return random.next() < walls ? 0 : 1 + below(8) / 7; });
    Scene scene(Grid(side, side, costs, seed % 2 == 1), seed);
    scene.crowd.settings.budget = budget;
    const Grid& grid = scene.crowd.grid();
    std::vector<Cell> floor;
    const Cell middle = scene.crowd.nearest_floor(side / 2, side / 2, 2, side);
    for (Cell cell = 0; cell < grid.cell_count(); ++cell) {
        if (!scene.crowd.route(middle, cell, 1, false).empty()) {
            floor.push_back(cell);
        }
    }
    const auto add = [&](int size) {
        const Cell cell = floor[below(floor.size())];
        return scene.add(grid.x_of(cell), grid.y_of(cell), size,
                         {.pace = Crowd::one_tick * (768 + below(768)) / 256, .priority = below(3)});
    };
    const int count = static_cast<int>(floor.size()) / 4;
    for (int index = 0; index < count; ++index) {
        scene.send(add(index < large ? 2 : 1), floor[below(floor.size())]);
    }
    for (int tick = 0; tick < 200; ++tick) {
        int walker = large + below(count - large);
        if (tick % 10 == 0) {
            scene.remove(walker);
            walker = add(1);
        }
        scene.send(walker, floor[below(floor.size())]);
        scene.tick();
    }
    EXPECT_TRUE(scene.settle()) << "seed " << seed;
    EXPECT_EQ(scene.faults, std::set<std::string>()) << "seed " << seed;
    EXPECT_LE(scene.unreachable, large) << "seed " << seed;
}

TEST(Crowd, AllArriveWithoutTouchingOnRandomMaps) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        stir_and_settle(seed, 0.2, 0, 60'000);
    }
}

TEST(Crowd, ALargeWalkerMixesWithSmallOnes) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        stir_and_settle(seed, 0.03, 1, 60'000);
    }
}

TEST(Crowd, SeveralLargeWalkersGetThroughAmongWalls) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        stir_and_settle(seed, 0.08, 3, 60'000);
    }
}

TEST(Crowd, TwoLargeWalkersHeadOnPassByABay) {
    for (const Crowd::Time pace : {4 * Crowd::one_tick, 30 * Crowd::one_tick}) {
        Scene scene(grid_of("##..############\n##..############\n................\n................"));
        const Grid& grid = scene.crowd.grid();
        scene.send(scene.add(0, 2, 2, {.pace = pace}), grid.cell(14, 2));
        scene.send(scene.add(14, 2, 2, {.pace = pace}), grid.cell(0, 2));
        EXPECT_TRUE(scene.settle(150 * pace / Crowd::one_tick));
        EXPECT_EQ(scene.crowd.cell_of(0), grid.cell(14, 2));
        EXPECT_EQ(scene.crowd.cell_of(1), grid.cell(0, 2));
        EXPECT_TRUE(scene.faults.empty());
    }
}

TEST(Crowd, ALargeWalkerBacksOffToLetSmallOnesOutOfADeadEnd) {
    Scene scene(grid_of("......######\n............\n............\n......######"));
    for (int index = 0; index < 4; ++index) {
        scene.add(8 + index / 2, 1 + index % 2);
    }
    const int cart = scene.add(6, 1, 2);
    scene.send(cart, scene.crowd.grid().cell(10, 1));
    EXPECT_TRUE(scene.settle());
    EXPECT_EQ(scene.crowd.cell_of(cart), scene.crowd.grid().cell(10, 1));
    EXPECT_TRUE(scene.faults.empty());
}

TEST(Crowd, TheLeastBudgetOnlyDelaysThem) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        stir_and_settle(seed, 0.1, 0, 1000);
    }
}

TEST(Crowd, TwoHeadOnPassByANicheWhereverItIs) {
    for (int niche = 1; niche < 10; ++niche) {
        std::string text = "###########\n...........";
        text[niche] = '.';
        Scene scene(grid_of(text));
        const Grid& grid = scene.crowd.grid();
        const int east = scene.add(0, 1);
        const int west = scene.add(10, 1);
        scene.send(east, grid.cell(10, 1));
        scene.send(west, grid.cell(0, 1));
        EXPECT_TRUE(scene.settle(400)) << niche;
        EXPECT_EQ(scene.crowd.cell_of(east), grid.cell(10, 1));
        EXPECT_EQ(scene.crowd.cell_of(west), grid.cell(0, 1));
        EXPECT_TRUE(scene.faults.empty());
    }
}

TEST(Crowd, CooperationClearsADoorThatSelfishWalkersJam) {
    for (const bool cooperative : {true, false}) {
        Scene scene(grid_of(".....#.....\n.....#.....\n...........\n.....#.....\n.....#....."));
        scene.crowd.settings.cooperative = cooperative;
        for (int index = 0; index < 10; ++index) {
            scene.send(scene.add(index % 2, index / 2), scene.crowd.grid().cell(10 - index % 2, index / 2));
            scene.send(scene.add(10 - index % 2, index / 2), scene.crowd.grid().cell(index % 2, index / 2));
        }
        EXPECT_EQ(scene.settle(2000), cooperative);
        EXPECT_TRUE(scene.faults.empty());
    }
}

TEST(Crowd, WorkAndMemoryStayWithinTheirBoundsOnALargeGrid) {
    constexpr int side = 1024;
    Crowd crowd(Grid(side, side, std::vector<std::uint8_t>(side * side, 1), true));
    for (int index = 0; index < 100; ++index) {
        crowd.go_to(crowd.join(0, index * 10, 1, {.pace = Crowd::one_tick}),
                    crowd.grid().cell(side - 1, side - 1 - index * 10));
    }
    int arrivals = 0;
    for (int tick = 0; tick < 2000; ++tick) {
        crowd.tick();
        arrivals += static_cast<int>(std::ranges::count(crowd.events(), true, &Crowd::Event::arrived));
        ASSERT_LE(crowd.work_done(), crowd.settings.budget * 11 / 10);
        ASSERT_LE(crowd.table_bytes(), 100 * 32'000);
    }
    EXPECT_EQ(arrivals, 100);
    EXPECT_EQ(crowd.work_done(), 0);
    EXPECT_EQ(crowd.table_bytes(), 0);
}

// The scenario's last column is the optimum with diagonals of length root two. Ours count as 1.4 in the search, which
// can choose a way that is up to 1% longer.
TEST(Route, IsAsShortAsMovingAiSays) {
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
        const double length = length_of(crowd.route(start, goal, 1, false));
        EXPECT_GE(length, optimum - 1e-4);
        EXPECT_LE(length, optimum * 1.01);
        EXPECT_LE(length_of(crowd.route(start, goal, 1, true)), length + 1e-4);
    }
}

} // namespace
} // namespace cairn::nav
