// The half of `Crowd` that follows changes to the level, takes snapshots and rewinds to them.
#include "crowd/crowd.hpp"

#include <ranges>

namespace cairn::nav {

void Crowd::on_cell_changed(Cell cell) {
    occupancy_.update(cell);
    for (const int agent : {agents_.occupant(cell), goals_.claimant(cell)}) {
        if (agent != no_agent && !is_restoring_) {
            agents_.activate(agent);
        }
    }
}

void Crowd::rebake(std::int64_t& work) {
    while (work > 0 && !level_.stale_tiles().empty()) {
        const int tile = *level_.stale_tiles().begin();
        if (std::optional cells = level_.remake(tile, work)) {
            replace_tile(tile, std::move(*cells));
        }
        level_.find_passages(grid().columns_of(tile).grown(Link::max_passage), work);
    }
}

// Which cells a large agent covers depends on how they are joined, so each agent that touches the tile is lifted first.
void Crowd::replace_tile(int tile, TileCells cells) {
    std::vector<int> touched;
    grid().for_each_cell(grid().columns_of(tile).grown(1), [&](Cell cell) {
        touched.append_range(std::array{agents_.occupant(cell), goals_.claimant(cell)});
        bodies_.for_each_on(cell, [&](int agent) { touched.push_back(agent); });
    });
    std::ranges::sort(touched);
    touched.erase(std::ranges::unique(touched).begin(), touched.end());
    std::erase(touched, no_agent);
    std::vector<Place> claims;
    for (const int agent : touched) {
        claims.push_back(agents_[agent].has_claim ? agents_[agent].goal : Place());
        goals_.set_goal(agent, agents_[agent].goal);
        occupancy_.set_standing(agent, false);
        agents_.lift(agent);
    }
    rooms_.forget();
    level_.replace(tile, std::move(cells));

    std::vector<int> fallen;
    const auto is_taken = [&](Cell cell) { return agents_.occupant(cell) != no_agent; };
    for (const int agent : touched) {
        const CrowdAgent& state = agents_[agent];
        const Cell cell = agents_.cell_of(agent);
        if (state.ride ||
            (grid().has_ground(cell, state.type.size) && !grid().any_covered(cell, state.type.size, is_taken) &&
             grid().has_ground(bodies_[agent].cell, 1))) {
            agents_.put(agent, cell);
        } else {
            fallen.push_back(agent);
        }
    }
    for (const auto [agent, claim] : std::views::zip(touched, claims)) {
        if (std::ranges::contains(fallen, agent)) {
            continue;
        }
        agents_.activate(agent);
        if (claim.cell != no_cell && grid().fits(claim.cell, agents_[agent].type)) {
            goals_.claim_near(agent, claim);
        }
        if (!agents_[agent].ride) {
            bodies_.put(agent, bodies_[agent].cell, bodies_[agent].position);
        }
    }
    for (const int agent : fallen) {
        goals_.set_goal(agent, {});
        lookahead_.drop_plan(agent);
        bodies_.remove(agent);
        agents_.remove(agent);
        std::erase_if(events, [&](const Event& event) { return event.agent == agent; });
        events.push_back({agent, Event::Type::fell});
    }
}

void Crowd::trim() {
    if (!level_.needs_trim()) {
        return;
    }
    TilesInUse used(grid());
    for (int agent = 0; agent < agents_.index_limit(); ++agent) {
        const CrowdAgent& state = agents_.all()[agent];
        if (!state.exists) {
            continue;
        }
        const int margin = state.type.size + 2;
        for (const Cell cell :
             {agents_.cell_of(agent), bodies_[agent].cell, state.goal.cell, state.destination.cell, state.line.end}) {
            used.add(cell, margin);
        }
        for (const Move& move : state.moves) {
            used.add(move.from.cell, margin);
        }
        for (const Ride::LaneCell& lane : state.ride ? std::span(state.ride->lane) : std::span<Ride::LaneCell>()) {
            used.add(lane.cell, margin);
        }
    }
    rooms_.forget();
    fields_.list_tiles(used);
    scheduler_.list_tiles(used);
    level_.trim(std::move(used));
}

CrowdSnapshot Crowd::snapshot() {
    return {.now = context_.now,
            .random = pibt_.random,
            .bake_debt = bake_debt_,
            .timesteps = lookahead_.timesteps,
            .level = level_.snapshot(),
            .agents = agents_.snapshot(),
            .bodies = bodies_.snapshot(),
            .fields = fields_.snapshot(),
            .history = scheduler_.snapshot(),
            .rooms = rooms_.snapshot(),
            .rides = rides_.snapshot()};
}

void Crowd::stamp(int agent, bool is_there) {
    if (!agents_.contains(agent)) {
        return;
    }
    if (is_there) {
        level_.grid().prepare(agents_.all()[agent].type);
    }
    is_there ? agents_.put(agent, agents_.cell_of(agent)) : agents_.lift(agent);
    occupancy_.stamp(agent, is_there);
    goals_.stamp(agent, is_there);
    fields_.stamp(agent, is_there);
    lookahead_.stamp(agent, is_there);
    rides_.stamp(agent, is_there);
}

void Crowd::rewind(const CrowdSnapshot& target) {
    std::vector<int> changed = agents_.differences(target.agents);
    std::vector<int> changed_bodies = bodies_.differences(target.bodies);
    const bool is_reshaped = level_.differs_in_shape(target.level);
    if (is_reshaped) {
        changed.assign_range(std::views::iota(0, std::max(agents_.index_limit(), target.agents.index_limit)));
        changed_bodies = changed;
    }
    std::vector<int> rerouted = changed;
    std::erase_if(rerouted, [&](int agent) {
        return !is_reshaped && agents_.contains(agent) && target.agents[agent].state.exists &&
               agents_.all()[agent].traffic_path == target.agents[agent].state.traffic_path;
    });
    is_restoring_ = true;
    for (const int agent : changed) {
        stamp(agent, false);
    }
    for (const int agent : rerouted) {
        fields_.stamp_traffic(agent, false);
    }
    level_.rewind(target.level);
    agents_.rewind(target.agents, changed);
    bodies_.rewind(target.bodies, changed_bodies);
    for (const int agent : changed) {
        stamp(agent, true);
    }
    for (const int agent : rerouted) {
        fields_.stamp_traffic(agent, true);
    }
    for (const int agent : changed_bodies) {
        if (agents_.contains(agent) && agents_.all()[agent].ride) {
            rides_.stamp(agent, false);
            rides_.stamp(agent, true);
        } else if (agents_.contains(agent)) {
            bodies_.list(agent);
        }
    }
    is_restoring_ = false;
    context_.now = target.now;
    pibt_.random = target.random;
    bake_debt_ = target.bake_debt;
    lookahead_.timesteps = target.timesteps;
    fields_.rewind(target.fields);
    scheduler_.rewind(target.history);
    rooms_.rewind(target.rooms);
    rides_.rewind(target.rides);
    events.clear();
    rides_.events.clear();
}

bool Crowd::load(const CrowdSnapshot& saved) {
    level_.rewind(saved.level);
    if (!saved.is_valid(grid())) {
        return false;
    }
    rewind(saved);
    return fields_.is_consistent();
}

} // namespace cairn::nav
