#include "crowd/move_scheduler.hpp"

#include <cairn/schema/archive.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace cairn::nav {

MoveScheduler::MoveScheduler(const CrowdContext& context, AgentPool& agents, OccupancyMap& occupancy, Pibt& pibt,
                             LookaheadPlanner& lookahead)
    : context_(context), agents_(agents), occupancy_(occupancy), pibt_(pibt), lookahead_(lookahead),
      history_(context.grid.cell_count()) {}

Cell MoveScheduler::square_of(Cell from, Direction step) const {
    return from + std::min(step_x[step], 0) + std::min(step_y[step], 0) * context_.grid.stride();
}

MoveScheduler::CellHistory& MoveScheduler::edit_history(Cell cell) {
    if (history_[cell].is_empty()) {
        used_cells_.push_back(cell);
    }
    return history_[cell];
}

bool MoveScheduler::delay_behind(int agent, const Move& ahead) {
    Move& move = agents_[agent].moves.back();
    const Move before = move;
    move.start = std::max(move.start, opposed(move.step, ahead.step) ? ahead.end : ahead.start);
    // 181 / 128 is close to the square root of two.
    const Time duration = agents_[agent].traits.step_time * (is_diagonal(move.step) ? 181 : 128) / 128;
    move.end = std::max({move.end, move.start + duration, ahead.end});
    return move.start != before.start || move.end != before.end;
}

// Times the move against those of earlier rounds. Its dependencies within this round go into `followers_`.
void MoveScheduler::append_move(int agent, Direction step) {
    const Grid& grid = context_.grid;
    std::vector<Move>& moves = agents_[agent].moves;
    moves.push_back({agents_.cell_of(agent), step, moves.empty() ? context_.now : moves.back().end});
    delay_behind(agent, {});
    grid.for_each_covered(agents_.cell_of(agent), agents_.size_of(agent), [&](Cell from) {
        const Cell to = grid.neighbour(from, step);
        if (const int ahead = pibt_.occupant(to); ahead == no_agent) {
            delay_behind(agent, history_[to].last_exit);
        } else if (ahead != agent) {
            followers_.emplace_back(agent, ahead);
        }
        if (is_diagonal(step)) {
            const Cell side = grid.neighbour(from, step - 4);
            const Direction across = 4 + (step + 1) % 4;
            delay_behind(agent, {.start = history_[square_of(side, across)].diagonal_ends[across % 2]});
        }
    });
}

// Updates the agent and the cells' history once the times of its new move are final.
void MoveScheduler::record_move(int agent) {
    CrowdAgent& state = agents_[agent];
    const Move& move = state.moves.back();
    agents_.activate(agent);
    state.last_rest = agents_.is_at_goal(agent) && !state.has_order ? context_.now : state.last_rest;
    occupancy_.set_standing(agent, false);
    context_.grid.for_each_covered(move.from, agents_.size_of(agent), [&](Cell from) {
        edit_history(from).last_exit = move;
        if (is_diagonal(move.step)) {
            edit_history(square_of(from, move.step)).diagonal_ends[move.step % 2] = move.end;
        }
    });
    state.next_turn = state.moves_end = move.end;
    agents_.update_busy_until(agent);
    pibt_[agent].heading = move.step;
}

void MoveScheduler::commit_round() {
    movers_.clear();
    followers_.clear();
    // Reserving for every agent avoids allocations in later ticks.
    const std::size_t capacity = std::bit_ceil(agents_.all().size());
    movers_.reserve(capacity);
    followers_.reserve(capacity);
    for (const int agent : pibt_.decided()) {
        if (const Direction step = pibt_[agent].step; step != stay) {
            movers_.push_back(agent);
            append_move(agent, step);
        }
    }
    // Agents mostly come after those that they follow, so only a cycle takes more than one pass.
    for (bool changed = true; std::exchange(changed, false);) {
        for (const auto& [agent, ahead] : followers_) {
            changed = delay_behind(agent, agents_[ahead].moves.back()) || changed;
        }
    }
    for (const int agent : movers_) {
        record_move(agent);
    }
    lookahead_.follow_steps();
    pibt_.commit();
}

void MoveScheduler::CellHistory::serialize(Archive& archive) {
    archive(last_exit, diagonal_ends);
}

MoveScheduler::Snapshot MoveScheduler::snapshot() {
    Snapshot taken;
    taken.reserve(std::min(used_cells_.size(), 4 * agents_.active().size()));
    std::erase_if(used_cells_, [&, now = context_.now](Cell cell) {
        CellHistory& history = history_[cell];
        history.last_exit = history.last_exit.end > now ? history.last_exit : Move();
        for (Time& end : history.diagonal_ends) {
            end = end > now ? end : 0;
        }
        if (!history.is_empty()) {
            taken.emplace_back(cell, history);
        }
        return history.is_empty();
    });
    return taken;
}

void MoveScheduler::rewind(const Snapshot& target) {
    for (const Cell cell : used_cells_) {
        history_[cell] = {};
    }
    used_cells_.clear();
    for (const auto& [cell, history] : target) {
        edit_history(cell) = history;
    }
}

} // namespace cairn::nav
