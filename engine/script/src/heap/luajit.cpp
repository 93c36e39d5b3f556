#include "luajit.hpp"

#include <lua.hpp>

#include <cstring>
#include <new>
#include <vector>

namespace cairn::lj {

/// The start of `global_State`.
struct Global {
    lua_Alloc allocate;
    void* allocator;
    std::uint64_t allocated_bytes;
    std::uint64_t threshold;
    std::uint8_t current_white;
    std::uint8_t phase;
    std::uint32_t swept_strings;
    /// Every object but strings and open cells, newest first.
    Header* objects;
    /// The link that a sweep will go on from.
    Header** sweep;
    Header* gray;
    /// The rest of the collector, the table of strings, and scratch space.
    std::uint64_t unused[23];
    /// The nodes of every table that has none.
    Node empty_node;
    Word registry;
    /// The head of the ring of all open cells.
    Cell open_cells;
};

namespace {

constexpr std::uint8_t whites = 3;
constexpr std::uint8_t black = 4;
/// The words of a stack that lie beyond its limit.
constexpr std::size_t stack_margin = 9;

bool is_marking(const Global& global) {
    return global.phase == 1 || global.phase == 2;
}

std::uint8_t white_of(const Global& global) {
    return global.current_white & whites;
}

template <class T>
T* reallocate(Global& global, T* block, std::size_t old_count, std::size_t count) {
    void* moved =
        global.allocate(global.allocator, old_count == 0 ? nullptr : block, old_count * sizeof(T), count * sizeof(T));
    if (moved == nullptr && count > 0) {
        throw std::bad_alloc();
    }
    global.allocated_bytes += (count - old_count) * sizeof(T);
    return static_cast<T*>(moved);
}

void list(Global& global, void* object) {
    auto* header = static_cast<Header*>(object);
    header->next = std::exchange(global.objects, header);
}

template <class T>
T* new_object(Global& global, Tag tag, std::size_t size) {
    auto* bytes = reallocate<char>(global, nullptr, 0, size);
    std::memset(bytes, 0, size);
    auto* object = reinterpret_cast<T*>(bytes);
    object->marks = white_of(global);
    object->tag = tag;
    list(global, object);
    return object;
}

Word* own_value(Cell& cell) {
    return reinterpret_cast<Word*>(&cell.previous_open);
}

void reserve_stack(Thread& thread, std::size_t words) {
    const std::size_t size = words + stack_margin;
    if (size <= thread.stack_size) {
        return;
    }
    const auto old = reinterpret_cast<std::uintptr_t>(thread.stack);
    Word* stack = reallocate(*thread.global, thread.stack, thread.stack_size, size);
    std::fill(stack + thread.stack_size, stack + size, Word());
    const auto move = [&](Word*& slot) {
        const std::size_t index = (reinterpret_cast<std::uintptr_t>(slot) - old) / sizeof(Word);
        slot = stack + index;
    };
    move(thread.base);
    move(thread.top);
    for (Cell* cell = thread.open_cells; cell != nullptr; cell = reinterpret_cast<Cell*>(cell->next)) {
        move(cell->value);
    }
    thread.stack = stack;
    thread.limit = stack + words;
    thread.stack_size = static_cast<std::uint32_t>(size);
}

/// A coroutine that waits inside a function, with a cell open, and a table.
constexpr std::string_view layout_probe = R"(
    local thread = coroutine.create(function(first, second)
        coroutine.yield(function() return second end)
    end)
    return thread, select(2, coroutine.resume(thread, "text", 2.5)), { 7, key = true }, {})";

} // namespace

