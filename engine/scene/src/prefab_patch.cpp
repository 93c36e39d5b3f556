#include "prefab_patch.hpp"

#include "prefab.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/pairing.hpp>
#include <cairn/scene/scene_reloader.hpp>
#include <cairn/schema/patch.hpp>
#include <cairn/world/entity_members.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

using PrefabNodes = std::span<const Blueprint::Node>;

std::uint64_t hash_of_value(const Value* value) {
    Hasher hasher;
    hash(hasher, value != nullptr ? *value : Value());
    return hasher.finish();
}

/// A name that no other node has pairs a node wherever it is. The rest are paired among the children of their parent's
/// partner: by all that they say, then by less and less.
std::vector<int> match_nodes(const World& world, const std::array<PrefabNodes, 2>& sides) {
    Pairing named(sides[0].size(), sides[1].size());
    named.pair(0, 0);
    named.pair_by(
        [&](bool is_fresh, std::size_t node) {
            const std::string name = name_in(sides[is_fresh][node].description);
            return name.empty() ? std::nullopt : std::optional(name);
        },
        Pairing::Ties::leave);
    std::vector<int> old_of_fresh(sides[1].size(), -1);
    for (const auto& [old, fresh] : named.pairs()) {
        old_of_fresh[fresh] = static_cast<int>(old);
    }
    std::array<std::vector<std::vector<int>>, 2> children;
    for (const bool is_fresh : {false, true}) {
        children[is_fresh].resize(sides[is_fresh].size());
        for (int node = 1; node < std::ssize(sides[is_fresh]); ++node) {
            if (!named.partner(is_fresh, node)) {
                children[is_fresh][sides[is_fresh][node].parent].push_back(node);
            }
        }
    }
    for (std::size_t parent = 0; parent < sides[1].size(); ++parent) {
        if (old_of_fresh[parent] < 0) {
            continue;
        }
        const std::array<std::span<const int>, 2> nodes{children[0][old_of_fresh[parent]], children[1][parent]};
        Pairing pairing(nodes[0].size(), nodes[1].size());
        const auto pair_by = [&](const auto& key, Pairing::Ties ties) {
            pairing.pair_by([&](bool is_fresh,
                                std::size_t place) { return key(sides[is_fresh][nodes[is_fresh][place]].description); },
                            ties);
        };
        pair_by([](const Value& description) { return hash_of_value(&description); }, Pairing::Ties::in_order);
        pair_by(
            [&](const Value& description) {
                return std::pair(match_key(world, description), hash_of_value(description.find("position")));
            },
            Pairing::Ties::in_order_if_as_many);
        pair_by([&](const Value& description) { return match_key(world, description); },
                Pairing::Ties::in_order_if_as_many);
        for (const auto& [old, fresh] : pairing.pairs()) {
            old_of_fresh[nodes[1][fresh]] = nodes[0][old];
        }
    }
    return old_of_fresh;
}

/// Gives `present`, which is a field as it reads now, the form of `described` wherever it says the same. A description
/// may leave out defaults, give a number that is stored as a float, and name an entity. `world` is null before a load.
Value as_described(const World* world, const Type& type, const Value& described, const Value& present) {
    const auto* number = present.get_if<double>();
    const auto* entity = present.get_if<Entity>();
    if ((number != nullptr && described.get_if<double>() != nullptr &&
         static_cast<float>(*number) == static_cast<float>(described.as<double>())) ||
        (entity != nullptr && world != nullptr && world->entities.exists(*entity) &&
         described == Value(world->entities.name(*entity)))) {
        return described;
    }
    Value result = present;
    if (auto* list = result.get_if<List>(); list != nullptr && described.get_if<List>() != nullptr) {
        for (auto&& [item, model] : std::views::zip(*list, described.as<List>())) {
            item = as_described(world, type.element ? *type.element : Type(), model, item);
        }
    } else if (auto* map = result.get_if<Map>(); map != nullptr && described.get_if<Map>() != nullptr) {
        for (const Entry& entry : std::exchange(*map, {})) {
            const auto model = std::ranges::find(described.as<Map>(), entry.key, &Entry::key);
            const Result<std::size_t> index = type.record != nullptr ? type.record->find(entry.key) : fail("");
            const Field* field = index ? &type.record->fields[*index] : nullptr;
            if (model != described.as<Map>().end()) {
                const Type& member = field != nullptr ? field->type : type.element ? *type.element : type;
                map->push_back({entry.key, as_described(world, member, model->value, entry.value)});
            } else if (field == nullptr || entry.value != field->initial) {
                map->push_back(entry);
            }
        }
    }
    return result;
}

/// A name stays one, for the copy's own entity to be found by it.
Value conformed(const Type& type, const Value& described) {
    Value checked = described;
    return conform(type, checked, [](const Value&) { return fail("is a name"); }) ? checked : described;
}

bool is_empty_table(const Value& value) {
    return value == Value(List()) || value == Value(Map());
}

