#include <cairn/scene/joining.hpp>

#include "blueprint.hpp"
#include "local_spawns.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/schema/patch.hpp>
#include <cairn/world/spawned_locals.hpp>
#include <cairn/world/warnings.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

using Spawn = SpawnedLocals::Spawn;

/// A `Spawn` as it travels. Its entities are the host's.
struct SentSpawn {
    std::uint64_t serial = 0;
    Spawn spawn;
};

Value to_sent(std::uint64_t serial, const Spawn& spawn, bool has_ended) {
    return List{static_cast<double>(serial),
                spawn.entity,
                static_cast<double>(spawn.tick),
                static_cast<double>(spawn.key),
                spawn.description,
                spawn.parent,
                has_ended};
}

std::optional<SentSpawn> from_sent(const Value& value) {
    const auto* list = value.get_if<List>();
    if (list == nullptr || list->size() != 7) {
        return std::nullopt;
    }
    const auto number = [&](std::size_t index) {
        const auto* found = (*list)[index].get_if<double>();
        return found != nullptr && std::abs(*found) < 0x1p53 ? static_cast<std::int64_t>(*found) : 0;
    };
    const auto entity = [&](std::size_t index) {
        return (*list)[index].get_if<Entity>() != nullptr ? (*list)[index].as<Entity>() : Entity();
    };
    return SentSpawn{static_cast<std::uint64_t>(number(0)),
                     {entity(1), number(2), static_cast<std::uint64_t>(number(3)), (*list)[4], entity(5),
                      (*list)[6] == Value(true)}};
}

class Adopter {
public:
    explicit Adopter(World& world) : world_(world), own_(world.ensure_service<SpawnedLocals>()) {
        for (const Spawn& spawn : std::views::values(own_.by_serial)) {
            if (spawn.tick < 0 || world.entities.alive(spawn.entity)) {
                unmatched_.emplace(std::pair(spawn.tick, spawn.key), spawn.entity);
            }
        }
    }

    void add(SentSpawn sent) {
        const auto found = unmatched_.lower_bound({sent.spawn.tick, sent.spawn.key});
        if (found == unmatched_.end() || found->first != std::pair(sent.spawn.tick, sent.spawn.key)) {
            add_node(std::move(sent));
            return;
        }
        const Entity entity = unmatched_.extract(found).mapped();
        if (sent.spawn.was_destroyed_by_shared_code) {
            destroy(world_, entity);
        } else if (world_.entities.alive(entity)) {
            matched_[sent.spawn.entity.index] = own_.counterparts[sent.serial] = entity;
        }
    }

    Status finish() {
        for (const auto& [key, entity] : unmatched_) {
            if (key.first >= 0) {
                destroy(world_, entity);
            }
        }
        CAIRN_TRY(finish_destruction(world_));
        std::vector<Entity> entities;
        if (const Status made = instantiate(world_, std::move(blueprint_), entities); !made) {
            warn_once(world_, "a local entity that was spawned before this machine joined cannot be made here: " +
                                  summarize(made.error()));
        }
        for (auto&& [sent, entity] : std::views::zip(missing_, entities)) {
            if (world_.entities.alive(entity)) {
                own_.counterparts[sent.serial] = sent.spawn.entity = entity;
                own_.by_serial[world_.entities.serial(entity)] = std::move(sent.spawn);
            }
        }
        return finish_destruction(world_);
    }

    bool has_changed_handles() const {
        return !missing_.empty() || std::ranges::any_of(own_.counterparts, [&](const auto& entry) {
            return world_.entities.alive(entry.second) && world_.entities.serial(entry.second) != entry.first;
        });
    }

private:
    /// None if this machine lacks it.
    Entity own_entity(Entity of_host) const {
        const auto found = matched_.find(of_host.index);
        const Entity own = !of_host.is_local() ? of_host : found != matched_.end() ? found->second : Entity();
        return world_.entities.alive(own) ? own : Entity();
    }

