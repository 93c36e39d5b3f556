#include "gone_assets.hpp"
#include "merging.hpp"
#include "part_rows.hpp"

#include <cairn/schema/binary.hpp>
#include <cairn/schema/patch.hpp>

#include <ranges>
#include <set>

namespace cairn {
namespace {

template <class T>
T patched_whole(const T& old, const T& saved, const T& fresh) {
    return saved == old ? fresh : saved;
}

bool has_same_columns(const SavedWorld::Parts& first, const SavedWorld::Parts& second) {
    return std::ranges::equal(first.columns, second.columns, [](const auto& one, const auto& other) {
        return one.field == other.field && one.type_code == other.type_code;
    });
}

class WorldMerger {
public:
    using Node = SavedWorld::Node;
    using Row = PartRows::Row;

    WorldMerger(World& world, const SavedWorld& old, const SavedWorld& saved, const SavedWorld& fresh,
                const HasAlteredFields& has_altered_fields)
        : world_(world), old_(old), saved_(saved), fresh_(fresh), old_rows_(old), saved_rows_(saved),
          fresh_rows_(fresh), has_altered_fields_(has_altered_fields) {}

    /// Replaces the entities, parts and timers of `merged`, which starts as a copy of the saved world.
    void run(SavedWorld& merged) {
        remove_entities();
        for (const Node& node : saved_.nodes) {
            if (!removed_.contains(node.serial)) {
                things_[node.serial] = {node, saved_rows_.parent_of(node)};
                order_.push_back(node.serial);
            }
        }
        for (const Node& node : fresh_.nodes) {
            add_or_patch_entity(node);
        }
        write_entities(merged);
        write_parts(merged);
        write_timers(merged);
        if (has_changed_systems_) {
            // The private state of the systems describes entities that are no longer so.
            merged.engine.clear();
        }
    }

    bool is_new(Entity entity) const { return added_.contains(entity.index); }

private:
    struct Thing {
        Node node;
        /// A serial, or zero.
        std::uint64_t parent = 0;
    };

    /// A part's fields by name.
    using Fields = std::map<std::string, std::pair<std::uint8_t, Value>>;

    static Fields fields_of(const Row& row) {
        Fields fields;
        List values = row.values();
        for (auto&& [column, value] : std::views::zip(row.parts->columns, values)) {
            fields[column.field] = {column.type_code, std::move(value)};
        }
        return fields;
    }

    static bool is_same(const Row& first, const Row& second) {
        return has_same_columns(*first.parts, *second.parts) ? first.bytes == second.bytes
                                                             : fields_of(first) == fields_of(second);
    }

    /// What a built-in part changes by itself, such as a Sound's `time`, is not play's doing.
    bool is_left_alone(const Row& old, const Row& saved) const {
        if (is_same(old, saved)) {
            return true;
        }
        std::array fields{fields_of(old), fields_of(saved)};
        for (const Field* field : built_in_fields(world_, *saved.parts)) {
            if (field != nullptr && field->role == Role::state) {
                fields[0].erase(field->name);
                fields[1].erase(field->name);
            }
        }
        return fields[0] == fields[1];
    }

    bool is_altered(const Node& old, const Node& saved) const {
        const auto is_as_it_was = [&](const Row& row) {
            const Row* before = old_rows_.find(old, *row.parts);
            return before != nullptr && is_left_alone(*before, row);
        };
        return old.pose != saved.pose || old.name != saved.name || old.tags != saved.tags ||
               old.visible != saved.visible || old_rows_.parent_of(old) != saved_rows_.parent_of(saved) ||
               !std::ranges::all_of(saved_rows_.of(saved), is_as_it_was) || has_altered_fields_(saved.serial, "");
    }

    bool is_moved_by_patch(const Node& saved) const {
        const Node* old = old_rows_.node(saved.serial);
        const Node* fresh = fresh_rows_.node(saved.serial);
        return old != nullptr && fresh != nullptr && old_rows_.parent_of(*old) == saved_rows_.parent_of(saved) &&
               old_rows_.parent_of(*old) != fresh_rows_.parent_of(*fresh);
    }

    /// For an entity that the new start lacks.
    bool can_stay(const Node& saved) {
        if (!is_altered(*old_rows_.node(saved.serial), saved)) {
            return false;
        }
        const std::optional gone = gone_assets_.find(saved_rows_.of(saved));
        if (gone) {
            warn_of_gone_entity(world_, saved, *gone);
        }
        return !gone;
    }