/// Whether `present` has all that `described` says, and maybe further keys, as a struct with its defaults does.
bool says_all_of(const Value& present, const Value& described) {
    if (present.get_if<List>() != nullptr && described.get_if<List>() != nullptr) {
        return std::ranges::equal(present.as<List>(), described.as<List>(), says_all_of);
    }
    if (present.get_if<Map>() == nullptr || described.get_if<Map>() == nullptr || described.as<Map>().empty()) {
        return present == described || (is_empty_table(present) && is_empty_table(described));
    }
    return std::ranges::all_of(described.as<Map>(), [&](const Entry& entry) {
        const auto found = std::ranges::find(present.as<Map>(), entry.key, &Entry::key);
        return found != present.as<Map>().end() && says_all_of(found->value, entry.value);
    });
}

/// Whether one of the engine's Lua parts keeps the child in a field, as Music does its tracks.
bool belongs_to_built_in_part(const World& world, Entity parent, Entity child) {
    bool is_held = false;
    for (const auto& store : world.parts.registered()) {
        const bool is_searched = store->traits().built_in && store->traits().scripted && store->has(parent);
        for (std::size_t field = 0; is_searched && field < store->schema().fields.size(); ++field) {
            Value value = store->get(store->slot_of(parent), field).value_or(Value());
            each_value(value, [&](const Value& item) { is_held = is_held || item == Value(child); });
        }
    }
    return is_held;
}

/// The changes to one entity of a copy.
class EntityPatch {
public:
    EntityPatch(World& world, Entity entity, const Value& old, const Value& fresh)
        : world_(world), entity_(entity), old_(old), fresh_(fresh) {
        patch_properties();
        for (const auto& store : world.parts.registered()) {
            if (world.parts.find(store->name()) == store.get()) {
                patch_part(*store);
            }
        }
    }

    /// A description of them.
    Map changes;
    std::vector<PartStore*> removed;
    /// Whether play has changed what the old node says.
    bool is_altered = false;

private:
    void patch_value(const Type& type, const Value& initial, const Value* before, const Value* after,
                     const Value& present, const std::string& key, Map& into) {
        const Value old = conformed(type, before != nullptr ? *before : initial);
        const Value saved = as_described(&world_, type, old, present);
        is_altered = is_altered || (before != nullptr && !says_all_of(saved, old));
        if (Value result = patched(old, saved, conformed(type, after != nullptr ? *after : initial)); result != saved) {
            into.push_back({key, std::move(result)});
        }
    }

    static std::optional<Value> rotation_in(const Value& description) {
        const Value* degrees = description.find("rotation_degrees");
        if (const Result<Vec3> angles = degrees != nullptr ? decode<Vec3>(*degrees) : fail("")) {
            return euler_rotation(glm::radians(*angles));
        }
        return description.find("rotation") != nullptr ? std::optional(*description.find("rotation")) : std::nullopt;
    }

    void patch_properties() {
        static const Map initial{
            {"position", Vec3(0)}, {"rotation", no_rotation}, {"scale", Vec3(1)}, {"visible", true}, {"tags", List()}};
        const std::array rotations{rotation_in(old_), rotation_in(fresh_)};
        for (const auto& [key, value] : initial) {
            const auto& name = key.as<std::string>();
            const Function& getter = *std::ranges::find(entity_properties(), name, &Function::name);
            const auto find = [&](bool is_fresh) {
                return name != "rotation"    ? (is_fresh ? fresh_ : old_).find(name)
                       : rotations[is_fresh] ? &*rotations[is_fresh]
                                             : nullptr;
            };
            patch_value(*getter.result, value, find(false), find(true),
                        getter.invoke({world_, entity_}, {}).value_or(Value()), name, changes);
        }
    }

    void patch_part(PartStore& store) {
        const auto fields_in = [&](const Value& description) {
            const Value* fields = description.find(store.name());
            return fields != nullptr && !is_left_out(*fields) ? fields : nullptr;
        };
        const Value* before = fields_in(old_);
        const Value* after = fields_in(fresh_);
        if (before == nullptr || !store.has(entity_)) {
            if (before == nullptr && after != nullptr && !store.has(entity_)) {
                changes.push_back({store.name(), *after});
            }
            return;
        }
        const bool was_altered = std::exchange(is_altered, false);
        Map fields;
        for (const auto& [index, field] : std::views::enumerate(store.schema().fields)) {
            const Value* first =
                before->find(field.name) != nullptr ? before->find(field.name) : before->find(field.renamed_from);
            const Value* last = after != nullptr ? after->find(field.name) : nullptr;
            const bool is_games_own = store.traits().scripted && !store.traits().built_in;
            if (field.is_persistent() && (first != nullptr || last != nullptr || is_games_own)) {
                const Value present = store.get(store.slot_of(entity_), index).value_or(Value());
                patch_value(field.type, field.initial, first != nullptr ? first : &field.initial, last, present,
                            field.name, fields);
            }
        }
        if (after == nullptr && !is_altered) {
            removed.push_back(&store);
        } else if (after != nullptr && !fields.empty()) {
            changes.push_back({store.name(), std::move(fields)});
        }
        is_altered = is_altered || was_altered;
    }

