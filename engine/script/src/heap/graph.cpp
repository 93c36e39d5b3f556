#include "graph.hpp"

#include <cairn/schema/archive.hpp>

#include <unordered_map>

namespace cairn {
namespace {

using Item = Graph::Item;
using ObjectKind = Graph::Kind;

/// The first count of an item. Greater ones stand for the strings that came before, in order.
enum ItemCode : std::uint8_t {
    code_nil,
    code_no,
    code_yes,
    code_number,
    code_object,
    code_new_string,
    code_old_strings
};

/// Writes a graph or reads one, with each string once.
class GraphArchive {
public:
    explicit GraphArchive(Archive& archive) : archive_(archive) {}

    void transfer(Graph& graph) {
        list(graph.chunks, [&](std::shared_ptr<const Graph::Chunk>& chunk) {
            if (archive_.is_reading()) {
                chunk = std::make_shared<Graph::Chunk>();
            }
            archive_(*chunk);
        });
        list(graph.objects, [&](Graph::Object& each) { object(each); });
        list(graph.roots, [&](auto& root) {
            text(root.first);
            item(root.second);
        });
        list(graph.columns, [&](Graph::Column& column) {
            text(column.type);
            text(column.field);
            archive_(column.built_in, column.type_code);
            list(column.values, [&](auto& value) {
                archive_(value.first);
                item(value.second);
            });
        });
        items(graph.timers);
    }

private:
    template <class T>
    void list(std::vector<T>& all, const auto& transfer_one) {
        const std::size_t count = archive_.length(all.size());
        for (std::size_t index = 0; index < count && archive_.ok(); ++index) {
            transfer_one(archive_.is_reading() ? all.emplace_back() : all[index]);
        }
    }

    void items(std::vector<Item>& all) {
        list(all, [&](Item& each) { item(each); });
    }

    void object(Graph::Object& object) {
        archive_(object.kind, object.is_variable, object.origin);
        text(object.name);
        item(object.link);
        items(object.items);
        if (object.kind == ObjectKind::table) {
            archive_(object.array_size);
        } else if (object.kind == ObjectKind::closure) {
            archive_(object.chunk, object.function);
        } else if (object.kind == ObjectKind::thread) {
            archive_(object.frames);
        }
    }

    void text(std::string_view& view) {
        Item held = view;
        item(held);
        if (archive_.is_reading() && archive_.expect(std::holds_alternative<std::string_view>(held))) {
            view = std::get<std::string_view>(held);
        }
    }

    void item(Item& value) {
        if (archive_.is_reading()) {
            value = read(archive_.reader());
        } else {
            write(archive_.writer(), value);
        }
    }

    void write(ByteWriter& out, const Item& value) {
        if (const auto* number = std::get_if<double>(&value)) {
            out.put(code_number);
            put_number(out, *number);
        } else if (const auto* ref = std::get_if<Graph::Ref>(&value)) {
            out.put(code_object);
            out.put_count(std::to_underlying(*ref));
        } else if (const auto* view = std::get_if<std::string_view>(&value)) {
            const auto [place, is_new] = numbers_.try_emplace(*view, numbers_.size());
            out.put_count(is_new ? std::size_t{code_new_string} : code_old_strings + place->second);
            if (is_new) {
                out.put_all(*view);
            }
        } else {
            out.put(value == Item() ? code_nil : std::get<bool>(value) ? code_yes : code_no);
        }
    }

    Item read(ByteReader& in) {
        switch (const std::uint64_t code = in.get_count()) {
        case code_nil:
            return {};
        case code_no:
        case code_yes:
            return code == code_yes;
        case code_number: {
            // LuaJIT stores pointers in the other bits of a NaN.
            const double number = get_number(in);
            return std::isnan(number) ? std::numeric_limits<double>::quiet_NaN() : number;
        }
        case code_object:
            return static_cast<Graph::Ref>(in.get_count());
        case code_new_string:
            return strings_.emplace_back(in.get_text());
        default:
            return archive_.expect(code - code_old_strings < strings_.size()) ? strings_[code - code_old_strings]
                                                                              : Item();
        }
    }

    Archive& archive_;
    std::unordered_map<std::string_view, std::size_t> numbers_;
    std::vector<std::string_view> strings_;
};

class GraphChecker {
public:
    explicit GraphChecker(const Graph& graph) : graph_(graph) {}

    bool is_valid() const {
        const auto is_value = [&](const Item& item) { return holds_value(item); };
        const auto has_values = [&](const Graph::Column& column) {
            return std::ranges::all_of(std::views::values(column.values), is_value);
        };
        return std::ranges::all_of(graph_.chunks, [](const auto& chunk) { return is_valid_chunk(*chunk); }) &&
               std::ranges::all_of(graph_.objects,
                                   [&](const Graph::Object& object) { return is_valid_object(object); }) &&
               std::ranges::all_of(std::views::values(graph_.roots), is_value) &&
               std::ranges::all_of(graph_.columns, has_values) && std::ranges::all_of(graph_.timers, is_value);
    }

private:
    static bool is_valid_chunk(const Graph::Chunk& chunk) {
        for (std::size_t number = 1; number < chunk.functions.size(); ++number) {
            if (chunk.functions[number].parent >= number) {
                return false;
            }
        }
        return !chunk.functions.empty();
    }

