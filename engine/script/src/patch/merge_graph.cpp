#include "merging.hpp"

#include <ranges>
#include <set>

namespace cairn {
namespace {

/// Whether it is known by its contents, as a vector or a handle is, and not by its identity.
bool is_plain_value(const Graph::Object& object) {
    const auto is_object = [](const Graph::Item& item) { return std::holds_alternative<Graph::Ref>(item); };
    return object.kind == Graph::Kind::named ||
           (object.kind == Graph::Kind::made && std::ranges::none_of(object.items, is_object));
}

/// Puts the three graphs' items in terms of the result, which has the saved objects and then the new start's, so that
/// the same value is an equal item.
class GraphMerger {
public:
    using Item = Graph::Item;
    using Kind = Graph::Kind;
    using Ref = Graph::Ref;
    using Entries = std::map<Item, Item>;

    GraphMerger(const Graph& old, const Graph& saved, const GameState& fresh, const Pairing& objects)
        : old_(old), saved_(saved), fresh_(fresh.graph), objects_(objects), merged_(saved) {
        for (const SavedWorld::Node& node : fresh.world.nodes) {
            fresh_serials_.insert(node.serial);
        }
        each_made_asset(fresh.world,
                        [&](const std::string&, const std::string& id, const List&) { fresh_assets_.insert(id); });
        number_objects();
    }

    Graph run() {
        merged_.chunks.append_range(fresh_.chunks);
        merged_.storage.append_range(fresh_.storage);
        for (Graph::Object& object : merged_.objects) {
            object.origin = 0;
        }
        for (std::size_t index = 0; index < fresh_.objects.size(); ++index) {
            add_fresh_object(index);
        }
        for (const auto& [name, item] : fresh_.roots) {
            if (!std::ranges::contains(std::views::keys(saved_.roots), name)) {
                merged_.roots.emplace_back(name, from_fresh(item));
            }
        }
        for (const Item& timer : fresh_.timers) {
            merged_.timers.push_back(from_fresh(timer));
        }
        merge_columns();
        return std::move(merged_);
    }

private:
    void number_objects() {
        std::map<std::tuple<Kind, std::string_view, std::vector<Item>>, Ref> by_contents;
        const auto number = [&](const Graph::Object& object, std::size_t own) {
            const auto ref = static_cast<Ref>(own);
            return is_plain_value(object)
                       ? by_contents.try_emplace({object.kind, object.name, object.items}, ref).first->second
                       : ref;
        };
        std::vector<std::optional<Ref>> saved_of_old(old_.objects.size());
        std::map<std::string_view, Ref> saved_variables;
        for (const auto& [index, object] : std::views::enumerate(saved_.objects)) {
            saved_refs_.push_back(number(object, index));
            if (object.origin - 1 < old_.objects.size() && old_.objects[object.origin - 1].kind == object.kind) {
                saved_of_old[object.origin - 1] = static_cast<Ref>(index);
            } else if (object.kind == Kind::cell && !object.name.empty()) {
                // A file that was reloaded while the game ran has declared its variables again.
                saved_variables.emplace(object.name, static_cast<Ref>(index));
            }
        }
        for (const auto& [object, saved] : std::views::zip(old_.objects, saved_of_old)) {
            if (const auto found = saved_variables.find(object.name);
                !saved && object.kind == Kind::cell && found != saved_variables.end()) {
                saved = found->second;
            }
        }
        for (const auto& [index, object] : std::views::enumerate(fresh_.objects)) {
            const std::optional<std::size_t> old =
                is_plain_value(object) ? std::nullopt : objects_.partner(true, index);
            fresh_refs_.push_back(old && saved_of_old[*old] ? *saved_of_old[*old]
                                                            : number(object, saved_.objects.size() + index));
        }
        // One that neither of the others has gets a number past the end, which is only ever compared.
        for (const auto& [index, object] : std::views::enumerate(old_.objects)) {
            const std::optional<std::size_t> fresh = objects_.partner(false, index);
            const Ref own = number(object, saved_.objects.size() + fresh_.objects.size() + index);
            old_refs_.push_back(
                is_plain_value(object) ? own : saved_of_old[index].value_or(fresh ? fresh_refs_[*fresh] : own));
        }
    }