    void add_node(SentSpawn sent) {
        Value description = sent.spawn.description;
        const Entity parent = sent.spawn.parent;
        const auto parent_node = parent.is_local() ? nodes_.find(parent.index) : nodes_.end();
        if (description.get_if<Map>() == nullptr || (parent && parent_node == nodes_.end() && !own_entity(parent))) {
            return;
        }
        each_value(description, [&](Value& item) {
            if (const auto* entity = item.get_if<Entity>()) {
                item = own_entity(*entity) ? Value(own_entity(*entity)) : Value();
            }
        });
        Map& entries = *description.get_if<Map>();
        std::erase_if(entries, [](const Entry& entry) { return entry.key == Value("parent"); });
        if (parent && parent_node == nodes_.end()) {
            entries.insert(entries.begin(), {"parent", own_entity(parent)});
        }
        blueprint_.nodes.push_back({std::move(description), parent_node != nodes_.end() ? parent_node->second : -1});
        nodes_[sent.spawn.entity.index] = static_cast<int>(missing_.size());
        missing_.push_back(std::move(sent));
    }

    World& world_;
    SpawnedLocals& own_;
    /// This machine's, by tick and key, oldest first.
    std::multimap<std::pair<std::int64_t, std::uint64_t>, Entity> unmatched_;
    /// Both are by the index of the host's entity.
    std::map<std::int32_t, Entity> matched_;
    std::map<std::int32_t, int> nodes_;
    Blueprint blueprint_;
    /// By node.
    std::vector<SentSpawn> missing_;
};

/// Whether it was spawned along with a timer, as a popup is, and has no name to be found by. Its timer cannot be sent,
/// so on a guest it would stay for ever.
bool is_passing(const Spawn& spawn) {
    return spawn.has_timer && spawn.description.find("name") == nullptr;
}

} // namespace

void note_spawned_local(World& world, Entity entity, const Value& description) {
    SpawnedLocals& locals = world.ensure_service<SpawnedLocals>();
    if (locals.by_serial.size() >= locals.next_sweep) {
        std::erase_if(locals.by_serial, [&](const auto& entry) {
            return entry.second.tick >= 0 && !world.entities.alive(entry.second.entity);
        });
        locals.next_sweep = 2 * locals.by_serial.size() + 64;
    }
    Hasher hasher;
    hash(hasher, description);
    const bool is_start = world.ticks_run == 0;
    const Value* parent = description.find("parent");
    locals.by_serial[world.entities.serial(entity)] = {
        .entity = entity,
        .tick = is_start ? -1 : world.tick,
        // It travels as a number.
        .key = hasher.finish() >> 12U,
        .description = is_start || find_script_object(description) != nullptr ? Value() : description,
        .parent = parent != nullptr && (parent->get_if<Entity>() != nullptr || parent->get_if<std::string>() != nullptr)
                      ? entity_lookup(world)(*parent).value_or(Entity())
                      : world.hierarchy.parent(entity),
    };
}

Value describe_spawned_locals(const World& world, std::int64_t tick) {
    List described;
    if (const auto* locals = world.service<SpawnedLocals>()) {
        for (const auto& [serial, spawn] : locals->by_serial) {
            const bool is_alive = world.entities.alive(spawn.entity);
            if (spawn.tick < 0 || (is_alive && spawn.tick <= tick && !is_passing(spawn))) {
                described.push_back(to_sent(serial, spawn, !is_alive && spawn.was_destroyed_by_shared_code));
            }
        }
    }
    return described;
}

Result<bool> adopt_spawned_locals(World& world, const Value& described) {
    const AccessScope scope(world, Access::local);
    Adopter adopter(world);
    for (const Value& item :
         described.get_if<List>() != nullptr ? std::span(*described.get_if<List>()) : std::span<const Value>()) {
        if (std::optional<SentSpawn> sent = from_sent(item)) {
            adopter.add(std::move(*sent));
        }
    }
    CAIRN_TRY(adopter.finish());
    return adopter.has_changed_handles();
}

} // namespace cairn
