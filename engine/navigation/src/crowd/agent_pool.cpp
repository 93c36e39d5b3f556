#include "crowd/agent_pool.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace cairn::nav {
namespace {

double steps_per_tick(const AgentTraits& traits) {
    return static_cast<double>(one_tick) / static_cast<double>(traits.step_time);
}

} // namespace

int AgentPool::add(Cell cell, int size, const AgentTraits& traits) {
    if (free_indices_.empty()) {
        free_indices_.push_back(index_limit());
        agents_.emplace_back();
        busy_until_.emplace_back();
    }
    const int agent = free_indices_.back();
    free_indices_.pop_back();
    changes_.mark(agent);
    agents_[agent].exists = true;
    agents_[agent].traits = traits;
    // An agent that is pushed in the middle of a step has two moves.
    agents_[agent].moves.reserve(2);
    total_speed_ += steps_per_tick(traits);
    pibt_.place(agent, cell, size);
    return agent;
}

void AgentPool::remove(int agent) {
    CrowdAgent& state = (*this)[agent];
    pibt_.remove(agent);
    total_speed_ -= steps_per_tick(state.traits);
    // The index stays in `active_` until the next tick, even if it is reused before then.
    state = {.is_active = state.is_active};
    busy_until_[agent] = 0;
    free_indices_.push_back(agent);
}

void AgentPool::set_traits(int agent, const AgentTraits& traits) {
    total_speed_ += steps_per_tick(traits) - steps_per_tick(agents_[agent].traits);
    (*this)[agent].traits = traits;
}

void AgentPool::activate(int agent) {
    if (CrowdAgent& state = (*this)[agent]; !std::exchange(state.is_active, true)) {
        state.last_rest = context_.now;
        state.next_turn = std::max(state.moves_end, context_.now);
        active_.push_back(agent);
    }
}

void AgentPool::deactivate_resting() {
    std::erase_if(active_, [&, tick_end = context_.tick_end](int agent) {
        if (busy_until_[agent] >= tick_end) {
            return false;
        }
        CrowdAgent& state = (*this)[agent];
        state.is_active = state.exists && (state.has_order || !state.is_standing || cell_of(agent) != state.goal ||
                                           context_.grid.cost(state.goal) == 0);
        return !state.is_active;
    });
}

const AgentPool::Saved& AgentPool::Snapshot::operator[](std::size_t agent) const {
    static const Saved unused;
    return agents[agent] ? *agents[agent] : unused;
}

void AgentPool::capture() {
    const auto capture_agent = [&](int agent) {
        const CrowdAgent& state = agents_[agent];
        const Pibt::AgentState placed = state.exists ? pibt_[agent] : Pibt::AgentState();
        if (const Saved& old = captured_[agent]; old.placed != placed || old.state != state) {
            captured_.agents.edit(agent) = std::make_shared<const Saved>(state, placed);
        }
    };
    if (!changes_.is_tracking()) {
        std::ranges::for_each(std::views::iota(0, index_limit()), capture_agent);
    }
    std::ranges::for_each(changes_.take(), capture_agent);
}

AgentPool::Snapshot AgentPool::snapshot() {
    capture();
    return {captured_.agents, index_limit(), free_indices_, active_, total_speed_};
}

void AgentPool::rewind(const Snapshot& target, const std::function<void(std::span<const Change>)>& on_changes) {
    capture();
    std::vector<Change> changes;
    captured_.agents.for_each_difference(target.agents, [&](std::size_t agent) {
        changes.push_back({static_cast<int>(agent), &captured_[agent], &target[agent]});
    });
    on_changes(changes);
    for (const Change& change : changes) {
        if (change.from->state.exists) {
            pibt_.remove(change.agent);
        }
    }
    agents_.resize(target.index_limit);
    busy_until_.resize(target.index_limit);
    for (const auto [agent, from, to] : changes) {
        if (agent >= index_limit()) {
            break;
        }
        agents_[agent] = to->state;
        update_busy_until(agent);
        if (to->state.exists) {
            context_.grid.prepare_size(to->placed.size);
            pibt_.place(agent, to->placed.cell, to->placed.size);
            pibt_[agent] = to->placed;
        }
    }
    captured_.agents = target.agents;
    free_indices_ = target.free_indices;
    active_ = target.active;
    total_speed_ = target.total_speed;
}

} // namespace cairn::nav
