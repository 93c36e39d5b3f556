#include "agents/agent_mover.hpp"

#include <numbers>

namespace cairn {
namespace {

constexpr double pi = std::numbers::pi;
/// The yaw that turns -Z to each direction.
constexpr std::array direction_yaws{-pi / 2, pi, pi / 2, 0.0, -3 * pi / 4, 3 * pi / 4, pi / 4, -pi / 4};

/// The equivalent angle between -pi and pi.
double wrap_angle(double angle) {
    return angle - 2 * pi * std::round(angle / (2 * pi));
}

/// The agent's first move, or a move that has already ended at its cell if it has none.
WorldMove current_move(const AgentLink& link) {
    const WorldGrid& grid = *link.grid;
    const nav::AgentPool& agents = grid.crowd->agents();
    const std::vector<nav::Move>& moves = agents[link.crowd_index].moves;
    if (moves.empty()) {
        return {.from = grid.point_of(agents.cell_of(link.crowd_index), link.size)};
    }
    const nav::Move& move = moves.front();
    const Vec3 from = grid.point_of(move.from, link.size);
    const Vec3 to = grid.point_of(grid.grid().neighbour(move.from, move.step), link.size);
    return {from, to - from, move.start, move.end, direction_yaws[move.step]};
}

} // namespace

double AgentMover::yaw_of(Entity entity) const {
    const Vec3 back = world_.transforms.world_rotation(entity) * Vec3(0, 0, 1);
    return std::atan2(back.x, back.z);
}

Status AgentMover::snap_to_cell(AgentLink& link) {
    link.yaw = yaw_of(link.entity);
    const nav::Cell cell = link.grid->crowd->agents().cell_of(link.crowd_index);
    CAIRN_TRY(write_transform(link, link.grid->point_of(cell, link.size), {}));
    world_.transforms.mark_teleported(link.entity);
    return {};
}

bool AgentMover::read_transform(AgentLink& link) {
    world_.transforms.watch(watcher_, link.entity);
    if (const double yaw = yaw_of(link.entity); std::abs(wrap_angle(yaw - link.yaw)) > 1e-9) {
        link.yaw = yaw;
    }
    const bool is_in_place = horizontal_distance(world_.transforms.world_position(link.entity), link.position) <=
                             link.grid->cell_size * 1e-4;
    return !is_in_place;
}

Status AgentMover::write_transform(AgentLink& link, const Vec3& position, std::optional<double> yaw) {
    link.position = position;
    const auto rotation = [&] { return glm::angleAxis(link.yaw = *yaw, Vec3(0, 1, 0)); };
    // The fast path does not notify navigation's watcher, so it cannot be used for an entity that is also an obstacle.
    if (!world_.hierarchy.parent(link.entity) && !obstacles_.has(link.entity)) {
        Pose& pose = world_.transforms.edit_without_notifying(watcher_, link.entity);
        pose.position = position;
        pose.rotation = yaw ? rotation() : pose.rotation;
        return {};
    }
    if (yaw) {
        world_.transforms.set_world_rotation(link.entity, rotation());
    }
    CAIRN_TRY(world_.transforms.set_world_position(link.entity, position));
    world_.transforms.watch(watcher_, link.entity);
    return {};
}

Result<AgentMover::Progress> AgentMover::advance(AgentLink& link, double dt) {
    const nav::Time now = link.grid->crowd->now();
    WorldMove& move = link.move;
    if (move.end <= now) {
        move = current_move(link);
    }
    const bool has_move = move.end > now;
    Vec3 target = move.from;
    std::optional<double> yaw;
    if (has_move) {
        const double fraction = static_cast<double>(now - move.start) / static_cast<double>(move.end - move.start);
        target += move.offset * std::max(fraction, 0.0);
        if (link.yaw != move.yaw && link.turn_speed > 0) {
            const double turn = wrap_angle(move.yaw - link.yaw);
            const double max_turn = link.turn_speed * dt;
            yaw = std::abs(turn) <= max_turn ? move.yaw : link.yaw + std::copysign(max_turn, turn);
        }
    }

    // At full speed the lag converges to `max_lag`. The entity covers at least an eighth of a stride, so that its
    // approach to a stop ends.
    const double stride = link.speed * dt;
    const double distance = glm::distance(target, link.position);
    const double lag =
        std::min({distance * link.max_lag / (link.max_lag + stride), distance - stride / 8, link.max_lag});
    const Vec3 position = lag <= 0 ? target : target + (link.position - target) * (lag / distance);
    link.part->velocity = (position - link.position) / dt;
    if (distance > 0 || yaw) {
        CAIRN_TRY(write_transform(link, position, yaw));
    }
    return Progress{.has_move = has_move, .has_moved = distance > 0, .has_caught_up = lag <= 0};
}

} // namespace cairn
