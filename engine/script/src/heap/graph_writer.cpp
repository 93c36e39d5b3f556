#include "graph_writer.hpp"

#include "graph_paths.hpp"

#include <cairn/state/save.hpp>

#include <lua.hpp>

#include <ranges>
#include <set>

namespace cairn {
namespace {

class GraphWriter {
public:
    using Item = Graph::Item;
    using Kind = Graph::Kind;
    using Tag = lj::Tag;
    using Word = lj::Word;

    GraphWriter(lua_State* state, const CodeIndex& code, const StackFormat& stacks, const HeapImage& image,
                const GraphOptions& options)
        : state_(state), code_(code), stacks_(stacks), image_(image), options_(options),
          session_(image.roots.session_tables()),
          first_index_(options.continues_start ? static_cast<std::uint32_t>(options.start.size()) : 0) {
        for (std::uint32_t index = 0; index < options.start.size(); ++index) {
            if (options.start[index].is_object()) {
                places_[options.start[index].as()].origin = index + 1;
            }
        }
        each_entry(*image.roots.names,
                   [&](Word value, Word name) { places_[value.as()].name = name.as<lj::String>(); });
        std::ranges::for_each(image.tables, [&](const auto& record) { places_[record.table].table = &record; });
        std::ranges::for_each(image.cells, [&](const auto& record) { places_[record.cell].cell = &record; });
        std::ranges::for_each(image.threads, [&](const auto& record) { places_[record.thread].thread = &record; });
    }

    WrittenGraph run() {
        const Roots& roots = image_.roots;
        for (const Roots::PartType& type : roots.part_types) {
            const std::vector<Word> owners = by_slot(*type.owners);
            for (const auto& [handle, owner] : std::views::zip(by_slot(*type.handles), owners)) {
                if (handle.is_object()) {
                    places_[handle.as()].owner = owner;
                }
            }
        }
        for (const auto& [name, value] : roots.variables) {
            if (!options_.continues_start || !value.is_object() || places_[value.as()].origin == 0) {
                graph_.roots.emplace_back(name->text(), item_of(value));
            }
        }
        if (!options_.continues_start) {
            std::ranges::for_each(roots.part_types, [&](const Roots::PartType& type) { add_columns(type); });
            for (const auto& [id, timer] : sorted_entries(*places_[roots.timers].table, 0)) {
                graph_.timers.push_back(item_of(timer));
            }
        }
        // Filling one adds more.
        for (std::size_t index = 0; index < graph_.objects.size(); ++index) {
            Graph::Object object = std::move(graph_.objects[index]);
            fill(object, written_.sources[index]);
            graph_.objects[index] = std::move(object);
        }
        add_open_cells();
        report_losses();
        return std::move(written_);
    }

private:
    /// What is known of one address.
    struct Place {
        std::optional<Graph::Ref> ref;
        std::uint32_t origin = 0;
        const lj::String* name = nullptr;
        const HeapImage::Table* table = nullptr;
        const HeapImage::Cell* cell = nullptr;
        const HeapImage::Thread* thread = nullptr;
        /// For the handle of a Lua part: its entity.
        Word owner;
    };

    /// The values that one of a part type's tables had for shared parts.
    std::vector<Word> by_slot(const lj::Table& table) {
        const HeapImage::Table& record = *places_[&table].table;
        std::vector<Word> values;
        each_entry(image_.items_of(record), image_.nodes_of(record), [&](Word slot, Word value) {
            if (slot.number() >= 0) {
                values.resize(std::max(values.size(), static_cast<std::size_t>(slot.number()) + 1));
                values[static_cast<std::size_t>(slot.number())] = value;
            }
        });
        return values;
    }

    void add_columns(const Roots::PartType& type) {
        std::vector<std::pair<std::uint64_t, std::size_t>> slots;
        for (const auto& [slot, owner] : std::views::enumerate(by_slot(*type.owners))) {
            if (owner.is_object()) {
                slots.emplace_back(owner.as<lj::CData>()->contents<EntityHandle>().serial, slot);
            }
        }
        std::ranges::sort(slots);
        for (const Roots::Column& column : slots.empty() ? std::span<const Roots::Column>() : type.columns) {
            if (!column.is_in_row && (column.is_persistent || options_.has_unsaved_fields)) {
                const std::vector<Word> values = by_slot(*column.values);
                Graph::Column saved{type.name->text(), type.built_in, column.field->text(), column.type_code};
                for (const auto& [serial, slot] : slots) {
                    saved.values.emplace_back(serial, slot < values.size() ? item_of(values[slot]) : Item());
                }
                graph_.columns.push_back(std::move(saved));
            }
        }
    }

