// The `runtime.` functions behind lua/cairn/api/tweens.lua.
#include "guessed_calls.hpp"
#include "host.hpp"

#include <cairn/world/spawned_locals.hpp>

namespace cairn {
namespace {

Result<TweenTarget> target_of(const World& world, Entity entity, std::optional<int> type) {
    PartStore* part = type ? world.parts.registered()[*type].get() : nullptr;
    if (part != nullptr && (!entity || !part->has(entity))) {
        return fail("this {} was removed from its entity", part->name());
    }
    return TweenTarget{entity, part};
}

/// Returns false if an earlier run of the tick has started it.
bool note_guessed_tween(GuessedWrites& guessed, TweenTarget target, const Entry& goal) {
    const auto* name = goal.key.get_if<std::string>();
    const std::uint64_t command = command_of(List{"tween", goal.value});
    const bool is_new = name == nullptr || guessed.begin_write(target, *name, command);
    if (name != nullptr && is_new) {
        guessed.end_write(target, *name, command, /*is_tween=*/true);
    }
    return is_new;
}

Status tween(const Self& self, Entity entity, std::optional<int> type, Value goals, double seconds,
             const std::optional<TweenOptions>& options) {
    return target_of(self.world, entity, type).and_then([&](TweenTarget target) {
        if (options && !options->done.empty()) {
            SpawnedLocals::note_timer(self.world, entity);
        }
        GuessedWrites* guessed = GuessedWrites::for_write(self.world, entity);
        if (Map* fields = guessed != nullptr ? goals.as_table() : nullptr; fields != nullptr && !fields->empty()) {
            std::erase_if(*fields, [&](const Entry& goal) { return !note_guessed_tween(*guessed, target, goal); });
            if (fields->empty()) {
                return Status();
            }
        }
        return start_tween(self.world, target, std::move(goals), seconds, options.value_or(TweenOptions()));
    });
}

Status cancel(const Self& self, Entity entity, std::optional<int> type, const std::string& name) {
    const Result<TweenTarget> target = target_of(self.world, entity, type);
    CAIRN_TRY(target);
    if (target->part != nullptr && target->part->handles(name)) {
        CAIRN_TRY(check_access(self.world, entity, Effect::writes));
        self.world.timers_of(entity.side()).cancel(entity, *target->part, name);
        return {};
    }
    return cancel_tweens(self.world, *target, name);
}

} // namespace

std::vector<Function> tween_functions() {
    using enum Effect;
    return {
        allow_local(
            function<tween>("runtime.tween", {"target", "type", "goals", "seconds", "options"}, runs_parts, "")),
        allow_local(function<cancel>("runtime.cancel", {"target", "type", "name"}, writes, "")),
    };
}

} // namespace cairn