    /// Those that the new start lacks, unless play has altered them or what is under them.
    void remove_entities() {
        const auto is_root = [](const Node& node) { return node.parent == 0; };
        const auto roots = std::ranges::count_if(old_.nodes, is_root);
        const auto roots_gone = std::ranges::count_if(
            old_.nodes, [&](const Node& node) { return is_root(node) && fresh_rows_.node(node.serial) == nullptr; });
        // Then the game more likely makes its level later, as from a menu, than does without it.
        const bool starts_otherwise = 2 * roots_gone > roots;
        std::set<std::uint64_t> candidates;
        for (const Node& node : old_.nodes) {
            const std::uint64_t parent = old_rows_.parent_of(node);
            const bool may_go = !starts_otherwise || fresh_rows_.node(parent) != nullptr || candidates.contains(parent);
            if (fresh_rows_.node(node.serial) == nullptr && may_go) {
                candidates.insert(node.serial);
            }
        }
        std::set<std::uint64_t> parents;
        for (const Node& node : std::views::reverse(saved_.nodes)) {
            const bool is_candidate = candidates.contains(node.serial);
            if (is_candidate && !parents.contains(node.serial) && !can_stay(node)) {
                removed_.insert(node.serial);
                has_changed_systems_ = true;
            } else if (!is_moved_by_patch(node)) {
                parents.insert(saved_rows_.parent_of(node));
            }
        }
    }

    bool lies_under(std::uint64_t serial, std::uint64_t root) const {
        while (serial != root && things_.contains(serial)) {
            serial = things_.at(serial).parent;
        }
        return serial == root;
    }

    /// Then what the new start adds would have been destroyed since.
    bool has_left_first_scene() const {
        const Value* count = saved_.systems.find("scene changes");
        return count != nullptr && *count != Value(0);
    }

    void add_or_patch_entity(const Node& fresh) {
        const Node* old = old_rows_.node(fresh.serial);
        const auto found = things_.find(fresh.serial);
        const std::uint64_t parent = fresh_rows_.parent_of(fresh);
        const bool has_parent = parent == 0 || things_.contains(parent);
        if (old == nullptr && found == things_.end() && has_parent && (parent != 0 || !has_left_first_scene())) {
            things_[fresh.serial] = {fresh, parent};
            order_.push_back(fresh.serial);
            added_.insert(fresh.index);
            has_changed_systems_ = true;
        }
        if (old == nullptr || found == things_.end()) {
            return;
        }
        auto& [node, present_parent] = found->second;
        const Pose pose{patched_whole(old->pose.position, node.pose.position, fresh.pose.position),
                        patched_whole(old->pose.rotation, node.pose.rotation, fresh.pose.rotation),
                        patched_whole(old->pose.scale, node.pose.scale, fresh.pose.scale)};
        has_changed_systems_ |= std::exchange(node.pose, pose) != pose;
        node.name = patched_whole(old->name, node.name, fresh.name);
        node.visible = patched_whole(old->visible, node.visible, fresh.visible);
        std::erase_if(node.tags, [&](const std::string& tag) {
            return std::ranges::contains(old->tags, tag) && !std::ranges::contains(fresh.tags, tag);
        });
        for (const std::string& tag : fresh.tags) {
            if (!std::ranges::contains(old->tags, tag)) {
                node.tags.push_back(tag);
            }
        }
        if (present_parent == old_rows_.parent_of(*old) && present_parent != parent && has_parent &&
            !lies_under(parent, fresh.serial)) {
            present_parent = parent;
            has_changed_systems_ = true;
        }
    }

    void write_entities(SavedWorld& merged) const {
        merged.generations.resize(std::max(saved_.generations.size(), fresh_.generations.size()), 1);
        merged.pool.used = static_cast<std::int32_t>(merged.generations.size());
        merged.pool.last_serial = std::max(saved_.pool.last_serial, fresh_.pool.last_serial);
        std::map<std::uint64_t, std::vector<std::uint64_t>> children;
        for (const std::uint64_t serial : std::views::reverse(order_)) {
            const std::uint64_t parent = things_.at(serial).parent;
            children[things_.contains(parent) ? parent : 0].push_back(serial);
        }
        merged.nodes.clear();
        std::vector<bool> is_taken(merged.generations.size());
        for (std::vector waiting = children[0]; !waiting.empty();) {
            const Thing& thing = things_.at(waiting.back());
            waiting.pop_back();
            merged.nodes.push_back(thing.node);
            merged.nodes.back().parent = things_.contains(thing.parent) ? things_.at(thing.parent).node.index + 1 : 0;
            is_taken[thing.node.index] = true;
            waiting.append_range(children[thing.node.serial]);
        }
        for (const std::int32_t index : saved_.pool.free) {
            is_taken[index] = true;
        }
        for (std::int32_t index = 0; index < merged.pool.used; ++index) {
            if (!is_taken[index]) {
                // Variables may hold a handle to what was here.
                merged.generations[index] = merged.generations[index] % (Entities::vacant - 1) + 1;
                merged.pool.free.push_back(index);
            }
        }
    }

