#include <cairn/world/timers.hpp>

#include <cairn/core/hash.hpp>
#include <cairn/world/world.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

bool is_real_time(const Timer& timer) {
    return timer.part != nullptr && timer.part->traits().real_time;
}

} // namespace

bool Timers::Running::orphaned(const World& world) const {
    return dropped || (timer.entity && !world.entities.alive(timer.entity));
}

Timers::Queue& Timers::queue_of(const Timer& timer) {
    return is_real_time(timer) ? real_queue_ : game_queue_;
}

void Timers::insert(Running running) {
    Running& stored = running_[running.id] = std::move(running);
    if (stored.timer.part != nullptr) {
        by_entity_index_.emplace(stored.timer.entity.index, stored.id);
    }
    queue_of(stored.timer)[{stored.due, stored.id}] = &stored;
}

Timers::Id Timers::start(const World& world, Timer timer) {
    const double now = is_real_time(timer) ? static_cast<double>(world.tick) : world.game_ticks;
    const double due = now + static_cast<double>(timer.ticks);
    insert({++last_id_, std::move(timer), due});
    return last_id_;
}

std::vector<Timers::Running> Timers::all(const World& world) const {
    std::vector<Running> living(std::from_range, std::views::values(running_));
    std::erase_if(living, [&](const Running& running) { return running.orphaned(world); });
    std::ranges::sort(living, {}, &Running::id);
    return living;
}

void Timers::restore(std::vector<Running> timers, Id last_id) {
    game_queue_.clear();
    real_queue_.clear();
    by_entity_index_.clear();
    running_.clear();
    for (Running& running : timers) {
        insert(std::move(running));
    }
    last_id_ = last_id;
}

void Timers::cancel(Id id) {
    const auto found = running_.find(id);
    if (found == running_.end()) {
        return;
    }
    by_entity_index_.erase({found->second.timer.entity.index, id});
    queue_of(found->second.timer).erase({found->second.due, id});
    running_.erase(found);
}

void Timers::cancel(Entity entity, const PartStore& part, std::string_view method) {
    auto owned = by_entity_index_.lower_bound({entity.index, 0});
    while (owned != by_entity_index_.end() && owned->first == entity.index) {
        const Running& running = running_.at((owned++)->second);
        if (running.timer.part == &part && running.timer.method == method) {
            cancel(running.id);
        }
    }
}

bool Timers::pending(const World& world, Id id) const {
    const auto found = running_.find(id);
    return found != running_.end() && !found->second.orphaned(world);
}

void Timers::drop_those_of(Entity entity, const PartStore& part) {
    for (auto owned = by_entity_index_.lower_bound({entity.index, 0});
         owned != by_entity_index_.end() && owned->first == entity.index; ++owned) {
        Running& running = running_.at(owned->second);
        running.dropped = running.dropped || running.timer.part == &part;
    }
}

Status Timers::fire_due(World& world) {
    CAIRN_TRY(fire_due(world, game_queue_, world.game_ticks));
    return fire_due(world, real_queue_, static_cast<double>(world.tick));
}

Status Timers::fire_due(World& world, Queue& queue, double now) {
    // Ten steps of a tenth fall short of one by a rounding error.
    constexpr double slack = 1e-6;
    while (!queue.empty() && queue.begin()->first.first <= now + slack) {
        const Id id = queue.begin()->first.second;
        Running& running = *queue.begin()->second;
        const Timer timer = running.timer;
        Event event = running.orphaned(world) ? Event::dropped : Event::fired_last;
        if (timer.repeats && event != Event::dropped) {
            event = Event::fired;
            auto node = queue.extract(queue.begin());
            node.key().first = running.due += static_cast<double>(timer.ticks);
            queue.insert(std::move(node));
        } else {
            cancel(id);
        }

        if (timer.method.empty()) {
            if (Status fired = on_script_timer(id, timer, event); !fired) {
                return in_part(world, timer.entity, timer.part != nullptr ? timer.part->name() : "",
                               std::move(fired.error()));
            }
        } else if (event != Event::dropped) {
            CAIRN_TRY(call_part(world, timer.entity, *timer.part, timer.method, {}));
        }
    }
    return {};
}

void Timers::hash(const World& world, Hasher& hasher) const {
    for (const Running& running : all(world)) {
        hasher.add(running.due);
        hasher.add(running.timer.repeats ? running.timer.ticks : 0);
        hasher.add(running.timer.entity);
        hasher.add_text(running.timer.method);
    }
}

} // namespace cairn
