#include <cairn/world/spawn.hpp>

#include "entity_api.hpp"
#include "prefab.hpp"

#include <cairn/world/api.hpp>

#include <algorithm>
#include <deque>

namespace cairn {
namespace {

/// The keys of a description that are no property of an entity, nor a part.
constexpr std::array special_keys{"children", "prefab", "overrides", "rotation_degrees", "look_at"};

/// Those that are in world space.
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

/// Adds the part and sets its fields, but does not start it.
Status make_part(World& world, Entity entity, PartStore& store, Value& fields, const EntityLookup& lookup) {
    if (fields.as_table() == nullptr) {
        return blame(world, entity, store.name(),
                     at(fields, fail("expected a table of fields, got {}", describe(fields))).error());
    }
    CAIRN_TRY(store.add(entity));
    for (Entry& entry : *fields.as_table()) {
        Result<std::size_t> field = store.schema().find(entry.key);
        if (!field) {
            return blame(world, entity, store.name(), std::move(field.error()));
        }
        CAIRN_TRY(set_field(world, entity, store, *field, std::move(entry.value), lookup));
    }
    return {};
}

/// Spawns in three passes: every entity, so that fields can name any of them; then properties and parts; then `init`.
class Spawner {
public:
    explicit Spawner(World& world) : world_(world) {}

    Result<Entity> run(Value description) {
        const Status spawned = create(std::move(description), {}, nullptr, 0).and_then([&] { return finish(); });
        if (!spawned) {
            // Each of them, since some may have been given other parents.
            for (const Node& node : nodes_) {
                destroy(world_, node.entity);
            }
            return std::unexpected(spawned.error());
        }
        return nodes_.front().entity;
    }

private:
    /// The names of one prefab's entities, which its fields refer to before any others of the same name.
    struct Scope {
        const Scope* outer = nullptr;
        std::map<std::string, Entity> names;
    };

    struct Node {
        Entity entity;
        Value description;
        const Scope* scope;
    };

    Status create(Value description, Entity parent, Scope* scope, int depth) {
        constexpr int deepest = 256;
        if (description.as_table() == nullptr) {
            return at(description, fail("expected a table that describes an entity, got {}", describe(description)));
        }
        if (depth > deepest) {
            return at(description, fail("children are nested more than {} deep", deepest));
        }
        const Entity entity = create_entity(world_, parent);
        const std::size_t node = nodes_.size();
        nodes_.push_back({entity});

        Scope* inner = scope;
        const bool is_prefab = description.find("prefab") != nullptr;
        if (is_prefab || (scope == nullptr && description.find("children") != nullptr)) {
            inner = &scopes_.emplace_back(scope);
        }
        Result<PrefabNames> inherited = is_prefab ? expand_prefab(world_.assets, description) : PrefabNames();
        CAIRN_TRY(inherited);
        for (const std::string& name : inherited->roots) {
            inner->names.emplace(name, entity);
        }
        if (const Value* name = description.find("name"); name != nullptr && name->get_if<std::string>() != nullptr) {
            world_.entities.set_name(entity, name->as<std::string>());
            if (Scope* named_in = scope != nullptr ? scope : inner) {
                named_in->names.emplace(name->as<std::string>(), entity);
            }
        }
        if (Value* children = description.find("children")) {
            if (children->get_if<List>() == nullptr) {
                return at(*children, fail("children: expected a list, got {}", describe(*children)));
            }
            for (Value& child : *children->get_if<List>()) {
                CAIRN_TRY(create(std::move(child), entity, inner, depth + 1));
            }
        }
        // Else a reference to a child that was left out would find some other instance's.
        for (const std::string& name : inherited->left_out) {
            inner->names.emplace(name, Entity());
        }
        nodes_[node] = {entity, std::move(description), inner};
        return {};
    }

    Status finish() {
        for (Node& node : nodes_) {
            if (Status filled = fill(node); !filled) {
                return blame(world_, node.entity, "", std::move(filled.error()));
            }
        }
        // Poses in the world need every local pose and parent, and the world poses of their ancestors.
        std::ranges::stable_sort(placed_in_world_, {},
                                 [&](const Node* node) { return world_.hierarchy.depth(node->entity); });
        for (const Node* node : placed_in_world_) {
            if (Status placed = place_in_world(*node); !placed) {
                return blame(world_, node->entity, "", std::move(placed.error()));
            }
        }
        return start_parts(world_, new_parts_);
    }

    Status fill(Node& node) {
        const EntityLookup lookup = [this, &node](const Value& value) { return resolve(node.scope, value); };
        const std::size_t first_part = new_parts_.size();
        CAIRN_TRY(check_one_of(node.description, position_keys));
        CAIRN_TRY(check_one_of(node.description, rotation_keys));
        for (Entry& entry : *node.description.as_table()) {
            CAIRN_TRY(fill_entry(node, entry, lookup));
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
        if (std::ranges::contains(special_keys, *key) || std::ranges::contains(world_keys, *key)) {
            return {};
        }
        if (key->empty() || key->front() < 'A' || key->front() > 'Z') {
            Status set = set_property(node.entity, *key, entry.value, lookup);
            return set ? set : at(entry.key, std::move(set.error()));
        }
        Result<PartStore*> store = world_.parts.find(*key);
        if (!store) {
            return at(entry.key, std::move(store.error()));
        }
        // `false` leaves out a part that a prefab has.
        if (const auto* wanted = entry.value.get_if<bool>(); wanted != nullptr && !*wanted) {
            return {};
        }
        new_parts_.push_back({node.entity, *store, entry.key.origin});
        return make_part(world_, node.entity, **store, entry.value, lookup);
    }

    Status set_property(Entity entity, const std::string& name, const Value& value, const EntityLookup& lookup) {
        for (const Function& member : entity_members()) {
            if (member.form == Form::setter && member.name == name) {
                return set_entity_property({world_, entity}, member, value, lookup);
            }
        }
        std::vector<std::string> valid(special_keys.begin(), special_keys.end());
        for (const Function& member : entity_members()) {
            if (member.form == Form::setter) {
                valid.push_back(member.name);
            }
        }
        for (const auto& store : world_.parts.registered()) {
            valid.push_back(store->name());
        }
        return fail("an entity has no '{}'{}", name, suggest(name, valid));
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

    Result<Entity> resolve(const Scope* scope, const Value& value) const {
        const auto* name = value.get_if<std::string>();
        for (; name != nullptr && scope != nullptr; scope = scope->outer) {
            if (const auto found = scope->names.find(*name); found != scope->names.end()) {
                return found->second;
            }
        }
        return entity_lookup(world_)(value);
    }

    World& world_;
    std::vector<Node> nodes_;
    std::deque<Scope> scopes_;
    std::vector<const Node*> placed_in_world_;
    std::vector<NewPart> new_parts_;
};

} // namespace

Result<Entity> spawn(World& world, Value description) {
    return Spawner(world).run(std::move(description));
}

Status add_part(World& world, Entity entity, std::string_view name, Value fields) {
    Result<PartStore*> found = world.parts.find(name);
    CAIRN_TRY(found);
    PartStore& store = **found;
    if (!world.entities.alive(entity)) {
        return fail("a destroyed entity cannot take a part");
    }
    if (store.has(entity)) {
        return blame(world, entity, "", fail("already has the part {}", name).error());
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