    /// A type's parts go into one list for as long as their columns are the same.
    static void add_part(SavedWorld& merged, const SavedWorld::Parts& type, std::int32_t owner,
                         std::string_view bytes) {
        const SavedWorld::Parts* last = merged.parts.empty() ? nullptr : &merged.parts.back();
        if (last == nullptr || last->type != type.type || last->built_in != type.built_in ||
            !has_same_columns(*last, type)) {
            merged.parts.push_back({type.type, type.built_in, type.columns});
        }
        merged.parts.back().owners.push_back(owner);
        merged.parts.back().values += bytes;
    }

    void add_patched_part(SavedWorld& merged, std::int32_t owner, const Row& old, const Row& saved, const Row& fresh) {
        const Fields before = fields_of(old);
        const Fields after = fields_of(fresh);
        const Fields as_saved = fields_of(saved);
        Fields fields = after;
        for (const auto& [name, field] : as_saved) {
            const auto first = before.find(name);
            const auto last = after.find(name);
            if (first != before.end() && last != after.end() && field.first == last->second.first) {
                fields[name].second = patched(first->second.second, field.second, last->second.second);
            } else if (first == before.end() || first->second != field) {
                fields[name] = field;
            }
        }
        SavedWorld::Parts type{saved.parts->type, saved.parts->built_in};
        List unpatched;
        List values;
        for (const auto& [name, field] : fields) {
            type.columns.push_back({name, field.first});
            unpatched.push_back(as_saved.contains(name) ? as_saved.at(name).second : field.second);
            values.push_back(field.second);
        }
        reset_dependents(built_in_fields(world_, type), unpatched, values);
        ByteWriter out;
        std::ranges::for_each(values, [&](const Value& value) { put_value(out, value); });
        has_changed_systems_ |= type.built_in && fields != as_saved;
        add_part(merged, type, owner, out.bytes);
    }

    void add_saved_part(SavedWorld& merged, const Node& node, const Row& row) {
        const Node* old_node = old_rows_.node(node.serial);
        const Node* fresh_node = fresh_rows_.node(node.serial);
        const Row* old = old_node != nullptr && fresh_node != nullptr ? old_rows_.find(*old_node, *row.parts) : nullptr;
        const Row* fresh = old != nullptr ? fresh_rows_.find(*fresh_node, *row.parts) : nullptr;
        if (old != nullptr && fresh == nullptr && is_left_alone(*old, row) &&
            !has_altered_fields_(node.serial, row.parts->type)) {
            has_changed_systems_ |= row.parts->built_in;
        } else if (fresh != nullptr && !is_same(*old, *fresh)) {
            add_patched_part(merged, node.index, *old, row, *fresh);
        } else {
            add_part(merged, *row.parts, node.index, row.bytes);
        }
    }

    void write_parts(SavedWorld& merged) {
        merged.parts.clear();
        for (const SavedWorld::Parts& type : saved_.parts) {
            for (const std::int32_t owner : type.owners) {
                if (const Node& node = *saved_rows_.node_at(owner); things_.contains(node.serial)) {
                    add_saved_part(merged, node, *saved_rows_.find(node, type));
                }
            }
        }
        for (const SavedWorld::Parts& type : fresh_.parts) {
            for (const std::int32_t owner : type.owners) {
                const Node& node = *fresh_rows_.node_at(owner);
                const Node* old = old_rows_.node(node.serial);
                const Node* saved = saved_rows_.node(node.serial);
                const bool is_new_part = old != nullptr && saved != nullptr && old_rows_.find(*old, type) == nullptr &&
                                         saved_rows_.find(*saved, type) == nullptr;
                if (is_new_part || (saved == nullptr && things_.contains(node.serial))) {
                    add_part(merged, type, owner, fresh_rows_.find(node, type)->bytes);
                    has_changed_systems_ |= type.built_in;
                }
            }
        }
    }

