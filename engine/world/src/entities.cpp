#include <cairn/world/entities.hpp>

#include <cairn/core/text.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

Entity Entities::create(Side side) {
    if (side == Side::shared && !planned_.empty()) {
        const Planned next = planned_.back();
        planned_.pop_back();
        put(next.entity, next.serial);
        return next.entity;
    }
    Pool& pool = pool_of(side);
    if (pool.free.empty()) {
        pool.free.push_back(side == Side::shared ? pool.used : -1 - pool.used);
        vacate(pool.free.back(), 1);
        ++pool.used;
    }
    const Entity entity{pool.free.back(), rows_[pool.free.back()].generation};
    pool.free.pop_back();
    put(entity, ++pool.last_serial);
    return entity;
}

void Entities::mark_destroyed(Entity entity) {
    Row& row = rows_[entity.index];
    row.alive = false;
    set_indexed(by_name_, row.name, entity, false);
    for (const std::string& tag : row.tags) {
        set_indexed(by_tag_, tag, entity, false);
    }
}

void Entities::release(Entity entity) {
    vacate(entity.index, entity.generation + 1 == vacant ? 1 : entity.generation + 1);
    pool_of(entity.side()).free.push_back(entity.index);
}

void Entities::reserve(std::int32_t index) {
    generations_.ensure(index, vacant);
    rows_.ensure(index);
}

void Entities::vacate(std::int32_t index, std::uint32_t next_generation) {
    reserve(index);
    if (rows_[index].alive) {
        mark_destroyed(at(index));
    }
    rows_[index] = {.generation = next_generation};
    generations_[index] = vacant;
    changes.mark(index);
}

void Entities::put(Entity entity, std::uint64_t serial) {
    vacate(entity.index, entity.generation);
    rows_[entity.index].serial = serial;
    rows_[entity.index].alive = true;
    generations_[entity.index] = entity.generation;
}

void Entities::plan(std::vector<Planned> planned, Pool rest) {
    planned_ = std::move(planned);
    std::ranges::reverse(planned_);
    reserve(rest.used);
    restore_pool(std::move(rest));
}

Entity Entities::at(std::int32_t index) const {
    return generations_.contains(index) && generations_[index] != vacant ? Entity{index, generations_[index]}
                                                                         : Entity();
}

std::vector<Entity> Entities::all(Side side) const {
    const Pool& pool = pools_[std::to_underlying(side)];
    std::vector<Entity> living;
    living.reserve(pool.used);
    for (std::int32_t number = 0; number < pool.used; ++number) {
        if (const std::int32_t index = side == Side::shared ? number : -1 - number; rows_[index].alive) {
            living.push_back({index, generations_[index]});
        }
    }
    return living;
}

std::vector<Entity> Entities::all() const {
    std::vector<Entity> living = all(Side::shared);
    living.append_range(all(Side::local));
    return living;
}

double Entities::id(Entity entity) const {
    const auto number = static_cast<double>(serial(entity));
    return entity.is_local() ? static_cast<double>(local_serials) - number : number;
}

void Entities::set_name(Entity entity, std::string name) {
    Row& row = rows_[entity.index];
    set_indexed(by_name_, row.name, entity, false);
    row.name = std::move(name);
    changes.mark(entity.index);
    set_indexed(by_name_, row.name, entity, row.alive && !row.name.empty());
}

Entity Entities::find(const std::string& name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? Entity() : found->second.begin()->second;
}

std::string Entities::label(Entity entity) const {
    if (!exists(entity)) {
        return "";
    }
    return name(entity).empty() ? fmt("#{:.0f}", id(entity)) : fmt("\"{}\"", name(entity));
}

bool Entities::has_tag(Entity entity, const std::string& tag) const {
    return std::ranges::binary_search(tags(entity), tag);
}

void Entities::set_tag(Entity entity, const std::string& tag, bool present) {
    if (has_tag(entity, tag) == present) {
        return;
    }
    Row& row = rows_[entity.index];
    changes.mark(entity.index);
    set_indexed(by_tag_, tag, entity, present && row.alive);
    const auto place = std::ranges::lower_bound(row.tags, tag);
    if (present) {
        row.tags.insert(place, tag);
    } else {
        row.tags.erase(place);
    }
}

std::vector<Entity> Entities::tagged(const std::string& tag) const {
    std::vector<Entity> entities;
    if (const auto found = by_tag_.find(tag); found != by_tag_.end()) {
        for (const auto& member : found->second) {
            entities.push_back(member.second);
        }
    }
    return entities;
}

void Entities::set_indexed(Index& index, const std::string& key, Entity entity, bool present) const {
    if (present) {
        index[key][serial(entity)] = entity;
    } else if (const auto found = index.find(key); found != index.end()) {
        // Half way through a rewind, the serial may already be another entity's.
        if (const auto member = found->second.find(serial(entity));
            member != found->second.end() && member->second == entity) {
            found->second.erase(member);
        }
        if (found->second.empty()) {
            index.erase(found);
        }
    }
}

} // namespace cairn
