#pragma once

#include <cairn/core/entity.hpp>

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace cairn {

/// Which entities exist, and their names and tags.
class Entities {
public:
    Entity create();
    /// The entity is no longer alive or found, but can be read until it is released.
    void mark_destroyed(Entity entity);
    void release(Entity entity);

    bool exists(Entity entity) const {
        return entity.index < generations_.size() && generations_[entity.index] == entity.generation;
    }
    bool alive(Entity entity) const { return exists(entity) && rows_[entity.index].alive; }
    std::size_t count() const { return rows_.size() - free_.size(); }
    /// The living entities, in the order of their indices.
    std::vector<Entity> all() const;

    /// Counts up from 1 as entities are made and is never used twice, so it is the order that every list is put in.
    std::uint64_t serial(Entity entity) const { return rows_[entity.index].serial; }

    const std::string& name(Entity entity) const { return rows_[entity.index].name; }
    void set_name(Entity entity, std::string name);
    /// The oldest living entity of that name, or none.
    Entity find(const std::string& name) const;
    /// For messages: the name in quotes, or `#serial` if there is none.
    std::string label(Entity entity) const;

    /// Sorted.
    const std::vector<std::string>& tags(Entity entity) const { return rows_[entity.index].tags; }
    bool has_tag(Entity entity, const std::string& tag) const;
    void set_tag(Entity entity, const std::string& tag, bool present);
    std::vector<Entity> tagged(const std::string& tag) const;

    /// The state that decides the handles and serials of future entities.
    struct Allocations {
        /// By index: the generation of its entity, or of the next one to use it.
        std::vector<std::uint32_t> generations;
        /// The last is used first.
        std::vector<std::uint32_t> free;
        std::uint64_t last_serial = 0;
    };
    Allocations allocations() const;
    /// Call it once every entity is released. `recreate` must follow for each index that is not free.
    void restore(Allocations allocations);
    Entity recreate(std::uint32_t index, std::uint64_t serial);

    /// The generation of an index that is free, which no handle has.
    static constexpr std::uint32_t vacant = 0xFFFFFFFF;
    /// By index, for scripts to check handles against without a call. It never shrinks.
    std::span<const std::uint32_t> generations() const { return generations_; }

private:
    struct Row {
        std::uint64_t serial = 0;
        bool alive = false;
        /// The generation of its entity, or of the next one to use this row.
        std::uint32_t generation = 1;
        std::string name;
        std::vector<std::string> tags;
    };
    /// For each name or tag, its living entities by serial.
    using Index = std::unordered_map<std::string, std::map<std::uint64_t, Entity>>;

    void set_indexed(Index& index, const std::string& key, Entity entity, bool present) const;

    std::vector<std::uint32_t> generations_;
    std::vector<Row> rows_;
    std::vector<std::uint32_t> free_;
    std::uint64_t last_serial_ = 0;
    Index by_name_;
    Index by_tag_;
};

} // namespace cairn