    World& world_;
    Entity entity_;
    const Value& old_;
    const Value& fresh_;
};

} // namespace

Value patched_before_load(const Field& field, const Value& old_fields, const Value& fresh_fields, const Value& saved) {
    const auto described_in = [&](const Value& fields) {
        const Value* value = fields.find(field.name);
        return conformed(field.type, value != nullptr ? *value : field.initial);
    };
    const Value old = described_in(old_fields);
    const Value fresh = described_in(fresh_fields);
    return old == fresh || may_name_entity(field.type)
               ? saved
               : patched(old, as_described(nullptr, field.type, old, saved), fresh);
}

PrefabPatch::PrefabPatch(World& world, std::vector<Blueprint::Node> old, Blueprint fresh)
    : world_(world), old_(std::move(old)), fresh_(std::move(fresh)),
      old_of_fresh_(match_nodes(world, {old_, fresh_.nodes})) {}

void PrefabPatch::list_changes(const std::map<std::uint64_t, Entity>& entities, PrefabChanges& changes) const {
    std::vector<const Value*> descriptions(old_.size());
    for (const auto& [node, old] : std::views::zip(fresh_.nodes, old_of_fresh_)) {
        if (old >= 0) {
            descriptions[old] = &node.description;
        }
    }
    for (const auto& [node, fresh] : std::views::zip(old_, descriptions)) {
        const auto found = entities.find(node.key);
        if (found != entities.end() && (fresh == nullptr || *fresh != node.description)) {
            // An entity that is gone may have had the same index.
            PrefabChange& change = changes[found->second.index];
            if (found->second.generation >= change.entity.generation) {
                change = {found->second, node.description, fresh != nullptr ? *fresh : Value()};
            }
        }
    }
}

Status PrefabPatch::apply(const std::map<std::uint64_t, Entity>& entities) const {
    // `instantiate` skips the node of an entity that is dead, such as one that an override left out.
    constexpr Entity absent{0, Entities::vacant - 1};
    const auto entity_of = [&](int node) {
        return entities.contains(old_[node].key) ? entities.at(old_[node].key) : absent;
    };
    Blueprint blueprint = fresh_;
    std::vector<Entity> targets(blueprint.nodes.size());
    std::vector<bool> stays(old_.size());
    std::vector<std::pair<Entity, PartStore*>> removed;
    /// Each with its new parent's node, and whether play has moved it.
    std::vector<std::tuple<Entity, int, bool>> regrouped;
    for (const auto& [node, old, target] : std::views::zip(blueprint.nodes, old_of_fresh_, targets)) {
        if (old < 0) {
            continue;
        }
        stays[old] = true;
        target = entity_of(old);
        if (old > 0 && old_of_fresh_[node.parent] != old_[old].parent && world_.entities.alive(target) &&
            world_.hierarchy.parent(target) == entity_of(old_[old].parent)) {
            const Value* place = old_[old].description.find("position");
            regrouped.emplace_back(target, node.parent,
                                   decode<Vec3>(place != nullptr ? *place : Vec3(0)) !=
                                       world_.transforms.local(target).position);
        }
        if (node.description == old_[old].description || !world_.entities.alive(target)) {
            node.description = Map();
            continue;
        }
        EntityPatch patch(world_, target, old_[old].description, node.description);
        removed.append_range(std::views::zip(std::views::repeat(target), patch.removed));
        node.description = Value(std::move(patch.changes));
    }
    CAIRN_TRY(instantiate(world_, std::move(blueprint), targets));
    for (const auto& [entity, parent, was_moved] : regrouped) {
        if (world_.entities.alive(entity) && world_.entities.alive(targets[parent])) {
            CAIRN_TRY(world_.transforms.set_parent(entity, targets[parent], /*keep_world=*/was_moved));
        }
    }
    for (const auto& [entity, store] : removed) {
        CAIRN_TRY(world_.entities.alive(entity) ? remove_part(world_, entity, *store) : Status());
    }
    for (int node = static_cast<int>(old_.size()) - 1; node > 0; --node) {
        const Entity entity = entity_of(node);
        const auto is_plays = [&](Entity child) {
            return world_.entities.alive(child) && !child.is_local() &&
                   !belongs_to_built_in_part(world_, entity, child);
        };
        if (!stays[node] && world_.entities.alive(entity) &&
            std::ranges::none_of(world_.hierarchy.children(entity), is_plays) &&
            !EntityPatch(world_, entity, old_[node].description, old_[node].description).is_altered) {
            destroy(world_, entity);
        }
    }
    return {};
}

} // namespace cairn
