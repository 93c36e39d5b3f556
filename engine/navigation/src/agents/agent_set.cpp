#include "agents/agent_set.hpp"

#include <cairn/core/hash.hpp>

#include <bit>

namespace cairn {
namespace {

nav::AgentTraits traits_of(const AgentLink& link, double tick_length) {
    const Agent& part = *link.part;
    const double ticks = std::max(link.grid->cell_size / (part.speed * tick_length), 1.0);
    return {std::llround(ticks * nav::one_tick), part.priority, part.team, part.hold_ground};
}

void take_off_grid(AgentLink& link) {
    if (WorldGrid* grid = std::exchange(link.grid, nullptr)) {
        grid->crowd->remove_agent(link.crowd_index);
        grid->agent_slots[link.crowd_index] = PartStore::no_slot;
        link.part->velocity = Vec3(0);
        link.move = {};
    }
}

} // namespace

bool AgentSet::contains(Entity entity) const {
    const Slot slot = parts_.slot_of(entity);
    return slot != PartStore::no_slot && slot < std::ssize(links_) && links_[slot].entity == entity;
}

Status AgentSet::add(Entity entity) {
    const Slot slot = parts_.slot_of(entity);
    links_.resize(std::max<std::size_t>(links_.size(), slot + 1));
    orders_.resize(links_.size());
    edit_link(slot) = {&parts_.at(slot), entity, world_.entities.serial(entity)};
    unplaced_.push_back(slot);
    Status applied = world_.loading ? Status() : apply_fields(entity);
    if (!applied) {
        remove(entity);
    }
    return applied;
}

Status AgentSet::apply_fields(Entity entity) {
    AgentLink& link = link_of(entity);
    const Entity grid_entity = grids_.entity_for(*link.part);
    if (link.part->grid && !grid_entity) {
        return fail("its grid must be an entity with a NavGrid");
    }
    const WorldGrid* grid = grid_entity ? grids_.find(grid_entity) : nullptr;
    const Result<int> size = grid != nullptr ? grid->size_for(link.part->radius) : 1;
    CAIRN_TRY(size);
    if (link.grid == nullptr) {
        return {};
    }
    if (grid != link.grid || *size != link.size) {
        take_off_grid(link);
        unplaced_.push_back(parts_.slot_of(entity));
        return {};
    }
    grid->crowd->set_traits(link.crowd_index, traits_of(link, world_.tick_length));
    link.speed = link.part->speed;
    link.turn_speed = link.part->turn_speed;
    link.max_lag = std::min(grid->max_radius(link.size) - link.part->radius, grid->cell_size / 4);
    return {};
}

void AgentSet::remove(Entity entity) {
    if (contains(entity)) {
        take_off_grid(link_of(entity));
        forget(entity);
    }
}

void AgentSet::detach_from(const WorldGrid& grid) {
    for (const Slot slot : grid.agent_slots) {
        if (slot != PartStore::no_slot) {
            take_off_grid(edit_link(slot));
            unplaced_.push_back(slot);
        }
    }
}

// Does nothing if the agent is on a grid already, or if there is no grid for it.
Status AgentSet::place(Slot slot) {
    AgentLink& link = edit_link(slot);
    const Entity grid_entity = link.part != nullptr && link.grid == nullptr ? grids_.entity_for(*link.part) : Entity();
    if (!grid_entity) {
        return {};
    }
    const Result<WorldGrid*> found = grids_.find_or_build(grid_entity);
    CAIRN_TRY(found);
    WorldGrid& grid = **found;
    const Result<int> size = grid.size_for(link.part->radius);
    CAIRN_TRY(size);
    const Vec3 position = world_.transforms.world_position(link.entity);
    const glm::ivec2 nearest = grid.locate(position, *size);
    link.crowd_index = grid.crowd->add_agent(nearest.x, nearest.y, *size, {});
    if (link.crowd_index == nav::no_agent) {
        return fail("the grid has no room for it that can be reached from {}", describe(position));
    }
    link.grid = &grid;
    link.size = *size;
    grid.agent_slots.resize(std::max<std::size_t>(grid.agent_slots.size(), link.crowd_index + 1), PartStore::no_slot);
    grid.agent_slots[link.crowd_index] = slot;
    grid.in_motion.resize(std::max<std::size_t>(grid.in_motion.size(), link.crowd_index / 64 + 1));
    CAIRN_TRY(apply_fields(link.entity));
    CAIRN_TRY(mover_.snap_to_cell(link));
    if (link.is_travelling || link.is_arriving) {
        start_travel(slot);
    }
    return {};
}

Status AgentSet::place_again_if_moved(Entity entity) {
    if (!contains(entity) || link_of(entity).grid == nullptr || !mover_.read_transform(link_of(entity))) {
        return {};
    }
    take_off_grid(link_of(entity));
    return place(parts_.slot_of(entity));
}

Status AgentSet::place_pending() {
    std::erase_if(moved_, [&](Entity entity) { return !world_.entities.alive(entity); });
    std::ranges::sort(moved_, {}, [&](Entity entity) { return world_.entities.serial(entity); });
    for (const Entity entity : moved_) {
        if (Status placed = place_again_if_moved(entity); !placed) {
            return in_part(world_, entity, "Agent", std::move(placed.error()));
        }
    }
    moved_.clear();
    std::erase_if(unplaced_, [&](Slot slot) {
        return links_[slot].part == nullptr || links_[slot].grid != nullptr ||
               !world_.entities.alive(links_[slot].entity);
    });
    if (grids_.all().empty()) {
        return {};
    }
    std::ranges::sort(unplaced_, {}, [&](Slot slot) { return serial_of(slot); });
    for (const Slot slot : unplaced_) {
        if (Status placed = place(slot); !placed) {
            return in_part(world_, links_[slot].entity, "Agent", std::move(placed.error()));
        }
    }
    return {};
}

Status AgentSet::give_order(Entity entity, AgentOrder order) {
    if (!contains(entity)) {
        return fail("the Agent has not started, or has ended");
    }
    const Slot slot = parts_.slot_of(entity);
    AgentLink& link = edit_link(slot);
    CAIRN_TRY(place_again_if_moved(entity));
    CAIRN_TRY(place(slot));
    const bool stops = order.points.empty() && !order.leader;
    if (link.grid == nullptr && !stops) {
        return fail("there is no NavGrid for it to walk on");
    }
    // Repeating the current order changes nothing, so a game can give it on every tick.
    const AgentOrder& old = orders_[slot];
    if (order.leader ? order.leader == old.leader && order.distance == old.distance
                     : !stops && !old.leader && order.points == old.points && order.repeats == old.repeats &&
                           (link.is_travelling || link.is_arriving)) {
        return {};
    }
    followers_.erase(serial_of(slot));
    if (order.leader) {
        followers_.emplace(serial_of(slot), slot);
    }
    edit_order(slot) = std::move(order);
    if (!orders_[slot].points.empty()) {
        start_travel(slot);
        return {};
    }
    if (link.grid != nullptr) {
        link.grid->crowd->stop(link.crowd_index);
    }
    link.is_travelling = link.is_arriving = false;
    link.part->status = stops ? AgentStatus::idle : AgentStatus::waiting;
    return {};
}

void AgentSet::start_travel(Slot slot) {
    // In cells. A leader may stand so near a wall that its own cell is a wall.
    constexpr int leader_reach = 3;
    AgentLink& link = edit_link(slot);
    const AgentOrder& order = orders_[slot];
    const int reach = order.leader ? leader_reach : 0;
    link.grid->crowd->go_to(link.crowd_index,
                            link.grid->walkable_cell_near(order.points[order.next], link.size, reach));
    link.part->status = link.is_travelling ? link.part->status : AgentStatus::moving;
    link.is_travelling = true;
    link.is_arriving = false;
}

void AgentSet::finish_travel(Slot slot, AgentStatus status) {
    AgentLink& link = edit_link(slot);
    link.is_travelling = link.is_arriving = false;
    link.part->status = status;
    events_.emplace_back(link.entity, status);
    if (const AgentOrder& order = orders_[slot]; order.repeats && status == AgentStatus::arrived) {
        edit_order(slot).next = (order.next + 1) % order.points.size();
        start_travel(slot);
    }
}

std::vector<Vec3> AgentSet::expected_path(Entity entity) const {
    constexpr std::size_t max_cells = 1024;
    if (!contains(entity) || links_[parts_.slot_of(entity)].grid == nullptr) {
        return {};
    }
    const AgentLink& link = links_[parts_.slot_of(entity)];
    const WorldGrid& grid = *link.grid;
    std::vector<Vec3> points{link.position};
    for (const nav::Move& move : grid.crowd->agents()[link.crowd_index].moves) {
        points.push_back(grid.point_of(grid.grid().neighbour(move.from, move.step), link.size));
    }
    for (const nav::Cell cell : grid.crowd->expected_path(link.crowd_index, max_cells)) {
        points.push_back(grid.point_of(cell, link.size));
    }
    return points;
}

void AgentSet::follow_leaders() {
    for (auto next = followers_.begin(); next != followers_.end();) {
        const Slot slot = (next++)->second;
        const AgentLink& link = links_[slot];
        const AgentOrder& order = orders_[slot];
        if (link.grid == nullptr) {
            continue;
        }
        if (!world_.entities.alive(order.leader)) {
            std::ignore = give_order(link.entity, {});
            continue;
        }
        const Vec3 leader = world_.transforms.world_position(order.leader);
        const double gap = horizontal_distance(leader, link.position);
        if (gap <= order.distance) {
            if (link.is_travelling || link.part->status == AgentStatus::waiting) {
                link.grid->crowd->stop(link.crowd_index);
                finish_travel(slot, AgentStatus::arrived);
            }
            edit_order(slot).points = {leader};
        } else if (order.points.empty() ||
                   horizontal_distance(leader, order.points[0]) > std::max(link.grid->cell_size, gap / 4)) {
            // The farther away the leader is, the farther it must move before the follower plans again.
            edit_order(slot).points = {leader};
            start_travel(slot);
        }
    }
}

// Fills `moving_` in the order of the crowd's indices, and clears the grid's `in_motion` bits.
void AgentSet::collect_moving(WorldGrid& grid) {
    for (const int index : grid.crowd->agents().active()) {
        grid.in_motion[index / 64] |= std::uint64_t{1} << index % 64U;
    }
    moving_.clear();
    for (std::size_t word = 0; word < grid.in_motion.size(); ++word) {
        for (std::uint64_t bits = std::exchange(grid.in_motion[word], 0); bits != 0; bits &= bits - 1) {
            if (const Slot slot = grid.agent_slots[64 * word + std::countr_zero(bits)]; slot != PartStore::no_slot) {
                moving_.push_back(slot);
            }
        }
    }
}

Status AgentSet::follow_crowd(WorldGrid& grid, double dt) {
    for (const auto& [index, arrived] : grid.crowd->events()) {
        const Slot slot = grid.agent_slots[index];
        AgentLink& link = edit_link(slot);
        link.is_travelling = false;
        link.is_arriving = arrived;
        if (!arrived) {
            finish_travel(slot, AgentStatus::unreachable);
        }
    }
    collect_moving(grid);
    for (std::size_t index = 0; index < moving_.size(); ++index) {
        // A large crowd does not stay in the CPU cache from one tick to the next.
        constexpr std::size_t prefetch_distance = 6;
        if (index + prefetch_distance < moving_.size()) {
            const AgentLink& later = links_[moving_[index + prefetch_distance]];
            __builtin_prefetch(&later.part->velocity, 1);
            __builtin_prefetch(&world_.transforms.local(later.entity), 1);
        }
        const Slot slot = moving_[index];
        AgentLink& link = edit_link(slot);
        Result<AgentMover::Progress> progress = mover_.advance(link, dt);
        if (!progress) {
            return in_part(world_, link.entity, "Agent", std::move(progress.error()));
        }
        if (link.is_arriving && (progress->has_caught_up || progress->has_move || orders_[slot].repeats)) {
            finish_travel(slot, AgentStatus::arrived);
        } else if (link.is_travelling) {
            link.part->status = progress->has_moved ? AgentStatus::moving : AgentStatus::waiting;
        }
        const bool is_in_motion = progress->has_moved || progress->has_move;
        grid.in_motion[link.crowd_index / 64] |= std::uint64_t{is_in_motion} << link.crowd_index % 64U;
    }
    return {};
}

Status AgentSet::send_events() {
    for (const auto& [entity, status] : std::exchange(events_, {})) {
        CAIRN_TRY(send(world_, entity, status == AgentStatus::arrived ? "on_arrived" : "on_unreachable", {}));
    }
    return {};
}

void AgentSet::hash(Hasher& hasher) const {
    parts_.each([&](Entity entity, const Agent& part) {
        if (contains(entity)) {
            const AgentOrder& order = orders_[parts_.slot_of(entity)];
            hasher.add(part.status);
            hasher.add(order.next);
            hasher.add(order.leader);
            hasher.add(order.distance);
            std::ranges::for_each(order.points, [&](const Vec3& point) { hasher.add(point); });
        }
    });
}

} // namespace cairn
