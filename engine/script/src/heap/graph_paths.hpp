#pragma once

#include "graph.hpp"

#include <optional>

namespace cairn {

/// The most values that one save or load reports by name.
inline constexpr std::size_t most_reports = 20;

/// Finds the shortest way to each object of a graph, to name it in messages.
class GraphPaths {
public:
    explicit GraphPaths(const Graph& graph);

    bool is_reached(Graph::Ref ref) const { return steps_[std::to_underlying(ref)].is_reached; }
    /// Such as `main.lua:quests.first.reward` or `Door.action of entity #3`.
    std::string of(Graph::Ref ref) const;

    /// The file and line of a closure, or of the function that a coroutine runs. Empty for anything else.
    std::string place_of(const Graph::Item& item) const;

private:
    struct Step {
        bool is_reached = false;
        /// None for the start of a path.
        std::optional<Graph::Ref> from;
        /// The index of the item that it is there, or one past the last for the link.
        std::size_t item = 0;
        /// For the start of a path: an index into `starts_`.
        std::size_t start = 0;
    };

    std::string describe_step(const Graph::Object& from, std::size_t item) const;

    const Graph& graph_;
    std::vector<Step> steps_;
    /// What comes before a path, and after it.
    std::vector<std::pair<std::string, std::string>> starts_;
};

} // namespace cairn
