#include <cairn/scene/scene_reloader.hpp>

#include "blueprint.hpp"
#include "prefab.hpp"

#include <algorithm>
#include <deque>
#include <ranges>

namespace cairn {

struct SceneReloader::Instance {
    Value written;
    std::vector<Blueprint::Node> nodes;
    /// By node. The game may have destroyed any of them.
    std::vector<Entity> entities;
};

namespace {

/// For each new node, the matching old node.
struct Matching {
    std::vector<int> old_of_fresh;
    std::vector<bool> old_is_matched;
};

Matching match(const World& world, std::span<const Blueprint::Node> old, std::span<const Blueprint::Node> fresh) {
    std::map<std::pair<int, std::string>, std::deque<int>> waiting;
    for (const auto& [index, node] : std::views::enumerate(old) | std::views::drop(1)) {
        waiting[{node.parent, match_key(world, node.description)}].push_back(static_cast<int>(index));
    }
    Matching matching{std::vector(fresh.size(), -1), std::vector(old.size(), false)};
    matching.old_of_fresh[0] = 0;
    matching.old_is_matched[0] = true;
    for (const auto& [index, node] : std::views::enumerate(fresh) | std::views::drop(1)) {
        std::deque<int>& alike = waiting[{matching.old_of_fresh[node.parent], match_key(world, node.description)}];
        if (!alike.empty()) {
            matching.old_of_fresh[index] = alike.front();
            matching.old_is_matched[alike.front()] = true;
            alike.pop_front();
        }
    }
    return matching;
}

/// The changes to one entity that already exists.
class Patch {
public:
    Patch(World& world, Entity entity, Value old, Value fresh) : world_(world), entity_(entity) {
        for (Entry& entry : *fresh.as_table()) {
            const auto* key = entry.key.get_if<std::string>();
            Value* before = key != nullptr ? old.find(*key) : nullptr;
            if (before != nullptr && *before == entry.value) {
                continue;
            }
            if (key != nullptr && is_part_name(*key)) {
                compare_part(entry, before);
            } else {
                changes.push_back(entry);
            }
        }
        reset_dropped(old, fresh);
        const bool moves = std::ranges::any_of(
            changes, [](const Entry& entry) { return entry.key == "position" || entry.key == "world_position"; });
        if (const Value* target = fresh.find("look_at"); target != nullptr && moves) {
            std::erase_if(changes, [](const Entry& entry) { return entry.key == "look_at"; });
            changes.push_back({"look_at", *target});
        }
        if (!changes.empty()) {
            remember_properties();
        }
    }

    /// A description of what differs, and one that puts it back.
    Map changes;
    Map undo;
    std::vector<PartStore*> added;
    std::vector<PartStore*> removed;

private:
    void compare_part(Entry& part, Value* before) {
        const bool had = before != nullptr && !is_left_out(*before);
        PartStore* store = world_.parts.find(part.key.as<std::string>()).value_or(nullptr);
        if (store != nullptr && is_left_out(part.value)) {
            removed.append_range(std::views::repeat(store, had ? 1 : 0));
        } else if (store == nullptr || part.value.as_table() == nullptr) {
            // `instantiate` will report the error.
            changes.push_back(part);
        } else if (store->has(entity_)) {
            compare_fields(*store, part, had ? std::move(*before) : Map());
        } else if (!had) {
            // A part that the old description had and the entity lacks was removed by the game, and is not added again.
            changes.push_back(part);
            added.push_back(store);
        }
    }

    void compare_fields(PartStore& store, Entry& part, Value before) {
        Map fields;
        Map old_values;
        const auto set = [&](const Value& key, const Value& value) {
            fields.push_back({key, value});
            const auto get = [&](std::size_t field) {
                old_assets_.push_back(store.hold_assets(store.slot_of(entity_), field));
                return store.get(store.slot_of(entity_), field);
            };
            if (Result<Value> old = store.schema().find(key).and_then(get)) {
                old_values.push_back({key, std::move(*old)});
            }
        };
        for (const Entry& field : *before.as_table()) {
            const Result<std::size_t> index = store.schema().find(field.key);
            if (index && !std::ranges::contains(part.value.as<Map>(), field.key, &Entry::key)) {
                set(field.key, store.schema().fields[*index].initial);
            }
        }
        for (const Entry& field : part.value.as<Map>()) {
            if (!std::ranges::contains(before.as<Map>(), field)) {
                set(field.key, field.value);
            }
        }
        changes.push_back({part.key, std::move(fields)});
        undo.push_back({part.key, std::move(old_values)});
    }

    void reset_dropped(const Value& old, const Value& fresh) {
        const auto reset = [&](std::span<const char* const> keys, const Value& initial) {
            const auto says = [&](const Value& description) {
                return std::ranges::any_of(keys, [&](const char* key) { return description.find(key) != nullptr; });
            };
            if (says(old) && !says(fresh)) {
                changes.push_back({keys.front(), initial});
            }
        };
        reset(position_keys, Vec3(0));
        reset(rotation_keys, no_rotation);
        reset(std::array{"scale"}, Vec3(1));
        reset(std::array{"visible"}, true);
        reset(std::array{"tags"}, List());
        reset(std::array{"name"}, "");
        reset(std::array{"parent"}, Value());
        for (const Entry& entry : old.get_if<Map>() != nullptr ? old.as<Map>() : Map()) {
            const auto& key = entry.key.as<std::string>();
            if (is_part_name(key) && !is_left_out(entry.value) && fresh.find(key) == nullptr) {
                removed.push_back(*world_.parts.find(key));
            }
        }
    }

