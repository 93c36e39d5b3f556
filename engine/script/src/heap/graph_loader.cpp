#include "graph_loader.hpp"

#include "graph_paths.hpp"

#include <lua.hpp>

#include <cmath>
#include <map>
#include <ranges>

namespace cairn {
namespace {

class GraphLoader {
public:
    using Item = Graph::Item;
    using Kind = Graph::Kind;
    using Ref = Graph::Ref;
    using Tag = lj::Tag;
    using Word = lj::Word;

    GraphLoader(lua_State* state, const CodeIndex& code, const StackFormat& stacks, const Roots& roots,
                const Graph& graph, const LoadOptions& options)
        : state_(state), code_(code), stacks_(stacks), roots_(roots), graph_(graph), options_(options), paths_(graph),
          is_left_(graph.objects.size()) {
        loaded_.values.resize(graph.objects.size());
        for (const auto& chunk : graph.chunks) {
            functions_.push_back(code.resolve(*chunk));
        }
    }

    Result<LoadedGraph> run() {
        bind_roots();
        each(Kind::named, &GraphLoader::find_named);
        each(Kind::table, &GraphLoader::make_table);
        each(Kind::thread, &GraphLoader::make_thread);
        each(Kind::cell, &GraphLoader::make_cell);
        each(Kind::closure, &GraphLoader::make_closure);
        // Some are made from entities' handles.
        each(Kind::made, &GraphLoader::make_simple_value);
        each(Kind::made, &GraphLoader::make_composite_value);
        each(Kind::cell, &GraphLoader::fill_cell);
        each(Kind::thread, &GraphLoader::fill_thread);
        open_cells();
        each(Kind::table, &GraphLoader::fill_table);
        return is_damaged_ ? fail("is damaged") : Result<LoadedGraph>(std::move(loaded_));
    }

private:
    void each(Kind kind, void (GraphLoader::*step)(Ref, const Graph::Object&)) {
        for (std::uint32_t index = 0; index < graph_.objects.size(); ++index) {
            if (graph_.objects[index].kind == kind && !is_left_[index]) {
                (this->*step)(Ref{index}, graph_.objects[index]);
            }
        }
    }

    Word& value_of(Ref ref) { return loaded_.values[std::to_underlying(ref)]; }

    Word word_of(const Item& item) {
        push_item(state_, loaded_, item);
        return pop();
    }

    Word pop() {
        const Word top = lj::at(state_, -1);
        lua_pop(state_, 1);
        return top;
    }

    void report(Ref ref, std::string_view problem) {
        if (paths_.is_reached(ref) && loaded_.losses.size() < most_reports) {
            loaded_.losses.push_back(fmt("{} {}", paths_.of(ref), problem));
        }
    }

    /// The object of the running game that stands for a saved one, or nil. Each is given out once.
    Word take_live(const Graph::Object& object, Tag tag) {
        const std::size_t index = &object - graph_.objects.data();
        const Word live = index < options_.sources.size()                  ? options_.sources[index]
                          : object.origin - 1 < options_.live_start.size() ? options_.live_start[object.origin - 1]
                                                                           : Word();
        return live.tag() == tag && taken_.insert(live.as()) ? live : Word();
    }

    void bind(Ref ref, Word live, bool is_left) {
        value_of(ref) = live;
        is_left_[std::to_underlying(ref)] = is_left;
    }

    void bind_roots() {
        each_entry(*roots_.names, [&](Word value, Word name) {
            taken_.insert(value.as());
            named_.emplace(name.as<lj::String>()->text(), value);
        });
        for (const auto& [name, live] : roots_.variables) {
            taken_.insert(live.as());
            const auto saved =
                std::ranges::find(graph_.roots, name->text(), [](const auto& root) { return root.first; });
            if (saved != graph_.roots.end() && graph_.find(saved->second, Kind::table) != nullptr) {
                bind(std::get<Ref>(saved->second), live, options_.leaves_variables);
            }
        }
        for (const auto& [table, path] : roots_.session_tables()) {
            taken_.insert(table);
            session_.emplace(path, Word::of(Tag::table, table));
        }
    }

