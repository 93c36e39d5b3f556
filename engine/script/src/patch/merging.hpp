// Carries a save over a patch. `old` is the start that the save grew from, and `fresh` is the new version's, in which
// what corresponds has the same handle, serial or ID. What play left as it started becomes what it now starts as.
#pragma once

#include "matching.hpp"

namespace cairn {

/// Gives `fresh`'s timers the IDs of those that they stand for, and IDs of their own to the others, and merges the
/// world's timers. Returns the pairs of timers' tables in the two starts.
std::vector<std::pair<Graph::Item, Graph::Item>> merge_timers(const GameState& old, GameState& saved, GameState& fresh);

/// Whether play has altered the tables or strings in an entity's fields, or in those of one of its parts.
using HasAlteredFields = std::function<bool(std::uint64_t serial, std::string_view type)>;

/// All but the timers and Lua's state. `world` is the one that will be loaded.
void merge_world(World& world, const SavedWorld& old, SavedWorld& saved, const SavedWorld& fresh,
                 const HasAlteredFields& has_altered_fields);

/// It refers to both graphs.
HasAlteredFields find_altered_fields(const Graph& old, const Graph& saved);

/// The file-level variables that play has altered and the new start lacks.
std::vector<std::string_view> find_lost_variables(const Graph& old, const Graph& saved, const Pairing& objects);

/// The origins in the result are indices into `fresh`.
Graph merge_graphs(const Graph& old, const Graph& saved, const GameState& fresh, const Pairing& objects);

/// Whether one of the save's timers counts `tick`, and not the game's clock.
bool counts_real_time(const World& world, const SavedWorld& saved, const SavedWorld::SavedTimer& timer);

} // namespace cairn
