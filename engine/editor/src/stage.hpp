#pragma once

#include <cairn/scene/spawn.hpp>
#include <cairn/schema/json_tree.hpp>

#include <map>
#include <set>
#include <unordered_map>

namespace cairn::editor {

/// Where a scene file describes an entity.
struct Address {
    int node = 0;
    /// For one inside a prefab: the path of names by which `overrides` reaches it.
    std::string inner;

    auto operator<=>(const Address&) const = default;

    /// From the node to a member of the entity's description.
    json_tree::Path path_to(json_tree::Path member) const;
};

struct Problem {
    /// Zero if it is not about an entity of the scene.
    int node = 0;
    std::string text;

    bool operator==(const Problem&) const = default;
};

/// Shows a scene in a world that never ticks, and follows its edits by changing only what differs.
class Stage {
public:
    explicit Stage(World& world) : world_(world) {}

    void show(const json_tree::Tree& scene);
    /// Runs a script, and then puts back the scene's entities that it has moved or destroyed.
    void around_script(const std::function<void()>& run);

    /// None if it could not be made.
    Entity entity_at(const Address& address) const;
    /// Nothing for a script's entity, or for one in a prefab that no path of names leads to.
    std::optional<Address> address_of(Entity entity) const;
    /// Whether the scene or one of its prefabs describes it.
    bool has(Entity entity) const { return owner_of(entity) != 0; }
    /// The entity's node, or that of the prefab that it is in. Zero for a script's.
    int owner_of(Entity entity) const;
    /// As the files give it, whatever a script has made of it since.
    Value field(Entity entity, PartStore& store, std::size_t index) const;
    /// Null if there is none.
    json_tree::Tree node(int id) const;

    std::vector<Problem> problems;
    /// Rises when entities are made, destroyed or given other parents.
    int structure = 0;

private:
    struct Shown {
        json_tree::Tree node;
        int parent = 0;
        Entity entity;
        /// What its scripted parts spawned as they started.
        std::vector<Entity> spawned;
        /// The fields of those parts before they started, by an entity's index and a part's name.
        std::map<std::pair<std::int32_t, std::string>, List> fields;
    };

    void follow(const json_tree::Tree& node, int parent, std::vector<int>& lost);
    bool patch(const Shown& shown, const json_tree::Node& fresh);
    bool patch_part(Entity entity, const json_tree::Node& old, const json_tree::Node& fresh);
    void make(const json_tree::Tree& node, int parent, bool with_children);
    void remake(const json_tree::Tree& node, int parent);
    void relink();
    void note_fields(Entity entity);
    void start_scripts(std::span<const LabelledEntity> made);
    void unmake(int id, bool with_children);
    Value describe(const json_tree::Tree& node, int parent, bool with_children);

    World& world_;
    std::unordered_map<int, Shown> shown_;
    /// By serial.
    std::unordered_map<std::uint64_t, int> owners_;
    /// The nodes that the last `show` has found under a new parent.
    std::set<int> moved_;
    /// The names of the entities that edits have destroyed, by index and generation. Fields may still hold those.
    std::map<std::pair<std::int32_t, std::uint32_t>, std::string> lost_names_;
    /// What the last `relink` added to `problems`.
    std::vector<Problem> broken_links_;
    int root_ = 0;
    /// Stands for the scene's file in errors, whose line is then a node's ID.
    std::shared_ptr<const std::string> marker_ = std::make_shared<const std::string>("(scene)");
};

} // namespace cairn::editor
