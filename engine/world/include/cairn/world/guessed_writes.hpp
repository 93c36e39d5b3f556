#pragma once

#include <cairn/world/tweens.hpp>

namespace cairn {

/// A service of an online world. No snapshot holds a local entity, so this notes what shared code writes to them in
/// ticks that are not confirmed. A write whose tick is taken back, and which is not made again, is undone.
class GuessedWrites {
public:
    /// Null unless a write to this entity, by the code that is running, may have to be undone.
    static GuessedWrites* for_write(const World& world, Entity entity) {
        const bool is_noted = entity.is_local() && world.access == Access::shared && world.deferred != nullptr;
        return is_noted ? world.service<GuessedWrites>() : nullptr;
    }

    explicit GuessedWrites(World& world) : world_(world) {}

    /// Call these round a write to a part's field or an entity's property. Reading a Lua part's field may run Lua.
    void before(TweenTarget target, const std::string& field);
    void after(TweenTarget target, const std::string& field, bool is_tween = false);

    /// Forgets the writes of later frames.
    void take_back(std::int64_t present);
    /// Call it once the ticks that were taken back have run again. What local code has changed since stays.
    Status undo_unrepeated();
    void confirm(std::int64_t confirmed);

    /// The one that is running.
    std::int64_t frame = 0;

private:
    struct Write {
        std::int64_t frame = 0;
        Value value;
        bool is_tween = false;
    };

    struct History {
        TweenTarget target;
        /// The value before `writes`, which are oldest first.
        Value confirmed;
        std::vector<Write> writes;
        /// The last write that was made, even if it has been taken back.
        Write latest;
        bool is_stale = false;
    };

    /// The entity's serial, the part's name and the field's.
    using Key = std::tuple<std::uint64_t, std::string_view, std::string>;

    Key key_of(TweenTarget target, const std::string& field) const;
    Status undo(const std::string& field, History& history);

    World& world_;
    std::map<Key, History> histories_;
};

} // namespace cairn