    void find_named(Ref ref, const Graph::Object& object) {
        // That of a part type which is gone, or a test's, needs no word.
        const auto found = named_.find(object.name);
        value_of(ref) = found != named_.end() ? found->second : Word();
    }

    void make_table(Ref ref, const Graph::Object& object) {
        if (const auto local = object.name.empty() ? session_.end() : session_.find(object.name);
            local != session_.end()) {
            bind(ref, local->second, /*is_left=*/true);
        } else if (!value_of(ref).is_nil()) {
            return;
        } else if (const Word live = take_live(object, Tag::table); !live.is_nil()) {
            bind(ref, live, options_.leaves_variables && object.is_variable);
        } else {
            lua_createtable(state_, 0, static_cast<int>((object.items.size() - object.array_size) / 2));
            value_of(ref) = pop();
            is_new_.insert(value_of(ref).as());
        }
    }

    void make_thread(Ref ref, const Graph::Object& object) {
        if (const Word live = options_.leaves_variables && object.is_variable ? take_live(object, Tag::thread) : Word();
            !live.is_nil()) {
            bind(ref, live, /*is_left=*/true);
            return;
        }
        lua_newthread(state_);
        value_of(ref) = pop();
        for (std::size_t index = object.frame_item_count(); index < object.items.size(); index += 2) {
            is_damaged_ |= !on_stacks_.insert(&graph_[std::get<Ref>(object.items[index])]);
        }
    }

    void make_cell(Ref ref, const Graph::Object& object) {
        const Word live = on_stacks_.contains(&object) ? Word() : take_live(object, Tag::cell);
        if (!live.is_nil() && live.as<lj::Cell>()->is_closed != 0) {
            bind(ref, live, options_.leaves_variables && object.is_variable);
        } else if (!live.is_nil() && roots_.is_tests_own(*live.as<lj::Cell>())) {
            bind(ref, live, /*is_left=*/true);
        } else {
            value_of(ref) = Word::of(Tag::cell, lj::new_cell(state_));
            value_of(ref).as<lj::Cell>()->is_constant = 1;
            is_new_.insert(value_of(ref).as());
        }
        if (!object.name.empty()) {
            file_variables_.emplace(object.name, value_of(ref).as<lj::Cell>());
        }
    }

    /// The cell for one of the upvalues that a function has now. Null if the save has none.
    lj::Cell* cell_for(const Graph::Object& closure, const FunctionInfo& info, std::size_t upvalue) {
        const std::vector<std::string>& saved = graph_.function_of(closure).upvalue_names;
        const Graph::Function& present = info.chunk->description->functions[info.number];
        const bool is_same = present.upvalue_names == saved;
        const std::size_t index =
            is_same ? upvalue : std::ranges::find(saved, present.upvalue_names[upvalue]) - saved.begin();
        if (index < saved.size()) {
            return value_of(std::get<Ref>(closure.items[index])).as<lj::Cell>();
        }
        const auto found = file_variables_.find(info.upvalues[upvalue].file_variable);
        return found != file_variables_.end() ? found->second : nullptr;
    }