    static Item translated(const Item& item, const std::vector<Ref>& refs) {
        const auto* ref = std::get_if<Ref>(&item);
        return ref != nullptr ? refs[std::to_underlying(*ref)] : item;
    }
    Item from_old(const Item& item) const { return translated(item, old_refs_); }
    Item from_saved(const Item& item) const { return translated(item, saved_refs_); }
    Item from_fresh(const Item& item) const { return translated(item, fresh_refs_); }

    /// An entity or an asset that a module made when it was required in play means nothing outside its own run.
    bool is_foreign(const Item& merged_item) const {
        if (const auto* text = std::get_if<std::string_view>(&merged_item)) {
            return is_made_id(*text) && !fresh_assets_.contains(*text);
        }
        const auto* ref = std::get_if<Ref>(&merged_item);
        if (ref == nullptr || std::to_underlying(*ref) < saved_.objects.size()) {
            return false;
        }
        const auto serial = serial_in(fresh_, static_cast<Ref>(std::to_underlying(*ref) - saved_.objects.size()));
        return serial && !fresh_serials_.contains(*serial);
    }

    Item patched_item(const Item& old, const Item& saved, const Item& fresh) const {
        return saved == old && !is_foreign(fresh) ? fresh : saved;
    }

    void add_fresh_object(std::size_t index) {
        const Graph::Object& fresh = fresh_.objects[index];
        const Ref ref = fresh_refs_[index];
        const auto origin = static_cast<std::uint32_t>(index + 1);
        const bool is_own = std::to_underlying(ref) == merged_.objects.size();
        merged_.objects.push_back(is_own ? copy_of(fresh) : Graph::Object{.kind = Kind::named});
        if (is_own || is_plain_value(fresh)) {
            merged_[ref].origin = origin;
            return;
        }
        const Graph::Object& old = old_.objects[*objects_.partner(true, index)];
        Graph::Object& object = merged_[ref];
        if (fresh.kind == Kind::closure) {
            object = copy_of(fresh);
        } else if (fresh.kind == Kind::table || fresh.kind == Kind::cell) {
            object.link = patched_item(from_old(old.link), from_saved(saved_[ref].link), from_fresh(fresh.link));
        }
        if (fresh.kind == Kind::table) {
            merge_table(old, saved_[ref], fresh, object);
        } else if (fresh.kind == Kind::cell) {
            object.name = fresh.name;
        }
        object.origin = origin;
    }

    Graph::Object copy_of(const Graph::Object& fresh) const {
        Graph::Object copy = fresh;
        copy.link = from_fresh(copy.link);
        copy.chunk += static_cast<std::uint32_t>(saved_.chunks.size());
        for (Item& item : copy.items) {
            item = from_fresh(item);
        }
        // A variable that the save has stays where the save has it.
        for (std::size_t index = copy.items.size(); copy.kind == Kind::thread && index > copy.frame_item_count();
             index -= 2) {
            if (std::to_underlying(std::get<Ref>(copy.items[index - 2])) < saved_.objects.size()) {
                copy.items.erase(copy.items.begin() + static_cast<std::ptrdiff_t>(index) - 2,
                                 copy.items.begin() + static_cast<std::ptrdiff_t>(index));
            }
        }
        return copy;
    }

