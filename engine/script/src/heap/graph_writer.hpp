#pragma once

#include "image.hpp"

namespace cairn {

struct WrittenGraph {
    /// Its strings are Lua's own, so it is valid only while the image is.
    Graph graph;
    /// By object: the Lua value that it was written from.
    std::vector<lj::Word> sources;
    /// A sentence for each value that was left out, which names its path.
    std::vector<std::string> omissions;
};

struct GraphOptions {
    /// The objects of the game's start, by their index in its graph.
    std::span<const lj::Word> start;
    /// Writes a further piece of that graph: it refers to those objects, and holds only what is new in the variables.
    bool continues_start = false;
    /// Leaves out the bytes of other snapshots that variables hold, with which each would be larger than the last.
    bool drops_snapshot_bytes = false;
    /// For a machine that joins an online game.
    bool has_unsaved_fields = false;
};

/// lua/cairn/state/engine_values.lua must be at the top of the stack.
WrittenGraph write_graph(lua_State* state, const CodeIndex& code, const StackFormat& stacks, const HeapImage& image,
                         const GraphOptions& options);

} // namespace cairn
