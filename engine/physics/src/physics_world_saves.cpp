// The physics in a save. The pairs that touch or overlap are plain data, which any version can read. The rest is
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
    std::vector<CharacterSystem::Saved> characters;
    std::vector<TriggerSystem::Saved> triggers;
    JointSystem::Saved joints;

    void serialize(Archive& archive) { archive(bodies, terrains, characters, triggers, joints); }
};

std::string bytes_of(const SavedSystems& systems) {
    Archive archive;
    archive(systems);
    return archive.take_bytes();
}

/// Null unless this build wrote the save.
const std::string* private_bytes(const SavedState& saved, std::string_view key) {
    const Value* found = saved.is_same_build ? saved.state.find(key) : nullptr;
    return found != nullptr ? found->get_if<std::string>() : nullptr;
}

} // namespace

struct PhysicsWorld::Loading {
    /// Reads from the `SavedState`, which exists until `restore` returns.
    Archive jolt;
    SavedSystems systems;
};

Result<Value> PhysicsWorld::save() {
    CAIRN_TRY(sync());
    Map state{{"touches", contacts_.save()}, {"visits", triggers_->save_overlaps()}};
    if (!jolt_) {
        return state;
    }
    state.push_back({"parts", bytes_of({bodies_->save(), terrains_.save(world_), characters_->save(), triggers_->save(),
                                        joints_->save()})});
    Archive archive;
    jolt_->save(archive);
    state.push_back({"bodies", archive.take_bytes()});
    return state;
}

Status PhysicsWorld::prepare(const SavedState& saved) {
    moved_.clear();
    const std::string* systems = private_bytes(saved, "parts");
    const std::string* jolt = private_bytes(saved, "bodies");
    loading_ = systems != nullptr && jolt != nullptr ? std::make_shared<Loading>(Archive(*jolt)) : nullptr;
    if (!loading_ || !ensure_jolt().prepare(loading_->jolt)) {
        loading_.reset();
        jolt_.reset();
        bodies_->prepare({});
        return {};
    }
    Archive archive(*systems);
    archive(loading_->systems);
    bodies_->prepare(loading_->systems.bodies.bodies);
    return {};
}

Status PhysicsWorld::restore(const SavedState& saved) {
    const std::shared_ptr<Loading> loading = std::exchange(loading_, nullptr);
    const SavedSystems systems = loading ? std::move(loading->systems) : SavedSystems();
    // Every Body has been built.
    bodies_->prepare({});
    if (loading) {
        CAIRN_TRY(terrains_.restore(world_, *jolt_, systems.terrains));
    }
    CAIRN_TRY(characters_->restore(systems.characters));
    CAIRN_TRY(triggers_->restore(systems.triggers, saved.state.find("visits")));
    joints_->restore(systems.joints);
    contacts_.restore(saved.state.find("touches"));

    const Result<bool> is_exact = loading ? jolt_->restore(loading->jolt) : false;
    CAIRN_TRY(is_exact);
    bodies_->restore(systems.bodies, *is_exact);
    return {};
}

} // namespace cairn
