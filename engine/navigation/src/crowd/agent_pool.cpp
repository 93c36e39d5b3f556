#include "crowd/agent_pool.hpp"

#include <cairn/schema/archive.hpp>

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
    agents_[agent].exists = true;
    agents_[agent].traits = traits;
    // An agent that is pushed in the middle of a step has two moves.
    agents_[agent].moves.reserve(2);
    total_speed_ += steps_per_tick(traits);
    pibt_.place(agent, cell, size);
    return agent;
}

void AgentPool::remove(int agent) {
    CrowdAgent& state = agents_[agent];
    pibt_.remove(agent);
    total_speed_ -= steps_per_tick(state.traits);
    // The index stays in `active_` until the next tick, even if it is reused before then.
    state = {.is_active = state.is_active};
    busy_until_[agent] = 0;
    free_indices_.push_back(agent);
}

void AgentPool::set_traits(int agent, const AgentTraits& traits) {
    total_speed_ += steps_per_tick(traits) - steps_per_tick(agents_[agent].traits);
    agents_[agent].traits = traits;
}

void AgentPool::activate(int agent) {
    if (CrowdAgent& state = agents_[agent]; !std::exchange(state.is_active, true)) {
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
        CrowdAgent& state = agents_[agent];
        state.is_active = state.exists && (state.has_order || !state.is_standing || cell_of(agent) != state.goal ||
                                           context_.grid.cost(state.goal) == 0);
        return !state.is_active;
    });
}

bool AgentPool::has_valid_lists() const {
    const auto indices_where = [&](auto test) {
        return std::vector(std::from_range, std::views::iota(0, index_limit()) | std::views::filter(test));
    };
    const auto sorted = [](std::vector<int> indices) {
        std::ranges::sort(indices);
        return indices;
    };
    return sorted(free_indices_) == indices_where([&](int agent) { return !agents_[agent].exists; }) &&
           sorted(active_) == indices_where([&](int agent) { return agents_[agent].is_active; });
}

void AgentPool::serialize(Archive& archive) {
    archive(agents_, free_indices_, active_, total_speed_);
    archive.expect(!archive.is_reading() || (has_valid_lists() && std::abs(total_speed_) < 1e9));
    busy_until_.resize(agents_.size());
    Grid& grid = context_.grid;
    const auto is_occupied = [&](Cell cell) { return occupant(cell) != no_agent; };
    for (int agent = 0; agent < index_limit(); ++agent) {
        if (!contains(agent)) {
            continue;
        }
        Pibt::AgentState placed = archive.is_reading() ? Pibt::AgentState() : pibt_[agent];
        archive(placed.cell, placed.size, placed.preferred_step, placed.heading);
        if (archive.is_reading() && archive.expect(agents_[agent].is_valid(grid, placed.cell, placed.size) &&
                                                   !grid.any_covered(placed.cell, placed.size, is_occupied) &&
                                                   std::max(placed.preferred_step, placed.heading) <= Pibt::no_step)) {
            grid.prepare_size(placed.size);
            pibt_.place(agent, placed.cell, placed.size);
            pibt_[agent] = placed;
            update_busy_until(agent);
        }
    }
}

} // namespace cairn::nav
