// The `runtime.` functions behind lua/cairn/api/tweens.lua.
#include "host.hpp"

#include <cairn/world/guessed_writes.hpp>

namespace cairn {
namespace {

Result<TweenTarget> target_of(const World& world, Entity entity, std::optional<int> type) {
    PartStore* part = type ? world.parts.registered()[*type].get() : nullptr;
    if (part != nullptr && (!entity || !part->has(entity))) {
        return fail("this {} was removed from its entity", part->name());
    }
    return TweenTarget{entity, part};
}

Status tween(const Self& self, Entity entity, std::optional<int> type, Value goals, double seconds,
             const std::optional<TweenOptions>& options) {
    return target_of(self.world, entity, type).and_then([&](TweenTarget target) {
        GuessedWrites* guessed = GuessedWrites::for_write(self.world, entity);
        for (const Entry& goal : guessed != nullptr && goals.as_table() != nullptr ? *goals.as_table() : Map()) {
            if (const auto* name = goal.key.get_if<std::string>()) {
                guessed->before(target, *name);
                guessed->after(target, *name, /*is_tween=*/true);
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
