// The half of `FieldPlanner` that keeps the agents' ways and requests. field_jobs.cpp works on the requests.
#include "crowd/field_planner.hpp"

#include "grid/path_finder.hpp"

namespace cairn::nav {
namespace {

/// A younger field is not replaced because of a barrier or a change of costs.
constexpr Time min_field_age = 30 * one_tick;
/// An agent plans again if others have since made its path an eighth dearer. It looks so often.
constexpr Time traffic_check_interval = 90 * one_tick;
constexpr int max_traffic_path_steps = 512;
/// On a level that is not whole, the tiles of a traffic path stay loaded.
constexpr int max_paged_traffic_path_steps = 48;

/// An agent that has come no nearer in this many turns looks for another path, if its field is this old.
constexpr int stalls_to_reroute = 12;
constexpr Time reroute_age = 240 * one_tick;

} // namespace

FieldPlanner::FieldPlanner(CrowdContext& context, AgentPool& agents, const OccupancyMap& occupancy, TrafficMap& traffic,
                           Guide& guide)
    : context_(context), grid_(context.grid), agents_(agents), occupancy_(occupancy), traffic_(traffic), guide_(guide),
      routes_(context, agents), search_(context.level, occupancy.cells(), &traffic.costs()) {}

FieldPlanner::GroupKey FieldPlanner::group_of(int agent) const {
    const CrowdAgent& state = std::as_const(agents_)[agent];
    return {state.goal.cell, state.type.index(), state.team_occupancy()};
}

bool FieldPlanner::is_on_last_leg(int agent) const {
    const CrowdAgent& state = std::as_const(agents_)[agent];
    return !state.route || state.leg_end + 1 == std::ssize(*state.route);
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
    const auto [users, is_new] = shared_users_.try_emplace(field);
    shared_bytes_ += is_new ? field->bytes() : 0;
    users->second += change;
    if (users->second == 0) {
        shared_bytes_ -= field->bytes();
        shared_users_.erase(users);
        std::erase_if(group_fields_, [&](const auto& entry) { return entry.second.get() == field; });
    }
}

void FieldPlanner::set_goal(int agent, const Place& goal) {
    count_in_group(group_of(agent), -1);
    agents_[agent].goal = goal;
    count_in_group(group_of(agent), 1);
    drop_field(agent);
    guide_.aim_at_goal(agent);
}

void FieldPlanner::drop_field(int agent) {
    CrowdAgent& state = agents_[agent];
    state.route.reset();
    state.leg_end = state.failed_routes = 0;
    assign_way(agent, nullptr, /*is_direct=*/false);
}

void FieldPlanner::request_field(int agent) {
    if (CrowdAgent& state = agents_[agent]; !std::exchange(state.needs_field, true)) {
        // A short search goes first: it ends at once, and its agent is the most likely to be in the way.
        const bool is_near = grid_.estimate(agents_.cell_of(agent), state.goal.cell) <= 8 * straight_length;
        queue_.insert(is_near && state.field == nullptr ? queue_.begin() : queue_.end(), agent);
    }
}

void FieldPlanner::refresh_field(int agent, bool meets_barrier) {
    CrowdAgent& state = agents_[agent];
    const Cell cell = agents_.cell_of(agent);
    // Those who planned first did not see those who come the other way. Lanes form as each plans again.
    if (context_.now >= state.next_traffic_check && has_spare_work() && context_.work_left > 0) {
        state.next_traffic_check = context_.now + traffic_check_interval;
        context_.work_left -= std::ssize(state.traffic_path) / 4;
        const int before = state.traffic_price + 64 * straight_length * static_cast<int>(state.traffic_path.size());
        if (traffic_.price_of(state.traffic_path) - state.traffic_price > before / 8) {
            request_field(agent);
        }
    }
    if (!state.field || state.field->at(cell) == DistanceField::unknown) {
        if (meets_barrier || state.stalled_turns > stalls_to_leave_line || !state.line) {
            request_field(agent);
        }
        return;
    }
    if (!is_on_last_leg(agent) && !state.needs_field && state.field->at(cell) < 4 * tile_side * straight_length &&
        grid_.estimate(grid_.column_of(cell), (*state.route)[state.leg_end].column()) <
            2 * tile_side * straight_length) {
        state.leg_end = std::min(state.leg_end + leg_spots - 2, static_cast<int>(state.route->size()) - 1);
        request_field(agent);
    }
    const Time age = context_.now - state.field->created;
    const bool is_queue_short = has_spare_work();
    const bool is_outdated = state.field->revision != context_.level.revision() && is_queue_short;
    const bool is_jammed = state.stalled_turns > stalls_to_reroute && age > reroute_age && is_queue_short;
    if ((is_jammed && context_.settings.cooperative) || (age >= min_field_age && (meets_barrier || is_outdated))) {
        // The leg has no way round the barrier, but the level may have.
        if (meets_barrier && state.is_cut_off && !state.needs_field) {
            state.route.reset();
            state.leg_end = 0;
        }
        request_field(agent);
    }
}

void FieldPlanner::assign_way(int agent, std::shared_ptr<const DistanceField> field, bool is_direct) {
    CrowdAgent& state = agents_[agent];
    const Cell cell = agents_.cell_of(agent);
    const bool had_field = state.field != nullptr;
    count_user(field.get(), 1);
    count_user(state.field.get(), -1);
    state.field = std::move(field);
    state.is_direct = is_direct;
    state.line = is_direct ? job_.line : Line();
    state.needs_field = state.is_blocked = false;
    state.stalled_turns = state.field ? state.stalled_turns : 0;
    // A new field does not count as progress for an agent that is being pushed back and forth.
    const auto distance_of = [&](Cell at) { return state.has_way() ? guide_.distance_left(agent, at) : 0; };
    if (state.stalled_turns == 0 || !had_field || distance_of(cell) < distance_of(state.best_cell)) {
        state.best_cell = cell;
    }
    state.best_distance = distance_of(state.best_cell);
    update_traffic_path(agent);
}

void FieldPlanner::update_traffic_path(int agent) {
    CrowdAgent& state = agents_[agent];
    std::vector<TrafficStep>& path = state.traffic_path;
    traffic_.count(path, -1);
    path.clear();
    state.is_cut_off = false;
    const int max_steps =
        context_.level.is_whole() || state.field ? max_traffic_path_steps : max_paged_traffic_path_steps;
    const bool looks_for_barriers = state.field && occupancy_.has_barriers(state.team_occupancy());
    Cell cell = agents_.cell_of(agent);
    for (int steps = 0; state.has_way() && steps < max_steps; ++steps) {
        const Direction step = state.field ? guide_.descent(agent, cell) : guide_.line_step(agent, cell);
        const std::optional crossing = step == stay ? guide_.crossing_at(agent, cell) : std::nullopt;
        if (step == stay && !crossing) {
            break;
        }
        // A barrier is one only if the path comes out of it again. Otherwise it is what the agent was sent to.
        const bool was_barred = looks_for_barriers && steps > 0 && occupancy_.is_barrier(agent, cell);
        cell = crossing ? crossing->exit : grid_.neighbour(cell, step);
        state.is_cut_off = state.is_cut_off || (was_barred && !occupancy_.is_barrier(agent, cell));
        if (!crossing) {
            add_traffic_steps(grid_, cell, step, state.type, agent + steps, path);
        }
    }
    context_.work_left -= 2 * std::ssize(path);
    if (!state.has_order || !context_.settings.cooperative) {
        path.clear();
    }
    traffic_.count(path, 1);
    state.traffic_price = traffic_.price_of(path);
    state.next_traffic_check = context_.now + traffic_check_interval;
}

std::size_t FieldPlanner::field_bytes() const {
    std::size_t bytes = shared_bytes_;
    for (const CrowdAgent& state : agents_.all()) {
        bytes += state.field && !state.field->is_shared ? state.field->bytes() : 0;
    }
    return bytes;
}

void FieldPlanner::list_tiles(TilesInUse& used) const {
    const auto add_field = [&](const DistanceField& field) {
        for (const int block : field.numbers()) {
            used.add(block * block_size);
        }
    };
    for (const CrowdAgent& state : agents_.all()) {
        if (state.field && !state.field->is_shared) {
            add_field(*state.field);
        }
        for (const TrafficStep& step : state.traffic_path) {
            used.add(step.to);
        }
    }
    for (const auto& [field, users] : shared_users_) {
        add_field(*field);
    }
    if (job_.agent == no_agent) {
        return;
    }
    used.add(job_.cursor, AgentClass::max_size + 1);
    used.add(job_.line.end);
    if (is_searching()) {
        search_.list_tiles(used);
    }
    const CrowdAgent& state = std::as_const(agents_)[job_.agent];
    for (int spot = std::max(state.leg_end - 2 * leg_spots, 0); state.route && spot <= state.leg_end; ++spot) {
        used.add(GridRect{(*state.route)[spot].column(), (*state.route)[spot].column()}.grown(tile_side));
    }
}

void FieldPlanner::stamp(int agent, bool is_there) {
    const CrowdAgent& state = std::as_const(agents_)[agent];
    const int change = is_there ? 1 : -1;
    count_in_group(group_of(agent), change);
    count_user(state.field.get(), change);
}

void FieldPlanner::stamp_traffic(int agent, bool is_there) {
    if (agents_.contains(agent)) {
        traffic_.count(std::as_const(agents_)[agent].traffic_path, is_there ? 1 : -1);
    }
}

FieldPlanner::Snapshot FieldPlanner::snapshot() const {
    return {{std::from_range, group_fields_},
            {std::from_range, queue_},
            job_.agent != no_agent ? job_ : Job(),
            is_searching() ? search_.snapshot() : DistanceSearch::Snapshot(),
            routes_.snapshot(),
            recent_work_};
}

void FieldPlanner::rewind(const Snapshot& target) {
    group_fields_ = {std::from_range, target.group_fields};
    queue_.assign_range(target.queue);
    job_ = target.job;
    recent_work_ = target.recent_work;
    routes_.rewind(target.routes);
    if (is_searching()) {
        context_.level.grid().prepare(target.search.query.agent);
        search_.rewind(target.search);
    }
}

void FieldPlanner::Job::serialize(Archive& archive) {
    archive(agent, stage, std::get<0>(group), std::get<1>(group), std::get<2>(group), start_time, revision, line,
            cursor, price, least_price, spot);
    archive.expect(stage <= Stage::search && is_valid_time(start_time) && is_valid_time(price) &&
                   is_valid_time(least_price) && spot >= 0 && glm::length(line.from) + glm::length(line.to) < 1e6);
}

} // namespace cairn::nav
