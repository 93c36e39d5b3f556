// The half of `Crowd` that takes orders and runs a tick. crowd_changes.cpp follows the level, and rewinds.
#include "crowd/crowd.hpp"

#include "crowd/darts.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>

#include <ranges>

namespace cairn::nav {
namespace {

/// The fixed work of one agent's turn.
constexpr int turn_work = 20;
/// A tick allows this many turns, however small the budget is.
constexpr int min_turns = 32;
constexpr int min_agents_for_two_threads = 1000;

void prefetch_all(const auto& object) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t offset = 0; offset < sizeof(object); offset += cache_line) {
        __builtin_prefetch(&std::as_bytes(std::span(&object, 1))[offset]);
    }
}

} // namespace

Crowd::Crowd(GridSettings settings, TileSource& source, std::uint64_t seed)
    : level_(std::move(settings), source), policy_(context_, agents_, occupancy_, guide_, scheduler_),
      pibt_(level_.grid(), policy_, seed) {
    level_.set_listener(this);
}

Place Crowd::place_near(Cell cell, const Vec3& point, AgentClass type, double radius) const {
    return cell == no_cell
               ? Place()
               : nav::place_near(level_, cell, type, radius, Vec2(point.x, point.z) - (type.size - 1) / 2.0);
}

Place Crowd::find_room(const Vec3& point, AgentClass type, double radius) {
    const auto room_near = [&](Cell cell) {
        return cell == no_cell ? Place() : rooms_.find(place_near(cell, point, type, radius), type, radius);
    };
    // A floor above the point may be the top of what it is in, which counts only if that can be reached.
    const Cell under = places_.floor_at(point, type);
    const bool is_standing = under != no_cell && (grid().settings().is_flat ||
                                                  grid()[under].height - point.y < grid().settings().headroom / 4 ||
                                                  places_.can_be_reached(under, {type}));
    Place room = room_near(is_standing ? under : no_cell);
    if (room.cell == no_cell && !is_standing) {
        room = room_near(places_.nearest(point, {type}));
    }
    if (room.cell == no_cell) {
        const auto has_room = [&](Cell cell) { return rooms_.stand_in(cell, type, radius).cell != no_cell; };
        room = room_near(places_.nearest(point, {type}, has_room));
    }
    return room;
}

int Crowd::add_agent(const Place& place, AgentClass type, const AgentTraits& traits) {
    const int agent = agents_.add(place, type, traits);
    bodies_.add(agent);
    goals_.claim_near(agent, place);
    occupancy_.set_standing(agent, true);
    return agent;
}

void Crowd::remove_agent(int agent) {
    goals_.set_goal(agent, {});
    occupancy_.set_standing(agent, false);
    lookahead_.drop_plan(agent);
    agents_[agent].ride ? rides_.end_ride(agent) : agents_.lift(agent);
    bodies_.remove(agent);
    agents_.remove(agent);
    std::erase_if(events, [&](const Event& event) { return event.agent == agent; });
    rooms_.forget();
}

void Crowd::set_traits(int agent, const AgentTraits& traits) {
    const CrowdAgent& state = agents_[agent];
    const Place goal = state.goal;
    const bool had_claim = state.has_claim;
    // Fields are grouped by team, so the goal is cleared under the old team and set again under the new one.
    const bool changes_team = traits.team != state.traits.team;
    if (changes_team) {
        goals_.set_goal(agent, {});
    }
    agents_.set_traits(agent, traits);
    bodies_.update_traits(agent);
    if (changes_team) {
        had_claim ? goals_.claim_near(agent, goal) : goals_.set_goal(agent, goal);
    }
    occupancy_.set_standing(agent, state.mark != vacant);
}

void Crowd::go_to(int agent, const Place& destination) {
    CrowdAgent& state = agents_[agent];
    if (state.has_order && destination.cell == state.destination.cell && destination.cell != no_cell) {
        state.destination = destination;
        if (const bool had_claim = state.has_claim; state.goal.cell == destination.cell) {
            had_claim ? goals_.claim_near(agent, destination) : goals_.set_goal(agent, destination);
        }
        return;
    }
    agents_.activate(agent);
    // No two that set out in one tick have the same age, so that swapping ages swaps ranks.
    state.last_rest = state.has_order ? state.last_rest : now() + one_tick - 1 - agent % one_tick;
    state.has_order = true;
    state.displacements = 0;
    state.destination = destination;
    state.next_turn = std::max(state.moves_end, now());
    goals_.set_goal(agent, destination);
    occupancy_.set_standing(agent, state.mark != vacant);
    if (destination.cell != no_cell && !state.has_way()) {
        guide_.aim_at_goal(agent);
        fields_.request_field(agent);
    }
}