    void make_closure(Ref ref, const Graph::Object& object) {
        const FunctionInfo* info = functions_[object.chunk][object.function];
        const Word environment = word_of(object.link);
        // With the engine's own environment, it would be taken for one of the engine's functions.
        if (info == nullptr || environment.tag() != Tag::table || environment.as() == roots_.engine_globals) {
            report(ref, fmt("is dropped, as the function at {} is no longer in the game", paths_.place_of(ref)));
            return;
        }
        std::vector<lj::Cell*> cells;
        for (std::size_t upvalue = 0; upvalue < info->upvalues.size(); ++upvalue) {
            if (cells.emplace_back(cell_for(object, *info, upvalue)) == nullptr) {
                report(ref, fmt("is dropped, as the function at {} now uses the variable '{}', which the save lacks",
                                paths_.place_of(ref),
                                info->chunk->description->functions[info->number].upvalue_names[upvalue]));
                return;
            }
        }
        for (const auto& [cell, upvalue] : std::views::zip(cells, info->upvalues)) {
            if (cell->is_constant != 0 && !upvalue.is_constant) {
                loaded_.has_changed_constant |= !is_new_.contains(cell);
                cell->is_constant = 0;
            }
            cell->alias_key = is_new_.contains(cell) ? upvalue.alias_key : cell->alias_key;
        }
        const Word live = take_live(object, Tag::function);
        if (auto* same = live.as<lj::Function>();
            !live.is_nil() && same->is_lua() && same->prototype() == info->prototype &&
            same->environment == environment.as() && std::ranges::equal(same->cells(), cells)) {
            value_of(ref) = live;
            return;
        }
        lj::Function* closure = lj::new_closure(state_, *info->prototype, *environment.as<lj::Table>());
        std::ranges::copy(cells, closure->cells().begin());
        value_of(ref) = Word::of(Tag::function, closure);
    }

    bool is_simple(const Graph::Object& object) const {
        return std::ranges::none_of(object.items,
                                    [&](const Item& item) { return graph_.find(item, Kind::made) != nullptr; });
    }

    void make_simple_value(Ref ref, const Graph::Object& object) {
        if (is_simple(object)) {
            make_value(ref, object);
        }
    }

    void make_composite_value(Ref ref, const Graph::Object& object) {
        if (!is_simple(object)) {
            make_value(ref, object);
        }
    }

    void make_value(Ref ref, const Graph::Object& object) {
        lua_getfield(state_, -1, "make");
        lua_pushlstring(state_, object.name.data(), object.name.size());
        lua_createtable(state_, static_cast<int>(object.items.size()), 0);
        for (const auto& [index, item] : std::views::enumerate(object.items)) {
            push_item(state_, loaded_, item);
            lua_rawseti(state_, -2, static_cast<int>(index) + 1);
        }
        const bool is_made = lua_pcall(state_, 2, 1, 0) == 0;
        const Word result = pop();
        value_of(ref) = is_made ? result : Word();
        is_damaged_ |= !is_made;
        // One that was destroyed before the save has no name.
        const bool was_alive = object.items.size() == 2 && object.items[1] != Item();
        if (is_made && object.name == "local entity" && was_alive &&
            result.as<lj::CData>()->contents<EntityHandle>().generation == 0) {
            report(ref, "is a local entity, which a save does not hold: spawn it as the game starts, or in on_load");
        }
    }

    void fill_cell(Ref ref, const Graph::Object& object) {
        lj::Cell& cell = *value_of(ref).as<lj::Cell>();
        const Word value = word_of(object.link);
        loaded_.has_changed_constant |= cell.is_constant != 0 && *cell.value != value && !is_new_.contains(&cell);
        *cell.value = value;
    }

    /// A coroutine that cannot go on is left as one that has ended.
    void fill_thread(Ref ref, const Graph::Object& object) {
        lj::Thread& thread = *value_of(ref).as<lj::Thread>();
        const std::size_t count = object.frame_item_count();
        std::vector<Word> values;
        for (const Item& item : std::span(object.items).first(count)) {
            values.push_back(word_of(item));
        }
        if (object.frames.empty()) {
            if (!values.empty() && values.front().tag() == Tag::function) {
                lj::write_stack(thread, std::array{Word(), Word(), values.front()}, /*has_yielded=*/false);
            }
            return;
        }
        const std::optional<StackFormat::Stack> stack = stacks_.write(code_, object.frames, values);
        if (!stack) {
            if (paths_.is_reached(ref) && loaded_.losses.size() < most_reports) {
                loaded_.losses.push_back(
                    fmt("the coroutine from {} is dropped, as a function that it was waiting in has changed",
                        paths_.place_of(ref)));
            }
            return;
        }
        lj::write_stack(thread, stack->words, /*has_yielded=*/true);
        std::map<std::size_t, lj::Cell*> open;
        for (std::size_t index = count; index < object.items.size() && !is_damaged_; index += 2) {
            const std::size_t slot =
                stack->shareable[static_cast<std::size_t>(std::get<double>(object.items[index + 1]))];
            is_damaged_ =
                slot == 0 || !open.emplace(slot, value_of(std::get<Ref>(object.items[index])).as<lj::Cell>()).second;
        }
        for (const auto& [slot, cell] : is_damaged_ ? decltype(open)() : open) {
            to_open_.emplace_back(&thread, slot, cell);
        }
    }

