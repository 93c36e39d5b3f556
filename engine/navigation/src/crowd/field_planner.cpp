#include "crowd/field_planner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace cairn::nav {
namespace {

/// When this many agents have the same goal, they share a field of the whole grid.
constexpr int min_agents_to_share = 4;
constexpr std::size_t max_shared_bytes = 128UL << 20U;
/// An older shared field is not given to more agents.
constexpr Time max_shared_age = 600 * one_tick;
/// A younger field is not replaced because of a barrier or a change of costs.
constexpr Time min_field_age = 30 * one_tick;
/// In sixteenths.
constexpr int max_extra_heuristic_weight = 12;
constexpr std::size_t max_traffic_path_steps = 512;

/// An agent that has come no nearer in this many turns looks for another path, if its field is this old.
constexpr int stalls_to_reroute = 12;
constexpr Time reroute_age = 240 * one_tick;
/// After this many turns, the new path stays well clear of standing teammates.
constexpr int stalls_to_avoid_teammates = 48;

} // namespace

FieldPlanner::FieldPlanner(CrowdContext& context, AgentPool& agents, const OccupancyMap& occupancy,
                           const CrowdPolicy& policy)
    : context_(context), agents_(agents), occupancy_(occupancy), policy_(policy), traffic_(context.grid),
      search_(context.grid, occupancy.cells(), traffic_.costs()) {}

FieldPlanner::GroupKey FieldPlanner::group_of(int agent) const {
    return {agents_[agent].goal, agents_.size_of(agent), agents_[agent].team_occupancy()};
}

void FieldPlanner::count_in_group(const GroupKey& key, int change) {
    if (std::get<0>(key) == no_cell) {
        return;
    }
    const auto group = groups_.try_emplace(key).first;
    group->second += change;
    if (group->second == 0) {
        groups_.erase(group);
    }
}

void FieldPlanner::count_user(const DistanceField* field, int change) {
    if (field == nullptr || !field->is_shared) {
        return;
    }
    const auto users = shared_users_.try_emplace(field).first;
    users->second += change;
    if (users->second == 0) {
        shared_users_.erase(users);
        std::erase_if(group_fields_, [&](const auto& entry) { return entry.second.get() == field; });
    }
}

void FieldPlanner::set_goal(int agent, Cell goal) {
    count_in_group(group_of(agent), -1);
    agents_[agent].goal = goal;
    count_in_group(group_of(agent), 1);
    drop_field(agent);
}

void FieldPlanner::request_field(int agent) {
    if (CrowdAgent& state = agents_[agent]; !std::exchange(state.needs_field, true)) {
        // A short search goes first: it ends at once, and its agent is the most likely to be in the way.
        const bool is_near = context_.grid.estimate(agents_.cell_of(agent), state.goal) <= 8 * straight_length;
        queue_.insert(is_near && state.field == nullptr ? queue_.begin() : queue_.end(), agent);
    }
}

void FieldPlanner::refresh_field(int agent, bool meets_barrier) {
    const CrowdAgent& state = agents_[agent];
    const Time age = context_.now - state.field->created;
    const bool is_queue_short = queue_.size() < 8;
    const bool is_outdated = state.field->revision != revision_ && is_queue_short;
    const bool is_jammed = state.stalled_turns > stalls_to_reroute && age > reroute_age && is_queue_short;
    if ((is_jammed && context_.settings.cooperative) || (age >= min_field_age && (meets_barrier || is_outdated))) {
        request_field(agent);
    }
}

void FieldPlanner::note_cost_change(bool removes_wall) {
    ++revision_;
    wall_removal_revision_ = removes_wall ? revision_ : wall_removal_revision_;
}

void FieldPlanner::assign_field(int agent, std::shared_ptr<const DistanceField> field) {
    CrowdAgent& state = agents_[agent];
    state.stalled_turns = state.field && field ? state.stalled_turns : 0;
    count_user(field.get(), 1);
    count_user(state.field.get(), -1);
    state.field = std::move(field);
    state.needs_field = false;
    state.is_blocked = false;
    // A new field does not count as progress for an agent that is being pushed back and forth.
    const auto distance_of = [&](Cell cell) { return state.field ? state.field->at(context_.grid, cell) : 0; };
    if (state.stalled_turns == 0 || distance_of(agents_.cell_of(agent)) < distance_of(state.best_cell)) {
        state.best_cell = agents_.cell_of(agent);
    }
    state.best_distance = distance_of(state.best_cell);
    update_traffic_path(agent);
}

void FieldPlanner::update_traffic_path(int agent) {
    const Grid& grid = context_.grid;
    CrowdAgent& state = agents_[agent];
    TrafficPath& path = state.traffic_path;
    traffic_.remove(path);
    path.steps.clear();
    path.start = agents_.cell_of(agent);
    const bool is_counted = state.field && state.has_order && context_.settings.cooperative;
    for (Cell cell = path.start; is_counted && path.steps.size() < max_traffic_path_steps;) {
        const Direction step = policy_.best_step(agent, cell);
        if (step == stay) {
            break;
        }
        cell = grid.neighbour(cell, step);
        // Traffic weighs more where a cell has at most two exits, since agents cannot pass each other there.
        path.steps.emplace_back(step, std::popcount(grid.exits(cell)) <= 2 ? 4 : 1);
    }
    traffic_.add(path);
    context_.work_left -= 3 * std::ssize(path.steps);
}

