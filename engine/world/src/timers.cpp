#include <cairn/world/timers.hpp>

#include <cairn/core/hash.hpp>
#include <cairn/world/world.hpp>

namespace cairn {

bool Timers::Running::orphaned(const World& world) const {
    return dropped || (timer.entity && !world.entities.alive(timer.entity));
}

Timers::Id Timers::start(std::int64_t now, Timer timer) {
    const Id id = ++last_id_;
    if (timer.part != nullptr) {
        by_entity_index_.emplace(timer.entity.index, id);
    }
    const std::int64_t due = now + timer.ticks;
    Running& running = running_[id] = {std::move(timer), due};
    queue_[{due, id}] = &running;
    return id;
}

void Timers::cancel(Id id) {
    const auto found = running_.find(id);
    if (found == running_.end()) {
        return;
    }
    by_entity_index_.erase({found->second.timer.entity.index, id});
    queue_.erase({found->second.due, id});
    running_.erase(found);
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
    while (!queue_.empty() && queue_.begin()->first.first <= world.tick) {
        const Id id = queue_.begin()->first.second;
        Running& running = *queue_.begin()->second;
        const Timer timer = running.timer;
        Event event = running.orphaned(world) ? Event::dropped : Event::fired_last;
        if (timer.repeats && event != Event::dropped) {
            event = Event::fired;
            auto node = queue_.extract(queue_.begin());
            node.key().first = running.due += timer.ticks;
            queue_.insert(std::move(node));
        } else {
            cancel(id);
        }

        if (timer.method.empty()) {
            if (Status fired = on_script_timer(id, timer, event); !fired) {
                return blame(world, timer.entity, timer.part != nullptr ? timer.part->name() : "",
                             std::move(fired.error()));
            }
        } else if (event != Event::dropped) {
            CAIRN_TRY(call_part(world, timer.entity, *timer.part, timer.method, {}));
        }
    }
    return {};
}

void Timers::hash(Hasher& hasher) const {
    for (const auto& queued : queue_) {
        const Running& running = *queued.second;
        hasher.add(running.due);
        hasher.add(running.timer.repeats ? running.timer.ticks : 0);
        hasher.add(running.timer.entity);
        hasher.add_text(running.timer.method);
    }
}

} // namespace cairn
