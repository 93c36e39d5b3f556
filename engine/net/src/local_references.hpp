#pragma once

#include <cairn/scene/spawn_log.hpp>
#include <cairn/world/doomed_locals.hpp>

namespace cairn {

/// Local things may hold an entity that a guessed tick has spawned: as a parent, in a field or in a table. After a
/// rollback its handle may be another entity's. This moves each such reference to the entity that has taken its place,
/// or ends it.
class LocalReferences {
public:
    explicit LocalReferences(World& world) : world_(world), log_(world.ensure_service<SpawnLog>()) {}

    SpawnLog& log() { return log_; }

    /// Call these round a rewind to that frame.
    Status before_rewind(std::int64_t frame);
    Status after_rewind();
    /// Call it once the ticks have run again. It does nothing if no rewind has been since the last call.
    Status repoint(DoomedLocals& doomed);
    void confirm(std::int64_t confirmed);

private:
    struct NativeField {
        Entity owner;
        PartStore* store = nullptr;
        std::size_t index = 0;
        Value value;
    };

    /// By the index of each undone spawn's entity and its generation: the one in its place, or none.
    using Moves = std::map<std::pair<std::int32_t, std::uint32_t>, Entity>;

    void find_children(Entity parent);
    void find_native_fields();
    /// For each undone spawn.
    std::vector<Entity> find_counterparts() const;
    Status move_children(const Moves& moves, DoomedLocals& doomed);
    void move_native_fields(const Moves& moves);

    World& world_;
    SpawnLog& log_;
    /// As local things last saw them. Empty unless they await `repoint`.
    std::vector<SpawnLog::Spawn> undone_;
    bool has_searched_ = false;
    std::int64_t rewound_to_ = 0;
    /// Each with its parent.
    std::vector<std::pair<Entity, Entity>> children_;
    std::vector<NativeField> fields_;
};

} // namespace cairn
