#pragma once

#include <cairn/core/dirty_set.hpp>
#include <cairn/core/entity.hpp>
#include <cairn/core/signed_array.hpp>

#include <array>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cairn {

/// Which entities exist, and their names and tags.
class Entities {
public:
    Entity create(Side side = Side::shared);
    /// The entity is no longer alive or found, but can be read until it is released.
    void mark_destroyed(Entity entity);
    void release(Entity entity);

    bool exists(Entity entity) const {
        return generations_.contains(entity.index) && generations_[entity.index] == entity.generation;
    }
    bool alive(Entity entity) const { return exists(entity) && rows_[entity.index].alive; }
    std::size_t count() const { return pools_[0].count() + pools_[1].count(); }
    /// The living entities, shared ones first, in the order in which their indices were first used.
    std::vector<Entity> all() const;
    std::vector<Entity> all(Side side) const;
    /// The entity that has an index now, or none.
    Entity at(std::int32_t index) const;

    /// Counts up from 1 as entities are made and is never used twice, so it is the order that every list is put in.
    /// Those of local entities count up from `local_serials`.
    std::uint64_t serial(Entity entity) const { return rows_[entity.index].serial; }
    static constexpr std::uint64_t local_serials = 1ULL << 52U;
    /// The serial as games see it: a local entity's counts down from -1.
    double id(Entity entity) const;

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

    /// The state that decides the handles and serials of future entities, with `next_generation`.
    struct Pool {
        /// How many indices have been given out.
        std::int32_t used = 0;
        /// The last is used first.
        std::vector<std::int32_t> free;
        std::uint64_t last_serial = 0;

        std::size_t count() const { return used - free.size(); }
    };
    const Pool& shared_pool() const { return pools_[0]; }
    /// The generation of the entity at an index that has been given out, or of the next one to use it.
    std::uint32_t next_generation(std::int32_t index) const { return rows_[index].generation; }

    // For restoring: set each shared index that differs with `put` or `vacate`, and then the pool.

    /// Makes the entity exist at its index, with no name or tags, whatever was there.
    void put(Entity entity, std::uint64_t serial);
    void vacate(std::int32_t index, std::uint32_t next_generation);
    void restore_pool(Pool pool) { pools_[0] = std::move(pool); }

    struct Planned {
        Entity entity;
        std::uint64_t serial = 0;
    };
    /// Makes the first shared entities of an empty world get these handles and serials, in order. All are below those
    /// of `rest`, from which later entities get theirs.
    void plan(std::vector<Planned> planned, Pool rest);

    /// The indices whose entity was made, released, renamed or tagged.
    DirtySet changes;

    /// The generation of an index that is free, which no handle has.
    static constexpr std::uint32_t vacant = 0xFFFFFFFF;
    /// By index, for scripts to check handles against without a call. It never shrinks.
    const SignedArray<std::uint32_t>& generations() const { return generations_; }
    /// Makes `generations` reach a shared index.
    void reserve(std::int32_t index);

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

    Pool& pool_of(Side side) { return pools_[std::to_underlying(side)]; }

    SignedArray<std::uint32_t> generations_;
    SignedArray<Row> rows_;
    std::array<Pool, 2> pools_{Pool(), Pool{.last_serial = local_serials}};
    /// The next is last.
    std::vector<Planned> planned_;
    Index by_name_;
    Index by_tag_;
};

} // namespace cairn
