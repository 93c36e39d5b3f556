#include <cairn/scene/spawn.hpp>

#include "blueprint.hpp"
#include "local_spawns.hpp"
#include "prefab.hpp"

#include <cairn/scene/scene_reloader.hpp>
#include <cairn/scene/spawn_log.hpp>
#include <cairn/world/entity_members.hpp>
#include <cairn/world/spawned_locals.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// The keys of a description that are no property of an entity, nor a part.
constexpr std::array special_keys{"children", "prefab", "overrides", "rotation_degrees", "look_at", "local_only"};

/// The keys that are in world space.
constexpr std::array world_keys{"world_position", "world_rotation", "look_at"};

Result<Vec3> vector_of(const Value& value, std::string_view key) {
    Result<Vec3> vector = decode<Vec3>(value);
    return vector ? vector : in_field(std::move(vector.error()), key);
}

Status check_one_of(const Value& description, std::span<const char* const> keys) {
    const char* given = nullptr;
    for (const char* key : keys) {
        if (const Value* value = description.find(key)) {
            if (given != nullptr) {
                return at(*value, fail("'{}' and '{}' say the same thing: give only one", given, key));
            }
            given = key;
        }
    }
    return {};
}

/// Adds the part unless the entity has it, and sets its fields, but does not start it.
Status make_part(World& world, Entity entity, PartStore& store, Value& fields, const EntityLookup& lookup,
                 const Report& report = {}) {
    if (fields.as_table() == nullptr) {
        return in_part(world, entity, store.name(),
                       at(fields, fail("expected a table of fields, got {}", describe(fields))).error());
    }
    if (!store.has(entity)) {
        if (const Result<PartStore::Slot> added = store.add(entity); !added) {
            return in_part(world, entity, "", at(fields, added.error()).error());
        }
    } else if (PartStore::Stage& stage = store.stage(store.slot_of(entity)); stage == PartStore::Stage::started) {
        // A running part validates each field as it is set, and some are valid only together. So all are first set
        // without `changed` being called.
        Value copy = fields;
        stage = PartStore::Stage::editing;
        const Status given = make_part(world, entity, store, copy, lookup);
        stage = PartStore::Stage::started;
        CAIRN_TRY(given);
    }
    for (Entry& entry : *fields.as_table()) {
        Result<std::size_t> field = store.schema().find(entry.key);
        Status set = field ? set_field(world, entity, store, *field, std::move(entry.value), lookup)
                           : in_part(world, entity, store.name(), std::move(field.error()));
        CAIRN_TRY(set ? set : report_or_return(at(entry.key, std::move(set.error())), report));
    }
    return {};
}

/// A `parent` is set only once the entity exists, but decides its side too.
Side side_asked_by(const World& world, const Value& description) {
    const Value* flag = description.find("local_only");
    const Value* parent = description.find("parent");
    const bool names_entity =
        parent != nullptr && (parent->get_if<Entity>() != nullptr || parent->get_if<std::string>() != nullptr);
    const bool is_under_local = names_entity && entity_lookup(world)(*parent).value_or(Entity()).is_local();
    return is_under_local || (flag != nullptr && *flag == Value(true)) ? Side::local : Side::shared;
}

/// Builds in three passes: every entity, so that fields can name any of them; then properties and parts; then `init`.
class Instantiator {
public:
    Instantiator(World& world, Blueprint blueprint, std::vector<Entity>& entities, const Report& report)
        : world_(world), blueprint_(std::move(blueprint)), entities_(entities), report_(report) {}