int FieldPlanner::process_requests() {
    while (context_.work_left > 0 && (search_agent_ != no_agent || !queue_.empty())) {
        if (search_agent_ == no_agent) {
            const int agent = queue_.front();
            queue_.pop_front();
            context_.work_left -= 10;
            begin_search(agent);
        } else if (search_.resume(context_.work_left)) {
            if (const int agent = std::exchange(search_agent_, no_agent); !finish_search(agent)) {
                return agent;
            }
        }
    }
    return no_agent;
}

// Starts no search if the request was cancelled, or if a recent shared field covers the agent.
void FieldPlanner::begin_search(int agent) {
    const Grid& grid = context_.grid;
    const CrowdAgent& state = agents_[agent];
    if (!state.needs_field) {
        return;
    }
    const int size = agents_.size_of(agent);
    Cell start = agents_.cell_of(agent);
    if (const unsigned exits = grid.exits(start, size); exits != 0 && !grid.fits(start, size)) {
        start = grid.neighbour(start, std::countr_zero(exits));
    }
    const auto found = group_fields_.find(group_of(agent));
    const std::shared_ptr<const DistanceField> shared = found != group_fields_.end() ? found->second : nullptr;
    const bool is_recent = shared && shared->revision == revision_ && context_.now - shared->created < max_shared_age &&
                           (!state.field || shared->created > state.field->created);
    if (is_recent && shared->at(grid, start) != DistanceField::unknown) {
        assign_field(agent, shared);
        return;
    }
    const bool shares = groups_.at(group_of(agent)) >= min_agents_to_share && !is_recent &&
                        (shared_users_.size() + 1) * grid.cell_count() * sizeof(std::uint16_t) <= max_shared_bytes;
    // Heavy traffic makes A*'s heuristic far too low, so that an unweighted search would cover the grid.
    const int extra_weight = static_cast<int>(
        std::min<std::int64_t>(traffic_.total_steps() * 4 / grid.cell_count(), max_extra_heuristic_weight));
    // A large teammate may need several steps to clear the path, so that a push never moves it out of the way.
    const bool avoids_teammates = state.stalled_turns > stalls_to_avoid_teammates && !shares;
    search_.begin({.goal = state.goal,
                   .start = start,
                   .size = size,
                   .extent = shares ? DistanceSearch::Extent::whole_grid : DistanceSearch::Extent::path_corridor,
                   .team = state.team_occupancy(),
                   .teammate_cost = straight_length * (avoids_teammates ? 20 : 1),
                   .heuristic_weight = 16 + extra_weight,
                   .has_barriers = occupancy_.has_barriers(state.team_occupancy())});
    search_agent_ = agent;
    search_start_time_ = context_.now;
    search_revision_ = revision_;
}

bool FieldPlanner::finish_search(int agent) {
    const DistanceSearch::Query& query = search_.query();
    if (!agents_[agent].needs_field || group_of(agent) != GroupKey(query.goal, query.size, query.team)) {
        return true;
    }
    if (search_.has_reached(query.start)) {
        const auto field = std::make_shared<DistanceField>(search_.make_field(context_.work_left));
        field->created = search_start_time_;
        field->revision = search_revision_;
        if (field->is_shared) {
            group_fields_[group_of(agent)] = field;
        }
        assign_field(agent, field);
        return true;
    }
    // A wall that was removed during the search may have opened a path.
    if (wall_removal_revision_ > search_revision_) {
        queue_.push_back(agent);
        return true;
    }
    agents_[agent].needs_field = false;
    return false;
}

std::size_t FieldPlanner::field_bytes() const {
    std::size_t bytes = 0;
    for (const CrowdAgent& state : agents_.all()) {
        bytes += state.field && !state.field->is_shared ? state.field->bytes() : 0;
    }
    for (const auto& [field, users] : shared_users_) {
        bytes += field->bytes();
    }
    return bytes;
}

FieldPlanner::Snapshot FieldPlanner::snapshot() const {
    Snapshot taken{revision_, wall_removal_revision_, {std::from_range, group_fields_}, {std::from_range, queue_}};
    if (search_agent_ != no_agent) {
        taken.search_agent = search_agent_;
        taken.search_start_time = search_start_time_;
        taken.search_revision = search_revision_;
        taken.search = search_.snapshot();
    }
    return taken;
}

void FieldPlanner::rewind(const Snapshot& target, std::span<const AgentPool::Change> changes) {
    const auto group_of_saved = [](const AgentPool::Saved& saved) {
        return GroupKey(saved.state.goal, saved.placed.size, saved.state.team_occupancy());
    };
    for (const auto [agent, from, to] : changes) {
        if (from->state.traffic_path != to->state.traffic_path) {
            traffic_.remove(from->state.traffic_path);
            traffic_.add(to->state.traffic_path);
        }
        if (group_of_saved(*from) != group_of_saved(*to)) {
            count_in_group(group_of_saved(*from), -1);
            count_in_group(group_of_saved(*to), 1);
        }
        if (from->state.field != to->state.field) {
            count_user(from->state.field.get(), -1);
            count_user(to->state.field.get(), 1);
        }
    }
    group_fields_ = {std::from_range, target.group_fields};
    revision_ = target.revision;
    wall_removal_revision_ = target.wall_removal_revision;
    queue_.assign_range(target.queue);
    search_agent_ = target.search_agent;
    if (search_agent_ != no_agent) {
        search_start_time_ = target.search_start_time;
        search_revision_ = target.search_revision;
        search_.rewind(target.search);
        context_.grid.prepare_size(target.search.query.size);
    }
}

} // namespace cairn::nav
