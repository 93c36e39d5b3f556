#include "crowd/lookahead_planner.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::nav {
namespace {

// Plan depths, in steps. The deep search is used when the budget has `deep_search_work` left for each agent.
constexpr int deep_search_depth = 6;
constexpr int shallow_search_depth = 3;
constexpr int deep_search_work = 200;

/// The work of one expansion in space and time.
constexpr int expansion_work = 5;
/// An agent that has come no nearer in more turns than this stops avoiding others' plans, and relies on its priority.
constexpr int max_stalls_with_plan = 6;

} // namespace

void LookaheadPlanner::advance_clock(Time span) {
    if (!agents_.empty()) {
        timesteps_ += agents_.mean_speed() * static_cast<double>(span) / one_tick;
    }
}

void LookaheadPlanner::replan(std::span<const int> agents) {
    const int depth =
        context_.work_left > std::ssize(agents) * deep_search_work ? deep_search_depth : shallow_search_depth;
    for (const int agent : agents) {
        replan_agent(agent, depth);
    }
}

void LookaheadPlanner::replan_agent(int agent, int depth) {
    CrowdAgent& state = agents_[agent];
    WindowedPlan& plan = state.plan;
    const bool uses_plan = context_.settings.cooperative && state.field && state.stalled_turns <= max_stalls_with_plan;
    // When the budget is spent, the agent continues with its old plan.
    if (uses_plan && context_.work_left <= 0 && plan.length > 0) {
        return;
    }
    astar_.release(plan);
    pibt_[agent].preferred_step = Pibt::no_step;
    if (!uses_plan || context_.work_left <= 0) {
        return;
    }
    const double timesteps_per_step = agents_.mean_speed() * static_cast<double>(state.traits.step_time) / one_tick;
    plan.start = agents_.cell_of(agent);
    plan.size = agents_.size_of(agent);
    plan.start_time = static_cast<std::int64_t>(timesteps_ * WindowedPlan::timestep);
    plan.step_time = std::lround(std::clamp(timesteps_per_step, 0.25, 8.0) * WindowedPlan::timestep);
    plan.heading = std::min(pibt_[agent].heading, stay);
    occupancy_.set_standing(agent, false);
    const int expansions =
        astar_.search(agent, plan, {.depth = depth, .max_expansions = 60, .standing = occupancy_.cells()});
    context_.work_left -= expansions * expansion_work * plan.size;
    astar_.reserve(plan);
    state.plan_progress = 0;
    pibt_[agent].preferred_step = plan.steps[0];
}

void LookaheadPlanner::follow_steps() {
    for (const int agent : pibt_.decided()) {
        CrowdAgent& state = agents_[agent];
        Pibt::AgentState& decision = pibt_[agent];
        const bool moves = decision.step != stay;
        if (moves && (decision.step != decision.preferred_step || ++state.plan_progress >= state.plan.length)) {
            astar_.release(state.plan);
        }
        const bool continues = moves && state.plan_progress < state.plan.length;
        decision.preferred_step = continues ? state.plan.steps[state.plan_progress] : Pibt::no_step;
    }
}

void LookaheadPlanner::rewind(double timesteps, std::span<const AgentPool::Change> changes) {
    timesteps_ = timesteps;
    for (const auto [agent, from, to] : changes) {
        if (WindowedPlan old = from->state.plan; old != to->state.plan) {
            astar_.release(old);
            astar_.reserve(to->state.plan);
        }
    }
}

} // namespace cairn::nav