Status check_layouts(lua_State* state) {
    const int top = lua_gettop(state);
    if (luaL_loadbuffer(state, layout_probe.data(), layout_probe.size(), "=probe") != 0 ||
        lua_pcall(state, 0, 4, 0) != 0 || at(state, -4).tag() != Tag::thread ||
        at(state, -4).as() != lua_tothread(state, -4)) {
        return fail("this LuaJIT is not a 64-bit build of version 2.1, which Cairn needs to save Lua's state");
    }
    const Thread& thread = *at(state, -4).as<Thread>();
    Function& closure = *at(state, -3).as<Function>();
    const Table& table = *at(state, -2).as<Table>();
    const Global& global = *thread.global;
    const Word* slots = thread.stack + Thread::bottom + 2;
    void* allocator = nullptr;
    const bool matches =
        global.allocate == lua_getallocf(state, &allocator) && global.allocator == allocator &&
        global.allocated_bytes / 1024 == static_cast<std::uint64_t>(lua_gc(state, LUA_GCCOUNT, 0)) &&
        global.registry.as() == lua_topointer(state, LUA_REGISTRYINDEX) && thread.status == LUA_YIELD &&
        thread.limit + stack_margin == thread.stack + thread.stack_size && slots[0].tag() == Tag::string &&
        slots[0].as<String>()->text() == "text" && slots[1].number() == 2.5 && closure.is_lua() &&
        closure.upvalue_count == 1 && closure.cells()[0] == thread.open_cells &&
        thread.open_cells->value == slots + 1 && global.open_cells.next_open == thread.open_cells &&
        closure.prototype()->first_line == 3 && std::string_view(closure.prototype()->upvalue_names) == "second" &&
        thread.open_cells->alias_key ==
            alias_key(*slots[-2].as<Function>()->prototype(), closure.prototype()->captures[0]) &&
        table.items().size() >= 2 && table.items()[1].number() == 7 && table.entries().size() == 2 &&
        at(state, -1).as<Table>()->nodes == &global.empty_node;
    lua_settop(state, top);
    return matches ? Status() : fail("this build of LuaJIT lays out its objects otherwise than Cairn expects");
}

Word new_anchor(lua_State* state, std::span<const Word> objects) {
    Global& global = *thread_of(state).global;
    auto* anchor = new_object<Table>(global, Tag::table, sizeof(Table));
    anchor->free_top = anchor->nodes = &global.empty_node;
    resize(state, *anchor, static_cast<std::uint32_t>(objects.size()), 0);
    std::ranges::copy(objects, anchor->array);
    return Word::of(Tag::table, anchor);
}

void let_collector_run(lua_State* state) {
    // Each of the API's allocating functions first does that.
    lua_pushliteral(state, "");
    lua_pop(state, 1);
}

void retrace(lua_State* state, Table& anchor) {
    Global& global = *thread_of(state).global;
    if (is_marking(global) && (anchor.marks & whites) != 0) {
        anchor.marks &= ~whites;
        anchor.next_gray = std::exchange(global.gray, reinterpret_cast<Header*>(&anchor));
    }
}

void resize(lua_State* state, Table& table, std::uint32_t array_size, std::uint32_t node_mask) {
    Global& global = *thread_of(state).global;
    if (table.colocated > 0 && std::cmp_greater(array_size, table.colocated)) {
        table.array = reallocate<Word>(global, nullptr, 0, array_size);
        table.colocated = static_cast<std::int8_t>(table.colocated | 0x80);
    } else if (table.colocated <= 0 && array_size != table.array_size) {
        table.array = reallocate(global, table.array, table.array_size, array_size);
    }
    table.array_size = array_size;
    if (node_mask != table.node_mask) {
        Node* nodes = reallocate(global, table.nodes, table.entries().size(), node_mask == 0 ? 0 : node_mask + 1);
        table.free_top = table.nodes = node_mask == 0 ? &global.empty_node : nodes;
        table.node_mask = node_mask;
    }
}

