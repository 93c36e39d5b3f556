// The part of `AgentSet` that places the agents and moves their entities.
#include "agents/agent_set.hpp"

#include <cairn/core/hash.hpp>

namespace cairn {
namespace {

/// For a load, in which the grid has not been built yet.
Status check_kind(const World& world, Entity grid, const Agent& agent) {
    if (grid && agent.kind && !store_of<NavGrid>(world).find(grid)->kinds.contains(*agent.kind)) {
        return in_field(fail("the grid has no kind '{}'", *agent.kind).error(), "kind");
    }
    return {};
}

} // namespace

bool AgentSet::contains(Entity entity) const {
    const Slot slot = parts_.slot_of(entity);
    return slot != PartStore::no_slot && slot < std::ssize(links_) && links_[slot].entity == entity;
}

const AgentLink* AgentSet::find(Entity entity) const {
    return contains(entity) && links_[parts_.slot_of(entity)].grid != nullptr ? &links_[parts_.slot_of(entity)]
                                                                              : nullptr;
}

Status AgentSet::add(Entity entity) {
    const Slot slot = parts_.slot_of(entity);
    links_.resize(std::max<std::size_t>(links_.size(), slot + 1));
    orders_.resize(links_.size());
    edit_link(slot) = {&parts_.at(slot), entity, world_.entities.serial(entity)};
    unplaced_.push_back(slot);
    Status applied =
        world_.loading ? check_kind(world_, grids_.entity_for(parts_.at(slot)), parts_.at(slot)) : apply_fields(entity);
    if (!applied) {
        remove(entity);
    }
    return applied;
}

nav::AgentTraits AgentSet::traits_of(const AgentLink& link) {
    // In seconds.
    constexpr double default_time_to_speed = 0.25;
    const Agent& part = *link.part;
    const double tick = world_.tick_length;
    const double cell = link.grid->cell_size();
    nav::AgentTraits traits{.speed = std::clamp(part.speed * tick / cell, 1e-8, 1.0),
                            .turn_speed = part.turn_speed * tick,
                            .radius = mover_.radius_of(link) / cell,
                            .priority = part.priority,
                            .team = part.team,
                            .holds_ground = part.hold_ground};
    traits.acceleration = traits.speed * tick / default_time_to_speed;
    traits.acceleration =
        part.acceleration ? std::max(*part.acceleration * tick * tick / cell, 1e-15) : traits.braking();
    return traits;
}

Status AgentSet::apply_fields(Entity entity) {
    AgentLink& link = link_of(entity);
    const Entity grid_entity = grids_.entity_for(*link.part);
    if (link.part->grid && !grid_entity) {
        return fail("its grid must be an entity with a NavGrid");
    }
    const WorldGrid* grid = grid_entity ? grids_.find(grid_entity) : nullptr;
    const Result<nav::AgentClass> type =
        grid != nullptr ? grid->class_for(mover_.radius_of(link), link.part->kind) : nav::AgentClass();
    CAIRN_TRY(type);
    if (link.grid == nullptr) {
        return {};
    }
    nav::AgentTraits traits = traits_of(link);
    const nav::CrowdAgent& state = link.grid->crowd->agents()[link.crowd_index];
    // A body that has grown may need room that it does not have where it is.
    if (grid != link.grid || *type != state.type || traits.radius > state.traits.radius) {
        take_off_grid(link);
        unplaced_.push_back(parts_.slot_of(entity));
        return {};
    }
    traits.pace = state.traits.pace;
    grid->crowd->set_traits(link.crowd_index, traits);
    return {};
}

void AgentSet::take_off_grid(AgentLink& link) {
    if (WorldGrid* grid = link.grid) {
        grid->crowd->remove_agent(link.crowd_index);
        take_events(*grid);
        grid->agent_slots[link.crowd_index] = PartStore::no_slot;
        link.grid = nullptr;
        mover_.halt(link);
    }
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
Status AgentSet::place(Slot slot, bool jumps) {
    AgentLink& link = edit_link(slot);
    const Entity grid_entity = link.part != nullptr && link.grid == nullptr ? grids_.entity_for(*link.part) : Entity();
    if (!grid_entity) {
        return {};
    }
    if (mover_.is_limp(link.entity)) {
        link.has_fallen = true;
        link.part->status = link.is_travelling ? AgentStatus::waiting : link.part->status;
        return {};
    }
    const Result<WorldGrid*> found = grids_.find_or_build(grid_entity);
    CAIRN_TRY(found);
    WorldGrid& grid = **found;
    const Result<nav::AgentClass> type = grid.class_for(mover_.radius_of(link), link.part->kind);
    CAIRN_TRY(type);
    const Vec3 position = world_.transforms.world_position(link.entity);
    const nav::Place room =
        grid.crowd->find_room(grid.shape->to_grid(position), *type, mover_.radius_of(link) / grid.cell_size());
    if (room.cell == nav::no_cell) {
        return link.has_fallen ? Status()
                               : fail("the grid has no room for it that can be reached from {}", describe(position));
    }
    link.grid = &grid;
    link.has_fallen = false;
    link.crowd_index = grid.crowd->add_agent(room, *type, traits_of(link));
    grid.agent_slots.resize(std::max<std::size_t>(grid.agent_slots.size(), link.crowd_index + 1), PartStore::no_slot);
    grid.agent_slots[link.crowd_index] = slot;
    CAIRN_TRY(mover_.begin(link, jumps));
    if (link.is_travelling || link.is_arriving) {
        start_travel(slot);
    }
    return {};
}

Status AgentSet::place_again_if_moved(Entity entity) {
    if (find(entity) == nullptr || !mover_.read_transform(link_of(entity))) {
        return {};
    }
    take_off_grid(link_of(entity));
    const bool is_driven = mover_.character_of(entity) != nullptr;
    // A Character may be anywhere, even off the grid.
    link_of(entity).has_fallen = is_driven;
    unplaced_.push_back(parts_.slot_of(entity));
    return place(parts_.slot_of(entity), /*jumps=*/!is_driven);
}

Result<const AgentLink*> AgentSet::placed(Entity entity) {
    if (!contains(entity)) {
        return fail("the Agent has not started, or has ended");
    }
    CAIRN_TRY(place_again_if_moved(entity));
    CAIRN_TRY(place(parts_.slot_of(entity)));
    return &links_[parts_.slot_of(entity)];
}

Status AgentSet::place_pending() {
    // One that has found no room looks again only so often.
    constexpr int ticks_between_tries = 30;
    std::erase_if(moved_, [&](Entity entity) { return !world_.entities.alive(entity); });
    std::ranges::sort(moved_, {}, [&](Entity entity) { return world_.entities.serial(entity); });
    moved_.erase(std::ranges::unique(moved_).begin(), moved_.end());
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
        const bool waits = links_[slot].has_fallen && world_.tick % ticks_between_tries != 0;
        if (Status placed = waits ? Status() : place(slot); !placed) {
            return in_part(world_, links_[slot].entity, "Agent", std::move(placed.error()));
        }
    }
    return {};
}

void AgentSet::take_events(WorldGrid& grid) {
    using enum nav::Crowd::Event::Type;
    std::vector<nav::LinkRides::Event>& link_events = grid.crowd->link_events();
    for (const auto [index, id, has_entered] : link_events) {
        // A passage is no concern of the game's.
        if (id < 0) {
            continue;
        }
        AgentLink& link = edit_link(grid.agent_slots[index]);
        const Entity nav_link = has_entered ? world_.entities.at(id) : link.nav_link;
        link.nav_link = has_entered ? nav_link : Entity();
        messages_.push_back(
            {link.entity, has_entered ? AgentMessage::Type::link_entered : AgentMessage::Type::link_left, nav_link});
    }
    link_events.clear();
    // Those that have fallen are placed only when all have been taken off, because each may be given another's index.
    std::vector<Slot> fallen;
    for (const auto [index, type, destination] : grid.crowd->events) {
        const Slot slot = grid.agent_slots[index];
        AgentLink& link = edit_link(slot);
        if (type == fell) {
            grid.agent_slots[index] = PartStore::no_slot;
            link.grid = nullptr;
            link.has_fallen = true;
            mover_.halt(link);
            fallen.push_back(unplaced_.emplace_back(slot));
        } else if (type == arrived && !orders_[slot].is_passing()) {
            link.is_travelling = false;
            link.is_arriving = true;
        } else if (type == unreachable && grid.shape->bake && link.is_travelling && goal_of(slot) != destination) {
            // Something has been built on its goal, so it goes to the side of that.
            start_travel(slot);
        } else {
            finish_travel(slot, type == arrived ? AgentStatus::arrived : AgentStatus::unreachable);
        }
    }
    grid.crowd->events.clear();
    for (const Slot slot : fallen) {
        // What else can fail, fails again in the next step.
        std::ignore = place(slot, /*jumps=*/mover_.character_of(links_[slot].entity) == nullptr);
    }
}

Status AgentSet::follow_crowd(WorldGrid& grid, double dt) {
    take_events(grid);
    const std::span<const int> stepped = grid.crowd->bodies().stepped();
    for (std::size_t index = 0; index < stepped.size(); ++index) {
        // A large crowd does not stay in the CPU cache from one tick to the next.
        if (constexpr std::size_t ahead = 6;
            index + ahead < stepped.size() && grid.agent_slots[stepped[index + ahead]] != PartStore::no_slot) {
            const AgentLink& later = links_[grid.agent_slots[stepped[index + ahead]]];
            __builtin_prefetch(&later.part->velocity, 1);
            __builtin_prefetch(&world_.transforms.local(later.entity), 1);
            __builtin_prefetch(&world_.transforms.local(later.entity).scale, 1);
        }
        const Slot slot = grid.agent_slots[stepped[index]];
        if (slot == PartStore::no_slot) {
            continue;
        }
        AgentLink& link = edit_link(slot);
        const nav::AgentBody& body = link.body();
        double least_speed = 0;
        if (!mover_.advance_quickly(link, dt)) {
            if (Status advanced = mover_.advance(link, dt); !advanced) {
                return in_part(world_, link.entity, "Agent", std::move(advanced.error()));
            }
            if (body.is_awake && mover_.character_of(link.entity) != nullptr) {
                note_moved(link.entity);
                least_speed = link.part->speed / 100;
            }
        }
        if (link.is_arriving && (body.is_settled || body.end > grid.crowd->now() || orders_[slot].repeats)) {
            finish_travel(slot, AgentStatus::arrived);
        } else if (link.is_travelling) {
            link.part->status =
                glm::length(link.part->velocity) > least_speed ? AgentStatus::moving : AgentStatus::waiting;
        }
    }
    return {};
}

Status AgentSet::send_messages() {
    constexpr std::array names{"on_arrived", "on_unreachable", "on_link_enter", "on_link_exit"};
    for (const auto& [agent, type, nav_link] : std::exchange(messages_, {})) {
        const char* name = names[static_cast<int>(type)];
        if (type < AgentMessage::Type::link_entered) {
            CAIRN_TRY(send(world_, agent, name, {}));
            continue;
        }
        const auto value_of = [&](Entity entity) {
            return entity && world_.entities.exists(entity) ? Value(entity) : Value();
        };
        CAIRN_TRY(send(world_, agent, name, std::array{value_of(nav_link)}));
        CAIRN_TRY(nav_link ? send(world_, nav_link, name, std::array{value_of(agent)}) : Status());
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
