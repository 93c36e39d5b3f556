// Finds what corresponds in two starts of a game, by names, places and contents, and by order only among equals.
#pragma once

#include "start.hpp"

#include <cairn/core/pairing.hpp>

#include <unordered_map>

namespace cairn {

/// From the serials of one start's entities to those of another's.
using SerialMap = std::unordered_map<std::uint64_t, std::uint64_t>;

struct GraphMatch {
    /// By the objects' indices.
    Pairing objects;
    /// The entities' serials, and the made assets' IDs, that one variable holds in both.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> entities;
    std::vector<std::pair<std::string_view, std::string_view>> assets;
};

/// `entities` is null if they have not been matched yet. `seeds` are further items that are known to correspond.
GraphMatch match_graphs(const Graph& old, const Graph& fresh, const SerialMap* entities,
                        std::span<const std::pair<Graph::Item, Graph::Item>> seeds = {});

struct StartMatch {
    SerialMap entities;
    /// From the old start's IDs to the new one's.
    std::map<std::string, std::string> assets;
};

StartMatch match_starts(const GameState& old, const GameState& fresh);

/// The serial in an entity's handle. Nothing for any other item.
std::optional<std::uint64_t> serial_in(const Graph& graph, const Graph::Item& item);

inline bool is_made_id(std::string_view text) {
    return text.starts_with("made:") && !text.starts_with("made:local");
}

/// The values under the keys from 1 on, if those are all of a table's whole-number keys.
std::optional<std::vector<Graph::Item>> sequence_in(const Graph::Object& table);

} // namespace cairn