void Crowd::stop(int agent) {
    CrowdAgent& state = agents_[agent];
    if (std::exchange(state.has_order, false)) {
        state.destination = {};
        goals_.claim_near(agent, agents_.place_of(agent));
        occupancy_.set_standing(agent, state.mark != vacant);
    }
}

void Crowd::give_up(int agent) {
    if (agents_[agent].has_order) {
        events.push_back({agent, Event::Type::unreachable, agents_[agent].destination.cell});
        stop(agent);
    } else {
        goals_.claim_near(agent, agents_.place_of(agent));
    }
}

void Crowd::tick(Time span, JobPool* jobs) {
    const std::int64_t budget = context_.settings.budget;
    context_.tick_end = now() + span;
    rooms_.forget();
    lookahead_.advance_clock(span);

    // Baking has up to half of the budget, and pays in later ticks for a tile that takes more.
    std::int64_t bake_work = budget / 2 - bake_debt_;
    const std::int64_t before_baking = bake_work;
    rebake(bake_work);
    bake_debt_ = std::max<std::int64_t>(-bake_work, 0);
    context_.work_left = budget - std::min(before_baking - bake_work, budget / 2);
    // This also drops the agents that baking has removed.
    agents_.deactivate([&](int agent) {
        const CrowdAgent& state = agents_.all()[agent];
        return !state.has_order && state.mark != vacant && agents_.cell_of(agent) == state.goal.cell &&
               !follower_.is_buried(agent) && bodies_[agent].is_settled;
    });

    // A few fields come next, so that a new order takes effect at once; a large crowd leaves them all to its second
    // thread. Half of what is left is kept from the turns while agents wait for theirs.
    const bool is_large = level_.is_whole() && std::ssize(agents_.active()) >= min_agents_for_two_threads;
    std::int64_t field_work = is_large ? 0 : compute_fields(context_.work_left / 8);
    stop_unreachable();
    const std::int64_t reserved = fields_.queue_length() > 0 ? std::max<std::int64_t>(context_.work_left / 2, 0) : 0;
    context_.work_left -= reserved;
    take_turns();
    context_.work_left = std::max(context_.work_left + reserved, reserved / 2);

    context_.now = context_.tick_end;
    rides_.step(in_ticks(span));
    finish_moves();
    // Fields and bodies touch nothing of each other's, unless a search loads tiles.
    const auto finish = [&](std::size_t job) {
        if (job == 0) {
            bodies_.step(in_ticks(span));
        } else {
            field_work += compute_fields(context_.work_left);
        }
    };
    if (jobs != nullptr && is_large) {
        jobs->for_each(2, std::cref(finish));
    } else {
        finish(0);
        finish(1);
    }
    work_done_ = budget - context_.work_left;
    // Work beside the bodies' step costs the tick less, so a large crowd looks for better ways more often.
    fields_.note_work(is_large ? field_work / 3 : field_work);
    stop_unreachable();
    rooms_.forget();
    trim();
}

void Crowd::stop_unreachable() {
    for (const int agent : unreachable_) {
        give_up(agent);
    }
    unreachable_.clear();
}

// Spends about `allowance` of the remaining budget at most, and lists the agents whose goals prove unreachable.
// Returns what it has spent.
std::int64_t Crowd::compute_fields(std::int64_t allowance) {
    const std::int64_t before = context_.work_left;
    const auto spend = [&](std::int64_t share, int (FieldPlanner::*process)()) {
        const std::int64_t reserved = context_.work_left - share;
        context_.work_left = share;
        for (int agent = (fields_.*process)(); agent != no_agent; agent = (fields_.*process)()) {
            unreachable_.push_back(agent);
        }
        allowance -= share - context_.work_left;
        context_.work_left += reserved;
    };
    spend(level_.is_whole() ? allowance : allowance / 2, &FieldPlanner::process_requests);
    if (!level_.is_whole()) {
        spend(fields_.queue_length() > 0 ? allowance / 2 : allowance, &FieldPlanner::process_routes);
        spend(allowance, &FieldPlanner::process_requests);
    }
    return before - context_.work_left;
}

void Crowd::collect_due_agents() {
    due_.clear();
    due_.reserve(std::bit_ceil(agents_.all().size()));
    for (const int agent : agents_.active()) {
        if (agents_.busy_until(agent) < context_.tick_end && is_due(agent)) {
            due_.push_back(agent);
        }
    }
    // When too many are due at once, those that have waited longest go first. That also staggers their later turns.
    const std::size_t max_turns = std::max<std::int64_t>(context_.settings.budget / (3 * turn_work), min_turns);
    if (due_.size() > max_turns) {
        std::ranges::stable_sort(due_, {}, [&](int agent) { return agents_.all()[agent].next_turn; });
        due_.resize(max_turns);
    }
}

