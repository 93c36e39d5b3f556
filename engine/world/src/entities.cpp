#include <cairn/world/entities.hpp>

#include <cairn/core/text.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

Entity Entities::create() {
    if (free_.empty()) {
        free_.push_back(static_cast<std::uint32_t>(rows_.size()));
        rows_.emplace_back();
        generations_.push_back(vacant);
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    return recreate(index, ++last_serial_);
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
    rows_[entity.index] = {.generation = entity.generation + 1 == vacant ? 1 : entity.generation + 1};
    generations_[entity.index] = vacant;
    free_.push_back(entity.index);
}

Entities::Allocations Entities::allocations() const {
    return {{std::from_range, std::views::transform(rows_, &Row::generation)}, free_, last_serial_};
}

void Entities::restore(Allocations allocations) {
    const std::size_t saved = allocations.generations.size();
    const std::size_t size = std::max(saved, rows_.size());
    generations_.assign(size, vacant);
    rows_.assign(size, {});
    for (std::size_t index = 0; index < saved; ++index) {
        rows_[index].generation = allocations.generations[index];
    }
    // The indices that the save never had come last, in the order in which it would have made them.
    free_.clear();
    for (std::size_t index = size; index > saved; --index) {
        free_.push_back(static_cast<std::uint32_t>(index - 1));
    }
    free_.append_range(allocations.free);
    last_serial_ = allocations.last_serial;
}

Entity Entities::recreate(std::uint32_t index, std::uint64_t serial) {
    Row& row = rows_[index];
    row.serial = serial;
    row.alive = true;
    generations_[index] = row.generation;
    return {index, row.generation};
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
