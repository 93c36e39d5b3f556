#pragma once

#include "matching.hpp"

namespace cairn {

/// Hashes of a start's values that are equal for what looks the same in another start.
class Looks {
public:
    /// `common_serial` gives the serial that an entity has in both starts, or zero if that is unknown.
    Looks(const Graph& graph, std::function<std::uint64_t(std::uint64_t)> common_serial)
        : graph_(graph), common_serial_(std::move(common_serial)) {}

    /// What can be seen of a value without entering it.
    std::uint64_t glance(const Graph::Item& item) const;
    /// A table by all of its entries, in any order; a function by its code and captures; anything else at a glance.
    std::uint64_t look(const Graph::Item& item);
    /// What tells apart the closures or coroutines of one function: their variables, other than the file's.
    std::uint64_t captures(const Graph::Item& item);

private:
    std::uint64_t contents(const Graph::Item& item);

    const Graph& graph_;
    std::function<std::uint64_t(std::uint64_t)> common_serial_;
    std::unordered_map<Graph::Ref, std::uint64_t> tables_;
};

} // namespace cairn
