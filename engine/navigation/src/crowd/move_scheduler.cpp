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

Time& MoveScheduler::diagonal_end(Cell from, Direction step) {
    const Cell square = from + std::min(step_x[step], 0) + std::min(step_y[step], 0) * context_.grid.stride();
    return history_[square].diagonal_ends[step % 2];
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
            delay_behind(agent, {.start = diagonal_end(side, 4 + (step + 1) % 4)});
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
        history_[from].last_exit = move;
        if (is_diagonal(move.step)) {
            diagonal_end(from, move.step) = move.end;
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

// Only cells with a move that has not ended are saved, because an ended move delays no other.
void MoveScheduler::serialize(Archive& archive) {
    std::vector<Cell> cells;
    for (Cell cell = 0; cell < std::ssize(history_) && !archive.is_reading(); ++cell) {
        if (const CellHistory& history = history_[cell];
            std::max({history.last_exit.end, history.diagonal_ends[0], history.diagonal_ends[1]}) > context_.now) {
            cells.push_back(cell);
        }
    }
    archive(cells);
    for (const Cell cell : cells) {
        if (archive.expect(cell >= 0 && cell < std::ssize(history_))) {
            CellHistory& history = history_[cell];
            archive(history.last_exit, history.diagonal_ends);
            archive.expect(history.last_exit.is_valid() && std::ranges::all_of(history.diagonal_ends, is_valid_time));
        }
    }
}

} // namespace cairn::nav