    bool exists(const Item& item) const {
        const auto* ref = std::get_if<Graph::Ref>(&item);
        return ref == nullptr || std::to_underlying(*ref) < graph_.objects.size();
    }
    bool holds_cell(const Item& item) const { return exists(item) && graph_.find(item, ObjectKind::cell) != nullptr; }
    bool holds_value(const Item& item) const { return exists(item) && !holds_cell(item); }

    bool hold_values(std::span<const Item> items) const {
        return std::ranges::all_of(items, [&](const Item& item) { return holds_value(item); });
    }

    bool is_valid_thread(const Graph::Object& thread) const {
        const std::size_t count = thread.frame_item_count();
        if (count > thread.items.size() || (thread.items.size() - count) % 2 != 0) {
            return false;
        }
        for (std::size_t index = count; index < thread.items.size(); index += 2) {
            const auto* place = std::get_if<double>(&thread.items[index + 1]);
            if (!holds_cell(thread.items[index]) || place == nullptr ||
                !(*place >= 0 && *place < static_cast<double>(count))) {
                return false;
            }
        }
        return hold_values(std::span(thread.items).first(count));
    }

    bool is_valid_object(const Graph::Object& object) const {
        if (!holds_value(object.link)) {
            return false;
        }
        switch (object.kind) {
        case ObjectKind::table:
            return object.array_size <= object.items.size() && (object.items.size() - object.array_size) % 2 == 0 &&
                   hold_values(object.items);
        case ObjectKind::closure:
            return object.chunk < graph_.chunks.size() &&
                   object.function < graph_.chunks[object.chunk]->functions.size() &&
                   object.items.size() == graph_.function_of(object).upvalue_names.size() &&
                   std::ranges::all_of(object.items, [&](const Item& item) { return holds_cell(item); });
        case ObjectKind::thread:
            return is_valid_thread(object);
        case ObjectKind::cell:
        case ObjectKind::named:
        case ObjectKind::made:
            return hold_values(object.items);
        }
        return false;
    }

    const Graph& graph_;
};

} // namespace

void Graph::Frame::serialize(Archive& archive) {
    archive(code_key, next_instruction, argument_count, slot_count, negates);
}

void Graph::Function::serialize(Archive& archive) {
    archive(parent, line, heading_hash, code_hash, upvalue_names);
}

void Graph::Chunk::serialize(Archive& archive) {
    archive(file, source_hash, functions);
}

std::size_t Graph::Object::frame_item_count() const {
    std::size_t count = frames.empty() ? std::min<std::size_t>(items.size(), 1) : 0;
    for (const Frame& frame : frames) {
        count += 1UZ + frame.argument_count + frame.slot_count;
    }
    return count;
}

const Item* Graph::Object::find(std::string_view key) const {
    for (std::size_t index = array_size; index < items.size(); index += 2) {
        if (items[index] == Item(key)) {
            return &items[index + 1];
        }
    }
    return nullptr;
}

const Graph::Object* Graph::find(const Item& item, Kind kind) const {
    const auto* ref = std::get_if<Ref>(&item);
    return ref != nullptr && (*this)[*ref].kind == kind ? &(*this)[*ref] : nullptr;
}

const Graph::Object* Graph::find_made(const Item& item, std::string_view name) const {
    const Object* made = find(item, Kind::made);
    return made != nullptr && made->name == name ? made : nullptr;
}

bool Graph::is_timer(const Object& object) const {
    const Object* metatable = object.kind == Kind::table ? find(object.link, Kind::named) : nullptr;
    return metatable != nullptr && metatable->name == "timer";
}

std::string_view Graph::store(std::string text) {
    const auto stored = std::make_shared<const std::string>(std::move(text));
    storage.push_back(stored);
    return *stored;
}

std::string to_bytes(const Graph& graph) {
    Archive archive(Archive::Layout::save);
    // Writing changes nothing.
    GraphArchive(archive).transfer(const_cast<Graph&>(graph));
    return archive.take_bytes();
}

Result<Graph> graph_from(std::span<const std::shared_ptr<const std::string>> pieces) {
    Graph whole;
    for (const std::shared_ptr<const std::string>& bytes : pieces) {
        Archive archive(*bytes, Archive::Layout::save);
        Graph piece;
        GraphArchive(archive).transfer(piece);
        if (!archive.finished()) {
            return fail("is damaged");
        }
        for (Graph::Object& object : piece.objects) {
            object.chunk += static_cast<std::uint32_t>(whole.chunks.size());
        }
        whole.objects.append_range(std::views::as_rvalue(piece.objects));
        whole.chunks.append_range(piece.chunks);
        whole.roots.append_range(piece.roots);
        whole.columns.append_range(std::views::as_rvalue(piece.columns));
        whole.timers.append_range(piece.timers);
        whole.storage.push_back(bytes);
    }
    return GraphChecker(whole).is_valid() ? Result<Graph>(std::move(whole)) : fail("is damaged");
}

} // namespace cairn