    void write_timers(SavedWorld& merged) const {
        merged.timers.clear();
        const auto add = [&](SavedWorld::SavedTimer timer, const SavedWorld& from, const PartRows& rows) {
            if (timer.type >= 0) {
                const SavedWorld::Parts& type = from.parts[timer.type];
                const auto found = std::ranges::find_if(
                    merged.parts, [&](const SavedWorld::Parts& parts) { return Row{&parts}.is_of(type); });
                timer.type = static_cast<std::int32_t>(found - merged.parts.begin());
            }
            if (timer.type < std::ssize(merged.parts) &&
                (timer.owner < 0 || things_.contains(rows.node_at(timer.owner)->serial))) {
                merged.timers.push_back(std::move(timer));
            }
        };
        for (const SavedWorld::SavedTimer& timer : saved_.timers) {
            add(timer, saved_, saved_rows_);
        }
        for (SavedWorld::SavedTimer timer : fresh_.timers) {
            if (!std::ranges::binary_search(old_.timers, timer.id, {}, &SavedWorld::SavedTimer::id)) {
                timer.due +=
                    counts_real_time(world_, fresh_, timer) ? static_cast<double>(saved_.tick) : saved_.game_ticks;
                add(std::move(timer), fresh_, fresh_rows_);
            }
        }
    }

    World& world_;
    const SavedWorld& old_;
    const SavedWorld& saved_;
    const SavedWorld& fresh_;
    PartRows old_rows_;
    PartRows saved_rows_;
    PartRows fresh_rows_;
    const HasAlteredFields& has_altered_fields_;
    GoneAssets gone_assets_{world_};
    /// The entities that will be loaded, by serial, and their order among siblings.
    std::unordered_map<std::uint64_t, Thing> things_;
    std::vector<std::uint64_t> order_;
    std::set<std::uint64_t> removed_;
    /// Indices.
    std::set<std::int32_t> added_;
    bool has_changed_systems_ = false;
};

/// Returns whether it has changed any.
bool merge_assets(const SavedWorld& old, SavedWorld& merged, const SavedWorld& fresh) {
    using Key = std::pair<std::string, std::string>;
    std::map<Key, Value> old_hashes;
    each_made_asset(old, [&](const std::string& section, const std::string& id, const List& entry) {
        old_hashes[{section, id}] = entry.back();
    });
    std::map<Key, List> assets;
    each_made_asset(merged, [&](const std::string& section, const std::string& id, const List& entry) {
        assets[{section, id}] = entry;
    });
    bool has_changed = false;
    each_made_asset(fresh, [&](const std::string& section, const std::string& id, const List& entry) {
        const auto before = old_hashes.find({section, id});
        List& saved = assets[{section, id}];
        if (saved.empty()) {
            // One that play has released stays only if the new start puts it to use.
            saved = {before == old_hashes.end() ? entry.front() : Value(false), entry.back()};
        } else if (before != old_hashes.end() && before->second == asset_hash(saved.back()) &&
                   saved.back() != entry.back()) {
            saved.back() = entry.back();
            has_changed = true;
        }
    });
    Value result = Map{{"count", *fresh.made_assets.find("count")}};
    if (const Value* complete = merged.made_assets.find("complete")) {
        result.as_table()->push_back({"complete", *complete});
    }
    for (auto& [key, entry] : assets) {
        if (result.find(key.first) == nullptr) {
            result.as_table()->push_back({key.first, Map()});
        }
        if (Map* section = result.find(key.first)->as_table()) {
            section->push_back({key.second, std::move(entry)});
        }
    }
    merged.made_assets = std::move(result);
    return has_changed;
}

} // namespace

void merge_world(World& world, const SavedWorld& old, SavedWorld& saved, const SavedWorld& fresh,
                 const HasAlteredFields& has_altered_fields) {
    SavedWorld merged = saved;
    WorldMerger merger(world, old, saved, fresh, has_altered_fields);
    merger.run(merged);
    if (merge_assets(old, merged, fresh)) {
        merged.engine.clear();
    }
    merged.properties = patched(old.properties, saved.properties, fresh.properties);
    for (const SaveHooks& hooks : world.save_hooks) {
        const Value* start = fresh.systems.find(hooks.name);
        if (Value* state = merged.systems.find(hooks.name);
            hooks.add_from_start != nullptr && start != nullptr && state != nullptr) {
            hooks.add_from_start(*state, *start, [&](Entity entity) { return merger.is_new(entity); });
        }
        const Value* old_start = old.systems.find(hooks.name);
        if (Value* state = merged.systems.find(hooks.name);
            hooks.patch != nullptr && old_start != nullptr && start != nullptr && state != nullptr) {
            hooks.patch(*state, *old_start, *start);
        }
    }
    saved = std::move(merged);
}

} // namespace cairn
