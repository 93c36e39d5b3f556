#include <cairn/scene/prefab_instances.hpp>

#include "prefab_patch.hpp"

#include <cairn/assets/library.hpp>
#include <cairn/core/paged_array.hpp>
#include <cairn/schema/archive.hpp>
#include <cairn/world/warnings.hpp>

#include <ranges>

namespace cairn {
namespace {

/// One copy of a prefab.
struct PrefabCopy {
    std::string prefab;
    /// By the keys of its nodes, its root first.
    std::vector<std::pair<std::uint64_t, Entity>> entities;

    void serialize(Archive& archive) { archive(prefab, entities); }
};

/// By the index of the root. One whose root is gone stays until that index is used for another.
using PrefabCopies = PagedArray<std::shared_ptr<const PrefabCopy>>;

/// A prefab's nodes as a save holds them.
struct SavedNode {
    std::uint64_t key = 0;
    /// Plus one.
    std::uint32_t parent = 0;
    Value description;

    void serialize(Archive& archive) { archive(key, parent, description); }
};

using PrefabBytes = std::shared_ptr<const std::string>;

struct PrefabInstances {
    PrefabCopies copies;
    /// Each prefab's nodes, as of that revision of the library.
    std::map<std::string, PrefabBytes> nodes;
    std::uint64_t revision = 0;
    /// What the prefabs were in the save that has just been loaded.
    Value loaded;
};

Result<Blueprint> blueprint_of(World& world, const std::string& prefab) {
    return make_blueprint(world.assets, Map{{"prefab", prefab}});
}

/// Empty if the prefab cannot be read now.
PrefabBytes node_bytes(World& world, const std::string& prefab) {
    auto& instances = *world.service<PrefabInstances>();
    if (std::exchange(instances.revision, world.assets.reload_count()) != world.assets.reload_count()) {
        instances.nodes.clear();
    }
    PrefabBytes& bytes = instances.nodes[prefab];
    if (!bytes) {
        std::vector<SavedNode> nodes;
        for (Blueprint::Node& node : blueprint_of(world, prefab).value_or(Blueprint()).nodes) {
            nodes.push_back({node.key, static_cast<std::uint32_t>(node.parent + 1), std::move(node.description)});
        }
        Archive archive(Archive::Layout::save);
        archive(nodes);
        bytes = std::make_shared<const std::string>(archive.take_bytes());
    }
    return bytes;
}

std::vector<std::shared_ptr<const PrefabCopy>> living_copies(const World& world, const PrefabCopies& copies) {
    std::vector<std::shared_ptr<const PrefabCopy>> living;
    copies.for_each_difference({}, [&](std::size_t index) {
        if (world.entities.alive(copies[index]->entities.front().second)) {
            living.push_back(copies[index]);
        }
    });
    return living;
}

class PrefabSnapshot final : public SystemSnapshot {
public:
    explicit PrefabSnapshot(World& world) : copies(world.service<PrefabInstances>()->copies), world_(world) {}

    void prepare_value() const override {
        living_ = living_copies(world_, copies);
        for (const auto& copy : living_) {
            prefabs_[copy->prefab] = node_bytes(world_, copy->prefab);
        }
    }

    Value to_value() const override {
        Archive archive(Archive::Layout::save);
        archive.length(living_.size());
        std::ranges::for_each(living_, [&](const auto& copy) { archive(*copy); });
        Map prefabs;
        for (const auto& [id, bytes] : prefabs_) {
            prefabs.push_back({id, *bytes});
        }
        return Map{{"copies", archive.take_bytes()}, {"prefabs", std::move(prefabs)}};
    }

