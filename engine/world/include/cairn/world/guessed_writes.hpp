#pragma once

#include <cairn/world/tweens.hpp>

#include <deque>

namespace cairn {

/// A service of an online world. No snapshot holds a local entity, so this notes what shared code does to them in ticks
/// that are not confirmed. When those run again, what was done before is not done twice, and a write that is not made
/// again is undone.
class GuessedWrites {
public:
    /// Null unless a write to this entity, by the code that is running, may be taken back.
    static GuessedWrites* for_write(const World& world, Entity entity) {
        const bool is_noted = entity.is_local() && world.access == Access::shared && world.deferred != nullptr;
        return is_noted ? world.service<GuessedWrites>() : nullptr;
    }

    explicit GuessedWrites(World& world) : world_(world) {}

    /// For a part's field or an entity's property. `command` is a hash of what is to be written. Returns false if an
    /// earlier run has made this write. Otherwise make it, and call `end_write`. Reading a Lua part's field may run
    /// Lua.
    bool begin_write(TweenTarget target, const std::string& field, std::uint64_t command);
    void end_write(TweenTarget target, const std::string& field, std::uint64_t command, bool is_tween = false);

    /// Runs a method of the entity, unless an earlier run has. `command` is a hash of the method and its arguments.
    Result<Value> call_once(Entity entity, std::uint64_t command, const std::function<Result<Value>()>& call);

    /// For the frames after this one.
    void take_back(std::int64_t present);
    /// Call it once the ticks that were taken back have run again. What local code has changed since stays.
    Status undo_unrepeated();
    void confirm(std::int64_t confirmed);

    /// The one that is running.
    std::int64_t frame = 0;

private:
    struct Write {
        std::int64_t frame = 0;
        std::uint64_t command = 0;
        Value value;
        bool is_tween = false;
    };

    struct History {
        TweenTarget target;
        /// The value before `writes`.
        Value confirmed;
        /// Both are oldest first. The second have been taken back, but their effect is still there.
        std::vector<Write> writes;
        std::deque<Write> undone;
        /// What the field was last given.
        Write latest;
    };

    struct Call {
        std::int64_t frame = 0;
        Entity entity;
        std::uint64_t command = 0;
        Value result;
    };

    /// The entity's serial, the part's name and the field's.
    using Key = std::tuple<std::uint64_t, std::string_view, std::string>;

    Key key_of(TweenTarget target, const std::string& field) const;
    Status undo(const std::string& field, History& history);

    World& world_;
    std::map<Key, History> histories_;
    std::vector<Call> calls_;
    std::deque<Call> undone_calls_;
};

/// While one exists in an online tick, local things act as in a tick's first run. That is for what they have not yet
/// been given, such as the effects of another player's input, which first comes in a tick that is run again.
class FirstRunScope {
public:
    explicit FirstRunScope(World& world)
        : world_(world), was_rerunning_(std::exchange(world.rerunning, world.rerunning && world.deferred == nullptr)) {}
    FirstRunScope(const FirstRunScope&) = delete;
    FirstRunScope& operator=(const FirstRunScope&) = delete;
    ~FirstRunScope() { world_.rerunning = was_rerunning_; }

private:
    World& world_;
    bool was_rerunning_;
};

} // namespace cairn
