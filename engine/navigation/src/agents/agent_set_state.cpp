// The half of `AgentSet` that takes snapshots, rewinds to them and reads saves.
#include "agents/agent_set.hpp"

#include <cairn/world/queries.hpp>

#include <bit>
#include <cstddef>
#include <ranges>

namespace cairn {

// So that the comparison reads no padding.
static_assert(sizeof(LinkState) == offsetof(LinkState, status) + sizeof(AgentStatus));

bool LinkState::operator==(const LinkState& other) const {
    using Bytes = std::array<char, sizeof(LinkState)>;
    return std::bit_cast<Bytes>(*this) == std::bit_cast<Bytes>(other);
}

void SavedOrder::serialize(Archive& archive) {
    archive(order.points, order.next, order.repeats, order.leader, order.distance, is_travelling, is_arriving, status);
    const bool is_idle = !is_travelling && !is_arriving && !order.repeats && order.next == 0;
    archive.expect(status <= AgentStatus::unreachable && (is_idle || order.next < order.points.size()) &&
                   !order.leader.is_local());
}

void AgentSet::capture() {
    const auto changed = [&](DirtySet& changes) {
        const bool was_tracking = changes.is_tracking();
        std::vector<Slot> slots = changes.take();
        return was_tracking ? slots
                            : std::vector(std::from_range, std::views::iota(0, static_cast<Slot>(links_.size())));
    };
    for (const Slot slot : changed(link_changes_)) {
        const AgentLink& link = links_[slot];
        const LinkState state = link.part == nullptr ? LinkState()
                                                     : LinkState{.serial = link.serial,
                                                                 .grid = link.grid != nullptr ? link.grid->serial : 0,
                                                                 .position = link.position,
                                                                 .velocity = link.part->velocity,
                                                                 .max_lag = link.max_lag,
                                                                 .speed = link.speed,
                                                                 .turn_speed = link.turn_speed,
                                                                 .yaw = link.yaw,
                                                                 .entity = link.entity,
                                                                 .crowd_index = link.crowd_index,
                                                                 .size = static_cast<std::uint8_t>(link.size),
                                                                 .is_travelling = link.is_travelling,
                                                                 .is_arriving = link.is_arriving,
                                                                 .status = link.part->status};
        if (state != captured_links_[slot]) {
            captured_links_.edit(slot) = state;
        }
    }
    for (const Slot slot : changed(order_changes_)) {
        captured_orders_.edit(slot) = std::make_shared<const AgentOrder>(orders_[slot]);
    }
}

AgentSet::Snapshot AgentSet::snapshot() {
    capture();
    return {parts_.layout(), captured_links_, captured_orders_, unplaced_, moved_, events_};
}

void AgentSet::forget(Entity entity) {
    if (contains(entity)) {
        const Slot slot = parts_.slot_of(entity);
        followers_.erase(links_[slot].serial);
        edit_link(slot) = {};
        edit_order(slot) = {};
    }
}

void AgentSet::rewind(const Snapshot& target) {
    std::vector<Slot> links;
    std::vector<Slot> orders;
    captured_links_.for_each_difference(target.links,
                                        [&](std::size_t slot) { links.push_back(static_cast<Slot>(slot)); });
    captured_orders_.for_each_difference(target.orders,
                                         [&](std::size_t slot) { orders.push_back(static_cast<Slot>(slot)); });
    // A slot whose agent is another one has another order too.
    for (const Slot slot : orders) {
        if (orders_[slot].leader) {
            followers_.erase(links_[slot].serial);
        }
    }
    for (const Slot slot : links) {
        const LinkState& state = target.links[slot];
        if (!state.entity) {
            links_[slot] = {};
            continue;
        }
        Agent& part = parts_.at(slot);
        part.velocity = state.velocity;
        part.status = state.status;
        links_[slot] = {.part = &part,
                        .entity = state.entity,
                        .serial = state.serial,
                        .grid = state.grid != 0 ? &grids_.all().at(state.grid) : nullptr,
                        .crowd_index = state.crowd_index,
                        .size = state.size,
                        .position = state.position,
                        .max_lag = state.max_lag,
                        .speed = state.speed,
                        .turn_speed = state.turn_speed,
                        .yaw = state.yaw,
                        .is_travelling = state.is_travelling,
                        .is_arriving = state.is_arriving};
        mover_.watch(state.entity);
    }
    for (const Slot slot : orders) {
        orders_[slot] = target.orders[slot] ? *target.orders[slot] : AgentOrder();
        if (orders_[slot].leader) {
            followers_.emplace(links_[slot].serial, slot);
        }
    }
    for (const Entity entity : moved_) {
        if (world_.entities.exists(entity)) {
            mover_.watch(entity);
        }
    }
    captured_links_ = target.links;
    captured_orders_ = target.orders;
    unplaced_ = target.unplaced;
    moved_ = target.moved;
    events_ = target.events;
}

void AgentSet::begin_rewind() {
    capture();
    // A link that is the same in the snapshot may still have cached a move that its agent will no longer make.
    for (const WorldGrid& grid : std::views::values(grids_.all())) {
        for (const auto [word, all_bits] : std::views::enumerate(grid.in_motion)) {
            for (std::uint64_t bits = all_bits; bits != 0; bits &= bits - 1) {
                if (const Slot slot = grid.agent_slots[64 * word + std::countr_zero(bits)];
                    slot != PartStore::no_slot) {
                    links_[slot].move = {};
                }
            }
        }
    }
}

void AgentSet::reset_for_load() {
    events_.clear();
    // The game may have moved any agent between the last step and the save.
    moved_ = owners_of(parts_);
}

bool AgentSet::load_order(Entity entity, const SavedOrder& saved) {
    if (!world_.entities.exists(entity) || !contains(entity)) {
        return false;
    }
    const Slot slot = parts_.slot_of(entity);
    AgentLink& link = edit_link(slot);
    link.is_travelling = saved.is_travelling;
    link.is_arriving = saved.is_arriving;
    link.part->status = saved.status;
    edit_order(slot) = saved.order;
    followers_.erase(link.serial);
    if (saved.order.leader) {
        followers_.emplace(link.serial, slot);
    }
    return true;
}

void AgentSet::Snapshot::write_links(Archive& archive, std::span<const Slot> slots) const {
    archive.length(slots.size());
    for (const Slot slot : slots) {
        if (slot == PartStore::no_slot) {
            archive(Entity());
            continue;
        }
        const LinkState& link = links[slot];
        archive(link.entity, link.position, link.max_lag, link.speed, link.turn_speed, link.yaw, link.velocity);
    }
}

void AgentSet::read_links(Archive& archive, WorldGrid& grid) {
    const nav::AgentPool& agents = grid.crowd->agents();
    std::vector<Slot>& slots = grid.agent_slots;
    slots.resize(agents.index_limit(), PartStore::no_slot);
    archive.expect(archive.length(0) == slots.size() && slots.size() <= 64 * grid.in_motion.size());
    for (const auto [word, bits] : std::views::enumerate(grid.in_motion)) {
        if (!archive.expect(bits == 0 || 64 * word + std::bit_width(bits) <= std::ssize(slots))) {
            grid.in_motion[word] = 0;
        }
    }
    for (int index = 0; index < std::ssize(slots); ++index) {
        Entity entity;
        archive(entity);
        const bool can_link = entity && world_.entities.exists(entity) && contains(entity) &&
                              links_[parts_.slot_of(entity)].grid == nullptr;
        if (archive.expect(can_link == agents.contains(index)) && can_link) {
            slots[index] = parts_.slot_of(entity);
            AgentLink& link = edit_link(slots[index]);
            link.grid = &grid;
            link.crowd_index = index;
            link.size = agents.size_of(index);
            archive(link.position, link.max_lag, link.speed, link.turn_speed, link.yaw, link.part->velocity);
            archive.expect(link.max_lag >= 0 && link.speed > 0);
        }
    }
}

} // namespace cairn
