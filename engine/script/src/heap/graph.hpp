#pragma once

#include <cairn/core/error.hpp>

#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

namespace cairn {

class Archive;

/// Lua's state as a save holds it: plain data, with no address and no code. graph.cpp turns it into bytes and back.
struct Graph {
    /// An index into `objects`.
    enum class Ref : std::uint32_t {};
    /// A Lua value. Its strings lie in `storage`.
    using Item = std::variant<std::monostate, bool, double, std::string_view, Ref>;

    /// Saves hold these numbers.
    enum class Kind : std::uint8_t {
        /// `link` is its metatable. `items` are the `array_size` values from key 1, then keys and values in turn. One
        /// that is in `cairn.session` has as its `name` the keys that lead there, each after a zero byte.
        table,
        /// `link` is its environment, and `items` are its cells.
        closure,
        /// A variable that closures share. `link` is its value. A file-level one has a `name`.
        cell,
        /// A coroutine. `items` are each frame's function, extra arguments and slots, then pairs of a cell that is
        /// still on its stack and the index of that item. One that has not started has only its function, and one that
        /// has ended has nothing.
        thread,
        /// One of the engine's functions or tables, by its `name`.
        named,
        /// Something that the engine makes for games, such as a vector or an entity's handle. `name` is the kind that
        /// lua/cairn/state/engine_values.lua makes from the `items`.
        made,
    };

    /// A function that a coroutine is inside.
    struct Frame {
        /// These two are zero for `pcall`, `xpcall` and `coroutine.yield`. The key is a `CallSite::resume_key`, or the
        /// function's `code_hash`.
        std::uint64_t code_key = 0;
        std::uint32_t next_instruction = 0;
        std::uint32_t argument_count = 0;
        std::uint32_t slot_count = 0;
        /// The result of the comparison metamethod that it waits for is to be negated.
        bool negates = false;

        void serialize(Archive& archive);
    };

    struct Object {
        Kind kind = Kind::table;
        /// It was reached through a global or a file-level variable, so `cairn.restore` leaves it alone.
        bool is_variable = false;
        /// If it existed when the game had started: its index in that graph, plus one.
        std::uint32_t origin = 0;
        std::string_view name;
        Item link;
        std::vector<Item> items;
        std::uint32_t array_size = 0;
        /// A closure's code: an index into `chunks`, and one into that chunk's functions.
        std::uint32_t chunk = 0;
        std::uint32_t function = 0;
        /// Outermost first.
        std::vector<Frame> frames;

        /// Calls `visit(key, value)` for each entry of a table.
        void each_entry(const auto& visit) const {
            for (std::uint32_t index = 0; index < array_size; ++index) {
                if (items[index] != Item()) {
                    visit(Item(index + 1.0), items[index]);
                }
            }
            for (std::size_t index = array_size; index < items.size(); index += 2) {
                visit(items[index], items[index + 1]);
            }
        }
        /// How many of a thread's items belong to its frames.
        std::size_t frame_item_count() const;
        /// The value under a name in a table, or null.
        const Item* find(std::string_view key) const;
    };

    /// What identifies a function among those of other versions of its file.
    struct Function {
        /// The number of the function that it is written in.
        std::uint32_t parent = 0;
        std::uint32_t line = 0;
        /// Of its first line, up to its parameters.
        std::uint64_t heading_hash = 0;
        std::uint64_t code_hash = 0;
        std::vector<std::string> upvalue_names;

        void serialize(Archive& archive);
    };

    struct Chunk {
        std::string file;
        std::uint64_t source_hash = 0;
        /// Its top level first.
        std::vector<Function> functions;

        void serialize(Archive& archive);
    };

    /// A field of a Lua part whose values are Lua's, and not numbers in a row.
    struct Column {
        std::string_view type;
        bool built_in = false;
        std::string_view field;
        std::uint8_t type_code = 0;
        /// By the serial of the part's entity.
        std::vector<std::pair<std::uint64_t, Item>> values;
    };

    std::vector<Object> objects;
    std::vector<std::shared_ptr<const Chunk>> chunks;
    /// The tables that every game has, by name, such as `globals` and each part type.
    std::vector<std::pair<std::string_view, Item>> roots;
    std::vector<Column> columns;
    /// The timers that wait with a function or a coroutine.
    std::vector<Item> timers;
    std::vector<std::shared_ptr<const void>> storage;

    Object& operator[](Ref ref) { return objects[std::to_underlying(ref)]; }
    const Object& operator[](Ref ref) const { return objects[std::to_underlying(ref)]; }
    /// Null unless the item is an object of that kind.
    const Object* find(const Item& item, Kind kind) const;
    /// Null unless it is a `made` object of that name.
    const Object* find_made(const Item& item, std::string_view name) const;
    /// Whether the object is a table that `cairn.after`, `every` or `start` returned.
    bool is_timer(const Object& object) const;
    const Function& function_of(const Object& closure) const {
        return chunks[closure.chunk]->functions[closure.function];
    }
    /// A copy of the text that lasts as long as the graph.
    std::string_view store(std::string text);
};

std::string to_bytes(const Graph& graph);

/// For untrusted bytes: every index in the result is valid. Several pieces make one graph, in which each numbers its
/// objects on from the one before.
Result<Graph> graph_from(std::span<const std::shared_ptr<const std::string>> pieces);

} // namespace cairn