    Status run() {
        entities_.resize(blueprint_.nodes.size());
        std::vector<Entity> made;
        for (int index = 0; index < std::ssize(entities_); ++index) {
            Blueprint::Node& node = blueprint_.nodes[index];
            Entity& entity = entities_[index];
            const Entity parent = node.parent < 0 ? Entity() : entities_[node.parent];
            if (!entity && parent && !world_.entities.alive(parent)) {
                entity = parent;
            } else if (!entity) {
                const Side side = side_asked_by(world_, node.description);
                if (side == Side::local && !parent.is_local() && is_spawned_once() && reuse_earlier(index, parent)) {
                    index = node.end - 1;
                    continue;
                }
                entity = made.emplace_back(create_entity(world_, parent, side));
                world_.entities.set_name(entity, name_in(node.description));
                if (entity.is_local() && world_.access != Access::local) {
                    note_spawned_local(world_, entity, node.description);
                }
            }
            if (world_.entities.alive(entity)) {
                nodes_.push_back({entity, node.description, index});
            }
        }
        for (LocalRoot& root : local_roots_) {
            root.spawn.entities.assign(&entities_[root.node],
                                       &entities_[root.node] + (blueprint_.nodes[root.node].end - root.node));
            world_.ensure_service<LocalSpawns>().add(world_, root.spawn);
        }
        log_spawns(made);
        Status built = finish();
        // Each of them, since some may have been given other parents.
        for (const Entity entity : built ? std::span<Entity>() : made) {
            destroy(world_, entity);
        }
        if (built && !report_) {
            note_prefab_instances(world_, blueprint_, entities_);
        }
        return built;
    }

private:
    struct Node {
        Entity entity;
        Value& description;
        /// In the blueprint.
        int index;
    };

    /// The topmost of some local entities that shared code makes.
    struct LocalRoot {
        int node = 0;
        LocalSpawns::Spawn spawn;
        /// Whether an earlier run made it, and it has had its time. It is made only for the caller to write to.
        bool has_ended = false;
    };

    /// A change of scene comes after the tick's shared code.
    bool is_spawned_once() const {
        return world_.access == Access::shared || (world_.access == Access::any && world_.deferred != nullptr);
    }

    /// Returns whether an earlier run of the tick has made that local node and those under it, which are then used.
    bool reuse_earlier(int index, Entity parent) {
        const std::span nodes = std::span(blueprint_.nodes).subspan(index, blueprint_.nodes[index].end - index);
        const Value* named_parent = nodes.front().description.find("parent");
        const Entity above = named_parent != nullptr && !named_parent->is_nil()
                                 ? resolve(index, *named_parent).value_or(Entity())
                                 : parent;
        LocalRoot& root = local_roots_.emplace_back(index, LocalSpawns::describe(world_, nodes));
        root.spawn.has_shared_parent = above && !above.is_local();
        const std::optional earlier = world_.ensure_service<LocalSpawns>().take_earlier(world_, root.spawn);
        if (!earlier || !world_.entities.alive(earlier->entities.front())) {
            root.has_ended = earlier && (world_.deferred != nullptr || !earlier->has_shared_parent);
            return false;
        }
        std::ranges::copy(earlier->entities, entities_.begin() + index);
        const Entity entity = entities_[index];
        if (root.spawn.has_shared_parent && world_.hierarchy.parent(entity) != above) {
            std::ignore = world_.transforms.set_parent(entity, above, /*keep_world=*/false);
        }
        if (SpawnedLocals::Spawn* noted = SpawnedLocals::find(world_, entity)) {
            noted->tick = world_.tick;
            noted->parent = above;
        }
        if (earlier->exact != root.spawn.exact) {
            std::erase_if(*nodes.front().description.as_table(),
                          [](const Entry& entry) { return !is_place_key(entry.key); });
            nodes_.push_back({entity, nodes.front().description, index});
        }
        return true;
    }

    /// Names the entity in an error.
    Status in_entity(const Node& node, Status status) const {
        return status ? status : report_or_return(in_part(world_, node.entity, "", std::move(status.error())), report_);
    }

    Status finish() {
        for (Node& node : nodes_) {
            CAIRN_TRY(in_entity(node, fill(node)));
        }
        // Poses in the world need every local pose and parent, and the world poses of their ancestors.
        std::ranges::stable_sort(placed_in_world_, {},
                                 [&](const Node* node) { return world_.hierarchy.depth(node->entity); });
        for (const Node* node : placed_in_world_) {
            CAIRN_TRY(in_entity(*node, place_in_world(*node)));
        }
        for (const LocalRoot& root : local_roots_) {
            destroy_at_once(world_, root.has_ended ? entities_[root.node] : Entity());
        }
        if (!report_) {
            return start_parts(world_, new_parts_);
        }
        for (const NewPart& part : new_parts_) {
            CAIRN_TRY(
                report_or_return(part.store->traits().scripted ? Status() : start_parts(world_, {&part, 1}), report_));
        }
        return {};
    }