    PrefabCopies copies;

private:
    World& world_;
    mutable std::vector<std::shared_ptr<const PrefabCopy>> living_;
    mutable std::map<std::string, PrefabBytes> prefabs_;
};

Result<std::vector<PrefabCopy>> saved_copies(const Value& state) {
    const Value* bytes = state.find("copies");
    std::vector<PrefabCopy> copies;
    if (bytes != nullptr && bytes->get_if<std::string>() != nullptr) {
        Archive archive(bytes->as<std::string>(), Archive::Layout::save);
        archive(copies);
        if (!archive.finished()) {
            return fail("is damaged");
        }
    }
    return copies;
}

Status restore_copies(World& world, const SavedState& saved) {
    auto& instances = *world.service<PrefabInstances>();
    Result<std::vector<PrefabCopy>> copies = saved_copies(saved.state);
    CAIRN_TRY(copies);
    instances.copies = {};
    for (PrefabCopy& copy : *copies) {
        std::erase_if(copy.entities, [](const auto& node) { return node.second.is_local() || !node.second; });
        if (const Entity root = copy.entities.empty() ? Entity() : copy.entities.front().second;
            world.entities.alive(root)) {
            instances.copies.edit(root.index) = std::make_shared<const PrefabCopy>(std::move(copy));
        }
    }
    instances.loaded = saved.state.find("prefabs") != nullptr ? *saved.state.find("prefabs") : Value();
    return {};
}

/// Nothing if the prefab is as it was.
Result<std::optional<PrefabPatch>> patch_of(World& world, const std::string& prefab, const Value* saved) {
    const auto* bytes = saved != nullptr ? saved->get_if<std::string>() : nullptr;
    if (bytes == nullptr || *bytes == *node_bytes(world, prefab)) {
        return std::nullopt;
    }
    std::vector<SavedNode> read;
    Archive archive(*bytes, Archive::Layout::save);
    archive(read);
    std::vector<Blueprint::Node> nodes;
    for (SavedNode& node : read) {
        archive.expect(node.parent <= nodes.size() && (node.parent == 0) == nodes.empty() &&
                       node.description.as_table() != nullptr);
        nodes.push_back({std::move(node.description), static_cast<int>(node.parent) - 1, -1, node.key});
    }
    Result<Blueprint> fresh =
        archive.finished() && !nodes.empty() ? blueprint_of(world, prefab) : fail("the save does not say what it was");
    CAIRN_TRY(fresh);
    return PrefabPatch(world, std::move(nodes), std::move(*fresh));
}

/// `patch_of` each prefab, found once.
class PrefabPatches {
public:
    /// `saved` has what the prefabs were, by ID.
    PrefabPatches(World& world, Value saved) : world_(world), saved_(std::move(saved)) {}

    const Result<std::optional<PrefabPatch>>& of(const std::string& prefab) {
        if (!patches_.contains(prefab)) {
            patches_.emplace(prefab, patch_of(world_, prefab, saved_.find(prefab)));
        }
        return patches_.at(prefab);
    }

private:
    World& world_;
    Value saved_;
    std::map<std::string, Result<std::optional<PrefabPatch>>> patches_;
};

} // namespace

void add_prefab_instances(World& world) {
    world.add_service<PrefabInstances>();
    world.save_hooks.push_back({
        .name = "prefabs",
        .restore = restore_copies,
        .snapshot = [](World& taken) -> Result<std::shared_ptr<const SystemSnapshot>> {
            return std::make_shared<PrefabSnapshot>(taken);
        },
        .rewind =
            [](World& rewound, const SystemSnapshot& target) {
                rewound.service<PrefabInstances>()->copies = static_cast<const PrefabSnapshot&>(target).copies;
                return Status();
            },
    });
}

void note_prefab_instances(World& world, const Blueprint& blueprint, std::span<const Entity> entities) {
    auto* instances = blueprint.instances.empty() ? nullptr : world.service<PrefabInstances>();
    for (const Blueprint::Instance& instance :
         instances != nullptr ? blueprint.instances : std::span<const Blueprint::Instance>()) {
        if (const Entity root = entities[instance.first]; world.entities.alive(root) && !root.is_local()) {
            PrefabCopy copy{instance.prefab};
            for (int node = instance.first; node < blueprint.nodes[instance.first].end; ++node) {
                if (!entities[node].is_local()) {
                    copy.entities.emplace_back(blueprint.nodes[node].key, entities[node]);
                }
            }
            instances->copies.edit(root.index) = std::make_shared<const PrefabCopy>(std::move(copy));
        }
    }
}

void forget_prefab_instances(World& world) {
    world.service<PrefabInstances>()->copies = {};
}

PrefabChanges find_prefab_changes(World& world, const Value& systems) {
    PrefabChanges changes;
    const Value* state = systems.find("prefabs");
    if (state == nullptr || state->find("prefabs") == nullptr) {
        return changes;
    }
    PrefabPatches patches(world, *state->find("prefabs"));
    // The load reports what is wrong with either.
    for (const PrefabCopy& copy : saved_copies(*state).value_or(std::vector<PrefabCopy>())) {
        if (const auto& patch = patches.of(copy.prefab); patch && *patch) {
            (*patch)->list_changes({std::from_range, copy.entities}, changes);
        }
    }
    return changes;
}

void patch_prefab_instances(World& world) {
    auto& instances = *world.service<PrefabInstances>();
    PrefabPatches patches(world, std::exchange(instances.loaded, {}));
    for (const auto& copy : living_copies(world, instances.copies)) {
        const Status applied = patches.of(copy->prefab).and_then([&](const std::optional<PrefabPatch>& patch) {
            return patch ? patch->apply({std::from_range, copy->entities}) : Status();
        });
        if (!applied) {
            warn_once(world,
                      fmt("the saved copies of {} stay as they were: {}", copy->prefab, summarize(applied.error())));
        }
    }
}

} // namespace cairn
