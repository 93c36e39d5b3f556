#pragma once

#include <cairn/world/world.hpp>

namespace cairn {

/// Remembers what entities were spawned from, so that an edit of that can be applied to the running world. Only what
/// the edit changed is set: a crate that has fallen stays where it lies when its colour changes.
///
/// As a world's service, it gets every spawn that uses a prefab.
class SceneReloader {
public:
    explicit SceneReloader(World& world);
    ~SceneReloader();

    Result<Entity> spawn(Value description);

    /// A change that has been applied except for its removals, which cannot be undone. Call one of the two.
    struct Edit {
        std::function<Status()> commit;
        std::function<void()> undo;
    };

    /// For a living entity that `spawn` gave. An error changes nothing.
    Result<Edit> change(Entity root, Value description);

    /// Applies the changes of scenes that were reloaded.
    std::vector<Error> apply_scene_changes();

private:
    struct Instance;

    World& world_;
    /// By the root's serial.
    std::map<std::uint64_t, std::unique_ptr<Instance>> instances_;
    std::size_t sweep_at_ = 0;
};

/// A key that identifies an entity among its siblings across edits: its name, else its prefab and the parts that
/// scripts declared, else all its parts. Siblings with equal keys are matched in order.
std::string match_key(const World& world, const Value& description);

} // namespace cairn
