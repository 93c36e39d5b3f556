#include "navigator.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/log.hpp>

namespace cairn {
namespace {

using nav::Crowd;

constexpr double pi = std::numbers::pi;
/// The yaw that turns -Z to each direction.
constexpr std::array yaws{-pi / 2, pi, pi / 2, 0.0, -3 * pi / 4, 3 * pi / 4, pi / 4, -pi / 4};

double level_distance(const Vec3& first, const Vec3& second) {
    return glm::length(Vec2(first.x - second.x, first.z - second.z));
}

double yaw_of(const Quat& rotation) {
    const Vec3 back = rotation * Vec3(0, 0, 1);
    return std::atan2(back.x, back.z);
}

} // namespace

Navigator::Navigator(World& world)
    : world_(world), grids_(store_of<NavGrid>(world)), agents_(store_of<Agent>(world)),
      obstacles_(store_of<NavObstacle>(world)), watcher_(world.transforms.add_watcher(false)) {}

Result<Floor*> Navigator::floor_of(Entity grid) {
    const std::uint64_t serial = world_.entities.serial(grid);
    if (!floors_.contains(serial)) {
        if (world_.frame_undo) {
            return fail("the grid is not baked yet, and a frame cannot bake it");
        }
        CAIRN_TRY(rebuild(grid));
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

void Navigator::remove_grid(Entity grid) {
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
    const double ticks = std::max(link.floor->cell_size / (part.speed * world_.dt), 1.0);
    return {std::llround(ticks * Crowd::one_tick), part.priority, part.team, part.hold_ground};
}

Status Navigator::add_agent(Entity agent) {
    const Slot slot = agents_.slot_of(agent);
    links_.resize(std::max<std::size_t>(links_.size(), slot + 1));
    orders_.resize(links_.size());
    links_[slot].part = &agents_.at(slot);
    links_[slot].entity = agent;
    unplaced_.push_back(slot);
    Status tuned = retune(agent);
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
    link.slack = std::min(floor->largest_radius(link.size) - link.part->radius, floor->cell_size / 4);
    return {};
}

void Navigator::remove_agent(Entity agent) {
    if (is_linked(agent)) {
        const Slot slot = agents_.slot_of(agent);
        unplace(links_[slot]);
        // The lists of slots drop it when they are next walked.
        links_[slot] = {.is_in_motion = links_[slot].is_in_motion};
        orders_[slot] = {};
        followers_.erase(slot);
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
    link.yaw = yaw_of(world_.transforms.world_rotation(link.entity));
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
    followers_.erase(slot);
    if (order.leader) {
        followers_.insert(slot);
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

void Navigator::stir(Slot slot) {
    if (!std::exchange(links_[slot].is_in_motion, true)) {
        in_motion_.push_back(slot);
    }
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

// An agent that the game has moved is put down afresh, and one that it has turned turns on from there.
Status Navigator::follow_entity(Entity entity) {
    if (!is_linked(entity) || link_of(entity).floor == nullptr) {
        return {};
    }
    Link& link = link_of(entity);
    world_.transforms.watch(watcher_, entity);
    link.yaw = yaw_of(world_.transforms.world_rotation(entity));
    if (level_distance(world_.transforms.world_position(entity), link.shown) <= link.floor->cell_size * 1e-4) {
        return {};
    }
    unplace(link);
    return place(agents_.slot_of(entity));
}

// Takes in what the game has done since the last step.
Status Navigator::catch_up() {
    world_.transforms.take_moved(watcher_, reported_);
    std::erase_if(reported_, [&](Entity entity) { return !world_.entities.alive(entity); });
    for (const Entity entity : reported_) {
        if (blockages_.contains(world_.entities.serial(entity))) {
            move_obstacle(entity);
        }
    }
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
    for (const Entity entity : reported_) {
        if (Status followed = follow_entity(entity); !followed) {
            return blame(world_, entity, "Agent", std::move(followed.error()));
        }
    }
    const auto is_wanted = [&](Slot slot) {
        return links_[slot].part != nullptr && world_.entities.alive(links_[slot].entity);
    };
    if (!floors_.empty()) {
        for (const Slot slot : unplaced_) {
            if (Status placed = is_wanted(slot) ? place(slot) : Status(); !placed) {
                return blame(world_, links_[slot].entity, "Agent", std::move(placed.error()));
            }
        }
    }
    std::erase_if(unplaced_, [&](Slot slot) { return links_[slot].part == nullptr || links_[slot].floor != nullptr; });
    return {};
}

void Navigator::follow_leaders() {
    for (auto next = followers_.begin(); next != followers_.end();) {
        const Slot slot = *next++;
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

Result<bool> Navigator::move(Slot slot) {
    Link& link = links_[slot];
    if (link.floor == nullptr) {
        return false;
    }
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
        if (link.yaw != leg.yaw && part.turn_speed > 0) {
            double turn = leg.yaw - link.yaw;
            turn -= 2 * pi * std::round(turn / (2 * pi));
            const double most = part.turn_speed * world_.dt;
            yaw = std::abs(turn) <= most ? leg.yaw : link.yaw + std::copysign(most, turn);
        }
    }

    // At full speed this settles at `slack` behind. The least stride ends its approach to a stop.
    const double stride = part.speed * world_.dt;
    const double behind = glm::distance(exact, link.shown);
    const double left = std::min({behind * link.slack / (link.slack + stride), behind - stride / 8, link.slack});
    const Vec3 position = left <= 0 ? exact : exact + (link.shown - exact) * (left / behind);
    part.velocity = (position - link.shown) / world_.dt;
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

Status Navigator::step() {
    CAIRN_TRY(catch_up());
    follow_leaders();
    for (auto& [serial, floor] : floors_) {
        floor.crowd->tick();
        for (const int walker : floor.crowd->stirred()) {
            stir(floor.agents[walker]);
        }
        for (const auto& [walker, arrived] : floor.crowd->events()) {
            Link& link = links_[floor.agents[walker]];
            link.on_errand = false;
            link.is_arriving = arrived;
            if (!arrived) {
                finish(floor.agents[walker], AgentStatus::unreachable);
            }
        }
    }
    Status moved;
    std::erase_if(in_motion_, [&](Slot slot) {
        const Result<bool> goes_on = move(slot);
        if (!goes_on) {
            moved = blame(world_, links_[slot].entity, "Agent", goes_on.error());
        }
        return !(links_[slot].is_in_motion = goes_on.value_or(false));
    });
    return moved;
}

Status Navigator::send_events() {
    for (const auto& [entity, status] : std::exchange(events_, {})) {
        CAIRN_TRY(send(world_, entity, status == AgentStatus::arrived ? "on_arrived" : "on_unreachable", {}));
    }
    return {};
}

void Navigator::hash(Hasher& hasher) const {
    for (const auto& [serial, floor] : floors_) {
        floor.crowd->hash(hasher);
    }
    for (std::size_t slot = 0; slot < links_.size(); ++slot) {
        if (links_[slot].part != nullptr) {
            const Order& order = orders_[slot];
            hasher.add(links_[slot].part->status);
            hasher.add(order.next);
            hasher.add(order.leader);
            hasher.add(order.distance);
            std::ranges::for_each(order.points, [&](const Vec3& point) { hasher.add(point); });
        }
    }
}

} // namespace cairn
