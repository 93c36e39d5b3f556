#pragma once

#include "guide.hpp"

namespace cairn::nav {

/// The few steps that a walker means to take next.
struct Intent {
    static constexpr int longest = 24;
    /// Time is in sixteenths of a beat, which is about what a step takes.
    static constexpr int beat = 16;

    Cell start = no_cell;
    /// It wraps round.
    std::uint16_t begins = 0;
    /// The time of a straight step or a wait.
    std::uint16_t pace = beat;
    std::uint8_t size = 1;
    /// Of the step before.
    Direction heading = stay;
    std::uint8_t length = 0;
    std::array<Direction, longest> steps{};
};

/// Windowed cooperative A* (Silver, 2005): a search in space and time, a few steps deep, among the others' intents.
///
/// Here a reservation is a cost and not a wall (Arita and Okumura, 2025), so the search cannot fail and no order of
/// planning shuts anyone in. What it finds is advice to the `Stepper`, which is what keeps walkers apart.
class Lookahead {
public:
    struct Options {
        int depth = 8;
        /// The detour that is worth making to avoid one meeting.
        int meeting_cost = 12;
        /// After this many, the search settles for the deepest that it has reached.
        int most_expansions = 400;
        /// By cell, or empty: not zero where someone stands who has no intent.
        std::span<const std::uint8_t> standing;
    };

    Lookahead(const Grid& grid, const Guide& guide);

    /// Fills in the steps of an intent that is not reserved, and gives the number of expansions.
    int plan(int walker, Intent& intent, const Options& options);

    void reserve(const Intent& intent) { mark(intent, 1); }
    /// Takes back what was reserved, and empties the intent.
    void withdraw(Intent& intent);

private:
    static constexpr int beats_kept = 32;

    /// One cell's future, by beat, as a ring.
    struct alignas(64) Bookings {
        std::array<std::uint8_t, beats_kept> visitors{};
        /// A bit for each direction in which an odd number leave, to arrive elsewhere on that beat.
        std::array<std::uint8_t, beats_kept> leaving{};
    };

    struct Node {
        Cell cell;
        int parent;
        int cost;
        int elapsed;
        std::uint8_t depth;
        Direction step;
    };

    /// Far cells of a large grid share theirs, which at worst gives poor advice.
    Bookings& bookings(Cell cell) { return bookings_[cell & (bookings_.size() - 1)]; }
    void mark(const Intent& intent, int change);
    int meetings(const Intent& intent, const Node& from, Direction step, const Options& options);
    int& node_at(const Intent& intent, Cell cell, int depth);

    const Grid& grid_;
    const Guide& guide_;
    std::vector<Bookings> bookings_;
    // Kept between searches only for their memory.
    std::vector<Node> nodes_;
    std::vector<std::uint64_t> heap_;
    std::vector<int> node_index_;
};

} // namespace cairn::nav
