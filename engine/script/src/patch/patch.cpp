#include "patch.hpp"

#include "heap/graph_paths.hpp"
#include "merging.hpp"
#include "part_rows.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/world/warnings.hpp>

#include <charconv>
#include <ranges>
#include <set>

namespace cairn {
namespace {

/// Gives fields the names that they have now.
void rename_fields(const World& world, GameState& state) {
    const auto present_name = [&](std::string_view type, std::string_view field) {
        const Result<PartStore*> store = world.parts.find(type);
        const Result<std::size_t> index =
            store.and_then([&](const PartStore* found) { return found->schema().find(std::string(field)); });
        return index ? std::string_view((*store)->schema().fields[*index].name) : field;
    };
    for (SavedWorld::Parts& parts : state.world.parts) {
        for (SavedWorld::Column& column : parts.columns) {
            column.field = std::string(present_name(parts.type, column.field));
        }
    }
    for (Graph::Column& column : state.graph.columns) {
        column.field = present_name(column.type, column.field);
    }
}

/// Counts the clock and the timers in ticks of the present length, where they were in ticks of `old_length` seconds.
void convert_ticks(const World& world, SavedWorld& saved, double old_length) {
    const double ratio = old_length / world.tick_length;
    for (SavedWorld::SavedTimer& timer : saved.timers) {
        // `tick` counts on as it was.
        const double start = counts_real_time(world, saved, timer) ? static_cast<double>(saved.tick) : 0;
        timer.due = start + (timer.due - start) * ratio;
        timer.ticks = std::llround(std::clamp(static_cast<double>(timer.ticks) * ratio, 1.0, 0x1p50));
    }
    saved.game_ticks *= ratio;
    saved.dt /= ratio;
    // The systems' private state may count ticks too, and is rebuilt as for another build's save.
    saved.engine.clear();
}

std::uint64_t made_count(const SavedWorld& world) {
    const Value* count = world.made_assets.find("count");
    const double* number = count != nullptr ? count->get_if<double>() : nullptr;
    return number != nullptr && *number >= 0 && *number < 0x1p52 ? static_cast<std::uint64_t>(*number) : 0;
}

/// Zero for an ID that has none.
std::uint64_t number_in(std::string_view made_id) {
    std::uint64_t number = 0;
    std::from_chars(made_id.data() + std::string_view("made:").size(), made_id.data() + made_id.size(), number);
    return number;
}

/// The entities of the new start that the save has already, as it does if the file was reloaded while it was played.
std::map<std::uint64_t, const SavedWorld::Node*> find_already_made(const GameState& old, const SavedWorld& saved,
                                                                   const SavedWorld& fresh,
                                                                   const SerialMap& old_of_fresh) {
    const std::array rows{PartRows(saved), PartRows(fresh)};
    const PartRows old_rows(old.world);
    // By serial: an entity's serial in the old start, or else a hash of what it is and of its parent's key.
    std::array<std::unordered_map<std::uint64_t, std::uint64_t>, 2> keys;
    Pairing pairing(saved.nodes.size(), fresh.nodes.size());
    pairing.pair_by(
        [&](bool is_fresh, std::size_t place) -> std::optional<std::uint64_t> {
            const SavedWorld::Node& node = (is_fresh ? fresh : saved).nodes[place];
            std::uint64_t& key = keys[is_fresh][node.serial];
            if (is_fresh ? old_of_fresh.contains(node.serial) : old_rows.node(node.serial) != nullptr) {
                key = is_fresh ? old_of_fresh.at(node.serial) : node.serial;
                return std::nullopt;
            }
            std::string looks = fmt("{} {} {}", keys[is_fresh][rows[is_fresh].parent_of(node)],
                                    describe(node.pose.position), node.name);
            for (const PartRows::Row& row : rows[is_fresh].of(node)) {
                looks += " " + row.parts->type;
            }
            key = hash_bytes(looks);
            const bool is_bare = node.name.empty() && rows[is_fresh].of(node).empty();
            return is_bare && node.parent == 0 ? std::nullopt : std::optional(key);
        },
        Pairing::Ties::leave);
    std::map<std::uint64_t, const SavedWorld::Node*> found;
    for (const auto& [in_saved, in_fresh] : pairing.pairs()) {
        found[fresh.nodes[in_fresh].serial] = &saved.nodes[in_saved];
    }
    return found;
}

/// A start gives out serials and IDs in order from 1, so those of the trial say when each thing is made.
Result<StartPlan> make_plan(const GameState& old, const SavedWorld& saved, const GameState& trial) {
    const StartMatch match = match_starts(old, trial);
    SerialMap old_of_fresh;
    for (const auto& [first, second] : match.entities) {
        old_of_fresh[second] = first;
    }
    const PartRows old_rows(old.world);
    const auto already_made = find_already_made(old, saved, trial.world, old_of_fresh);
    if (old.world.pool.used > saved.pool.used || old.world.pool.last_serial > saved.pool.last_serial) {
        return fail("is damaged");
    }
    StartPlan plan{.later_entities = {.used = saved.pool.used, .last_serial = saved.pool.last_serial},
                   .asset_count = made_count(saved)};
    std::set<std::int32_t> indices;
    for (std::uint64_t serial = 1; serial <= trial.world.pool.last_serial; ++serial) {
        const SavedWorld::Node* node = old_of_fresh.contains(serial) ? old_rows.node(old_of_fresh[serial]) : nullptr;
        if (node != nullptr) {
            plan.entities.push_back({old.world.entity_at(node->index), node->serial});
            indices.insert(node->index);
        } else {
            plan.entities.push_back({{plan.later_entities.used++, 1}, ++plan.later_entities.last_serial});
        }
    }
    for (const auto& [serial, node] : already_made) {
        if (!indices.contains(node->index)) {
            plan.entities[serial - 1] = {saved.entity_at(node->index), node->serial};
        }
    }
    plan.assets.resize(made_count(trial.world));
    for (const auto& [first, second] : match.assets) {
        plan.assets[number_in(second) - 1] = number_in(first) <= plan.asset_count ? number_in(first) : 0;
    }
    for (std::uint64_t& number : plan.assets) {
        number = number != 0 ? number : ++plan.asset_count;
    }
    return plan;
}

/// As a save gives it back.
Value as_saved(const Value& value) {
    ByteWriter out;
    put_value(out, value);
    ByteReader in(out.bytes);
    Value read = get_value(in);
    read.as_table();
    return read;
}

} // namespace

Status patch_save(World& world, GameState& saved, Start& start, const StartAgain& start_again) {
    Result<GameState> old = start.read();
    CAIRN_TRY(old);
    rename_fields(world, *old);
    rename_fields(world, saved);
    // Before the first tick, `dt` is the length of a tick.
    if (const double old_length = old->world.dt; old_length > 0 && old_length != world.tick_length) {
        convert_ticks(world, old->world, old_length);
        convert_ticks(world, saved.world, old_length);
    }

    // The first run shows what corresponds, and the second gives it the save's handles.
    const Result<FreshStart> trial = start_again(start, *old, nullptr);
    CAIRN_TRY(trial);
    const Result<StartPlan> plan =
        trial->record.read().and_then([&](const GameState& state) { return make_plan(*old, saved.world, state); });
    CAIRN_TRY(plan);
    Result<FreshStart> fresh = start_again(start, *old, &*plan);
    CAIRN_TRY(fresh);
    GameState& state = fresh->state;

    const auto timers = merge_timers(*old, saved, state);
    SerialMap same;
    for (const SavedWorld::Node& node : old->world.nodes) {
        same[node.serial] = node.serial;
    }
    const GraphMatch match = match_graphs(old->graph, state.graph, &same, timers);
    merge_world(world, old->world, saved.world, state.world, find_altered_fields(old->graph, saved.graph));
    for (const std::string_view name :
         find_lost_variables(old->graph, saved.graph, match.objects) | std::views::take(most_reports)) {
        warn_once(world, fmt("the variable {} is no longer in the game, so what play did to it is lost", name));
    }
    saved.graph = merge_graphs(old->graph, saved.graph, state, match.objects);

    const Result<Start::Bytes> world_bytes = Start::world_bytes(std::move(state.world));
    CAIRN_TRY(world_bytes);
    start = {*world_bytes, {std::make_shared<const std::string>(to_bytes(state.graph))}, fresh->record.inputs};
    return is_valid(saved.world) ? Status() : fail("is damaged");
}

Value field_defaults(const World& world) {
    Map types;
    for (const auto& store : world.parts.registered()) {
        Map fields;
        for (const Field& field : store->traits().built_in ? std::span<const Field>() : store->schema().fields) {
            if (field.is_persistent() && find_script_object(field.initial) == nullptr) {
                fields.push_back({field.name, field.initial});
            }
        }
        if (!fields.empty()) {
            types.push_back({store->name(), std::move(fields)});
        }
    }
    return types;
}

Status patch_defaults(World& world, const Value& old_defaults, const Start& start) {
    std::optional<std::set<std::uint64_t>> start_serials;
    for (const auto& store : world.parts.registered()) {
        const Value* defaults = store->traits().built_in ? nullptr : old_defaults.find(store->name());
        for (const auto& [index, field] :
             std::views::enumerate(defaults != nullptr ? store->schema().fields : std::span<const Field>())) {
            const Value* old =
                defaults->find(field.name) != nullptr ? defaults->find(field.name) : defaults->find(field.renamed_from);
            if (old == nullptr || !field.is_persistent() || find_script_object(field.initial) != nullptr ||
                as_saved(*old) == as_saved(field.initial)) {
                continue;
            }
            if (!start_serials) {
                const Result<GameState> state = start.read();
                CAIRN_TRY(state);
                start_serials.emplace(std::from_range,
                                      std::views::transform(state->world.nodes, &SavedWorld::Node::serial));
            }
            for (const PartStore::Slot slot : std::vector(std::from_range, store->order(Side::shared))) {
                if (slot != PartStore::no_slot && !start_serials->contains(world.entities.serial(store->owner(slot))) &&
                    store->get(slot, index).transform(as_saved) == as_saved(*old)) {
                    CAIRN_TRY(store->set(slot, index, field.initial));
                }
            }
        }
    }
    return {};
}

} // namespace cairn