    std::vector<Item> patched_list(const std::vector<Item>& old, const std::vector<Item>& saved,
                                   const std::vector<Item>& fresh) const {
        const auto is_foreign_item = [&](const Item& item) { return is_foreign(item); };
        if (fresh == old || std::ranges::any_of(fresh, is_foreign_item)) {
            return saved;
        }
        if (saved == old) {
            return fresh;
        }
        // Numbers have places, as in a map of tiles. Anything else may have been shuffled, as cards are.
        const auto is_numeric = [](const Item& item) {
            return std::holds_alternative<double>(item) || std::holds_alternative<bool>(item);
        };
        const std::size_t common = std::min(old.size(), fresh.size());
        if (saved.size() == old.size() && std::ranges::all_of(old, is_numeric) &&
            std::ranges::equal(old | std::views::drop(common), saved | std::views::drop(common))) {
            const auto patch = [&](const Item& first, const Item& second, const Item& third) {
                return patched_item(first, second, third);
            };
            std::vector<Item> patched(std::from_range, std::views::zip_transform(patch, old, saved, fresh));
            patched.append_range(fresh | std::views::drop(common));
            return patched;
        }
        // Objects and entities that the patch has added or taken away are added or taken away.
        const std::set<Item> before(old.begin(), old.end());
        const std::set<Item> after(fresh.begin(), fresh.end());
        std::vector<Item> result = saved;
        std::erase_if(result, [&](const Item& item) {
            return is_member(item) && before.contains(item) && !after.contains(item);
        });
        // A new one goes before the one that it precedes in the new start, or else last.
        const std::set<Item> present(result.begin(), result.end());
        std::map<Item, std::vector<Item>> added_before;
        std::vector<Item> added;
        for (const Item& item : fresh) {
            if (is_member(item) && present.contains(item)) {
                added_before[item].append_range(std::exchange(added, {}));
            } else if (is_member(item) && !before.contains(item)) {
                added.push_back(item);
            }
        }
        std::vector<Item> whole;
        for (const Item& item : result) {
            whole.append_range(std::exchange(added_before[item], {}));
            whole.push_back(item);
        }
        whole.append_range(added);
        return whole;
    }

    /// Whether an item of the result is a table, a function or an entity.
    bool is_member(const Item& item) const {
        const auto* ref = std::get_if<Ref>(&item);
        if (ref == nullptr) {
            return false;
        }
        const std::size_t index = std::to_underlying(*ref);
        const Graph::Object& object =
            index < saved_.objects.size() ? saved_.objects[index] : fresh_.objects[index - saved_.objects.size()];
        return !is_plain_value(object) || object.name == "entity" || object.name == "part";
    }

    void merge_table(const Graph::Object& old, const Graph::Object& saved, const Graph::Object& fresh,
                     Graph::Object& into) const {
        std::array<Entries, 3> entries;
        std::array lists{sequence_in(old), sequence_in(saved), sequence_in(fresh)};
        const bool are_lists = lists[0] && lists[1] && lists[2];
        const std::array tables{&old, &saved, &fresh};
        const std::array refs{&old_refs_, &saved_refs_, &fresh_refs_};
        for (std::size_t side = 0; side < tables.size(); ++side) {
            tables[side]->each_entry([&](const Item& key, const Item& value) {
                if (!are_lists || !std::holds_alternative<double>(key)) {
                    entries[side][translated(key, *refs[side])] = translated(value, *refs[side]);
                }
            });
            for (Item& item : are_lists ? std::span(*lists[side]) : std::span<Item>()) {
                item = translated(item, *refs[side]);
            }
        }
        // Its layout is left alone if the patch has not touched it.
        if (entries[0] == entries[2] && (!are_lists || lists[0] == lists[2])) {
            return;
        }
        into.items = are_lists ? patched_list(*lists[0], *lists[1], *lists[2]) : std::vector<Item>();
        into.array_size = static_cast<std::uint32_t>(into.items.size());
        for (const Item& key : std::views::keys(entries[2])) {
            entries[1].try_emplace(key);
        }
        for (const auto& [key, value] : entries[1]) {
            if (const Item result = patched_item(entries[0][key], value, entries[2][key]); result != Item()) {
                into.items.insert(into.items.end(), {key, result});
            }
        }
    }

