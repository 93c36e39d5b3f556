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

double Timers::now(const World& world, const Timer& timer) const {
    if (is_real_time(timer)) {
        return static_cast<double>(side_ == Side::shared ? world.tick : world.local_tick);
    }
    return side_ == Side::shared ? world.game_ticks : world.local_game_ticks;
}

void Timers::insert(Running running) {
    all_.reset();
    last_id_ = std::max(last_id_, running.id);
    Running& stored = running_[running.id] = std::move(running);
    if (stored.timer.part != nullptr) {
        by_entity_index_.emplace(stored.timer.entity.index, stored.id);
    }
    queue_of(stored.timer)[{stored.due, stored.id}] = &stored;
}

Timers::Id Timers::start(const World& world, Timer timer) {
    const double due = now(world, timer) + static_cast<double>(timer.ticks);
    insert({last_id_ + 1, std::move(timer), due});
    return last_id_;
}

const Timers::Running* Timers::find(Id id) const {
    const auto found = running_.find(id);
    return found != running_.end() ? &found->second : nullptr;
}

const Timers::List& Timers::all() const {
    if (!all_) {
        std::vector<Running> sorted(std::from_range, std::views::values(running_));
        std::ranges::sort(sorted, {}, &Running::id);
        all_ = std::make_shared<const std::vector<Running>>(std::move(sorted));
    }
    return all_;
}

void Timers::restore(const List& timers) {
    if (all_ == timers) {
        return;
    }
    const List present = all();
    const auto is_in = [](const std::vector<Running>& list, const Running& running) {
        const auto found = std::ranges::lower_bound(list, running.id, {}, &Running::id);
        return found != list.end() && *found == running;
    };
    for (const Running& running : *present) {
        if (!is_in(*timers, running)) {
            cancel(running.id);
        }
    }
    for (const Running& running : *timers) {
        if (!running_.contains(running.id)) {
            insert(running);
        }
    }
    all_ = timers;
}

void Timers::cancel(Id id) {
    const auto found = running_.find(id);
    if (found == running_.end()) {
        return;
    }
    all_.reset();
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
        all_.reset();
        running.dropped = running.dropped || running.timer.part == &part;
    }
}

Status Timers::fire_due(World& world) {
    const AccessScope scope(world, side_);
    const bool is_shared = side_ == Side::shared;
    Status fired = fire_due(world, game_queue_, is_shared ? world.game_ticks : world.local_game_ticks).and_then([&] {
        return fire_due(world, real_queue_, static_cast<double>(is_shared ? world.tick : world.local_tick));
    });
    firing_ = 0;
    return fired;
}

Status Timers::fire_due(World& world, Queue& queue, double time) {
    // Ten steps of a tenth fall short of one by a rounding error.
    constexpr double slack = 1e-6;
    while (!queue.empty() && queue.begin()->first.first <= time + slack) {
        const Id id = queue.begin()->first.second;
        Running& running = *queue.begin()->second;
        const Timer timer = running.timer;
        firing_ = id;
        all_.reset();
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
    for (const Running& running : *all()) {
        if (running.orphaned(world)) {
            continue;
        }
        hasher.add(running.due);
        hasher.add(running.timer.repeats ? running.timer.ticks : 0);
        hasher.add(running.timer.entity);
        hasher.add_text(running.timer.method);
    }
}

} // namespace cairn