void Crowd::take_turns() {
    collect_due_agents();
    context_.work_left -= turn_work * std::ssize(due_);
    // Each field has left the CPU cache since its agent's last turn. A separate loop lets the cache misses overlap.
    for (const int agent : due_) {
        prefetch_all(agents_.all()[agent]);
        prefetch_all(bodies_[agent]);
        for (const Direction row : {Direction{1}, Direction{3}, stay}) {
            __builtin_prefetch(&traffic_.costs()[grid().neighbour(agents_.cell_of(agent), row)]);
        }
    }
    for (const int agent : due_) {
        if (const DistanceField* field = agents_.all()[agent].field.get()) {
            __builtin_prefetch(&field->at(agents_.cell_of(agent)));
        }
    }
    ranks_.clear();
    ranks_.reserve(due_.capacity());
    for (const int agent : due_) {
        if (bodies_.is_lost(agent)) {
            restarts_.restart(agent);
        }
    }
    for (const int agent : due_) {
        if (agents_[agent].goal.cell == no_cell) {
            give_up(agent);
        }
        follower_.check_path(agent);
        if (!agents_[agent].ride && (!agents_.is_at_goal(agent) || policy_.is_getting_out(agent))) {
            ranks_.push_back(policy_.rank_of(agent));
        }
    }
    std::ranges::sort(ranks_, std::greater());
    due_.assign_range(ranks_ | std::views::elements<3>);
    if (context_.settings.cooperative) {
        for (const int agent : due_) {
            if (is_due(agent)) {
                deadlocks_.try_resolve(agent);
            }
        }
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
            const bool is_at_link = guide_.crossing_at(agent, agents_.cell_of(agent)).has_value();
            // Deep in a queue it looks a third as often, and so counts three turns.
            const bool is_queued = pass_rank_forward(agent) && state.stalled_turns >= 3 && state.stalled_turns % 3 == 0;
            const Time wait = is_at_link ? 0 : state.traits.step_time() / (is_queued ? 1 : 3);
            state.stalled_turns += is_queued ? 2 : 0;
            state.next_turn = std::max(now() + std::max(wait, one_tick), state.moves_end);
            lookahead_.drop_plan(agent);
            occupancy_.set_standing(agent, true);
        }
    }
}

// An agent that waits in a queue swaps its rank with the one ahead, if that has a lower. So the highest is at the
// front.
// Returns whether there is one ahead, and it is stalled too.
bool Crowd::pass_rank_forward(int agent) {
    const Cell cell = agents_.cell_of(agent);
    int ahead = no_agent;
    const auto is_ahead = [&](Cell covered) {
        ahead = agents_.occupant(covered);
        return ahead != no_agent && ahead != agent && policy_.is_queued_ahead(ahead, agent);
    };
    if (!grid().any_covered(grid().neighbour(cell, agents_.all()[agent].wanted_step), agents_.size_of(agent),
                            is_ahead)) {
        return false;
    }
    if (agents_[ahead].last_rest > agents_[agent].last_rest) {
        std::swap(agents_[ahead].last_rest, agents_[agent].last_rest);
    }
    return agents_[ahead].stalled_turns > 0;
}

// Removes the moves that have ended, and brings the agents that have reached their goals to rest.
void Crowd::finish_moves() {
    for (const int agent : agents_.active()) {
        if (agents_.busy_until(agent) > now() || !agents_.contains(agent) || agents_.all()[agent].ride) {
            continue;
        }
        CrowdAgent& state = agents_[agent];
        bool has_changed = std::erase_if(state.moves, [&](const Move& move) { return move.end <= now(); }) > 0;
        agents_.update_busy_until(agent);
        if (state.moves.empty() && agents_.is_at_goal(agent)) {
            if (std::exchange(state.has_order, false)) {
                events.push_back({agent, Event::Type::arrived});
            }
            has_changed = std::exchange(state.offset, state.goal.offset) != state.goal.offset || has_changed;
            fields_.drop_field(agent);
            lookahead_.drop_plan(agent);
            occupancy_.set_standing(agent, true);
        }
        if (has_changed) {
            bodies_.follow(agent);
        }
    }
}

void Crowd::hash(Hasher& hasher) const {
    hasher.add(pibt_.random.state);
    hasher.add(now());
    hasher.add(level_.revision());
    hasher.add(fields_.queue_length());
    for (int agent = 0; agent < agents_.index_limit(); ++agent) {
        const CrowdAgent& state = agents_[agent];
        if (!state.exists) {
            continue;
        }
        hasher.add(std::array<Time, 7>{agent, agents_.cell_of(agent), state.destination.cell, state.goal.cell,
                                       state.last_rest, state.next_turn, state.field ? state.field->created : -1});
        for (const Move& move : state.moves) {
            hasher.add(std::array<Time, 3>{move.step, move.start, move.end});
        }
    }
}

} // namespace cairn::nav
