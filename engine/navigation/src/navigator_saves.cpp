// A save has three strings. `costs` and `orders` are read by every later version, so a new layout needs a new name.
// `floors` is all the rest, for the build that wrote it.
#include "navigator.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/world/queries.hpp>

#include <bit>
#include <ranges>

namespace cairn {

void Navigator::serialize_costs(Archive& archive) {
    struct SetCost {
        std::int32_t column;
        std::int32_t row;
        std::int32_t cost;
    };

    std::vector<Entity> grids = owners_of(grids_);
    archive(grids);
    for (const Entity grid : grids) {
        if (!archive.expect(world_.entities.exists(grid) && grids_.has(grid))) {
            return;
        }
        auto& known = set_costs_[world_.entities.serial(grid)];
        std::vector<SetCost> costs;
        for (const auto& [place, cost] : known) {
            costs.emplace_back(place.first, place.second, cost);
        }
        archive(costs);
        for (const auto [column, row, cost] : costs) {
            known[{column, row}] = std::clamp(cost, 0, nav::Grid::highest_cost);
        }
    }
}

void Navigator::serialize_orders(Archive& archive) {
    std::vector<Entity> agents = owners_of(agents_);
    std::erase_if(agents, [&](Entity agent) { return !is_linked(agent); });
    archive(agents);
    for (const Entity agent : agents) {
        if (!archive.expect(world_.entities.exists(agent) && is_linked(agent))) {
            return;
        }
        const Slot slot = agents_.slot_of(agent);
        Link& link = links_[slot];
        Order& order = orders_[slot];
        archive(order.points, order.next, order.repeats, order.leader, order.distance);
        archive(link.on_errand, link.is_arriving, link.part->status);
        const bool is_idle = !link.on_errand && !link.is_arriving && !order.repeats && order.next == 0;
        if (!archive.expect(link.part->status <= AgentStatus::unreachable &&
                            (is_idle || order.next < order.points.size()))) {
            link.on_errand = link.is_arriving = false;
            link.part->status = AgentStatus::idle;
            order = {};
        }
        if (order.leader) {
            followers_.emplace(serial_of(slot), slot);
        }
    }
}

// Who is on a floor, and what lies on it.
void Navigator::serialize_places(Archive& archive, Floor& floor) {
    floor.agents.resize(archive.length(floor.agents.size()), PartStore::no_slot);
    const auto is_walkers = [&](std::size_t bit) { return bit < floor.agents.size(); };
    archive.expect(std::ssize(floor.agents) == floor.crowd->numbers() && !is_walkers(64 * floor.in_motion.size()));
    for (const auto [word, bits] : std::views::enumerate(floor.in_motion)) {
        archive.expect(bits == 0 || is_walkers(64 * word + std::bit_width(bits) - 1));
    }
    for (int walker = 0; walker < std::ssize(floor.agents); ++walker) {
        Entity agent = floor.agents[walker] == PartStore::no_slot ? Entity() : links_[floor.agents[walker]].entity;
        archive(agent);
        const bool can_be_there = agent && world_.entities.exists(agent) && is_linked(agent) &&
                                  (!archive.reads() || link_of(agent).floor == nullptr);
        if (archive.expect(can_be_there == floor.crowd->has(walker)) && can_be_there) {
            floor.agents[walker] = agents_.slot_of(agent);
            Link& link = link_of(agent);
            link.floor = &floor;
            link.walker = walker;
            archive(link.size, link.shown, link.slack, link.speed, link.turn_speed, link.yaw, link.part->velocity);
            archive.expect(link.size == floor.crowd->size_of(walker) && link.slack >= 0 && link.speed > 0);
        }
    }
    for (auto& [serial, blockage] : blockages_) {
        if (archive.reads()) {
            blockage.cells.emplace_back(&floor, std::vector<nav::Cell>());
        }
        auto& cells = std::ranges::find(blockage.cells, &floor, [](const auto& each) { return each.first; })->second;
        archive(cells);
        const auto is_cell = [&](nav::Cell cell) { return cell >= 0 && cell < floor.grid().cell_count(); };
        if (!archive.expect(std::ranges::all_of(cells, is_cell))) {
            cells.clear();
        }
    }
}

// None is read if a map has changed since they were saved.
void Navigator::serialize_floors(Archive& archive) {
    bool is_same = true;
    grids_.each([&](Entity grid, const NavGrid& part) {
        const std::uint64_t serial = world_.entities.serial(grid);
        bool is_made = floors_.contains(serial);
        archive(is_made);
        if (is_made) {
            archive(floors_[serial]);
            is_same = is_same && archive.ok() && (!archive.reads() || watch_map(world_, part, floors_[serial]));
        }
    });
    if (!is_same) {
        floors_.clear();
    }
    for (auto& [serial, floor] : floors_) {
        serialize_places(archive, floor);
    }
}

Value Navigator::save() {
    const auto written = [&](auto keep) {
        Archive archive;
        (this->*keep)(archive);
        return archive.take_bytes();
    };
    Map state;
    state.emplace_back("costs", written(&Navigator::serialize_costs));
    state.emplace_back("orders", written(&Navigator::serialize_orders));
    state.emplace_back("floors", written(&Navigator::serialize_floors));
    return state;
}

Status Navigator::restore(const SavedState& saved) {
    const auto read = [&](std::string_view name, auto keep) -> Status {
        const Value* state = saved.state.find(name);
        if (state == nullptr || state->get_if<std::string>() == nullptr) {
            return {};
        }
        Archive archive(state->as<std::string>());
        (this->*keep)(archive);
        return archive.ok() ? Status() : fail("the {} of navigation are damaged", name);
    };
    events_.clear();
    // The game may have moved some between the last step and the save.
    moved_obstacles_ = owners_of(obstacles_);
    moved_agents_ = owners_of(agents_);
    CAIRN_TRY(read("costs", &Navigator::serialize_costs));
    CAIRN_TRY(read("orders", &Navigator::serialize_orders));
    return saved.exact ? read("floors", &Navigator::serialize_floors) : Status();
}

void Navigator::hash(Hasher& hasher) const {
    for (const auto& [serial, floor] : floors_) {
        floor.crowd->hash(hasher);
    }
    agents_.each([&](Entity agent, const Agent& part) {
        if (is_linked(agent)) {
            const Order& order = orders_[agents_.slot_of(agent)];
            hasher.add(part.status);
            hasher.add(order.next);
            hasher.add(order.leader);
            hasher.add(order.distance);
            std::ranges::for_each(order.points, [&](const Vec3& point) { hasher.add(point); });
        }
    });
}

} // namespace cairn