    static Item scalar_of(Word value) {
        switch (value.tag()) {
        case Tag::number:
            return value.number();
        case Tag::string:
            return value.as<lj::String>()->text();
        case Tag::no:
        case Tag::yes:
            return value.tag() == Tag::yes;
        default:
            return {};
        }
    }

    Item item_of(Word value) {
        if (!value.is_object() || value.tag() == Tag::string) {
            return scalar_of(value);
        }
        Place& place = places_[value.as()];
        if (options_.continues_start && place.origin != 0) {
            return Graph::Ref{place.origin - 1};
        }
        if (!place.ref) {
            place.ref = Graph::Ref{first_index_ + static_cast<std::uint32_t>(graph_.objects.size())};
            graph_.objects.push_back({.origin = place.origin});
            written_.sources.push_back(value);
        }
        return *place.ref;
    }

    /// The same for a value in a table or a variable of that zone.
    Item item_of(Word value, HeapImage::Zone zone) {
        const bool is_dropped = options_.drops_snapshot_bytes && zone == HeapImage::Zone::variables &&
                                value.tag() == Tag::string && value.as<lj::String>()->text().starts_with(save_magic);
        return is_dropped ? Item(false) : item_of(value);
    }

    /// All but the items from key 1 to `skipped`. They are sorted so that equal states give equal bytes, as far as the
    /// keys have an order.
    std::vector<std::pair<Word, Word>> sorted_entries(const HeapImage::Table& record, std::size_t skipped) const {
        std::vector<std::pair<Word, Word>> entries;
        const std::span<const Word> items = image_.items_of(record);
        each_entry(items.first(skipped > 0 ? 1 : items.size()), image_.nodes_of(record),
                   [&](Word key, Word value) { entries.emplace_back(key, value); });
        std::ranges::sort(entries, {}, [](const auto& entry) { return scalar_of(entry.first); });
        return entries;
    }

    void fill(Graph::Object& object, Word value) {
        const Place place = places_[value.as()];
        const FunctionInfo* info = value.tag() == Tag::function ? code_.find(*value.as<lj::Function>()) : nullptr;
        if (place.name != nullptr) {
            object.kind = Kind::named;
            object.name = place.name->text();
        } else if (place.table != nullptr) {
            fill_table(object, *place.table);
        } else if (place.cell != nullptr) {
            object.kind = Kind::cell;
            object.is_variable = place.cell->zone == HeapImage::Zone::variables;
            object.name = stored(cell_names_[place.cell->cell]);
            object.link = item_of(place.cell->value, place.cell->zone);
        } else if (place.thread != nullptr) {
            fill_thread(object, *place.thread);
        } else if (info != nullptr) {
            fill_closure(object, *value.as<lj::Function>(), *info);
        } else {
            fill_made(object, value, place.owner);
        }
    }

    void fill_table(Graph::Object& object, const HeapImage::Table& record) {
        object.is_variable = record.zone == HeapImage::Zone::variables;
        if (const auto path = session_.find(record.table); path != session_.end() && !path->second.empty()) {
            object.name = graph_.store(path->second);
        }
        object.link = record.metatable != nullptr ? item_of(Word::of(Tag::table, record.metatable)) : Item();
        const std::span<const Word> items = image_.items_of(record);
        object.array_size = static_cast<std::uint32_t>(std::max<std::size_t>(items.size(), 1) - 1);
        const std::vector entries = sorted_entries(record, object.array_size);
        object.items.reserve(object.array_size + 2 * entries.size());
        for (const Word item : items.last(object.array_size)) {
            object.items.push_back(item_of(item, record.zone));
        }
        for (const auto& [key, item] : entries) {
            object.items.push_back(item_of(key));
            object.items.push_back(item_of(item, record.zone));
        }
    }

    void fill_closure(Graph::Object& object, lj::Function& closure, const FunctionInfo& info) {
        object.kind = Kind::closure;
        const auto [chunk, is_new] = chunks_.try_emplace(info.chunk, graph_.chunks.size());
        if (is_new) {
            graph_.chunks.push_back(info.chunk->description);
        }
        object.chunk = chunk->second;
        object.function = info.number;
        object.link = item_of(Word::of(Tag::table, closure.environment));
        for (const auto& [cell, upvalue] : std::views::zip(closure.cells(), info.upvalues)) {
            cell_names_[cell] = upvalue.file_variable;
            object.items.push_back(item_of(Word::of(Tag::cell, cell)));
        }
    }

