#pragma once

#include "frames.hpp"
#include "roots.hpp"

namespace cairn {

struct LoadOptions {
    /// By an object's `origin` less one: the live object to load it into, or nil.
    std::span<const lj::Word> live_start;
    /// By object, for a save that the running test made: the live object that it was written from.
    std::span<const lj::Word> sources;
    /// Leaves the live variables as they are, as `cairn.restore` does.
    bool leaves_variables = false;
};

struct LoadedGraph {
    /// By object. Nil for one that could not be carried over.
    std::vector<lj::Word> values;
    /// A sentence for each of those.
    std::vector<std::string> losses;
    /// Whether a variable that compiled code may have taken for a constant has changed.
    bool has_changed_constant = false;
};

/// Builds an untrusted graph's objects, and writes its roots into the live ones. lua/cairn/state/engine_values.lua must
/// be at the top of the stack. The collector must have finished a cycle, and stay stopped until the result is stored.
Result<LoadedGraph> load_graph(lua_State* state, const CodeIndex& code, const StackFormat& stacks, const Roots& roots,
                               const Graph& graph, const LoadOptions& options);

/// Pushes an item of a graph that was loaded so.
void push_item(lua_State* state, const LoadedGraph& loaded, const Graph::Item& item);

} // namespace cairn
