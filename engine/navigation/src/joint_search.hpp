#pragma once

#include "guide.hpp"

#include <cairn/navigation/solve.hpp>

#include <functional>

namespace cairn::nav {

struct JointOptions {
    std::uint64_t seed = 0;
    /// If set, it is followed in place of the shortest ways.
    const Guide* scenic = nullptr;
    /// How many steps each walker looks ahead for advice. Zero for none, which is far quicker.
    int lookahead = 0;
    /// Asked before each try at a step. True ends the search.
    std::function<bool()> gives_up;
};

/// LaCAM (Okumura, 2023): a depth-first search over the places of all the walkers at once. The `Stepper` proposes each
/// successor, and a place that is met again has more and more of its steps forced, so in the end all are tried.
///
/// `order` lists the walkers, with the one that goes first at the front. The result has no `lower_bound`.
Solution search_jointly(const Grid& grid, const Guide& guide, std::span<const Journey> journeys, std::vector<int> order,
                        const JointOptions& options);

} // namespace cairn::nav
