#include "navigator.hpp"

namespace cairn {

using nav::Crowd;

Navigator::Navigator(World& world)
    : world_(world), grids_(store_of<NavGrid>(world)), agents_(store_of<Agent>(world)),
      obstacles_(store_of<NavObstacle>(world)), watcher_(world.transforms.add_watcher(false)) {}

Result<Floor*> Navigator::floor_of(Entity grid) {
    const std::uint64_t serial = world_.entities.serial(grid);
    if (!floors_.contains(serial)) {
        if (world_.frame_undo) {
            return fail("the grid is not baked yet, and a frame cannot bake it");
        }
        // There are some only after a load that could not keep the floor.
        const auto costs = set_costs_[serial];
        CAIRN_TRY(rebuild(grid));
        Crowd& crowd = *floors_.at(serial).crowd;
        for (const auto& [place, cost] : set_costs_[serial] = costs) {
            if (crowd.grid().contains(place.first, place.second)) {
                crowd.set_cost(crowd.grid().cell(place.first, place.second), cost);
            }
        }
    }
    return &floors_.at(serial);
}

Status Navigator::rebuild(Entity grid) {
    Result<Floor> floor = make_floor(world_, grid, *grids_.find(grid));
    CAIRN_TRY(floor);
    remove_grid(grid);
    floors_[world_.entities.serial(grid)] = std::move(*floor);
    for (const auto& [serial, blockage] : blockages_) {
        move_obstacle(blockage.entity);
    }
    return {};
}

Status Navigator::set_cost(Entity grid, const Vec3& point, int cost) {
    const Result<Floor*> floor = floor_of(grid);
    CAIRN_TRY(floor);
    const nav::Cell cell = (*floor)->cell_at(point);
    if (cell == nav::no_cell) {
        return fail("{} is off the grid", describe(point));
    }
    (*floor)->crowd->set_cost(cell, cost);
    set_costs_[world_.entities.serial(grid)][{(*floor)->grid().x_of(cell), (*floor)->grid().y_of(cell)}] = cost;
    return {};
}

void Navigator::remove_grid(Entity grid) {
    set_costs_.erase(world_.entities.serial(grid));
    const auto found = floors_.find(world_.entities.serial(grid));
    if (found == floors_.end()) {
        return;
    }
    for (const Slot slot : found->second.agents) {
        if (slot != PartStore::no_slot) {
            unplace(links_[slot]);
            unplaced_.push_back(slot);
        }
    }
    for (auto& [serial, blockage] : blockages_) {
        std::erase_if(blockage.cells, [&](const auto& cells) { return cells.first == &found->second; });
    }
    floors_.erase(found);
}

bool Navigator::is_linked(Entity agent) const {
    const Slot slot = agents_.slot_of(agent);
    return slot != PartStore::no_slot && slot < std::ssize(links_) && links_[slot].entity == agent;
}

Entity Navigator::grid_for(const Agent& part) const {
    if (part.grid) {
        return world_.entities.alive(part.grid) && grids_.has(part.grid) ? part.grid : Entity();
    }
    const auto oldest = std::ranges::find_if(grids_.order(), [](Slot slot) { return slot != PartStore::no_slot; });
    return oldest == grids_.order().end() ? Entity() : grids_.owner(*oldest);
}

Crowd::Traits Navigator::traits_of(const Link& link) const {
    const Agent& part = *link.part;
    const double ticks = std::max(link.floor->cell_size / (part.speed * world_.tick_length), 1.0);
    return {std::llround(ticks * Crowd::one_tick), part.priority, part.team, part.hold_ground};
}

Status Navigator::add_agent(Entity agent) {
    const Slot slot = agents_.slot_of(agent);
    links_.resize(std::max<std::size_t>(links_.size(), slot + 1));
    orders_.resize(links_.size());
    links_[slot].part = &agents_.at(slot);
    links_[slot].entity = agent;
    unplaced_.push_back(slot);
    Status tuned = world_.loading ? Status() : retune(agent);
    if (!tuned) {
        remove_agent(agent);
    }
    return tuned;
}

Status Navigator::retune(Entity agent) {
    Link& link = link_of(agent);
    const Entity grid = grid_for(*link.part);
    if (link.part->grid && !grid) {
        return fail("its grid must be an entity with a NavGrid");
    }
    const auto found = grid ? floors_.find(world_.entities.serial(grid)) : floors_.end();
    const Floor* floor = found == floors_.end() ? nullptr : &found->second;
    const Result<int> size = floor != nullptr ? floor->size_for(link.part->radius) : 1;
    CAIRN_TRY(size);
    if (link.floor == nullptr) {
        return {};
    }
    if (floor != link.floor || *size != link.size) {
        unplace(link);
        unplaced_.push_back(agents_.slot_of(agent));
        return {};
    }
    link.floor->crowd->set_traits(link.walker, traits_of(link));
    link.speed = link.part->speed;
    link.turn_speed = link.part->turn_speed;
    link.slack = std::min(floor->largest_radius(link.size) - link.part->radius, floor->cell_size / 4);
    return {};
}

void Navigator::remove_agent(Entity agent) {
    if (is_linked(agent)) {
        const Slot slot = agents_.slot_of(agent);
        unplace(links_[slot]);
        followers_.erase(serial_of(slot));
        // `unplaced_` drops it when that is next walked.
        links_[slot] = {};
        orders_[slot] = {};
    }
}

// Does nothing while there is no grid for it.
Status Navigator::place(Slot slot) {
    Link& link = links_[slot];
    const Entity grid = link.part != nullptr && link.floor == nullptr ? grid_for(*link.part) : Entity();
    if (!grid) {
        return {};
    }
    const Result<Floor*> found = floor_of(grid);
    CAIRN_TRY(found);
    Floor& floor = **found;
    const Result<int> size = floor.size_for(link.part->radius);
    CAIRN_TRY(size);
    const Vec3 position = world_.transforms.world_position(link.entity);
    const glm::ivec2 near = floor.locate(position, *size);
    link.walker = floor.crowd->join(near.x, near.y, *size, {});
    if (link.walker == nav::nobody) {
        return fail("the grid has no room for it that can be reached from {}", describe(position));
    }
    link.floor = &floor;
    link.size = *size;
    floor.agents.resize(std::max<std::size_t>(floor.agents.size(), link.walker + 1), PartStore::no_slot);
    floor.agents[link.walker] = slot;
    floor.in_motion.resize(std::max<std::size_t>(floor.in_motion.size(), link.walker / 64 + 1));
    link.yaw = yaw_of(link.entity);
    CAIRN_TRY(retune(link.entity));
    CAIRN_TRY(show(link, floor.point_of(floor.crowd->cell_of(link.walker), link.size), {}));
    world_.transforms.jump(link.entity);
    if (link.on_errand || link.is_arriving) {
        set_out(slot);
    }
    return {};
}

void Navigator::unplace(Link& link) {
    if (Floor* floor = std::exchange(link.floor, nullptr)) {
        floor->crowd->leave(link.walker);
        floor->agents[link.walker] = PartStore::no_slot;
        link.part->velocity = Vec3(0);
        link.leg = {};
    }
}

Status Navigator::give_order(Entity agent, Order order) {
    if (!is_linked(agent)) {
        return fail("the Agent has not started, or has ended");
    }
    const Slot slot = agents_.slot_of(agent);
    Link& link = links_[slot];
    CAIRN_TRY(follow_entity(agent));
    CAIRN_TRY(place(slot));
    const bool stops = order.points.empty() && !order.leader;
    if (link.floor == nullptr && !stops) {
        return fail("there is no NavGrid for it to walk on");
    }
    // So that an order can be given again on every tick.
    const Order& old = orders_[slot];
    if (order.leader ? order.leader == old.leader && order.distance == old.distance
                     : !stops && !old.leader && order.points == old.points && order.repeats == old.repeats &&
                           (link.on_errand || link.is_arriving)) {
        return {};
    }
    followers_.erase(serial_of(slot));
    if (order.leader) {
        followers_.emplace(serial_of(slot), slot);
    }
    orders_[slot] = std::move(order);
    if (!orders_[slot].points.empty()) {
        set_out(slot);
        return {};
    }
    if (link.floor != nullptr) {
        link.floor->crowd->stop(link.walker);
    }
    link.on_errand = link.is_arriving = false;
    link.part->status = stops ? AgentStatus::idle : AgentStatus::waiting;
    return {};
}

void Navigator::set_out(Slot slot) {
    // A leader may stand so near a wall that its cell counts as one.
    constexpr int leader_reach = 3;
    Link& link = links_[slot];
    const Order& order = orders_[slot];
    link.floor->crowd->go_to(link.walker,
                             link.floor->spot_at(order.points[order.next], link.size, order.leader ? leader_reach : 0));
    link.part->status = link.on_errand ? link.part->status : AgentStatus::moving;
    link.on_errand = true;
    link.is_arriving = false;
}

void Navigator::finish(Slot slot, AgentStatus status) {
    Link& link = links_[slot];
    link.on_errand = link.is_arriving = false;
    link.part->status = status;
    events_.emplace_back(link.entity, status);
    if (Order& order = orders_[slot]; order.repeats && status == AgentStatus::arrived) {
        order.next = (order.next + 1) % order.points.size();
        set_out(slot);
    }
}

std::vector<Vec3> Navigator::outlook(Entity agent) {
    constexpr std::size_t most_cells = 1024;
    if (!is_linked(agent) || link_of(agent).floor == nullptr) {
        return {};
    }
    const Link& link = link_of(agent);
    const Floor& floor = *link.floor;
    std::vector<Vec3> points{link.shown};
    for (const Crowd::Move& move : floor.crowd->moves(link.walker)) {
        points.push_back(floor.point_of(floor.grid().beside(move.from, move.step), link.size));
    }
    for (const nav::Cell cell : floor.crowd->outlook(link.walker, most_cells)) {
        points.push_back(floor.point_of(cell, link.size));
    }
    return points;
}

void Navigator::move_obstacle(Entity obstacle) {
    const NavObstacle& part = *obstacles_.find(obstacle);
    const Affine box =
        compose(world_.transforms.world(obstacle), to_affine({.position = part.center, .scale = part.size / 2.0}));
    world_.transforms.watch(watcher_, obstacle);
    Blockage& blockage = blockages_[world_.entities.serial(obstacle)];
    const auto old = std::exchange(blockage, {obstacle}).cells;
    for (auto& [serial, floor] : floors_) {
        for (const nav::Cell cell : blockage.cells.emplace_back(&floor, floor.cells_under(box)).second) {
            floor.crowd->obstruct(cell, 1);
        }
    }
    for (const auto& [floor, cells] : old) {
        std::ranges::for_each(cells, [&](nav::Cell cell) { floor->crowd->obstruct(cell, -1); });
    }
}

void Navigator::remove_obstacle(Entity obstacle) {
    if (const auto removed = blockages_.extract(world_.entities.serial(obstacle))) {
        for (const auto& [floor, cells] : removed.mapped().cells) {
            std::ranges::for_each(cells, [&](nav::Cell cell) { floor->crowd->obstruct(cell, -1); });
        }
    }
}

} // namespace cairn
