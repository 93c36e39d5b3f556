// The `runtime.` functions behind lua/cairn/api/timers.lua.
#include "host.hpp"

namespace cairn {
namespace {

/// The ID may come from a save.
Timers::Id timer_id(double id) {
    return id >= 1 && id < 0x1p53 ? static_cast<Timers::Id>(id) : 0;
}

Timers& timers_with(World& world, double id) {
    return world.timers_of(timer_id(id) < Timers::local_ids ? Side::shared : Side::local);
}

/// With `first`, it fires first after that many ticks.
Result<double> start_timer(const Self& self, double ticks, bool repeats, Entity entity, std::optional<int> type,
                           std::optional<std::string> method, std::optional<double> first) {
    Timer timer{static_cast<std::int64_t>(ticks), repeats, entity,
                type ? self.world.parts.registered()[*type].get() : nullptr, std::move(method).value_or("")};
    if (timer.part != nullptr && (!entity || !timer.part->has(entity))) {
        return fail("this {} was removed from its entity", timer.part->name());
    }
    if (!timer.method.empty() && !timer.part->handles(timer.method)) {
        return fail("{} has no method '{}'{}", timer.part->name(), timer.method,
                    suggest(timer.method, timer.part->method_names()));
    }
    CAIRN_TRY(entity ? check_access(self.world, entity, Effect::writes) : Status());
    Timers& timers = self.world.timers_of(std::max(entity.side(), running_side(self.world)));
    const Timers::Id id = timers.start(self.world, timer);
    if (first) {
        timers.cancel(id);
        timers.insert({id, timer, timers.now(self.world, timer) + *first});
    }
    return static_cast<double>(id);
}

Status cancel_timer(const Self& self, double id) {
    CAIRN_TRY(timer_id(id) < Timers::local_ids ? check_access(self.world, {}, Effect::writes) : Status());
    timers_with(self.world, id).cancel(timer_id(id));
    return {};
}

bool timer_pending(const Self& self, double id) {
    return timers_with(self.world, id).pending(self.world, timer_id(id));
}

/// Nil for a timer that has ended.
Value ticks_left(const Self& self, double id) {
    const Timers& timers = timers_with(self.world, id);
    const Timers::Running* running = timers.pending(self.world, timer_id(id)) ? timers.find(timer_id(id)) : nullptr;
    if (running == nullptr) {
        return {};
    }
    return Map{{"ticks", running->due - timers.now(self.world, running->timer)},
               {"period", static_cast<double>(running->timer.ticks)},
               {"repeats", running->timer.repeats}};
}

/// The IDs of the shared timers that need a function or a coroutine.
std::vector<double> function_timers(const Self& self) {
    std::vector<double> ids;
    for (const Timers::Running& running : *self.world.timers.all()) {
        if (running.timer.method.empty()) {
            ids.push_back(static_cast<double>(running.id));
        }
    }
    return ids;
}

/// The coroutines that shared code has started in the present run of a tick.
struct StartedCoroutines {
    std::uint64_t run = 0;
    int count = 0;
};

/// Unlike a timer's ID, it is the same when the tick is run again.
double next_coroutine_number(const Self& self) {
    auto& started = self.world.ensure_service<StartedCoroutines>();
    started = {self.world.ticks_run, started.run == self.world.ticks_run ? started.count + 1 : 0};
    return static_cast<double>(self.world.tick) * 0x1p20 + started.count;
}

} // namespace

std::vector<Function> timer_functions() {
    using enum Effect;
    return {
        allow_local(function<start_timer>("runtime.start_timer",
                                          {"ticks", "repeats", "entity", "type", "method", "first"}, writes, "")),
        allow_local(function<cancel_timer>("runtime.cancel_timer", {"id"}, writes, "")),
        function<timer_pending>("runtime.timer_pending", {"id"}, reads, ""),
        function<ticks_left>("runtime.ticks_left", {"id"}, reads, ""),
        function<next_coroutine_number>("runtime.next_coroutine_number", {}, reads, ""),
        function<function_timers>("runtime.function_timers", {}, reads, ""),
    };
}

} // namespace cairn
