#include "stage.hpp"

#include <cairn/api/by_name.hpp>
#include <cairn/document/scene_edits.hpp>
#include <cairn/sim/game_requests.hpp>
#include <cairn/visuals/lighting.hpp>
#include <cairn/world/native_part.hpp>

#include <algorithm>
#include <ranges>

namespace cairn::editor {
namespace {

using json_tree::Node;
using json_tree::Tree;
using scene_edits::children_of;

bool is_same(const Tree& first, const Tree& second) {
    return first == second || (first && second && to_value(*first) == to_value(*second));
}

/// The keys of the members that differ.
std::set<std::string> differing_members(const Node& old, const Node& fresh) {
    std::set<std::string> keys;
    for (const Node* side : {&old, &fresh}) {
        for (const Tree& member : side->items) {
            if (member->key != "children" && !is_same(old.find(member->key), fresh.find(member->key))) {
                keys.insert(member->key);
            }
        }
    }
    return keys;
}

void mark(Value& value, const Origin& origin) {
    value.origin = origin;
    if (Map* map = value.get_if<Map>()) {
        for (Entry& entry : *map) {
            entry.key.origin = origin;
            mark(entry.value, origin);
        }
    }
}

} // namespace

json_tree::Path Address::path_to(json_tree::Path member) const {
    if (!inner.empty()) {
        member.insert(member.begin(), {"overrides", inner});
    }
    return member;
}

Value Stage::describe(const Tree& node, int parent, bool with_children) {
    shown_[node->id] = {node, parent};
    Value description = Map{{label_key, node->id}};
    for (const Tree& member : node->items) {
        const bool is_about_file = parent == 0 && (member->key == "version" || member->key == "$schema");
        if (!is_about_file && (member->key != "children" || !member->is_list())) {
            description.get_if<Map>()->push_back({member->key, to_value(*member)});
        }
    }
    mark(description, {marker_, node->id});
    List children;
    for (const Tree& child : with_children ? children_of(*node) : std::vector<Tree>()) {
        children.push_back(describe(child, node->id, true));
    }
    if (!children.empty()) {
        description.get_if<Map>()->push_back({"children", std::move(children)});
    }
    return description;
}

void Stage::make(const Tree& node, int parent, bool with_children) {
    Value description = describe(node, parent, with_children);
    if (parent != 0 && description.find("parent") == nullptr) {
        description.get_if<Map>()->push_back({"parent", shown_.at(parent).entity});
    }
    const auto report = [&](Error error) {
        const bool is_here = error.file == *marker_;
        const int id = is_here ? error.line : with_children ? 0 : node->id;
        error.file = is_here ? "" : error.file;
        error.line = is_here ? 0 : error.line;
        problems.push_back({id, summarize(error)});
    };
    const std::vector<LabelledEntity> made = spawn_leniently(world_, std::move(description), report);
    for (const auto& [entity, label] : made) {
        owners_[world_.entities.serial(entity)] = label != 0 ? label : owner_of(world_.hierarchy.parent(entity));
        if (label != 0) {
            shown_.at(label).entity = entity;
        }
    }
    // One whose prefab is missing stands as an empty entity, so that it can be selected and mended.
    const auto fill_in = [&](const auto& self, const Tree& each, int above) -> void {
        if (Entity& entity = shown_.at(each->id).entity; !entity) {
            entity = create_entity(world_, above != 0 ? shown_.at(above).entity : Entity());
            owners_[world_.entities.serial(entity)] = each->id;
            std::ignore = set(world_, entity, "name", each->find("name") ? to_value(*each->find("name")) : "");
            std::ignore =
                each->find("position") ? set(world_, entity, "position", to_value(*each->find("position"))) : Status();
        }
        for (const Tree& child : with_children ? children_of(*each) : std::vector<Tree>()) {
            self(self, child, each->id);
        }
    };
    fill_in(fill_in, node, parent);
    start_scripts(made);
    ++structure;
}

void Stage::note_fields(Entity entity) {
    for (PartStore* store : *world_.parts.ordered()) {
        if (store->traits().scripted && has(entity) && store->has(entity)) {
            List values;
            for (const auto& [index, field] : std::views::enumerate(store->schema().fields)) {
                Value& value = values.emplace_back(store->get(store->slot_of(entity), index).value_or(Value()));
                std::ignore = conform(field.type, value);
            }
            shown_.at(owner_of(entity)).fields[{entity.index, store->name()}] = std::move(values);
        }
    }
}

Value Stage::field(Entity entity, PartStore& store, std::size_t index) const {
    if (const auto shown = shown_.find(owner_of(entity)); shown != shown_.end()) {
        if (const auto noted = shown->second.fields.find({entity.index, store.name()});
            noted != shown->second.fields.end()) {
            return noted->second[index];
        }
    }
    return store.get(store.slot_of(entity), index).value_or(store.schema().fields[index].initial);
}

void Stage::start_scripts(std::span<const LabelledEntity> made) {
    const std::uint64_t& last_serial = world_.entities.shared_pool().last_serial;
    // By the last serial before a part started, if it spawned anything: its node.
    std::map<std::uint64_t, int> spawners;
    for (const Entity entity : std::views::transform(made, &LabelledEntity::entity)) {
        note_fields(entity);
    }
    for (const Entity entity : std::views::transform(made, &LabelledEntity::entity)) {
        const std::uint64_t before = last_serial;
        const int node = owner_of(entity);
        const auto stores = world_.parts.ordered();
        for (PartStore* store : *stores) {
            if (!store->traits().scripted || !world_.entities.alive(entity) || !store->has(entity)) {
                continue;
            }
            Pose pose = world_.transforms.local(entity);
            if (const Status started = start_parts(world_, std::array{NewPart{entity, store}}); !started) {
                problems.push_back({node, summarize(started.error())});
            }
            // Entities stand as the file has them, but a scene would be dark if its sun did not rise.
            if (store_of<Light>(world_).has(entity) && pose.rotation == Pose().rotation) {
                pose.rotation = world_.transforms.local(entity).rotation;
            }
            world_.transforms.edit(entity) = pose;
        }
        if (last_serial != before && node != 0) {
            spawners[before] = node;
        }
    }
    for (const Entity entity : spawners.empty() ? std::vector<Entity>() : world_.entities.all(Side::shared)) {
        if (const auto next = spawners.lower_bound(world_.entities.serial(entity)); next != spawners.begin()) {
            shown_.at(std::prev(next)->second).spawned.push_back(entity);
        }
    }
}

void Stage::unmake(int id, bool with_children) {
    const Shown shown = std::move(shown_.extract(id).mapped());
    for (const Tree& child : with_children ? children_of(*shown.node) : std::vector<Tree>()) {
        if (shown_.contains(child->id) && !moved_.contains(child->id)) {
            unmake(child->id, true);
        }
    }
    std::erase_if(problems, [&](const Problem& problem) { return problem.node == id; });
    if (world_.entities.alive(shown.entity)) {
        world_.hierarchy.walk(shown.entity, [&](Entity each) {
            if (const std::string& name = world_.entities.name(each); !name.empty()) {
                lost_names_[{each.index, each.generation}] = name;
            }
            return true;
        });
    }
    destroy(world_, shown.entity);
    for (const Entity entity : shown.spawned) {
        destroy(world_, entity);
    }
    ++structure;
}

void Stage::remake(const Tree& node, int parent) {
    const Entity old = shown_.at(node->id).entity;
    std::vector<Entity> children = world_.entities.alive(old) ? world_.hierarchy.children(old) : std::vector<Entity>();
    std::erase_if(children, [&](Entity child) { return !has(child) || owner_of(child) == node->id; });
    for (const Entity child : children) {
        std::ignore = world_.transforms.set_parent(child, {}, /*keep_world=*/false);
    }
    unmake(node->id, /*with_children=*/false);
    std::ignore = finish_destruction(world_);
    make(node, parent, /*with_children=*/false);
    for (const Entity child : children) {
        std::ignore = world_.transforms.set_parent(child, shown_.at(node->id).entity, /*keep_world=*/false);
    }
}

bool Stage::patch_part(Entity entity, const Node& old, const Node& fresh) {
    PartStore* store = world_.parts.find(fresh.key).value_or(nullptr);
    if (store == nullptr || store->traits().scripted || !store->has(entity) || !old.is_object() || !fresh.is_object()) {
        return false;
    }
    return std::ranges::all_of(differing_members(old, fresh), [&](const std::string& key) {
        const Result<std::size_t> index = store->schema().find(key);
        const Tree given = fresh.find(key);
        return index &&
               set_field(world_, entity, *store, *index,
                         given ? to_value(*given) : store->schema().fields[*index].initial, entity_lookup(world_));
    });
}

/// Returns false if the entity must be made again.
bool Stage::patch(const Shown& shown, const Node& fresh) {
    const std::set<std::string> keys = differing_members(*shown.node, fresh);
    const bool is_plain = shown.spawned.empty() && !std::ranges::contains(problems, fresh.id, &Problem::node) &&
                          !fresh.find("look_at") && !fresh.find("world_position") && !fresh.find("world_rotation");
    return world_.entities.alive(shown.entity) && std::ranges::all_of(keys, [&](const std::string& key) {
               const Tree old = shown.node->find(key);
               const Tree member = fresh.find(key);
               if (!member || !is_plain) {
                   return false;
               }
               if (key == "rotation_degrees") {
                   const Result<Vec3> degrees = decode<Vec3>(to_value(*member));
                   return degrees && set(world_, shown.entity, "rotation", euler_rotation(glm::radians(*degrees)));
               }
               if (key == "position" || key == "rotation" || key == "scale") {
                   return set(world_, shown.entity, key, to_value(*member)).has_value();
               }
               return old && !fresh.find("prefab") && patch_part(shown.entity, *old, *member);
           });
}

void Stage::follow(const Tree& node, int parent, std::vector<int>& lost) {
    const auto found = shown_.find(node->id);
    if (found == shown_.end()) {
        // One that is new may hold some that have moved there.
        make(node, parent, /*with_children=*/false);
    } else if (found->second.node == node && found->second.parent == parent) {
        return;
    } else {
        const Tree old = found->second.node;
        if (std::exchange(found->second.parent, parent) != parent) {
            moved_.insert(node->id);
            ++structure;
            std::ignore =
                world_.entities.alive(found->second.entity)
                    ? world_.transforms.set_parent(found->second.entity, shown_.at(parent).entity, /*keep_world=*/false)
                    : Status();
        }
        if (patch(found->second, *node)) {
            found->second.node = node;
        } else {
            remake(node, parent);
        }
        const std::vector<Tree> before = children_of(*old);
        const std::vector<Tree> after = children_of(*node);
        if (std::ranges::equal(before, after, {}, &Node::id, &Node::id)) {
            for (const auto& [was, is] : std::views::zip(before, after)) {
                if (was != is) {
                    follow(is, node->id, lost);
                }
            }
            return;
        }
        const std::set<int> left(std::from_range, std::views::transform(after, &Node::id));
        for (const Tree& child : before) {
            if (!left.contains(child->id)) {
                lost.push_back(child->id);
            }
        }
        ++structure;
    }
    for (const Tree& child : children_of(*node)) {
        follow(child, node->id, lost);
    }
}

void Stage::show(const Tree& scene) {
    if (!scene || (root_ != 0 && shown_.at(root_).node == scene)) {
        return;
    }
    std::vector<int> lost;
    moved_.clear();
    const int old_structure = structure;
    const std::set<int> faulty(std::from_range, std::views::transform(problems, &Problem::node));
    if (std::exchange(root_, scene->id) == 0) {
        make(scene, 0, /*with_children=*/true);
    } else {
        follow(scene, 0, lost);
    }
    for (const int id : lost) {
        if (!moved_.contains(id)) {
            unmake(id, /*with_children=*/true);
        }
    }
    if (structure != old_structure) {
        // What one of them lacked may be there now.
        for (const int id : faulty) {
            if (shown_.contains(id) && id != root_ && std::ranges::contains(problems, id, &Problem::node)) {
                const Shown shown = shown_.at(id);
                remake(shown.node, shown.parent);
            }
        }
        relink();
    }
    // What a part has asked for, such as a change of scene, is never done.
    pending_requests(world_).clear();
    if (const Status applied = apply_pending_changes(world_); !applied) {
        std::erase_if(problems, [&](const Problem& problem) { return problem.text == summarize(applied.error()); });
        problems.push_back({root_, summarize(applied.error())});
    }
}

void Stage::around_script(const std::function<void()>& run) {
    std::vector<std::pair<int, Pose>> poses;
    poses.reserve(shown_.size());
    for (const auto& [id, shown] : shown_) {
        poses.emplace_back(id, world_.transforms.local(shown.entity));
    }
    run();
    // A parent's ID need not be lower, so an entity that is gone comes back only once its parent has.
    std::ranges::sort(poses, {}, [&](const auto& each) {
        int depth = 0;
        for (int id = each.first; id != 0; id = shown_.at(id).parent) {
            ++depth;
        }
        return depth;
    });
    for (const auto& [id, pose] : poses) {
        if (const Shown shown = shown_.at(id); !world_.entities.alive(shown.entity)) {
            remake(shown.node, shown.parent);
        } else {
            world_.transforms.edit(shown.entity) = pose;
        }
    }
    pending_requests(world_).clear();
    std::ignore = apply_pending_changes(world_);
}

int Stage::owner_of(Entity entity) const {
    const auto found = world_.entities.alive(entity) ? owners_.find(world_.entities.serial(entity)) : owners_.end();
    return found != owners_.end() ? found->second : 0;
}

Tree Stage::node(int id) const {
    const auto found = shown_.find(id);
    return found != shown_.end() ? found->second.node : nullptr;
}

Entity Stage::entity_at(const Address& address) const {
    const auto found = shown_.find(address.node);
    Entity entity =
        found != shown_.end() && world_.entities.alive(found->second.entity) ? found->second.entity : Entity();
    for (const auto name : std::views::split(address.inner, '/')) {
        const std::vector<Entity> children = entity ? world_.hierarchy.children(entity) : std::vector<Entity>();
        const auto child = std::ranges::find(children, std::string_view(name),
                                             [&](Entity each) { return world_.entities.name(each); });
        entity = child != children.end() ? *child : Entity();
    }
    return entity;
}

std::optional<Address> Stage::address_of(Entity entity) const {
    Address address{owner_of(entity)};
    const Entity top = entity_at(address);
    for (Entity at = entity; top && at && at != top; at = world_.hierarchy.parent(at)) {
        address.inner = world_.entities.name(at) + (at == entity ? "" : "/") + address.inner;
    }
    return top && entity_at(address) == entity ? std::optional(address) : std::nullopt;
}

} // namespace cairn::editor