    void fill_table(Ref ref, const Graph::Object& object) {
        lj::Table& table = *value_of(ref).as<lj::Table>();
        const std::uint32_t array_size = object.array_size == 0 ? 0 : object.array_size + 1;
        lj::resize(state_, table, array_size, is_new_.contains(&table) ? table.node_mask : 0);
        std::ranges::fill(table.items(), Word());
        for (std::uint32_t index = 0; index < object.array_size; ++index) {
            table.array[index + 1] = word_of(object.items[index]);
        }
        lj::push(state_, value_of(ref));
        for (std::size_t index = object.array_size; index < object.items.size(); index += 2) {
            const Word key = word_of(object.items[index]);
            if (!key.is_nil() && (key.tag() != Tag::number || !std::isnan(key.number()))) {
                lj::push(state_, key);
                push_item(state_, loaded_, object.items[index + 1]);
                lua_rawset(state_, -3);
            }
        }
        lua_pop(state_, 1);
        const Word metatable = word_of(object.link);
        table.metatable = metatable.tag() == Tag::table ? metatable.as<lj::Table>() : nullptr;
        table.absent_metamethods = 0;
    }

    /// All at once, since finding them among the collector's objects takes a pass over those.
    void open_cells() {
        lj::unlist_cells(state_, std::vector(std::from_range, std::views::elements<2>(to_open_)));
        for (const auto& [thread, slot, cell] : to_open_) {
            lj::open_cell(*thread, *cell, thread->stack + slot);
        }
    }

    lua_State* state_;
    const CodeIndex& code_;
    const StackFormat& stacks_;
    const Roots& roots_;
    const Graph& graph_;
    const LoadOptions& options_;
    GraphPaths paths_;
    LoadedGraph loaded_;
    /// By chunk, then function.
    std::vector<std::vector<const FunctionInfo*>> functions_;
    /// By object: it stands for a live one, which stays as it is.
    std::vector<bool> is_left_;
    /// The live objects that are in use, or must not be.
    PointerSet taken_;
    PointerSet is_new_;
    /// The graph's cells that lie on a stack.
    PointerSet on_stacks_;
    std::unordered_map<std::string_view, Word> named_;
    std::map<std::string, Word, std::less<>> session_;
    std::unordered_map<std::string_view, lj::Cell*> file_variables_;
    std::vector<std::tuple<lj::Thread*, std::size_t, lj::Cell*>> to_open_;
    bool is_damaged_ = false;
};

} // namespace

void push_item(lua_State* state, const LoadedGraph& loaded, const Graph::Item& item) {
    if (const auto* ref = std::get_if<Graph::Ref>(&item)) {
        lj::push(state, loaded.values[std::to_underlying(*ref)]);
    } else if (const auto* text = std::get_if<std::string_view>(&item)) {
        lua_pushlstring(state, text->data(), text->size());
    } else if (const auto* number = std::get_if<double>(&item)) {
        lua_pushnumber(state, *number);
    } else if (const auto* flag = std::get_if<bool>(&item)) {
        lua_pushboolean(state, *flag ? 1 : 0);
    } else {
        lua_pushnil(state);
    }
}

Result<LoadedGraph> load_graph(lua_State* state, const CodeIndex& code, const StackFormat& stacks, const Roots& roots,
                               const Graph& graph, const LoadOptions& options) {
    return GraphLoader(state, code, stacks, roots, graph, options).run();
}

} // namespace cairn