    void remember_properties() {
        const Pose& pose = world_.transforms.local(entity_);
        undo.insert(undo.end(), {{"parent", world_.hierarchy.parent(entity_)},
                                 {"position", pose.position},
                                 {"rotation", pose.rotation},
                                 {"scale", pose.scale},
                                 {"visible", world_.hierarchy.visible(entity_)},
                                 {"tags", encode(world_.entities.tags(entity_))},
                                 {"name", world_.entities.name(entity_)}});
    }

    World& world_;
    Entity entity_;
    /// What `undo` names. A made asset that the game has released could not be loaded again.
    std::vector<std::shared_ptr<const void>> old_assets_;
};

/// Errors are ignored: the one to report is the error that made the rollback necessary.
void roll_back(World& world, std::map<std::size_t, Patch>& patches, std::span<const Entity> entities) {
    for (auto& [node, patch] : patches) {
        for (PartStore* store : patch.added) {
            std::ignore = remove_part(world, entities[node], *store);
        }
        if (!patch.undo.empty()) {
            std::vector one{entities[node]};
            std::ignore = instantiate(world, {{{std::move(patch.undo)}}}, one);
        }
    }
}

} // namespace

std::string match_key(const World& world, const Value& description) {
    if (const std::string name = name_in(description); !name.empty()) {
        return "name " + name;
    }
    std::set<std::string> stable;
    std::set<std::string> parts;
    for (const Entry& entry :
         description.get_if<Map>() != nullptr ? std::span(description.as<Map>()) : std::span<const Entry>()) {
        const auto* key = entry.key.get_if<std::string>();
        if (entry.key == "prefab") {
            stable.insert(describe(entry.value));
        } else if (key != nullptr && is_part_name(*key)) {
            const Result<PartStore*> store = world.parts.find(*key);
            (store && (*store)->traits().scripted ? stable : parts).insert(*key);
        }
    }
    return join(stable.empty() ? parts : stable);
}

SceneReloader::SceneReloader(World& world) : world_(world) {}

SceneReloader::~SceneReloader() = default;

Result<Entity> SceneReloader::spawn(Value description) {
    Result<Blueprint> blueprint = make_blueprint(world_.assets, description);
    CAIRN_TRY(blueprint);
    auto instance = std::make_unique<Instance>(std::move(description), blueprint->nodes);
    CAIRN_TRY(instantiate(world_, std::move(*blueprint), instance->entities));
    if (instances_.size() >= sweep_at_) {
        std::erase_if(instances_, [&](const auto& each) { return !world_.entities.alive(each.second->entities[0]); });
        sweep_at_ = 2 * instances_.size() + 64;
    }
    const Entity root = instance->entities.front();
    instances_[world_.entities.serial(root)] = std::move(instance);
    return root;
}

Result<SceneReloader::Edit> SceneReloader::change(Entity root, Value description) {
    // A copy, since an `init` may spawn, and so remove this instance from the map.
    const Instance old = *instances_.at(world_.entities.serial(root));
    Result<Blueprint> blueprint = make_blueprint(world_.assets, description);
    CAIRN_TRY(blueprint);
    Instance fresh{std::move(description), blueprint->nodes, std::vector<Entity>(blueprint->nodes.size())};

    const Matching matching = match(world_, old.nodes, fresh.nodes);
    std::map<std::size_t, Patch> patches;
    for (std::size_t node = 0; node < fresh.nodes.size(); ++node) {
        const int before = matching.old_of_fresh[node];
        const Entity entity = fresh.entities[node] = before < 0 ? Entity() : old.entities[before];
        if (world_.entities.alive(entity)) {
            Value& wanted = blueprint->nodes[node].description;
            wanted =
                patches.try_emplace(node, world_, entity, old.nodes[before].description, wanted).first->second.changes;
        }
    }
    if (Status built = instantiate(world_, std::move(*blueprint), fresh.entities); !built) {
        roll_back(world_, patches, fresh.entities);
        return std::unexpected(std::move(built.error()));
    }
    const std::uint64_t serial = world_.entities.serial(root);
    const auto commit = [this, serial, old, fresh, matching, patches]() -> Status {
        instances_[serial] = std::make_unique<Instance>(fresh);
        for (std::size_t node = 0; node < old.nodes.size(); ++node) {
            destroy(world_, matching.old_is_matched[node] ? Entity() : old.entities[node]);
        }
        for (const auto& [node, patch] : patches) {
            for (PartStore* store : patch.removed) {
                CAIRN_TRY(remove_part(world_, fresh.entities[node], *store));
            }
        }
        return {};
    };
    auto undo = [this, entities = fresh.entities, matching, patches]() mutable {
        roll_back(world_, patches, entities);
        for (std::size_t node = 0; node < entities.size(); ++node) {
            destroy(world_, matching.old_of_fresh[node] < 0 ? entities[node] : Entity());
        }
    };
    return Edit{commit, undo};
}

std::vector<Error> SceneReloader::apply_scene_changes() {
    std::erase_if(instances_, [&](const auto& each) { return !world_.entities.alive(each.second->entities[0]); });
    std::vector<std::pair<Entity, Value>> users;
    for (const auto& [serial, instance] : instances_) {
        if (uses_prefab(instance->written)) {
            users.emplace_back(instance->entities.front(), instance->written);
        }
    }
    std::vector<Error> errors;
    for (auto& [root, written] : users) {
        const auto commit = [](const Edit& edit) { return edit.commit(); };
        const Status changed =
            world_.entities.alive(root) ? change(root, std::move(written)).and_then(commit) : Status();
        // Every instance of a scene has the same error.
        if (!changed && !std::ranges::contains(errors, changed.error().message, &Error::message)) {
            errors.push_back(changed.error());
        }
    }
    return errors;
}

} // namespace cairn
