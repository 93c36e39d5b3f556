#pragma once

#include "guide.hpp"

#include <cairn/core/random.hpp>

namespace cairn::nav {

/// Chooses one step for many walkers at once, such that no two share a cell, swap, or cross on diagonals.
///
/// This is priority inheritance with backtracking (Okumura and others, 2019): a walker that wants an occupied cell has
/// its occupant choose next, and tries its second choice if that one cannot move. Two that must pass each other in a
/// corridor first back out to a junction (Okumura, 2023), and ties go to the step that is least in the neighbours' way
/// (Okumura and Nagai, 2025).
///
/// A round is any number of calls to `force`, then to `choose` in order of priority, then `commit` or `cancel`.
class Stepper {
public:
    static constexpr Direction no_advice = 9;

    struct Walker {
        Cell cell = no_cell;
        std::uint8_t size = 1;
        /// Tried before all others, if it is set.
        Direction advice = no_advice;
        /// Preferred among equals, so that it does not zigzag. Optional.
        Direction heading = no_advice;
        /// In this round.
        Direction step = no_advice;
        /// Its step still depends on whether others can move.
        bool asking = false;
    };

    Stepper(const Grid& grid, const Guide& guide, std::uint64_t seed);

    /// Between rounds, on cells that are free.
    void place(int walker, Cell cell, int size = 1);
    void lift(int walker);

    Walker& operator[](int walker) { return walkers_[walker]; }
    const Walker& operator[](int walker) const { return walkers_[walker]; }
    int occupant(Cell cell) const { return cells_[cell].now; }

    /// False if the step clashes with one that was forced before.
    bool force(int walker, Direction step);
    /// Does nothing for one that has a step already. False if a forced step has left it nowhere to be.
    bool choose(int walker);

    /// All that have a step in this round, mostly with each after those that made way for it.
    std::span<const int> decided() const { return decided_; }
    void commit();
    void cancel();

    Random random;

private:
    struct Use {
        int now = nobody;
        int next = nobody;
    };

    /// The steps that a walker may take, best first.
    struct Choices {
        std::array<Direction, 9> steps{};
        int count = 0;
    };

    /// A place in a corridor, and the way on.
    struct Walk {
        Cell cell;
        Direction direction;
    };

    bool decide(int walker, int pusher, int depth);
    bool try_step(int walker, Direction step, int depth);
    bool clashes(int walker, Direction step) const;
    void reserve(int walker, Direction step);
    void release(int walker);
    Choices rank(int walker, int pusher, const Detours& detours);

    int partner_to_pass(int walker, Direction ahead) const;
    int ways_on(int walker, Walk& walk) const;
    bool must_pass(int behind, int ahead, Walk walk) const;
    bool reaches_junction(int walker, Walk walk) const;

    const Grid& grid_;
    const Guide& guide_;
    std::vector<Walker> walkers_;
    std::vector<Use> cells_;
    std::vector<int> decided_;
    /// Whose turn it is: all that it pushes act with its priority.
    int leader_ = nobody;
    int large_asking_ = 0;
};

} // namespace cairn::nav
