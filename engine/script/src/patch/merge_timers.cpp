#include "looks.hpp"
#include "merging.hpp"
#include "part_rows.hpp"

#include <ranges>

namespace cairn {
namespace {

/// The timers of one start, with what they run.
class StartTimers {
public:
    explicit StartTimers(const GameState& state)
        : state_(state), rows_(state.world), looks_(state.graph, std::identity()) {
        for (const Graph::Item& item : state.graph.timers) {
            const Graph::Object* table = state.graph.find(item, Graph::Kind::table);
            if (const Graph::Item* id = table != nullptr ? table->find("id") : nullptr) {
                tables_.emplace(*id, item);
            }
        }
    }

    const SavedWorld::SavedTimer& at(std::size_t index) const { return state_.world.timers[index]; }

    /// Nil for one that calls a method by name.
    Graph::Item table_of(std::size_t index) const {
        const auto found = tables_.find(static_cast<double>(at(index).id));
        return found != tables_.end() ? found->second : Graph::Item();
    }

    /// Its owner, its method and whether it repeats.
    auto key_of(std::size_t index) const {
        const SavedWorld::SavedTimer& timer = at(index);
        return std::tuple(timer.owner >= 0 ? rows_.node_at(timer.owner)->serial : 0,
                          timer.type >= 0 ? std::string_view(state_.world.parts[timer.type].type) : "",
                          std::string_view(timer.method), timer.repeats);
    }

    struct Action {
        Graph::Function function;
        std::uint64_t captures = 0;
        std::int64_t ticks = 0;
    };

    Action action_of(std::size_t index) {
        const Graph& graph = state_.graph;
        const Graph::Object* table = graph.find(table_of(index), Graph::Kind::table);
        for (const std::string_view field : {"callback", "thread"}) {
            const Graph::Item* value = table != nullptr ? table->find(field) : nullptr;
            const Graph::Object* thread = value != nullptr ? graph.find(*value, Graph::Kind::thread) : nullptr;
            const Graph::Item* body = thread != nullptr && !thread->items.empty() ? thread->items.data() : value;
            if (const Graph::Object* closure = body != nullptr ? graph.find(*body, Graph::Kind::closure) : nullptr) {
                return {graph.function_of(*closure), looks_.captures(*value), at(index).ticks};
            }
        }
        return {.ticks = at(index).ticks};
    }

private:
    const GameState& state_;
    PartRows rows_;
    Looks looks_;
    std::map<Graph::Item, Graph::Item> tables_;
};

Pairing match_timers(std::array<StartTimers, 2>& sides, std::size_t old_count, std::size_t fresh_count) {
    using Action = StartTimers::Action;
    Pairing pairing(old_count, fresh_count);
    const auto pair_by = [&](const auto& key, Pairing::Ties ties) {
        pairing.pair_by(
            [&](bool is_fresh, std::size_t index) {
                return std::pair(sides[is_fresh].key_of(index), key(sides[is_fresh].action_of(index)));
            },
            ties);
    };
    using enum Pairing::Ties;
    pair_by([](const Action& it) { return std::tuple(it.function.code_hash, it.captures, it.ticks); }, in_order);
    pair_by([](const Action& it) { return std::tuple(it.function.code_hash, it.captures); }, in_order);
    pair_by([](const Action& it) { return std::tuple(it.function.heading_hash, it.captures); }, in_order_if_as_many);
    pair_by([](const Action& it) { return std::tuple(it.function.code_hash, it.ticks); }, in_order_if_as_many);
    pair_by([](const Action& it) { return it.function.code_hash; }, in_order_if_as_many);
    pair_by([](const Action& it) { return it.function.heading_hash; }, in_order_if_as_many);
    // Both its first line and its body have changed, and it still works on the same variables.
    pairing.pair_by(
        [&](bool is_fresh, std::size_t index) {
            const std::vector<std::string> names = sides[is_fresh].action_of(index).function.upvalue_names;
            return names.empty() ? std::nullopt : std::optional(std::pair(sides[is_fresh].key_of(index), names));
        },
        leave);
    return pairing;
}

void renumber_tables(Graph& graph, const std::map<Timers::Id, Timers::Id>& ids) {
    for (Graph::Object& object : graph.objects) {
        for (const std::string_view field :
             graph.is_timer(object) ? std::vector{"id", "first_id"} : std::vector<const char*>()) {
            auto* item = const_cast<Graph::Item*>(object.find(field));
            if (const double* id = item != nullptr ? std::get_if<double>(item) : nullptr) {
                const auto found = ids.find(static_cast<Timers::Id>(*id));
                *item = found != ids.end() ? Graph::Item(static_cast<double>(found->second)) : false;
            }
        }
    }
}

} // namespace

std::vector<std::pair<Graph::Item, Graph::Item>> merge_timers(const GameState& old, GameState& saved,
                                                              GameState& fresh) {
    std::array sides{StartTimers(old), StartTimers(fresh)};
    const Pairing pairing = match_timers(sides, old.world.timers.size(), fresh.world.timers.size());
    std::vector<SavedWorld::SavedTimer>& timers = saved.world.timers;
    Timers::Id last_id =
        std::max(timers.empty() ? 0 : timers.back().id, old.world.timers.empty() ? 0 : old.world.timers.back().id);

    std::vector<std::pair<Graph::Item, Graph::Item>> tables;
    std::map<Timers::Id, Timers::Id> ids;
    for (const auto& [index, timer] : std::views::enumerate(fresh.world.timers)) {
        const std::optional<std::size_t> partner = pairing.partner(true, index);
        if (!partner) {
            ids[timer.id] = ++last_id;
            continue;
        }
        const SavedWorld::SavedTimer& before = sides[0].at(*partner);
        ids[timer.id] = before.id;
        tables.emplace_back(sides[0].table_of(*partner), sides[1].table_of(index));
        if (const auto running = std::ranges::find(timers, before.id, &SavedWorld::SavedTimer::id);
            running != timers.end()) {
            running->due += static_cast<double>(timer.ticks - running->ticks);
            running->ticks = timer.ticks;
        }
    }
    for (const auto& [index, timer] : std::views::enumerate(old.world.timers)) {
        if (!pairing.partner(false, index)) {
            std::erase_if(timers, [&](const SavedWorld::SavedTimer& running) { return running.id == timer.id; });
        }
    }
    renumber_tables(fresh.graph, ids);
    for (SavedWorld::SavedTimer& timer : fresh.world.timers) {
        timer.id = ids[timer.id];
    }
    std::ranges::sort(fresh.world.timers, {}, &SavedWorld::SavedTimer::id);
    return tables;
}

bool counts_real_time(const World& world, const SavedWorld& saved, const SavedWorld::SavedTimer& timer) {
    const Result<PartStore*> store = timer.type >= 0 ? world.parts.find(saved.parts[timer.type].type) : nullptr;
    return store && *store != nullptr && (*store)->traits().real_time;
}

} // namespace cairn
