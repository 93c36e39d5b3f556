#include "navigator.hpp"

#include <cairn/core/log.hpp>

#include <bit>

namespace cairn {
namespace {

using nav::Crowd;

constexpr double pi = std::numbers::pi;
/// The yaw that turns -Z to each direction.
constexpr std::array yaws{-pi / 2, pi, pi / 2, 0.0, -3 * pi / 4, 3 * pi / 4, pi / 4, -pi / 4};

double level_distance(const Vec3& first, const Vec3& second) {
    return glm::length(Vec2(first.x - second.x, first.z - second.z));
}

/// The same turn, by the shorter way round.
double shortest(double turn) {
    return turn - 2 * pi * std::round(turn / (2 * pi));
}

} // namespace

double Navigator::yaw_of(Entity entity) const {
    const Vec3 back = world_.transforms.world_rotation(entity) * Vec3(0, 0, 1);
    return std::atan2(back.x, back.z);
}

// An agent that the game has moved is put down afresh, and one that it has turned turns on from there.
Status Navigator::follow_entity(Entity entity) {
    if (!is_linked(entity) || link_of(entity).floor == nullptr) {
        return {};
    }
    Link& link = link_of(entity);
    world_.transforms.watch(watcher_, entity);
    if (const double yaw = yaw_of(entity); std::abs(shortest(yaw - link.yaw)) > 1e-9) {
        link.yaw = yaw;
    }
    if (level_distance(world_.transforms.world_position(entity), link.shown) <= link.floor->cell_size * 1e-4) {
        return {};
    }
    unplace(link);
    return place(agents_.slot_of(entity));
}

void Navigator::follow_obstacles() {
    world_.transforms.take_moved(watcher_, reported_);
    reported_.append_range(moved_obstacles_);
    moved_obstacles_.clear();
    for (const Entity entity : reported_) {
        if (!world_.entities.alive(entity)) {
            continue;
        }
        if (blockages_.contains(world_.entities.serial(entity))) {
            move_obstacle(entity);
        }
        if (is_linked(entity)) {
            moved_agents_.push_back(entity);
        }
    }
}

// Takes in what the game has done since the last step.
Status Navigator::catch_up() {
    follow_obstacles();
    Status built;
    grids_.each([&](Entity grid, const NavGrid& part) {
        const Result<Floor*> floor = floor_of(grid);
        if (!floor) {
            built = blame(world_, grid, "NavGrid", floor.error());
            return;
        }
        if (Floor& old = **floor; old.source_revision && *old.source_revision != old.read_revision) {
            old.read_revision = *old.source_revision;
            if (const Status reread = rebuild(grid); !reread) {
                log::error(summarize(reread.error()));
            }
        }
        (*floor_of(grid))->crowd->settings = {part.budget, part.cooperative};
    });
    CAIRN_TRY(built);
    std::erase_if(moved_agents_, [&](Entity entity) { return !world_.entities.alive(entity); });
    std::ranges::sort(moved_agents_, {}, [&](Entity entity) { return world_.entities.serial(entity); });
    for (const Entity entity : moved_agents_) {
        if (Status followed = follow_entity(entity); !followed) {
            return blame(world_, entity, "Agent", std::move(followed.error()));
        }
    }
    moved_agents_.clear();
    std::erase_if(unplaced_, [&](Slot slot) {
        return links_[slot].part == nullptr || links_[slot].floor != nullptr ||
               !world_.entities.alive(links_[slot].entity);
    });
    if (floors_.empty()) {
        return {};
    }
    std::ranges::sort(unplaced_, {}, [&](Slot slot) { return serial_of(slot); });
    for (const Slot slot : unplaced_) {
        if (Status placed = place(slot); !placed) {
            return blame(world_, links_[slot].entity, "Agent", std::move(placed.error()));
        }
    }
    return {};
}

void Navigator::follow_leaders() {
    for (auto next = followers_.begin(); next != followers_.end();) {
        const Slot slot = (next++)->second;
        Link& link = links_[slot];
        Order& order = orders_[slot];
        if (link.floor == nullptr) {
            continue;
        }
        if (!world_.entities.alive(order.leader)) {
            std::ignore = give_order(link.entity, {});
            continue;
        }
        const Vec3 leader = world_.transforms.world_position(order.leader);
        const double gap = level_distance(leader, link.shown);
        const double cell = link.floor->cell_size;
        if (gap <= order.distance) {
            if (link.on_errand || link.part->status == AgentStatus::waiting) {
                link.floor->crowd->stop(link.walker);
                finish(slot, AgentStatus::arrived);
            }
            order.points = {leader};
        } else if (order.points.empty() || level_distance(leader, order.points[0]) > std::max(cell, gap / 4)) {
            // The farther off it is, the less a small move of the leader matters.
            order.points = {leader};
            set_out(slot);
        }
    }
}

Status Navigator::show(Link& link, const Vec3& position, std::optional<double> yaw) {
    link.shown = position;
    const auto rotation = [&] { return glm::angleAxis(link.yaw = *yaw, Vec3(0, 1, 0)); };
    // One that is also an obstacle must be heard of.
    if (!world_.hierarchy.parent(link.entity) && !obstacles_.has(link.entity)) {
        Pose& pose = world_.transforms.edit_unheard_by(watcher_, link.entity);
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

Result<bool> Navigator::move(Slot slot, double dt) {
    Link& link = links_[slot];
    Agent& part = *link.part;
    const Floor& floor = *link.floor;
    const Crowd& crowd = *floor.crowd;
    Leg& leg = link.leg;
    if (leg.end <= crowd.now()) {
        const std::span<const Crowd::Move> moves = crowd.moves(link.walker);
        leg = {.from = floor.point_of(moves.empty() ? crowd.cell_of(link.walker) : moves[0].from, link.size)};
        if (!moves.empty()) {
            const Vec3 to = floor.point_of(floor.grid().beside(moves[0].from, moves[0].step), link.size);
            leg = {leg.from, to - leg.from, moves[0].start, moves[0].end, yaws[moves[0].step]};
        }
    }
    const bool has_move = leg.end > crowd.now();
    Vec3 exact = leg.from;
    std::optional<double> yaw;
    if (has_move) {
        const double done = static_cast<double>(crowd.now() - leg.start) / static_cast<double>(leg.end - leg.start);
        exact += leg.across * std::max(done, 0.0);
        if (link.yaw != leg.yaw && link.turn_speed > 0) {
            const double turn = shortest(leg.yaw - link.yaw);
            const double most = link.turn_speed * dt;
            yaw = std::abs(turn) <= most ? leg.yaw : link.yaw + std::copysign(most, turn);
        }
    }

    // At full speed this settles at `slack` behind. The least stride ends its approach to a stop.
    const double stride = link.speed * dt;
    const double behind = glm::distance(exact, link.shown);
    const double left = std::min({behind * link.slack / (link.slack + stride), behind - stride / 8, link.slack});
    const Vec3 position = left <= 0 ? exact : exact + (link.shown - exact) * (left / behind);
    part.velocity = (position - link.shown) / dt;
    if (behind > 0 || yaw) {
        CAIRN_TRY(show(link, position, yaw));
    }
    if (link.is_arriving && (left <= 0 || has_move || orders_[slot].repeats)) {
        finish(slot, AgentStatus::arrived);
    } else if (link.on_errand) {
        part.status = behind > 0 ? AgentStatus::moving : AgentStatus::waiting;
    }
    return behind > 0 || has_move;
}

Status Navigator::move_all(Floor& floor, double dt) {
    for (const int walker : floor.crowd->stirred()) {
        floor.in_motion[walker / 64] |= std::uint64_t{1} << walker % 64U;
    }
    moving_.clear();
    for (std::size_t word = 0; word < floor.in_motion.size(); ++word) {
        for (std::uint64_t bits = std::exchange(floor.in_motion[word], 0); bits != 0; bits &= bits - 1) {
            if (const Slot slot = floor.agents[64 * word + std::countr_zero(bits)]; slot != PartStore::no_slot) {
                moving_.push_back(slot);
            }
        }
    }
    for (std::size_t index = 0; index < moving_.size(); ++index) {
        // A large crowd does not stay in the cache from one tick to the next.
        constexpr std::size_t ahead = 6;
        if (index + ahead < moving_.size()) {
            const Link& coming = links_[moving_[index + ahead]];
            __builtin_prefetch(&coming.part->velocity, 1);
            __builtin_prefetch(&world_.transforms.local(coming.entity), 1);
        }
        const Link& link = links_[moving_[index]];
        Result<bool> goes_on = move(moving_[index], dt);
        if (!goes_on) {
            return blame(world_, link.entity, "Agent", std::move(goes_on.error()));
        }
        floor.in_motion[link.walker / 64] |= std::uint64_t{*goes_on} << link.walker % 64U;
    }
    return {};
}

Status Navigator::step() {
    CAIRN_TRY(catch_up());
    // An agent takes one turn in a crowd's tick at most, so time that is sped up takes several.
    const double scale = world_.dt / world_.tick_length;
    const int ticks = std::max(static_cast<int>(std::ceil(scale - 1e-9)), 1);
    const Crowd::Time span = std::clamp<Crowd::Time>(std::llround(scale / ticks * Crowd::one_tick), 1, Crowd::one_tick);
    for (int tick = 0; tick < ticks; ++tick) {
        follow_leaders();
        for (auto& [serial, floor] : floors_) {
            floor.crowd->tick(span);
            for (const auto& [walker, arrived] : floor.crowd->events()) {
                Link& link = links_[floor.agents[walker]];
                link.on_errand = false;
                link.is_arriving = arrived;
                if (!arrived) {
                    finish(floor.agents[walker], AgentStatus::unreachable);
                }
            }
            CAIRN_TRY(move_all(floor, world_.dt / ticks));
        }
    }
    return {};
}

Status Navigator::send_events() {
    for (const auto& [entity, status] : std::exchange(events_, {})) {
        CAIRN_TRY(send(world_, entity, status == AgentStatus::arrived ? "on_arrived" : "on_unreachable", {}));
    }
    return {};
}

} // namespace cairn
