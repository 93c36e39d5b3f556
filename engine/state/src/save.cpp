// Turns a snapshot into a save.
#include <cairn/state/save.hpp>

#include "snapshot_data.hpp"

#include <cairn/core/version.hpp>
#include <cairn/schema/binary.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// `table` is an `EntityTable` or `LiveEntities`.
void add_nodes(const auto& table, SavedWorld& saved) {
    struct Link {
        /// Its index plus one.
        std::int32_t parent;
        std::int32_t index;
        std::uint64_t rank;
    };
    saved.pool = *table.pool;
    std::vector<Link> links;
    for (std::int32_t index = 0; index < saved.pool.used; ++index) {
        const EntityTable::Row& row = table.row(index);
        saved.generations.push_back(row.generation);
        if (row.serial != 0) {
            links.emplace_back(row.parent ? row.parent.index + 1 : 0, index, row.parent ? row.attachment : index);
        }
    }
    // Each parent's children, last first.
    std::ranges::sort(links, std::greater(), [](const Link& link) { return std::pair(link.parent, link.rank); });
    const auto children_of = [&](std::int32_t parent) {
        return std::ranges::equal_range(links, parent, std::greater(), &Link::parent);
    };
    saved.nodes.reserve(links.size());
    for (std::vector waiting{children_of(0)}; !waiting.empty();) {
        auto& siblings = waiting.back();
        if (siblings.empty()) {
            waiting.pop_back();
            continue;
        }
        const Link& link = siblings.back();
        siblings = {siblings.begin(), siblings.end() - 1};
        const EntityTable::Row& row = table.row(link.index);
        saved.nodes.push_back(
            {link.index, row.serial, link.parent, row.visible, table.pose(link.index), row.name, row.tags});
        waiting.push_back(children_of(link.index + 1));
    }
}

SavedWorld::Parts to_saved_parts(const Snapshot::Parts& parts) {
    SavedWorld::Parts saved{parts.store->name(), parts.store->traits().built_in};
    for (const Field* field : parts.values->columns()) {
        saved.columns.push_back({field->name, type_code(field->type)});
    }
    ByteWriter values;
    for (const PartStore::Slot slot : parts.layout->order) {
        saved.owners.push_back(parts.layout->owners[slot].index);
        parts.values->write(slot, values);
    }
    saved.values = std::move(values.bytes);
    return saved;
}

void add_timers(const Snapshot& snapshot, const auto& entities, std::span<const Snapshot::Parts> types,
                SavedWorld& saved) {
    for (const Timers::Running& running : *snapshot.timers) {
        const Timer& timer = running.timer;
        if (running.dropped || (timer.entity && !entities.has(timer.entity))) {
            continue;
        }
        const auto type = std::ranges::find(types, timer.part, &Snapshot::Parts::store) - types.begin();
        saved.timers.push_back({running.id, running.due, timer.ticks, timer.repeats,
                                timer.entity ? timer.entity.index : -1,
                                timer.part != nullptr ? static_cast<std::int32_t>(type) : -1, timer.method});
    }
}

/// A game's own C++ can write any pose, and a load would take such a save for a damaged one.
Status check_poses(const SavedWorld& saved) {
    for (const SavedWorld::Node& node : saved.nodes) {
        const auto& [position, rotation, scale] = node.pose;
        const auto is_finite = [](const Vec3& vector) { return !glm::any(glm::isnan(vector * 0.0)); };
        if (!is_finite(position) || !is_finite(scale) || !(std::abs(glm::dot(rotation, rotation) - 1) <= 1e-3)) {
            return fail("the entity {} has the position {}, rotation {} and scale {}: each must be finite, and the "
                        "rotation of length 1",
                        node.name.empty() ? fmt("#{}", node.serial) : fmt("\"{}\"", node.name), describe(position),
                        describe(rotation), describe(scale));
        }
    }
    return {};
}

SavedWorld saved_world_of(const Snapshot& snapshot, const auto& entities) {
    SavedWorld saved{
        .engine = std::string(engine_build()),
        .tick = snapshot.tick,
        .game_ticks = snapshot.game_ticks,
        .dt = snapshot.dt,
        .random = snapshot.random.state,
        .input = snapshot.input.current,
        .made_assets = to_value(*snapshot.made_assets),
    };
    add_nodes(entities, saved);

    std::vector<Snapshot::Parts> types = snapshot.parts;
    std::erase_if(types, [](const Snapshot::Parts& parts) { return parts.layout->order.empty(); });
    std::ranges::stable_sort(types, {}, [](const Snapshot::Parts& parts) {
        return std::pair(parts.store->traits().order, std::string_view(parts.store->name()));
    });
    saved.parts.append_range(std::views::transform(types, to_saved_parts));
    add_timers(snapshot, entities, types, saved);

    for (const Snapshot::Property& property : snapshot.properties) {
        saved.properties.as_table()->push_back({property.getter->name, property.value});
    }
    for (const Snapshot::System& system : snapshot.systems) {
        if (system.state) {
            saved.systems.as_table()->push_back({system.name, system.state->to_value()});
        }
    }
    return saved;
}

} // namespace

const Function* persistent_setter(const Function& getter, std::span<const Function> functions) {
    if (getter.form != Form::getter) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(functions, [&](const Function& other) {
        return other.form == Form::setter && other.effect >= Effect::writes && other.name == getter.name;
    });
    return found == functions.end() || found->is_option ? nullptr : &*found;
}

void prepare_to_save(const Snapshot& snapshot) {
    for (const Snapshot::System& system : snapshot.systems) {
        if (system.state) {
            system.state->prepare_value();
        }
    }
}

SavedWorld to_saved_world(const Snapshot& snapshot) {
    return saved_world_of(snapshot, snapshot.entities);
}

SavedWorld to_saved_world(const Snapshot& snapshot, const LiveEntities& entities) {
    return saved_world_of(snapshot, entities);
}

Result<std::string> save_snapshot(const Snapshot& snapshot, const SaveOptions& options) {
    SavedWorld saved = to_saved_world(snapshot);
    CAIRN_TRY(check_poses(saved));
    saved.info = options.info;
    saved.game = options.game;
    return to_bytes(saved, options.compressed);
}

Result<std::string> save_world(World& world, const SaveOptions& options) {
    if (const ScriptObject* script_object = find_script_object(options.info)) {
        return fail("a save's info is plain data, and cannot hold {}", script_object->description);
    }
    const Result<SharedSnapshot> snapshot = take_snapshot(world);
    CAIRN_TRY(snapshot);
    prepare_to_save(**snapshot);
    return save_snapshot(**snapshot, options);
}

} // namespace cairn
