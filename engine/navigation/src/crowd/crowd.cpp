#include "crowd/crowd.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/archive.hpp>

#include <algorithm>
#include <utility>

namespace cairn::nav {
namespace {

/// The fixed work of one agent's turn.
constexpr int turn_work = 20;
/// A tick allows this many turns, however small the budget is.
constexpr int min_turns = 32;
/// How many cells of its path an agent checks in each turn.
constexpr int scanned_cells = 4;
/// An idle agent that was pushed aside gives up returning after this many turns without progress.
constexpr int stalls_to_give_up_return = 90;

} // namespace

Crowd::Crowd(Grid grid, std::uint64_t seed)
    : context_{std::move(grid)}, policy_(context_, agents_, occupancy_), pibt_(context_.grid, policy_, seed),
      agents_(context_, pibt_), occupancy_(context_.grid, agents_), fields_(context_, agents_, occupancy_, policy_),
      lookahead_(context_, agents_, occupancy_, pibt_, policy_),
      goals_(context_, agents_, occupancy_, fields_, lookahead_),
      scheduler_(context_, agents_, occupancy_, pibt_, lookahead_),
      deadlocks_(context_, agents_, occupancy_, policy_, pibt_, scheduler_),
      path_finder_(context_.grid, occupancy_.obstacle_cells()), cost_tracker_(context_.grid.cell_count()) {}

void Crowd::set_cost(Cell cell, int cost) {
    if (cost == grid().cost(cell)) {
        return;
    }
    fields_.note_cost_change(grid().cost(cell) == 0);
    context_.grid.set_cost(cell, cost);
    cost_tracker_.mark(cell);
    if (cost == 0 && goals_.claimant(cell) != no_agent) {
        agents_.activate(goals_.claimant(cell));
    }
}

int Crowd::add_agent(int x, int y, int size, const AgentTraits& traits) {
    context_.grid.prepare_size(size);
    const auto is_taken = [&](Cell cell) {
        return agents_.occupant(cell) != no_agent || goals_.claimant(cell) != no_agent ||
               occupancy_.has_obstacle(cell) || scheduler_.is_being_vacated(cell);
    };
    const auto is_free = [&](Cell cell) { return !grid().any_covered(cell, size, is_taken); };
    const Cell walkable = grid().nearest_walkable(x, y, size, std::max(grid().width(), grid().height()));
    const Cell cell = walkable == no_cell ? no_cell : goals_.find_nearest(walkable, size, is_free);
    if (cell == no_cell) {
        return no_agent;
    }
    const int agent = agents_.add(cell, size, traits);
    goals_.claim_near(agent, cell);
    occupancy_.set_standing(agent, true);
    return agent;
}

void Crowd::remove_agent(int agent) {
    goals_.set_goal(agent, no_cell);
    occupancy_.set_standing(agent, false);
    lookahead_.drop_plan(agent);
    agents_.remove(agent);
}

void Crowd::set_traits(int agent, const AgentTraits& traits) {
    const CrowdAgent& state = agents_[agent];
    const Cell goal = state.goal;
    const bool had_claim = state.has_claim;
    // Fields are grouped by team, so the goal is cleared under the old team and set again under the new one.
    const bool changes_team = traits.team != state.traits.team;
    if (changes_team) {
        goals_.set_goal(agent, no_cell);
    }
    agents_.set_traits(agent, traits);
    if (changes_team) {
        had_claim ? goals_.claim_near(agent, goal) : goals_.set_goal(agent, goal);
    }
    occupancy_.set_standing(agent, state.is_standing);
}

void Crowd::go_to(int agent, Cell destination) {
    CrowdAgent& state = agents_[agent];
    if (state.has_order && destination == state.destination && destination != no_cell) {
        return;
    }
    agents_.activate(agent);
    state.last_rest = state.has_order ? state.last_rest : now();
    state.has_order = true;
    state.destination = destination;
    state.next_turn = std::max(state.moves_end, now());
    goals_.set_goal(agent, destination);
    occupancy_.set_standing(agent, state.is_standing);
    if (destination != no_cell && state.field == nullptr) {
        fields_.request_field(agent);
    }
}

void Crowd::stop(int agent) {
    if (std::exchange(agents_[agent].has_order, false)) {
        agents_[agent].destination = no_cell;
        goals_.claim_near(agent, agents_.cell_of(agent));
    }
}

void Crowd::tick(Time span) {
    const std::int64_t budget = context_.settings.budget;
    context_.tick_end = now() + span;
    events_.clear();
    agents_.deactivate_resting();
    lookahead_.advance_clock(span);

    // Fields come first, so that a new order takes effect at once, but up to half of the budget is reserved for turns.
    context_.work_left = budget;
    compute_fields(budget - std::min(expected_turn_work_, budget / 2));
    const std::int64_t before_turns = context_.work_left;
    take_turns();
    expected_turn_work_ = (before_turns - context_.work_left) * 5 / 4;
    compute_fields(context_.work_left);
    work_done_ = budget - context_.work_left;

    context_.now = context_.tick_end;
    finish_moves();
}

// Spends about `allowance` of the remaining budget at most, and stops the agents whose goals prove unreachable.
void Crowd::compute_fields(std::int64_t allowance) {
    const std::int64_t reserved = context_.work_left - allowance;
    context_.work_left = allowance;
    for (int agent = fields_.process_requests(); agent != no_agent; agent = fields_.process_requests()) {
        if (std::exchange(agents_[agent].has_order, false)) {
            events_.push_back({agent, false});
        }
        agents_[agent].destination = no_cell;
        goals_.claim_near(agent, agents_.cell_of(agent));
    }
    context_.work_left += reserved;
}

void Crowd::collect_due_agents() {
    due_.clear();
    for (const int agent : agents_.active()) {
        if (agents_.busy_until(agent) < context_.tick_end && is_due(agent)) {
            due_.push_back(agent);
        }
    }
    // When too many are due at once, those that have waited longest go first. That also staggers their later turns.
    const std::size_t max_turns = std::max<std::int64_t>(context_.settings.budget / (3 * turn_work), min_turns);
    if (due_.size() > max_turns) {
        std::ranges::stable_sort(due_, {}, [&](int agent) { return agents_[agent].next_turn; });
        due_.resize(max_turns);
    }
}

void Crowd::take_turns() {
    collect_due_agents();
    context_.work_left -= turn_work * std::ssize(due_);
    // Each field has left the CPU cache since its agent's last turn. A separate loop lets the cache misses overlap.
    for (const int agent : due_) {
        if (const DistanceField* field = agents_[agent].field.get()) {
            const Cell cell = agents_.cell_of(agent);
            for (const int row : {-3, 3}) {
                __builtin_prefetch(&field->at(grid().x_of(cell), grid().y_of(cell) + row));
            }
        }
    }
    for (const int agent : due_) {
        check_path(agent);
    }
    std::erase_if(due_, [&](int agent) { return agents_.is_at_goal(agent); });
    std::ranges::sort(due_, [&](int first, int second) { return policy_.outranks(first, second); });
    if (context_.settings.cooperative) {
        // The resolver runs one search in a tick at most. The agents that it moves are no longer due.
        std::ranges::any_of(due_, [&](int agent) { return deadlocks_.try_resolve(agent); });
        std::erase_if(due_, [&](int agent) { return !is_due(agent); });
    }
    lookahead_.replan(due_);
    for (const int agent : due_) {
        pibt_.plan_step(agent);
    }
    scheduler_.commit_round();
    // An agent that is still due was given no move, so it waits.
    for (const int agent : due_) {
        if (CrowdAgent& state = agents_[agent]; is_due(agent)) {
            state.next_turn = now() + std::max(state.traits.step_time / 3, one_tick);
            lookahead_.drop_plan(agent);
            occupancy_.set_standing(agent, true);
        }
    }
}

Crowd::PathAhead Crowd::scan_path(int agent) const {
    const CrowdAgent& state = agents_[agent];
    Cell cell = agents_.cell_of(agent);
    PathAhead ahead{.is_near_goal = cell == state.goal};
    for (int index = 0; index < scanned_cells && cell != state.goal && !ahead.is_dead_end; ++index) {
        const Direction step = policy_.best_step(agent, cell);
        ahead.is_dead_end = step == stay;
        ahead.meets_barrier =
            ahead.meets_barrier || (!ahead.is_dead_end && occupancy_.is_step_blocked(agent, cell, step));
        ahead.first_step_is_blocked = index == 0 ? ahead.meets_barrier : ahead.first_step_is_blocked;
        cell = grid().neighbour(cell, step);
        const int claimant = goals_.claimant(cell);
        ahead.is_near_goal =
            ahead.is_near_goal || cell == state.goal ||
            (claimant != no_agent && state.has_order && agents_[claimant].destination == state.destination);
    }
    return ahead;
}

// Claims a goal when the agent is near its destination, requests a field when it needs one, and tracks its progress.
void Crowd::check_path(int agent) {
    CrowdAgent& state = agents_[agent];
    const Cell cell = agents_.cell_of(agent);
    if (state.goal == no_cell) {
        events_.push_back({agent, false});
        stop(agent);
    }
    if (state.has_claim && !grid().fits(state.goal, agents_.size_of(agent)) && state.destination != state.goal) {
        goals_.claim_near(agent, state.goal);
    }
    if (!state.has_order && state.stalled_turns > stalls_to_give_up_return) {
        goals_.claim_current_cell(agent);
    }
    const PathAhead ahead = scan_path(agent);
    state.is_blocked =
        (state.field == nullptr && state.has_order) || (ahead.first_step_is_blocked && state.is_standing);
    const bool is_goal_taken = state.has_claim && cell != state.goal && occupancy_.is_barrier(agent, state.goal);
    if (ahead.is_near_goal && (!state.has_claim || is_goal_taken) && (context_.work_left > 0 || cell == state.goal)) {
        goals_.claim_near(agent, state.has_claim || !state.has_order ? state.goal : state.destination);
    }
    if (cell == state.goal) {
        return;
    }
    if (state.field == nullptr) {
        fields_.request_field(agent);
        return;
    }
    ahead.is_dead_end ? fields_.request_field(agent) : fields_.refresh_field(agent, ahead.meets_barrier);
    const int distance = state.field->at(grid(), cell);
    state.stalled_turns = distance < state.best_distance || state.is_blocked ? 0 : state.stalled_turns + 1;
    if (distance < state.best_distance) {
        state.best_distance = distance;
        state.best_cell = cell;
    }
    state.last_rest = state.is_blocked ? now() : state.last_rest;
}

// Removes the moves that have ended, and brings the agents that have reached their goals to rest.
void Crowd::finish_moves() {
    for (const int agent : agents_.active()) {
        if (agents_.busy_until(agent) > now()) {
            continue;
        }
        CrowdAgent& state = agents_[agent];
        while (!state.moves.empty() && state.moves.front().end <= now()) {
            state.moves.erase(state.moves.begin());
        }
        agents_.update_busy_until(agent);
        if (state.moves.empty() && agents_.is_at_goal(agent)) {
            if (std::exchange(state.has_order, false)) {
                events_.push_back({agent, true});
            }
            fields_.drop_field(agent);
            lookahead_.drop_plan(agent);
            pibt_[agent].preferred_step = Pibt::no_step;
            occupancy_.set_standing(agent, true);
        }
    }
}

void Crowd::hash(Hasher& hasher) const {
    hasher.add(pibt_.random.state);
    hasher.add(now());
    hasher.add(fields_.grid_revision());
    hasher.add(fields_.queue_length());
    for (int agent = 0; agent < agents_.index_limit(); ++agent) {
        const CrowdAgent& state = agents_[agent];
        if (!state.exists) {
            continue;
        }
        hasher.add(std::array<Time, 7>{agent, agents_.cell_of(agent), state.destination, state.goal, state.last_rest,
                                       state.next_turn, state.field ? state.field->created : -1});
        for (const Move& move : state.moves) {
            hasher.add(std::array<Time, 3>{move.step, move.start, move.end});
        }
    }
    for (Cell cell = 0; cell < grid().cell_count(); ++cell) {
        hasher.add(static_cast<std::uint8_t>(grid().cost(cell)));
    }
}

CrowdSnapshot Crowd::snapshot() {
    return {.now = context_.now,
            .random = pibt_.random,
            .expected_turn_work = expected_turn_work_,
            .timesteps = lookahead_.timesteps(),
            .costs = cost_tracker_.snapshot(cost_reader()),
            .occupancy = occupancy_.snapshot(),
            .agents = agents_.snapshot(),
            .fields = fields_.snapshot(),
            .history = scheduler_.snapshot()};
}

void Crowd::rewind(const CrowdSnapshot& target) {
    context_.now = target.now;
    pibt_.random = target.random;
    expected_turn_work_ = target.expected_turn_work;
    cost_tracker_.rewind(target.costs, cost_reader(), [&](Cell cell, int cost) { context_.grid.set_cost(cell, cost); });
    occupancy_.rewind(target.occupancy);
    agents_.rewind(target.agents, [&](std::span<const AgentPool::Change> changes) {
        fields_.rewind(target.fields, changes);
        lookahead_.rewind(target.timesteps, changes);
        goals_.rewind(changes);
    });
    scheduler_.rewind(target.history);
}

void Crowd::read(Archive& archive) {
    CrowdSnapshot saved{.costs = cost_tracker_.snapshot(cost_reader())};
    saved.serialize(archive, grid().cell_count());
    if (archive.ok() && archive.expect(saved.is_valid(grid()))) {
        rewind(saved);
        archive.expect(fields_.is_consistent());
    }
}

} // namespace cairn::nav
