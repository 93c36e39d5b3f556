#pragma once

#include "luajit.hpp"
#include "pointer_set.hpp"

#include <string>
#include <unordered_map>
#include <vector>

namespace cairn {

/// An entity's handle, as lua/cairn/core/bridge.lua declares it.
struct EntityHandle {
    std::int32_t index;
    std::uint32_t generation;
    double serial;
};

/// Where the game's Lua state starts, and where it ends: the members of lua/cairn/state/roots.lua as they are now.
struct Roots {
    /// One field of a Lua part type, whose values lie in a table by slot.
    struct Column {
        const lj::String* field = nullptr;
        std::uint8_t type_code = 0;
        bool is_persistent = false;
        /// It only caches the handles of the entities that a row holds.
        bool is_in_row = false;
        lj::Table* values = nullptr;
    };

    struct PartType {
        const lj::String* name = nullptr;
        bool built_in = false;
        /// By slot.
        lj::Table* handles = nullptr;
        lj::Table* owners = nullptr;
        /// By entity index.
        lj::Table* by_entity = nullptr;
        std::vector<Column> columns;
    };

    /// The module's table is at the top of the stack.
    static Roots read(lua_State* state);

    /// Each table in `cairn.session`, with the keys that lead to it as `Graph::Kind::table` has them. That is empty
    /// unless all of them are strings.
    std::unordered_map<const lj::Table*, std::string> session_tables() const;

    /// Whether it is a local of the test that is running, which no load or rewind changes.
    bool is_tests_own(const lj::Cell& cell) const {
        return test != nullptr && cell.value >= test->stack && cell.value < test->stack + test->stack_size;
    }

    /// From each of the engine's functions and tables to its name.
    lj::Table* names = nullptr;
    /// By name, sorted.
    std::vector<std::pair<const lj::String*, lj::Word>> variables;
    lj::Table* timers = nullptr;
    lj::Table* session = nullptr;
    lj::Table* modules = nullptr;
    std::vector<PartType> part_types;

    /// The environment of the engine's own functions.
    lj::Table* engine_globals = nullptr;
    lj::Table* timer_metatable = nullptr;
    lj::Table* local_timer_metatable = nullptr;
    lj::Table* snapshot_metatable = nullptr;
    /// The coroutine of the test that is running, or null.
    lj::Thread* test = nullptr;
};

/// Calls `visit(key, value)` for each entry, in LuaJIT's own order.
void each_entry(std::span<const lj::Word> items, std::span<const lj::Node> nodes, const auto& visit) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (!items[index].is_nil()) {
            visit(lj::Word{std::bit_cast<std::uint64_t>(static_cast<double>(index))}, items[index]);
        }
    }
    for (const lj::Node& node : nodes) {
        if (!node.value.is_nil()) {
            visit(node.key, node.value);
        }
    }
}

void each_entry(const lj::Table& table, const auto& visit) {
    each_entry(table.items(), table.entries(), visit);
}

/// The value under a name, or nil. It reads every node.
lj::Word member_of(const lj::Table& table, std::string_view name);

} // namespace cairn