    void merge_columns() {
        using Key = std::tuple<std::string_view, bool, std::string_view, std::uint64_t>;
        using Values = std::map<Key, std::pair<std::uint8_t, Item>>;
        const auto values_of = [](const Graph& graph, const std::vector<Ref>& refs) {
            Values values;
            for (const Graph::Column& column : graph.columns) {
                for (const auto& [serial, item] : column.values) {
                    values[{column.type, column.built_in, column.field, serial}] = {column.type_code,
                                                                                    translated(item, refs)};
                }
            }
            return values;
        };
        const Values old = values_of(old_, old_refs_);
        Values merged = values_of(fresh_, fresh_refs_);
        for (const auto& [key, value] : values_of(saved_, saved_refs_)) {
            const auto before = old.find(key);
            if (before == old.end() || before->second != value || !fresh_serials_.contains(std::get<3>(key)) ||
                (!merged.contains(key) && std::holds_alternative<Ref>(value.second))) {
                merged[key] = value;
            }
        }
        merged_.columns.clear();
        for (const auto& [key, value] : merged) {
            const auto& [type, built_in, field, serial] = key;
            const Graph::Column* last = merged_.columns.empty() ? nullptr : &merged_.columns.back();
            if (last == nullptr || last->type != type || last->built_in != built_in || last->field != field ||
                last->type_code != value.first) {
                merged_.columns.push_back({type, built_in, field, value.first});
            }
            merged_.columns.back().values.emplace_back(serial, value.second);
        }
    }

    const Graph& old_;
    const Graph& saved_;
    const Graph& fresh_;
    const Pairing& objects_;
    Graph merged_;
    /// By each graph's objects.
    std::vector<Ref> old_refs_;
    std::vector<Ref> saved_refs_;
    std::vector<Ref> fresh_refs_;
    std::set<std::uint64_t> fresh_serials_;
    std::set<std::string, std::less<>> fresh_assets_;
};

/// Whether a saved value is still what it started as, along with all that its tables hold.
bool is_as_it_started(const Graph& old, const Graph& saved, const Graph::Item& before, const Graph::Item& now) {
    std::set<Graph::Ref> seen;
    for (std::vector waiting{std::pair(before, now)}; !waiting.empty();) {
        const auto [first, second] = waiting.back();
        waiting.pop_back();
        const auto* old_ref = std::get_if<Graph::Ref>(&first);
        const auto* ref = std::get_if<Graph::Ref>(&second);
        if (old_ref == nullptr || ref == nullptr) {
            if (first != second) {
                return false;
            }
        } else if (is_plain_value(saved[*ref]) ? saved[*ref].items != old[*old_ref].items
                                               : saved[*ref].origin != std::to_underlying(*old_ref) + 1) {
            return false;
        } else if (saved[*ref].kind == Graph::Kind::table && seen.insert(*ref).second) {
            if (saved[*ref].items.size() != old[*old_ref].items.size()) {
                return false;
            }
            waiting.append_range(std::views::zip(old[*old_ref].items, saved[*ref].items));
        }
    }
    return true;
}

} // namespace

HasAlteredFields find_altered_fields(const Graph& old, const Graph& saved) {
    return [&old, &saved](std::uint64_t serial, std::string_view type) {
        const auto find = [&](const Graph::Column& column) {
            const auto found =
                std::ranges::lower_bound(column.values, serial, {}, [](const auto& value) { return value.first; });
            return found != column.values.end() && found->first == serial ? &found->second : nullptr;
        };
        return std::ranges::any_of(saved.columns, [&](const Graph::Column& column) {
            const Graph::Item* now = type.empty() || column.type == type ? find(column) : nullptr;
            const auto is_the_same = [&](const Graph::Column& first) {
                const Graph::Item* before =
                    first.type == column.type && first.field == column.field ? find(first) : nullptr;
                return before != nullptr && is_as_it_started(old, saved, *before, *now);
            };
            return now != nullptr && std::ranges::none_of(old.columns, is_the_same);
        });
    };
}

std::vector<std::string_view> find_lost_variables(const Graph& old, const Graph& saved, const Pairing& objects) {
    std::vector<std::string_view> names;
    for (const Graph::Object& cell : saved.objects) {
        const std::size_t index = cell.origin - 1;
        if (cell.kind == Graph::Kind::cell && !cell.name.empty() && index < old.objects.size() &&
            !objects.partner(false, index) && !is_as_it_started(old, saved, old.objects[index].link, cell.link)) {
            names.push_back(cell.name);
        }
    }
    return names;
}

Graph merge_graphs(const Graph& old, const Graph& saved, const GameState& fresh, const Pairing& objects) {
    return GraphMerger(old, saved, fresh, objects).run();
}

} // namespace cairn
