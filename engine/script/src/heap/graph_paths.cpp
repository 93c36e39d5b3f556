#include "graph_paths.hpp"

#include <deque>
#include <ranges>

namespace cairn {

GraphPaths::GraphPaths(const Graph& graph) : graph_(graph), steps_(graph.objects.size()) {
    std::deque<Graph::Ref> waiting;
    const auto reach = [&](const Graph::Item& item, const Step& step) {
        const auto* ref = std::get_if<Graph::Ref>(&item);
        if (ref == nullptr || is_reached(*ref)) {
            return false;
        }
        steps_[std::to_underlying(*ref)] = step;
        // A file-level variable is better known by its own name than by a function that uses it.
        if (graph[*ref].kind == Graph::Kind::cell && !graph[*ref].name.empty()) {
            steps_[std::to_underlying(*ref)] = {.is_reached = true, .start = starts_.size()};
            starts_.emplace_back(graph[*ref].name, "");
        }
        waiting.push_back(*ref);
        return true;
    };
    const auto start = [&](const Graph::Item& item, const auto& describe) {
        if (reach(item, {.is_reached = true, .start = starts_.size()})) {
            starts_.emplace_back(describe());
        }
    };
    for (const auto& [name, item] : graph.roots) {
        start(item,
              [&] { return std::pair(std::string(name == "globals" ? "_G" : name.substr(name.find(' ') + 1)), ""); });
    }
    for (const Graph::Column& column : graph.columns) {
        for (const auto& [serial, item] : column.values) {
            start(item,
                  [&] { return std::pair(fmt("{}.{}", column.type, column.field), fmt(" of entity #{}", serial)); });
        }
    }
    for (const Graph::Item& timer : graph.timers) {
        start(timer, [] { return std::pair("a timer", ""); });
    }
    for (; !waiting.empty(); waiting.pop_front()) {
        const Graph::Object& object = graph[waiting.front()];
        for (std::size_t item = 0; item <= object.items.size(); ++item) {
            reach(item < object.items.size() ? object.items[item] : object.link, {true, waiting.front(), item});
        }
    }
}

std::string GraphPaths::place_of(const Graph::Item& item) const {
    const Graph::Object* thread = graph_.find(item, Graph::Kind::thread);
    const Graph::Item& function = thread != nullptr && !thread->items.empty() ? thread->items.front() : item;
    const Graph::Object* closure = graph_.find(function, Graph::Kind::closure);
    return closure != nullptr ? fmt("{}:{}", graph_.chunks[closure->chunk]->file, graph_.function_of(*closure).line)
                              : "";
}

std::string GraphPaths::describe_step(const Graph::Object& from, std::size_t item) const {
    if (from.kind == Graph::Kind::cell || from.kind == Graph::Kind::made) {
        return "";
    }
    if (item == from.items.size()) {
        return from.kind == Graph::Kind::table ? "'s metatable" : "'s environment";
    }
    if (from.kind == Graph::Kind::closure) {
        return fmt("'s upvalue {}", graph_.function_of(from).upvalue_names[item]);
    }
    if (from.kind == Graph::Kind::thread) {
        return fmt("'s local (in the coroutine from {})", place_of(from.items.front()));
    }
    if (item < from.array_size) {
        return fmt("[{}]", item + 1);
    }
    if ((item - from.array_size) % 2 == 0) {
        return "'s key";
    }
    const Graph::Item& key = from.items[item - 1];
    if (const auto* name = std::get_if<std::string_view>(&key)) {
        return fmt(".{}", name->substr(0, 60));
    }
    return std::holds_alternative<double>(key) ? fmt("[{}]", std::get<double>(key)) : "[...]";
}

std::string GraphPaths::of(Graph::Ref ref) const {
    constexpr std::size_t most_steps = 12;
    std::vector<std::string> backwards;
    const Step* step = &steps_[std::to_underlying(ref)];
    for (; step->from; step = &steps_[std::to_underlying(*step->from)]) {
        if (backwards.size() <= most_steps) {
            backwards.push_back(backwards.size() < most_steps ? describe_step(graph_[*step->from], step->item) : "...");
        }
    }
    if (!step->is_reached) {
        return "a value";
    }
    std::string path = starts_[step->start].first;
    for (const std::string& piece : std::views::reverse(backwards)) {
        path += piece;
    }
    return (path.starts_with("_G.") ? "the global " + path.substr(3) : path) + starts_[step->start].second;
}

} // namespace cairn
