#pragma once

#include "crowd/occupancy_map.hpp"

namespace cairn::nav {

/// Decides, for a crowd's agents, which steps each prefers and who gives way to whom.
class CrowdPolicy final : public MovePolicy {
public:
    CrowdPolicy(const CrowdContext& context, const AgentPool& agents, const OccupancyMap& occupancy)
        : context_(context), agents_(agents), occupancy_(occupancy) {}

    Detours detours(int agent, Cell cell) const override;
    Yield yields(int agent, int to) const override;

    /// Whether `agent` has a higher priority than `other`. No two agents are equal.
    bool outranks(int agent, int other) const;
    /// The agent's best step from a cell, ignoring barriers. `stay` at the goal, and where no step leads nearer.
    Direction best_step(int agent, Cell cell) const;
    /// The cells that the agent expects to pass after its moves: its windowed plan, and then its distance field.
    std::vector<Cell> expected_path(int agent, std::size_t max_cells) const;

private:
    Detours detours_ignoring_barriers(int agent, Cell cell) const;

    const CrowdContext& context_;
    const AgentPool& agents_;
    const OccupancyMap& occupancy_;
};

} // namespace cairn::nav