    Status fill(Node& node) {
        const EntityLookup lookup = [this, &node](const Value& value) { return resolve(node.index, value); };
        const std::size_t first_part = new_parts_.size();
        CAIRN_TRY(check_one_of(node.description, position_keys));
        CAIRN_TRY(check_one_of(node.description, rotation_keys));
        for (Entry& entry : *node.description.as_table()) {
            CAIRN_TRY(in_entity(node, fill_entry(node, entry, lookup)));
        }
        if (const Value* angles = node.description.find("rotation_degrees")) {
            Result<Vec3> degrees = vector_of(*angles, "rotation_degrees");
            CAIRN_TRY(degrees);
            world_.transforms.edit(node.entity).rotation = euler_rotation(glm::radians(*degrees));
        }
        if (std::ranges::any_of(world_keys, [&](const char* key) { return node.description.find(key) != nullptr; })) {
            placed_in_world_.push_back(&node);
        }
        // A table's order means nothing, so parts start in the order that their types update in.
        std::ranges::sort(std::span(new_parts_).subspan(first_part), {}, [](const NewPart& part) {
            return std::pair(part.store->traits().order, std::string_view(part.store->name()));
        });
        return {};
    }

    Status fill_entry(const Node& node, Entry& entry, const EntityLookup& lookup) {
        const auto* key = entry.key.get_if<std::string>();
        if (key == nullptr) {
            return fail("expected named fields and parts, got the key {}; more entities go under 'children'",
                        describe(entry.key));
        }
        if (*key == "overrides") {
            return at(entry.key, fail("'overrides' needs a 'prefab' beside it"));
        }
        if (*key == "local_only") {
            const Result<bool> is_local = decode<bool>(entry.value);
            if (!is_local) {
                return in_field(is_local.error(), *key);
            }
            if (*is_local != node.entity.is_local()) {
                return at(entry.key, fail("local_only: is decided as the entity is made, and is always true under a "
                                          "local entity and in what a local part spawns"));
            }
        }
        if (std::ranges::contains(special_keys, *key) || std::ranges::contains(world_keys, *key)) {
            return {};
        }
        if (!is_part_name(*key)) {
            Status set = set_property(node.entity, *key, entry.value, lookup);
            return set ? set : at(entry.key, std::move(set.error()));
        }
        Result<PartStore*> store = world_.parts.find(*key);
        if (!store) {
            return at(entry.key, std::move(store.error()));
        }
        if (is_left_out(entry.value)) {
            return {};
        }
        new_parts_.push_back({node.entity, *store, entry.key.origin});
        return make_part(world_, node.entity, **store, entry.value, lookup, report_);
    }

    Status set_property(Entity entity, const std::string& name, const Value& value, const EntityLookup& lookup) {
        for (const Function& member : entity_properties()) {
            if (member.form == Form::setter && member.name == name) {
                return set_entity_property({world_, entity}, member, value, lookup);
            }
        }
        std::vector<std::string> valid(special_keys.begin(), special_keys.end());
        for (const Function& member : entity_properties()) {
            if (member.form == Form::setter) {
                valid.push_back(member.name);
            }
        }
        for (const auto& store : world_.parts.registered()) {
            valid.push_back(store->name());
        }
        return fail("an entity has no '{}'{}", name, suggest(name, valid));
    }

    void log_spawns(std::span<const Entity> made) const {
        auto* log = world_.deferred != nullptr ? world_.service<SpawnLog>() : nullptr;
        if (log == nullptr || !log->frame || made.empty() || made.front().is_local()) {
            return;
        }
        const SpawnLog::Likeness likeness = SpawnLog::likeness_of(blueprint_.nodes.front().description);
        for (std::size_t node = 0; const Entity entity : made) {
            if (!entity.is_local()) {
                log->spawns.emplace_back(entity, world_.entities.serial(entity), *log->frame, likeness, node++);
            }
        }
    }

