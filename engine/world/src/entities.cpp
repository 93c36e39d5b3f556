#include <cairn/world/entities.hpp>

#include <cairn/core/text.hpp>

#include <algorithm>

namespace cairn {

Entity Entities::create() {
    if (free_.empty()) {
        free_.push_back(static_cast<std::uint32_t>(rows_.size()));
        rows_.emplace_back();
        generations_.push_back(1);
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    rows_[index] = {.serial = ++last_serial_, .alive = true};
    return {index, generations_[index]};
}

void Entities::doom(Entity entity) {
    Row& row = rows_[entity.index];
    row.alive = false;
    set_indexed(by_name_, row.name, entity, false);
    for (const std::string& tag : row.tags) {
        set_indexed(by_tag_, tag, entity, false);
    }
}

void Entities::release(Entity entity) {
    rows_[entity.index] = {};
    generations_[entity.index] = std::max(entity.generation + 1, 1U);
    free_.push_back(entity.index);
}

void Entities::restore(Ledger ledger) {
    generations_ = std::move(ledger.generations);
    free_ = std::move(ledger.free);
    last_serial_ = ledger.last_serial;
    rows_.assign(generations_.size(), {});
}

Entity Entities::revive(std::uint32_t index, std::uint64_t serial) {
    rows_[index] = {.serial = serial, .alive = true};
    return {index, generations_[index]};
}

std::vector<Entity> Entities::all() const {
    std::vector<Entity> living;
    living.reserve(count());
    for (std::uint32_t index = 0; index < rows_.size(); ++index) {
        if (rows_[index].alive) {
            living.push_back({index, generations_[index]});
        }
    }
    return living;
}

void Entities::set_name(Entity entity, std::string name) {
    Row& row = rows_[entity.index];
    set_indexed(by_name_, row.name, entity, false);
    row.name = std::move(name);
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
    return name(entity).empty() ? fmt("#{}", serial(entity)) : fmt("\"{}\"", name(entity));
}

bool Entities::has_tag(Entity entity, const std::string& tag) const {
    return std::ranges::binary_search(tags(entity), tag);
}

void Entities::set_tag(Entity entity, const std::string& tag, bool present) {
    if (has_tag(entity, tag) == present) {
        return;
    }
    Row& row = rows_[entity.index];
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
        found->second.erase(serial(entity));
        if (found->second.empty()) {
            index.erase(found);
        }
    }
}

} // namespace cairn