    void fill_thread(Graph::Object& object, const HeapImage::Thread& record) {
        object.kind = Kind::thread;
        object.is_variable = record.zone == HeapImage::Zone::variables;
        std::vector words(std::from_range, image_.stack_of(record));
        if (!record.has_yielded) {
            if (words.size() > lj::Thread::bottom) {
                object.items.push_back(item_of(words.back()));
            }
            return;
        }
        std::vector<StackFrame> frames;
        stacks_.read(code_, words, frames);
        std::vector<std::size_t> item_indices(words.size());
        const auto add = [&](std::size_t first, std::size_t count) {
            for (std::size_t index = first; index < first + count; ++index) {
                item_indices[index] = object.items.size();
                object.items.push_back(item_of(words[index]));
            }
        };
        for (const StackFrame& frame : frames) {
            object.frames.push_back({frame.site != nullptr ? frame.site->resume_key : 0, frame.next_instruction,
                                     static_cast<std::uint32_t>(frame.argument_count),
                                     static_cast<std::uint32_t>(frame.slot_count), frame.negates});
            object.items.push_back(item_of(frame.function));
            add(frame.first_argument, frame.argument_count);
            add(frame.first_slot, frame.slot_count);
        }
        for (const HeapImage::OpenCell& open : image_.open_cells_of(record)) {
            open_cells_.emplace_back(*places_[record.thread].ref, open.cell, item_indices[open.slot]);
        }
    }

    /// Only those that a saved closure shares matter, which is known once all are written.
    void add_open_cells() {
        for (const auto& [thread, cell, item] : open_cells_) {
            if (const std::optional<Graph::Ref> ref = places_[cell].ref) {
                std::vector<Item>& items = graph_.objects[std::to_underlying(thread) - first_index_].items;
                items.insert(items.end(), {Item(*ref), Item(static_cast<double>(item))});
            }
        }
    }

    void fill_made(Graph::Object& object, Word value, Word owner) {
        object.kind = Kind::made;
        lua_getfield(state_, -1, "describe");
        lj::push(state_, value);
        lj::push(state_, owner);
        if (lua_pcall(state_, 2, 3, 0) != 0) {
            object.name = "lost";
            object.items = {std::string_view("a value that could not be read")};
            lua_pop(state_, 1);
            return;
        }
        object.name = stored(lj::at(state_, -3).as<lj::String>()->text());
        for (int index = 1, count = static_cast<int>(lua_tointeger(state_, -1)); index <= count; ++index) {
            lua_rawgeti(state_, -2, index);
            const Word item = lj::at(state_, -1);
            object.items.push_back(item.tag() == Tag::string ? stored(item.as<lj::String>()->text()) : item_of(item));
            lua_pop(state_, 1);
        }
        lua_pop(state_, 3);
    }

    /// For a string that the image does not anchor.
    std::string_view stored(std::string_view text) {
        const auto found = stored_.find(text);
        return found != stored_.end() ? *found : *stored_.insert(graph_.store(std::string(text))).first;
    }

    void report_losses() {
        const auto is_lost = [](const Graph::Object& object) {
            return object.kind == Kind::made && object.name == "lost";
        };
        if (options_.continues_start || std::ranges::none_of(graph_.objects, is_lost)) {
            return;
        }
        const GraphPaths paths(graph_);
        for (const auto& [index, object] : std::views::enumerate(graph_.objects)) {
            if (is_lost(object) && written_.omissions.size() < most_reports) {
                written_.omissions.push_back(fmt("{} is {}, which a save cannot hold: it will be nil after a load",
                                                 paths.of(static_cast<Graph::Ref>(index)),
                                                 std::get<std::string_view>(object.items.front())));
            }
        }
    }

    lua_State* state_;
    const CodeIndex& code_;
    const StackFormat& stacks_;
    const HeapImage& image_;
    const GraphOptions& options_;
    std::unordered_map<const lj::Table*, std::string> session_;
    std::uint32_t first_index_;
    WrittenGraph written_;
    Graph& graph_ = written_.graph;
    std::unordered_map<const void*, Place> places_;
    std::unordered_map<const lj::Cell*, std::string_view> cell_names_;
    std::unordered_map<const ChunkInfo*, std::uint32_t> chunks_;
    std::vector<std::tuple<Graph::Ref, const lj::Cell*, std::size_t>> open_cells_;
    std::set<std::string_view> stored_;
};

} // namespace

WrittenGraph write_graph(lua_State* state, const CodeIndex& code, const StackFormat& stacks, const HeapImage& image,
                         const GraphOptions& options) {
    return GraphWriter(state, code, stacks, image, options).run();
}

} // namespace cairn