    Status place_in_world(const Node& node) {
        for (const char* key : {"world_position", "world_rotation"}) {
            if (const Value* value = node.description.find(key)) {
                CAIRN_TRY(set_property(node.entity, key, *value, {}));
            }
        }
        if (const Value* target = node.description.find("look_at")) {
            Result<Vec3> point = vector_of(*target, "look_at");
            CAIRN_TRY(point);
            const Vec3 direction = *point - world_.transforms.world_position(node.entity);
            if (!std::isnormal(glm::length(direction))) {
                return at(*target, fail("look_at: there is no direction from the entity to {}", describe(*point)));
            }
            world_.transforms.set_world_rotation(node.entity, look_rotation(direction));
        }
        return {};
    }

    Result<Entity> resolve(int from, const Value& value) const {
        const auto* name = value.get_if<std::string>();
        if (const std::optional found = name != nullptr ? blueprint_.find(*name, from) : std::nullopt) {
            const Entity named = *found < 0 ? Entity() : entities_[*found];
            return world_.entities.alive(named) ? named : Entity();
        }
        return blueprint_.is_alone ? Entity() : entity_lookup(world_)(value);
    }

    World& world_;
    Blueprint blueprint_;
    std::vector<Entity>& entities_;
    const Report& report_;
    std::vector<Node> nodes_;
    std::vector<const Node*> placed_in_world_;
    std::vector<NewPart> new_parts_;
    std::vector<LocalRoot> local_roots_;
};

} // namespace

Status instantiate(World& world, Blueprint blueprint, std::vector<Entity>& entities, const Report& report) {
    return Instantiator(world, std::move(blueprint), entities, report).run();
}

Result<Entity> spawn(World& world, Value description) {
    if (auto* reloader = world.service<SceneReloader>(); reloader != nullptr && uses_prefab(description)) {
        return reloader->spawn(std::move(description));
    }
    Result<Blueprint> blueprint = make_blueprint(world.assets, std::move(description));
    CAIRN_TRY(blueprint);
    std::vector<Entity> entities;
    CAIRN_TRY(instantiate(world, std::move(*blueprint), entities));
    return entities.front();
}

void check_description(World& world, Value description, const Report& report) {
    std::vector<Entity> entities;
    const auto build_it = [&](Blueprint&& blueprint) {
        blueprint.is_alone = true;
        return instantiate(world, std::move(blueprint), entities, report);
    };
    std::ignore =
        report_or_return(make_blueprint(world.assets, std::move(description), report).and_then(build_it), report);
    for (const Entity entity : entities) {
        destroy(world, entity);
    }
}

std::vector<LabelledEntity> spawn_leniently(World& world, Value description, const Report& report) {
    std::vector<LabelledEntity> made;
    std::vector<Entity> entities;
    const auto build = [&](Blueprint&& blueprint) {
        for (Blueprint::Node& node : blueprint.nodes) {
            made.push_back({{}, decode<int>(take_key(node.description, label_key)).value_or(0)});
        }
        return instantiate(world, std::move(blueprint), entities, report);
    };
    std::ignore =
        report_or_return(make_blueprint(world.assets, std::move(description), report).and_then(build), report);
    for (const auto& [labelled, entity] : std::views::zip(made, entities)) {
        labelled.entity = entity;
    }
    return made;
}

Status add_part(World& world, Entity entity, std::string_view name, Value fields) {
    Result<PartStore*> found = world.parts.find(name);
    CAIRN_TRY(found);
    PartStore& store = **found;
    if (!world.entities.alive(entity)) {
        return fail("a destroyed entity cannot take a part");
    }
    if (store.has(entity)) {
        return in_part(world, entity, "", fail("already has the part {}", name).error());
    }
    if (fields.is_nil()) {
        fields = Map();
    }
    const NewPart part{entity, &store};
    Status added = make_part(world, entity, store, fields, entity_lookup(world)).and_then([&] {
        return start_parts(world, {&part, 1});
    });
    if (!added) {
        std::ignore = remove_part(world, entity, store);
    }
    return added;
}

} // namespace cairn
