// The half of `FieldPlanner` that works on the requests.
#include "crowd/field_planner.hpp"

#include "grid/path_finder.hpp"

namespace cairn::nav {
namespace {

/// When this many agents have the same goal, they share a field.
constexpr int min_agents_to_share = 4;
constexpr std::size_t max_shared_bytes = 128UL << 20U;
/// An older shared field is not given to more agents.
constexpr Time max_shared_age = 600 * one_tick;
/// In sixteenths: the most that traffic adds to the weight of A*'s heuristic, and the most that a backlog adds.
constexpr int max_traffic_weight = 12;
constexpr int max_backlog_weight = 8;
/// After this many turns without progress, an agent's new path stays well clear of standing teammates.
constexpr int stalls_to_avoid_teammates = 48;
/// A line will do if costs and traffic add no more than this many sixteenths to it.
constexpr int max_line_surcharge = 3;
constexpr int max_failed_routes = 3;

} // namespace

int FieldPlanner::process_routes() {
    for (int agent = routes_.process_requests(); agent != no_agent; agent = routes_.process_requests()) {
        if (!agents_[agent].route) {
            agents_[agent].needs_field = false;
            return agent;
        }
        queue_.push_front(agent);
    }
    return no_agent;
}

int FieldPlanner::process_requests() {
    while (context_.work_left > 0 && (job_.agent != no_agent || !queue_.empty())) {
        if (job_.agent == no_agent) {
            context_.work_left -= 10;
            begin_job(queue_.front());
            queue_.pop_front();
        }
        const int agent = job_.agent;
        Outcome outcome = Outcome::done;
        if (agents_[agent].needs_field && group_of(agent) == job_.group) {
            outcome = job_.stage == Job::Stage::line       ? walk_line()
                      : job_.stage == Job::Stage::loading  ? load_leg()
                      : search_.resume(context_.work_left) ? finish_search()
                                                           : Outcome::paused;
        }
        job_.agent = outcome == Outcome::paused ? agent : no_agent;
        if (outcome == Outcome::unreachable) {
            agents_[agent].needs_field = false;
            return agent;
        }
    }
    return no_agent;
}

void FieldPlanner::begin_job(int agent) {
    const CrowdAgent& state = agents_[agent];
    job_ = {
        .agent = agent, .group = group_of(agent), .start_time = context_.now, .revision = context_.level.revision()};
    // One that has been held up on a line needs a field to find its way round.
    if (state.needs_field && grid_.settings().diagonals && state.stalled_turns == 0 && !state.route) {
        job_.cursor = agents_.cell_of(agent);
        job_.line = {point_of(grid_, agents_.place_of(agent)), point_of(grid_, state.goal), state.goal.cell};
        if (state.line.end == state.goal.cell) {
            job_.line.from = state.line.from;
        }
    }
}

FieldPlanner::Outcome FieldPlanner::walk_line() {
    const int agent = job_.agent;
    const int size = agents_.size_of(agent);
    while (job_.line && job_.cursor != job_.line.end) {
        if (context_.work_left <= 0) {
            return Outcome::paused;
        }
        context_.work_left -= size;
        context_.level.load_around(grid_.column_of(job_.cursor), size, context_.work_left);
        const Direction step = step_along(grid_, job_.line, job_.cursor);
        const std::optional price = guide_.price_of(agent, job_.cursor, step);
        if (!price) {
            return begin_loading();
        }
        job_.price += *price;
        job_.least_price += 64L * length_of(step);
        job_.cursor = grid_.neighbour(job_.cursor, step);
    }
    if (!job_.line || job_.price > job_.least_price * (16 + max_line_surcharge) / 16) {
        return begin_loading();
    }
    assign_way(agent, nullptr, /*is_direct=*/true);
    return Outcome::done;
}

FieldPlanner::Outcome FieldPlanner::begin_loading() {
    const CrowdAgent& state = agents_[job_.agent];
    if (context_.level.is_whole()) {
        return begin_search();
    }
    if (!state.route) {
        routes_.request(job_.agent);
        return Outcome::done;
    }
    job_.stage = Job::Stage::loading;
    job_.spot = std::max(state.leg_end - leg_spots - 2, 0);
    return Outcome::paused;
}

FieldPlanner::Outcome FieldPlanner::load_leg() {
    const CrowdAgent& state = agents_[job_.agent];
    if (!state.route) {
        return begin_loading();
    }
    if (job_.spot <= state.leg_end) {
        context_.level.load_around((*state.route)[job_.spot++].column(), tile_side, context_.work_left);
        return Outcome::paused;
    }
    // A route that is shared, or a line that was pulled along it, may leave the agent some way off.
    const Column own = grid_.column_of(agents_.cell_of(job_.agent));
    const Column first = (*state.route)[std::max(state.leg_end - leg_spots, 0)].column();
    if (grid_.estimate(own, first) < 6 * tile_side * straight_length) {
        context_.level.load(
            GridRect{glm::min(own, first), glm::max(own, first)}.grown(state.is_cut_off ? 2 * tile_side : 1),
            context_.work_left);
    }
    if (is_on_last_leg(job_.agent)) {
        const Column goal = grid_.column_of(state.goal.cell);
        const Column last = state.route->back().column();
        context_.level.load(GridRect{glm::min(goal, last), glm::max(goal, last)}.grown(tile_side), context_.work_left);
    }
    return begin_search();
}

// Starts no search if a recent shared field covers the agent.
FieldPlanner::Outcome FieldPlanner::begin_search() {
    const int agent = job_.agent;
    const CrowdAgent& state = agents_[agent];
    const Cell start = agents_.cell_of(agent);
    const bool is_last_leg = is_on_last_leg(agent);
    const Cell target = is_last_leg ? state.goal.cell : grid_.cell_of((*state.route)[state.leg_end]);
    if (target == no_cell) {
        return fail_search();
    }
    const auto found = is_last_leg ? group_fields_.find(job_.group) : group_fields_.end();
    const std::shared_ptr<const DistanceField> shared = found != group_fields_.end() ? found->second : nullptr;
    const bool is_recent = shared && shared->revision == context_.level.revision() &&
                           context_.now - shared->created < max_shared_age &&
                           (!state.field || shared->created > state.field->created);
    if (is_recent && shared->at(start) != DistanceField::unknown) {
        assign_way(agent, shared, /*is_direct=*/false);
        return Outcome::done;
    }
    const bool shares = is_last_leg && groups_.at(job_.group) >= min_agents_to_share &&
                        shared_bytes_ < max_shared_bytes && (!is_recent || context_.level.is_whole());
    // Heavy traffic makes A*'s heuristic far too low, so that an unweighted search would cover the grid.
    const int extra_weight = static_cast<int>(std::min<std::int64_t>(
        traffic_.total_steps() * 4 / (std::int64_t{std::max(grid_.loaded_pages(), 1)} * page_size),
        max_traffic_weight));
    const int backlog_weight = std::min(static_cast<int>(queue_.size() / 128), max_backlog_weight);
    const bool avoids_teammates = state.stalled_turns > stalls_to_avoid_teammates && !shares;
    using enum DistanceSearch::Barriers;
    search_.begin({.goal = target,
                   .start = start,
                   .agent = state.type,
                   .extent = shares ? DistanceSearch::Extent::around_goal : DistanceSearch::Extent::path_corridor,
                   .barriers = occupancy_.has_barriers(state.team_occupancy()) ? costly : none,
                   .team = state.team_occupancy(),
                   .occupant_cost = straight_length * (avoids_teammates ? 20 : 1),
                   .heuristic_weight = 16 + extra_weight + backlog_weight});
    job_.stage = Job::Stage::search;
    job_.revision = context_.level.revision();
    return Outcome::paused;
}

FieldPlanner::Outcome FieldPlanner::finish_search() {
    if (!search_.has_reached(search_.query().start)) {
        return fail_search();
    }
    const auto field = std::make_shared<DistanceField>(search_.make_field(context_.work_left));
    field->created = job_.start_time;
    field->revision = job_.revision;
    if (field->is_shared) {
        group_fields_[job_.group] = field;
    }
    agents_[job_.agent].failed_routes = 0;
    assign_way(job_.agent, field, /*is_direct=*/false);
    return Outcome::done;
}

FieldPlanner::Outcome FieldPlanner::fail_search() {
    const int agent = job_.agent;
    CrowdAgent& state = agents_[agent];
    // It asks again once it is out of the wall that was put over it.
    if (!grid_.fits(is_searching() ? search_.query().start : agents_.cell_of(agent), state.type) &&
        !state.way_out.empty()) {
        state.needs_field = false;
        return Outcome::done;
    }
    // A change during the search, or one that is yet to be baked, may open a path.
    const bool may_open = context_.level.opening_revision() > job_.revision || !context_.level.stale_tiles().empty();
    if ((state.route || may_open) &&
        (!context_.level.stale_tiles().empty() || ++state.failed_routes < max_failed_routes)) {
        state.route.reset();
        state.leg_end = 0;
        queue_.push_back(agent);
        return Outcome::done;
    }
    return Outcome::unreachable;
}

} // namespace cairn::nav
