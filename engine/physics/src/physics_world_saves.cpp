// The physics in snapshots and saves.
//
// A snapshot holds all of it, shapes included, so a rewind builds nothing from the parts but the joints that differ.
//
// In a save, the pairs that touch or overlap are plain data, which any version can read. The rest is
// private state, which only the same build reads; another build starts from the parts' fields, with every body awake.
#include "bodies/body_system.hpp"
#include "characters/character_system.hpp"
#include "joints/joint_system.hpp"
#include "physics_world.hpp"
#include "triggers/trigger_system.hpp"

namespace cairn {
namespace {

/// The private state of every system but Jolt.
struct SavedSystems {
    BodySystem::Saved bodies;
    std::vector<TerrainBodies::Saved> terrains;
    std::vector<CharacterSystem::State> characters;
    std::vector<TriggerSystem::State> triggers;
    JointSystem::Saved joints;

    void serialize(Archive& archive) { archive(bodies, terrains, characters, triggers, joints); }
};

std::string bytes_of(const auto& saved) {
    Archive archive;
    archive(saved);
    return archive.take_bytes();
}

bool read_whole(std::string_view bytes, auto& saved) {
    Archive archive(bytes);
    archive(saved);
    return archive.finished();
}

/// Null unless this build wrote the save.
const std::string* private_bytes(const SavedState& saved, std::string_view key) {
    const Value* found = saved.is_same_build ? saved.state.find(key) : nullptr;
    return found != nullptr ? found->get_if<std::string>() : nullptr;
}

} // namespace

/// A default one is of a world that has never had a body.
struct PhysicsWorld::Snapshot final : SystemSnapshot {
    Value to_value() const override {
        Map state{{"touches", PairTracker::to_value(contacts)}, {"visits", PairTracker::to_value(triggers.overlaps)}};
        if (uses_jolt) {
            state.push_back({"parts", bytes_of(SavedSystems{bodies.to_saved(), terrains, characters.all(),
                                                            triggers.states.all(), joints.to_saved()})});
            state.push_back({"bodies", bytes_of(JoltSystem::to_saved(jolt))});
        }
        return state;
    }

    bool uses_jolt = false;
    JoltSystem::Snapshot jolt;
    BodySystem::Snapshot bodies;
    std::vector<TerrainBodies::Saved> terrains;
    CharacterSystem::Snapshot characters;
    TriggerSystem::Snapshot triggers;
    JointSystem::Snapshot joints;
    PairTracker::Snapshot contacts;
};

struct PhysicsWorld::Loading {
    SavedSystems systems;
};

Result<std::shared_ptr<const SystemSnapshot>> PhysicsWorld::snapshot() {
    const AccessScope scope(world_, Access::any);
    CAIRN_TRY(sync());
    const auto taken = std::make_shared<Snapshot>();
    taken->uses_jolt = uses_jolt_;
    if (uses_jolt_) {
        taken->jolt = jolt_->snapshot();
    }
    taken->bodies = bodies_->snapshot();
    taken->terrains = terrains_.snapshot(world_);
    taken->characters = characters_->snapshot();
    taken->triggers = triggers_->snapshot();
    taken->joints = joints_->snapshot();
    taken->contacts = contacts_.snapshot();
    return taken;
}

void PhysicsWorld::rewind(const SystemSnapshot& target) {
    const auto& wanted = static_cast<const Snapshot&>(target);
    is_rewinding_ = false;
    loading_.reset();
    if (jolt_) {
        ensure_jolt().rewind(wanted.jolt, terrains_.rewind(world_, wanted.terrains));
    }
    bodies_->rewind(wanted.bodies);
    characters_->rewind(wanted.characters);
    triggers_->rewind(wanted.triggers);
    joints_->rewind(wanted.joints);
    contacts_.rewind(wanted.contacts);
    uses_jolt_ = wanted.uses_jolt;

    // Every entity was in sync when the snapshot was taken, so none of these has moved since.
    std::vector<Entity> reported;
    world_.transforms.take_moved(watcher_, reported);
    reported.append_range(std::exchange(moved_, {}));
    for (const Entity entity : reported) {
        bodies_->accept_rewound_pose(entity);
        triggers_->accept_rewound_pose(entity);
        if (characters_->body_of(entity) != nullptr) {
            watch(entity);
        }
    }
}

Status PhysicsWorld::prepare(const SavedState& saved) {
    rewind(Snapshot());
    const std::string* system_bytes = private_bytes(saved, "parts");
    const std::string* jolt_bytes = private_bytes(saved, "bodies");
    if (system_bytes == nullptr || jolt_bytes == nullptr) {
        return {};
    }
    SavedSystems systems;
    JoltSystem::Saved jolt;
    if (!read_whole(*system_bytes, systems) || !read_whole(*jolt_bytes, jolt)) {
        return fail("its bodies are damaged");
    }
    // The game may have lowered its limit since.
    if (std::cmp_greater(jolt.ids_allocated, settings_.max_bodies)) {
        return {};
    }
    if (!ensure_jolt().prepare(std::move(jolt))) {
        return fail("its bodies are damaged");
    }
    bodies_->prepare(systems.bodies.bodies);
    loading_ = std::make_shared<Loading>(std::move(systems));
    return {};
}

Status PhysicsWorld::restore(const SavedState& saved) {
    const std::shared_ptr<Loading> loading = std::exchange(loading_, nullptr);
    const SavedSystems systems = loading ? std::move(loading->systems) : SavedSystems();
    if (loading) {
        CAIRN_TRY(terrains_.restore(world_, *jolt_, systems.terrains));
    }
    CAIRN_TRY(characters_->restore(systems.characters));
    CAIRN_TRY(triggers_->restore(systems.triggers, saved.state.find("visits")));
    contacts_.restore(saved.state.find("touches"));

    const Result<JoltSystem::Restored> jolt = loading ? jolt_->restore() : JoltSystem::Restored();
    CAIRN_TRY(jolt);
    bodies_->restore(systems.bodies, jolt->is_exact);
    joints_->restore(systems.joints, *jolt);
    return {};
}

} // namespace cairn
