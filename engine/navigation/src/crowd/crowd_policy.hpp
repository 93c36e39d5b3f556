#pragma once

#include "crowd/guide.hpp"

namespace cairn::nav {

class MoveScheduler;

/// Decides, for a crowd's agents, which steps each may take and who gives way to whom.
class CrowdPolicy final : public MovePolicy {
public:
    CrowdPolicy(const CrowdContext& context, const AgentPool& agents, const OccupancyMap& occupancy, const Guide& guide,
                const MoveScheduler& scheduler)
        : context_(context), agents_(agents), occupancy_(occupancy), guide_(guide), scheduler_(scheduler) {}

    Detours detours(int agent, Cell cell) const override;
    unsigned likely_steps(int agent, Cell /*cell*/) const override { return 1U << way_of(agent) & 0xFFU; }
    Yield yields(int agent, int pusher, int root) const override;
    bool is_available(int agent, Cell cell) const override;

    /// The higher goes first. No two agents have the same.
    using Rank = std::tuple<int, int, Time, int>;
    Rank rank_of(int agent) const;
    /// Whether `agent` would let itself be moved for `other`, if it were not busy.
    bool makes_way(int agent, int other) const;
    /// Whether both go the same way, so that `other` gains nothing by pushing `agent` aside.
    bool is_queued_ahead(int agent, int other) const;
    bool is_getting_out(int agent) const {
        return !agents_[agent].way_out.empty() && agents_[agent].way_out_from == agents_.cell_of(agent);
    }

private:
    /// The direction that it is going in, or wants to. Unlike its field, this is quick to read.
    Direction way_of(int agent) const { return agents_.is_at_goal(agent) ? stay : agents_[agent].wanted_step; }
    /// Whether it is in a place that is one agent wide, is just out of one, or follows another in.
    bool has_right_of_way(int agent) const;
    Detours way_out_detours(int agent, Cell cell) const;

    const CrowdContext& context_;
    const AgentPool& agents_;
    const OccupancyMap& occupancy_;
    const Guide& guide_;
    const MoveScheduler& scheduler_;
};

} // namespace cairn::nav