void write_stack(Thread& thread, std::span<const Word> words, bool has_yielded) {
    // A function checks for the room that its frame needs only as it is called.
    std::size_t needed = words.size() + LUA_MINSTACK;
    for (std::size_t index = Thread::bottom; index < words.size(); ++index) {
        if (words[index].tag() == Tag::function && words[index].as<Function>()->is_lua()) {
            needed = std::max(needed, index + 2 + words[index].as<Function>()->prototype()->frame_size);
        }
    }
    reserve_stack(thread, needed);
    thread.top = std::ranges::copy(words.subspan(Thread::bottom), thread.stack + Thread::bottom).out;
    thread.base = has_yielded ? thread.top : thread.stack + Thread::bottom;
    thread.status = has_yielded ? LUA_YIELD : 0;
    thread.c_frame = nullptr;
}

Cell* new_cell(lua_State* state) {
    auto* cell = new_object<Cell>(*thread_of(state).global, Tag::cell, sizeof(Cell));
    cell->is_closed = 1;
    cell->value = own_value(*cell);
    *cell->value = {};
    return cell;
}

Function* new_closure(lua_State* state, Prototype& prototype, Table& environment) {
    // The top three bits of the flags count closures. The compiler stops specializing on a function that has many.
    constexpr std::uint8_t one_closure = 0x20;
    prototype.flags += prototype.flags < 0x100 - one_closure ? one_closure : 0;
    auto* closure = new_object<Function>(*thread_of(state).global, Tag::function,
                                         sizeof(Function) + prototype.upvalue_count * sizeof(void*));
    closure->upvalue_count = prototype.upvalue_count;
    closure->environment = &environment;
    closure->code = prototype.code();
    return closure;
}

std::uint32_t alias_key(Prototype& owner, std::uint16_t capture) {
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(owner.code())) ^ (std::uint32_t{capture} << 24U);
}

bool is_dead(const Thread& thread, const Cell& cell) {
    return (cell.marks & whites & ~thread.global->current_white) != 0;
}

void close_cells(Thread& thread) {
    Global& global = *thread.global;
    while (Cell* cell = thread.open_cells) {
        thread.open_cells = reinterpret_cast<Cell*>(cell->next);
        cell->previous_open->next_open = cell->next_open;
        cell->next_open->previous_open = cell->previous_open;
        const Word value = *cell->value;
        cell->value = own_value(*cell);
        *cell->value = value;
        cell->is_closed = 1;
        list(global, cell);
        if (!is_marking(global)) {
            cell->marks = (cell->marks & ~(whites | black)) | white_of(global);
        } else if ((cell->marks & whites) == 0) {
            cell->marks |= black;
        }
    }
}

void each_closure(lua_State* state, const std::function<void(const Function&)>& visit) {
    for (const Header* object = thread_of(state).global->objects; object != nullptr; object = object->next) {
        if (object->tag == Tag::function) {
            visit(*reinterpret_cast<const Function*>(object));
        }
    }
}

void unlist_cells(lua_State* state, std::span<Cell* const> cells) {
    Global& global = *thread_of(state).global;
    // No listed cell is open, so this marks them.
    for (Cell* cell : cells) {
        cell->is_closed = 0;
    }
    Header** link = &global.objects;
    for (std::size_t left = cells.size(); left > 0;) {
        Header* object = *link;
        if (object->tag != Tag::cell || reinterpret_cast<Cell*>(object)->is_closed != 0) {
            link = &object->next;
            continue;
        }
        *link = object->next;
        global.sweep = global.sweep == &object->next ? link : global.sweep;
        --left;
    }
}

void open_cell(Thread& thread, Cell& cell, Word* slot) {
    Global& global = *thread.global;
    cell.value = slot;
    cell.next = reinterpret_cast<Header*>(std::exchange(thread.open_cells, &cell));
    cell.previous_open = &global.open_cells;
    cell.next_open = global.open_cells.next_open;
    cell.next_open->previous_open = &cell;
    global.open_cells.next_open = &cell;
    // An open cell is never black.
    cell.marks = is_marking(global) ? cell.marks & ~black : (cell.marks & ~(whites | black)) | white_of(global);
}

} // namespace cairn::lj
